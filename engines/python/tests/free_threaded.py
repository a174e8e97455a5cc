"""Fails unless croplet leaves a free-threaded Python without its GIL, and its calls agree when threads overlap.

scripts/test-python runs it. It needs only NumPy.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import croplet

assert not sys._is_gil_enabled()

FILE = (Path(__file__).resolve().parents[3] / "data" / "sample.jpg").read_bytes()
OPENED = croplet.OpenedJpeg(FILE)
PIXELS = croplet.decode_and_crop_jpeg(FILE)
ATTRS = croplet.ResizeAttrs(match="pillow", method="bicubic")


def work(index):
    window = index % 50, index % 70, 64, 64
    results = [
        OPENED.crop(window),
        croplet.decode_crop_resize([FILE, OPENED], [window] * 2, 16, attrs=ATTRS, threads=2),
        *croplet.decode_and_fit([FILE], shorter_side=8 + index % 9, attrs=ATTRS),
        *croplet.place(PIXELS, [croplet.Placement((9, 9), window)], attrs=ATTRS),
        croplet.extract_glimpse(PIXELS[None], (8, 8), [[index / 400, 0]], noise="zero"),
    ]
    error = croplet.try_decode_and_crop_jpeg(FILE[: 300 + index]).error
    return [np.asarray(result).tobytes() for result in results], repr(error)


with ThreadPoolExecutor(8) as pool:
    assert list(pool.map(work, range(400))) == list(map(work, range(400)))
assert not sys._is_gil_enabled()
print(f"Free-threaded Python {sys.version.split()[0]}: passed")
