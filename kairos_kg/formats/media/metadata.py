"""What a media file says of itself: a title, captions and a date."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from kairos_kg.formats.documents.dates import stated

_LONGEST = 5000
# What cameras and encoders write where a person wrote nothing.
_FILLER = re.compile(
    r"(?i)\S*|.*\bdigital camera|sony dsc|(?:created|made|encoded|processed) (?:with|by) .{0,40}"
)
# A device whose clock was never set starts from 1904 or 1970.
_UNSET = (None, datetime.date(1904, 1, 1), datetime.date(1970, 1, 1))


@dataclass(frozen=True)
class Metadata:
    """`date` is when it was taken. `created` is when the file was made, which may be far later."""

    title: str = ""
    captions: tuple[str, ...] = ()
    date: datetime.date | None = None
    created: datetime.date | None = None


def metadata(
    titles: Iterable[str], captions: Iterable[str], dates: Iterable[str], created: str = ""
) -> Metadata:
    """From a file's fields, the most trusted first. The title is a caption too."""
    title = _written(titles)[:1]
    every = dict.fromkeys(title + _written(captions))
    return Metadata("".join(title), tuple(every), _day(dates), _day([created]))


def one_line(text: str) -> str:
    """Soft hyphens and marks of direction can stand within a word, so they leave no space."""
    visible = (each for each in text if unicodedata.category(each) != "Cf")
    return " ".join("".join(each if each.isprintable() else " " for each in visible).split())


def _written(values: Iterable[str]) -> list[str]:
    lines = (one_line(value[:_LONGEST]) for value in values)
    return [line for line in lines if not _FILLER.fullmatch(line)]


def _day(values: Iterable[str]) -> datetime.date | None:
    days = (stated(re.sub(r"^(\d{4}):(\d\d):", r"\1-\2-", one_line(v[:40])))[0] for v in values)
    return next((day for day in days if day not in _UNSET), None)
