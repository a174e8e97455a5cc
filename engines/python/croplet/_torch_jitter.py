"""Draws ColorJitter's brightness, contrast and saturation as it does, for the library to carry out."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
from PIL import Image, ImageEnhance

from . import _native
from ._arrays import Array
from ._dropin import noise
from ._torch_geometry import v2_params

# Adjusts uint8 [3, height, width] in place.
Jitter = Callable[[Array], None]

# In the order in which ColorJitter and the library number them. The fourth, which is the hue, is never fused.
_ENHANCERS = ImageEnhance.Brightness, ImageEnhance.Contrast, ImageEnhance.Color
_V2_KEYS = "fn_idx", "brightness_factor", "contrast_factor", "saturation_factor", "hue_factor"


@functools.cache
def _blends_as_pillow() -> bool:
    """A compiler may have fused Pillow's multiply and add. That shows at factors such as these."""
    pixels = noise(128, 128)
    image = Image.fromarray(pixels)
    for which, factor in itertools.product(range(3), (0.6, 0.8, 1.1, 1.2)):
        planes = pixels.transpose(2, 0, 1).copy()
        _native.jitter(planes, ((which, factor),))
        if not np.array_equal(planes.transpose(1, 2, 0), _ENHANCERS[which](image).enhance(factor)):
            return False
    return True


def jitter_for(step: Any, kind: str) -> Jitter | None:
    """None unless the step is a ColorJitter that leaves the hue alone."""
    if kind not in ("v1.ColorJitter", "v2.ColorJitter") or step.hue is not None or not _blends_as_pillow():
        return None

    def jitter(planes: Array) -> None:
        if kind == "v1.ColorJitter":
            order, *factors = step.get_params(step.brightness, step.contrast, step.saturation, None)
        else:
            order, *factors = map(v2_params(step)([]).get, _V2_KEYS)
        _native.jitter(planes, tuple((which, factors[which]) for which in order.tolist() if factors[which] is not None))

    return jitter
