"""Which files of a folder to read."""

from collections.abc import Iterator
from pathlib import Path

from kairos_kg.formats.documents.ldc import LTF, RSD, TABLE, ldc_name
from kairos_kg.formats.documents.reading import is_document
from kairos_kg.model.errors import InputError

MAX_DEPTH = 64
_HIDDEN = (".", "~$", "__MACOSX")  # ~$ starts the lock file of an open Word document
_COMPANIONS = (".ann", ".conf", ".xmp", ".psm.xml", ".dtd", TABLE, "thumbs.db", "desktop.ini", "~")


def find_files(folder: Path) -> list[Path]:
    """Every file below a folder, in order of name, but for hidden files and companions.

    An LTF file whose RSD is there too is a companion, and so is what a browser saves beside a page.
    """
    try:
        paths = list(_walk(folder, set(), MAX_DEPTH))
    except OSError as error:
        raise InputError(error.filename or folder, f"cannot be read: {error.strerror}") from error
    raw = {ldc_name(path.as_posix()) for path in paths if path.name.lower().endswith(RSD)}
    return [
        p for p in paths if not (p.name.lower().endswith(LTF) and ldc_name(p.as_posix()) in raw)
    ]


def find_documents(folder: Path) -> list[Path]:
    """Those of `find_files` that hold articles."""
    return [path for path in find_files(folder) if is_document(path)]


def _walk(folder: Path, seen: set[Path], depth: int) -> Iterator[Path]:
    if depth < 0:
        raise InputError(folder, f"is nested deeper than the limit of {MAX_DEPTH} folders")
    if (real := folder.resolve()) in seen:
        return
    seen.add(real)
    paths = sorted(folder.iterdir(), key=lambda path: path.name)
    assets = {f"{path.stem}_files" for path in paths if path.suffix.lower() in {".html", ".htm"}}
    for path in paths:
        if path.name.startswith(_HIDDEN) or path.name in assets:
            continue
        if path.is_dir():
            yield from _walk(path, seen, depth - 1)
        # A pipe would wait for ever. A broken link is kept, so that reading it names the cause.
        elif (path.is_file() or not path.exists()) and not path.name.lower().endswith(_COMPANIONS):
            yield path
