"""Each op's attributes as an immutable value, which pickles and whose setters chain.

A call takes one as `attrs=`, and any of its fields as a keyword, which wins. The call checks the values. The fields,
their defaults and their help come from the library's tables, and _attrs.pyi spells them out for type checkers.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from . import _native

_TYPES = {"flag": bool, "choice": str, "int": int, "float": float, "float3": float}


def _setter(name: str, help: str) -> Callable[[Any, Any], Any]:
    def setter(self: Any, value: Any) -> Any:
        return replace(self, **{name: value})

    setter.__name__, setter.__doc__ = f"with_{name}", f"{help}."
    return setter


def _attrs_class(class_name: str, table: str, doc: str) -> type:
    members: dict[str, Any] = {"__module__": __name__, "__doc__": f"{doc}\n", "__annotations__": {}}
    for name, kind, default, choices, help in _native.attr_tables()[table]:
        members["__annotations__"][name] = _TYPES[kind]
        members["__doc__"] += f"\n{name}: {help}."
        members[name] = choices[int(default)] if choices else _TYPES[kind](default)
        members[f"with_{name}"] = _setter(name, help)
    return dataclass(frozen=True)(type(class_name, (), members))


Limits = _attrs_class("Limits", "limits", "A call, or an item of a batch, that passes one gets `OverLimitError`.")
JpegAttrs = _attrs_class("JpegAttrs", "jpeg", "TensorFlow's DecodeAndCropJpeg attributes, and croplet's own.")
GlimpseAttrs = _attrs_class("GlimpseAttrs", "glimpse", "TensorFlow's ExtractGlimpse attributes, and croplet's own.")
ResizeAttrs = _attrs_class("ResizeAttrs", "resize", "Channel c holds `(pixel * scale - mean[c]) / stddev[c]`.")
RandomWindowAttrs = _attrs_class("RandomWindowAttrs", "random_window", "The ranges of a window's area and aspect.")
TileFields = _attrs_class("TileFields", "tile", "What `TileAttrs` holds.")
LrnFields = _attrs_class("LrnFields", "lrn", "What `LrnAttrs` holds.")
