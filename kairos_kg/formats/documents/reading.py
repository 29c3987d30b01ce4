"""Chooses a file's reader, and settles each document's name, title, date and language."""

import datetime
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from kairos_kg.formats.documents.article import BAD_BYTE, MAX_CHARACTERS, Article, too_long
from kairos_kg.formats.documents.dates import dateline
from kairos_kg.formats.documents.language import language_of
from kairos_kg.formats.documents.ldc import LTF, RSD, ldc_name, read_ltf, read_rsd
from kairos_kg.formats.documents.plain import read_markdown, read_text
from kairos_kg.formats.documents.records import read_json_lines, read_table
from kairos_kg.formats.files import read_bytes
from kairos_kg.formats.media.files import MEDIA_TYPES, check_name
from kairos_kg.model.errors import InputError
from kairos_kg.model.evidence import Document

_Reader = Callable[[Path, bytes], Sequence[Article | InputError]]


def _read_html(path: Path, data: bytes) -> list[Article]:
    from kairos_kg.formats.documents.html import read_html

    return read_html(path, data)


def _read_pdf(path: Path, data: bytes) -> list[Article]:
    from kairos_kg.formats.documents.pdf import read_pdf

    return read_pdf(path, data)


def _read_word(path: Path, data: bytes) -> list[Article]:
    from kairos_kg.formats.documents.word import read_word

    return read_word(path, data)


_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_FORMATS: dict[tuple[str, ...], tuple[str, _Reader]] = {
    (RSD,): ("text/plain", read_rsd),
    (LTF,): ("application/xml", read_ltf),
    (".txt", ".text"): ("text/plain", read_text),
    (".md", ".markdown"): ("text/markdown", read_markdown),
    (".html", ".htm", ".xhtml"): ("text/html", _read_html),
    (".pdf",): ("application/pdf", _read_pdf),
    (".docx",): (_WORD, _read_word),
    (".jsonl", ".ndjson"): ("application/jsonl", read_json_lines),
    (".csv",): ("text/csv", read_table),
    (".tsv",): ("text/tab-separated-values", read_table),
}
SUFFIXES = tuple(suffix for suffixes in _FORMATS for suffix in suffixes)
_GRAPH_KEY = re.compile(rb'"(?:sdfVersion|ceID|instances)"\s*:')
_LONGEST_TITLE = 200


@dataclass(frozen=True)
class Reading:
    """`failures` are records that could not be read. `warnings` name dates that were not used."""

    documents: tuple[Document, ...]
    failures: tuple[InputError, ...] = ()
    warnings: tuple[InputError, ...] = ()


def is_document(path: Path) -> bool:
    """Whether a file's name says that it holds articles. JSON Lines may hold graphs instead."""
    found = _format(path)
    if found and found[1] is read_json_lines and path.is_file():
        try:
            with path.open("rb") as file:
                return not _GRAPH_KEY.search(file.read(65536))
        except OSError:  # reading it will name the cause
            return True
    return found is not None


def read_documents(
    path: Path,
    name: str | None = None,
    data: bytes | None = None,
    default_date: datetime.date | None = None,
) -> Reading:
    """The documents of one file. Raises InputError if it gives none.

    `name` is the file's name in its case, and `data` its bytes, if they have been read already.
    """
    if not (found := _format(path)):
        endings = ", ".join((*SUFFIXES, *MEDIA_TYPES))
        raise InputError(path, f"is not a document; the endings read are {endings}")
    media_type, reader = found
    name = ldc_name(path.name if name is None else name)
    check_name(path, name)
    if not (data := read_bytes(path) if data is None else data).strip():
        raise InputError(path, "is empty")
    documents, failures, warnings = [], [], []
    for article in reader(path, data):
        if isinstance(article, InputError):
            failures.append(article)
        elif len(article.text) > MAX_CHARACTERS:
            failures.append(too_long(path, article.line))
        elif BAD_BYTE.search(article.text + article.title + article.key):
            failures.append(InputError(path, "is not Unicode text; save it as UTF-8", article.line))
        elif not re.search(r"[^\W\d_]", article.text):
            failures.append(InputError(path, "is empty: it has no words", article.line))
        else:
            date, doubt = (article.date, "") if article.date else dateline(article.text)
            if doubt := article.doubt or doubt:
                warnings.append(InputError(path, doubt, article.line))
            document = Document(
                name=f"{name}#{article.key}" if article.key else name,
                text=article.text,
                media_type=media_type,
                title=" ".join((article.title or _headline(article.text)).split()),
                date=date or default_date or article.created,
                language=language_of(article.text),
            )
            documents.append(document)
    if not documents:
        raise failures[0] if failures else InputError(path, "is empty: it has no records")
    return Reading(tuple(documents), tuple(failures), tuple(warnings))


def _format(path: Path) -> tuple[str, _Reader] | None:
    name = path.name.lower() if path.suffix else ".txt"
    return next((found for suffixes, found in _FORMATS.items() if name.endswith(suffixes)), None)


def _headline(text: str) -> str:
    """The first line, if it is short and is neither a sentence, part of one, nor a date."""
    lines = filter(None, (line.strip() for line in text.lstrip()[:2000].splitlines()))
    first, second = next(lines, ""), next(lines, "")
    if any(dateline(first)) and len(first.split()) < 8:
        first, second = second, next(lines, "")
    sentence = re.search(r"\w\w[.,;:][\"”]?$", first) or second[:1].islower()
    return first if second and len(first) <= _LONGEST_TITLE and not sentence else ""
