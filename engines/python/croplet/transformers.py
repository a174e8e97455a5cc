"""Speeds up an image processor of Hugging Face's transformers, and keeps its outputs.

fast = croplet.transformers.accelerate(processor)
fast([jpeg_bytes], return_tensors="pt")  # equals processor([Image.open(...).convert("RGB")], return_tensors="pt")
"""

from __future__ import annotations

import copy
import functools
import pickle
from typing import Any

import numpy as np
from PIL import Image
from transformers.image_processing_base import BatchFeature, ImageProcessingMixin

from ._dropin import JPEG_ATTRS, check_pillow_resize, noise
from ._errors import Error
from ._report import Fallback, Reason, Report, Tally
from ._transformers_images import (
    UPRIGHT_JPEG_ATTRS,
    Picture,
    as_source,
    fetch,
    flatten,
    for_original,
    load,
    map_nested,
    open_picture,
)
from ._transformers_recipes import Recipe, translate

__all__ = ["AcceleratedProcessor", "Report", "accelerate"]

_MAX_RECIPES = 64  # that one processor remembers


def accelerate(processor: Any, *, threads: int = 1) -> Any:
    """Returns a stand-in for an image processor, which also takes files' bytes and gives the same outputs.

    croplet carries out the calls that it can reproduce exactly, on up to `threads` threads. Others go through
    `processor`. Given a processor that has an `image_processor`, it returns a copy in which that is accelerated.
    """
    if type(processor) is AcceleratedProcessor:
        processor = processor.original
    if isinstance(processor, ImageProcessingMixin):
        return AcceleratedProcessor(processor, threads)
    if not hasattr(processor, "image_processor"):
        raise TypeError(f"expected an image processor, or a processor that has one, not a {type(processor).__name__}")
    processor = copy.copy(processor)
    processor.image_processor = accelerate(processor.image_processor, threads=threads)
    return processor


