"""Which words name events."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import dropwhile

import numpy as np

from kairos_extractors.text.entity_types import classes_named
from kairos_extractors.text.foreign.word import Kind
from kairos_extractors.text.reading import Reading
from kairos_kg.encoders.tagger_input import Floats

LIGHT_VERBS = frozenset({"be", "become", "do", "get", "give", "have", "keep", "make", "take"})
_FUNCTION_WORDS = frozenset({"ADP", "CCONJ", "DET", "PART", "PUNCT", "SCONJ"})
_NO_EVENTS = frozenset({"object", "organization", "person", "place", "substance"})
_LONGEST_GAP = 6
_NEWSWORTHY = 0.2
_IN_NEWS = 0.9
_NAMES_AN_EVENT = 0.75


@dataclass(frozen=True)
class Trigger:
    """`head` carries tense and order. `predicate` carries the sense: the noun of "take a walk"."""

    words: tuple[int, ...]
    head: int
    predicate: int
    confidence: float

    @property
    def pieces(self) -> list[range]:
        starts = [word for word in self.words if word - 1 not in self.words]
        ends = [word for word in self.words if word + 1 not in self.words]
        return [range(start, end + 1) for start, end in zip(starts, ends, strict=True)]

    @property
    def main_piece(self) -> range:
        return next(piece for piece in self.pieces if self.head in piece)


def find_triggers(reading: Reading) -> list[Trigger]:
    """Open-domain triggers, and any further word that the heads trained on news are sure of."""
    labels = reading.tagger.spec.words.labels["trigger"]
    open_domain = 1 - reading.chances("trigger", "no")
    kinds = np.where(np.array(labels) == "no", -1, reading.outputs["trigger"]).argmax(1)
    newsworthy = 1 - reading.chances("kairos_event", "no")
    in_news = reading.chances("news_event", "first")
    chance = np.maximum.reduce(
        [open_domain, _rescaled(newsworthy, _NEWSWORTHY), _rescaled(in_news, _IN_NEWS)]
    )
    eventful = np.maximum(newsworthy, in_news) > _IN_NEWS
    groups: list[list[int]] = []
    for word in np.flatnonzero(chance > 0.5).tolist():
        kind = labels[kinds[word]] if open_domain[word] > 0.5 else "first"
        owner = None if kind == "first" else _owner(reading, groups[-2:], word, kind)
        # "Denied the attack" is two events, but "made an attack" is one.
        if owner and not (newsworthy[word] > 0.5 and _is_full_verb(reading, owner[0])):
            owner.append(word)
        elif _can_open(reading, word) and (kind != "resumed" or eventful[word]):
            groups.append([word])
    trimmed = (_trimmed(reading, group, open_domain) for group in groups)
    return make_triggers(reading, _in_whole_phrases(reading, filter(None, trimmed)), chance)


def _in_whole_phrases(reading: Reading, groups: Iterable[list[int]]) -> Iterable[list[int]]:
    """A phrase with one meaning, such as "abrió fuego", is one trigger or none."""
    if not reading.foreign:
        return groups
    whole: list[list[int]] = []
    for group in groups:
        words = {word for own in group for word in reading.phrase(own)}
        while whole and not words.isdisjoint(whole[-1]):
            words.update(whole.pop())
        if any(_may_name_event(reading, word) for word in words):
            whole.append(sorted(words))
    return whole


def _may_name_event(reading: Reading, word: int) -> bool:
    """Not if its dictionary has it for a small word, a person, a place or a thing."""
    own, lemma = reading.foreign[word], reading.lemmas[word]
    thing = own.pos == "NOUN" and lemma not in reading.tagger.spec.senses
    classes = {own.named} if own.named else classes_named(lemma) if thing else set()
    is_no_event = "event" not in classes and bool(classes & _NO_EVENTS)
    return own.kind not in {Kind.SMALL, Kind.ABSORBED} and not is_no_event


def _owner(reading: Reading, groups: Sequence[list[int]], word: int, kind: str) -> list[int] | None:
    """The trigger that a word continues. A later piece must hang on it, as in "called it off"."""
    near = [g for g in groups if g[-1] in reading.sentence(word) and word - g[-1] <= _LONGEST_GAP]
    beside = next((group for group in near if group[-1] == word - 1), None)
    if (beside and kind == "inside") or reading.pos[word] in {"PUNCT", "PROPN"}:
        return beside
    if reading.relations[word] == "conj":
        return None
    parent = reading.parents[word]
    for group in reversed(near):
        modifies_next = parent == word + 1 and reading.parents[parent] in group
        if parent in group or modifies_next or reading.parents[group[0]] == word:
            return group
    return beside


def _is_full_verb(reading: Reading, word: int) -> bool:
    return reading.pos[word] == "VERB" and reading.lemmas[word] not in LIGHT_VERBS


def _can_open(reading: Reading, word: int) -> bool:
    if len(reading.phrase(word)) > 1:
        return True
    if [*reading.lemmas[max(word - 2, 0) : word + 1]] == ["state", "of", "emergency"]:
        return False  # it names a measure, and no emergency of its own
    return reading.pos[word] not in _FUNCTION_WORDS and any(map(str.isalpha, reading.words[word]))


def _trimmed(reading: Reading, group: list[int], chances: Floats) -> list[int]:
    """Without loose ends. A name stays only if it surely names an event: "Hurricane Katrina"."""
    words = list(group)
    if any(reading.pos[word] == "PROPN" and chances[word] < _NAMES_AN_EVENT for word in group):
        senses = reading.tagger.spec.senses
        eventive = [word for word in group[-1:] if reading.lemmas[word] in senses]
        words = [word for word in group if reading.pos[word] != "PROPN" or word in eventive]
    while words and reading.pos[words[-1]] == "PUNCT":
        words.pop()
    return list(dropwhile(lambda word: not _can_open(reading, word), words))


def make_triggers(
    reading: Reading, groups: Iterable[Sequence[int]], chance: Floats
) -> list[Trigger]:
    """Find the head and the predicate of each group of words."""
    predicative = reading.chances("predicate", "yes")
    triggers = []
    for words in groups:
        head = predicate = reading.top(words)
        others = [w for w in words if w != head and reading.pos[w] in {"NOUN", "ADJ", "VERB"}]
        if others and (reading.lemmas[head] in LIGHT_VERBS or predicative[head] < 0.1):
            likeliest = max(others, key=lambda word: predicative[word])
            predicate = likeliest if predicative[likeliest] > 0.5 else head
        confidence = float(chance[list(words)].max())
        triggers.append(Trigger(tuple(words), head, predicate, confidence))
    return sorted(triggers, key=lambda trigger: trigger.head)


def _rescaled(chances: Floats, threshold: float) -> Floats:
    """Move a head's threshold to one half."""
    return np.interp(chances, [0, threshold, 1], [0, 0.5, 1]).astype(np.float32)
