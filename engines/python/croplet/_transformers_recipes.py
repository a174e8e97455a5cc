"""An image processor's settings as a fit, and the tensors that each family of processors returns."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from types import SimpleNamespace as Settings
from typing import Any, TypeAlias

import numpy as np

from ._arrays import Array
from ._attrs import ResizeAttrs
from ._dropin import LEVELS, METHODS, find_normalization, pillow_match
from ._errors import Error
from ._placement import Geometry, Placement, decode_and_place, fit_image, place, try_decode_and_fit
from ._report import Fallback, Reason
from ._resize import resize

Size: TypeAlias = tuple[int, int]
# Room for each image's result, and the processor's outputs, of which that room is a part.
Batch: TypeAlias = tuple[Sequence[Array], dict[str, Any]]


@dataclass(frozen=True)
class Recipe:
    """What a processor does under one set of options."""

    settings: Settings
    attrs: ResizeAttrs
    size: Size | None
    allocate: Callable[[Recipe, list[Size]], Batch]  # from the images' sizes
    grids: list[Size] | None = None
    returns_lists: bool = True  # whether, without return_tensors, a batch is a list and not one tensor
    placement: Placement | None = None  # takes the place of the attrs' fit, if no fit has this geometry

    def geometries(self, sizes: list[Size]) -> list[Geometry]:
        return [fit_image(*size, self.size, grids=self.grids, attrs=self.attrs) for size in sizes]

    def empty(self, *shape: int) -> Array:
        return np.empty(shape, self.attrs.dtype)

    def write_files(self, files: list[bytes], rooms: list[Array], **options: Any) -> list[Error | None]:
        """Decodes each file into its room, and returns each one's error."""
        if not self.placement:
            crops = try_decode_and_fit(files, self.size, grids=self.grids, attrs=self.attrs, out=rooms, **options)
            return [crop.error for crop in crops]
        errors: list[Error | None] = [None] * len(files)
        for index, (file, room) in enumerate(zip(files, rooms, strict=True)):
            try:
                decode_and_place(file, [self.placement], attrs=self.attrs, out=[room], **options)
            except Error as error:
                errors[index] = error.with_traceback(None)
        return errors

    def write_pixels(self, planes: Array, room: Array, **options: Any) -> None:
        if self.placement:
            place(planes, [self.placement], attrs=self.attrs, input_layout="NCHW", out=[room], **options)
        else:
            resize(planes, self.size, grids=self.grids, attrs=self.attrs, input_layout="NCHW", out=room, **options)


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Fallback(Reason.OPTIONS, otherwise)


def _stack(recipe: Recipe, shapes: list[tuple[int, ...]]) -> Any:
    """One array if the shapes agree, and otherwise a list."""
    if len(set(shapes)) == 1:
        return recipe.empty(len(shapes), *shapes[0])
    return [recipe.empty(*shape) for shape in shapes]


def _concatenate(recipe: Recipe, geometries: list[Geometry]) -> tuple[list[Array], Array]:
    """Each image's part of one array, and that array."""
    ends = list(itertools.accumulate((geometry.shape[0] for geometry in geometries), initial=0))
    values = recipe.empty(ends[-1], *geometries[0].shape[1:])
    return [values[start:end] for start, end in itertools.pairwise(ends)], values


def _corner(canvas: Array, height: int, width: int) -> Array:
    """Zeroes all of the last two axes but their top left corner, and returns that."""
    canvas[..., height:, :] = 0
    canvas[..., :height, width:] = 0
    return canvas[..., :height, :width]


def _plain_batch(recipe: Recipe, sizes: list[Size]) -> Batch:
    shapes = [(3, *recipe.size)] * len(sizes) if recipe.size else [each.shape for each in recipe.geometries(sizes)]
    values = _stack(recipe, list(shapes))
    return values, {"pixel_values": values}


def _padded_batch(recipe: Recipe, sizes: list[Size]) -> Batch:
    _, heights, widths = zip(*(geometry.shape for geometry in recipe.geometries(sizes)), strict=True)
    given = recipe.settings.pad_size
    height, width = (given.height, given.width) if given else (max(heights), max(widths))
    if max(heights) > height or max(widths) > width:
        raise Fallback(Reason.IMAGE_SIZE, "an image is larger than pad_size")
    values = recipe.empty(len(sizes), 3, height, width)
    return list(map(_corner, values, heights, widths)), {"pixel_values": values}


