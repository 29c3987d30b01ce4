"""What the reader knows of a language, from `languages/CODE.reading.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

LANGUAGES = ("en", "es", "ru", "uk")
_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u00ad])"
_FOLDED = str.maketrans("ё’‘ʼ`‐‑", "е''''--", "\u0301\u00ad")

Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Splitting:
    """A title never ends a sentence. Another abbreviation does, before one of the `openers`."""

    word: re.Pattern[str]
    title: re.Pattern[str]
    openers: frozenset[str]
    dashed_speech: bool


@dataclass(frozen=True)
class Language:
    """A language other than English. `words`, `cues`, `kin` and `cognates` go by part of speech,
    and `irregular` and `verb_endings` by verb form.
    """

    code: str
    analyser: str
    words: Mapping[str, Pairs]
    irregular: Mapping[str, Pairs]
    verb_endings: Mapping[str, Pairs]
    kin: Mapping[str, Pairs]
    cognates: Mapping[str, Pairs]
    letters: Mapping[int, str]
    spelling_rules: Pairs
    cues: Mapping[str, str]
    prefixes: Mapping[str, str]
    place_adjectives: str = ""
    enclitics: Mapping[str, str] = field(default_factory=dict)
    reflexive: str = ""
    until: str = ""
    marks_people: str = ""
    adjectives_follow: bool = False


def fold(word: str) -> str:
    """A word as the dictionaries list it: in small letters, with no stress mark.

    >>> fold("Ёлки"), fold("П’ять"), fold("Ки́ев"), fold("murio\\u0301")
    ('елки', "п'ять", 'киев', 'murió')
    """
    return unicodedata.normalize("NFC", word).lower().translate(_FOLDED) or word


def language_file(name: str) -> str:
    return (files(__package__) / "languages" / name).read_text(encoding="utf-8")


@cache
def _tables(language: str) -> Mapping[str, Any]:
    return tomllib.loads(language_file(f"{language}.reading.toml"))


@cache
def splitting_of(language: str) -> Splitting:
    table = _tables(language)["splitting"]
    titles, abbreviations = (
        "|".join(map(re.escape, sorted(table[name].split(), key=len, reverse=True)))
        for name in ("titles", "abbreviations")
    )
    word = rf"""
          (?:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]'’”]
        | (?:{titles}|{abbreviations})\.(?!\w)
        | (?:[^\W\d_]\.){{2,}} | {table["initial"]}
        | \d+(?:[.,:/]\d+)+
        | {table["word"].replace("LETTER", _LETTER)}
        | \.{{2,}} | -{{2,}} | `` | ''
        | [^\s\ufeff\u200b-\u200f]
    """
    return Splitting(
        re.compile(word, re.VERBOSE),
        re.compile(rf"(?:{titles})\.|{table['initial']}"),
        frozenset(table["openers"].split()),
        table.get("dashed_speech", False),
    )


@cache
def knowledge_of(code: str) -> Language:
    tables = _tables(code)
    spelling = tables.get("spelling", {})
    paired: dict[str, Any] = {
        name: {key: _pairs(listed) for key, listed in tables.get(name, {}).items()}
        for name in ("words", "irregular", "verb_endings", "kin", "cognates")
    }
    return Language(
        code,
        letters={ord(letter): latin for letter, latin in _pairs(spelling.get("letters", ""))},
        spelling_rules=tuple(map(tuple, spelling.get("rules", ()))),
        **paired,
        **tables["grammar"],
    )


def _pairs(listed: str) -> Pairs:
    """From "a=b, c=d"."""
    items = (" ".join(item.split()).partition("=") for item in listed.split(",") if item)
    return tuple((key, value) for key, _, value in items)
