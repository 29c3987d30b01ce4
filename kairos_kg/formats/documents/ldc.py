"""LDC's source data: raw text (RSD), its segmented form (LTF), and parent_children.tab."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path, PurePosixPath

from kairos_kg.formats.documents.article import (
    MAX_CHARACTERS,
    Article,
    check_count,
    text_of,
    too_long,
)
from kairos_kg.formats.documents.dates import stated
from kairos_kg.formats.files import read_bytes
from kairos_kg.model.errors import InputError

LTF, RSD, TABLE = ".ltf.xml", ".rsd.txt", "parent_children.tab"
_MOST_TAGS = 3_000_000  # two for each token of the longest document, and some
_LEVELS = 4  # a package has data/ltf/ltf/X.ltf.xml and docs/parent_children.tab


def ldc_name(name: str) -> str:
    """The name that an LTF file and its RSD share; any other name is its own.

    >>> ldc_name("data/ltf/K01.ltf.xml"), ldc_name("data/rsd/K01.rsd.txt")
    ('data/K01', 'data/K01')
    """
    if not name.lower().endswith((LTF, RSD)):
        return name
    *folders, uid = PurePosixPath(name).parts
    return str(PurePosixPath(*(f for f in folders if f not in {"ltf", "rsd"}), uid[: -len(LTF)]))


def read_rsd(path: Path, data: bytes) -> list[Article]:
    return [_dated(text_of(data, path), path)]


def read_ltf(path: Path, data: bytes) -> list[Article]:
    """Rebuild the raw text, with each segment at its own offset and line ends between them."""
    from defusedxml import DefusedXmlException, ElementTree

    check_count(data.count(b"<"), _MOST_TAGS, "tags", path)
    try:
        root = ElementTree.fromstring(data)
    except DefusedXmlException as error:
        raise InputError(path, "declares XML entities, which are refused; remove them") from error
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(path, f"is broken XML: {error}") from error
    if len(root.findall("DOC")) > 1:
        raise InputError(path, "holds several DOC elements; give each its own file")
    pieces: list[str] = []
    size = 0
    for segment in root.iter("SEG"):
        written, text = segment.get("start_char", "").strip(), segment.findtext("ORIGINAL_TEXT")
        if text is None or not written.isdecimal() or _offset(written) < size:
            cause = "needs an ORIGINAL_TEXT, and a start_char past the segment before it"
            raise InputError(path, f"segment {segment.get('id')} {cause}")
        if (start := _offset(written)) > MAX_CHARACTERS:
            raise too_long(path)
        pieces += "\n" * (start - size), text
        size = start + len(text)
    return [_dated("".join(pieces), path)]


def _offset(digits: str) -> int:
    """Twelve digits are past any limit, and thousands are more than `int` takes."""
    return int(digits.lstrip("0")[:12] or 0)


def _dated(text: str, path: Path) -> Article:
    folders = path.resolve().parents[:_LEVELS]
    tables = (folder / inner / TABLE for folder in folders for inner in ("", "docs"))
    if not (table := next(filter(Path.is_file, tables), None)):
        return Article(text)
    status = table.stat()
    dates = _content_dates(table, (status.st_mtime_ns, status.st_size))
    date, doubt = stated(dates.get(ldc_name(path.name), ""))
    return Article(text, date=date, doubt=doubt)


@lru_cache(maxsize=4)
def _content_dates(table: Path, _version: tuple[int, int]) -> Mapping[str, str]:
    """By child id, or else by parent id. A package's thousands of files share one table."""
    lines = filter(str.strip, text_of(read_bytes(table), table).splitlines())
    header, *rows = [[cell.strip() for cell in line.split("\t")] for line in lines] or [[]]
    header = [name.lower() for name in header]
    if "child_uid" not in header:
        raise InputError(table, "has no child_uid column; restore its header row")
    records = [dict(zip(header, row, strict=False)) for row in rows]
    return {
        record[uid]: record["content_date"]
        for uid in ("parent_uid", "child_uid")
        for record in records
        if uid in record and record.get("content_date", "n/a") != "n/a"
    }