def _masked_batch(recipe: Recipe, sizes: list[Size]) -> Batch:
    rooms, outputs = _padded_batch(recipe, sizes)
    masks = np.empty((len(sizes), *outputs["pixel_values"].shape[2:]), np.int64)
    for mask, room in zip(masks, rooms, strict=True):
        _corner(mask, *room.shape[1:]).fill(1)
    return rooms, {"pixel_mask": masks} | outputs


def _qwen_batch(recipe: Recipe, sizes: list[Size]) -> Batch:
    geometries = recipe.geometries(sizes)
    rooms, values = _concatenate(recipe, geometries)
    grids = np.array([(1, *geometry.grid) for geometry in geometries], np.int64)
    return rooms, {"pixel_values": values, "image_grid_thw": grids}


def _llava_next_batch(recipe: Recipe, sizes: list[Size]) -> Batch:
    shapes = [geometry.shape for geometry in recipe.geometries(sizes)]
    values = _stack(recipe, [max(shapes)] * len(shapes) if recipe.settings.do_pad else shapes)
    rooms = []
    for tiles, (count, *_) in zip(values, shapes, strict=True):
        tiles[count:] = 0
        rooms.append(tiles[:count])
    return rooms, {"pixel_values": values, "image_sizes": sizes}


def _internvl_batch(recipe: Recipe, sizes: list[Size]) -> Batch:
    rooms, values = _concatenate(recipe, recipe.geometries(sizes))
    return rooms, {"pixel_values": values, "num_patches": list(map(len, rooms))}


def _center_crop(attrs: ResizeAttrs, shorter_side: int) -> ResizeAttrs:
    return replace(attrs, fit="center_crop", shorter_side=shorter_side, crop_rounding="transformers")


def _resize_and_crop(settings: Settings, attrs: ResizeAttrs, crop: Any) -> tuple[ResizeAttrs, Size | None]:
    size = settings.size
    crop = (crop.height, crop.width) if crop else None
    if size.shortest_edge and size.longest_edge:
        _require(not crop, "a centre crop follows a resize with longest_edge")
        return replace(attrs, fit="detr", shorter_side=size.shortest_edge, longer_side=size.longest_edge), None
    if size.shortest_edge:
        _require(not crop or max(crop) <= size.shortest_edge, "crop_size is larger than size")
        return _center_crop(attrs, size.shortest_edge), crop
    _require(size.height and size.width, "size has neither a shortest_edge nor a height and width")
    return attrs, (size.height, size.width)


def _plain(settings: Settings, attrs: ResizeAttrs) -> Recipe:
    """For a processor that has no steps of its own."""
    size, crop = settings.size, settings.do_center_crop and settings.crop_size
    allocate = _padded_batch if settings.do_pad else _plain_batch
    if crop and size.height and not size.shortest_edge and (crop.height, crop.width) != (size.height, size.width):
        _require(crop.height <= size.height and crop.width <= size.width, "crop_size is larger than size")
        middle = (size.height - crop.height) // 2, (size.width - crop.width) // 2, crop.height, crop.width
        placement = Placement((size.height, size.width), written=middle)  # DeiT stretches and then crops.
        return Recipe(settings, attrs, (crop.height, crop.width), allocate, placement=placement)
    return Recipe(settings, *_resize_and_crop(settings, attrs, crop), allocate)


def _convnext(settings: Settings, attrs: ResizeAttrs) -> Recipe:
    side = settings.size.shortest_edge
    _require(not settings.do_center_crop and settings.crop_pct <= 1, "the image is cropped twice or padded")
    if side < 384:
        attrs = _center_crop(attrs, int(side / settings.crop_pct))
    return Recipe(settings, attrs, (side, side), _plain_batch)


def _detr(settings: Settings, attrs: ResizeAttrs) -> Recipe:
    attrs, size = _resize_and_crop(settings, attrs, None)
    _require(settings.do_pad or size or settings.backend == "pil", "images of several sizes are not padded")
    allocate = _masked_batch if settings.do_pad else _plain_batch
    return Recipe(settings, attrs, size, allocate, returns_lists=settings.backend == "pil")


def _qwen(settings: Settings, attrs: ResizeAttrs) -> Recipe:
    attrs = replace(
        attrs,
        fit="qwen",
        patch_size=settings.patch_size,
        merge_size=settings.merge_size,
        temporal_patch_size=settings.temporal_patch_size,
        min_resized_pixels=settings.size.shortest_edge,
        max_resized_pixels=settings.size.longest_edge,
    )
    return Recipe(settings, attrs, None, _qwen_batch, returns_lists=False)


