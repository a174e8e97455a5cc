"""Each op's attributes as an immutable value, which pickles and whose setters chain.

A call takes one as `attrs=`, and any of its fields as a keyword, which wins. The call checks the values.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias, TypedDict

DctMethod: TypeAlias = Literal["", "INTEGER_FAST", "INTEGER_ACCURATE"]
Noise: TypeAlias = Literal["", "uniform", "gaussian", "zero"]
Layout: TypeAlias = Literal["NHWC", "NCHW"]
Dtype: TypeAlias = Any  # "float32", "float16" or "uint8", or that type of NumPy, PyTorch or TensorFlow
PerChannel: TypeAlias = float | Sequence[float]


@dataclass(frozen=True)
class Limits:
    """A call, or an item of a batch, that would pass one of these gets `OverLimitError`."""

    max_pixels: int = 2**29
    max_scans: int = 256
    max_memory_bytes: int = 2**31


@dataclass(frozen=True)
class JpegAttrs:
    """TensorFlow's DecodeAndCropJpeg attributes, and three of croplet's own."""

    channels: int = 0
    ratio: int = 1
    fancy_upscaling: bool = True
    try_recover_truncated: bool = False
    acceptable_fraction: float = 1.0
    dct_method: DctMethod = ""
    tolerate_damage: bool = False
    bgr: bool = False
    apply_orientation: bool = False

    def with_channels(self, value: int) -> JpegAttrs:
        return replace(self, channels=value)

    def with_ratio(self, value: int) -> JpegAttrs:
        return replace(self, ratio=value)

    def with_fancy_upscaling(self, value: bool) -> JpegAttrs:
        return replace(self, fancy_upscaling=value)

    def with_try_recover_truncated(self, value: bool) -> JpegAttrs:
        return replace(self, try_recover_truncated=value)

    def with_acceptable_fraction(self, value: float) -> JpegAttrs:
        return replace(self, acceptable_fraction=value)

    def with_dct_method(self, value: DctMethod) -> JpegAttrs:
        return replace(self, dct_method=value)

    def with_tolerate_damage(self, value: bool) -> JpegAttrs:
        return replace(self, tolerate_damage=value)

    def with_bgr(self, value: bool) -> JpegAttrs:
        return replace(self, bgr=value)

    def with_apply_orientation(self, value: bool) -> JpegAttrs:
        return replace(self, apply_orientation=value)


class ExtraJpegOptions(TypedDict, total=False):
    tolerate_damage: bool
    bgr: bool
    apply_orientation: bool


class JpegOptions(ExtraJpegOptions, total=False):
    channels: int
    ratio: int
    fancy_upscaling: bool
    try_recover_truncated: bool
    acceptable_fraction: float
    dct_method: DctMethod


@dataclass(frozen=True)
class GlimpseAttrs:
    """TensorFlow's ExtractGlimpse attributes, and a seed. `uniform_noise` counts only while `noise` is empty."""

    centered: bool = True
    normalized: bool = True
    uniform_noise: bool = True
    noise: Noise = ""
    seed: int = 0

    def with_centered(self, value: bool) -> GlimpseAttrs:
        return replace(self, centered=value)

    def with_normalized(self, value: bool) -> GlimpseAttrs:
        return replace(self, normalized=value)

    def with_uniform_noise(self, value: bool) -> GlimpseAttrs:
        return replace(self, uniform_noise=value)

    def with_noise(self, value: Noise) -> GlimpseAttrs:
        return replace(self, noise=value)

    def with_seed(self, value: int) -> GlimpseAttrs:
        return replace(self, seed=value)


class UniformNoiseOptions(TypedDict, total=False):
    uniform_noise: bool
    seed: int


class NoiseOptions(UniformNoiseOptions, total=False):
    noise: Noise


class GlimpseOptions(NoiseOptions, total=False):
    centered: bool
    normalized: bool


class JpegGlimpseOptions(GlimpseOptions, JpegOptions, total=False):
    pass


@dataclass(frozen=True)
class ResizeAttrs:
    """How to resize, and what to write: channel c holds `(pixel * scale - mean[c]) / stddev[c]`."""

    antialias: bool = False
    half_pixel_centers: bool = True
    align_corners: bool = False
    auto_ratio: bool = False
    layout: Layout = "NHWC"
    dtype: Dtype = "float32"
    scale: float = 1.0
    mean: PerChannel = 0.0
    stddev: PerChannel = 1.0

    def with_antialias(self, value: bool) -> ResizeAttrs:
        return replace(self, antialias=value)

    def with_half_pixel_centers(self, value: bool) -> ResizeAttrs:
        return replace(self, half_pixel_centers=value)

    def with_align_corners(self, value: bool) -> ResizeAttrs:
        return replace(self, align_corners=value)

    def with_auto_ratio(self, value: bool) -> ResizeAttrs:
        return replace(self, auto_ratio=value)

    def with_layout(self, value: Layout) -> ResizeAttrs:
        return replace(self, layout=value)

    def with_dtype(self, value: Dtype) -> ResizeAttrs:
        return replace(self, dtype=value)

    def with_scale(self, value: float) -> ResizeAttrs:
        return replace(self, scale=value)

    def with_mean(self, value: PerChannel) -> ResizeAttrs:
        return replace(self, mean=value)

    def with_stddev(self, value: PerChannel) -> ResizeAttrs:
        return replace(self, stddev=value)


class ResizeOptions(TypedDict, total=False):
    half_pixel_centers: bool
    align_corners: bool
    layout: Layout
    dtype: Dtype
    scale: float
    mean: PerChannel
    stddev: PerChannel


class JpegResizeOptions(ResizeOptions, JpegOptions, total=False):
    auto_ratio: bool


@dataclass(frozen=True)
class RandomWindowAttrs:
    """The ranges of a window's share of the image's area, and of its width over its height."""

    min_area: float = 0.08
    max_area: float = 1.0
    min_aspect: float = 3 / 4
    max_aspect: float = 4 / 3

    def with_min_area(self, value: float) -> RandomWindowAttrs:
        return replace(self, min_area=value)

    def with_max_area(self, value: float) -> RandomWindowAttrs:
        return replace(self, max_area=value)

    def with_min_aspect(self, value: float) -> RandomWindowAttrs:
        return replace(self, min_aspect=value)

    def with_max_aspect(self, value: float) -> RandomWindowAttrs:
        return replace(self, max_aspect=value)


class RandomWindowOptions(TypedDict, total=False):
    min_area: float
    max_area: float
    min_aspect: float
    max_aspect: float
