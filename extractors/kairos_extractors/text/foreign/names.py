"""A name's dictionary form, and its usual spelling in English."""

import re
from collections.abc import Sequence, Set
from functools import cache

from kairos_extractors.text.foreign.dictionary import Dictionary, Entry, dictionary_of
from kairos_extractors.text.foreign.morphology import analyses
from kairos_extractors.text.foreign.word import Analysis, Kind
from kairos_extractors.text.language import Language, fold

_PLACE_ENDING = re.compile("(?:[сц]ь?к|с+[аы]|[аяьоеыиіїй]+)$")
_SHORTEST_PLACE_STEM = 3


def transliterated(word: str, language: Language) -> str:
    """In Latin letters, with capitals where the word has them.

    >>> from kairos_extractors.text.language import knowledge_of
    >>> transliterated("Зеленский", knowledge_of("ru"))
    'Zelensky'
    """
    if not language.letters or word.isascii():
        return word
    return "-".join(_spelt(part, language) for part in re.split("[-‐‑]", word))


def _spelt(word: str, language: Language) -> str:
    latin = "ё".join(map(fold, word.lower().split("ё")))
    for pattern, spelling in language.spelling_rules:
        latin = re.sub(pattern, spelling, latin)
    latin = latin.translate(language.letters)
    if word.isupper() and sum(map(str.isalpha, word)) > 1:
        return latin.upper()
    return latin.capitalize() if word[:1].isupper() else latin


def listed_name(written: str, dictionary: Dictionary, *, shouted: bool = False) -> Entry | None:
    """A well-known name of one word, in any case."""
    word = fold(written)
    declined = (a.lemma for a in analyses(word, dictionary.code) if a.case and a.pos == "NOUN")
    for lemma in (word, *declined):
        for entry in dictionary.listed(lemma, Kind.NAME):
            if not entry.acronym or (written.isupper() and not shouted):
                return entry
    return None


def place_of_adjective(analysis: Analysis, language: Language) -> str:
    """As in "Kharkiv" for "харьковской"; empty if the word is derived from no well-known place."""
    for ending in language.place_adjectives.split():
        if analysis.pos == "ADJ" and analysis.lemma.endswith(ending):
            stem = analysis.lemma.removesuffix(ending)
            if place := _places_by_stem(language.code).get(stem.rstrip("ь")):
                return place
    return ""


@cache
def _places_by_stem(code: str) -> dict[str, str]:
    places: dict[str, str] = {}
    for word, entries in dictionary_of(code).single.items():
        stem = _PLACE_ENDING.sub("", word)
        for entry in entries:
            if entry.named == "place" and not entry.acronym and len(stem) >= _SHORTEST_PLACE_STEM:
                places.setdefault(stem, entry.senses[0])
    return places


def dictionary_form(
    written: str, ranked: Sequence[Analysis], elsewhere: Set[str], cases: Set[str]
) -> Analysis | None:
    """The reading of a name whose `nominative` to use; None if it is best left as it is written.

    `elsewhere` are the document's other words. `cases` are those that its place in the sentence
    calls for. The analyser guesses at names that it does not know, and is believed only so far.
    """
    word = fold(written)
    if written.isupper():
        return None
    declined = [a for a in ranked if a.nominative]

    def fitness(analysis: Analysis) -> tuple[bool, ...]:
        nominative = fold(analysis.nominative)
        return (
            nominative != word and nominative in elsewhere and "nom" not in cases,
            analysis.case in cases,
            analysis.known and bool(analysis.proper),
            bool(analysis.proper),
        )

    best = max(declined, key=fitness, default=None)
    if best is None or best.known or fitness(best)[0]:
        return best
    # A guess may take off an ending, or change one, but only an oblique case has any to lose.
    grows = len(best.nominative) > len(word)
    return None if grows or "nom" in cases or word[-1] in "оэ" else best


def respelt(written: str, nominative: str) -> str:
    """The nominative with the capitals of the written word, part by part."""
    parts, originals = nominative.split("-"), written.split("-")
    if len(parts) != len(originals):
        return nominative.capitalize()
    pairs = zip(parts, originals, strict=True)
    return "-".join(part.capitalize() if own[:1].isupper() else part for part, own in pairs)
