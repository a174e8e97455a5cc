"""Other libraries' arrays, tensors and buffers as what the C code reads and writes."""

from __future__ import annotations

import functools
import io
import math
import os
import sys
from collections.abc import Collection
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._errors import InvalidArgumentError, OutOfMemoryError, UnsupportedError

Array: TypeAlias = NDArray[Any]
Pixels: TypeAlias = NDArray[np.uint8]

# Buffers and tensors share no type that a checker could be given.
Contents: TypeAlias = Any  # bytes, any other buffer, a uint8 tensor or a TensorFlow string
Tensor: TypeAlias = Any  # an array, a CPU tensor, a DLPack object, or nested sequences of numbers

UINT8 = np.dtype(np.uint8)
FLOAT32 = np.dtype(np.float32)

# Holds a bfloat16 tensor's bits when ml_dtypes is missing, so that PyTorch's users do not need that package.
_BFLOAT16_BITS = np.dtype([("bfloat16", np.uint16)])
_DLPACK_HOST_DEVICES = 1, 3, 11  # the CPU's memory: plain, and pinned for CUDA or for ROCm


@functools.cache
def bfloat16() -> np.dtype[Any]:
    """The type of the arrays that show bfloat16 values. NumPy has none of its own."""
    try:
        import ml_dtypes
    except ImportError:
        return _BFLOAT16_BITS
    return np.dtype(ml_dtypes.bfloat16)  # type: ignore[no-any-return]


def is_bfloat16(dtype: np.dtype[Any]) -> bool:
    return dtype.kind == "V" and dtype == bfloat16()


def _view_of_torch(tensor: Any, torch: Any) -> Array:
    if not tensor.is_cpu:
        raise InvalidArgumentError(f"croplet works on the CPU, but a tensor is on {tensor.device}: pass tensor.cpu()")
    if tensor.requires_grad and torch.is_grad_enabled():
        raise InvalidArgumentError(
            "a tensor requires a gradient, but croplet's ops, glimpses included, have none: pass tensor.detach()"
        )
    is_bits = tensor.dtype is torch.bfloat16
    array: Array = tensor.view(torch.int16).numpy().view(bfloat16()) if is_bits else tensor.numpy()
    return array


def _view_of_dlpack(tensor: Any) -> Array:
    if tensor.__dlpack_device__()[0] not in _DLPACK_HOST_DEVICES:
        raise InvalidArgumentError("croplet works on the CPU, but a tensor is on a GPU or another device")
    return np.from_dlpack(tensor)


def _is_tensor(values: object) -> bool:
    return hasattr(values, "__array__") or hasattr(values, "__dlpack__")


def as_array(values: Tensor) -> Array:
    """Shows an array or tensor to NumPy as it lies in memory, with any strides. Sequences of numbers are copied."""
    if type(values) is np.ndarray:
        return values
    torch = sys.modules.get("torch")
    if torch and isinstance(values, torch.Tensor):
        return _view_of_torch(values, torch)
    if hasattr(values, "__dlpack__") and not hasattr(values, "__array__"):
        return _view_of_dlpack(values)
    return np.asarray(values)


def _as_numbers(values: Tensor) -> Array:
    """As `as_array`, but widens bfloat16, which is the upper half of a float32."""
    array = as_array(values)
    if is_bfloat16(array.dtype):
        return np.asarray(array.view(np.uint16).astype(np.uint32) << np.uint32(16)).view(FLOAT32)
    return array


def as_bytes(contents: Contents) -> bytes | memoryview:
    if isinstance(contents, (str, os.PathLike)):
        raise TypeError(f"expected a file's bytes, not a {type(contents).__name__}: read the file first")
    if _is_tensor(contents) and not isinstance(contents, bytes):
        contents = as_array(contents)
        if contents.dtype.kind in "OS" and contents.ndim == 0:
            return as_bytes(contents.item())
        if contents.dtype.itemsize != 1:
            raise TypeError(f"expected a file's bytes, not an array of {contents.dtype}")
        if contents.ndim == 0:
            raise TypeError(f"expected a file's bytes, not a single {contents.dtype}")
    view = memoryview(contents)
    return view if view.c_contiguous else view.tobytes()


def as_list(values: Tensor) -> Any:
    return _as_numbers(values).tolist()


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
    array = as_array(values)
    if dtype is None or array.dtype == dtype:
        flags = array.flags
        return array if flags.c_contiguous and flags.aligned else array.copy()
    return _as_numbers(array).astype(dtype, order="C", casting="same_kind")


def as_images(values: Tensor) -> Array:
    """Keeps uint8, and makes float32 of any other numbers, as TensorFlow does."""
    array = as_array(values)
    return packed(array, UINT8 if array.dtype == UINT8 else FLOAT32)


def _as_sequence(values: Any) -> Any:
    """A DLPack object need have no length and no items."""
    return as_array(values) if _is_tensor(values) and not hasattr(values, "__len__") else values


def one_each(values: Any, name: str, count: int, default: object = None) -> Collection[Any]:
    """Returns a batch's argument, or `default` for every item if the argument is None."""
    if values is None:
        return (default,) * count
    values = _as_sequence(values)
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
        array = as_array(contents if _is_tensor(contents) else memoryview(contents))
    except TypeError:
        return False
    bytes_per_item = array.itemsize * math.prod(array.shape[1:])
    return bytes_per_item == 1


def file_list(contents: Any) -> list[Contents]:
    if _is_one_file(contents):
        raise TypeError(f"contents must be a list of files, not one file as a {type(contents).__name__}")
    return list(_as_sequence(contents))


def window_list(windows: Any, count: int) -> Collection[Any]:
    # One conversion of a whole array or tensor costs less than one for each row.
    return one_each(as_list(windows) if _is_tensor(windows) else windows, "crop_windows", count)


def _shared_view(out: Tensor) -> Array:
    """Never copies, since writing to a copy would lose the result."""
    if isinstance(out, np.ndarray):
        return out
    torch = sys.modules.get("torch")
    if torch and isinstance(out, torch.Tensor):
        return _view_of_torch(out, torch)
    try:
        return np.asarray(memoryview(out))
    except TypeError:
        if hasattr(out, "__dlpack__"):
            return _view_of_dlpack(out)
        raise TypeError(f"out must be an array, a CPU tensor or a buffer, not a {type(out).__name__}") from None


def _is_part_of_canvas(array: Array, packed_axes: int) -> bool:
    """Whether the last axes are packed, and each step along any other axis clears all that the later axes span."""
    span = array.itemsize
    for axis, (extent, stride) in enumerate(zip(array.shape[::-1], array.strides[::-1], strict=True)):
        if extent > 1 and (stride != span if axis < packed_axes else stride < span):
            return False
        span += (extent - 1) * stride
    return True


def output(out: Tensor | None, shape: tuple[int, ...], dtype: np.dtype[Any] | str | None, packed_axes: int) -> Array:
    """Returns the array for a result: a new one, or a view of `out` once that is seen to fit."""
    if dtype is None:
        dtype = UINT8
    elif isinstance(dtype, str) and dtype == "bfloat16":
        dtype = bfloat16()
    if out is None:
        if dtype is _BFLOAT16_BITS:
            raise UnsupportedError("NumPy has no bfloat16: install ml_dtypes, or give a PyTorch tensor as out")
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
    if flags.c_contiguous or _is_part_of_canvas(array, packed_axes):
        return array
    part = "out" if packed_axes == array.ndim else f"each {list(shape[-packed_axes:])} of out"
    raise InvalidArgumentError(f"{part} must be contiguous and in order, but the strides are {list(array.strides)}")
