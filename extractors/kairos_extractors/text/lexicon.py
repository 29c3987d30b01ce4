"""Reads a team's lexicon: trigger words for a type, and the patterns that fill its roles.

[Q678146]
en: shell/VERB, open fire
ru: обстрелять, обстрел
Attacker = subject:person|organization
Target = object, "on"
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from kairos_extractors.text.entity_types import entity_classes
from kairos_extractors.text.language import LANGUAGES, fold
from kairos_extractors.text.segmentation import folded_words
from kairos_kg.formats.files import json_text, read_bytes
from kairos_kg.model.errors import InputError

CASES = {"genitive": "gen", "dative": "dat", "instrumental": "ins"}
_RELATIONS = ("subject", "object", "possessor", *CASES)
_PARTS_OF_SPEECH = ("NOUN", "VERB", "ADJ")
_PROPBANK = re.compile(r"ARG(?:[0-5]|M-[A-Z]{3})")
_QUOTED = re.compile(r"""["“«„'‘](.+)["”»“'’]""")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_LONGEST_TRIGGER = 8
_MOST_LINES = 100_000


@dataclass(frozen=True)
class Pattern:
    """Where a filler stands: in a `relation` to the trigger, or behind a `preposition`."""

    relation: str = ""
    preposition: str = ""
    classes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Frame:
    """A type, as `EventMention.label` names it, and each role's patterns, best first."""

    label: str
    roles: tuple[tuple[str, Pattern], ...]


@dataclass(frozen=True)
class Entry:
    """A trigger: folded words of one language, and the part of speech that it must have, if any."""

    language: str
    words: tuple[str, ...]
    pos: str
    frame: Frame


@dataclass
class _Section:
    label: str
    line: int
    triggers: list[tuple[int, str, tuple[str, ...], str]] = field(default_factory=list)
    roles: list[tuple[str, Pattern]] = field(default_factory=list)


def lexicon_paths() -> list[Path]:
    """The files that $KAIROS_LEXICON names, parted as in $PATH."""
    return [Path(name) for name in os.environ.get("KAIROS_LEXICON", "").split(os.pathsep) if name]


def read_lexicon(*paths: Path) -> tuple[Entry, ...]:
    """The entries of all the files. One trigger cannot be given to two sections."""
    entries: list[Entry] = []
    owners: dict[tuple[str, tuple[str, ...]], dict[str, tuple[Frame, str]]] = {}
    for path in paths:
        for section in _sections(path):
            frame = Frame(section.label, tuple(section.roles))
            if not section.triggers:
                cause = f'[{section.label}] has no trigger; add a line such as "en: shell"'
                raise InputError(path, cause, section.line)
            for line, language, words, pos in section.triggers:
                known = owners.setdefault((language, words), {})
                for other_pos, (other, place) in known.items():
                    if other != frame and (pos == other_pos or not pos or not other_pos):
                        cause = f'"{" ".join(words)}" already belongs to [{other.label}] at {place}'
                        raise InputError(path, f"{cause}; keep one of the two", line)
                known[pos] = frame, f"{path.name}:{line}"
                entries.append(Entry(language, words, pos, frame))
    return tuple(entries)


def _sections(path: Path) -> list[_Section]:
    lines = json_text(read_bytes(path), path).splitlines()
    if len(lines) > _MOST_LINES:
        raise InputError(path, f"has more than the limit of {_MOST_LINES:,} lines; split it")
    sections: list[_Section] = []
    for number, written in enumerate(lines, 1):
        line = " ".join(_COMMENT.sub("", written.replace("\ufeff", "")).split())
        try:
            if line.startswith("["):
                sections.append(_Section(_label(line), number))
            elif line and not sections:
                raise ValueError("a type must come first, in brackets, such as [Q678146]")
            elif line:
                _add(sections[-1], line, number)
        except ValueError as error:
            raise InputError(path, str(error), number) from error
    if not sections:
        raise InputError(path, "is empty: a lexicon starts with a type, such as [Q678146]")
    return sections


def _label(line: str) -> str:
    if not (found := re.fullmatch(r"\[ ?([^\[\]]*\w[^\[\]]*?) ?\]", line)):
        raise ValueError("a type stands alone on its line, in brackets, such as [Q678146]")
    return found[1]


def _add(section: _Section, line: str, number: int) -> None:
    if not (found := re.fullmatch(r"([^:=]*?) ?([:=]) ?(.*)", line)) or not found[1]:
        raise ValueError('expected triggers, as in "en: shell", or a role, as in "Target = object"')
    name, mark, listed = found.groups()
    items = [item for item in map(str.strip, re.split("[,;]", listed)) if item]
    if not items:
        raise ValueError(f'nothing follows "{name}{mark}"')
    if name.lower() in LANGUAGES:
        section.triggers += [(number, name.lower(), *_trigger(i, name.lower())) for i in items]
    elif mark == ":":
        raise ValueError(
            f'"{name}" is none of the languages {", ".join(LANGUAGES)}; a role is followed by "="'
        )
    else:
        section.roles += [(name, _pattern(item)) for item in items]


def _trigger(item: str, language: str) -> tuple[tuple[str, ...], str]:
    written, mark, pos = map(str.strip, item.partition("/"))
    if mark:
        _check(pos.upper(), _PARTS_OF_SPEECH, "part of speech")
    quoted = _QUOTED.fullmatch(written)
    words = folded_words(quoted[1] if quoted else written, language)
    if not any(map(str.isalpha, "".join(words))):
        raise ValueError(f'the trigger "{item[:40]}" has no word')
    if len(words) > _LONGEST_TRIGGER:
        raise ValueError(f"a trigger has at most {_LONGEST_TRIGGER} words; part triggers by commas")
    return words, pos.upper()


def _pattern(item: str) -> Pattern:
    place, _, restriction = map(str.strip, item.partition(":"))
    classes = tuple(_classes(restriction))
    if quoted := _QUOTED.fullmatch(place):
        return Pattern(preposition=fold(quoted[1].strip()), classes=classes)
    if _PROPBANK.fullmatch(place.upper()):
        return Pattern(place.upper(), classes=classes)
    _check(place.lower(), _RELATIONS, "pattern", ', ARG0, ARGM-LOC, or a preposition such as "in"')
    return Pattern(place.lower(), classes=classes)


def _classes(restriction: str) -> Iterator[str]:
    for name in filter(None, map(str.strip, restriction.lower().split("|"))):
        _check(name, tuple(sorted(entity_classes())), "class of entity")
        yield name


def _check(value: str, known: tuple[str, ...], what: str, others: str = "") -> None:
    if value not in known:
        close = get_close_matches(value[:40], known, n=1)
        remedy = f"did you mean {close[0]}?" if close else f"use {', '.join(known)}{others}"
        raise ValueError(f'"{value[:40]}" is no {what}; {remedy}')
