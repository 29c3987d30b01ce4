"""A document's words in English, one by one, so that each still has its place in the original."""

import re
from collections.abc import Iterator, Set
from functools import lru_cache

from kairos_extractors.text.foreign.lookup import is_shouted
from kairos_extractors.text.foreign.voice import fronted_object, is_marked_object
from kairos_extractors.text.foreign.word import FINITE, MODIFIERS, NOMINAL, VERBAL, Kind, Word
from kairos_extractors.text.language import fold, knowledge_of
from kairos_extractors.text.reading import Reading
from kairos_kg.model.evidence import Gloss, Span

_TAGS = {"past": "VBD", "participle": "VBN", "passive": "VBN", "gerund": "VBG", "present": "VBZ"}
_HELPERS = {"future": "will", "conditional": "would"}
_IRREGULAR = {
    ("person", "NNS"): "people", ("be", "VBP"): "are", ("can", "VBD"): "could",
    ("can", "VBZ"): "can", ("must", "VBD"): "had to", ("must", "VBZ"): "must",
}  # fmt: skip
_UNCOUNTED = frozenset(
    """aid aircraft ammunition damage dead debris equipment evidence information injured missing
    money news people personnel police sick wounded""".split()  # noqa: SIM905
)
_QUOTES = {"«": '"', "»": '"', "„": '"'}
_NOBODY = frozenset({"never", "no", "nobody", "none", "nothing"})
_PARTICLES = frozenset({"de", "del", "la", "las", "los", "y"})
_SUBJECTS = {"her": "she", "him": "he", "me": "I", "them": "they", "us": "we"}
_REACH = 4
_VOWEL_SOUND = re.compile("(?i)[aio]|e(?!u)|u(?![nst][aeiu])|hour|hon")
_GROUPED, _DECIMAL = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?"), re.compile(r"\d+,\d\d?")
_NUMBER_MARKS = str.maketrans(".,", ",.")
_YEAR = re.compile(r"1[5-9]\d\d|20\d\d")


def find_glosses(reading: Reading, heads: Set[int]) -> tuple[Gloss, ...]:
    """`heads` are words that mentions rest on, whose English must stay where they are.

    A word that English adds, such as the "of" of a genitive, glosses the space before a word.
    """
    offsets, glosses = reading.segments.offsets, []
    for sentence in reading.segments.sentences:
        for place, before, english in _Sentence(reading, sentence, heads).glosses():
            gap = Span(offsets[place - 1][1], offsets[place][0])
            if before and place > sentence.start and gap.start < gap.end:
                glosses.append(Gloss(gap, f" {before} "))
            elif before:
                english = f"{before} {english}"
            if english is None:
                start = offsets[place - 1][0]
                joined = bool(glosses) and glosses[-1].span.end > start
                last = glosses.pop() if joined else Gloss(Span(start, 0), reading.words[place - 1])
                glosses.append(Gloss(Span(last.span.start, offsets[place][1]), last.english))
            elif english != reading.words[place]:
                glosses.append(Gloss(Span(*offsets[place]), english))
    return tuple(glosses)


@lru_cache(maxsize=50_000)
def inflected(phrase: str, tag: str) -> str:
    """A verb's first word or a noun's last, in the form that a Penn Treebank tag names.

    >>> inflected("carry out", "VBD"), inflected("car bomb", "NNS"), inflected("police", "NNS")
    ('carried out', 'car bombs', 'police')
    """
    from lemminflect import getAllLemmas, getInflection

    words = phrase.split()
    head = 0 if tag != "NNS" else words.index("of") - 1 if "of" in words[1:] else -1
    lemma = words[head]
    if tag == "NNS" and lemma not in getAllLemmas(lemma, "NOUN").get("NOUN", [lemma]):
        return phrase
    if lemma.isalpha() and not (tag == "NNS" and lemma in _UNCOUNTED):
        words[head] = _IRREGULAR.get((lemma, tag)) or (getInflection(lemma, tag) or [lemma])[0]
    return " ".join(words)


