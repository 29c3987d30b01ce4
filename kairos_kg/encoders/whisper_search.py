"""Beam search over Whisper's text, and the second at which each token of it is said."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from kairos_kg.encoders.spectra import Matrix
from kairos_kg.encoders.whisper_spec import WhisperSpec

BEAMS = 5
# A beam this far behind the best, in nats, hardly ever wins, and each beam costs time.
_BEHIND = 4.0
_GROWTH = 64
_LOOP_TOKENS, _LOOP_TURNS = 16, 4


class Reader:
    """The decoder over one sound. It keeps each token that it reads in the next slot."""

    def __init__(self, session: Any, spec: WhisperSpec, sound: Mapping[str, Matrix]) -> None:
        self._session, self._sound, self.used = session, sound, 0
        self._names = spec.memory("text")
        self._cache = np.zeros((2 * spec.layers, spec.heads, _GROWTH, spec.head_width), np.float32)

    def read(
        self, tokens: Sequence[int], pasts: Sequence[Sequence[int]], wanted: Sequence[int]
    ) -> tuple[Matrix, Matrix]:
        """Logits and looks at the sound, for the `wanted` tokens, each read after its past."""
        count, room = len(tokens), self._cache.shape[2]
        mask = np.full((count, room + count), -np.inf, np.float32)
        for row, past in enumerate(pasts):
            slots = np.array([*past, self.used + row])
            mask[row, np.where(slots < self.used, slots, slots - self.used + room)] = 0
        given = {
            "tokens": np.array(tokens, np.int64),
            "positions": np.array([len(past) for past in pasts], np.int64),
            "mask": mask,
            "wanted": np.array(wanted, np.int64),
            **self._sound,
            **dict(zip(self._names, self._cache, strict=True)),
        }
        logits, looks, fresh = self._session.run(None, given)
        if self.used + count > room:
            self._cache = np.pad(self._cache, ((0, 0), (0, 0), (0, count + _GROWTH), (0, 0)))
        self._cache[:, :, self.used : self.used + count] = fresh
        self.used += count
        return logits, looks


@dataclass(frozen=True)
class Beam:
    """Tokens, and for each its log-probability and where the model looked as it chose it."""

    slots: tuple[int, ...]
    tokens: tuple[int, ...] = ()
    scores: tuple[float, ...] = ()
    looks: tuple[Matrix, ...] = ()
    total: float = 0.0


def log_softmax(logits: Matrix) -> Matrix:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True)), np.float32)


def search(reader: Reader, spec: WhisperSpec, opening: Sequence[int], limit: int) -> Beam:
    """The likeliest text after `opening`. Its last token only marks where the text stops."""
    slots = tuple(range(len(opening)))
    logits, looks = reader.read(opening, [slots[:n] for n in slots], slots[-1:])
    beams, ended = [Beam(slots)], list[Beam]()
    for _ in range(min(limit, spec.positions - len(opening))):
        grown = _grown(beams, logits, looks, spec)
        ended += [beam for beam in grown if beam.tokens[-1] == spec.end]
        beams = [beam for beam in grown if beam.tokens[-1] != spec.end]
        if not beams or len(ended) >= BEAMS:
            break
        if turn := _loop(beams[0].tokens):
            return max(ended, key=_mean_score) if ended else _cut(beams[0], turn)
        first, rows = reader.used, range(len(beams))
        logits, looks = reader.read([b.tokens[-1] for b in beams], [b.slots for b in beams], rows)
        beams = [replace(beam, slots=(*beam.slots, first + n)) for n, beam in enumerate(beams)]
    return max(ended or beams, key=_mean_score)


def _grown(beams: Sequence[Beam], logits: Matrix, looks: Matrix, spec: WhisperSpec) -> list[Beam]:
    logits[:, spec.suppressed] = -np.inf
    scores = log_softmax(logits[:, : spec.end + 1])
    totals = scores + np.array([[beam.total] for beam in beams], np.float32)
    (near,) = np.nonzero(totals.ravel() >= totals.max() - _BEHIND)
    grown = []
    for choice in near[np.argsort(-totals.ravel()[near], kind="stable")[:BEAMS]]:
        row, token = divmod(int(choice), totals.shape[1])
        old, score = beams[row], float(scores[row, token])
        tokens, seen = (*old.tokens, token), (*old.looks, looks[row])
        grown.append(Beam(old.slots, tokens, (*old.scores, score), seen, old.total + score))
    return grown


def _mean_score(beam: Beam) -> float:
    return beam.total / len(beam.tokens)


def _loop(tokens: tuple[int, ...]) -> int:
    """Where the second turn starts, if the tokens end by going round and round; or else 0."""
    for period in range(1, len(tokens) // _LOOP_TURNS + 1):
        length = max(_LOOP_TOKENS, period * _LOOP_TURNS)
        if length <= len(tokens) and tokens[-length:-period] == tokens[period - length :]:
            return len(tokens) - length + period
    return 0


def _cut(beam: Beam, stop: int) -> Beam:
    kept = slice(stop + 1)
    scores = beam.scores[kept]
    return Beam(beam.slots, beam.tokens[kept], scores, beam.looks[kept], sum(scores))


def starts(looks: Sequence[Matrix], frames: int) -> NDArray[np.int64]:
    """Each token's first frame, on the path forward through the sound that gathers most looks."""
    weights = np.stack(looks)[:, :, :frames]
    weights = (weights - weights.mean(axis=0)) / (weights.std(axis=0) + 1e-9)
    padded = np.pad(weights.mean(axis=1), ((0, 0), (2, 2)), "edge")
    gains = np.median(sliding_window_view(padded, 5, axis=1), axis=2)
    gathered = np.pad(gains.cumsum(axis=1), ((0, 0), (1, 0)))
    # entering[t, f]: the best that earlier tokens gather before frame f, less what t would have.
    entering = np.zeros_like(gathered)
    best = gathered[0]
    for token in range(1, len(gains)):
        entering[token] = best - gathered[token]
        best = np.maximum.accumulate(entering[token]) + gathered[token]
    found, stop = np.zeros(len(gains), np.int64), frames
    for token in range(len(gains) - 1, 0, -1):
        found[token] = stop = int(entering[token, : stop + 1].argmax())
    return found
