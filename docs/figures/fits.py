"""Draws fits.png, beside this file, from what croplet returns. It needs croplet and matplotlib."""

from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

import croplet

HERE = Path(__file__).resolve().parent
PHOTO = (HERE.parents[1] / "data" / "sample.jpg").read_bytes()
PIXELS = croplet.ResizeAttrs(match="pillow", method="bicubic", dtype="uint8")
GAP = 10

# A caption, the size, and the geometry's attributes.
FITS: list[tuple[str, int | None, dict[str, Any]]] = [
    ("stretch", 224, {}),
    ("center_crop\nshorter_side=256", 224, {"shorter_side": 256}),
    ("letterbox\npad_value=114", 224, {"fit": "letterbox", "pad_value": 114}),
    ("detr\nshorter_side=130", 224, {"fit": "detr", "shorter_side": 130}),
    ("qwen\nnumbered in their order", None, {"fit": "qwen", "patch_size": 56, "max_resized_pixels": 80000}),
    ("internvl\nthumbnail last", 112, {"fit": "internvl"}),
    ("llava_next\nthumbnail first", 170, {"fit": "llava_next"}),
]


def draw_pieces(axes: Any, pieces: Any, places: list[tuple[float, float]]) -> None:
    """Draws tiles or patches at their rows and columns, each with its number."""
    side = pieces.shape[1]
    for number, (piece, (row, column)) in enumerate(zip(pieces, places, strict=True)):
        y, x = row * (side + GAP / 2), column * (side + GAP / 2)
        axes.imshow(piece, extent=(x, x + side, y + side, y))
        axes.text(x + 4, y + 4, number, va="top", fontsize=7, bbox={"color": "white", "pad": 1})
    rows, columns = (np.max(places, axis=0) + 1) * (side + GAP / 2)
    axes.set(xlim=(0, columns), ylim=(rows, 0))


def draw_fit(axes: Any, size: int | None, attrs: dict[str, Any]) -> None:
    (result,) = croplet.decode_and_fit([PHOTO], size, attrs=PIXELS, **attrs)
    info = croplet.read_jpeg_info(PHOTO)
    rows, columns = croplet.fit_image(info.height, info.width, size, **attrs).grid
    places: list[tuple[float, float]] = [divmod(i, columns) for i in range(rows * columns)]
    thumbnail = (0, columns + 0.25)
    if attrs.get("fit") == "qwen":
        side = attrs["patch_size"]
        patches = result.reshape(-1, 3, 2, side, side)[:, :, 0].transpose(0, 2, 3, 1)
        draw_pieces(axes, patches, sorted(places, key=lambda place: (place[0] // 2, place[1] // 2)))
    elif attrs.get("fit") == "internvl":
        draw_pieces(axes, result, [*places, thumbnail])
    elif attrs.get("fit") == "llava_next":
        draw_pieces(axes, result, [thumbnail, *places])
    else:
        axes.imshow(result)


def main() -> None:
    figure, panels = plt.subplot_mosaic("pppaaabbbcccddd;eeeeefffffggggg", figsize=(10, 4.8), layout="constrained")
    panels["p"].imshow(croplet.decode_and_crop_jpeg(PHOTO, None))
    panels["p"].set_title("The photo", fontsize=10)
    for name, (caption, size, attrs) in zip("abcdefg", FITS, strict=True):
        draw_fit(panels[name], size, attrs)
        panels[name].set_title(caption, fontsize=10)
    for axes in panels.values():
        axes.set_axis_off()
    figure.savefig(HERE / "fits.png", dpi=80)


if __name__ == "__main__":
    main()