class _Sentence:
    def __init__(self, reading: Reading, sentence: range, heads: Set[int]) -> None:
        self._reading, self._heads = reading, heads
        self._language = knowledge_of(reading.language)
        self._sentence, self._words = sentence, reading.foreign
        self._moved: set[int] = set()
        self._english = {place: self._word(place) for place in sentence}
        self._before = {place: self._added(place) for place in sentence}

    def glosses(self) -> Iterator[tuple[int, str, str | None]]:
        """Each word, what English puts before it, and its English (None if the last has it)."""
        for place in self._sentence:
            if fronted := fronted_object(self._reading, place):
                self._make_passive(place, fronted)
        for place in self._sentence:
            if (self._words[place].pos, self._english[place]) == ("PART", "not"):
                self._negate(place)
            elif self._language.adjectives_follow and self._words[place].pos == "NOUN":
                self._bring_adjectives_forward(place)
        shouted = is_shouted(self._reading.words[self._sentence.start : self._sentence.stop])
        capital = shouted
        for place in self._sentence:
            english, word = self._english[place], self._words[place]
            opening = capital or (self._reading.words[place][0].isupper() and not shouted)
            if opening and word.kind is not Kind.NAME:
                english = english[:1].upper() + english[1:]
            if english in {"a", "A"} and word.pos == "DET" and self._vowel_follows(place):
                english += "n"
            taken = place in self._moved or (
                word.kind is Kind.ABSORBED and place > word.phrase.start
            )
            capital = opening and not english and not taken
            yield place, self._before[place], None if taken else english

    def _vowel_follows(self, place: int) -> bool:
        later = range(place + 1, min(place + _REACH, self._sentence.stop))
        following = "".join(self._before[other] + self._english[other] for other in later)
        return bool(_VOWEL_SOUND.match(following))

    def _near(self, place: int, step: int, passing: Set[str] = frozenset()) -> Word | None:
        """The next word in a direction that has any English and is of no part of speech passed."""
        others = range(place + step, place + step * (_REACH + 1), step)
        words = (self._words[other] for other in others if other in self._sentence)
        return next((word for word in words if word.english and word.pos not in passing), None)

    def _word(self, place: int) -> str:
        word = self._words[place]
        if word.kind is Kind.SMALL and word.pos != "AUX":
            return self._small(place)
        if word.kind in {Kind.NAME, Kind.UNKNOWN, Kind.ABSORBED}:
            return word.english
        if word.pos in VERBAL:
            return self._verb(place)
        count = self._near(place, -1, {"ADJ"})
        if word.english == "year" and count and _YEAR.fullmatch(count.english):
            return ""
        counted = count is not None and count.pos == "NUM" and "gen" in word.cases
        plural = word.analysis.plural or (counted and count and count.english not in {"1", "one"})
        several = word.pos == "NOUN" and plural and word.english.islower()
        return inflected(word.english, "NNS") if several else word.english

    def _small(self, place: int) -> str:
        word, written = self._words[place], self._reading.words[place]
        before, after = self._near(place, -1), self._near(place, 1)
        if fold(written) in _PARTICLES and self._is_within_name(place):
            return written
        if after and (word.pos, word.english) == ("PART", "none") and after.pos in {"NOUN", "ADJ"}:
            return "no"
        weekday = after and after.english.istitle() and after.english.endswith("day")
        if weekday and word.english in {"in", "the"} and not (before and before.pos == "ADP"):
            return "on"
        if before and after and word.english == "of" and _is_date(before, after):
            return ""
        if before and word.english == "from" and (before.english in _NOBODY or before.pos == "NUM"):
            return "of" if before.english.isalpha() else "from"
        if after and word.english == "under" and after.named == "place" and word.governs:
            return "near"
        if after and word.english == "still" and after.pos == "NUM":
            return "another"
        if word.english in {"to", "to the"} and self._marks_object(place):
            return word.english.removeprefix("to").strip()
        if _GROUPED.fullmatch(written) or _DECIMAL.fullmatch(written):
            return written.translate(_NUMBER_MARKS)
        return _QUOTES.get(written, word.english)

    def _marks_object(self, place: int) -> bool:
        """Spanish marks a person who is the object: "detuvo a dos hombres"."""
        before, noun = self._near(place, -1, {"ADV"}), self._near(place, 1, MODIFIERS | {"ADV"})
        if not (before and noun and noun.pos in NOMINAL):
            return False
        head = noun.phrase.start
        verb = before.phrase.start if before.pos == "VERB" else self._reading.parents[head]
        if before.pos != "VERB" and "obj" in map(
            self._reading.relations.__getitem__, range(verb, place)
        ):
            return False
        return verb < place and is_marked_object(self._reading, verb, head)

    def _is_within_name(self, place: int) -> bool:
        """As in "Juan de la Cruz", but not "Pedro Ruiz de España"."""
        ends = [self._near(place, step, {"ADP", "DET"}) for step in (-1, 1)]
        return self._words[place].pos != "CCONJ" and all(
            end and end.pos == "PROPN" and end.english == self._reading.words[end.phrase.start]
            for end in ends
        )

    def _verb(self, place: int) -> str:
        word = self._words[place]
        lemma, form, plural = word.english, word.analysis.form, word.analysis.plural
        before, after = self._near(place, -1, {"ADV", "PRON"}), self._near(place, 1, {"ADV"})
        if lemma == "will":
            return lemma
        alone = form in FINITE and not (after and after.pos in VERBAL)
        if (word.pos, lemma) == ("AUX", "have") and alone:  # "hubo heridos"
            noun = self._near(place, 1, MODIFIERS)
            return f"there {_finite('be', form, bool(noun and noun.analysis.plural))}"
        if helper := _HELPERS.get(form):
            if lemma in {"can", "must"}:
                return {"can": "could", "must": "should"}[lemma] if helper == "would" else lemma
            bare = lemma == "be" and after is not None and after.analysis.form == "infinitive"
            return helper if bare else f"{helper} {lemma}"
        if form in FINITE:
            return _finite(lemma, form, plural)
        if form == "infinitive" and before and before.pos == "ADP" and before.english != "to":
            form = "gerund"
        english = inflected(lemma, _TAGS[form]) if form in _TAGS else lemma
        if form in {"infinitive", "gerund"}:  # "rescatarlos"
            written, enclitics = fold(self._reading.words[place]), self._language.enclitics
            english += next(
                (f" {own}" for end, own in enclitics.items() if written.endswith(end)), ""
            )
        return english.strip()

    def _added(self, place: int) -> str:
        """The word that English has where the language has only an ending."""
        word, before = self._words[place], self._near(place, -1)
        if before is None or word.kind is Kind.ABSORBED:
            return ""
        if word.analysis.form == "infinitive" and word.pos in VERBAL:
            return "to" if before.pos in {"VERB", "NOUN", "ADJ"} else ""
        noun = word if word.pos in NOMINAL else self._near(place, 1, MODIFIERS)
        if word.pos not in NOMINAL | MODIFIERS or not noun or noun.pos not in NOMINAL:
            return ""
        case = word.analysis.case
        if case == "gen" and before.pos == "NOUN" and not self._is_apposed(place, before):
            return "of"
        if case == "gen" and (before.named, word.named) == ("organization", "place"):
            return "of"
        if case == "ins" and before.pos == "VERB":
            return "by" if before.analysis.form in {"passive", "participle"} else ""
        return ""

    def _is_apposed(self, place: int, before: Word) -> bool:
        """As the name is in "заявление президента Путина", or what is denied in "жертв нет"."""
        word = self._words[place]
        if "not" in self._reading.cues.get(place, ()):
            return True
        role = self._reading.relations[place] in {"flat", "appos"}
        return word.pos == "PROPN" and before.analysis.case == "gen" and role

    def _make_passive(self, verb: int, fronted: range) -> None:
        """Keeps the order and the sense: "Mayor was detained by police"."""
        word, first = self._words[verb], self._words[fronted.start]
        plural, form = first.analysis.plural or first.pos == "NUM", word.analysis.form
        helper = _finite("be", form, plural)
        if verb - 1 in self._sentence and self._english[verb - 1] == "not":
            opener, _, rest = helper.partition(" ")
            self._english[verb - 1], helper = f"{opener} not", rest
        self._before[verb], self._english[verb] = helper, inflected(word.english, "VBN")
        self._english[fronted.start] = _SUBJECTS.get(first.english, self._english[fronted.start])
        agent = word.phrase.stop
        if agent in self._sentence and self._words[agent].pos in NOMINAL | MODIFIERS:
            self._before[agent] = "by" if "nom" in self._words[agent].cases else ""

    def _negate(self, place: int) -> None:
        """English has one negative in a clause, and puts it after a helping verb."""
        verb = next(
            (w for w in self._sentence[place - self._sentence.start + 1 :][:3] if self._english[w]),
            None,
        )
        if verb is None or self._words[verb].pos not in VERBAL:
            return
        around = range(max(self._sentence.start, place - 3), min(self._sentence.stop, verb + 3))
        word, english = self._words[verb], self._english[verb]
        helper, _, rest = english.partition(" ")
        if any(self._words[other].english in _NOBODY for other in around):
            self._english[place] = ""
        elif helper == "there":
            self._english[place], self._english[verb] = "", f"{english} no"
        elif helper in {"will", "would"} and rest:
            self._english[place], self._english[verb] = f"{helper} not", rest
        elif word.pos == "AUX" or word.english == "be":
            self._english[place], self._english[verb] = english, "not"
        elif word.analysis.form in FINITE and not word.english.startswith("be "):
            do = _finite("do", word.analysis.form, word.analysis.plural)
            self._english[place], self._english[verb] = f"{do} not", word.english

    def _bring_adjectives_forward(self, noun: int) -> None:
        for place in range(self._words[noun].phrase.stop, min(noun + _REACH, self._sentence.stop)):
            word = self._words[place]
            if word.pos != "ADJ" or place in self._heads or word.analysis.form:
                return
            adjective, self._english[place] = self._english[place], ""
            self._moved.add(place)
            if self._reading.words[place][0].isupper():
                adjective = adjective.title()
            if noun - 1 in self._reading.extents[noun]:
                self._before[noun] = f"{adjective} {self._before[noun]}".strip()
            else:
                self._english[noun] = f"{adjective} {self._english[noun]}"


def _finite(lemma: str, form: str, plural: bool) -> str:
    first, _, rest = lemma.partition(" ")
    if form in _HELPERS:
        return f"{_HELPERS[form]} {lemma}"
    if (first, form, plural) == ("be", "past", True):
        return f"were {rest}".strip()
    return inflected(lemma, "VBP" if form == "present" and plural else _TAGS[form])


def _is_date(before: Word, after: Word) -> bool:
    """Whether these stand around a "de" of "4 de marzo de 2024"."""
    number, month = sorted((before, after), key=lambda word: word.pos != "NUM")
    return number.english.isdigit() and month.kind is Kind.COMMON and month.english.istitle()
