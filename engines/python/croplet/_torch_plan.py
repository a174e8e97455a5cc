"""Sorts a transform's steps into those that croplet carries out and those that run as they were."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import numpy as np
import torch
from PIL import Image

from ._arrays import Array
from ._attrs import ResizeAttrs
from ._dropin import LEVELS, find_normalization, noise
from ._resize import resize
from ._torch_geometry import MOVES, Move, NotFusable, method_of
from ._torch_jitter import Jitter, jitter_for

Step = Any

_FAMILIES = {"torchvision.transforms.v2.": "v2", "torchvision.transforms.": "v1", "timm.data.transforms.": "timm"}

# Steps that make a tensor or an array of a PIL image, and those that then treat each value by itself.
_TO_UINT8_TENSOR = {"v1.PILToTensor", "v2.PILToTensor", "v2.ToImage"}
_TO_TENSOR = _TO_UINT8_TENSOR | {"v1.ToTensor", "v2.ToTensor"}
_TO_TENSOR |= {"timm.ToTensor", "timm.MaybeToTensor", "timm.MaybePILToTensor", "timm.ToNumpy"}
_NORMALIZE = {"v1.Normalize", "v2.Normalize"}
_POINTWISE = _NORMALIZE | {"v1.ConvertImageDtype", "v2.ConvertImageDtype", "v2.ToDtype", "v2.ToPureTensor"}


def _is_altered(step: Step) -> bool:
    """Whether the instance has a hook or a method of its own."""
    own = getattr(step, "__dict__", {})
    hooks = own.get("_forward_hooks") or own.get("_forward_pre_hooks")
    return bool(hooks) or any(callable(getattr(type(step), name, None)) for name in own)


def _kind(step: Step) -> str:
    """A name such as "v2.Resize" for an instance of the library's very class. It imports neither library."""
    if _is_altered(step):
        return ""
    if type(step) is torch.nn.Sequential:
        return "Sequential"
    module = f"{type(step).__module__}."
    family = next((family for prefix, family in _FAMILIES.items() if module.startswith(prefix)), None)
    return f"{family}.{type(step).__name__}" if family else ""


def _flatten(step: Step, seen: list[Step]) -> list[Step]:
    """The steps inside nested containers. `seen` receives the containers too."""
    seen.append(step)
    kind = _kind(step)
    if kind == "Sequential" or (kind in ("v1.Compose", "v2.Compose") and isinstance(step.transforms, (list, tuple))):
        parts = step if kind == "Sequential" else step.transforms
        return [inner for part in parts for inner in _flatten(part, seen)]
    return [step]


def _preset_steps(preset: Step) -> list[Step]:
    """What `weights.transforms()` does to a PIL image."""
    from torchvision import transforms

    return [
        transforms.Resize(preset.resize_size, preset.interpolation, antialias=preset.antialias),
        transforms.CenterCrop(preset.crop_size),
        transforms.PILToTensor(),
        transforms.ConvertImageDtype(torch.float),
        transforms.Normalize(preset.mean, preset.std),
    ]


def run(steps: Iterable[Step], image: Any) -> Any:
    for step in steps:
        image = step(image)
    return image


@dataclass(frozen=True)
class Conversion:
    """Steps from a PIL image to a normalised tensor, and the attrs that stand for them."""

    steps: list[Step]
    attrs: ResizeAttrs
    result_type: type

    def wrap(self, array: Array) -> Any:
        """Gives the type and the strides that the steps would have given."""
        if self.attrs.layout == "NHWC":
            array = array.transpose(2, 0, 1)
        if self.result_type is np.ndarray:
            return array
        tensor = torch.from_numpy(array)
        return tensor if self.result_type is torch.Tensor else tensor.as_subclass(self.result_type)


def _try_conversion(steps: list[Step]) -> Conversion | None:
    """Runs the real steps on every level, and looks for attrs that give the same bits."""
    try:
        result = run(steps, Image.fromarray(LEVELS.reshape(16, 16, 3)))
        planes = np.asarray(result)
        mean, stddev = np.zeros(3), np.ones(3)
        for step in steps:
            if _kind(step) in _NORMALIZE:
                mean, stddev = (np.broadcast_to(np.ravel(np.asarray(values)), 3) for values in (step.mean, step.std))
    except Exception:  # The steps will fail in their own words when they run, or have a type that NumPy lacks.
        return None
    if planes.shape != (3, 16, 16):
        return None
    planar = planes.flags.c_contiguous
    attrs = ResizeAttrs(match="pillow", layout="NCHW" if planar else "NHWC", dtype=planes.dtype.name)
    expected = planes.reshape(3, 256, 1) if planar else planes.transpose(1, 2, 0).reshape(LEVELS.shape)
    for scale in 1 / 255, 1:
        if found := find_normalization(expected, attrs, scale, tuple(mean.tolist()), tuple(stddev.tolist())):
            return Conversion(steps, found, type(result))
    return None


def _conversion(first: list[Step], following: list[Step]) -> Conversion | None:
    """Fuses `first` with as many as it can of the steps that follow."""
    pointwise = list(takewhile(lambda step: _kind(step) in _POINTWISE, following))
    candidates = (_try_conversion(first + pointwise[:count]) for count in range(len(pointwise), -1, -1))
    return next(filter(None, candidates), None)


