# The C extension. A batch returns lists with one entry for each request; an entry whose error is set has no result.

from typing import Any, TypeAlias

import numpy as np

from ._arrays import Array, Contents, Pixels, Tensor
from ._attrs import Engine, Limits, NormRegion
from ._errors import Error
from ._placement import Placement

# Attrs objects, dicts of attributes or None. Later ones win.
AttrsSources: TypeAlias = tuple[object, ...]
# (bytes or handle, window, out).
CropRequest: TypeAlias = tuple[object, Tensor, Tensor]
# (aligned input, size, packed float32 offsets, out, the input's dtype, and that as a croplet_dtype)
GlimpseRequest: TypeAlias = tuple[Array, Tensor, Array, Tensor, np.dtype[Any], int]
# (bytes or handle, window, flip)
ResizeRequest: TypeAlias = tuple[Contents, Tensor, object]
# (local_size, alpha, beta, k, norm_region, engine)
_LrnValues: TypeAlias = tuple[int, float, float, float, NormRegion, Engine]
_Errors: TypeAlias = list[Error | None]
_Window: TypeAlias = tuple[int, int, int, int]
_Parameters: TypeAlias = list[tuple[str, str]]

version: str

def isa() -> str: ...

# The rows of each of the library's tables: (name, type, default as a number, choices, help).
def attr_tables() -> dict[str, tuple[tuple[str, str, float, tuple[str, ...], str], ...]]: ...
def jpeg_info(source: object, attrs: AttrsSources, limits: Limits | None, /) -> tuple[Any, ...]: ...

# Returns images, exact rows and errors.
def crop_jpegs(
    requests: tuple[CropRequest, ...], attrs: AttrsSources, threads: int, limits: Limits | None, /
) -> tuple[list[Pixels], list[int], _Errors]: ...

# Returns a handle and the bytes of memory that it holds.
def open_jpeg(contents: bytes, threads: int, limits: Limits | None, /) -> tuple[object, int]: ...
def extract_glimpses(
    v2: bool, requests: tuple[GlimpseRequest, ...], attrs: AttrsSources, threads: int, limits: Limits | None, /
) -> tuple[list[Array], _Errors]: ...
def extract_glimpses_from_jpeg(
    v2: bool,
    source: object,
    size: Tensor,
    offsets: Array,
    out: Tensor,
    exact_rows: Tensor,
    attrs: AttrsSources,
    threads: int,
    limits: Limits | None,
    /,
) -> Pixels: ...
def decode_crop_resize(
    requests: tuple[ResizeRequest, ...],
    size: Tensor,
    out: Tensor,
    attrs: AttrsSources,
    threads: int,
    limits: Limits | None,
    /,
) -> tuple[Array, _Errors, list[tuple[int, int]]]: ...  # with each item's exact rows and window height
def resize(
    images: Array,
    layout_is_named: bool,
    size: Tensor,
    flips: tuple[object, ...] | None,
    grids: Tensor,
    out: Tensor,
    attrs: AttrsSources,
    threads: int,
    limits: Limits | None,
    /,
) -> Array: ...

# Returns each placement's (resized, window, written, tiling), the shape and the grid.
def fit_image(
    height: int, width: int, size: Tensor, channels: int, grids: Tensor, attrs: AttrsSources, limits: Limits | None, /
) -> tuple[list[tuple[Any, ...]], tuple[int, ...], tuple[int, int]]: ...
def decode_and_place(
    source: object,
    placements: tuple[Placement, ...],
    outs: tuple[Tensor, ...] | None,
    attrs: AttrsSources,
    threads: int,
    limits: Limits | None,
    /,
) -> list[Array]: ...
def place(
    image: Array,
    layout_is_named: bool,
    placements: tuple[Placement, ...],
    outs: tuple[Tensor, ...] | None,
    attrs: AttrsSources,
    threads: int,
    limits: Limits | None,
    /,
) -> list[Array]: ...

# Returns arrays, exact rows and errors.
def decode_and_fit(
    sources: tuple[object, ...],
    size: Tensor,
    grids: Tensor,
    outs: tuple[Tensor, ...],
    attrs: AttrsSources,
    threads: int,
    limits: Limits | None,
    /,
) -> tuple[list[Array], list[int], _Errors]: ...

# Adjusts uint8 [3, height, width] in place. Each adjustment is a croplet_quality and a factor.
def jitter(planes: Array, adjustments: tuple[tuple[int, float], ...], /) -> None: ...
def center_window(height: int, width: int, fraction: float, /) -> _Window: ...
def random_window(height: int, width: int, seed: int, index: int, attrs: AttrsSources, /) -> _Window: ...
def random_flip(seed: int, index: int, /) -> bool: ...
def tile(
    input: Array, dtype: np.dtype[Any], multiples: Tensor, out: Tensor, attrs: AttrsSources, threads: int, /
) -> Array: ...
def lrn(
    input: Array, dtype: np.dtype[Any], out: Tensor, attrs: AttrsSources, threads: int, limits: Limits | None, /
) -> Array: ...
def lrn_attrs_from_tensorflow(depth_radius: int, bias: float, alpha: float, beta: float, /) -> _LrnValues: ...

# The rest exist only in a build with protobuf-c. `fields` are those that a Caffe message spells out.
def read_caffe_tile(serialized: Contents, /) -> tuple[tuple[int, int], int]: ...
def read_caffe_lrn(serialized: Contents, /) -> tuple[_LrnValues, int]: ...
def write_caffe_tile(attrs: object, fields: int, /) -> bytes: ...
def write_caffe_lrn(attrs: object, fields: int, /) -> bytes: ...

# Returns a handle, the context id, the name, the arguments and the results.
def register_function(serialized: bytes, /) -> tuple[object, int, str, _Parameters, _Parameters]: ...

# Each result is a string's bytes, or an array's (owner, address, shape).
def call_function(
    handle: object, arguments: tuple[object, ...], threads: int, limits: Limits | None, /
) -> list[bytes | tuple[object, int, tuple[int, ...]]]: ...
