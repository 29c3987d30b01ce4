"""The failures that are the user's to mend. Each prints as one message, with no traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from os import PathLike


class KairosError(Exception):
    """Something was refused. The message says what, why, and what to do."""


class InputError(KairosError):
    """A file cannot be used."""

    def __init__(self, file: str | PathLike[str], cause: str, line: int | None = None) -> None:
        super().__init__(file, cause, line)
        self.file, self.cause, self.line = str(file), cause, line

    def __str__(self) -> str:
        return f"{self.file}{'' if self.line is None else f':{self.line}'}: {self.cause}"


class NotFoundError(KairosError):
    """No case, schema, query or other thing has the given name."""

    def __init__(self, kind: str, name: str, known: Iterable[str]) -> None:
        super().__init__(kind, name, sorted(known))

    def __str__(self) -> str:
        kind, name, known = self.args
        if close := get_close_matches(name, known, n=3):
            return f'there is no {kind} "{name}". Did you mean {" or ".join(close)}?'
        listed = ", ".join(known[:12]) + (", …" if len(known) > 12 else "")
        return f'there is no {kind} "{name}". Known: {listed or "none"}.'


class ModelError(KairosError):
    """A neural model cannot be found, fetched or cached."""


class StoreError(KairosError):
    """The store cannot be opened or written."""


def described(error: BaseException) -> str:
    """A failure that is not the user's, in one line.

    >>> described(KeyError("x"))
    "KeyError: 'x'"
    """
    return f"{type(error).__name__}: {error}".partition("\n")[0].removesuffix(": ")
