"""English words as a tagger's encoder sees them, to compare words of other languages with."""

from collections.abc import Sequence

import numpy as np

from kairos_kg.encoders.tagger import Tagger
from kairos_kg.encoders.tagger_input import Floats
from kairos_kg.encoders.vectors import library_vectors
from kairos_kg.model.fingerprints import fingerprint

# The strongest directions of a tagger's states tell syntax, which would drown out meaning.
_SYNTAX_DIRECTIONS = 5


class WordSpace:
    """`cue` is a word to read before each word, so that all have one part of speech: "to", "the".

    `key` is the tagger's fingerprint. The words' states are kept in the shared vector cache.
    """

    def __init__(self, tagger: Tagger, key: str, cue: str, words: Sequence[str]) -> None:
        self._tagger = tagger
        # A state shows only a word's first and last piece, so rare words all look alike.
        self._words = [word for word in words if len(tagger.windower.pieces(word)) == 1]
        self._rows = {word: row for row, word in enumerate(self._words)}
        name, cache = fingerprint(key, cue, self._words), library_vectors()
        if (stored := cache.get([name]).get(name)) is None:
            stored = np.array([self.state(cue, word) for word in self._words], np.float16).tobytes()
            cache.put({name: stored})
        states = np.frombuffer(stored, np.float16).reshape(-1, tagger.width).astype(np.float32)
        self._mean = states.mean(0)
        centred = states - self._mean
        self._syntax = np.linalg.eigh(centred.T @ centred)[1][:, -_SYNTAX_DIRECTIONS:]
        self._meanings = self._meaning(states)

    def state(self, cue: str, word: str) -> Floats:
        """A word of any language, read after a cue of that language."""
        (window,) = self._tagger.windower.windows([cue, word], [range(2)])
        return np.asarray(self._tagger.read(window)[0][1])

    def nearest(self, state: Floats) -> tuple[str, float]:
        """The English word that is most like a state, and their cosine."""
        cosines = self._meanings @ self._meaning(state)
        return self._words[int(cosines.argmax())], float(cosines.max())

    def likeness(self, state: Floats, word: str) -> float | None:
        """The cosine with one English word; None if the space does not hold it."""
        row = self._rows.get(word)
        return None if row is None else float(self._meanings[row] @ self._meaning(state))

    def _meaning(self, states: Floats) -> Floats:
        centred = states - self._mean
        centred -= centred @ self._syntax @ self._syntax.T
        return np.asarray(centred / np.linalg.norm(centred, axis=-1, keepdims=True))
