"""What each format's reader returns."""

import datetime
import json
import re
from dataclasses import dataclass
from pathlib import Path

from kairos_kg.formats.files import json_text
from kairos_kg.model.errors import InputError

MAX_CHARACTERS = 5_000_000
# A record of two bytes takes a kilobyte in memory, so the size of a file is not limit enough.
MAX_LINES, MAX_RECORDS = 5_000_000, 500_000
BAD_BYTE = re.compile("[\ud800-\udfff]")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SAMPLE = 8192


@dataclass(frozen=True)
class Article:
    """A text with what its file's metadata says of it.

    `key` and `line` place a record in its file. `created` is when a PDF or Word file was made,
    which may be years after its text was written. `doubt` says why a given date was not used.
    """

    text: str
    title: str = ""
    date: datetime.date | None = None
    created: datetime.date | None = None
    key: str = ""
    line: int | None = None
    doubt: str = ""


def text_of(data: bytes, path: Path, *, keep_bad_bytes: bool = False) -> str:
    """A file's characters, line ends included, without its byte-order mark.

    With `keep_bad_bytes`, what is not UTF-8 stays in the text, for `BAD_BYTE` to find.
    """
    encoding = json.detect_encoding(data)
    sample = data[:_SAMPLE].decode(encoding, "replace")
    if len(_CONTROL.findall(sample)) > len(sample) / 50:
        raise InputError(path, "is binary, not text; check that its name has the right ending")
    if keep_bad_bytes and encoding.startswith("utf-8"):
        return data.decode(encoding, "surrogateescape")
    return json_text(data, path)


def check_count(count: int, limit: int, things: str, path: Path) -> None:
    if count > limit:
        raise InputError(path, f"has more {things} than the limit of {limit:,}; split it")


def check_lines(text: str, limit: int, path: Path) -> None:
    check_count(max(map(text.count, "\r\n")), limit, "lines", path)


def too_long(path: Path, line: int | None = None) -> InputError:
    cause = f"has more text than the limit of {MAX_CHARACTERS:,} characters a document; split it"
    return InputError(path, cause, line)
