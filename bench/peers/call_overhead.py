"""What a call from Python costs beyond the same decode in C, on a file small enough for that to show."""

import ctypes
import io
import sys
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from comparison import compare
from PIL import Image

import croplet

LIBRARY = Path(__file__).resolve().parents[2] / "build-engines" / "cmake" / "libcroplet.so"
CALLS = 20_000
WINDOW = (0, 0, 8, 8)


class JpegItem(ctypes.Structure):
    """croplet_jpeg_item."""

    _fields_: ClassVar[Any] = [
        ("bytes", ctypes.c_char_p),
        ("size", ctypes.c_size_t),
        ("window", ctypes.c_int32 * 4),
        ("pixels", ctypes.c_void_p),
        ("capacity", ctypes.c_size_t),
        ("row_stride", ctypes.c_size_t),
        ("results", ctypes.c_int32 * 5),
        ("message", ctypes.c_char * 256),
        ("opened", ctypes.c_void_p),
    ]


def measure(library_path: Path, rounds: int) -> float:
    """In microseconds. The C side is a batch, which loops without Python over memory that it was given."""
    saved = io.BytesIO()
    Image.linear_gradient("L").resize((16, 16)).convert("RGB").save(saved, "JPEG")
    file = saved.getvalue()

    library = ctypes.CDLL(str(library_path))
    library.croplet_context_create.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.croplet_context_create(1))
    crop = np.zeros((8, 8, 3), np.uint8)
    items = (JpegItem * 100)(*[JpegItem(file, len(file), WINDOW, crop.ctypes.data, crop.size)] * 100)

    def from_c() -> None:
        for _ in range(CALLS // len(items)):
            library.croplet_decode_and_crop_jpeg_batch(context, items, ctypes.c_size_t(len(items)), None)

    def from_python() -> None:
        for _ in range(CALLS):
            croplet.decode_and_crop_jpeg(file, WINDOW)

    result = compare("one call", "C", from_python, from_c, items=CALLS, rounds=rounds)
    library.croplet_context_destroy(context)
    if not np.array_equal(crop, croplet.decode_and_crop_jpeg(file, WINDOW)):
        sys.exit("the calls from C and from Python disagree")
    return result.croplet_microseconds - result.peer_microseconds
