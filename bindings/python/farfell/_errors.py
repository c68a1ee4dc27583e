"""An exception for each status of the C library."""
from ._abi import ffl_error


class Error(Exception):
    """`field` is the argument or recipe key at fault, or empty."""

    field: str = ""


class ArgumentError(Error, ValueError):
    """A number is out of range, or arguments contradict each other."""


class RecipeError(Error, ValueError):
    """A recipe has an unknown name or a bad value, or orders something impossible."""


class LimitError(Error, ValueError):
    """The request is past one of the stated limits."""


class VersionError(Error):
    """The file was made by a newer Farfell."""


class FileError(Error, OSError):
    """A file could not be opened, read or written."""


class FormatError(Error, ValueError):
    """A file is damaged or not understood."""


class Note(UserWarning):
    """The call worked, but had to guess, clip or move something."""


_BY_STATUS: dict[int, type[Exception]] = {
    1: ArgumentError, 2: RecipeError, 3: LimitError, 4: VersionError, 5: MemoryError, 7: FileError, 8: FormatError,
}


def exception_for(error: ffl_error) -> Exception:
    raised = _BY_STATUS.get(error.status, Error)(error.message.decode(errors="replace"))
    if isinstance(raised, Error):
        raised.field = error.field.decode(errors="replace")
    return raised
