"""Speeds up a torchvision or timm transform, and keeps its tensors and its random draws.

fast = croplet.torch.accelerate(transform)
fast(path_or_bytes)  # equals transform(Image.open(...).convert("RGB"))
"""

from __future__ import annotations

import contextlib
import io
import os
import random
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from PIL import Image

from ._arrays import Array
from ._attrs import ResizeAttrs
from ._dropin import JPEG_ATTRS, check_pillow_resize, exact_info, is_file, open_image, pillow_match, read
from ._errors import Error
from ._placement import Placement, decode_and_place, place
from ._report import Fallback, Reason, Report, Tally
from ._torch_geometry import Outline, Stage
from ._torch_plan import Plan, run

__all__ = ["AcceleratedTransform", "Report", "accelerate"]

_PIXELS = ResizeAttrs(dtype="uint8")
_PLANES = ResizeAttrs(layout="NCHW", dtype="uint8")


def accelerate(transform: Callable[..., Any]) -> AcceleratedTransform:
    """Returns a transform that takes a file's path or bytes, and gives what `transform` gives for its RGB PIL image.

    croplet carries out the steps that it can reproduce exactly. Other steps, and other files, go through `transform`.
    """
    return transform if isinstance(transform, AcceleratedTransform) else AcceleratedTransform(transform)


class AcceleratedTransform:
    """What `accelerate` returns. It pickles if `transform` does, and follows later changes to it."""

    def __init__(self, transform: Callable[..., Any], _tally: Tally | None = None) -> None:
        if not callable(transform):
            raise TypeError(f"expected a transform, which can be called, not a {type(transform).__name__}")
        self.transform = transform
        self._tally = _tally or Tally()
        self._plan: Plan | None = None

    def __reduce__(self) -> tuple[type[AcceleratedTransform], tuple[Any, ...]]:
        return AcceleratedTransform, (self.transform, self._tally)

    def __getattr__(self, name: str) -> Any:
        """Code that reads `transform.transforms` or `transform.mean` keeps working."""
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.transform, name)

    def __repr__(self) -> str:
        return f"croplet.torch.accelerate({self.transform!r})"

    def report(self) -> Report:
        """Which steps are fused, and how many images fell back and why, here and in this process's workers."""
        plan = self._current_plan()
        return self._tally.report(plan.fused, plan.unfused)

    def __call__(self, source: Any, *others: Any) -> Any:
        """Takes a path, bytes or an open file. Anything else gives what `transform` gives for it."""
        plan = self._current_plan()
        contents = read(source) if is_file(source) else None
        try:
            if others:
                raise Fallback(Reason.OPTIONS, "the call has several arguments")
            started = _start_from_image(plan, source) if contents is None else _start_from_file(plan, contents)
        except (Fallback, Error) as cause:
            self._tally.count_fallback(cause, source)
        else:
            self._tally.count_accelerated()
            return _finish(plan, started)
        if contents is None:
            return self.transform(source, *others)
        image = open_image(source if isinstance(source, (str, os.PathLike)) else contents)
        return self.transform(image, *others) if others else _transform_decoded(plan, image)

    def _current_plan(self) -> Plan:
        plan = self._plan
        if plan is None or plan.transform is not self.transform or not plan.is_current():
            plan = self._plan = Plan(self.transform)
        return plan


@contextlib.contextmanager
def _rewinding_on_fallback(plan: Plan) -> Iterator[None]:
    """Damage shows only once the window has been drawn, and the next attempt must draw the same one.

    Other threads share the generators and would repeat their draws, so checks that need no draw come before this.
    """
    torch_state = torch.default_generator.get_state()
    python_state = random.getstate() if plan.moves_use_python_random else None  # Saving this one is slow.
    try:
        yield
    except (Fallback, Error):
        torch.default_generator.set_state(torch_state)
        if python_state:
            random.setstate(python_state)
        raise


def _is_rgb_image(image: Any) -> bool:
    return isinstance(image, Image.Image) and image.mode == "RGB"


def _draw_stages(plan: Plan, height: int, width: int) -> list[Stage]:
    outline = Outline(height, width)
    for move in plan.moves:
        move(outline)
        if min(outline.size) <= 0:
            raise Fallback(Reason.IMAGE_SIZE, "a step leaves no pixels")
    for stage in outline.stages:
        if plan.moves_tensors and stage.fill:
            raise Fallback(Reason.IMAGE_SIZE, "a crop pads a tensor, which changes its strides")
        if stage.resized and not plan.moves_tensors:
            check_pillow_resize(*stage.window[2:])
    return outline.stages


