"""One line of the news markup as nested phrases. training/news/README.md describes the markup."""

import re
from dataclasses import dataclass, field

ROLES = {
    "0": "ARG0", "1": "ARG1", "2": "ARG2", "3": "ARG3", "4": "ARG4", "S": "ARG1", "A": "ARG0",
    "C": "ARGM-CAU", "D": "ARGM-DIR", "G": "ARGM-GOL", "L": "ARGM-LOC", "M": "ARGM-MNR",
    "P": "ARGM-PRP", "T": "ARGM-TMP", "V": "ARGM-ADV",
}  # fmt: skip
KINDS = {
    "a": "abstract", "b": "object", "e": "event", "l": "place", "n": "animal",
    "o": "organization", "p": "person", "s": "substance", "t": "time",
}  # fmt: skip
_TOKEN = re.compile(
    rf"""
      \[(?P<function>[{"".join(ROLES)}&R]?)(?P<kind>[{"".join(KINDS)}]?)\s
    | (?P<word>\d+(?:[.,:]\d+)+|\w+(?:['’]\w+)*)
      (?:(?P<mark>[*\#^])(?P<status>[!>?]?)(?P<shared>[012]?))?(?![\w*\#^>])
    | (?P<other>\S)
    """,
    re.VERBOSE,
)
_PUNCTUATION = frozenset('.,:;«»"()—-%¿?')


@dataclass(frozen=True)
class Word:
    """`number` counts from the start of the document. `shared` is the role of a borrowed phrase."""

    number: int
    text: str
    mark: str = ""
    status: str = ""
    shared: str = ""

    @property
    def is_trigger(self) -> bool:
        return self.mark in {"*", "#"}


@dataclass(frozen=True)
class Phrase:
    """Its own words, and the phrases that hang on its head."""

    function: str = ""
    kind: str = ""
    words: list[Word] = field(default_factory=list)
    parts: list["Phrase"] = field(default_factory=list)

    @property
    def all_words(self) -> list[Word]:
        inner = [word for part in self.parts for word in part.all_words]
        return sorted([*self.words, *inner], key=lambda word: word.number)


def parse_sentence(markup: str, first_word: int) -> Phrase:
    """Raises ValueError with the cause if the markup is wrong."""
    opened = [Phrase()]
    number = first_word
    for token in _TOKEN.finditer(markup):
        phrase, near = opened[-1], markup[token.start() : token.start() + 20]
        if token["function"] is not None:
            opened.append(Phrase(token["function"], token["kind"]))
            phrase.parts.append(opened[-1])
        elif token[0] == "]":
            if len(opened) == 1:
                raise ValueError(f'the bracket at "{near}" closes nothing')
            opened.pop()
        elif token["word"] or token[0] in _PUNCTUATION:
            if token["mark"] and any(word.mark for word in phrase.words):
                raise ValueError(f'"{token[0]}" is a second head in its phrase')
            marks = (token[name] or "" for name in ("mark", "status", "shared"))
            phrase.words.append(Word(number, token["word"] or token[0], *marks))
            number += 1
        else:
            raise ValueError(f'"{near}" is neither a word nor a known label')
    if len(opened) > 1:
        raise ValueError("a bracket is not closed")
    return opened[0]
