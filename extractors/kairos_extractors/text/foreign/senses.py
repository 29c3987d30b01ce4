"""Chooses among a word's English senses, and finds one for a word that the glossary lacks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache

from kairos_extractors.text.foreign.dictionary import dictionary_of, glossary
from kairos_extractors.text.foreign.morphology import unaccented, with_other_ending
from kairos_extractors.text.foreign.names import transliterated
from kairos_extractors.text.foreign.word import Analysis, Kind, Word
from kairos_extractors.text.language import LANGUAGES, Language, language_file
from kairos_kg.encoders.tagger import Tagger
from kairos_kg.encoders.tagger_input import Floats
from kairos_kg.encoders.word_space import WordSpace

_CUES = {"NOUN": "the", "VERB": "to", "ADJ": "very"}
_SURELY_NEAR = 0.65
_CLEARLY_BETTER = 0.2
_COMPANY = 4
_SHORTEST_COGNATE = 5


class Senses:
    """One for each tagger. The space of a part of speech is made when it is first needed."""

    def __init__(self, tagger: Tagger, key: str) -> None:
        self._tagger, self._key = tagger, key
        self._spaces: dict[str, WordSpace] = {}
        self.nearest = lru_cache(maxsize=50_000)(self._nearest)

    def in_context(self, senses: Sequence[str], pos: str, state: Floats) -> str:
        """The commonest sense, unless the word's state in its sentence is much nearer another."""
        if len(senses) == 1 or pos not in _CUES:
            return senses[0]
        usual, *others = (self._space(pos).likeness(state, sense) for sense in senses)
        if usual is None:
            return senses[0]
        rivals = [(own or 0.0, sense) for own, sense in zip(others, senses[1:], strict=True)]
        likeness, rival = max(rivals)
        return rival if likeness > max(usual, 0) + _CLEARLY_BETTER else senses[0]

    def guess(self, analysis: Analysis, language: Language) -> str:
        """By a listed word of its family, a cognate, or the encoder; empty if none is sure."""
        found = next(_of_kin(analysis, language), "") or next(_cognates(analysis, language), "")
        found = found or next(_prefixed(analysis, language), "")
        if found or analysis.pos not in _CUES or not analysis.known:
            return found
        return self.nearest(language.cues[analysis.pos], analysis.lemma, analysis.pos)

    def _nearest(self, cue: str, lemma: str, pos: str) -> str:
        space = self._space(pos)
        word, cosine = space.nearest(space.state(cue, lemma))
        return word if cosine >= _SURELY_NEAR else ""

    def _space(self, pos: str) -> WordSpace:
        if pos not in self._spaces:
            entries = (entry for code in LANGUAGES[1:] for entry in glossary(code))
            words = {sense for entry in entries if entry.pos == pos for sense in entry.senses}
            common = sorted(word for word in words if word.isalpha() and word.islower())
            self._spaces[pos] = WordSpace(self._tagger, self._key, _CUES[pos], common)
        return self._spaces[pos]


def by_company(sentence: Sequence[Word]) -> Iterator[Word]:
    """Each word in the sense that its neighbours call for: an attack is condemned, not jailed."""
    for place, word in enumerate(sentence):
        rules = (rule for sense in word.senses for rule in _company().get((word.pos, sense), ()))
        near = sentence[max(0, place - _COMPANY) : place + _COMPANY + 1]
        for meant, company in rules:
            if any(company.intersection(other.english.split()) for other in near if other != word):
                word = replace(word, english=meant)
                break
        yield word


@cache
def _company() -> dict[tuple[str, str], list[tuple[str, frozenset[str]]]]:
    rules: dict[tuple[str, str], list[tuple[str, frozenset[str]]]] = {}
    for line in language_file("senses.tsv").splitlines():
        if not line.startswith("#"):
            pos, sense, meant, company = line.split("\t")
            rules.setdefault((pos, sense), []).append((meant, frozenset(company.split())))
    return rules


def _of_kin(analysis: Analysis, language: Language) -> Iterator[str]:
    """The other aspect of a verb, its reflexive, the masculine of a noun, and the like."""
    dictionary = dictionary_of(language.code)
    for lemma in with_other_ending(analysis.lemma, language.kin.get(analysis.pos, ())):
        for entry in dictionary.listed(lemma, Kind.COMMON):
            if entry.pos == analysis.pos:
                yield entry.senses[0]


def _prefixed(analysis: Analysis, language: Language) -> Iterator[str]:
    """A listed noun or adjective behind a prefix, as in "пророссийский"."""
    dictionary = dictionary_of(language.code)
    for prefix, english in language.prefixes.items():
        if analysis.pos in {"ADJ", "NOUN"} and analysis.lemma.startswith(prefix):
            rest = analysis.lemma.removeprefix(prefix).lstrip("-")
            for entry in dictionary.listed(rest, Kind.COMMON):
                # Most words that begin with "pro" have no such prefix.
                if entry.pos == analysis.pos and (english != "pro-" or entry.senses[0].istitle()):
                    yield english + entry.senses[0]


def _cognates(analysis: Analysis, language: Language) -> Iterator[str]:
    """English words that differ only by a regular ending, as "evacuation" from "эвакуация"."""
    from lemminflect import getAllLemmas

    latin = unaccented(transliterated(analysis.lemma, language))
    for stem in dict.fromkeys((latin, latin.replace("k", "c"), latin.replace("f", "ph"))):
        for word in with_other_ending(stem, language.cognates.get(analysis.pos, ())):
            lemmas = getAllLemmas(word, analysis.pos).get(analysis.pos, ())
            if len(word) >= _SHORTEST_COGNATE and word in lemmas:
                yield word
