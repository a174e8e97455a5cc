"""Writes one image, whose sample at (y, x, channel) is 31 y + 7 x + 3 channel, in many forms beside this file.

pip install numpy pypng && python data/formats/make_formats.py
"""

from pathlib import Path
from typing import Any

import numpy as np
import png
from numpy.typing import NDArray

HERE = Path(__file__).parent
HEIGHT, WIDTH = 5, 7


def image(channels: int) -> NDArray[np.int64]:
    y, x, channel = np.indices((HEIGHT, WIDTH, channels))
    samples: NDArray[np.int64] = 31 * y + 7 * x + 3 * channel
    return samples


def save_png(name: str, samples: NDArray[np.int64], **options: Any) -> None:
    with (HERE / f"{name}.png").open("wb") as file:
        png.Writer(WIDTH, HEIGHT, **options).write(file, samples.reshape(HEIGHT, -1).tolist())


def save_npy(name: str, array: NDArray[Any], version: tuple[int, int] = (1, 0)) -> None:
    with (HERE / f"{name}.npy").open("wb") as file:
        np.lib.format.write_array(file, array, version)


def main() -> None:
    for name, channels in {"grey": 1, "grey-alpha": 2, "rgb": 3, "rgba": 4}.items():
        kind = {"greyscale": channels < 3, "alpha": channels % 2 == 0}
        save_png(name, image(channels), **kind)
        save_png(f"{name}-16", 300 * image(channels), bitdepth=16, **kind)
    save_png("interlaced", image(3), greyscale=False, interlace=True)
    save_png("interlaced-16", 300 * image(3), greyscale=False, interlace=True, bitdepth=16)
    save_png("gamma", image(3), greyscale=False, gamma=1.0)
    save_png("grey-2-bit", image(1) % 4, greyscale=True, bitdepth=2)
    for name, channels in {"palette": 3, "palette-alpha": 4}.items():
        palette = [tuple(colour) for colour in image(channels).reshape(-1, channels).tolist()]
        save_png(name, np.arange(HEIGHT * WIDTH), palette=palette)

    pixels = image(3).astype("<f4")
    for major in (1, 2, 3):
        save_npy(f"version-{major}", pixels, (major, 0))
    for dtype in ("uint8", "uint16", "int64", "float16", "float64"):
        save_npy(dtype, pixels.astype(dtype))
    save_npy("big-endian", pixels.astype(">f4"))
    save_npy("fortran", np.asfortranarray(pixels))
    save_npy("fortran-big-endian", np.asfortranarray(pixels.astype(">i2")))
    save_npy("plane", pixels[..., 0])
    save_npy("batch", np.stack([pixels, pixels + 1000]))
    save_npy("complex", pixels.astype("complex64"))
    save_npy("records", np.zeros(2, dtype=[("y", "f4"), ("x", "f4")]))


if __name__ == "__main__":
    main()
