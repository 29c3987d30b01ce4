"""Decides what each word is: part of a phrase, a small word, a name or a common word."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from kairos_extractors.text.entity_types import classes_named
from kairos_extractors.text.foreign import names
from kairos_extractors.text.foreign.dictionary import Entry, dictionary_of
from kairos_extractors.text.foreign.morphology import analyses
from kairos_extractors.text.foreign.senses import Senses, by_company
from kairos_extractors.text.foreign.word import MODIFIERS, NOMINAL, VERBAL, Analysis, Kind, Word
from kairos_extractors.text.language import Language, fold
from kairos_extractors.text.reading import Reading

_TAGGED = {"PROPN": "NOUN", "AUX": "VERB"}
_AGREES_WITH_TAGGER = 6
_IS_LISTED = 8
_IN_CASE = 5
_FURTHEST_GOVERNOR = 4
_NAMED_CLASSES = frozenset({"organization", "person", "place"})
# English words that, beside the names of entity types, show a name to be a description.
_INSTITUTIONS = frozenset(
    """academy agency assembly association authority bureau centre center chamber command commission
    defence defense department federation force foundation front fund guard institute league
    movement museum office organisation protection region security service society square
    union""".split()  # noqa: SIM905
)


def is_shouted(words: Sequence[str]) -> bool:
    """Whether a sentence is all in capitals, which then tell nothing."""
    return "".join(words).isupper() and sum(len(word) > 3 for word in words) > 1


class Lookup:
    """For one document. The tagger's parts of speech and relations are advice, not law."""

    def __init__(self, reading: Reading, language: Language, senses: Senses) -> None:
        self._reading, self._language, self._senses = reading, language, senses
        self._dictionary = dictionary_of(language.code)
        self._folded = [fold(word) for word in reading.words]
        self._words: list[Word] = []

    @cached_property
    def words(self) -> list[Word]:
        for sentence in self._reading.segments.sentences:
            shouted = is_shouted(self._reading.words[sentence.start : sentence.stop])
            while (place := len(self._words)) < sentence.stop:
                phrase = list(self._phrase(place, sentence))
                self._words += phrase or [self._word(place, sentence, shouted=shouted)]
            self._words[sentence.start :] = list(by_company(self._words[sentence.start :]))
        return self._words

    @cached_property
    def _vocabulary(self) -> frozenset[str]:
        return frozenset(self._folded)

    @cached_property
    def _known_names(self) -> frozenset[str]:
        """Lemmas that the document writes with a capital where only a name would have one."""
        return frozenset(
            analysis.lemma
            for sentence in self._reading.segments.sentences
            if not is_shouted(self._reading.words[sentence.start : sentence.stop])
            for place in sentence
            if self._reading.words[place][0].isupper() and not self._opens(place, sentence)
            for analysis in self._analyses(place)
        )

    def _analyses(self, place: int) -> tuple[Analysis, ...]:
        return analyses(self._folded[place], self._language.code)

    def _opens(self, place: int, sentence: range) -> bool:
        """Whether any word would have a capital here: first, or first in quoted speech."""
        before = self._folded[max(sentence.start, place - 2) : place]
        return ":" in before[:1] or not any(map(str.isalnum, "".join(before)))

    def _phrase(self, start: int, sentence: range) -> Iterator[Word]:
        for entry in self._dictionary.phrases_at(self._folded, start, sentence.stop):
            phrase = range(start, start + len(entry.words))
            written = "".join(self._reading.words[phrase.start : phrase.stop])
            if entry.kind is Kind.NAME and written.islower():
                continue
            helps = entry.senses[0] in {"will", "must"}
            if helps and not self._can_be(phrase.stop, "infinitive"):
                continue
            pos = _TAGGED.get(entry.pos, entry.pos)
            fitting = {w: a for w in phrase for a in self._ranked(w)[::-1] if a.pos == pos}
            if pos == "VERB" and not fitting:
                continue
            nouns = (w for w in fitting if pos != "NOUN" or self._ranked(w)[0].pos == pos)
            carrier = next(nouns, start) if pos in {"NOUN", "VERB"} else start
            analysis = fitting.get(carrier, self._analyses(carrier)[0])
            for place in phrase:
                if place == carrier:
                    yield replace(self._listed(place, entry, analysis), phrase=phrase)
                else:
                    rest = "PROPN" if entry.kind is Kind.NAME else "PART"
                    yield Word(Kind.ABSORBED, "", rest, self._analyses(place)[0], phrase)
            return

    def _word(self, place: int, sentence: range, *, shouted: bool) -> Word:
        written, tagged = self._reading.words[place], self._reading.pos[place]
        ranked = self._ranked(place)
        if not any(map(str.isalpha, written)):
            pos = "NUM" if written[0].isdigit() else tagged if tagged == "SYM" else "PUNCT"
            return self._made(place, Kind.SMALL, "" if written in "¿¡" else written, pos, ranked[0])
        if self._language.letters and written.isascii():
            pos = "PROPN" if not written.islower() else tagged
            return self._made(place, Kind.NAME, written, pos, ranked[0])
        marked = written[0].isupper() and not shouted
        telling = marked and (not self._opens(place, sentence) or written[1:2].isupper())
        small = None if telling and len(written) > 3 else self._small(place, ranked[0])
        common = self._common(place, ranked)
        nameable = written[0].isupper() and (telling or not (small or common) or ranked[0].proper)
        plain = shouted and small is not None
        if nameable and (listed := names.listed_name(written, self._dictionary, shouted=plain)):
            return self._listed(place, listed, ranked[0])
        if small and not (telling and written.isupper() and len(written) > 1):
            return small
        for analysis in () if common or self._follows_name(place) else ranked:
            if town := names.place_of_adjective(analysis, self._language):
                return self._made(place, Kind.NAME, town, "ADJ", analysis)
        if written[0].isupper() and self._is_name(place, ranked, common, telling=telling):
            return self._name(place, ranked, shouted=shouted)
        return common or self._guessed(place, ranked)

    def _made(self, place: int, kind: Kind, english: str, pos: str, analysis: Analysis) -> Word:
        cases = frozenset(a.case for a in self._analyses(place) if a.lemma == analysis.lemma)
        return Word(kind, english, pos, analysis, range(place, place + 1), cases)

    def _listed(self, place: int, entry: Entry, analysis: Analysis) -> Word:
        word = self._made(place, entry.kind, entry.senses[0], entry.pos, analysis)
        if self._means_until(place):
            return replace(word, english="until", pos="SCONJ")
        before = self._words[max(0, place - _FURTHEST_GOVERNOR) : place]
        if word.english == "not" and any((w.pos, w.english) == ("SCONJ", "until") for w in before):
            return replace(word, english="")
        famous = entry.named not in {"", "person"}
        return replace(word, governs=entry.cases, named=entry.named, famous=famous)

    def _means_until(self, place: int) -> bool:
        """In "шли, пока город не сдался", nothing is denied; in "пока не найден", something is."""
        if (
            self._folded[place] not in self._language.until.split()
            or self._folded[place - 1] != ","
        ):
            return False
        ahead = range(place + 1, min(place + _FURTHEST_GOVERNOR, len(self._folded)))
        return any(
            entry.senses == ("not",)
            and (self._can_be(w + 1, "past") or self._can_be(w + 1, "future"))
            for w in ahead
            for entry in self._dictionary.listed(self._folded[w], Kind.SMALL)
        )

    def _can_be(self, place: int, form: str) -> bool:
        return place < len(self._folded) and any(a.form == form for a in self._analyses(place))

    def _expected_cases(self, place: int) -> frozenset[str]:
        """Those that the preposition before a word governs, or that its relation calls for."""
        cases: frozenset[str] = frozenset()
        for word in reversed(self._words[max(0, place - _FURTHEST_GOVERNOR) : place]):
            counts = word.english in {"many", "several"} or word.pos == "NUM"
            cases |= word.governs | ({"gen"} if counts else set())
            if word.pos not in MODIFIERS and word.kind is not Kind.ABSORBED:
                break
        if cases:
            return cases
        if self._follows_name(place):
            return frozenset({self._words[place - 1].analysis.case})
        relation = self._reading.relations[place]
        if relation == "nmod":
            return frozenset({"gen"})
        return frozenset({"nsubj": ["nom"], "obj": ["acc"]}.get(relation, ()))

    def _follows_name(self, place: int) -> bool:
        before = self._words[place - 1] if 0 < place <= len(self._words) else None
        return before is not None and before.pos == "PROPN" and before.kind is Kind.NAME

    def _ranked(self, place: int) -> list[Analysis]:
        tagged = _TAGGED.get(self._reading.pos[place], self._reading.pos[place])
        before = self._words[place - 1] if 0 < place <= len(self._words) else None
        if before and self._can_be(place, "participle"):
            # "Ha herido" has wounded, but "hubo heridos" there were wounded people.
            counted = before.english == "have" and self._analyses(place)[0].plural
            if counted or before.pos == "AUX":
                tagged = "NOUN" if counted else "VERB"
        declined = (a for a in self._analyses(place) if a.case and a.form)
        if (participle := next(declined, None)) and not self._modifies(place, participle):
            follows_noun = before is not None and (before.pos in NOMINAL or before.english == ",")
            tagged = tagged if follows_noun or (before and before.pos == "AUX") else "ADJ"
        cases, small = self._expected_cases(place), self._reading.words[place].islower()

        def score(analysis: Analysis) -> float:
            return float(
                analysis.weight**0.5
                * (_AGREES_WITH_TAGGER if analysis.pos == tagged else 1)
                * (_IS_LISTED if self._entry(place, analysis) else 1)
                * (_IN_CASE if analysis.case in cases else 1)
                * (0.1 if analysis.proper and small else 1)
            )

        return sorted(self._analyses(place), key=score, reverse=True)

    def _entry(self, place: int, analysis: Analysis) -> Entry | None:
        """The common word or auxiliary that an analysis makes of a word."""
        lemmas, reflexive = [analysis.lemma], self._language.reflexive
        if reflexive and analysis.pos == "VERB":
            before = [w for w in self._words[max(0, place - 2) : place] if w.pos != "AUX"][-1:]
            pronoun = bool(before) and self._folded[before[0].phrase.start] == reflexive
            if pronoun or self._folded[place].endswith(reflexive):
                lemmas.insert(0, analysis.lemma + reflexive)
        # A participle that is listed as a noun, such as "раненый", declines as an adjective.
        fitting = {analysis.pos, "AUX" if analysis.pos == "VERB" else analysis.pos}
        if analysis.case and analysis.pos in {"ADJ", "NOUN"}:
            fitting |= {"ADJ", "NOUN"}
        entries = [
            entry
            for lemma in lemmas
            for entry in self._dictionary.single.get(lemma, ())
            if entry.pos in fitting and (entry.kind is Kind.COMMON or entry.pos == "AUX")
        ]
        if len(entries) > 1 and analysis.pos != "VERB":
            wanted = self._reading.pos[place] if analysis.case else analysis.pos
            if analysis.case and not self._modifies(place, analysis):
                wanted = "NOUN"
            entries.sort(key=lambda entry: entry.pos != wanted)
        return next(iter(entries), None)

    def _modifies(self, place: int, analysis: Analysis) -> bool:
        """Whether the next word can be in the same case, as an adjective's noun is."""
        following = self._analyses(place + 1) if place + 1 < len(self._folded) else ()
        return any(other.case == analysis.case for other in following)

    def _small(self, place: int, best: Analysis) -> Word | None:
        entries = self._dictionary.listed(self._folded[place], Kind.SMALL)
        if not entries and (best.case or not self._entry(place, best)):
            lemma = best.lemma if best.case else ""
            entries = self._dictionary.listed(lemma, Kind.SMALL)
        entries = [entry for entry in entries if entry.pos != "AUX"]
        tagged = self._reading.pos[place]
        rival = self._entry(place, best) if tagged in {"NOUN", "VERB", "ADJ"} else None
        if not entries or (rival and rival.pos == tagged and entries[0].pos in {"ADP", "ADV"}):
            return None
        last = place + 1 == len(self._folded)
        following = "" if last else self._reading.pos[place + 1]
        cases = self._cases_from(place + 1)
        modifies = following in NOMINAL | MODIFIERS
        entry = max(
            entries,
            key=lambda e: (
                (e.pos == "DET") == modifies,
                sum(cases[c] for c in e.cases),
                e.pos == tagged,
            ),
        )
        return self._listed(place, entry, best)

    def _cases_from(self, start: int) -> Counter[str]:
        """How well each case fits the words from here to the next that does not decline."""
        votes: Counter[str] = Counter()
        for nearness, place in zip((2, 1), range(start, len(self._folded)), strict=False):
            if not (cases := {analysis.case for analysis in self._analyses(place)} - {""}):
                break
            votes.update(dict.fromkeys(cases, nearness))
        return votes

    def _common(self, place: int, ranked: Sequence[Analysis]) -> Word | None:
        if not (entry := self._entry(place, ranked[0])):
            return None
        state = self._reading.vectors([place])[0]
        english = self._senses.in_context(entry.senses, entry.pos, state)
        word = self._made(place, Kind.COMMON, english, entry.pos, ranked[0])
        return replace(word, senses=entry.senses)

    def _is_name(
        self, place: int, ranked: Sequence[Analysis], common: Word | None, *, telling: bool
    ) -> bool:
        """Of a word with a capital. "Ministerio de Salud" is translated, and "Rosa Flores" not."""
        proper = any(a.proper and a.known for a in ranked)
        if not telling:
            named = self._reading.pos[place] == "PROPN"
            if common:
                return named and ranked[0].lemma in self._known_names and not _describes(common)
            return named or proper or not ranked[0].known or ranked[0].lemma in self._known_names
        if not common or common.english[0].isupper():
            return not common
        if self._language.letters:
            return proper and not _describes(common)
        return not (_describes(common) or self._continues_description(place))

    def _continues_description(self, place: int) -> bool:
        for before in range(place - 1, max(-1, place - _FURTHEST_GOVERNOR), -1):
            word = self._words[before]
            if word.kind is Kind.COMMON:
                return self._reading.words[before][0].isupper() and word.pos not in VERBAL
            if word.english not in {"of", "of the", "the", "and", ""}:
                break
        return False

    def _name(self, place: int, ranked: Sequence[Analysis], *, shouted: bool) -> Word:
        written = self._reading.words[place].title() if shouted else self._reading.words[place]
        cases = self._expected_cases(place)
        declined = names.dictionary_form(written, ranked, self._vocabulary, cases)
        plain = names.respelt(written, declined.nominative) if declined else written
        english = names.transliterated(plain, self._language)
        analysis = declined or ranked[0]
        word = self._made(place, Kind.NAME, english, "PROPN", analysis)
        return replace(word, named=analysis.proper if analysis.known else "")

    def _guessed(self, place: int, ranked: Sequence[Analysis]) -> Word:
        best = ranked[0]
        pos = self._reading.pos[place] if best.pos == "X" else best.pos
        if english := self._senses.guess(best, self._language):
            return self._made(place, Kind.COMMON, english, pos, best)
        parts = self._folded[place].split("-")
        if len(parts) > 1 and all(parts):  # "экс-министр", "20-летний"
            return self._made(place, Kind.COMMON, "-".join(map(self._part, parts)), pos, best)
        latin = names.transliterated(best.lemma, self._language)
        return self._made(place, Kind.UNKNOWN, latin, pos, best)

    def _part(self, part: str) -> str:
        lemmas = (analysis.lemma for analysis in analyses(part, self._language.code))
        entries = (e for lemma in lemmas for e in self._dictionary.listed(lemma, Kind.COMMON))
        entry = next(entries, None)
        return entry.senses[0] if entry else names.transliterated(part, self._language)


def _describes(word: Word) -> bool:
    last = word.english.rpartition(" ")[2]
    return word.pos == "NOUN" and (
        last in _INSTITUTIONS or bool(classes_named(last) & _NAMED_CLASSES)
    )
