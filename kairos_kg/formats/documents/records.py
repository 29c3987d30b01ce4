"""JSON Lines and CSV, one document a record. A bad record is reported and the rest are read."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from kairos_kg.formats.documents.article import (
    MAX_LINES,
    MAX_RECORDS,
    Article,
    check_count,
    check_lines,
    text_of,
)
from kairos_kg.formats.documents.dates import is_day_first, stated
from kairos_kg.formats.files import MAX_BYTES, parse_json
from kairos_kg.model.errors import InputError

# Column names, best first, without case or punctuation.
_TEXT = ("text", "body", "content", "fulltext", "maintext", "articletext", "articlebody", "article")
_TITLE = ("title", "headline")
_DATE = (
    "date",
    "published",
    "publishedat",
    "publisheddate",
    "publishdate",
    "publicationdate",
    "datepublished",
    "datepublish",
    "pubdate",
    "timestamp",
    "createdat",
)
_KEY = ("id", "docid", "documentid", "articleid", "uid", "url", *_TITLE)
_NO_TEXT = "name it text, body or content"
_HEADER_WITHIN = 20
_REREADS = 10  # an unclosed quote may run to the end of the file before reading resumes after it

_Record = tuple[int, Mapping[str, str]]


def read_json_lines(path: Path, data: bytes) -> list[Article | InputError]:
    records: list[_Record | InputError] = []
    lines = _lines(data, path)
    if lines and lines[0].strip() == "[":  # one list of records, laid out over many lines
        lines = ["".join(lines)]
    for number, line in enumerate(lines, 1):
        if line.strip() and not line.lstrip().startswith("//"):
            try:
                values = parse_json(line, path)
            except InputError as error:
                records.append(InputError(path, error.cause, number + (error.line or 1) - 1))
                values = []
            for value in values:
                listed = value if isinstance(value, list) else [value]
                check_count(len(records) + len(listed), MAX_RECORDS, "records", path)
                records += (_record(item, path, number) for item in listed)
            check_count(len(records), MAX_RECORDS, "records", path)
    return _articles(records)


def _record(value: object, path: Path, line: int) -> _Record | InputError:
    if not isinstance(value, dict):
        return InputError(path, 'is not a record; each line must be like {"text": "…"}', line)
    fields = {}
    for key, field in value.items():
        if isinstance(field, list) and all(isinstance(paragraph, str) for paragraph in field):
            fields[_plain(key)] = "\n\n".join(field)
        elif isinstance(field, str) or type(field) in (int, float):
            fields[_plain(key)] = str(field)
    if not any(_plain(key) in _TEXT for key in value):
        return InputError(path, f"has no text field; {_NO_TEXT}", line)
    return line, fields


def read_table(path: Path, data: bytes) -> list[Article | InputError]:
    """The header is the first row with a text column, and it shows what the separator is."""
    csv.field_size_limit(MAX_BYTES)
    lines = _lines(data, path)
    for number, line in enumerate(islice(lines, _HEADER_WITHIN), 1):
        splits = [(next(csv.reader([line], delimiter=mark), []), mark) for mark in ",\t;|"]
        if path.suffix.lower() == ".tsv":
            splits.insert(0, splits.pop(1))
        cells, separator = max(splits, key=lambda split: len(split[0]))
        header = [_plain(cell) for cell in cells]
        if set(header) & set(_TEXT):
            rows = list(islice(_rows(path, lines, number, header, separator), MAX_RECORDS + 1))
            check_count(len(rows), MAX_RECORDS, "records", path)
            return _articles(rows)
    raise InputError(path, f"has no text column; {_NO_TEXT} in a header row")


def _rows(
    path: Path, lines: Sequence[str], done: int, header: Sequence[str], separator: str
) -> Iterator[_Record | InputError]:
    patience = _REREADS * len(lines)
    while done < len(lines):
        rest = map(lines.__getitem__, range(done, len(lines)))
        reader, number = csv.reader(rest, delimiter=separator, strict=True), done + 1
        try:
            cells = next(reader)
            done += reader.line_num
        except csv.Error:
            if (patience := patience - reader.line_num) < 0:
                yield InputError(path, "has too many unclosed quotes to read on from here", number)
                return
            # Tab-separated files are often written with no quoting at all.
            cells, done = lines[done].rstrip("\r\n").split(separator), number
            if separator != "\t" or len(cells) != len(header):
                yield InputError(path, 'has a stray quote; inside a cell, write " as ""', number)
                continue
        if any(map(str.strip, cells[len(header) :])):
            cause = f'has more cells than the header; put quotes around text with "{separator}"'
            yield InputError(path, cause, number)
        elif any(map(str.strip, cells)) and list(map(_plain, (c[:40] for c in cells))) != header:
            yield number, dict(reversed(list(zip(header, cells, strict=False))))


def _lines(data: bytes, path: Path) -> list[str]:
    check_lines(text := text_of(data, path, keep_bad_bytes=True), MAX_LINES, path)
    return io.StringIO(text, newline="").readlines()


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())


def _first(fields: Mapping[str, str], names: Sequence[str]) -> str:
    return next((fields[name] for name in names if fields.get(name, "").strip()), "")


def _articles(records: Sequence[_Record | InputError]) -> list[Article | InputError]:
    """A record is known by its id, address or title, so that it keeps its name when rows move."""
    good = [record for record in records if not isinstance(record, InputError)]
    # One date such as 25/02/2024 shows how the whole column is written.
    orders = {is_day_first(_first(fields, _DATE)) for _, fields in good} - {None}
    day_first = orders.pop() if len(orders) == 1 else None
    uses: Counter[str] = Counter()
    articles: list[Article | InputError] = []
    for position, record in enumerate(records, 1):
        if isinstance(record, InputError):
            articles.append(record)
            continue
        line, fields = record
        key = stem = " ".join(_first(fields, _KEY).split())[:200] or str(position)
        while uses[key]:
            uses[stem] += 1
            key = f"{stem} ({uses[stem]})"
        uses[key] += 1
        date, doubt = stated(_first(fields, _DATE), day_first)
        text, title = _first(fields, _TEXT), _first(fields, _TITLE)
        articles.append(Article(text, title, date, key=key, line=line, doubt=doubt))
    return articles
