"""The lines of a .ann file, checked against each other and against the text."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from kairos_kg.formats.documents.article import MAX_RECORDS, check_lines
from kairos_kg.model.errors import InputError
from kairos_kg.model.evidence import Span

# A span that crosses one of these is written in pieces, as a line of the file cannot hold it.
BREAK = re.compile(r"[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")

_RANGE = r"\d{1,12} +\d{1,12}"
_SHAPES = {
    "T": (rf"(\S+) +({_RANGE}(?: *; *{_RANGE})*)(?:\s(.*))?", "T1<tab>Person 0 5<tab>Alice"),
    "E": (r"([^\s:]+)(:\S+(?:\s+[^\s:]+:\S+)*)()", "E1<tab>Attack:T2 Attacker:T1"),
    "R": (r"(\S+)((?:\s+[^\s:]+:\S+){2})(?:\s(.*))?", "R1<tab>Before Arg1:E1 Arg2:E2"),
    "A": (r"(\S+)\s+(\S+)(?:\s+(.*))?", "A1<tab>Negated E1"),
    "N": (r"(\S+)\s+(\S+)\s+(\S+:\S+)(?:\s.*)?", "N1<tab>Reference E1 kairos:42<tab>name"),
    "#": (r"(\S+)\s+(\S+)(?:\s+(.*))?", "#1<tab>AnnotatorNotes T1<tab>a note"),
    "*": (r"(\S+)((?:\s+\S+)+)()", "*<tab>Coreference T1 T2"),
}


@dataclass(frozen=True)
class Line:
    """`targets` are (role, id) pairs; an event's first is its trigger.

    `value` is a span's words, an attribute's value, a normalisation's reference or a note.
    """

    number: int
    id: str
    type: str
    targets: tuple[tuple[str, str], ...] = ()
    pieces: tuple[Span, ...] = ()
    value: str = ""

    @property
    def kind(self) -> str:
        return "A" if self.id[0] == "M" else self.id[0]  # M is the older mark of an attribute

    @property
    def ids(self) -> list[str]:
        return [target for _, target in self.targets]


def read_lines(source: str, text: str, path: Path) -> list[Line]:
    """The lines of `source`, with their spans placed in `text`."""
    check_lines(source, MAX_RECORDS, path)
    numbered = enumerate(re.split(r"\r\n?|\n", source), 1)
    lines = [_line(number, row.strip(), path) for number, row in numbered if row.strip()]
    known: dict[str, Line] = {}
    for line in lines:
        if line.kind in "TER" and known.setdefault(line.id, line) is not line:
            cause = f"{line.id} is also the id of line {known[line.id].number}; renumber it"
            raise InputError(path, cause, line.number)
    for line in lines:
        # brat keeps the status of a whole document as a note on no annotation.
        missing = [] if line.kind == "#" else [id_ for id_ in line.ids if id_ not in known]
        if missing:
            raise InputError(path, f"{missing[0]} is not defined in this file", line.number)
        if line.kind == "E" and known[line.ids[0]].kind != "T":
            raise InputError(path, f"the trigger {line.ids[0]} must be a T line", line.number)
    return _placed(lines, text, path)


def _line(number: int, row: str, path: Path) -> Line:
    id_, *rest = row.split(maxsplit=1)
    kind = Line(number, id_, "").kind
    if kind not in _SHAPES:
        raise InputError(path, f"a line must start with one of {' '.join(_SHAPES)}", number)
    shape, example = _SHAPES[kind]
    if not (found := re.fullmatch(shape, "".join(rest))):
        raise InputError(path, f'cannot be read; it should be like "{example}"', number)
    name, middle, value = found.groups("")
    if kind == "T":
        pieces = sorted(Span(*map(int, piece.split())) for piece in middle.split(";"))
        return Line(number, id_, name, pieces=tuple(pieces), value=value)
    targets = [(role, target) for role, _, target in (t.rpartition(":") for t in middle.split())]
    return Line(number, id_, name, tuple(targets), value=value)


def _placed(lines: list[Line], text: str, path: Path) -> list[Line]:
    """Use the way of counting under which every span has the words that its line quotes."""
    wrong = []
    for place in _countings(text):
        placed = [
            replace(line, pieces=tuple(Span(*map(place, piece)) for piece in line.pieces))
            for line in lines
        ]
        misfit = next((line for line in placed if line.pieces and not _fits(line, text)), None)
        if misfit is None:
            return [replace(line, pieces=_mended(line.pieces, text)) for line in placed]
        wrong.append(misfit)
    line = max(wrong, key=lambda misfit: misfit.number)
    there = " ".join(piece.of(text) for piece in line.pieces)
    cause = f"{line.id} quotes {line.value[:60]!r}, but the text there is {there[:60]!r}"
    raise InputError(path, f"{cause}; restore the .txt that was annotated", line.number)


def _countings(text: str) -> Iterator[Callable[[int], int]]:
    """Tools differ on whether a byte-order mark is a character, and CRLF one or two."""
    ends = [found.start() - seen for seen, found in enumerate(re.finditer("\r\n", text))]
    yield lambda offset: offset
    yield lambda offset: offset - 1
    yield lambda offset: offset + bisect_left(ends, offset)
    yield lambda offset: offset - 1 + bisect_left(ends, offset - 1)


def _fits(line: Line, text: str) -> bool:
    if not all(0 <= start < end <= len(text) for start, end in line.pieces):
        return False
    words = [word for piece in line.pieces for word in piece.of(text).split()]
    # Pieces may be quoted in the order in which they were marked.
    return not line.value or sorted(words) == sorted(line.value.split())


def _mended(pieces: tuple[Span, ...], text: str) -> tuple[Span, ...]:
    """Join the pieces that only a line break parts."""
    whole = list(pieces[:1])
    for piece in pieces[1:]:
        gap = text[whole[-1].end : piece.start]
        if gap.isspace() and BREAK.search(gap):
            whole[-1] = Span(whole[-1].start, piece.end)
        else:
            whole.append(piece)
    return tuple(whole)


def by_target(lines: list[Line], kinds: str) -> Mapping[str, list[Line]]:
    """The lines of these kinds, under the id of what they are about."""
    about: dict[str, list[Line]] = {}
    for line in lines:
        if line.kind in kinds:
            about.setdefault(line.ids[0], []).append(line)
    return about
