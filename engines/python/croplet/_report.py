"""Which steps a drop-in fused, and how many images went through the original instead, over all worker processes."""

from __future__ import annotations

import enum
import logging
import multiprocessing
import os
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from multiprocessing.context import get_spawning_popen
from typing import Any

from ._errors import CorruptError, Error, NotJpegError, OverLimitError, TruncatedError, UnsupportedError

_log = logging.getLogger("croplet")


class Reason(enum.Enum):
    """Why an image went through the original."""

    NOT_JPEG = "not a JPEG file"
    CMYK = "CMYK or YCCK"
    UNSUPPORTED = "an unsupported kind of JPEG"
    MISSING_SCANS = "progressive with scans left out"
    CUT = "cut short"
    DAMAGED = "damaged"
    OVER_LIMIT = "over a size limit"
    REFUSED = "refused by croplet"
    OTHER_PILLOW = "the installed Pillow gives other pixels"
    IMAGE_KIND = "an image in memory of another kind"
    NO_GAIN = "a PIL image with nothing to speed up"
    IMAGE_SIZE = "a size that the fused steps do not cover"
    OPTIONS = "steps or options that are not fused"


class Fallback(Exception):
    """Raised to send an image through the original. `detail` is for the log."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(detail or reason.value)
        self.reason = reason


_COLUMN_FOR_REASON = {reason: column for column, reason in enumerate(Reason, 1)}
_REASON_FOR_ERROR: dict[type[Exception], Reason] = {
    NotJpegError: Reason.NOT_JPEG,
    UnsupportedError: Reason.UNSUPPORTED,
    TruncatedError: Reason.CUT,
    CorruptError: Reason.DAMAGED,
    OverLimitError: Reason.OVER_LIMIT,
}


@dataclass(frozen=True)
class Report:
    """What a drop-in does, and what it has done so far. It prints as a few lines."""

    fused: tuple[str, ...]  # the steps that croplet carries out
    unfused: tuple[str, ...]  # the steps that run as they were
    accelerated: int  # images
    fallbacks: dict[str, int]  # images that went through the original, by reason

    def __str__(self) -> str:
        lines = [
            f"Fused: {', '.join(self.fused) or 'none'}",
            f"Not fused: {', '.join(self.unfused) or 'none'}",
            f"Images: {self.accelerated} accelerated, {sum(self.fallbacks.values())} through the original",
        ]
        return "\n".join(lines + [f"  {count} {reason}" for reason, count in self.fallbacks.items()])


class Tally:
    """Counts images in memory that is shared with forked and spawned processes. Any other copy starts from zero.

    A lock could be left held by a worker that is killed. So there is none, and each thread adds to the row that its
    system-wide number selects. Threads that start at about the same time have near numbers, and so different rows.
    """

    _ROWS = 1021
    _COLUMNS = 1 + len(Reason)  # The first counts accelerated images.

    def __init__(self, shared: Any = None) -> None:
        size = self._ROWS * self._COLUMNS
        try:
            self._counts = shared or multiprocessing.RawArray("q", size)
        except OSError:  # Some sandboxes have no shared memory.
            self._counts = [0] * size

    def __reduce__(self) -> tuple[type[Tally], tuple[Any, ...]]:
        # Shared memory can be pickled only for a process that is being started.
        return Tally, (self._counts,) if get_spawning_popen() else ()

    def _add(self, column: int, count: int) -> None:
        self._counts[threading.get_native_id() % self._ROWS * self._COLUMNS + column] += count

    def count_accelerated(self, count: int = 1) -> None:
        self._add(0, count)

    def count_fallback(self, cause: Fallback | Error, source: object = None) -> None:
        """Also logs the cause, with `source` if that is a path."""
        reason = cause.reason if isinstance(cause, Fallback) else _REASON_FOR_ERROR.get(type(cause), Reason.REFUSED)
        self._add(_COLUMN_FOR_REASON[reason], 1)
        name = os.fspath(source) if isinstance(source, (str, os.PathLike)) else "an image"
        _log.info("%s goes through the original: %s", name, str(cause))

    def report(self, fused: Iterable[str], unfused: Iterable[str]) -> Report:
        accelerated, *others = (sum(self._counts[column :: self._COLUMNS]) for column in range(self._COLUMNS))
        fallbacks = {reason.value: count for reason, count in zip(Reason, others, strict=True) if count}
        return Report(tuple(fused), tuple(unfused), accelerated, fallbacks)
