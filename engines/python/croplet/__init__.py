"""TensorFlow's DecodeAndCropJpeg and ExtractGlimpse on the CPU, exact and fast, returning NumPy arrays.

Every call is thread-safe and works without the GIL. `threads` is the most that one call uses, and 0 is OpenMP's
default. `out` is an array or CPU tensor of the result's shape and type to write to.
"""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from . import _native, onnxruntime, tensorflow
from ._attrs import GlimpseAttrs, JpegAttrs, Limits, RandomWindowAttrs, ResizeAttrs
from ._errors import (
    BadWindowError,
    CorruptError,
    Error,
    InvalidArgumentError,
    NotJpegError,
    OutOfMemoryError,
    OverLimitError,
    TruncatedError,
    UnsupportedError,
)
from ._function import Function, Parameter
from ._glimpse import (
    extract_glimpse,
    extract_glimpse_batch,
    extract_glimpse_from_jpeg,
    extract_glimpse_v2,
    extract_glimpse_v2_batch,
    extract_glimpse_v2_from_jpeg,
)
from ._jpeg import (
    Crop,
    JpegInfo,
    OpenedJpeg,
    Outcome,
    decode_and_crop_jpeg,
    decode_and_crop_jpeg_batch,
    read_jpeg_info,
    try_decode_and_crop_jpeg,
)
from ._layers import LrnAttrs, TileAttrs, local_response_normalization, lrn, tile
from ._placement import (
    Geometry,
    Placement,
    Tiling,
    decode_and_fit,
    decode_and_place,
    fit_image,
    place,
    try_decode_and_fit,
)
from ._resize import (
    ResizedBatch,
    Window,
    center_window,
    decode_crop_resize,
    random_flip,
    random_window,
    resize,
    try_decode_crop_resize,
)

__all__ = [
    "BadWindowError",
    "CorruptError",
    "Crop",
    "Error",
    "Function",
    "Geometry",
    "GlimpseAttrs",
    "InvalidArgumentError",
    "JpegAttrs",
    "JpegInfo",
    "Limits",
    "LrnAttrs",
    "NotJpegError",
    "OpenedJpeg",
    "OutOfMemoryError",
    "Outcome",
    "OverLimitError",
    "Parameter",
    "Placement",
    "RandomWindowAttrs",
    "ResizeAttrs",
    "ResizedBatch",
    "TileAttrs",
    "Tiling",
    "TruncatedError",
    "UnsupportedError",
    "Window",
    "center_window",
    "decode_and_crop_jpeg",
    "decode_and_crop_jpeg_batch",
    "decode_and_fit",
    "decode_and_place",
    "decode_crop_resize",
    "extract_glimpse",
    "extract_glimpse_batch",
    "extract_glimpse_from_jpeg",
    "extract_glimpse_v2",
    "extract_glimpse_v2_batch",
    "extract_glimpse_v2_from_jpeg",
    "fit_image",
    "isa",
    "local_response_normalization",
    "lrn",
    "onnxruntime",
    "place",
    "random_flip",
    "random_window",
    "read_jpeg_info",
    "resize",
    "tensorflow",
    "tile",
    "try_decode_and_crop_jpeg",
    "try_decode_and_fit",
    "try_decode_crop_resize",
]

__version__: str = _native.version


def isa() -> str:
    """The instruction set in use: "portable", "avx2", "avx512" or "neon"."""
    return _native.isa()


if not TYPE_CHECKING:  # A type checker would take any misspelt name for a module.

    def __getattr__(name: str) -> ModuleType:
        """Imports an adapter on first use, since it imports the library that it adapts."""
        if name not in ("torch", "transformers"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return importlib.import_module(f".{name}", __name__)