def _start_from_file(plan: Plan, contents: bytes) -> Any:
    """Returns a PIL image if steps that are not fused come next, and otherwise the conversion's result."""
    info = exact_info(contents)
    headers = None if plan.converts_at_once else Image.open(io.BytesIO(contents))
    with _rewinding_on_fallback(plan):
        stages = _draw_stages(plan, info.height, info.width)
        return _convert(plan, contents, stages) if headers is None else _to_image(plan, contents, stages, headers.info)


def _start_from_image(plan: Plan, image: Any) -> Any:
    """As `_start_from_file`."""
    if not _is_rgb_image(image):
        raise Fallback(Reason.IMAGE_KIND, "it is not a file or an RGB PIL image")
    if not plan.speeds_up_images:
        raise Fallback(Reason.NO_GAIN)
    with _rewinding_on_fallback(plan):
        stages = _draw_stages(plan, image.height, image.width)
        if not plan.converts_at_once and stages == [Stage((0, 0, image.height, image.width))]:
            return image
        # Copying pixels out of Pillow is slow, so only the window is.
        y, x, height, width = stages[0].window
        pixels = np.asarray(image if (width, height) == image.size else image.crop((x, y, x + width, y + height)))
        stages[0].window = 0, 0, height, width
        return _convert(plan, pixels, stages) if plan.converts_at_once else _to_image(plan, pixels, stages, image.info)


def _transform_decoded(plan: Plan, image: Any) -> Any:
    """For a file that Pillow had to decode, croplet can usually still carry out the steps."""
    try:
        started = _start_from_image(plan, image)
    except (Fallback, Error):
        return plan.transform(image)
    return _finish(plan, started)


def _finish(plan: Plan, image: Any) -> Any:
    """Runs the steps that follow `_start_from_file` or `_start_from_image`."""
    if plan.on_image:
        image = _convert_any(plan, run(plan.on_image, image))
    return run(plan.rest, image)


def _convert_any(plan: Plan, image: Any) -> Any:
    """Takes whatever the steps that are not fused have made."""
    if not plan.conversion:
        return image
    if _is_rgb_image(image):
        with contextlib.suppress(Error):  # It may be empty or over a limit, which shows before the jitter's draws.
            return _convert(plan, np.asarray(image), [Stage((0, 0, image.height, image.width))])
    return run(plan.jitter_steps + plan.conversion.steps, image)


def _to_image(plan: Plan, source: bytes | Array, stages: list[Stage], metadata: dict[Any, Any]) -> Any:
    pixels = _carry_out(plan, source, stages, _PIXELS)
    image = Image.frombytes("RGB", pixels.shape[1::-1], pixels)
    if not any(stage.fill for stage in stages):  # Pillow keeps the EXIF data and the like, except when it pads.
        image.info = metadata.copy()
    return image


def _convert(plan: Plan, source: bytes | Array, stages: list[Stage]) -> Any:
    assert plan.conversion
    attrs = plan.conversion.attrs
    if not plan.jitter:
        return plan.conversion.wrap(_carry_out(plan, source, stages, attrs))
    planes = _carry_out(plan, source, stages, _PLANES)
    plan.jitter(planes)
    (result,) = place(planes, [Placement(planes.shape[1:])], attrs=attrs, input_layout="NCHW")
    return plan.conversion.wrap(result)


def _carry_out(plan: Plan, source: bytes | Array, stages: list[Stage], last_attrs: ResizeAttrs) -> Array:
    """`source` is a JPEG file, or uint8 [height, width, 3]."""
    match = "pytorch" if plan.moves_tensors else pillow_match() or "pillow"
    for stage in stages:
        placements = [Placement(stage.resized or stage.window[2:], stage.window, stage.written, stage.flip)]
        attrs = last_attrs if stage is stages[-1] else _PIXELS
        options: dict[str, Any] = {"method": stage.method, "match": match, "pad_value": stage.fill}
        if isinstance(source, bytes):
            (result,) = decode_and_place(source, placements, attrs=attrs, jpeg_attrs=JPEG_ATTRS, **options)
        else:
            (result,) = place(source, placements, attrs=attrs, **options)
        source = result
    return result
