"""DecodeAndCropJpeg: one file, a batch, and many windows of an opened file."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from . import _native
from ._arrays import Array, Contents, Pixels, Tensor, as_bytes, file_list, one_each, window_list
from ._attrs import JpegAttrs, Limits
from ._errors import Error, InvalidArgumentError, copy_to_raise

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

    from ._attrs import DctMethod, ExtraJpegOptions, JpegOptions
    from ._native import AttrsSources

ArrayT = TypeVar("ArrayT", bound=Array)


class JpegInfo(NamedTuple):
    """What a file's headers say. The first three fields are the whole image's shape as decoded under the attrs."""

    height: int
    width: int
    channels: int
    file_height: int
    file_width: int
    file_components: int
    color_space: str  # "grey", "RGB", "YCbCr", "CMYK" or "YCCK"
    sampling: tuple[tuple[int, int], ...]  # each component's (horizontal, vertical) factors
    progressive: bool
    arithmetic: bool
    restart_interval: int  # in MCUs; 0 for none
    orientation: int  # from EXIF or XMP, 1 to 8

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.height, self.width, self.channels


@dataclass(frozen=True, eq=False)
class Outcome(Generic[ArrayT]):
    """What became of one item of a batch."""

    _image: ArrayT | None
    error: Error | None

    @property
    def image(self) -> ArrayT:
        """The result. Raises the item's error if it failed."""
        if self.error:
            raise copy_to_raise(self.error)
        assert self._image is not None
        return self._image


@dataclass(frozen=True, eq=False)
class Crop(Outcome[Pixels]):
    """What became of one crop. `exact_rows` counts the leading rows that rest on no missing or damaged data."""

    exact_rows: int


class OpenedJpeg:
    """A file that remembers where its blocks start, so that a crop costs only its own area.

    Any number of threads may crop it at once. It can stand for a file's bytes in any call, and in any batch.
    """

    def __init__(self, contents: Contents, *, threads: int = 1, limits: Limits | None = None) -> None:
        # Any other buffer could change under the index.
        self._contents = contents if type(contents) is bytes else bytes(as_bytes(contents))
        self._limits = limits
        self._handle: object | None
        self._handle, self._memory_bytes = _native.open_jpeg(self._contents, threads, limits)

    @property
    def memory_bytes(self) -> int:
        """What the file holds beside its bytes."""
        return self._memory_bytes

    def info(self, *, attrs: JpegAttrs | None = None, **options: Unpack[JpegOptions]) -> JpegInfo:
        """See `read_jpeg_info`."""
        return read_jpeg_info(self, attrs=attrs, limits=self._limits, **options)

    def crop(
        self,
        crop_window: Tensor | None = None,
        *,
        attrs: JpegAttrs | None = None,
        out: Tensor | None = None,
        threads: int = 1,
        **options: Unpack[JpegOptions],
    ) -> Pixels:
        """See `decode_and_crop_jpeg`."""
        return _crop_one(self, crop_window, out, (attrs, options), threads, self._limits)

    def crop_many(
        self,
        crop_windows: Tensor,
        *,
        attrs: JpegAttrs | None = None,
        out: Tensor | None = None,
        threads: int = 1,
        **options: Unpack[JpegOptions],
    ) -> list[Crop]:
        """Crops every window, whatever becomes of the others. See `decode_and_crop_jpeg_batch`."""
        sources = [source_of(self)] * len(crop_windows)
        return _crop_each(sources, crop_windows, out, (attrs, options), threads, self._limits)

    def close(self) -> None:
        """Frees the memory, once the crops that other threads have begun are done."""
        self._handle = None
        self._contents = b""
        self._memory_bytes = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __getstate__(self) -> tuple[bytes, Limits | None]:
        source_of(self)
        return self._contents, self._limits

    def __setstate__(self, state: tuple[bytes, Limits | None]) -> None:
        OpenedJpeg.__init__(self, state[0], limits=state[1])


