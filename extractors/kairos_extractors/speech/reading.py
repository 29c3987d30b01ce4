"""Reads a window with Whisper, which can invent text, skip a sentence, stop early or go round."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from statistics import geometric_mean

import numpy as np

from kairos_extractors.speech.names import KnownNames
from kairos_kg.encoders.spectra import RATE, Samples
from kairos_kg.encoders.whisper import Sound, TimedWord, Whisper

_SKIPPED, _DIVISIBLE = 3 * RATE, 8 * RATE
_RETRIES = 2
# The confidence that a text needs. Each retry is one more chance to invent, so it needs more.
_AT_FIRST, _ON_RETRY, _IF_REPETITIVE = 0.35, 0.55, 0.7
_ROUND = re.compile(r"((?: \S+){1,4})\1{3}(?= )")  # a few words, four times running


@dataclass(frozen=True)
class Reading:
    whisper: Whisper
    language: str
    names: KnownNames

    def words(self, samples: Samples, sound: Sound, retry: int = 0) -> list[TimedWord]:
        """What got too few words is heard again in halves, and what got none is heard alone."""
        words = self.whisper.words(sound, self.language)
        words = [_clipped(word) for word in words] if _credible(words, retry) else []
        sparse = sum(word.end - word.start for word in words) < 0.4 * len(samples)
        if sparse and retry < _RETRIES and len(samples) > _DIVISIBLE:
            middle = _quietest(samples)
            return self._again(samples, 0, middle, retry) + self._again(
                samples, middle, len(samples), retry
            )
        words = self.names.respelt(words, partial(self.whisper.words, sound, self.language))
        if words and retry < _RETRIES:
            ends, starts = [0, *(w.end for w in words)], [*(w.start for w in words), len(samples)]
            for start, end in zip(ends, starts, strict=True):
                if end - start >= _SKIPPED:
                    words += self._again(samples, start, end, retry)
        return sorted(words, key=lambda word: word.start)

    def _again(self, samples: Samples, start: int, end: int, retry: int) -> list[TimedWord]:
        words = self.words(samples[start:end], self.whisper.hear(samples[start:end]), retry + 1)
        return [word._replace(start=word.start + start, end=word.end + start) for word in words]


def _credible(words: Sequence[TimedWord], retry: int) -> bool:
    texts = [word.text.casefold().strip(".,;:!?…") for word in words]
    triples = list(zip(texts, texts[1:], texts[2:], strict=False))
    needed = _ON_RETRY if retry else _AT_FIRST
    if len(set(triples)) < 0.6 * len(triples) or _ROUND.search(" ".join(["", *texts, ""])):
        needed = _IF_REPETITIVE
    return bool(words) and geometric_mean(word.confidence for word in words) >= needed


def _clipped(word: TimedWord) -> TimedWord:
    """No longer than a slow speaker could take over it. A digit is a word of its own."""
    longest = RATE // 4 + sum(RATE // 2 if sign.isdigit() else RATE // 8 for sign in word.text)
    return word._replace(end=min(word.end, word.start + longest))


def _quietest(samples: Samples) -> int:
    """The middle of the quietest fifth of a second in the middle third."""
    third, fifth = len(samples) // 3, RATE // 5
    energy = np.cumsum(np.square(samples[third : 2 * third], dtype=np.float64))
    return third + int((energy[fifth:] - energy[:-fifth]).argmin()) + fifth // 2
