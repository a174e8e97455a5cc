"""Sets of JPEG files that are made from a folder of ImageNet photos, or from nothing."""

import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps

Recipe = Callable[[Path], Iterator[tuple[Image.Image, dict[str, Any]]]]

SYNTHETIC_SHAPES = [(375, 500), (768, 1024), (1080, 1920)]
SAMPLINGS = ["4:4:4", "4:2:0"]


def photos(folder: Path) -> Iterator[Image.Image]:
    for path in sorted(folder.rglob("*")):
        if path.suffix.lower() in (".jpg", ".jpeg"):
            with Image.open(path) as photo:
                yield photo.convert("RGB")


def resaved(change: Callable[[Image.Image], Image.Image] = Image.Image.copy, **options: Any) -> Recipe:
    def recipe(imagenet: Path) -> Iterator[tuple[Image.Image, dict[str, Any]]]:
        for photo in photos(imagenet):
            changed = change(photo)
            changed.info.clear()
            yield changed, options

    return recipe


def periodic(*periods: tuple[int, int]) -> Recipe:
    """Images that repeat a random cell of each (height, width)."""

    def recipe(_: Path) -> Iterator[tuple[Image.Image, dict[str, Any]]]:
        generator = np.random.default_rng(1)
        for height, width in SYNTHETIC_SHAPES:
            for period in periods:
                cell = generator.integers(0, 256, (*period, 3), dtype=np.uint8)
                pixels = cell[np.arange(height) % period[0]][:, np.arange(width) % period[1]]
                for sampling in SAMPLINGS:
                    yield Image.fromarray(pixels), {"quality": 85, "subsampling": sampling}

    return recipe


def thumbnail(photo: Image.Image) -> Image.Image:
    return ImageOps.fit(photo, (64, 64))


RECIPES: dict[str, Recipe] = {
    "q75": resaved(quality=75, subsampling="4:2:0"),
    "q75-progressive": resaved(quality=75, subsampling="4:2:0", progressive=True),
    "q75-by-component": resaved(quality=75, subsampling="4:2:0"),
    "thumbnails": resaved(thumbnail, quality=75),
    "thumbnails-own-tables": resaved(thumbnail, quality=75, optimize=True),
    "rgb": resaved(quality=90, subsampling="4:4:4", keep_rgb=True),
    "cmyk": resaved(lambda photo: photo.convert("CMYK"), quality=90),
    "flat": periodic((1, 1), (1, 1)),
    "striped": periodic((1, 8), (1, 20), (8, 1), (20, 1)),
    "tiled": periodic((8, 8), (16, 16), (32, 32), (50, 50)),
}


def separate_scans(path: Path) -> None:
    """Gives each component a sequential scan of its own, which Pillow cannot write."""
    command = ["jpegtran", "-scans", "/dev/stdin", str(path)]
    path.write_bytes(subprocess.run(command, input=b"0; 1; 2;", stdout=subprocess.PIPE, check=True).stdout)


def make(name: str, imagenet: Path, parent: Path) -> Path:
    """Writes a set into a folder of its own, unless it is there already from the same photos."""
    folder = parent / name
    origin = folder / "origin.txt"
    if not origin.exists() or origin.read_text() != str(imagenet.resolve()):
        folder.mkdir(parents=True, exist_ok=True)
        for old in folder.iterdir():
            old.unlink()
        for index, (image, options) in enumerate(RECIPES[name](imagenet)):
            path = folder / f"{name}-{index:04}.jpg"
            image.save(path, **options)
            if name.endswith("by-component"):
                separate_scans(path)
        origin.write_text(str(imagenet.resolve()))
    return folder
