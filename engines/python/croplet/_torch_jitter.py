"""ColorJitter's brightness, contrast and saturation, with the bytes that Pillow gives, as whole-array operations.

Each is a blend in float32 with a plainer image: black, the mean grey, or each pixel's own grey. The result is clamped
and rounded down.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from PIL import Image, ImageEnhance

from ._arrays import Array
from ._torch_geometry import v2_params

# Takes float32 [3, height, width] that holds bytes, and overwrites it. Returns uint8 of the same shape.
Jitter = Callable[[Array], Array]

# Pillow's weights. No sum of their products with bytes needs more than a float32's 24 bits, so the order is free.
_GREY_WEIGHTS = np.array([19595, 38470, 7471], np.float32) / np.float32(1 << 16)

# In the order in which ColorJitter numbers them. The fourth, which is the hue, is never fused.
_BRIGHTNESS, _CONTRAST, _SATURATION = range(3)
_V2_KEYS = "fn_idx", "brightness_factor", "contrast_factor", "saturation_factor", "hue_factor"


def _grey(planes: Array) -> Array:
    grey: Array = np.einsum("c,cyx->yx", _GREY_WEIGHTS, planes)
    grey += 0.5
    return np.floor(grey, out=grey)


def _mean(grey: Array) -> int:
    # A column's sum is exact in float32, since a side has fewer than 2^16 pixels.
    return int(grey.sum(axis=0).sum(dtype=np.float64) / grey.size + 0.5)


def _adjust(planes: Array, adjustments: list[tuple[int, float]]) -> Array:
    for count, (which, factor) in enumerate(adjustments):
        if count:  # The last result is rounded down by its conversion.
            np.floor(planes, out=planes)
        if which == _BRIGHTNESS:
            planes *= factor
        else:
            plain = _mean(_grey(planes)) if which == _CONTRAST else _grey(planes)
            planes -= plain
            planes *= factor
            planes += plain
        if factor > 1:
            planes.clip(0, 255, out=planes)
    return planes.astype(np.uint8)


@functools.cache
def _blends_as_pillow() -> bool:
    """A compiler may have fused Pillow's multiply and add. That shows at factors such as these."""
    pixels = np.random.default_rng(0).integers(0, 256, (128, 128, 3), np.uint8)
    image, planes = Image.fromarray(pixels), pixels.transpose(2, 0, 1).astype(np.float32, order="C")
    enhancers = {
        _BRIGHTNESS: ImageEnhance.Brightness,
        _CONTRAST: ImageEnhance.Contrast,
        _SATURATION: ImageEnhance.Color,
    }
    return all(
        np.array_equal(_adjust(planes.copy(), [(which, factor)]).transpose(1, 2, 0), enhancer(image).enhance(factor))
        for which, enhancer in enhancers.items()
        for factor in (0.6, 0.8, 1.1, 1.2)
    )


def jitter_for(step: Any, kind: str) -> Jitter | None:
    """None unless the step is a ColorJitter that leaves the hue alone."""
    if kind not in ("v1.ColorJitter", "v2.ColorJitter") or step.hue is not None or not _blends_as_pillow():
        return None

    def jitter(planes: Array) -> Array:
        if kind == "v1.ColorJitter":
            order, *factors = step.get_params(step.brightness, step.contrast, step.saturation, None)
        else:
            order, *factors = map(v2_params(step)([]).get, _V2_KEYS)
        return _adjust(planes, [(which, factors[which]) for which in order.tolist() if factors[which] is not None])

    return jitter
