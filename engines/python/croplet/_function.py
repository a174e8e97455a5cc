"""A traced TensorFlow function, run without TensorFlow."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._arrays import Array, Contents, as_bytes, packed
from ._attrs import Limits
from ._errors import InvalidArgumentError, UnsupportedError


def require_protobuf(feature: str) -> None:
    if not hasattr(_native, "register_function"):
        raise UnsupportedError(
            f"{feature} needs protobuf-c, which was not found when croplet was built. Install it (on Debian: "
            "libprotobuf-c-dev protobuf-c-compiler pkg-config), then install croplet again with pip's "
            "--force-reinstall --no-cache-dir"
        )


class Parameter(NamedTuple):
    name: str
    dtype: str  # NumPy's name for it, or "string"


class _Result:
    """Shows NumPy a result's memory, and keeps it until the last view of it has gone."""

    def __init__(self, dtype: np.dtype[Any], owner: object, address: int, shape: tuple[int, ...]) -> None:
        self._owner = owner
        self.__array_interface__ = {"version": 3, "typestr": dtype.str, "shape": shape, "data": (address, False)}


def _as_argument(value: Any, parameter: Parameter) -> Any:
    if parameter.dtype == "string":
        return value
    dtype = np.dtype(parameter.dtype)
    array = packed(value)
    if array.dtype == dtype:
        return array
    # Python's numbers have no type of their own, and NumPy's default ones are seldom chosen. Those take the
    # parameter's type where that keeps their value, or only rounds a float. Any other array must match it.
    untyped = not hasattr(value, "dtype") or array.dtype in (np.int64, np.float64)
    if untyped and (array.dtype.kind in ("iuf" if dtype.kind == "f" else "iu") or not array.size):
        converted = array.astype(dtype)
        if dtype.kind == "f" or np.array_equal(converted, array):
            return converted
        raise InvalidArgumentError(f"argument {parameter.name} has values that do not fit in {dtype}")
    given = array.dtype if array.dtype.kind in "biufc" else type(value).__name__
    raise InvalidArgumentError(f"argument {parameter.name} must be {dtype}, not {given}")


def _as_result(value: bytes | tuple[object, int, tuple[int, ...]], parameter: Parameter) -> Array | bytes:
    if isinstance(value, bytes):
        return value
    dtype = np.dtype(parameter.dtype)
    _, address, shape = value
    return np.asarray(_Result(dtype, *value)) if address else np.empty(shape, dtype)


class Function:
    """A serialized RegisterFunctionRequest or FunctionDef, which is called like the function that it holds.

    A call returns one array, or a tuple of several. Any number of threads may call at once.
    """

    def __init__(self, serialized: Contents, *, threads: int = 1, limits: Limits | None = None) -> None:
        require_protobuf("croplet.Function")
        self._serialized = bytes(as_bytes(serialized))
        self._threads = threads
        self._limits = limits
        self._handle, context_id, name, arguments, results = _native.register_function(self._serialized)
        self.context_id: int = context_id
        self.name: str = name
        self.arguments: tuple[Parameter, ...] = tuple(map(Parameter._make, arguments))
        self.results: tuple[Parameter, ...] = tuple(map(Parameter._make, results))

    def __call__(self, /, *positional: Any, **named: Any) -> Any:
        rest = [parameter.name for parameter in self.arguments[len(positional) :]]
        if len(positional) + len(named) != len(self.arguments) or named.keys() != set(rest):
            names = ", ".join(parameter.name for parameter in self.arguments)
            given = f"{len(positional)} by position" + (f" and {', '.join(named)} by name" if named else "")
            raise InvalidArgumentError(f"{self.name} takes {len(self.arguments)} arguments ({names}), not {given}")
        arguments = tuple(map(_as_argument, (*positional, *map(named.get, rest)), self.arguments))
        values = _native.call_function(self._handle, arguments, self._threads, self._limits)
        results = tuple(map(_as_result, values, self.results))
        return results[0] if len(results) == 1 else results

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}: {dtype}" for name, dtype in self.arguments)
        return f"<croplet.Function {self.name}({arguments}) -> {', '.join(dtype for _, dtype in self.results)}>"

    def __getstate__(self) -> tuple[bytes, int, Limits | None]:
        return self._serialized, self._threads, self._limits

    def __setstate__(self, state: tuple[bytes, int, Limits | None]) -> None:
        Function.__init__(self, state[0], threads=state[1], limits=state[2])
