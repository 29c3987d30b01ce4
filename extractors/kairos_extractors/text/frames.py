"""A predicate's PropBank frame: its roleset, and the labelled phrases of its sentence."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kairos_extractors.text.lemmas import choose_lemma
from kairos_extractors.text.reading import Reading, softmax
from kairos_kg.encoders.tagger_input import Floats, Integers, sentence_rows

_LEAST_CONFIDENCE = 0.4
_BRITISH = re.compile("(?<=[iy])s(?=e$|ation$)")


@dataclass(frozen=True)
class Phrase:
    """Words that play one role, such as ARG0 or ARGM-LOC."""

    label: str
    words: range
    confidence: float


def roleset(reading: Reading, word: int) -> str:
    """The likeliest sense of a word; empty if PropBank does not know the word."""
    spec = reading.tagger.spec
    lemma = reading.lemmas[word]
    if reading.foreign and lemma not in spec.senses:  # "shelling"
        lemma = choose_lemma(lemma, "VERB", ())
    # A verb's own form may be another predicate, as "broke" and "shot" are.
    form = lemma if reading.pos[word] == "VERB" and lemma in spec.senses else reading.english[word]
    candidates = spec.candidates(form, lemma if lemma in spec.senses else _BRITISH.sub("z", lemma))
    following = {reading.lemmas[w] for w in reading.sentence(word) if w > word}
    if reading.foreign:
        following = set(reading.english[word].split()[1:])
    # "blow_up.06" needs its "up".
    complete = [c for c in candidates if set(_particles(spec.rolesets[c])) <= following]
    phrasal = [c for c in complete if reading.foreign and _particles(spec.rolesets[c])]
    candidates = phrasal or complete or candidates
    if not candidates:
        return ""
    scores = reading.tagger.sense_scores(reading.vectors([word])[0], candidates)
    return spec.rolesets[candidates[int(scores.argmax())]]


def _particles(name: str) -> list[str]:
    return name.rpartition(".")[0].split("_")[1:]


def phrases(reading: Reading, predicates: Sequence[int]) -> dict[int, list[Phrase]]:
    """The labelled phrases of each predicate, given as sorted word numbers."""
    found = {}
    for window in reading.windows:
        words = range(window[0].start, window[-1].stop)
        own = predicates[bisect_left(predicates, words.start) : bisect_left(predicates, words.stop)]
        if not own:
            continue
        sentences = [next(s for s in window if word in s) for word in own]
        rows = sentence_rows(
            [range(s.start - words.start, s.stop - words.start) for s in sentences]
        )
        places = np.array(own, np.int64) - words.start
        chances = softmax(reading.tagger.roles(reading.vectors(words), places, rows))
        for word, sentence, row in zip(own, sentences, chances, strict=True):
            found[word] = _trusted(list(_decoded(reading, sentence, row[: len(sentence)])))
    return found


def _trusted(found: Sequence[Phrase]) -> list[Phrase]:
    """A numbered role is played by one phrase, the surest."""
    surest = {p.label: p for p in sorted(found, key=lambda phrase: phrase.confidence)}
    return [
        phrase
        for phrase in found
        if phrase.confidence > _LEAST_CONFIDENCE
        and (phrase is surest[phrase.label] or not phrase.label.removeprefix("ARG").isdigit())
    ]


def _decoded(reading: Reading, sentence: range, chances: Floats) -> Iterator[Phrase]:
    path = _best_path(chances, reading.tagger.role_transitions)
    tags = [reading.tagger.spec.roles[tag] for tag in path]
    sure = chances[np.arange(len(path)), path].tolist()
    for start, tag in enumerate(tags):
        if tag.startswith("B-"):
            stop = start + 1
            while stop < len(tags) and tags[stop].startswith("I-"):
                stop += 1
            yield Phrase(tag[2:], sentence[start:stop], sum(sure[start:stop]) / (stop - start))


def _best_path(chances: Floats, transitions: Floats) -> Integers:
    """Viterbi, from the tag "O" (number 0). Mostly the best tag of each word already is a path."""
    path = chances.argmax(1)
    if not transitions[np.concatenate([[0], path[:-1]]), path].any():
        return np.asarray(path)
    tags = np.union1d([0], np.flatnonzero(chances.max(0) > 0.01))
    transitions = transitions[np.ix_(tags, tags)]
    best = np.where(tags == 0, 0, -np.inf)
    sources = []
    for scores in np.log(chances[:, tags] + 1e-12):
        reached = best[:, None] + transitions
        sources.append(reached.argmax(0))
        best = reached.max(0) + scores
    backwards = [best.argmax()]
    for source in reversed(sources[1:]):
        backwards.append(source[backwards[-1]])
    return np.asarray(tags[backwards[::-1]])
