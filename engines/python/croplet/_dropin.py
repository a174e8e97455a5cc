"""What `croplet.torch` and `croplet.transformers` share: giving Pillow's pixels, and knowing when croplet cannot."""

from __future__ import annotations

import contextlib
import functools
import io
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from PIL import Image

from ._arrays import Array, as_bytes
from ._attrs import JpegAttrs, ResizeAttrs
from ._errors import Error
from ._jpeg import JpegInfo, decode_and_crop_jpeg, read_jpeg_info
from ._report import Fallback, Reason
from ._resize import resize

JPEG_ATTRS = JpegAttrs(channels=3, dct_method="INTEGER_ACCURATE")

# An image [256, 1, 3] whose row i has the value i in every channel.
LEVELS = np.repeat(np.arange(256, dtype=np.uint8), 3).reshape(256, 1, 3)

# The keys are Pillow's numbers for its filters.
METHODS: dict[int, Literal["lanczos", "bilinear", "bicubic"]] = {1: "lanczos", 2: "bilinear", 3: "bicubic"}

_SEGMENT_OR_END = re.compile(rb"\xff[\xc0-\xcf\xd9-\xfe]")
_START_OF_SCAN, _END_OF_IMAGE = b"\xff\xda", b"\xff\xd9"


def is_file(source: Any) -> bool:
    """Whether `source` is a path, an open file, or a file's bytes in any buffer, array or tensor."""
    if isinstance(source, (bytes, str, os.PathLike, bytearray, memoryview)):
        return True
    return hasattr(source, "read") or (getattr(source, "ndim", 0) == 1 and str(source.dtype).endswith("uint8"))


def read(source: Any) -> bytes:
    """The bytes of whatever `is_file` accepts. Like `Image.open`, it reads an open file from its start if it can."""
    if isinstance(source, bytes):
        return source
    if isinstance(source, (str, os.PathLike)):
        with open(source, "rb", buffering=0) as file:
            return file.readall()
    if hasattr(source, "read"):
        with contextlib.suppress(AttributeError, io.UnsupportedOperation):
            source.seek(0)
        source = source.read()
    return bytes(as_bytes(source))


def open_image(file: bytes | str | os.PathLike[str]) -> Any:
    """The PIL image that the original pipeline would have been given. Pillow's errors name the file if it is a path."""
    with Image.open(io.BytesIO(file) if isinstance(file, bytes) else file) as image:
        return image.convert("RGB")


def exact_info(contents: bytes) -> JpegInfo:
    """Reads the headers of a file that `JPEG_ATTRS` decode to the pixels of `open_image`.

    For any other file it raises `Fallback` or `Error`, as the decode itself may yet do.
    """
    info = read_jpeg_info(contents, attrs=JPEG_ATTRS)
    if info.file_components == 4:
        raise Fallback(Reason.CMYK)
    if info.arithmetic:  # Pillow fails on the larger of these.
        raise Fallback(Reason.UNSUPPORTED, "the file is arithmetic-coded")
    if Image.MAX_IMAGE_PIXELS is not None and info.height * info.width > Image.MAX_IMAGE_PIXELS:
        raise Fallback(Reason.OVER_LIMIT, "the image has more than Pillow's MAX_IMAGE_PIXELS")
    if info.progressive or not contents.endswith(_END_OF_IMAGE):
        _check_scans(contents, info)
    if not _decodes_as_pillow():
        raise Fallback(Reason.OTHER_PILLOW, "it does not decode as libjpeg-turbo does")
    return info


def _check_scans(contents: bytes, info: JpegInfo) -> None:
    """Refuses two kinds of file that croplet could decode.

    A cut file may hold all that a window needs, but it is for Pillow's LOAD_TRUNCATED_IMAGES to accept it or not. And
    Pillow smooths a progressive file whose scans leave some coefficients short of full precision.
    """
    finished: dict[int, int] = {}  # For each component, a bit for each coefficient that has its full precision.
    position = 0
    while (marker := _SEGMENT_OR_END.search(contents, position)) and marker[0] != _END_OF_IMAGE:
        start = marker.end()
        position = start + int.from_bytes(contents[start : start + 2], "big")
        if marker[0] != _START_OF_SCAN:
            continue
        if not info.progressive:
            if contents.rfind(_END_OF_IMAGE, position) < 0:
                raise Fallback(Reason.CUT)
            return
        header = contents[start + 2 : position]
        if len(header) >= 6 and header[-1] & 15 == 0:
            first, last = header[-3:-1]
            for component in header[1:-3:2]:
                finished[component] = finished.get(component, 0) | (2 << last) - (1 << first)
    if not marker:
        raise Fallback(Reason.CUT)
    if list(finished.values()) != [(1 << 64) - 1] * info.file_components:
        raise Fallback(Reason.MISSING_SCANS)


def noise(height: int, width: int) -> Array:
    """A test image for comparing croplet with the installed libraries. It leaves the user's generators alone."""
    return np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)


@functools.cache
def _decodes_as_pillow() -> bool:
    """Pillow can be built on other JPEG libraries, which enlarge the chroma in other ways."""
    file = io.BytesIO()
    Image.fromarray(noise(16, 16)).save(file, "JPEG")
    contents = file.getvalue()
    return np.array_equal(decode_and_crop_jpeg(contents, attrs=JPEG_ATTRS), open_image(contents))


@functools.cache
def pillow_match() -> Literal["pillow", "pillow12"] | None:
    """The `match` that gives the installed Pillow's resize, or None if there is none, as for Pillow-SIMD.

    It is found by trial, on a shape for which the versions order their passes differently.
    """
    pixels = noise(90, 40)
    expected = Image.fromarray(pixels).resize((31, 37), Image.BICUBIC)
    for match in ("pillow", "pillow12"):
        if np.array_equal(resize(pixels[None], (37, 31), method="bicubic", match=match, dtype="uint8")[0], expected):
            return match
    return None


def check_pillow_resize(height: int, width: int) -> None:
    """Raises `Fallback` unless `pillow_match` holds for a resize from this size.

    Pillow 12.2 and 12.3 differ from earlier versions only for very tall images.
    """
    if pillow_match() is None or (pillow_match() == "pillow12" and height > 100 * width):
        raise Fallback(Reason.OTHER_PILLOW, f"no match gives its resize from {height}x{width}")


def find_normalization(
    expected: Array, attrs: ResizeAttrs, scale: float, mean: float | Sequence[float], stddev: float | Sequence[float]
) -> ResizeAttrs | None:
    """Returns `attrs` with a normalisation that gives `expected` to the bit, or None if there is none.

    `expected` is what the real steps make of `LEVELS`, in the attrs' layout and type. The attrs need a match other than
    TensorFlow's.
    """
    for scaling in ("divide", "multiply", "fold"):
        candidate = replace(attrs, scale=scale, mean=mean, stddev=stddev, scaling=scaling)
        try:
            actual = resize(LEVELS[None], LEVELS.shape[:2], attrs=candidate)[0]
        except Error:
            continue
        if (actual.shape, actual.dtype, actual.tobytes()) == (expected.shape, expected.dtype, expected.tobytes()):
            return candidate
    return None
