"""SubRip and WebVTT files, and the text of a subtitle from any source."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from kairos_kg.formats.documents.article import MAX_CHARACTERS, text_of, too_long
from kairos_kg.formats.files import read_bytes
from kairos_kg.formats.media.metadata import one_line
from kairos_kg.model.errors import InputError

_CLOCK = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,](\d{1,3}))?"
_TIMING = re.compile(rf"{_CLOCK}\s*-->\s*{_CLOCK}(?:\s.*)?")
_MARKUP = re.compile(r"</?[a-zA-Z\d][^<>]*>|\{\\[^{}]*\}")
_ROLLING_SECONDS = 0.1


@dataclass(frozen=True)
class Cue:
    """`text` has a line for each line on the screen."""

    start: float
    end: float
    text: str


def read_subtitles(path: Path) -> list[Cue]:
    if len(text := text_of(read_bytes(path), path)) > MAX_CHARACTERS:
        raise too_long(path)
    if not (cues := tidied(_cues([line.strip() for line in text.splitlines()], path))):
        raise InputError(path, "has no subtitles: no text follows a line like 00:01.0 --> 00:04.0")
    return cues


def _cues(lines: list[str], path: Path) -> Iterator[Cue]:
    timed = [number for number, line in enumerate(lines) if "-->" in line and line[0].isdigit()]
    for number, following in zip(timed, [*timed[1:], len(lines)], strict=False):
        found = _TIMING.fullmatch(lines[number])
        if not found or (end := _second(found, 5)) < (start := _second(found, 1)):
            cause = "is not a start and a later end, like 00:00:01,000 --> 00:00:04,000"
            raise InputError(path, cause, number + 1)
        # After a blank line come notes and the next cue's name. Some editors leave out the blank.
        body, blank, _ = "\n".join(lines[number + 1 : following]).lstrip().partition("\n\n")
        if not blank and following < len(lines):
            body = re.sub(r"(?:^|\n)\d+\Z", "", body)
        yield Cue(start, end, body)


def _second(found: re.Match[str], first: int) -> float:
    hours, minutes, seconds, fraction = (found[first + n] or "0" for n in range(4))
    return round(int(hours) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}"), 3)


def tidied(cues: Iterable[Cue]) -> list[Cue]:
    """In order, on one line each, without markup or the lines that rolling captions repeat."""
    kept, shown, shown_until = [], set[str](), 0.0
    for cue in sorted(cues, key=lambda cue: cue.start):
        lines = [one_line(html.unescape(each)) for each in _MARKUP.sub("", cue.text).splitlines()]
        repeated = shown if cue.start - shown_until < _ROLLING_SECONDS else set()
        if text := " ".join(line for line in lines if line and line not in repeated):
            kept.append(replace(cue, text=text))
        shown, shown_until = set(lines), cue.end
    return kept
