"""Which word of a sentence each word of its translation stands for.

The multilingual encoder gives a word and its translation like vectors. Spelling, the glossary and
place in the sentence settle the close calls, and words that prefer each other are linked.
"""

import re
from collections.abc import Sequence

import numpy as np

from kairos_kg.encoders.tagger import Tagger
from kairos_kg.encoders.tagger_input import Floats

Links = dict[int, int]
"""From a word of the translation to a word of the source. Several may share one."""

_SPELLING = 0.3
_ORDER = 0.15
_ALIKE = 0.3
_SHARED = 0.55
_ROUNDS = 3
_STEM = 5
_WORD = re.compile(r"\w+")


def align(
    tagger: Tagger, source: Sequence[str], glossed: Sequence[str], english: Sequence[str]
) -> tuple[Links, float]:
    """The links, and how well the translation's longer words are matched on average.

    `glossed` is the native reading's English for each word of the source.
    """
    scores = _vectors(tagger, english) @ _vectors(tagger, source).T
    known = [_stems(f"{word} {gloss}") for word, gloss in zip(source, glossed, strict=True)]
    alike = [[bool(stems & own) for own in known] for stems in map(_stems, english)]
    rows, columns = np.linspace(0, 1, len(english)), np.linspace(0, 1, len(source))
    scores += _SPELLING * np.array(alike) - _ORDER * np.abs(rows[:, None] - columns)
    scores[_are_words(english)[:, None] != _are_words(source)] = -1
    links = _mutual(scores)
    counted = [n for n, word in enumerate(english) if len(word) > 3] or list(range(len(english)))
    likeness = float(scores[counted].max(1).mean())
    return dict(sorted((links | _compounds(scores, links)).items())), likeness


def _vectors(tagger: Tagger, words: Sequence[str]) -> Floats:
    """Unit rows, less half of what all the words of the sentence have in common."""
    windows = tagger.windower.windows(words, [range(len(words))])
    states = np.concatenate([tagger.read(window)[0] for window in windows])
    states -= 0.5 * states.mean(0)
    return np.asarray(states / np.linalg.norm(states, axis=1, keepdims=True))


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in _WORD.findall(text.lower())}


def _are_words(tokens: Sequence[str]) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    return np.array([bool(_WORD.search(token)) for token in tokens])


def _mutual(scores: Floats) -> Links:
    """Pairs that are each other's best, and then the same among the words left over."""
    left, links = scores.copy(), Links()
    for _ in range(_ROUNDS):
        best_source, best_english = left.argmax(1).tolist(), left.argmax(0).tolist()
        found = {
            row: column
            for row, column in enumerate(best_source)
            if best_english[column] == row and left[row, column] > _ALIKE
        }
        left[list(found)] = left[:, list(found.values())] = -1
        links |= found
    return links


def _compounds(scores: Floats, links: Links) -> Links:
    """Words that share a source word with their neighbour, as in "plane crash"."""
    return {
        row: column
        for row, column in enumerate(scores.argmax(1).tolist())
        if row not in links
        and scores[row, column] > _SHARED
        and column in (links.get(row - 1), links.get(row + 1))
    }
