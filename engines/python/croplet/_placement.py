"""Placements: several results of one image, and the fits whose shape depends on the image."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from . import _native
from ._arrays import Array, Contents, Tensor, file_list, one_each
from ._attrs import JpegAttrs, Limits, ResizeAttrs
from ._errors import raise_first
from ._jpeg import Crop, as_crops, source_of
from ._resize import Window, read_images

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._attrs import FitOptions, JpegFitOptions


class Tiling(NamedTuple):
    """Cuts a result into tiles. Squares of `group` by `group` tiles go in row order, and so do the tiles in each.

    With several `frames` each tile is one flat row, in which each plane, or under NHWC the whole tile, repeats.
    """

    height: int
    width: int
    group: int = 1
    frames: int = 1


class Placement(NamedTuple):
    """A `window` of an image is resized to `resized`, a (height, width), and the window `written` of that is kept.

    A window is (y, x, height, width), or None for the whole. `written` may overhang on any side, and is padded there.
    """

    resized: tuple[int, int]
    window: tuple[int, int, int, int] | None = None
    written: tuple[int, int, int, int] | None = None
    flip: bool = False
    tiling: Tiling | None = None


class Geometry(NamedTuple):
    """What a fit makes of one image. The results of its placements follow each other in one array of `shape`."""

    placements: tuple[Placement, ...]
    shape: tuple[int, ...]
    grid: tuple[int, int]  # the rows and columns of tiles or patches, without a thumbnail


def fit_image(
    height: int,
    width: int,
    size: Tensor | None = None,
    *,
    channels: int = 3,
    grids: Tensor | None = None,
    attrs: ResizeAttrs | None = None,
    limits: Limits | None = None,
    **options: Unpack[FitOptions],
) -> Geometry:
    """Applies the attribute `fit` to an image's height and width. It needs no pixels, so tokens can be counted first.

    `grids` lists the (rows, columns) of tiles among which the fit "llava_next" chooses.
    """
    fields, shape, grid = _native.fit_image(height, width, size, channels, grids, (attrs, options), limits)
    placements = [
        Placement(resized, window and Window(*window), written and Window(*written), False, tiling and Tiling(*tiling))
        for resized, window, written, tiling in fields
    ]
    return Geometry(tuple(placements), shape, grid)


def _targets(placements: Iterable[Placement], out: Tensor | None) -> tuple[tuple[Placement, ...], Tensor | None]:
    if isinstance(placements, Placement):
        raise TypeError("placements must be a list, not one Placement")
    placements = tuple(placements)
    return placements, None if out is None else tuple(one_each(out, "out", len(placements)))


def decode_and_place(
    contents: Contents,
    placements: Iterable[Placement],
    *,
    attrs: ResizeAttrs | None = None,
    jpeg_attrs: JpegAttrs | None = None,
    out: Tensor | None = None,
    threads: int = 1,
    limits: Limits | None = None,
    **options: Unpack[JpegFitOptions],
) -> list[Array]:
    """Decodes one file once, and only as much of it as the placements draw on. Returns an array for each placement.

    `out` has an array or None for each placement.
    """
    placements, out = _targets(placements, out)
    return _native.decode_and_place(source_of(contents), placements, out, (attrs, jpeg_attrs, options), threads, limits)


def place(
    image: Tensor,
    placements: Iterable[Placement],
    *,
    attrs: ResizeAttrs | None = None,
    out: Tensor | None = None,
    threads: int = 1,
    limits: Limits | None = None,
    **options: Unpack[FitOptions],
) -> list[Array]:
    """As `decode_and_place`, for one uint8 or float32 image that is already in memory."""
    placements, out = _targets(placements, out)
    array, input_layout = read_images(image, attrs, options.get("input_layout"))
    sources = attrs, options, {"input_layout": input_layout}
    return _native.place(array, input_layout is not None, placements, out, sources, threads, limits)


def try_decode_and_fit(
    files: Iterable[Contents],
    size: Tensor | None = None,
    *,
    grids: Tensor | None = None,
    attrs: ResizeAttrs | None = None,
    jpeg_attrs: JpegAttrs | None = None,
    out: Tensor | None = None,
    threads: int = 1,
    limits: Limits | None = None,
    **options: Unpack[JpegFitOptions],
) -> list[Crop]:
    """As `decode_and_fit`, but returns each file's array or error, and its number of exact rows."""
    sources = tuple(map(source_of, file_list(files)))
    outs = tuple(one_each(out, "out", len(sources)))
    return as_crops(*_native.decode_and_fit(sources, size, grids, outs, (attrs, jpeg_attrs, options), threads, limits))


def decode_and_fit(
    files: Iterable[Contents],
    size: Tensor | None = None,
    *,
    grids: Tensor | None = None,
    attrs: ResizeAttrs | None = None,
    jpeg_attrs: JpegAttrs | None = None,
    out: Tensor | None = None,
    threads: int = 1,
    limits: Limits | None = None,
    **options: Unpack[JpegFitOptions],
) -> list[Array]:
    """Decodes and fits a list of files. Each gets an array of its own, of the shape that `fit_image` gives.

    `out` has an array or None for each file. Raises the first failed item's error.
    """
    crops = try_decode_and_fit(
        files, size, grids=grids, attrs=attrs, jpeg_attrs=jpeg_attrs, out=out, threads=threads, limits=limits, **options
    )
    raise_first([crop.error for crop in crops])
    return [crop.image for crop in crops]
