"""Finds short phrases, such as dates and amounts, by the patterns of a file in `languages/`.

That file sorts words into CLASSES, by lists, endings or digit shapes. A listed word with a capital
letter must be capitalised in the text. A pattern is a row of elements: `word`, `CLASS`,
`CLASS:FIELD` (keep its value under another name), `<part>`, `a|b` (either) and `a?` (optional).
`CLASS:OUTSIDE` at either end must be there but is no part of the phrase, and `FIELD=value` sets a
field without reading a word. NUMBER is any number, in digits or words. Patterns have no
repetition, so matching is linear. In a listed word, `ma{y|rch}` is short for both spellings.
A file that `extends` another adds to its tables.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any

_TOKEN = r"""
      (?:https?://|www\.)\S+
    | [0-9]{4}-[0-9]{2}-[0-9]{2}(?:T[0-9:]+Z?)? | [0-9]{1,2}-[0-9]{1,2}-[0-9]{4}
    | (?:%(number)s)
    | (?:%(word)s)(?:-[0-9]{1,3}(?![0-9]))?
    | ['’](?:s|ll|t|clock)\b
    | \n[^\S\n]*+\n
    | \S
"""
_LONGEST_NUMBER = 20  # in characters for digits, and in tokens for words

Fields = Mapping[str, str]
_Patterns = Mapping[str, Sequence[str]]
_Reading = tuple[str, str, int]  # a class, its value, and the token after it
_Element = tuple[str, str]  # a class or word, and the field that takes its value


@dataclass(frozen=True)
class Phrase:
    """Tokens `start` up to `stop`, the name of the pattern, and the values of its classes."""

    start: int
    stop: int
    kind: str
    fields: Fields


@dataclass
class _Node:
    kind: str = ""
    fixed: Fields = field(default_factory=dict)
    following: dict[str, dict[str, "_Node"]] = field(default_factory=dict)


@dataclass(frozen=True)
class _Entry:
    rest: list[str]
    capitalised: bool
    word_class: str
    value: str


class Grammar:
    """One language's words and patterns."""

    def __init__(self, language: str) -> None:
        data = _tables(language)
        self.token = re.compile(_TOKEN % data["tokens"], re.VERBOSE)
        self._letters = str.maketrans(data.get("letters", {}))
        self._thousands_mark = re.compile(data["thousands_mark"])
        self._decimal_mark: str = data["decimal_mark"]
        self.plus: str = data["words"]["AND"]
        self.and_joins_below: int | None = data.get("and_joins_below")
        self.long_scale: bool = data.get("long_scale", False)
        self.numerals = self._numbers(data["numerals"])
        self.scales = self._numbers(data["scales"])
        self.shapes = {name: re.compile(shape) for name, shape in data["shapes"].items()}
        self.endings = {name: re.compile(ending) for name, ending in data["endings"].items()}
        self.entries: dict[str, list[_Entry]] = {}
        valueless = {name: {"": listed} for name, listed in data["words"].items()}
        for name, values in (valueless | data["values"]).items():
            for value, listed in values.items():
                for written in _spellings(listed):
                    first, *rest = self._split(written)
                    entry = _Entry(rest, written[0].isupper(), name, value)
                    self.entries.setdefault(first, []).append(entry)
        self.patterns = {
            name: self._tree(data[name], data["parts"]) for name in ("times", "quantities")
        }
        self.openers = {name: self._openers(tree) for name, tree in self.patterns.items()}

    def plain(self, token: str) -> str:
        """In lower case, without the marks that writers are free to leave out."""
        if not self._letters:
            return token.lower()
        return unicodedata.normalize("NFC", token.lower()).translate(self._letters) or token

    def digits(self, token: str) -> str:
        """A number as Python writes it."""
        return str(self._thousands_mark.sub("", token).replace(self._decimal_mark, "."))

    def _split(self, written: str) -> list[str]:
        return [self.plain(token) for token in self.token.findall(written.lower())]

    def _numbers(self, table: Mapping[str, float]) -> dict[str, float]:
        return {self.plain(word): n for listed, n in table.items() for word in _spellings(listed)}

    def _tree(self, kinds: _Patterns, parts: _Patterns) -> _Node:
        root = _Node()
        for kind, patterns in kinds.items():
            for row in (row for pattern in patterns for row in self._rows(pattern, parts)):
                node = root
                for symbol, name in row:
                    if "=" not in symbol:
                        node = node.following.setdefault(symbol, {}).setdefault(name, _Node())
                if not node.kind:
                    node.kind = kind
                    node.fixed = dict(symbol.split("=") for symbol, _ in row if "=" in symbol)
        return root

    def _rows(self, pattern: str, parts: _Patterns) -> Iterator[list[_Element]]:
        """Every way to spell a pattern out."""

        def choices(element: str) -> Iterator[list[_Element]]:
            if element.endswith("?"):
                yield []
            for choice in element.removesuffix("?").split("|"):
                if choice.startswith("<"):
                    for inner in parts[choice[1:-1]]:
                        yield from self._rows(inner, parts)
                elif choice.isupper() or "=" in choice:
                    yield [(choice.split(":")[0], choice.split(":")[-1])]
                else:
                    yield [(word, "") for word in self._split(choice)]

        for chosen in product(*map(choices, pattern.split())):
            yield [element for choice in chosen for element in choice]

    def _openers(self, tree: _Node) -> frozenset[str]:
        """The words with which a pattern can start."""
        listed = (
            word
            for word, entries in self.entries.items()
            if any(entry.word_class in tree.following for entry in entries)
        )
        return frozenset([*listed, *tree.following, *self.numerals, *self.scales])


@cache
def grammar_of(language: str) -> Grammar:
    return Grammar(language)


def _tables(name: str) -> dict[str, Any]:
    source = files(__package__) / "languages" / f"{name}.toml"
    own = tomllib.loads(source.read_text(encoding="utf-8"))
    base = _tables(own["extends"]) if "extends" in own else {}
    tables = (key for key in own.keys() & base.keys() if isinstance(own[key], dict))
    return base | own | {key: base[key] | own[key] for key in tables}


def _spellings(listed: str) -> Iterator[str]:
    """Each word of a list, in each of its forms.

    >>> list(_spellings("hoy, un{|o|a}"))
    ['hoy', 'un', 'uno', 'una']
    """
    for written in re.split(r",\s+", listed):
        pieces = (piece.split("|") for piece in re.split(r"[{}]", written))
        yield from map("".join, product(*pieces))


class Tokens:
    """A text as a grammar sees it. A paragraph break is the token ¶."""

    def __init__(self, text: str, grammar: Grammar) -> None:
        self.grammar = grammar
        self.matches = list(grammar.token.finditer(text.replace("’", "'")))
        self.words = [grammar.plain(match[0]).strip() or "¶" for match in self.matches]
        self._readings: dict[int, list[_Reading]] = {}

    def phrases(self, patterns: str) -> list[Phrase]:
        """The phrases in text order. Where two overlap, the longer is kept."""
        tree, openers = self.grammar.patterns[patterns], self.grammar.openers[patterns]
        found = [
            phrase
            for start, word in enumerate(self.words)
            if (word in openers or word[0].isdigit()) and (phrase := self._longest(tree, start))
        ]
        taken: set[int] = set()
        kept = []
        for phrase in sorted(found, key=lambda phrase: phrase.start - phrase.stop):
            if taken.isdisjoint(range(phrase.start, phrase.stop)):
                taken.update(range(phrase.start, phrase.stop))
                kept.append(phrase)
        return sorted(kept, key=lambda phrase: phrase.start)

    def at(self, start: int, word_class: str) -> bool:
        """Whether a word or phrase of this class starts here."""
        if not 0 <= start < len(self.words):
            return False
        ending = self.grammar.endings.get(word_class)
        if ending and ending.fullmatch(self.matches[start][0]):
            return True
        return any(name == word_class for name, _, _ in self._read(start))

    def fills(self, start: int, stop: int, word_class: str) -> bool:
        """Whether these tokens are exactly one phrase of this class."""
        return any(name == word_class and end == stop for name, _, end in self._read(start))

    def before(self, stop: int, word_class: str) -> str | None:
        """The value of the phrase of this class that ends just before `stop`, if one does."""
        for start in range(max(stop - 3, 0), stop):
            for name, value, end in self._read(start):
                if name == word_class and end == stop:
                    return value
        return None

    def _longest(self, tree: _Node, start: int) -> Phrase | None:
        best, furthest = None, start
        paths: list[tuple[_Node, int, int, int, dict[str, str]]] = [(tree, start, start, start, {})]
        for node, position, first, last, fields in paths:
            if node.kind and position > furthest:
                best, furthest = Phrase(first, last, node.kind, {**fields, **node.fixed}), position
            for symbol, value, stop in self._read(position):
                if symbol not in node.following:
                    continue
                for name, child in node.following[symbol].items():
                    if name != "OUTSIDE":
                        kept = fields | {name: value} if name else fields
                        paths.append((child, stop, first, stop, kept))
                    elif first == last:
                        paths.append((child, stop, stop, stop, fields))
                    else:
                        paths.append((child, stop, first, last, fields))
        return best

    def _read(self, start: int) -> list[_Reading]:
        if (readings := self._readings.get(start)) is not None:
            return readings
        if start >= len(self.words):
            return []
        word, after, grammar = self.words[start], start + 1, self.grammar
        readings = [(word, "", after)]
        for entry in grammar.entries.get(word, ()):
            stop = after + len(entry.rest)
            if self.words[after:stop] == entry.rest and (
                not entry.capitalised or self.matches[start][0][0].isupper()
            ):
                readings.append((entry.word_class, entry.value, stop))
        if word[0].isdigit():
            readings += [(n, word, after) for n, s in grammar.shapes.items() if s.fullmatch(word)]
        if word[0].isdigit() or word in grammar.numerals or word in grammar.scales:
            readings += self._number(start)
        self._readings[start] = readings
        return readings

    def _number(self, start: int) -> list[_Reading]:
        """Read "4,000", "3.5 million" or "two hundred and twenty-one".

        `room` is what the next word must be less than: units follow tens, and tens hundreds.
        """
        numerals, scales = self.grammar.numerals, self.grammar.scales
        digits = self.grammar.digits(self.words[start])
        joiner = self.grammar.plus, self.grammar.and_joins_below
        total, group, room, stop = 0.0, 0.0, 100, start
        if len(digits) <= _LONGEST_NUMBER and re.fullmatch(r"[0-9]+(\.[0-9]+)?", digits):
            group, room, stop = float(digits), 0, start + 1
        for position in range(stop, min(start + _LONGEST_NUMBER, len(self.words))):
            word = self.words[position]
            if word in numerals and (numerals[word] < room or (room and not group)):
                group += numerals[word]
                room = 100 if numerals[word] >= 100 else 10 if numerals[word] >= 20 else 0
            elif self.grammar.long_scale and 0 < total < scales.get(word, 0):  # "dos mil millones"
                total, group, room = (total + group) * scales[word], 0, 100
            elif word in scales and (group or position == start):
                group, room = (group or 1) * scales[word], 100
                if scales[word] > 100:
                    total, group = total + group, 0
            elif position == stop and (word == "-" or (word, room) == joiner):
                continue
            else:
                break
            stop = position + 1
        return [("NUMBER", f"{total + group:.15g}", stop)] if stop > start else []

    def is_year(self, position: int) -> bool:
        """Whether a lone number such as 2000 is a year here, rather than a count."""
        if not self.at(position, "YEAR") or self.at(position + 1, "COUNTED"):
            return False
        number = int(self.words[position])
        if number >= 1900 and number % 100:
            return True
        counts = self.at(position + 1, "PLURAL") and number % 100 == 0
        if self.at(position - 1, "TIME_CUE"):
            return not counts or (number == 2000 and self.at(position - 1, "DETERMINER"))
        return number == 2000 and not counts and self.before(position, "BOUND") is None
