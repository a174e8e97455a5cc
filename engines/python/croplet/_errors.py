"""One exception class for each of the library's statuses."""


class Error(Exception):
    """The base of croplet's errors."""


class InvalidArgumentError(Error, ValueError):
    """An attribute, a shape or an output is not valid."""


class BadWindowError(Error, ValueError):
    """The window is empty or not wholly inside the image."""


class NotJpegError(Error):
    """The bytes are not a JPEG file."""


class TruncatedError(Error):
    """The bytes run out before the data that the call needs."""


class CorruptError(Error):
    """The data that the call needs is damaged."""


class UnsupportedError(Error):
    """The input is valid, but of a kind that croplet does not handle."""


class OverLimitError(Error):
    """The call would pass one of its `Limits`."""


class OutOfMemoryError(Error, MemoryError):
    """An allocation failed."""


_BY_STATUS: dict[int, type[Error]] = {
    1: InvalidArgumentError,
    2: BadWindowError,
    3: NotJpegError,
    4: TruncatedError,
    5: CorruptError,
    6: UnsupportedError,
    7: OverLimitError,
    8: OutOfMemoryError,
}

# Tracebacks and pickles should use the public names.
for _class in (Error, *_BY_STATUS.values()):
    _class.__module__ = "croplet"


def error_for(status: int, message: str) -> Error:
    return _BY_STATUS[status](message)


def copy_to_raise(error: Error) -> Error:
    """An item's error is never raised itself.

    A raised error holds the frames that it passes through, and those hold the item. That would make a
    cycle, which keeps the call's input and output until the garbage collector next runs.
    """
    return type(error)(*error.args)


def raise_first(errors: list[Error | None]) -> None:
    """Raises a copy of a batch's first error, with the number of its item."""
    for index, error in enumerate(errors):
        if error:
            raise type(error)(f"item {index}: {error}")
