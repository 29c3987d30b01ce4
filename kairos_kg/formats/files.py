"""Reading and writing users' files, with errors that name the file and the cause."""

import json
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from kairos_kg.model.errors import InputError

MAX_BYTES = 128 * 2**20
MAX_DEPTH = 100
MAX_VALUES = 10_000_000  # an empty object is 3 bytes in a file, and 72 in memory
_STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?'
_LENIENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*[\s\S]*?(?:\*/|\Z))")
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[\]}}])")
_SPACE = re.compile(r"\s*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            data = b"" if size > MAX_BYTES else file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from error
    if max(size, len(data)) > MAX_BYTES:
        raise InputError(path, f"is larger than the limit of {MAX_BYTES >> 20} MB; split it")
    return data


def json_text(data: bytes, file: str | Path) -> str:
    """Decode JSON, which may be UTF-8, UTF-16 or UTF-32, with or without a byte-order mark."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(file, "is not Unicode text; save it as UTF-8", line) from error


def plain_json(text: str) -> str:
    """Blank out comments and trailing commas. All else keeps its line and its offset."""

    def blank(found: re.Match[str]) -> str:
        return re.sub(r"[^\n]", " ", found[1]) if found[1] else found[0]

    return _TRAILING_COMMA.sub(blank, _LENIENT.sub(blank, text))


def parse_json(text: str, file: str | Path) -> list[Any]:
    """Every JSON value in a text: one for an ordinary file, and several for JSON Lines."""
    if len(text) > MAX_VALUES and sum(map(text.count, ",[{")) > MAX_VALUES:
        cause = f"has more commas and opening brackets than the limit of {MAX_VALUES:,}; split it"
        raise InputError(file, cause)
    try:
        try:
            values = _values(text)
        except json.JSONDecodeError:
            values = _values(plain_json(text))
        _check_depth(values)
        if _SURROGATE.search(text):
            json.dumps(values, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        cause = f"broken JSON at column {error.colno}: {error.msg.removesuffix(' at')}"
        raise InputError(file, cause, error.lineno) from error
    except RecursionError as error:
        raise InputError(file, f"is nested deeper than the limit of {MAX_DEPTH} levels") from error
    except ValueError as error:  # half of a surrogate pair, or an integer of thousands of digits
        raise InputError(file, f"broken JSON: {error}") from error
    if not values:
        raise InputError(file, "is empty")
    return values


def _values(text: str) -> list[Any]:
    decoder, values, position = json.JSONDecoder(), [], 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        value, position = decoder.raw_decode(text, space.end())
        values.append(value)
    return values


def _check_depth(level: list[Any]) -> None:
    for _ in range(MAX_DEPTH + 1):
        level = [
            inner
            for value in level
            if isinstance(value, (dict, list))
            for inner in (value.values() if isinstance(value, dict) else value)
        ]
        if not level:
            return
    raise RecursionError


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file to write that takes the place of `path` only once it is whole."""
    try:
        if path.exists() and not path.is_file():  # a device or a pipe, or a folder to refuse
            with path.open("wb") as stream:
                yield stream
            return
        target = path.resolve()
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".kairos-") as folder:
            with (scratch := Path(folder, target.name)).open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                scratch.chmod(target.stat().st_mode)
            scratch.replace(target)
    except OSError as error:
        raise InputError(path, f"cannot be written: {error.strerror or error}") from error


@contextmanager
def replacing_files(folder: Path) -> Iterator[Path]:
    """A scratch folder whose files move into `folder` only once all of them are whole."""
    try:
        nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
        with tempfile.TemporaryDirectory(dir=nearest, prefix=".kairos-") as scratch:
            yield Path(scratch)
            moves = {path: folder / path.name for path in sorted(Path(scratch).iterdir())}
            for target in (target for target in moves.values() if target.is_dir()):
                raise InputError(target, "is a folder, where a file is to be written; move it")
            folder.mkdir(parents=True, exist_ok=True)
            for path, target in moves.items():
                path.replace(target)
    except OSError as error:
        raise InputError(folder, f"cannot be written: {error.strerror or error}") from error
