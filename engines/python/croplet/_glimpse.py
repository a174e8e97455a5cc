"""ExtractGlimpse and ExtractGlimpseV2, which differ only in where an offset puts the glimpse."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from . import _native
from ._arrays import FLOAT32, Array, Contents, Pixels, Tensor, as_images, one_each, packed
from ._attrs import GlimpseAttrs, JpegAttrs, Limits
from ._errors import copy_to_raise
from ._jpeg import Outcome, source_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._attrs import GlimpseOptions, JpegGlimpseOptions, Noise, NoiseOptions, UniformNoiseOptions
    from ._native import AttrsSources, GlimpseRequest


def _request(input: Tensor, size: Tensor, offsets: Tensor, out: Tensor | None) -> GlimpseRequest:
    images = as_images(input)
    return images, size, packed(offsets, FLOAT32), out, images.dtype


def _extract(v2: bool, request: GlimpseRequest, attrs: AttrsSources, threads: int, limits: Limits | None) -> Array:
    (glimpses,), (error,) = _native.extract_glimpses(v2, (request,), attrs, threads, limits)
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
    glimpses, errors = _native.extract_glimpses(v2, tuple(map(_request, inputs, *arguments)), attrs, threads, limits)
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

    `input` is float32 or uint8 [batch, height, width, channels], `size` is (height, width), and `offsets` has the
    (y, x) of each glimpse's centre. An attribute that is None comes from `attrs`, or else has the default that
    `GlimpseAttrs` shows. `name` is ignored.
    """
    named = {"centered": centered, "normalized": normalized}
    return _extract(False, _request(input, size, offsets, out), (attrs, named, options), threads, limits)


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
    return _extract(True, _request(input, size, offsets, out), (attrs, named, options), threads, limits)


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
