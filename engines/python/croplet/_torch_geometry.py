"""torchvision's and timm's crops, resizes and flips, as placements.

Every random number comes from the step's own `get_params` or `make_params`, or from the call that the step would make.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from PIL import Image

from ._dropin import METHODS

Box = tuple[int, int, int, int]  # (y, x, height, width)
BLACK = 0, 0, 0


@dataclass(slots=True)
class Stage:
    """A placement in the making, with its filter and the colour of its padding."""

    window: Box
    resized: tuple[int, int] | None = None
    written: Box | None = None
    flip: bool = False
    method: str = "bilinear"
    fill: tuple[int, ...] | None = None  # None unless `written` overhangs


class Outline(Image.Image):  # type: ignore[misc]
    """An image without pixels, which records what is done to it. The steps take it for a PIL image, and read its size.

    A placement crops, resizes, crops or pads, and flips, in that order. Whatever comes out of order starts another
    stage, which takes the result of the one before.
    """

    mode = "RGB"
    size = 0, 0  # (width, height), as in Pillow

    def __init__(self, height: int, width: int) -> None:
        self.size = width, height
        self.stages = [Stage((0, 0, height, width))]

    def _new_stage(self) -> Stage:
        self.stages.append(Stage((0, 0, self.height, self.width)))
        return self.stages[-1]

    def add_crop(self, top: int, left: int, height: int, width: int, fill: tuple[int, ...] = BLACK) -> None:
        """The window may overhang the image."""
        stage, (old_width, old_height) = self.stages[-1], self.size
        overhangs = top < 0 or left < 0 or top + height > old_height or left + width > old_width
        if overhangs:
            stage = self._new_stage() if stage.written else stage
            stage.fill = fill
        if stage.flip:
            left = old_width - left - width
        if overhangs or stage.resized or stage.written:
            y, x, _, _ = stage.written or (0, 0, 0, 0)
            stage.written = y + top, x + left, height, width
        else:
            stage.window = stage.window[0] + top, stage.window[1] + left, height, width
        self.size = width, height

    def add_resize(self, height: int, width: int, method: str) -> None:
        if (width, height) == self.size:
            return
        stage = self.stages[-1]
        if stage.resized or stage.written or stage.flip:
            stage = self._new_stage()
        stage.resized, stage.method = (height, width), method
        self.size = width, height

    def add_flip(self) -> None:
        self.stages[-1].flip ^= True


# What one step does to an outline. Each call makes the step's random draws.
Move = Callable[[Outline], None]


class NotFusable(Exception):
    """The step has an option that no placement reproduces."""


def _require(condition: object) -> None:
    if not condition:
        raise NotFusable


def _whole_numbers(values: Any, *lengths: int) -> tuple[int, ...]:
    values = tuple(values) if isinstance(values, Sequence) else (values,)
    _require(len(values) in lengths and all(type(value) is int for value in values))
    return tuple(values)


def method_of(interpolation: Any) -> str:
    """Takes an InterpolationMode, its name or Pillow's number."""
    name = getattr(interpolation, "value", interpolation)
    method = METHODS.get(name) if isinstance(name, int) else name
    _require(method in METHODS.values())
    return str(method)


def _method_chooser(interpolation: Any) -> Callable[[], str]:
    """timm draws one if it has several."""
    if isinstance(interpolation, (tuple, list)):
        methods = list(map(method_of, interpolation))
        return lambda: random.choice(methods)
    method = method_of(interpolation)
    return lambda: method


