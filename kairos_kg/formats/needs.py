"""Reads a statement of information need, as an analyst types it.

>>> need = parse_need('?town = Dovrin\\nevent: attack\\n  agent: ?who\\n  place: ?town', "need")
>>> [(slot.role, slot.term) for slot in need.frames[0].slots]
[('agent', '?who'), ('place', '?town')]
"""

import re
import unicodedata
from dataclasses import replace
from pathlib import Path

from kairos_kg.formats.documents.article import text_of
from kairos_kg.formats.files import read_bytes
from kairos_kg.model.errors import InputError
from kairos_kg.model.needs import EntryPoint, Frame, Need, Slot

MAX_CHARACTERS = 100_000
MAX_FRAMES = 20
_FORMS = 'write "?name = a known entity", "event: KIND", "relation: KIND" or "ROLE: ?variable"'
_COMMENT = re.compile(r'("[^"]*")|(?:^|\s)#.*')
_ENTRY = re.compile(r"(\?[^=:]*?) ?=(.*)")
_FRAME = re.compile(r"(?i)(event|relation)(?: ?:| |$)(.*)")
_VARIABLE = re.compile(r"\?\w[\w-]*")
_ITEM = re.compile(r' ?(?:"([^"]*)"|([^",|]*?)) ?(?:[,|]|$)')
_QUOTES = str.maketrans(dict.fromkeys("“”„«»", '"'))
_ENDS = ("subject", "object")


def read_need(path: Path) -> Need:
    return parse_need(text_of(read_bytes(path), path), str(path))


def parse_need(text: str, file: str) -> Need:
    """Indentation, blank lines, the case of keywords and what follows a # do not matter."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(file, f"is longer than the limit of {MAX_CHARACTERS:,} characters")
    entries: dict[str, EntryPoint] = {}
    frames: list[Frame] = []
    for number, written in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = unicodedata.normalize("NFC", written).translate(_QUOTES)
        line = " ".join(_COMMENT.sub(lambda found: found[1] or "", line).split())
        try:
            if line:
                _add(line, number, entries, frames)
        except ValueError as error:
            raise InputError(file, str(error), number) from None
    need = Need(file, tuple(entries.values()), tuple(frames))
    _check(need)
    return need


def _add(line: str, number: int, entries: dict[str, EntryPoint], frames: list[Frame]) -> None:
    if found := _ENTRY.fullmatch(line):
        variable, names = _variable(found[1]), _items(found[2])
        if variable in entries:
            raise ValueError(f"{variable} is already given on line {entries[variable].line}")
        if not names or any(name.startswith("?") for name in names):
            raise ValueError(f"{variable} needs a name after the =, as in {variable} = Dovrin")
        entries[variable] = EntryPoint(variable, names, number)
    elif found := _FRAME.fullmatch(line):
        kinds = _items(found[2])
        if len(frames) == MAX_FRAMES:
            raise ValueError(
                f"there are more frames than the limit of {MAX_FRAMES}; split the need"
            )
        if not kinds or any(re.search(r"[?=]|: ", kind) for kind in kinds):
            raise ValueError(
                f'"{found[1]}:" needs a kind, or "any", and its roles go on the lines below it'
            )
        kinds = () if "any" in map(str.lower, kinds) else kinds
        frames.append(Frame(found[1].lower() == "relation", kinds, (), number))
    else:
        slot = _slot(line, number)
        if not frames:
            raise ValueError(
                f'the role "{slot.role}" comes before any "event:" or "relation:" line'
            )
        if frames[-1].is_relation and slot.role not in _ENDS:
            raise ValueError(f'a relation has a "subject" and an "object", and no "{slot.role}"')
        frames[-1] = replace(frames[-1], slots=(*frames[-1].slots, slot))


def _slot(line: str, number: int) -> Slot:
    role, colon, term = (each.strip() for each in line.partition(":"))
    if not (colon and re.fullmatch(r"\w[\w -]*", role)):
        raise ValueError(f'cannot read "{line[:60]}"; {_FORMS}')
    if term.startswith("?"):
        return Slot(role.lower(), _variable(term), number)
    if len(names := _items(term)) != 1:
        cause = "several names; give them to an entry point" if names else "nothing after the colon"
        raise ValueError(f'the role "{role}" has {cause}; it takes one ?variable or one name')
    return Slot(role.lower(), names[0], number)


def _variable(written: str) -> str:
    if not _VARIABLE.fullmatch(written):
        raise ValueError(f'"{written}" is no variable; a variable is ? and one word, as in ?who')
    return written.lower()


def _items(written: str) -> tuple[str, ...]:
    """Parted by commas or bars. A name with a comma in it is quoted."""
    items, at = [], 0
    while at < len(written):
        if not (found := _ITEM.match(written, at)):
            raise ValueError(f"a quotation mark is unclosed or misplaced in {written.strip()[:60]}")
        items.append((found[1] or found[2] or "").strip())
        at = found.end()
    return tuple(filter(None, items))


def _check(need: Need) -> None:
    if not need.frames:
        raise InputError(need.file, 'asks for nothing; add a line such as "event: attack"')
    used = {slot.term for frame in need.frames for slot in frame.slots}
    for entry in (each for each in need.entry_points if each.variable not in used):
        cause = f'no role uses {entry.variable}; add one, as in "place: {entry.variable}"'
        raise InputError(need.file, cause, entry.line)
    for frame in (each for each in need.frames if each.is_relation):
        if sorted(slot.role for slot in frame.slots) != sorted(_ENDS):
            cause = 'a relation needs one "subject:" line and one "object:" line'
            raise InputError(need.file, cause, frame.line)
