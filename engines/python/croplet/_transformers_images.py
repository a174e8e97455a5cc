"""What an image processor may be given, as JPEG files for croplet to decode or as pixels."""

from __future__ import annotations

import base64
import io
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from ._arrays import Array, as_array
from ._attrs import JpegAttrs
from ._dropin import JPEG_ATTRS, LEVELS, exact_info, is_file, open_image, read
from ._errors import Error
from ._jpeg import decode_and_crop_jpeg
from ._report import Fallback, Reason

UPRIGHT_JPEG_ATTRS = JPEG_ATTRS.with_apply_orientation(True)


@dataclass
class Picture:
    """One image of a call. It has either `contents` and `jpeg_attrs`, or `pixels`."""

    source: Any
    size: tuple[int, int]
    contents: bytes = b""
    jpeg_attrs: JpegAttrs | None = None
    pixels: Array | None = None  # uint8 [3, height, width], with any strides
    cause: Fallback | Error | None = None  # why the original had to decode it


def map_nested(function: Callable[[Any], Any], images: Any) -> Any:
    if isinstance(images, (list, tuple)):
        return [map_nested(function, each) for each in images]
    return function(images)


def flatten(images: Any) -> list[Any]:
    if isinstance(images, list) or getattr(images, "ndim", 0) == 4:
        return [image for each in images for image in flatten(each)]
    return [images]


def as_source(image: Any) -> Any:
    """Makes a string of a path, and bytes of any other file."""
    if isinstance(image, (bytes, str)):
        return image
    if isinstance(image, os.PathLike):
        return os.fsdecode(image)
    if isinstance(image, Image.Image):
        # Once Pillow has loaded the image, it has no tiles left, and its pixels may have been changed.
        return image.croplet_source if hasattr(image, "croplet_source") and image.tile else image
    return read(image) if is_file(image) else image


def for_original(source: Any) -> Any:
    """transformers takes no bytes, so those become a PIL image."""
    return open_image(source) if isinstance(source, bytes) else source


def _read_file(source: bytes | str) -> bytes:
    if isinstance(source, str) and not os.path.isfile(source):
        raise Fallback(Reason.NOT_JPEG, "the string is not the path of a file")
    return read(source)


def fetch(processor: Any, source: Any) -> Any:
    """An image that transformers accepts. Where it can, it is one that is not decoded yet and remembers its source."""
    if isinstance(source, (bytes, str)):
        try:
            contents = _read_file(source)
            info = exact_info(contents)
        except (Fallback, Error):
            return processor.fetch_images(for_original(source))
        if info.file_components == 3 and (info.orientation == 1 or isinstance(source, bytes)):
            image = Image.open(io.BytesIO(contents))
            image.croplet_source = source
            return image
    return processor.fetch_images(for_original(source))


def _turns_as_croplet(processor: Any, contents: bytes) -> bool:
    """Loaders differ in where they look for the orientation. So this one is tried on a tiny file with these tags."""
    end = 2
    while b"\xff\xe0" <= contents[end : end + 2] <= b"\xff\xef":  # The tags are in the APP segments.
        end += 2 + int.from_bytes(contents[end + 2 : end + 4], "big")
    file = io.BytesIO()
    Image.fromarray(LEVELS[::43].reshape(2, 3, 3)).save(file, "JPEG")
    tiny = contents[:end] + file.getvalue()[2:]
    try:
        image = processor.fetch_images(base64.b64encode(tiny).decode())
        loaded = _pixels(processor, image, input_data_format="channels_first")
    except Exception:  # The original will say what is wrong, if it is wrong with the file itself.
        return False
    expected = decode_and_crop_jpeg(tiny, attrs=UPRIGHT_JPEG_ATTRS).transpose(2, 0, 1)
    return np.array_equal(loaded, expected) and not np.array_equal(loaded, _pixels(processor, open_image(tiny)))


def _pixels(processor: Any, image: Any, **conversion: Any) -> Array:
    """uint8 [3, height, width], as the processor's resize would receive it."""
    if isinstance(image, Image.Image):
        if image.mode == "RGB" and "transparency" not in image.info:
            return np.asarray(image).transpose(2, 0, 1)
    elif getattr(image, "ndim", 0) != 3 or not getattr(image, "is_cpu", True) or "uint8" not in str(image.dtype):
        raise Fallback(Reason.IMAGE_KIND, "it is not a file, a PIL image or a uint8 image on the CPU")
    pixels = as_array(processor.process_image(image, **conversion))
    if pixels.dtype != np.uint8 or len(pixels) != 3:
        raise Fallback(Reason.IMAGE_KIND, "it does not have three channels of 8 bits")
    return pixels


def load(processor: Any, settings: Any, source: Any, cause: Fallback | Error | None = None) -> Picture:
    """Has the original decode a source and convert its colours."""
    image = processor.fetch_images(for_original(source))
    conversion = {"do_convert_rgb": settings.do_convert_rgb, "input_data_format": settings.input_data_format}
    pixels = _pixels(processor, image, **conversion)
    return Picture(source, (pixels.shape[1], pixels.shape[2]), pixels=pixels, cause=cause)


def open_picture(processor: Any, settings: Any, source: Any) -> Picture:
    """As transformers does, it turns a file upright if it is given by its path."""
    if not isinstance(source, (bytes, str)):
        return load(processor, settings, source)
    if isinstance(source, str) and settings.input_data_format == "channels_last" and settings.backend != "pil":
        raise Fallback(Reason.OPTIONS, "input_data_format does not suit the tensor that a path is loaded as")
    try:
        contents = _read_file(source)
        info = exact_info(contents)
        if info.orientation == 1 or isinstance(source, bytes):
            return Picture(source, (info.height, info.width), contents, JPEG_ATTRS)
        if not _turns_as_croplet(processor, contents):
            raise Fallback(Reason.UNSUPPORTED, "the original reads another orientation")
        size = (info.width, info.height) if info.orientation > 4 else (info.height, info.width)
        return Picture(source, size, contents, UPRIGHT_JPEG_ATTRS)
    except (Fallback, Error) as cause:
        return load(processor, settings, source, cause.with_traceback(None))
