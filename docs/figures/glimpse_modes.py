"""Draws glimpse-modes.png, beside this file, from what croplet returns. It needs croplet and matplotlib."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Rectangle
from numpy.typing import NDArray

import croplet

HERE = Path(__file__).resolve().parent
SIZE = (48, 64)
ORANGE, INK = "#e8590c", "#1a1a2e"
NOISES: list[Literal["zero", "uniform", "gaussian"]] = ["zero", "uniform", "gaussian"]

# normalized, centered, and the offset to show.
MODES = [(True, True, (0.4, 0.5)), (True, False, (0.4, 0.5)), (False, True, (20, 44)), (False, False, (40, 80))]

Image = NDArray[np.uint8]
Extract = Callable[..., Any]


def corner_of(extract: Extract, image: Image, offset: tuple[float, float], **attrs: bool) -> NDArray[np.float32]:
    """The (y, x) of a glimpse's first pixel, from a glimpse of an image of coordinates."""
    coordinates = np.moveaxis(np.indices(image.shape[:2], np.float32), 0, -1)
    return np.asarray(extract(coordinates[None], SIZE, [offset], noise="zero", **attrs)[0, 0, 0])


def show(axes: Any, image: Image, alpha: float = 1) -> None:
    axes.imshow(image, extent=(0, image.shape[1], image.shape[0], 0), alpha=alpha)
    axes.set(xticks=[], yticks=[], frame_on=False)


def outline(axes: Any, y: float, x: float, height: int, width: int) -> None:
    axes.add_patch(Rectangle((x, y), width, height, fill=False, color=ORANGE, linewidth=2, clip_on=False))


def draw_mode(axes: Any, image: Image, v2: bool, normalized: bool, centered: bool, offset: tuple[float, float]) -> None:
    extract: Extract = croplet.extract_glimpse_v2 if v2 else croplet.extract_glimpse
    y, x = corner = corner_of(extract, image, offset, normalized=normalized, centered=centered)
    places_corner = v2 and not (normalized and centered)
    anchor = corner + (0 if places_corner else np.divide(SIZE, 2))
    origin = np.multiply(image.shape[:2], 0.5 if centered else 0)
    show(axes, image, alpha=0.45)
    outline(axes, y, x, *SIZE)
    axes.annotate("", anchor[::-1], origin[::-1], arrowprops={"arrowstyle": "-|>", "color": INK, "linewidth": 1.5})
    axes.plot(*origin[::-1], "o", color=INK, clip_on=False)
    axes.plot(*anchor[::-1], "o", color=ORANGE)
    halved = ", offset halved" if centered and not normalized and not v2 else ""
    axes.set_xlabel(f"places the {'corner' if places_corner else 'centre'}{halved}")


def draw_noises(row: Any, image: Image) -> None:
    size, corner = (96, 144), (-24, image.shape[1] - 100)
    show(row[0], image, alpha=0.45)
    outline(row[0], *corner, *size)
    row[0].set(xlim=(0, image.shape[1] + 48), ylim=(image.shape[0], -28), xlabel="a glimpse over the edge")
    row[0].set_ylabel("Padding", weight="bold")
    for axes, noise in zip(row[1:], NOISES, strict=True):
        show(axes, croplet.extract_glimpse_v2(image[None], size, [corner], False, False, noise, seed=1)[0])
        axes.set_xlabel(f'noise="{noise}"')


def draw_retina(row: Any, image: Image) -> None:
    side, centre = 24, (66, 168)
    show(row[0], image, alpha=0.45)
    row[0].set(xlabel="scales=3")
    row[0].set_ylabel("Retina", weight="bold")
    retina = croplet.extract_glimpse(image[None], (side, side), [centre], False, False, scales=3)[0]
    for scale, (axes, glimpse) in enumerate(zip(row[1:], retina, strict=True)):
        field = side << scale
        outline(row[0], centre[0] - field / 2, centre[1] - field / 2, field, field)
        show(axes, glimpse)
        axes.set_xlabel(f"{field}x{field} pixels as {side}x{side}")


def main() -> None:
    photo = (HERE.parents[1] / "data" / "sample.jpg").read_bytes()
    image = croplet.decode_and_crop_jpeg(photo, (0, 0, 150, 224), ratio=2)
    figure, rows = plt.subplots(4, 4, figsize=(10, 8), layout="constrained")
    for row, name in zip(rows, ["ExtractGlimpse", "ExtractGlimpseV2"], strict=False):
        row[0].set_ylabel(name, weight="bold")
        for axes, mode in zip(row, MODES, strict=True):
            draw_mode(axes, image, name.endswith("V2"), *mode)
    for axes, (normalized, centered, offset) in zip(rows[0], MODES, strict=True):
        axes.set_title(f"normalized={normalized}\ncentered={centered}\noffset {offset}", fontsize=10)
    draw_noises(rows[2], image)
    draw_retina(rows[3], image)
    figure.savefig(HERE / "glimpse-modes.png", dpi=90)


if __name__ == "__main__":
    main()
