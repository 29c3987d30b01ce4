"""Cuts speech into phrases at its pauses, and packs the phrases into Whisper's windows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from kairos_extractors.speech.activity import SPEECH, Chunk, audible
from kairos_kg.encoders.spectra import RATE, Samples
from kairos_kg.encoders.voice_activity import STEP
from kairos_kg.encoders.whisper import WINDOW

# These count steps of 32 ms.
_MARGIN = 6
_PAUSE = 2 * _MARGIN
_SHORTEST = 7
_LONGEST = 880
_CUT_WITHIN = 250
_STILL_SPEECH = 0.35
MARGIN = _MARGIN * STEP
_ROOM = WINDOW - RATE  # Whisper needs some padding to tell a language by


@dataclass(frozen=True)
class Phrase:
    """Speech with a margin of the pause on each side. `start` counts the recording's samples."""

    start: int
    samples: Samples

    @property
    def end(self) -> int:
        return self.start + len(self.samples)


def phrases(chunks: Iterable[Chunk]) -> Iterator[Phrase]:
    """Only the phrase that is being spoken is held in memory."""
    origin, samples, chances = 0, np.zeros(0, np.float32), list[float]()

    def taken(steps: int) -> Iterator[Phrase]:
        nonlocal origin, samples, chances
        if sum(chance >= SPEECH for chance in chances[:steps]) >= _SHORTEST:
            yield Phrase(origin, audible(samples[: steps * STEP].copy()))
        origin, samples, chances = origin + steps * STEP, samples[steps * STEP :], chances[steps:]

    speaking, quiet = False, 0
    for chunk in chunks:
        samples = np.concatenate([samples, chunk.samples])
        for chance in chunk.chances.tolist():
            chances.append(chance)
            quiet = 0 if chance >= _STILL_SPEECH else quiet + 1
            speaking = speaking or chance >= SPEECH
            if not speaking:
                yield from taken(max(0, len(chances) - _MARGIN))
            elif quiet == _PAUSE:
                speaking = False
                yield from taken(len(chances) - _MARGIN)
            elif len(chances) >= _LONGEST:
                yield from taken(_breath(samples[: len(chances) * STEP], chances))
    yield from taken(len(chances))


def _breath(samples: Samples, chances: Sequence[float]) -> int:
    """The step near the end that is least likely to lie within a word."""
    levels = samples.reshape(-1, STEP).std(axis=1)
    busy = np.convolve(np.array(chances) + levels / (levels.max() + 1e-9), np.ones(5), "same")
    return len(chances) - _CUT_WITHIN + int(busy[-_CUT_WITHIN:-_PAUSE].argmin())


def windows(spoken: Iterable[Phrase]) -> Iterator[list[Phrase]]:
    """A window costs the same however little it holds, so fill each, up to a long pause."""
    held: list[Phrase] = []
    for phrase in spoken:
        held.append(phrase)
        while (filled := list(accumulate(len(p.samples) for p in held)))[-1] > _ROOM:
            fitting = [n for n, length in enumerate(filled) if length <= _ROOM]
            full = [n for n in fitting if filled[n] >= 0.75 * _ROOM] or fitting[-1:]
            last = max(full, key=lambda n: (held[n + 1].start - held[n].end, n))
            yield held[: last + 1]
            held = held[last + 1 :]
    if held:
        yield held
