"""Tile and LRN, whose attrs are also Caffe's layer parameters."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import FLOAT32, Array, Contents, Tensor, packed
from ._attrs import Limits, LrnFields, TileFields
from ._errors import InvalidArgumentError
from ._function import require_protobuf

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._attrs import LrnOptions, TileOptions


@dataclass(frozen=True)
class TileAttrs(TileFields):
    """Caffe's TileParameter. `tiles` has to be set. With the layout NHWC, `axis` still counts as in NCHW."""

    _caffe_fields: int = field(default=0, repr=False, compare=False)  # those that its message spelled out

    @staticmethod
    def from_caffe(serialized: Contents) -> TileAttrs:
        """Reads a serialized caffe.TileParameter."""
        require_protobuf("TileAttrs.from_caffe")
        (axis, tiles), fields = _native.read_caffe_tile(serialized)
        return TileAttrs(axis, tiles, _caffe_fields=fields)

    def to_caffe(self) -> bytes:
        """Writes a caffe.TileParameter."""
        require_protobuf("TileAttrs.to_caffe")
        return _native.write_caffe_tile(self, self._caffe_fields)


@dataclass(frozen=True)
class LrnAttrs(LrnFields):
    """Caffe's LRNParameter. `engine` is kept, and changes no result."""

    _caffe_fields: int = field(default=0, repr=False, compare=False)  # those that its message spelled out

    @staticmethod
    def from_tensorflow(depth_radius: int = 5, bias: float = 1, alpha: float = 1, beta: float = 0.5) -> LrnAttrs:
        """Translates the arguments of tf.nn.local_response_normalization."""
        return LrnAttrs(*_native.lrn_attrs_from_tensorflow(depth_radius, bias, alpha, beta)[:4], layout="NHWC")

    @staticmethod
    def from_caffe(serialized: Contents) -> LrnAttrs:
        """Reads a serialized caffe.LRNParameter."""
        require_protobuf("LrnAttrs.from_caffe")
        (local_size, *floats, region, engine), fields = _native.read_caffe_lrn(serialized)
        # The shortest decimals that give the same float32: 0.0001 rather than 9.999999747378752e-05.
        alpha, beta, k = (float(np.format_float_scientific(np.float32(value))) for value in floats)
        return LrnAttrs(local_size, alpha, beta, k, region, engine, _caffe_fields=fields)

    def to_caffe(self) -> bytes:
        """Writes a caffe.LRNParameter."""
        require_protobuf("LrnAttrs.to_caffe")
        return _native.write_caffe_lrn(self, self._caffe_fields)


def tile(
    input: Tensor,
    multiples: Tensor | None = None,
    *,
    attrs: TileAttrs | None = None,
    out: Tensor | None = None,
    threads: int = 1,
    **options: Unpack[TileOptions],
) -> Array:
    """Repeats an array: each axis by its entry in `multiples`, as tf.tile does, or one `axis` by `tiles`, as Caffe."""
    if multiples is not None and (attrs or options):
        raise InvalidArgumentError("tile takes either multiples or Caffe's attributes, not both")
    array = packed(input)
    if array.dtype.hasobject:
        raise TypeError("tile takes arrays of numbers, not of Python objects")
    return _native.tile(array, array.dtype, multiples, out, (attrs, options), threads)


def lrn(
    input: Tensor,
    *,
    attrs: LrnAttrs | None = None,
    out: Tensor | None = None,
    threads: int = 1,
    limits: Limits | None = None,
    **options: Unpack[LrnOptions],
) -> NDArray[np.float32]:
    """Caffe's local response normalisation of a float32 array of rank 4."""
    return _native.lrn(packed(input, FLOAT32), FLOAT32, out, (attrs, options), threads, limits)


def local_response_normalization(
    input: Tensor,
    depth_radius: int = 5,
    bias: float = 1,
    alpha: float = 1,
    beta: float = 0.5,
    *,
    out: Tensor | None = None,
    threads: int = 1,
    limits: Limits | None = None,
) -> NDArray[np.float32]:
    """`lrn` with the arguments, defaults and layout of tf.nn.local_response_normalization."""
    attrs = LrnAttrs.from_tensorflow(depth_radius, bias, alpha, beta)
    return lrn(input, attrs=attrs, out=out, threads=threads, limits=limits)