class AcceleratedProcessor:
    """What `accelerate` returns. Its attributes and other methods are those of `original`, and so is its class."""

    __slots__ = ("__weakref__", "_recipes", "_tally", "_threads", "original")

    def __init__(self, processor: Any, threads: int = 1, _tally: Tally | None = None) -> None:
        self.original = processor
        self._threads = threads
        self._tally = _tally or Tally()
        self._recipes: dict[bytes, Recipe | tuple[Reason, str]] = {}

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """Makes `isinstance` answer as for the original."""
        return type(self.original)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.original, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in AcceleratedProcessor.__slots__:
            object.__setattr__(self, name, value)
        else:
            setattr(self.original, name, value)

    def __delattr__(self, name: str) -> None:
        delattr(self.original, name)

    def __reduce__(self) -> tuple[type[AcceleratedProcessor], tuple[Any, ...]]:
        return AcceleratedProcessor, (self.original, self._threads, self._tally)

    def __copy__(self) -> AcceleratedProcessor:
        return AcceleratedProcessor(copy.copy(self.original), self._threads)

    def __repr__(self) -> str:
        return f"croplet.transformers.accelerate({repr(self.original).rstrip()})"

    def report(self) -> Report:
        """Which steps are fused, and how many images fell back and why, here and in this process's workers."""
        try:
            recipe = self._recipe({})
        except Fallback as cause:
            return self._tally.report([], [f"{type(self.original).__name__} ({cause})"])
        attrs = recipe.attrs
        steps = ["decode", f"{attrs.method} resize as {attrs.match}", f"fit {attrs.fit or 'stretch'}"]
        steps += ["center crop"] if recipe.placement else []
        steps += [step for step in ("rescale", "normalize") if getattr(recipe.settings, f"do_{step}")]
        return self._tally.report(steps, [])

    def __call__(self, images: Any, *arguments: Any, **options: Any) -> Any:
        """Takes what the original takes, and also a file's bytes, an open file or a `Path` in the place of an image."""
        return self._process(self.original, images, arguments, options)

    def preprocess(self, images: Any, *arguments: Any, **options: Any) -> Any:
        """The same as a call."""
        return self._process(self.original.preprocess, images, arguments, options)

    def fetch_images(self, image_url_or_urls: Any) -> Any:
        """A processor of text and images calls this first. It leaves JPEG files for the later call to decode."""
        return map_nested(functools.partial(fetch, self.original), map_nested(as_source, image_url_or_urls))

    def _process(self, method: Any, images: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        images = map_nested(as_source, images)
        sources = flatten(images)
        try:
            if not sources or any(argument is not None for argument in arguments):
                raise Fallback(Reason.OPTIONS, "the call has no images, or has further arguments")
            recipe = self._recipe(options)
            pictures = [open_picture(self.original, recipe.settings, source) for source in sources]
            features = self._carry_out(recipe, pictures)
        except (Fallback, Error) as cause:
            for source in sources:
                self._tally.count_fallback(cause, source)
        else:
            self._tally.count_accelerated(sum(not picture.cause for picture in pictures))
            for picture in pictures:
                if picture.cause:
                    self._tally.count_fallback(picture.cause, picture.source)
            return features
        return method(map_nested(for_original, images), *arguments, **options)

    def _recipe(self, options: dict[str, Any]) -> Recipe:
        """The processor's attributes can change at any time, so they are a part of what a recipe is looked up by."""
        if options.get("annotations") is not None:
            raise Fallback(Reason.OPTIONS, "the call has annotations")
        try:
            key = pickle.dumps((vars(self.original), options))
        except Exception as error:
            raise Fallback(Reason.OPTIONS, f"a setting is not plain data: {error}") from None
        recipe = self._recipes.get(key)
        if recipe is None:
            if len(self._recipes) >= _MAX_RECIPES:
                self._recipes.clear()
            recipe = self._recipes[key] = self._tried_recipe(options)
        if isinstance(recipe, tuple):
            raise Fallback(*recipe)
        return recipe

    def _tried_recipe(self, options: dict[str, Any]) -> Recipe | tuple[Reason, str]:
        """Compares a new recipe with the original on one image, which catches a release that works otherwise."""
        image = Image.fromarray(noise(251, 317))
        try:
            recipe = translate(self.original, options)
            actual = self._carry_out(recipe, [load(self.original, recipe.settings, image)])
            if _are_same(dict(actual), dict(self.original([image], **options))):
                return recipe
        except Fallback as cause:
            return cause.reason, str(cause)
        except Exception as error:  # If an option is wrong, the original will say so in its own words.
            return Reason.OPTIONS, f"a trial failed: {error!r}"
        return Reason.OPTIONS, "a trial gave other outputs than the original"

    def _carry_out(self, recipe: Recipe, pictures: list[Picture]) -> Any:
        sizes = [picture.size for picture in pictures]
        if recipe.settings.backend == "pil":
            for size in sizes:
                check_pillow_resize(*size)
        rooms, outputs = recipe.allocate(recipe, sizes)
        for jpeg_attrs in (JPEG_ATTRS, UPRIGHT_JPEG_ATTRS):
            indexes = [index for index, picture in enumerate(pictures) if picture.jpeg_attrs is jpeg_attrs]
            if not indexes:
                continue
            files, out = [pictures[index].contents for index in indexes], [rooms[index] for index in indexes]
            errors = recipe.write_files(files, out, jpeg_attrs=jpeg_attrs, threads=self._threads)
            for index, error in zip(indexes, errors, strict=True):
                if error:
                    pictures[index] = load(self.original, recipe.settings, pictures[index].source, error)
        for index, picture in enumerate(pictures):
            if picture.pixels is not None:
                recipe.write_pixels(picture.pixels, rooms[index], threads=self._threads)
        return _as_features(recipe, outputs)


def _as_features(recipe: Recipe, outputs: dict[str, Any]) -> Any:
    """Gives NumPy's arrays the types that the original returns, without copying them."""
    tensor_type = recipe.settings.return_tensors
    for name, value in outputs.items():
        if tensor_type is None and recipe.returns_lists:
            value = list(value)
        if recipe.settings.backend != "pil" and isinstance(value[0], np.ndarray):
            import torch  # The other back end does not need it.

            value = list(map(torch.from_numpy, value)) if isinstance(value, list) else torch.from_numpy(value)
        outputs[name] = value
    return BatchFeature(outputs, tensor_type=tensor_type)


def _are_same(ours: Any, theirs: Any) -> bool:
    if type(ours) is not type(theirs):
        return False
    if isinstance(ours, dict):
        return _are_same(list(ours.items()), list(theirs.items()))
    if isinstance(ours, (list, tuple)):
        return len(ours) == len(theirs) and all(map(_are_same, ours, theirs))
    return getattr(ours, "dtype", None) == getattr(theirs, "dtype", None) and np.array_equal(ours, theirs)
