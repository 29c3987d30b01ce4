"""A language's small words, glossary and well-known names, in one place to look words up."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from babel import Locale

from kairos_extractors.text.foreign.morphology import analyses
from kairos_extractors.text.foreign.word import Kind
from kairos_extractors.text.language import LANGUAGES, fold, knowledge_of, language_file
from kairos_extractors.text.segmentation import folded_words

_CONTENT = frozenset({"NOUN", "VERB", "ADJ", "ADV"})
_BODIES = frozenset({"EU", "UN"})
_NO_PLACES = frozenset({"001", "EZ", "QO", "XA", "XB", "ZZ"})


@dataclass(frozen=True)
class Entry:
    """`senses` are English, commonest first. A preposition's `cases` are those that it governs.

    `named` is the class of entity that a name is of.
    """

    words: tuple[str, ...]
    kind: Kind
    pos: str
    senses: tuple[str, ...]
    cases: frozenset[str] = frozenset()
    acronym: bool = False
    named: str = ""


class Dictionary:
    """`single` has the entries of one word, by that word. Earlier entries take precedence."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.single: dict[str, list[Entry]] = defaultdict(list)
        self._phrases: dict[str, list[Entry]] = defaultdict(list)
        for entry in (*_small_words(code), *_names(code), *_calendar(code), *glossary(code)):
            if len(entry.words) == 1:
                self.single[entry.words[0]].append(entry)
            else:
                for key in sorted(self._keys(entry, 0)):
                    self._phrases[key].append(entry)
        self.single = dict(self.single)

    def listed(self, word: str, kind: Kind) -> list[Entry]:
        return [entry for entry in self.single.get(word, ()) if entry.kind is kind]

    def phrases_at(self, words: Sequence[str], start: int, stop: int) -> list[Entry]:
        """The entries of several words that folded `words` open with at `start`, longest first."""
        keys = sorted(self._lemmas(words[start]))
        entries = dict.fromkeys(entry for key in keys for entry in self._phrases.get(key, ()))
        found = [
            entry
            for entry in entries
            if start + len(entry.words) <= stop
            and all(self._fits(entry, n, words[start + n]) for n in range(len(entry.words)))
        ]
        return sorted(found, key=lambda entry: (-len(entry.words), entry.kind is Kind.COMMON))

    def _fits(self, entry: Entry, place: int, word: str) -> bool:
        if word == entry.words[place]:
            return True
        return _inflects(entry, place) and bool(self._keys(entry, place) & self._lemmas(word))

    def _keys(self, entry: Entry, place: int) -> set[str]:
        word = entry.words[place]
        return {word, analyses(word, self.code)[0].lemma} if _inflects(entry, place) else {word}

    def _lemmas(self, word: str) -> set[str]:
        return {word, *(analysis.lemma for analysis in analyses(word, self.code))}


def _inflects(entry: Entry, place: int) -> bool:
    """Set phrases such as "не менее" never change, nor do the small words within others."""
    fixed = entry.pos in {"ADP", "ADV", "CCONJ", "SCONJ", "PART"}
    return not fixed and (len(entry.words[place]) > 2 or (entry.pos, place) == ("AUX", 0))


@cache
def dictionary_of(code: str) -> Dictionary:
    return Dictionary(code)


def _small_words(code: str) -> Iterator[Entry]:
    for pos, pairs in knowledge_of(code).words.items():
        for key, english in pairs:
            written, *cases = key.split("+")
            yield Entry(folded_words(written, code), Kind.SMALL, pos, (english,), frozenset(cases))


@cache
def glossary(code: str) -> tuple[Entry, ...]:
    rows = (line.split("\t") for line in language_file(f"{code}.glossary.tsv").splitlines())
    return tuple(
        Entry(folded_words(written, code), kind, pos, tuple(senses.split("|")))
        for written, pos, senses in rows
        for kind in [
            Kind.COMMON if pos in _CONTENT else Kind.NAME if pos == "PROPN" else Kind.SMALL
        ]
    )


def _calendar(code: str) -> Iterator[Entry]:
    own, english = Locale(code), Locale("en")
    for names, others in ((own.months, english.months), (own.days, english.days)):
        for number, name in names["stand-alone"]["wide"].items():
            yield Entry((fold(name),), Kind.COMMON, "NOUN", (others["format"]["wide"][number],))


def _names(code: str) -> Iterator[Entry]:
    """Our own list, then CLDR's countries and the cities that name its time zones."""
    names, named = [], ""
    for line in language_file("names.tsv").splitlines():
        if line.startswith("["):
            named = line.strip("[]")
        elif not line.startswith("#"):
            row = line.split("\t")
            names += [(name, row[0], named) for name in row[LANGUAGES.index(code)].split("|")]
    own, english = Locale(code), Locale("en")
    names += [
        (name, english.territories[place], "place" if place not in _BODIES else "organization")
        for place, name in own.territories.items()
        if place not in _NO_PLACES and place in english.territories
    ]
    for zone, described in own.time_zones.items():
        region, *city = zone.split("/")
        if "city" in described and len(city) == 1 and region not in {"Antarctica", "Etc"}:
            usual = english.time_zones.get(zone, {}).get("city", city[0].replace("_", " "))
            names.append((described["city"], usual, "place"))
    for name, usual, named in names:
        if name:
            words = folded_words(name, code)
            yield Entry(words, Kind.NAME, "PROPN", (usual,), acronym=name.isupper(), named=named)
