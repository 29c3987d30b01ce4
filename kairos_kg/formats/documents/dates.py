"""A document's own date, from a metadata value or a dateline. Nothing here reads the clock."""

import datetime
import re
import tomllib
from contextlib import suppress
from importlib.resources import files

from kairos_kg.formats.documents.language import language_of

_WORDS = tomllib.loads((files(__package__) / "date_words.toml").read_text("utf-8")).values()
_DAY_FIRST = frozenset({"es", "ru", "uk"})


def _any(*kinds: str) -> str:
    """A pattern for the words of these kinds, in any language."""
    return f"(?i:{'|'.join(words[kind] for words in _WORDS for kind in kinds if kind in words)})"


_NUMBERS = {
    name: number
    for words in _WORDS
    for number, names in enumerate(words["months"].split(","), 1)
    for name in names.split()
}
_MONTH = rf"(?P<month>{'|'.join(_NUMBERS)})\b\.?"
_DAY = rf"(?P<day>\d\d?){_any('after_day')}?"
_YEAR = r"(?P<year>\d{4})(?!\d)"
_OF = rf"(?:\s+{_any('of')})?"
_DATES = [
    re.compile(rf"(?<![^\W_]){pattern}(?:\s?{_any('after_year')})?", re.IGNORECASE)
    for pattern in (
        rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)",
        rf"{_MONTH}\s*{_DAY}(?:,\s*|{_OF}\s+){_YEAR}",
        rf"{_DAY}{_OF}[-/\s]+{_MONTH}{_OF}[-/,\s]+{_YEAR}",
        rf"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.]{_YEAR}",
    )
]
_WEEKDAY = rf"(?:{_any('weekday')}\b[.,]*\s*)?"
_LABEL = rf"(?:{_any('published', 'updated')}\s*:?\s*)?"
_UPDATED = re.compile(_any("updated"))
# A place or a byline: capitalised words, up to a mark that parts them from the date.
_NAMES = (
    r"(?:(?:[^\W\da-zа-яіїєґ_][\w.'’/-]*+|by|and|del?|es|al|da)[,:]?\s*+){1,8}(?:\([^()]*\)\s*)?"
)
_BEFORE = re.compile(
    rf"[\W_]*+(?:{_NAMES}(?<=[,)]\s)|.*[|·•–—-]\s+|{_NAMES}\()?{_LABEL}(?:\d\d?:\d\d,?\s)?{_WEEKDAY}"
)
_CLOCK = (
    rf"(?:[\s.,T|·-]*(?:{_any('at')}\s+)?\d\d?[:.]\d\d[\d:.+\s-]*+"
    r"(?i:[ap]\.?\s?m\.?|h\b)?\s*(?:[A-ZА-Я]{1,4}\b|мск)?)?"
)
_AGENCY = r"(?:\([^()]*\)|/\w+/)"
_AFTER = re.compile(rf"{_CLOCK}[\s.,)*_\]]*+(?:{_AGENCY}\..*|(?:{_AGENCY}\s*)?(?:[-–—|·•:].*)?)")
_HEAD_LINES = 12
_HEAD_WIDTH = 160  # a longer line is a paragraph, and the last place for a dateline


def parse_date(written: str, day_first: bool | None = None) -> datetime.date:
    """The calendar day that a metadata value gives, in its own time zone.

    Raises ValueError with the cause, also for 01/02/2024 unless `day_first` settles it.
    """
    written = written.strip()
    if re.fullmatch(r"\d{9,10}(\.\d*)?|\d{12,13}", written):  # Unix time, or the same in ms
        seconds = float(written) / (1000 if float(written) > 1e10 else 1)
        return datetime.datetime.fromtimestamp(seconds, datetime.UTC).date()
    if compact := re.fullmatch(r"(\d{4})(\d\d)(\d\d)(?:T.*|\d{6}.*)?", written):
        written = "-".join(compact.groups())
    if not (found := _first_date(written)):
        raise ValueError("is not a date with a day, a month and a four-digit year")
    return _day_of(found, day_first)


def is_day_first(written: str) -> bool | None:
    """Whether a date in numbers starts with its day; None if it does not show."""
    found = _first_date(written)
    if not found or "first" not in found.groupdict():
        return None
    return True if int(found["first"]) > 12 else False if int(found["second"]) > 12 else None


def stated(written: str, day_first: bool | None = None) -> tuple[datetime.date | None, str]:
    """The date in a metadata value, or else why a value that is there was not used."""
    if written.strip().lower() in {"", "n/a", "na", "null", "none", "unknown"}:
        return None, ""
    try:
        return parse_date(written, day_first), ""
    except ValueError as error:
        return (
            None,
            f"the date {written[:40]!r} {error}, so it was not used; write it as YYYY-MM-DD",
        )


def dateline(text: str) -> tuple[datetime.date | None, str]:
    """The date that stands alone near the top, or in "LAGOS, March 3, 2019 (Agency) -"."""
    lines = [line.strip() for line in text.lstrip()[:4000].splitlines() if line.strip()]
    candidates = []
    for whole in lines[:_HEAD_LINES]:
        line = " ".join(whole.split())[:_HEAD_WIDTH]
        found = _first_date(line)
        opens = found and _BEFORE.fullmatch(line, 0, found.start())
        if found and opens and _AFTER.fullmatch(line, found.end()):
            candidates.append((bool(_UPDATED.search(line, 0, found.start())), found[0]))
        if len(line) == _HEAD_WIDTH or (line.endswith(".") and len(line.split()) > 8):
            break
    if not candidates:
        return None, ""
    written = min(candidates, key=lambda pair: pair[0])[1]
    date, doubt = stated(written)
    return stated(written, True) if doubt and language_of(text) in _DAY_FIRST else (date, doubt)


def _first_date(text: str) -> re.Match[str] | None:
    found = (match for pattern in _DATES if (match := pattern.search(text, 0, _HEAD_WIDTH)))
    return min(found, key=re.Match.start, default=None)


def _day_of(found: re.Match[str], day_first: bool | None) -> datetime.date:
    if "first" in found.groupdict():
        month, day = int(found["first"]), int(found["second"])
        if month != day and max(month, day) <= 12 and day_first is None:
            raise ValueError("could have its day or its month first")
        if month > 12 or (day_first and day <= 12):
            month, day = day, month
    else:
        written = found["month"].casefold()
        month = int(written) if written.isdigit() else _NUMBERS.get(written, 0)
        day = int(found["day"])
    with suppress(ValueError):
        return datetime.date(int(found["year"]), month, day)
    raise ValueError("is not in the calendar")
