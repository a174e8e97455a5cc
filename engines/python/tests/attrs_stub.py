"""Spells out the library's tables for type checkers. After a table changes, run this file to rewrite _attrs.pyi."""

from pathlib import Path

from croplet import _native

STUB = Path(__file__).resolve().parents[1] / "croplet" / "_attrs.pyi"

PREAMBLE = """\
# Written by engines/python/tests/attrs_stub.py from the tables in attrs/. Do not edit.

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypedDict

from typing_extensions import Self

PerChannel: TypeAlias = float | Sequence[float]
Dtype: TypeAlias = Any  # a name, or that type of NumPy, PyTorch or TensorFlow
"""

CLASSES = {
    "Limits": "limits",
    "JpegAttrs": "jpeg",
    "GlimpseAttrs": "glimpse",
    "ResizeAttrs": "resize",
    "RandomWindowAttrs": "random_window",
    "TileFields": "tile",
    "LrnFields": "lrn",
}

TENSORFLOWS_JPEG = {
    "channels",
    "ratio",
    "fancy_upscaling",
    "try_recover_truncated",
    "acceptable_fraction",
    "dct_method",
}

# The types of calls' **options: (name, bases, table, rows to leave out). A call that takes a row as a positional
# argument may not have it in its options too. A class gets the table's other rows, unless a base has them.
OPTIONS = [
    ("ExtraJpegOptions", [], "jpeg", TENSORFLOWS_JPEG),
    ("JpegOptions", ["ExtraJpegOptions"], "jpeg", set()),
    ("UniformNoiseOptions", [], "glimpse", {"centered", "normalized", "noise"}),
    ("NoiseOptions", ["UniformNoiseOptions"], "glimpse", {"centered", "normalized"}),
    ("GlimpseOptions", ["NoiseOptions"], "glimpse", set()),
    ("JpegGlimpseOptions", ["GlimpseOptions", "JpegOptions"], "glimpse", set()),
    ("ResizeOptions", [], "resize", {"antialias", "auto_ratio"}),
    ("JpegResizeOptions", ["ResizeOptions", "JpegOptions"], "resize", {"antialias"}),
    ("FitOptions", ["ResizeOptions"], "resize", {"auto_ratio"}),
    ("JpegFitOptions", ["JpegResizeOptions"], "resize", set()),
    ("RandomWindowOptions", [], "random_window", set()),
    ("TileOptions", [], "tile", set()),
    ("LrnOptions", [], "lrn", set()),
]


def annotation(name, kind):
    return (
        name.title().replace("_", "") if kind == "choice" else {"flag": "bool", "float3": "PerChannel"}.get(kind, kind)
    )


def stub_text():
    tables = _native.attr_tables()
    text = PREAMBLE
    for name, choices in {row[0]: row[3] for rows in tables.values() for row in rows if row[3]}.items():
        if name != "dtype":
            listed = ", ".join(f'"{choice}"' for choice in choices)
            text += f"{annotation(name, 'choice')}: TypeAlias = Literal[{listed}]\n"
    for class_name, table in CLASSES.items():
        types = {name: annotation(name, kind) for name, kind, *_ in tables[table]}
        text += f"\n@dataclass(frozen=True)\nclass {class_name}:\n"
        text += "".join(f"    {name}: {kind} = ...\n" for name, kind in types.items())
        text += "".join(f"    def with_{name}(self, value: {kind}) -> Self: ...\n" for name, kind in types.items())
    keys = {}
    for class_name, bases, table, left_out in OPTIONS:
        inherited = {key for base in bases for key in keys[base]}
        own = {name: annotation(name, kind) for name, kind, *_ in tables[table] if name not in left_out | inherited}
        keys[class_name] = inherited | set(own)
        text += f"\nclass {class_name}({', '.join(bases) or 'TypedDict'}, total=False):"
        text += "".join(f"\n    {name}: {kind}" for name, kind in own.items()) + ("\n" if own else " ...\n")
    return text


if __name__ == "__main__":
    STUB.write_text(stub_text())