def source_of(contents: Contents | OpenedJpeg) -> object:
    if not isinstance(contents, OpenedJpeg):
        return contents
    handle = contents._handle
    if handle is None:
        raise InvalidArgumentError("the JPEG file has been closed")
    return handle


def _crop_one(
    contents: Contents, window: Tensor, out: Tensor, attrs: AttrsSources, threads: int, limits: Limits | None
) -> Pixels:
    (image,), _, (error,) = _native.crop_jpegs(((source_of(contents), window, out),), attrs, threads, limits)
    if error:
        raise copy_to_raise(error)
    return image


def _crop_each(
    sources: Collection[Any],
    windows: Tensor,
    out: Tensor,
    attrs: AttrsSources,
    threads: int,
    limits: Limits | None,
) -> list[Crop]:
    count = len(sources)
    requests = tuple(zip(sources, window_list(windows, count), one_each(out, "out", count), strict=True))
    return as_crops(*_native.crop_jpegs(requests, attrs, threads, limits))


def as_crops(images: list[Array], exact_rows: list[int], errors: list[Error | None]) -> list[Crop]:
    return [
        Crop(None if error else image, error, rows)
        for image, rows, error in zip(images, exact_rows, errors, strict=True)
    ]


def read_jpeg_info(
    contents: Contents, *, attrs: JpegAttrs | None = None, limits: Limits | None = None, **options: Unpack[JpegOptions]
) -> JpegInfo:
    """Reads a file's headers only."""
    return JpegInfo._make(_native.jpeg_info(source_of(contents), (attrs, options), limits))


def decode_and_crop_jpeg(
    contents: Contents,
    crop_window: Tensor | None = None,
    channels: int | None = None,
    ratio: int | None = None,
    fancy_upscaling: bool | None = None,
    try_recover_truncated: bool | None = None,
    acceptable_fraction: float | None = None,
    dct_method: DctMethod | None = None,
    name: str | None = None,
    *,
    attrs: JpegAttrs | None = None,
    out: Tensor | None = None,
    threads: int = 1,
    limits: Limits | None = None,
    **options: Unpack[ExtraJpegOptions],
) -> Pixels:
    """Decodes a window of a JPEG file to uint8 [height, width, channels], as tf.io.decode_and_crop_jpeg does.

    `crop_window` is (y, x, height, width) in pixels of the scaled image, or None for all of it. An attribute that is
    None comes from `attrs`, or else has the default that `JpegAttrs` shows. `name` is ignored.
    """
    named = {
        "channels": channels,
        "ratio": ratio,
        "fancy_upscaling": fancy_upscaling,
        "try_recover_truncated": try_recover_truncated,
        "acceptable_fraction": acceptable_fraction,
        "dct_method": dct_method,
    }
    return _crop_one(contents, crop_window, out, (attrs, named, options), threads, limits)


def try_decode_and_crop_jpeg(
    contents: Contents,
    crop_window: Tensor | None = None,
    *,
    attrs: JpegAttrs | None = None,
    out: Tensor | None = None,
    threads: int = 1,
    limits: Limits | None = None,
    **options: Unpack[JpegOptions],
) -> Crop:
    """As `decode_and_crop_jpeg`, but returns the image or the error, and the number of exact rows."""
    return _crop_each([source_of(contents)], [crop_window], [out], (attrs, options), threads, limits)[0]


def decode_and_crop_jpeg_batch(
    contents: Iterable[Contents],
    crop_windows: Tensor | None = None,
    *,
    attrs: JpegAttrs | None = None,
    out: Tensor | None = None,
    threads: int = 1,
    limits: Limits | None = None,
    **options: Unpack[JpegOptions],
) -> list[Crop]:
    """Crops every file, whatever becomes of the others.

    `out` has one entry for each file: a list of arrays or, where the crops share a shape, one array of rank 4.
    """
    return _crop_each(list(map(source_of, file_list(contents))), crop_windows, out, (attrs, options), threads, limits)
