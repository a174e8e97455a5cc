"""croplet's custom ops for ONNX Runtime: where their library is, and a checked way to make their nodes."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native
from ._arrays import as_choice
from ._attrs import GlimpseAttrs, JpegAttrs, Limits, ResizeAttrs
from ._errors import InvalidArgumentError
from ._placement import fit_image

if TYPE_CHECKING:
    import onnx

DOMAIN = "ai.croplet"
OPSET = 1

_RESIZE_DTYPES = {
    "DecodeCropResize": "float32",
    "DecodeCropResizeFloat16": "float16",
    "DecodeCropResizeBfloat16": "bfloat16",
    "DecodeCropResizeUint8": "uint8",
    "DecodeCropResizeInt8": "int8",
}
_GLIMPSE_OPS = "ExtractGlimpse", "ExtractGlimpseV2"
_OPS = "DecodeAndCropJpeg", *_GLIMPSE_OPS, *_RESIZE_DTYPES

# The type of an attribute's default tells how ONNX is to store it.
_DEFAULTS = vars(JpegAttrs()) | vars(GlimpseAttrs()) | vars(ResizeAttrs()) | vars(Limits())
_DEFAULTS |= {"size": 0, "grids": 0, "center_fraction": 0.0}


def library_path() -> str:
    """The library to pass to SessionOptions.register_custom_ops_library."""
    return str(Path(__file__).with_name("libcroplet_onnxruntime.so"))


def _check_resize(op_type: str, attributes: dict[str, Any], limits: Limits) -> None:
    size, grids, fraction = (attributes.pop(name, None) for name in ("size", "grids", "center_fraction"))
    resize = {name: attributes.pop(name) for name in vars(ResizeAttrs()) if name in attributes}
    _native.crop_jpegs((), (attributes,), 1, limits)
    dtype, given = _RESIZE_DTYPES[op_type], resize.pop("dtype", None)
    if given is not None and as_choice(given) != dtype:
        raise InvalidArgumentError(f"{op_type} gives {dtype}, not {as_choice(given)}; see {', '.join(_RESIZE_DTYPES)}")
    resize["dtype"] = dtype
    channels = 1 if attributes.get("channels") == 1 else 3
    fit_image(1, 1, size, channels=channels, grids=grids, limits=limits, **resize)
    if fraction is not None:
        _native.center_window(1, 1, fraction)


def _check(op_type: str, attributes: dict[str, Any]) -> None:
    """Runs the op on an empty batch, which checks names and values as any other call does. Consumes `attributes`."""
    limits = Limits(**{name: attributes.pop(name) for name in vars(Limits()) if name in attributes})
    if op_type not in _OPS:
        raise InvalidArgumentError(f"op_type must be one of {', '.join(_OPS)}, not {op_type!r}")
    if op_type in _RESIZE_DTYPES:
        _check_resize(op_type, attributes, limits)
    elif op_type in _GLIMPSE_OPS:
        _native.extract_glimpses(False, (), (attributes,), 1, limits)
    else:
        _native.crop_jpegs((), (attributes,), 1, limits)


def _as_onnx_value(name: str, value: Any) -> Any:
    default = _DEFAULTS[name]
    if isinstance(default, str):
        return as_choice(value)
    if isinstance(default, float):
        return np.asarray(value, np.float64).tolist()
    if name == "size":
        return [int(side) for side in np.broadcast_to(value, 2)]
    if name == "grids":
        return [int(count) for count in np.ravel(value)]
    if int(value) >= 2**63:
        raise InvalidArgumentError(f"{name} must be under 2**63 in an ONNX model, not {value}")
    return int(value)


def make_node(
    op_type: str, inputs: Sequence[str], outputs: Sequence[str], name: str | None = None, **attributes: Any
) -> onnx.NodeProto:
    """As onnx.helper.make_node for one of croplet's ops, but refuses unknown attributes and bad values.

    Attributes take the values that they take in croplet's other calls, and None leaves one at its default. It needs
    the package onnx.
    """
    from onnx import helper

    _check(op_type, dict(attributes))
    values = {key: _as_onnx_value(key, value) for key, value in attributes.items() if value is not None}
    return helper.make_node(op_type, inputs, outputs, name, domain=DOMAIN, **values)
