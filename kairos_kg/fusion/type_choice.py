"""Gives each event mention a type, by its sense and by the types' own definitions.

There is no classifier over a fixed set of types, so one that was loaded today can win. A mention's
word picks a few candidates. Its clause, which costs a call of the sentence encoder, decides among
them only if the mention is salient and the word leaves doubt.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from kairos_kg.encoders.sentences import SentenceEncoder, Vectors
from kairos_kg.encoders.vectors import VectorCache, library_vectors
from kairos_kg.fusion.categories import category_support, penalties
from kairos_kg.fusion.clauses import describe
from kairos_kg.fusion.event_types import OCCURRENCE, EventTypes, ldc_category
from kairos_kg.fusion.sources import CaseMention
from kairos_kg.model.names import qnode_iri
from kairos_kg.model.stems import WORD, stem, stems
from kairos_kg.model.typed_mentions import TypedMention

# Weights, on the scale of the cosine between a mention's word and a type's name.
_GLOSS = 0.3
_VERB = 0.8
_LEVEL = 0.8
_ROLESET = 0.25
_OTHER_SENSE = -0.45
_SAME_NAME = 0.15
_SAME_VERB = 0.1
_HAS_LDC_TYPE = 0.08
_SHORTLISTED = 0.12
_LABEL = 0.9
_SUBJECT = 0.8
_CLAUSE = 1.2
_TEAMS_CLAUSE = 1.5
_NAME_IN_CLAUSE = 0.55
_NAME_IMPLIED = 2.0

# A category's unspecified type gets this much more of its support than the others.
_CATCH_ALL = 1.2
_CANDIDATES = 24
_BEYOND_DOUBT = 0.6
_TYPICAL_CLAUSE = 0.25
_TYPICAL_TEAMS_CLAUSE = 0.35
_TYPICAL_NAME = 0.3
_NO_FIT = 1.0

_LIGHT_VERBS = frozenset({"do", "get", "give", "go", "have", "make", "open", "put", "set", "take"})


@dataclass(frozen=True)
class _Word:
    """What a mention says of its type without its sentence."""

    lemma: str
    sense_word: str
    trigger: str
    roleset: str
    label: str


def choose_types(
    mentions: Sequence[CaseMention], types: EventTypes, encoder: SentenceEncoder, cache: VectorCache
) -> list[TypedMention]:
    """A type for each mention. Where none fits, it is "occurrence", with low confidence."""
    if not mentions:
        return []
    words = [_word_of(mention) for mention in mentions]
    texts = sorted({text for word in words for text in _texts(word)})
    vector = dict(zip(texts, word_vectors(texts, encoder, cache), strict=True))
    known = np.zeros(len(types.labels), np.float32)
    known[[row for rows in types.by_category.values() for row in rows]] = _HAS_LDC_TYPE
    known[types.shortlisted] += _SHORTLISTED
    ranked = {word: _ranked(word, vector, types, known) for word in dict.fromkeys(words)}
    sources = list(dict.fromkeys(mention.source for mention in mentions))
    subject = dict(zip(sources, encoder.encode([s.opening for s in sources], cache), strict=True))
    unlikely = {source: penalties(source, types.by_category) for source in sources}
    scores = [
        _candidates(ranked[word], category_support(m, unlikely[m.source]), subject[m.source], types)
        for m, word in zip(mentions, words, strict=True)
    ]
    doubtful = [n for n, own in enumerate(scores) if mentions[n].salient and _in_doubt(own, types)]
    if doubtful:
        clauses = [describe(mentions[n]) for n in doubtful]
        rows = {row for n in doubtful for row in scores[n]}
        parts = sorted({part for row in rows for part in _name_parts(types.labels[row].name)})
        vector |= zip(parts, word_vectors(parts, encoder, cache), strict=True)
        meanings = encoder.encode(clauses, cache)
        for n, clause, meaning in zip(doubtful, clauses, meanings, strict=True):
            scores[n] = _in_context(scores[n], clause, meaning, vector, types)
    return [_best(mention, own, types) for mention, own in zip(mentions, scores, strict=True)]


def word_vectors(words: Sequence[str], encoder: SentenceEncoder, cache: VectorCache) -> Vectors:
    """Single words tell nothing of a case and recur in all, so they go in the shared cache."""
    vectors: dict[str, Vectors] = {}
    for single, own in ((True, library_vectors()), (False, cache)):
        if chosen := [w for w in dict.fromkeys(words) if w.isalpha() == single]:
            vectors |= zip(chosen, encoder.encode(chosen, own), strict=True)
    return np.array([vectors[word] for word in words])


def _word_of(mention: CaseMention) -> _Word:
    event = mention.event
    if " " in mention.trigger and mention.sense_word in _LIGHT_VERBS:  # "took place" is no taking
        return _Word(mention.trigger, mention.trigger, mention.trigger, "", event.label)
    # The object of "declares emergency" is not what happened, unlike the whole of "oil spill".
    first = mention.trigger.partition(" ")[0]
    trigger = first if event.roleset and stem(first) == stem(mention.lemma) else mention.trigger
    return _Word(mention.lemma, mention.sense_word, trigger, event.roleset, event.label)


def _label_words(label: str) -> str:
    """An annotation's type in plain words: "Life.Be-Born" is "be born"."""
    levels = [level for level in label.split(".") if level != "Unspecified"] or [label]
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]", " ", levels[-1]).lower().split())


