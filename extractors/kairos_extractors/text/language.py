"""What the reader knows of a language, from `languages/CODE.reading.toml`."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

LANGUAGES = ("en", "es", "ru", "uk")
_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u00ad])"


@dataclass(frozen=True)
class Splitting:
    """A title never ends a sentence. Another abbreviation does, before one of the `openers`."""

    word: re.Pattern[str]
    title: re.Pattern[str]
    openers: frozenset[str]
    dashed_speech: bool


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
