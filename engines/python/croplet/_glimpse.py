"""ExtractGlimpse and ExtractGlimpseV2, which differ only in where an offset puts the glimpse."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native
from ._arrays import FLOAT32, UINT8, Array, Contents, Pixels, Tensor, as_array, is_bfloat16, one_each, packed
from ._attrs import GlimpseAttrs, JpegAttrs, Limits
from ._errors import Error, InvalidArgumentError, copy_to_raise
from ._jpeg import Outcome, source_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._attrs import GlimpseOptions, JpegGlimpseOptions, Noise, NoiseOptions, UniformNoiseOptions
    from ._native import AttrsSources, GlimpseRequest


# The types that are read as they are, with their numbers in croplet_dtype. bfloat16 is one too.
_DTYPE_NUMBERS: dict[np.dtype[Any], int] = {FLOAT32: 0, UINT8: 1, np.dtype(np.float16): 2}
_BFLOAT16_NUMBER = 3

# Grey and colour NCHW images that are taken for NHWC seem to have this many rows.
_PLANE_COUNTS = 1, 3


def _request(input: Tensor, size: Tensor, offsets: Tensor, out: Tensor | None) -> GlimpseRequest:
    images = as_array(input)
    number = _DTYPE_NUMBERS.get(images.dtype)
    if number is None and is_bfloat16(images.dtype):
        number = _BFLOAT16_NUMBER
    elif number is None:
        images, number = packed(images, FLOAT32), _DTYPE_NUMBERS[FLOAT32]
    if not images.flags.aligned:
        images = images.copy()
    return images, size, packed(offsets, FLOAT32), out, images.dtype, number


def _question_layout(input: Tensor, request: GlimpseRequest, glimpses: Array, attrs: AttrsSources) -> Error | None:
    """Images of 1 or 3 rows are most likely NCHW if their glimpses have more rows, and they have many channels.

    TensorFlow accepts that shape, so only a PyTorch tensor gets an error. Any other input gets a warning. A caller
    whose `out` fitted expected this result, and gets neither.
    """
    images, _, _, out, _, _ = request
    _, height, width, channels = images.shape
    if out is not None or min(width, channels) <= 4 or glimpses.shape[-3] <= height:
        return None
    # Any layout given as a keyword is a choice. A GlimpseAttrs always has a layout, so there only NCHW is.
    for source in attrs:
        if source.get("layout") if isinstance(source, dict) else getattr(source, "layout", "NHWC") != "NHWC":
            return None
    message = f'the input {list(images.shape)} looks like NCHW: pass layout="NCHW", or layout="NHWC" if it is not'
    torch = sys.modules.get("torch")
    if torch and isinstance(input, torch.Tensor):
        return InvalidArgumentError(message)
    warnings.warn(message, stacklevel=4)
    return None


def _extract(
    v2: bool, input: Tensor, request: GlimpseRequest, attrs: AttrsSources, threads: int, limits: Limits | None
) -> Array:
    (glimpses,), (error,) = _native.extract_glimpses(v2, (request,), attrs, threads, limits)
    if not error and request[0].shape[1] in _PLANE_COUNTS:
        error = _question_layout(input, request, glimpses, attrs)
    if error:
        raise copy_to_raise(error)
    return glimpses


def _extract_each(
    v2: bool,
    inputs: Sequence[Tensor],
    sizes: Tensor,
    offsets: Tensor,
    out: Tensor | None,
    attrs: AttrsSources,
    threads: int,
    limits: Limits | None,
) -> list[Outcome[Array]]:
    count = len(inputs)
    arguments = one_each(sizes, "sizes", count), one_each(offsets, "offsets", count), one_each(out, "out", count)
    requests = tuple(map(_request, inputs, *arguments))
    glimpses, errors = _native.extract_glimpses(v2, requests, attrs, threads, limits)
    for i, request in enumerate(requests):
        if not errors[i] and request[0].shape[1] in _PLANE_COUNTS:
            errors[i] = _question_layout(inputs[i], request, glimpses[i], attrs)
    return [Outcome(None if error else image, error) for image, error in zip(glimpses, errors, strict=True)]


def extract_glimpse(
    input: Tensor,
    size: Tensor,
    offsets: Tensor,
    centered: bool | None = None,
    normalized: bool | None = None,
    *,
    name: str | None = None,
    attrs: GlimpseAttrs | None = None,
    out: Tensor | None = None,
    threads: int = 1,
    limits: Limits | None = None,
    **options: Unpack[NoiseOptions],
) -> Array:
    """TensorFlow's ExtractGlimpse, the op of tf.compat.v1.image.extract_glimpse.

    `input` is [batch, height, width, channels], or [batch, channels, height, width] with `layout="NCHW"`. It is read in
    place if it is float32, float16, bfloat16 or uint8, whatever its strides. `size` is (height, width), and `offsets`
    has the (y, x) of each glimpse's centre, as [batch, 2] or [batch, k, 2]. The result has the axes of `offsets` but
    the last, then one of `scales` if that is set, and then an image's three.

    An attribute that is None comes from `attrs`, or else has the default that `GlimpseAttrs` shows. `name` is ignored.
    """
    named = {"centered": centered, "normalized": normalized}
    return _extract(False, input, _request(input, size, offsets, out), (attrs, named, options), threads, limits)


def extract_glimpse_batch(
    inputs: Sequence[Tensor],
    sizes: Tensor,
    offsets: Tensor,
    *,
    attrs: GlimpseAttrs | None = None,
    out: Tensor | None = None,
    threads: int = 1,
    limits: Limits | None = None,
    **options: Unpack[GlimpseOptions],
) -> list[Outcome[Array]]:
    """Many `extract_glimpse` calls, of any shapes, each with its own outcome."""
    return _extract_each(False, inputs, sizes, offsets, out, (attrs, options), threads, limits)


def extract_glimpse_from_jpeg(
    contents: Contents,
    size: Tensor,
    offsets: Tensor,
    *,
    attrs: GlimpseAttrs | None = None,
    jpeg_attrs: JpegAttrs | None = None,
    out: Tensor | None = None,
    exact_rows: Tensor | None = None,
    threads: int = 1,
    limits: Limits | None = None,
    **options: Unpack[JpegGlimpseOptions],
) -> Pixels:
    """One uint8 glimpse of a JPEG file for each offset, equal to decoding it and calling `extract_glimpse`.

    Only what they cover is decoded, unless one needs uniform or Gaussian padding. `exact_rows`, an int32 array with
    an entry for each offset, receives how many of each glimpse's leading rows rest on no missing or damaged data.
    """
    sources = attrs, jpeg_attrs, options
    return _native.extract_glimpses_from_jpeg(
        False, source_of(contents), size, packed(offsets, FLOAT32), out, exact_rows, sources, threads, limits
    )


def extract_glimpse_v2(
    input: Tensor,
    size: Tensor,
    offsets: Tensor,
    centered: bool | None = None,
    normalized: bool | None = None,
    noise: Noise | None = None,
    *,
    name: str | None = None,
    attrs: GlimpseAttrs | None = None,
    out: Tensor | None = None,
    threads: int = 1,
    limits: Limits | None = None,
    **options: Unpack[UniformNoiseOptions],
) -> Array:
    """TensorFlow's ExtractGlimpseV2, the op of tf.image.extract_glimpse.

    As `extract_glimpse`, but an offset places the top left corner unless it is both centred and normalized.
    """
    named = {"centered": centered, "normalized": normalized, "noise": noise}
    return _extract(True, input, _request(input, size, offsets, out), (attrs, named, options), threads, limits)


def extract_glimpse_v2_batch(
    inputs: Sequence[Tensor],
    sizes: Tensor,
    offsets: Tensor,
    *,
    attrs: GlimpseAttrs | None = None,
    out: Tensor | None = None,
    threads: int = 1,
    limits: Limits | None = None,
    **options: Unpack[GlimpseOptions],
) -> list[Outcome[Array]]:
    """Many `extract_glimpse_v2` calls, of any shapes, each with its own outcome."""
    return _extract_each(True, inputs, sizes, offsets, out, (attrs, options), threads, limits)


def extract_glimpse_v2_from_jpeg(
    contents: Contents,
    size: Tensor,
    offsets: Tensor,
    *,
    attrs: GlimpseAttrs | None = None,
    jpeg_attrs: JpegAttrs | None = None,
    out: Tensor | None = None,
    exact_rows: Tensor | None = None,
    threads: int = 1,
    limits: Limits | None = None,
    **options: Unpack[JpegGlimpseOptions],
) -> Pixels:
    """One uint8 glimpse of a JPEG file for each offset, equal to decoding it and calling `extract_glimpse_v2`.

    Only what they cover is decoded, unless one needs uniform or Gaussian padding. `exact_rows`, an int32 array with
    an entry for each offset, receives how many of each glimpse's leading rows rest on no missing or damaged data.
    """
    sources = attrs, jpeg_attrs, options
    return _native.extract_glimpses_from_jpeg(
        True, source_of(contents), size, packed(offsets, FLOAT32), out, exact_rows, sources, threads, limits
    )
