"""Writes fits.txt: the geometry that torchvision and transformers give to images of many sizes.

It also writes clip_and_qwen.sha256: the digest of the two processors' tensors for the sample photo.

pip install torchvision transformers
python data/resize/make_fits.py
"""

import hashlib
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from torchvision.transforms import functional
from transformers import CLIPImageProcessor, Qwen2VLImageProcessor
from transformers.image_processing_utils import get_patch_output_size, select_best_resolution
from transformers.image_transforms import get_size_with_aspect_ratio
from transformers.image_utils import ChannelDimension, SizeDict
from transformers.models.got_ocr2.image_processing_got_ocr2 import get_optimal_tiled_canvas
from transformers.models.qwen2_vl.image_processing_qwen2_vl import smart_resize

# A fit's attributes, its size, and then the placement that is not a thumbnail: its resized size and its written window.
Row = tuple[str, tuple[int, int], tuple[int, int], tuple[int, ...]]
HERE = Path(__file__).parent
NO_SIZE = (0, 0)
CHOSEN = [
    (1, 1),
    (224, 224),
    (448, 448),
    (449, 448),
    (700, 700),
    (14, 42),
    (42, 70),
    (5, 1000),
    (800, 1333),
    (1333, 799),
]
PINPOINTS = [(336, 672), (672, 336), (672, 672), (1008, 336), (336, 1008)]


def crop_corner(crop: Any, resized: tuple[int, int]) -> tuple[int, int]:
    """Finds out by cropping an image whose two channels number its rows and columns from 1."""
    numbers = torch.stack(torch.meshgrid(*(torch.arange(1, side + 1) for side in resized), indexing="ij"))
    rows, columns = crop(numbers)[:, 100, 100].tolist()
    return rows - 101, columns - 101


def rows_for(height: int, width: int) -> Iterator[Row]:
    image = torch.empty(1, height, width, device="meta")
    crops = {
        "torchvision": lambda pixels: functional.center_crop(pixels, [224, 224]),
        "transformers": lambda pixels: CLIPImageProcessor().center_crop(pixels, SizeDict(height=224, width=224)),
    }
    for shorter in (201, 255):
        resized = functional.resize(image, [shorter]).shape[1:]
        for name, crop in crops.items():
            yield (
                f"shorter_side={shorter},crop_rounding={name}",
                (224, 224),
                resized,
                (*crop_corner(crop, resized), 224, 224),
            )

    resized = get_size_with_aspect_ratio((height, width), 800, 1333)
    yield "fit=detr", NO_SIZE, resized, (0, 0, *resized)
    resized = smart_resize(height, width)
    yield "fit=qwen", NO_SIZE, resized, (0, 0, *resized)
    resized = smart_resize(height, width, 32, 65536, 16777216)
    yield (
        "fit=qwen,patch_size=16,min_resized_pixels=65536,max_resized_pixels=16777216",
        NO_SIZE,
        resized,
        (0, 0, *resized),
    )

    columns, rows = get_optimal_tiled_canvas((height, width), (448, 448), 1, 12)
    yield "fit=internvl", (448, 448), (448 * rows, 448 * columns), (0, 0, 448 * rows, 448 * columns)
    canvas = select_best_resolution((height, width), PINPOINTS)
    resized = get_patch_output_size(image, canvas, ChannelDimension.FIRST)
    y, x = (-((outer - inner) // 2) for outer, inner in zip(canvas, resized, strict=True))
    yield "fit=llava_next", (336, 336), resized, (y, x, *canvas)


def main() -> None:
    random = np.random.default_rng(1)
    drawn = [random.integers(limit // 10, limit, 2).tolist() for limit in (60, 600, 6000) for _ in range(10)]
    lines = [
        f"# torchvision {version('torchvision')}, transformers {version('transformers')}: "
        "attributes, the image's size, the fit's size, the resized size, the written window"
    ]
    for height, width in CHOSEN + drawn:
        for attrs, size, resized, written in rows_for(height, width):
            lines.append(" ".join(map(str, [attrs, height, width, *size, *resized, *written])))
    (HERE / "fits.txt").write_text("\n".join(lines) + "\n")

    photo, digest = Image.open(HERE.parent / "sample.jpg"), hashlib.sha256()
    for processor in CLIPImageProcessor(), Qwen2VLImageProcessor():
        digest.update(processor(photo, return_tensors="np")["pixel_values"].tobytes())
    (HERE / "clip_and_qwen.sha256").write_text(digest.hexdigest() + "\n")


if __name__ == "__main__":
    main()
