"""Writes the golden images beside this file.

pip install tensorflow-cpu pillow && python data/golden/make_goldens.py
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray
from PIL import Image

HERE = Path(__file__).parent
HEIGHT, WIDTH = 61, 83

# Each input's Pillow mode and options.
INPUTS: dict[str, tuple[str, dict[str, Any]]] = {
    "444": ("RGB", {"subsampling": "4:4:4"}),
    "422": ("RGB", {"subsampling": "4:2:2", "optimize": True}),
    "420": ("RGB", {"subsampling": "4:2:0"}),
    "restarts": ("RGB", {"subsampling": "4:2:0", "restart_marker_blocks": 2}),
    "progressive": ("RGB", {"subsampling": "4:2:0", "progressive": True}),
    "grey": ("L", {}),
    "rgb": ("RGB", {"subsampling": "4:4:4", "keep_rgb": True}),
    "cmyk": ("CMYK", {}),
}

VARIANTS: dict[str, dict[str, Any]] = {
    "default": {},
    "accurate": {"dct_method": "INTEGER_ACCURATE"},
    "plain-upscaling": {"fancy_upscaling": False},
    "channels-1": {"channels": 1},
    "channels-3": {"channels": 3},
    "ratio-2": {"ratio": 2},
    "ratio-4": {"ratio": 4},
    "ratio-8": {"ratio": 8},
}


def scene() -> Image.Image:
    """Gradients, rings, a hard edge and some grain, so that every coefficient and both chroma planes matter."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    rings = 128 + 80 * np.cos(((y - 25) ** 2 + (x - 45) ** 2) / 70)
    planes = np.stack([40 + 2 * x, rings, np.where(x + 2 * y > 100, 200, 60)], axis=-1)
    grain = np.random.default_rng(1).integers(-10, 11, planes.shape)
    return Image.fromarray((planes + grain).astype(np.uint8))


def save(name: str, pixels: NDArray[np.uint8]) -> None:
    Image.fromarray(pixels[..., 0] if pixels.shape[-1] == 1 else pixels).save(HERE / f"{name}.png", optimize=True)


def crop_case(source: str, variant: str) -> dict[str, Any]:
    attrs = VARIANTS[variant]
    ratio = attrs.get("ratio", 1)
    y, x, height, width = window = [11 // ratio, 16 // ratio, 30 // ratio, 42 // ratio]
    contents = (HERE / f"{source}.jpg").read_bytes()
    # croplet promises the slice of the whole image. TensorFlow's own crop departs from it in its outermost columns.
    pixels = tf.raw_ops.DecodeJpeg(contents=contents, **attrs).numpy()[y : y + height, x : x + width]
    cropped = tf.raw_ops.DecodeAndCropJpeg(contents=contents, crop_window=window, **attrs).numpy()
    np.testing.assert_array_equal(cropped[:, 1:-1], pixels[:, 1:-1])
    name = f"crop-{source}-{variant}"
    save(name, pixels)
    return {"name": name, "input": f"{source}.jpg", "window": window, "attrs": attrs}


def glimpse_case(version: int, centered: bool, normalized: bool) -> dict[str, Any]:
    size, offset = [28, 36], [0.75, 0.125] if normalized else [-19.5, 26.25] if centered else [50.5, 9.25]
    image = tf.cast(tf.io.decode_jpeg((HERE / "420.jpg").read_bytes()), tf.float32)
    op = tf.raw_ops.ExtractGlimpseV2 if version == 2 else tf.raw_ops.ExtractGlimpse
    attrs = {"centered": centered, "normalized": normalized}
    glimpses = op(input=image[None], size=size, offsets=[offset], uniform_noise=False, noise="zero", **attrs)
    name = f"glimpse-v{version}-{'centered' if centered else 'corner'}-{'normalized' if normalized else 'pixels'}"
    save(name, glimpses.numpy()[0].astype(np.uint8))
    return {"name": name, "input": "420.jpg", "version": version, "size": size, "offset": offset, "attrs": attrs}


def main() -> None:
    for name, (mode, options) in INPUTS.items():
        scene().convert(mode).save(HERE / f"{name}.jpg", quality=85, **options)
    # The others repeat the pixel stage of these, or have no chroma to upscale. TensorFlow cannot make CMYK grey.
    variants = {key: [name for name in VARIANTS if name != "channels-3"] for key in ["444", "422", "420"]}
    variants |= {"restarts": ["default"], "progressive": ["default", "ratio-4"], "grey": ["default", "channels-3"]}
    variants |= {"rgb": ["default", "channels-1"], "cmyk": ["default", "ratio-2"]}
    crops = [crop_case(source, variant) for source in INPUTS for variant in variants[source]]
    flags = (False, True)
    glimpses = [
        glimpse_case(version, centered, normalized) for version in (1, 2) for centered in flags for normalized in flags
    ]
    lists = ",\n".join(
        f' "{key}": [\n  ' + ",\n  ".join(map(json.dumps, cases)) + "\n ]"
        for key, cases in (("crops", crops), ("glimpses", glimpses))
    )
    (HERE / "cases.json").write_text(f'{{\n "tensorflow": "{tf.__version__}",\n{lists}\n}}\n')


if __name__ == "__main__":
    main()