def _texts(word: _Word) -> set[str]:
    """An annotator's label outranks the trigger."""
    return {_label_words(word.label)} if word.label else {word.lemma, word.sense_word, word.trigger}


def _ranked(
    word: _Word, vector: dict[str, Vectors], types: EventTypes, prior: Vectors
) -> tuple[Vectors, list[int]]:
    """The word's score for every type, and the best rows."""
    texts = sorted(_texts(word))
    own = np.array([vector[text] for text in texts]).T
    named = np.maximum((types.names @ own).max(1), _VERB * (types.verbs @ own).max(1))
    verbs = {*stems(word.trigger)[:1], *stems(word.lemma)[:1]}
    worded = {row for verb in verbs for row in types.by_verb.get(verb, [])}
    namesakes = {row for text in texts for row in types.by_name.get(" ".join(stems(text)), [])}
    # A team need not know PropBank: its template's verb stands in for a roleset.
    of_sense = {*types.by_roleset.get(word.roleset, []), *(worded & types.teams)}
    other_senses = {*types.by_sense_word.get(word.sense_word, [])} - of_sense
    # Types of one word stand level, so that "crash" is no nearer to an aircraft's than a car's.
    level = sorted(of_sense | other_senses)
    named[level] = np.maximum(named[level], _LEVEL)
    scores = prior + named + _GLOSS * (types.glosses @ own).max(1)
    for rows, weight in (
        (of_sense, _ROLESET),
        (worded - other_senses, _SAME_VERB),
        (namesakes, _SAME_NAME),
        (namesakes & other_senses if word.roleset else (), _OTHER_SENSE),
        (types.by_category.get(ldc_category(word.label), ()), _LABEL),
    ):
        scores[list(rows)] += weight
    return scores, np.argsort(-scores, kind="stable")[:_CANDIDATES].tolist()


def _candidates(
    ranked: tuple[Vectors, list[int]],
    support: dict[str, float],
    subject: Vectors,
    types: EventTypes,
) -> dict[int, float]:
    """The word's best types and those of the supported categories, in the document's light."""
    scores, best = ranked
    bonus = {
        row: own
        for category, own in sorted(support.items(), key=lambda pair: pair[1])
        for row in types.by_category.get(category, [])
    }
    # No category lists a team's type, so one that fits the word is supported as well as any.
    for row in types.teams.intersection(best):
        if scores[row] >= _NO_FIT:
            bonus[row] = _CATCH_ALL * max([0, *support.values()])
    rows = [*best, *(row for row, own in bonus.items() if own > 0)]
    topical = types.glosses[rows] @ subject
    found = (scores[rows] + _SUBJECT * (topical - topical[: len(best)].mean())).tolist()
    return {
        row: score + bonus.get(row, 0) * (_CATCH_ALL if row in types.catch_alls else 1)
        for row, score in zip(rows, found, strict=True)
    }


def _in_doubt(scores: dict[int, float], types: EventTypes) -> bool:
    first, second, *_ = *sorted(scores.values(), reverse=True), 0.0
    teams = (scores[row] for row in types.teams.intersection(scores))
    return first - second < _BEYOND_DOUBT or max(teams, default=0) >= _NO_FIT


@lru_cache(maxsize=1 << 14)
def _name_parts(name: str) -> tuple[str, ...]:
    """The words of a name that has several."""
    parts = tuple(part for part in WORD.findall(name.lower()) if len(part) > 2)
    return parts if len(parts) > 1 else ()


def _in_context(
    scores: dict[int, float],
    clause: str,
    meaning: Vectors,
    vector: dict[str, Vectors],
    types: EventTypes,
) -> dict[int, float]:
    """A name of several words, such as "suicide attack", asks for all of them in the clause, or for
    something like them: "virus" will do for the "pathogen" of "pathogen spread".
    """
    said = set(stems(clause))

    def named(row: int) -> float:
        if not (parts := _name_parts(types.labels[row].name)):
            return 0
        if not (unsaid := [part for part in parts if stem(part) not in said]):
            return _NAME_IN_CLAUSE
        implied = sum(float(vector[part] @ meaning) for part in unsaid) / len(unsaid)
        return min(_NAME_IMPLIED * (implied - _TYPICAL_NAME), _NAME_IN_CLAUSE / 2)

    def defined(row: int, fit: float) -> float:
        """A team's type is narrow and has only its definition to go by, so it must fit well."""
        return _TEAMS_CLAUSE * (fit - _TYPICAL_TEAMS_CLAUSE) if row in types.teams else 0

    fits = (types.glosses[list(scores)] @ meaning).tolist()
    return {
        row: score + _CLAUSE * (fit - _TYPICAL_CLAUSE) + named(row) + defined(row, fit)
        for (row, score), fit in zip(scores.items(), fits, strict=True)
    }


def _best(mention: CaseMention, scores: dict[int, float], types: EventTypes) -> TypedMention:
    if given := qnode_iri(mention.event.label):  # another extractor has typed it already
        return TypedMention(iri=mention.iri, qnode=given, confidence=mention.event.confidence)
    row = min(scores, key=lambda row: (-scores[row], row))
    confidence = round(float(1 / (1 + np.exp(3 * (_NO_FIT - scores[row])))), 2)
    qnode = types.labels[row].qnode if scores[row] >= _NO_FIT else OCCURRENCE
    return TypedMention(iri=mention.iri, qnode=qnode, confidence=confidence)