def _llava_next(settings: Settings, attrs: ResizeAttrs) -> Recipe:
    sides = {*dict(settings.size).values(), *dict(settings.crop_size or {}).values()}
    _require(len(sides) == 1, "size and crop_size differ, so each tile is resized again")
    (side,) = sides
    canvases = settings.image_grid_pinpoints
    _require(not np.any(np.mod(canvases, side)), "image_grid_pinpoints are not whole tiles")
    grids = [(height // side, width // side) for height, width in canvases]
    return Recipe(settings, replace(attrs, fit="llava_next"), (side, side), _llava_next_batch, grids)


def _internvl(settings: Settings, attrs: ResizeAttrs) -> Recipe:
    _require(settings.size.height and settings.size.width, "size has no height and width")
    least, most = (settings.min_patches, settings.max_patches) if settings.crop_to_patches else (1, 1)
    attrs = replace(attrs, fit="internvl", min_tiles=least, max_tiles=most)
    return Recipe(settings, attrs, (settings.size.height, settings.size.width), _internvl_batch)


_FAMILIES = {
    "ConvNextImageProcessor": _convnext,
    "DetrImageProcessor": _detr,
    "GotOcr2ImageProcessor": _internvl,
    "LlavaNextImageProcessor": _llava_next,
    "Qwen2VLImageProcessor": _qwen,
}


def _family(processor: Any) -> Callable[[Settings, ResizeAttrs], Recipe]:
    kind = type(processor)
    backend = kind.__mro__[1]
    is_own = kind.__module__.startswith("transformers.models.")
    _require(is_own and backend.__name__ in ("TorchvisionBackend", "PilBackend"), f"{kind.__name__} is not known")
    _require(not any(map(callable, vars(processor).values())), "one of the processor's methods has been replaced")
    if family := _FAMILIES.get(kind.__name__.removesuffix("Pil")):
        return family
    # CLIP, SigLIP, ViT, DINOv2 and many more only give settings to their back end's steps.
    overridden = {name for name in vars(kind) if callable(getattr(backend, name, None)) and not name.endswith("__")}
    _require(overridden <= {"valid_kwargs"} and "__call__" not in vars(kind), f"{kind.__name__} has steps of its own")
    return _plain


def _normalized_levels(processor: Any, settings: Settings) -> Array:
    """What the processor's own steps make of each of the 256 values."""
    levels = processor.process_image(LEVELS, input_data_format="channels_last")
    scale, mean, stddev = settings.rescale_factor, settings.image_mean, settings.image_std
    if settings.backend != "pil":
        levels = processor.rescale_and_normalize(
            levels, settings.do_rescale, scale, settings.do_normalize, mean, stddev
        )
        return np.asarray(levels)
    if settings.do_rescale:
        levels = processor.rescale(levels, scale)
    return np.asarray(processor.normalize(levels, mean, stddev) if settings.do_normalize else levels)


def _pixel_attrs(processor: Any, settings: Settings) -> ResizeAttrs:
    """The filter and the normalisation."""
    match = pillow_match() if settings.backend == "pil" else "pytorch"
    if match is None:
        raise Fallback(Reason.OTHER_PILLOW)
    _require(settings.resample in METHODS, "the filter is not bilinear, bicubic or Lanczos")
    expected = _normalized_levels(processor, settings)
    plain = ResizeAttrs(method=METHODS[settings.resample], match=match, layout="NCHW", dtype=expected.dtype.name)
    scale = settings.rescale_factor if settings.do_rescale else 1
    mean, stddev = (settings.image_mean, settings.image_std) if settings.do_normalize else (0, 1)
    attrs = find_normalization(expected, plain, scale, mean, stddev)
    if attrs is None:
        raise Fallback(Reason.OPTIONS, "no scaling gives this normalisation to the bit")
    return attrs


def translate(processor: Any, options: dict[str, Any]) -> Recipe:
    """The recipe for a call with these keywords. Raises `Fallback` if there is none."""
    family = _family(processor)
    given = {name: value for name, value in options.items() if name in processor.valid_kwargs.__annotations__}
    unknown = [name for name, value in options.items() if name not in given and value is not None]
    _require(not unknown, f"the call has {', '.join(unknown)}")
    settings = Settings(**processor._merge_and_standardize_kwargs(**given), backend=processor.backend)
    _require(settings.do_resize, "do_resize is off")
    _require(str(settings.device or "cpu") == "cpu", "the device is not the CPU")
    return family(settings, _pixel_attrs(processor, settings))