@functools.cache
def _tensors_resize_exactly(method: Any) -> bool:
    """Some versions and CPUs resize a uint8 tensor through floats, which `match="pytorch"` does not."""
    from torchvision.transforms.v2 import InterpolationMode, functional

    pixels = noise(40, 50)
    try:
        theirs = functional.resize(torch.from_numpy(pixels).permute(2, 0, 1), [23, 31], InterpolationMode(method))
    except NotImplementedError:
        return False
    return np.array_equal(resize(pixels, (23, 31), method=method, match="pytorch", layout="NCHW"), theirs)


def _moves_tensors_exactly(step: Step) -> bool:
    """v1 resizes a tensor through floats, and padding changes a tensor's strides."""
    if not _kind(step).startswith("v2.") or getattr(step, "padding", None):
        return False
    if not hasattr(step, "interpolation"):
        return True
    return step.antialias is True and _tensors_resize_exactly(method_of(step.interpolation))


def _leading_moves(steps: list[Step], on_tensors: bool) -> list[Move]:
    moves = []
    for step in steps:
        kind = _kind(step)
        try:
            if kind not in MOVES or (on_tensors and not _moves_tensors_exactly(step)):
                break
            moves.append(MOVES[kind](step))
        except NotFusable:
            break
    return moves


def _keeps_uint8(step: Step) -> bool:
    return _kind(step) == "v2.ToDtype" and step.dtype is torch.uint8


def _name(step: Step) -> str:
    return str(getattr(step, "__name__", type(step).__name__))


def _settings(step: Step) -> dict[str, Any]:
    return {name: value.copy() if isinstance(value, (list, dict)) else value for name, value in vars(step).items()}


class Plan:
    """The parts of a transform, in the order in which they run. Any of them may be empty."""

    moves: list[Move]
    on_image: list[Step]  # These run as they were, on a PIL image.
    jitter: Jitter | None
    jitter_steps: list[Step]  # what `jitter` stands for
    conversion: Conversion | None
    rest: list[Step]  # These run as they were, on the conversion's result.

    # The transform makes a uint8 tensor first and then moves that, so its resizes are PyTorch's and not Pillow's.
    moves_tensors: bool

    def __init__(self, transform: Callable[..., Any]) -> None:
        self.transform = transform
        seen: list[Step] = []
        steps = _flatten(transform, seen)
        if steps and _kind(steps[0]) == "v1.ImageClassification":
            steps[:1] = _preset_steps(steps[0])
        self._watched = [(vars(step), _settings(step)) for step in seen if _kind(step)]
        self._default_dtype = torch.get_default_dtype()
        self.jitter, self.conversion, self.on_image, self.rest, self.jitter_steps = None, None, [], [], []
        self.moves_tensors = self._split_tensor_first(steps)
        if not self.moves_tensors:
            self._split_image_first(steps)
        self.converts_at_once = self.conversion is not None and not self.on_image
        self.moves_use_python_random = any(_kind(step).startswith("timm.") for step in steps[: len(self.moves)])
        self.unfused = list(map(_name, self.on_image + self.rest))
        fused = steps[: len(steps) - len(self.rest)]
        del fused[len(self.moves) : len(self.moves) + len(self.on_image)]
        self.fused = list(map(_name, fused))
        # For crops, flips or a conversion to uint8 alone, it does not pay to copy the pixels out of a PIL image.
        makes_floats = self.conversion is not None and self.conversion.attrs.dtype != "uint8"
        self.speeds_up_images = makes_floats or any(hasattr(step, "interpolation") for step in fused)

    def _split_tensor_first(self, steps: list[Step]) -> bool:
        if not steps or _kind(steps[0]) not in _TO_UINT8_TENSOR:
            return False
        first = steps[:1] + list(takewhile(_keeps_uint8, steps[1:]))
        self.moves = _leading_moves(steps[len(first) :], on_tensors=True)
        self.conversion = _conversion(first, steps[len(first) + len(self.moves) :])
        if self.conversion:
            self.rest = steps[len(self.moves) + len(self.conversion.steps) :]
        return self.conversion is not None

    def _split_image_first(self, steps: list[Step]) -> None:
        self.moves = _leading_moves(steps, on_tensors=False)
        steps = steps[len(self.moves) :]
        before = list(takewhile(lambda step: _kind(step) not in _TO_TENSOR, steps))
        after = steps[len(before) :]
        self.conversion = _conversion(after[:1], after[1:]) if after else None
        if not self.conversion:
            self.on_image = steps
            return
        self.rest = after[len(self.conversion.steps) :]
        self.jitter = jitter_for(before[-1], _kind(before[-1])) if before else None
        self.on_image, self.jitter_steps = (before[:-1], before[-1:]) if self.jitter else (before, [])

    def is_current(self) -> bool:
        """False once a step has been added or changed, as when a training run raises its resolution."""
        try:
            return torch.get_default_dtype() is self._default_dtype and all(now == then for now, then in self._watched)
        except (RuntimeError, ValueError):  # A tensor or an array was replaced, and their comparison is no bool.
            return False