def _fill_of(step: Any) -> tuple[int, ...]:
    _require(step.padding_mode == "constant")
    fill = _whole_numbers(step.fill, 1, 3)
    _require(all(0 <= value <= 255 for value in fill))
    return fill * (3 // len(fill))


def v2_params(step: Any) -> Callable[[list[Any]], Any]:
    """The method had another name before torchvision 0.21."""
    return getattr(step, "make_params", None) or step._get_params  # type: ignore[no-any-return]


def _resize(step: Any) -> Move:
    size, longest, method = _whole_numbers(step.size, 1, 2), step.max_size, method_of(step.interpolation)
    _require(longest is None or (type(longest) is int and len(size) == 1 and longest > size[0]))
    if len(size) == 2:
        return lambda image: image.add_resize(size[0], size[1], method)

    def move(image: Outline) -> None:
        short, long = size[0], int(size[0] * max(image.size) / min(image.size))
        if longest and long > longest:
            short, long = int(longest * short / long), longest
        height, width = (long, short) if image.width <= image.height else (short, long)
        image.add_resize(height, width, method)

    return move


def _center_offset(side: int, crop: int) -> int:
    return round((side - crop) / 2) if crop <= side else -((crop - side) // 2)


def _center_crop(step: Any, fill: tuple[int, ...] = BLACK) -> Move:
    size = _whole_numbers(step.size, 1, 2)
    height, width = size[0], size[-1]
    return lambda image: image.add_crop(
        _center_offset(image.height, height), _center_offset(image.width, width), height, width, fill
    )


def _resized_crop(step: Any, draw_window: Callable[[Outline], Box]) -> Move:
    (height, width), choose_method = _whole_numbers(step.size, 2), _method_chooser(step.interpolation)

    def move(image: Outline) -> None:
        image.add_crop(*draw_window(image))
        image.add_resize(height, width, choose_method())

    return move


def _random_resized_crop(step: Any) -> Move:
    return _resized_crop(step, lambda image: step.get_params(image, step.scale, step.ratio))


def _v2_window(step: Any) -> Callable[[Outline], Box]:
    make_params = v2_params(step)

    def draw(image: Outline) -> Box:
        params = make_params([image])
        return params["top"], params["left"], params["height"], params["width"]

    return draw


def _random_crop(step: Any, draw_window: Callable[[Outline, int], Box]) -> Move:
    """`draw_window` takes the image and the width of its border to come, and returns a window of the padded image."""
    _whole_numbers(step.size, 2)
    border, *others = _whole_numbers(step.padding or 0, 1, 2, 4)
    _require(all(other == border for other in others) and not step.pad_if_needed)
    _require(border > 0 or step.padding is None)  # Even an empty border makes Pillow drop the image's metadata.
    fill = _fill_of(step) if border else BLACK

    def move(image: Outline) -> None:
        window = draw_window(image, border)
        image.add_crop(-border, -border, image.height + 2 * border, image.width + 2 * border, fill)
        image.add_crop(*window)

    return move


def _v1_random_crop(step: Any) -> Move:
    def draw(image: Outline, border: int) -> Any:
        return step.get_params(Outline(image.height + 2 * border, image.width + 2 * border), step.size)

    return _random_crop(step, draw)


def _v2_random_crop(step: Any) -> Move:
    draw = _v2_window(step)
    return _random_crop(step, lambda image, _border: draw(image))  # It allows for the border itself.


def _random_flip(step: Any) -> Move:
    _require(type(step.p) in (int, float))
    threshold = torch.tensor(float(step.p)).item()  # rounded to the type of the draw, as in the step's comparison
    return lambda image: image.add_flip() if torch.rand(1).item() < threshold else None


def _resize_keep_ratio(step: Any) -> Move:
    choose_method = _method_chooser(step.interpolation)
    names = "scale_prob", "scale_range", "scale_area", "aspect_prob", "aspect_range"
    options = {f"random_{name}": getattr(step, f"random_{name}") for name in names if hasattr(step, f"random_{name}")}

    def move(image: Outline) -> None:
        height, width = step.get_params(image, step.size, step.longest, **options)
        image.add_resize(height, width, choose_method())

    return move


def _trim_border(step: Any) -> Move:
    (border,) = _whole_numbers(step.border_size, 1)
    return lambda image: image.add_crop(border, border, image.height - 2 * border, image.width - 2 * border)


# For each kind of step, what makes its move or raises NotFusable.
MOVES: dict[str, Callable[[Any], Move]] = {
    "v1.Resize": _resize,
    "v2.Resize": _resize,
    "v1.CenterCrop": _center_crop,
    "v2.CenterCrop": _center_crop,
    "v1.RandomResizedCrop": _random_resized_crop,
    "v2.RandomResizedCrop": lambda step: _resized_crop(step, _v2_window(step)),
    "v1.RandomCrop": _v1_random_crop,
    "v2.RandomCrop": _v2_random_crop,
    "v1.RandomHorizontalFlip": _random_flip,
    "v2.RandomHorizontalFlip": _random_flip,
    "v2.RGB": lambda step: lambda image: None,
    "timm.RandomResizedCropAndInterpolation": _random_resized_crop,
    "timm.ResizeKeepRatio": _resize_keep_ratio,
    "timm.CenterCropOrPad": lambda step: _center_crop(step, _fill_of(step)),
    "timm.TrimBorder": _trim_border,
}
