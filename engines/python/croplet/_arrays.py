"""Other libraries' arrays, tensors and buffers as what the C code reads and writes."""

from __future__ import annotations

import io
import math
import os
import sys
from collections.abc import Collection
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._errors import InvalidArgumentError, OutOfMemoryError

Array: TypeAlias = NDArray[Any]
Pixels: TypeAlias = NDArray[np.uint8]

# Buffers and tensors share no type that a checker could be given.
Contents: TypeAlias = Any  # bytes, any other buffer, a uint8 tensor or a TensorFlow string
Tensor: TypeAlias = Any  # an array, a CPU tensor, or nested sequences of numbers

UINT8 = np.dtype(np.uint8)
FLOAT32 = np.dtype(np.float32)


def as_bytes(contents: Contents) -> bytes | memoryview:
    if isinstance(contents, (str, os.PathLike)):
        raise TypeError(f"expected a file's bytes, not a {type(contents).__name__}: read the file first")
    if hasattr(contents, "__array__") and not isinstance(contents, bytes):
        contents = np.asarray(contents)
        if contents.dtype.kind in "OS" and contents.ndim == 0:
            return as_bytes(contents.item())
        if contents.dtype.itemsize != 1:
            raise TypeError(f"expected a file's bytes, not an array of {contents.dtype}")
        if contents.ndim == 0:
            raise TypeError(f"expected a file's bytes, not a single {contents.dtype}")
    view = memoryview(contents)
    return view if view.c_contiguous else view.tobytes()


def as_list(values: Tensor) -> Any:
    return np.asarray(values).tolist()


def as_choice(value: object) -> object:
    """Turns NumPy's, PyTorch's and TensorFlow's types into their names, and leaves anything else."""
    if isinstance(value, type) and issubclass(value, np.generic):
        return np.dtype(value).name
    if isinstance(value, np.dtype):
        return str(value)
    if type(value).__name__.lower() == "dtype":
        return getattr(value, "name", str(value).removeprefix("torch."))
    return value


def packed(values: Tensor, dtype: np.dtype[Any] | None = None) -> Array:
    """Returns `values` as an aligned array in C order, copying only if it is not one."""
    array: Array = np.asarray(values)
    if dtype is None or array.dtype == dtype:
        flags = array.flags
        return array if flags.c_contiguous and flags.aligned else array.copy()
    return array.astype(dtype, order="C", casting="same_kind")


def as_images(values: Tensor) -> Array:
    """Keeps uint8, and makes float32 of any other numbers, as TensorFlow does."""
    array = np.asarray(values)
    return packed(array, UINT8 if array.dtype == UINT8 else FLOAT32)


def one_each(values: Any, name: str, count: int, default: object = None) -> Collection[Any]:
    """Returns a batch's argument, or `default` for every item if the argument is None."""
    if values is None:
        return (default,) * count
    if len(values) != count:
        raise InvalidArgumentError(f"{name} has {len(values)} entries for a batch of {count}")
    return values  # type: ignore[no-any-return]


def _is_one_file(contents: Any) -> bool:
    """Whether a loop over `contents` would give the bytes, letters or lines of one file."""
    if isinstance(contents, (list, tuple)):
        return False
    if isinstance(contents, (bytes, memoryview, str, io.IOBase)):
        return True
    try:
        array = np.asarray(contents if hasattr(contents, "__array__") else memoryview(contents))
    except TypeError:
        return False
    bytes_per_item = array.itemsize * math.prod(array.shape[1:])
    return bytes_per_item == 1


def file_list(contents: Any) -> list[Contents]:
    if _is_one_file(contents):
        raise TypeError(f"contents must be a list of files, not one file as a {type(contents).__name__}")
    return list(contents)


def window_list(windows: Any, count: int) -> Collection[Any]:
    # One conversion of a whole array or tensor costs less than one for each row.
    return one_each(as_list(windows) if hasattr(windows, "__array__") else windows, "crop_windows", count)


def _shared_view(out: Tensor) -> Array:
    """Never copies, since writing to a copy would lose the result."""
    if isinstance(out, np.ndarray):
        return out
    torch = sys.modules.get("torch")
    if torch and isinstance(out, torch.Tensor):
        return out.numpy()  # type: ignore[no-any-return]
    try:
        return np.asarray(memoryview(out))
    except TypeError:
        if hasattr(out, "__dlpack__"):
            return np.from_dlpack(out)
        raise TypeError(f"out must be an array, a CPU tensor or a buffer, not a {type(out).__name__}") from None


def output(
    out: Tensor | None, shape: tuple[int, ...], dtype: np.dtype[Any] | str | None, any_row_stride: bool
) -> Array:
    """Returns the array for a result: a new one, or a view of `out` once that is seen to fit."""
    if dtype is None:
        dtype = UINT8
    if out is None:
        try:
            return np.empty(shape, dtype)
        except MemoryError as error:
            raise OutOfMemoryError(str(error)) from None
        except ValueError as error:
            raise InvalidArgumentError(f"NumPy cannot hold the shape {list(shape)}: {error}") from None
    array = _shared_view(out)
    if array.shape != shape or array.dtype != dtype:
        raise InvalidArgumentError(f"out must be {dtype} {list(shape)}, not {array.dtype} {list(array.shape)}")
    flags = array.flags
    if not flags.writeable:
        raise InvalidArgumentError("out is read-only")
    if flags.c_contiguous:
        return array
    if any_row_stride and array[0].flags.c_contiguous and array.strides[0] > array[0].nbytes:
        return array
    part = "each row of out" if any_row_stride else "out"
    raise InvalidArgumentError(f"{part} must be contiguous and in order, but the strides are {list(array.strides)}")
