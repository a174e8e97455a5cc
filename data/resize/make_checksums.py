"""Writes, for each match that it is given, a table of resizes with the CRC-32 of the real library's result.

pip install pillow==13.0.0 torchvision opencv-python-headless
python data/resize/make_checksums.py pillow pytorch opencv

pip install pillow==12.1.0 numpy
python data/resize/make_checksums.py pillow12
"""

import sys
import zlib
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

HERE = Path(__file__).parent
PHOTO = HERE.parent / "sample.jpg"
DISTRIBUTIONS = {"pillow": "pillow", "pillow12": "pillow", "pytorch": "torch", "opencv": "opencv-python-headless"}
MEAN, STDDEV = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)

# The height and width of a source, and then of its result.
Sizes = tuple[int, int, int, int]
CHOSEN_SIZES: list[Sizes] = [
    (1, 1, 1, 1),
    (1, 1, 19, 33),
    (40, 50, 40, 50),
    (40, 50, 40, 23),
    (40, 50, 17, 50),
    (64, 96, 32, 48),
    (150, 200, 97, 130),
    (2, 20000, 3, 1),
    (2, 20000, 1, 224),
    (9000, 3, 2, 5),
    (3, 3000, 2, 2999),
    # The two sides of Pillow 13's choice of the first pass.
    (60, 50, 40, 40),
    (61, 50, 40, 40),
    (41, 30, 40, 70),
]
PHOTO_SIZES: list[Sizes] = [(300, 451, 224, 224), (300, 240, 224, 224), (97, 131, 160, 201)]


def noise(height: int, width: int, channels: int) -> Any:
    """What `fill_with_noise` in tests/resize makes. Half of it is black or white, so that results must be clamped."""
    mixed: Any = np.arange(1, height * width * channels + 1, dtype=np.uint32) * np.uint32(0x9E3779B1)
    mixed = (mixed ^ mixed >> 15) * np.uint32(0x85EBCA6B) >> 23
    return np.clip(mixed.astype(int) - 128, 0, 255).astype(np.uint8).reshape(height, width, channels)


def resize(match: str, method: str, pixels: Any, height: int, width: int) -> Any:
    if match == "opencv":
        import cv2

        return cv2.resize(pixels, (width, height), interpolation=cv2.INTER_LINEAR)
    if match == "pytorch":
        import torch

        batch = torch.tensor(pixels).permute(2, 0, 1)[None]
        return torch.nn.functional.interpolate(batch, (height, width), mode=method, antialias=True)[0].permute(1, 2, 0)
    image = Image.frombytes({1: "L", 3: "RGB", 4: "CMYK"}[pixels.shape[2]], pixels.shape[1::-1], pixels.tobytes())
    return image.resize((width, height), Image.Resampling[method.upper()])


def normalize(pixels: Any) -> Any:
    from torchvision.transforms import functional

    return functional.normalize(functional.to_tensor(np.asarray(pixels)), MEAN, STDDEV).permute(1, 2, 0)


def cases(match: str, random: np.random.Generator) -> Iterator[tuple[str, Any, int, int]]:
    """The name of each source, its pixels, and the size of the result. The photo is cropped at its top left."""
    for height, width, *size in CHOSEN_SIZES:
        yield "noise", noise(height, width, 3), size[0], size[1]
    for _ in range(24):
        height, width, *size = (int(random.integers(random.choice([6, 40, 150]))) + 1 for _ in range(4))
        yield "noise", noise(height, width, int(random.choice([1, 3, 3, 4]))), size[0], size[1]
    photo = np.asarray(Image.open(PHOTO))
    for height, width, *size in PHOTO_SIZES:
        yield "photo", photo[:height, :width], size[0], size[1]
    if match == "pytorch":
        yield "normalized", noise(50, 60, 3), 45, 67


def write_table(match: str) -> None:
    release = version(DISTRIBUTIONS[match])
    if match.startswith("pillow") and release.startswith("12.1.") != (match == "pillow12"):
        sys.exit(f"Pillow {release} cannot make {match}.txt")
    lines = [f"# {DISTRIBUTIONS[match]} {release}: method, source, its height, width and channels, new size, CRC-32"]
    random = np.random.default_rng(1)
    for method in ["bilinear"] if match == "opencv" else ["bilinear", "bicubic", "lanczos"]:
        for source, pixels, height, width in cases(match, random):
            result = resize(match, method, pixels, height, width)
            crc = zlib.crc32(np.asarray(normalize(result) if source == "normalized" else result).tobytes())
            lines.append(" ".join(map(str, [method, source, *pixels.shape, height, width, f"{crc:08x}"])))
    (HERE / f"{match}.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        write_table(name)
