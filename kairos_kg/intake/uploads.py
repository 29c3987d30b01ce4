"""Files that arrive with a name and no path, as from a browser."""

import logging
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from kairos_kg.intake.inputs import CaseInputs, Input
from kairos_kg.model.errors import InputError, KairosError
from kairos_kg.model.progress import intercepting


@contextmanager
def staged(files: Mapping[str, bytes]) -> Iterator[Path]:
    """A temporary folder of these files, for readers that take paths. No message tells its path."""
    if not files:
        raise KairosError("give at least one file")
    with tempfile.TemporaryDirectory(prefix="kairos-") as scratch:
        folder = Path(scratch).resolve() / "upload"
        for name, data in files.items():
            _write(folder, name, data)

        def reword(record: logging.LogRecord) -> bool:
            record.msg, record.args = without_folder(record.getMessage(), folder), ()
            return True

        try:
            with intercepting(reword):
                yield folder
        except InputError as error:
            raise unstaged(error, folder) from error
        except KairosError as error:
            if str(folder) not in str(error):
                raise
            raise KairosError(without_folder(str(error), folder)) from error


def without_folder(text: str, folder: Path) -> str:
    return text.replace(f"{folder}/", "").replace(str(folder), "the upload")


def unstaged(error: InputError, folder: Path) -> InputError:
    file, cause = (without_folder(text, folder) for text in (error.file, error.cause))
    return InputError(file, cause, error.line)


def as_uploads(cases: Sequence[CaseInputs], overwrite: bool) -> list[CaseInputs]:
    """An upload's origin is its name and its content, so sending it again changes nothing.

    Another text under a name that is taken is kept beside the first, unless it is to `overwrite`.
    """

    def uploaded(given: Input) -> Input:
        origin = f"upload:/{given.content[:8]}/{given.document.name}"
        return replace(given, origin=origin, overwrites=overwrite)

    return [replace(case, inputs=list(map(uploaded, case.inputs))) for case in cases]


def _write(folder: Path, name: str, data: bytes) -> None:
    parts = name.split("/")
    if any(not part or part[0] == "." for part in parts) or not name.isprintable() or "\\" in name:
        remedy = "name it like day-1.txt or march/day-1.txt, with no part that begins with a dot"
        raise InputError(repr(name), f"is not a relative file name; {remedy}")
    try:
        (path := folder.joinpath(*parts)).parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(data)
    except OSError as error:
        raise InputError(name, f"cannot be taken under this name: {error.strerror}") from error
