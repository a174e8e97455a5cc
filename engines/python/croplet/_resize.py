"""From JPEG bytes to a model's input, and the usual windows for it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from . import _native
from ._arrays import Array, Contents, Tensor, as_array, as_images, as_list, file_list, one_each, window_list
from ._attrs import JpegAttrs, Limits, RandomWindowAttrs, ResizeAttrs
from ._errors import Error, raise_first
from ._jpeg import source_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._attrs import InputLayout, JpegResizeOptions, RandomWindowOptions, ResizeOptions


class Window(NamedTuple):
    y: int
    x: int
    height: int
    width: int


class _ImagesAndErrors(NamedTuple):
    images: Array
    errors: list[Error | None]


class ResizedBatch(_ImagesAndErrors):
    """Unpacks as (images, errors). A failed item has its error in `errors` and zeros in `images`; the others have None.

    An item's `exact_rows` are the leading rows of its window, before the resize, that rest on no missing or damaged
    data. They are fewer than its entry in `window_heights` only if its file is cut or damaged.
    """

    exact_rows: list[int]
    window_heights: list[int]


def try_decode_crop_resize(
    contents: Iterable[Contents],
    crop_windows: Tensor | None,
    size: Tensor,
    antialias: bool | None = None,
    *,
    flips: Tensor | None = None,
    attrs: ResizeAttrs | None = None,
    jpeg_attrs: JpegAttrs | None = None,
    out: Tensor | None = None,
    threads: int = 1,
    limits: Limits | None = None,
    **options: Unpack[JpegResizeOptions],
) -> ResizedBatch:
    """As `decode_crop_resize`, but an item that fails does not fail the batch."""
    files = list(map(source_of, file_list(contents)))
    count = len(files)
    requests = tuple(zip(files, window_list(crop_windows, count), one_each(flips, "flips", count, False), strict=True))
    sources = attrs, jpeg_attrs, {"antialias": antialias}, options
    images, errors, rows = _native.decode_crop_resize(requests, size, out, sources, threads, limits)
    batch = ResizedBatch(images, errors)
    batch.exact_rows, batch.window_heights = [exact for exact, _ in rows], [height for _, height in rows]
    return batch


def decode_crop_resize(
    contents: Iterable[Contents],
    crop_windows: Tensor | None,
    size: Tensor,
    antialias: bool | None = None,
    *,
    flips: Tensor | None = None,
    attrs: ResizeAttrs | None = None,
    jpeg_attrs: JpegAttrs | None = None,
    out: Tensor | None = None,
    threads: int = 1,
    limits: Limits | None = None,
    **options: Unpack[JpegResizeOptions],
) -> Array:
    """Decodes, crops, resizes, flips and normalises a list of files into one array.

    By default the result is float32 [batch, height, width, 3] in 0..255, resized as by tf.image.resize. With `method`
    and `match`, such as "bicubic" and "pillow", it has that library's very pixels. None, for one window or for all,
    means the whole image. `size` is (height, width), or one number for a square. Raises the first failed item's error.
    """
    images, errors = try_decode_crop_resize(
        contents,
        crop_windows,
        size,
        antialias,
        flips=flips,
        attrs=attrs,
        jpeg_attrs=jpeg_attrs,
        out=out,
        threads=threads,
        limits=limits,
        **options,
    )
    raise_first(errors)
    return images


def read_images(
    images: Tensor, attrs: ResizeAttrs | None, input_layout: InputLayout | None
) -> tuple[Array, InputLayout | None]:
    """Returns packed images, and the input_layout to read them by. That is None if no keyword gave it."""
    array = as_array(images)
    # PyTorch's channels_last tensors, which its decoders return, are NCHW views of NHWC memory.
    if (
        not array.flags.c_contiguous
        and array.ndim >= 3
        and (input_layout or getattr(attrs, "input_layout", None)) == "NCHW"
    ):
        interleaved = np.moveaxis(array, -3, -1)
        if interleaved.flags.c_contiguous:
            return as_images(interleaved), "NHWC"
    return as_images(array), input_layout


def resize(
    images: Tensor,
    size: Tensor | None = None,
    antialias: bool | None = None,
    *,
    flips: Tensor | None = None,
    grids: Tensor | None = None,
    attrs: ResizeAttrs | None = None,
    out: Tensor | None = None,
    threads: int = 1,
    limits: Limits | None = None,
    **options: Unpack[ResizeOptions],
) -> Array:
    """The same resize of uint8 or float32 images that are already in memory, with any fit.

    `images` is [batch, height, width, channels] unless `input_layout` is "NCHW". One image without the batch axis gives
    a result without it. `flips` has a flag for each image, or is one flag for all. For `grids`, see `fit_image`.
    """
    array, input_layout = read_images(images, attrs, options.get("input_layout"))
    if flips is not None:
        count, flags = len(array) if array.ndim == 4 else 1, as_list(flips)
        flips = tuple(one_each(flags, "flips", count)) if isinstance(flags, list) else (flags,) * count
    sources = attrs, options, {"antialias": antialias, "input_layout": input_layout}
    return _native.resize(array, input_layout is not None, size, flips, grids, out, sources, threads, limits)


def center_window(height: int, width: int, fraction: float = 0.875) -> Window:
    """The central square whose side is `fraction` of the image's shorter side."""
    return Window._make(_native.center_window(height, width, fraction))


def random_window(
    height: int,
    width: int,
    seed: int,
    index: int = 0,
    *,
    attrs: RandomWindowAttrs | None = None,
    **options: Unpack[RandomWindowOptions],
) -> Window:
    """A training window, distributed as in torchvision's RandomResizedCrop. It depends on the arguments alone."""
    return Window._make(_native.random_window(height, width, seed, index, (attrs, options)))


def random_flip(seed: int, index: int = 0) -> bool:
    """A fair coin for the same sample, independent of its window."""
    return _native.random_flip(seed, index)
