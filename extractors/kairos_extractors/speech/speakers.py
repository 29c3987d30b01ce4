"""Tells speakers apart by the timbre and pitch of their sentences. It uses no trained model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kairos_kg.encoders.spectra import RATE, Samples, frames, kaldi_features, kaldi_filters, power

_BANDS, _CEPSTRA = 40, 19
_FILTERS = kaldi_filters(_BANDS, 60, 7000)
_COSINES = np.cos(np.outer(np.arange(_BANDS) + 0.5, np.arange(1, _CEPSTRA + 1)) * np.pi / _BANDS)
_PITCH_FRAME = 640
_LAGS = slice(RATE // 400, RATE // 60)
_TELLING = 60  # frames of 10 ms
_MAX_SPEAKERS = 50
_APART, _CHANCE, _PITCH = 1.5, 400.0, 5.0
Vector = NDArray[np.float64]


@dataclass(frozen=True)
class Voice:
    """Sums over loud frames: of cepstra, of their outer products, and of pitch in octaves."""

    count: int
    sums: Vector
    products: Vector
    pitch: float

    def __add__(self, other: "Voice") -> "Voice":
        return Voice(
            self.count + other.count,
            self.sums + other.sums,
            self.products + other.products,
            self.pitch + other.pitch,
        )

    @property
    def scatter(self) -> Vector:
        return self.products - np.outer(self.sums, self.sums) / self.count


def voice(samples: Samples) -> Voice | None:
    """None if there is too little to tell by."""
    if len(samples) < _PITCH_FRAME:
        return None
    pitches, voiced = _pitches(samples)
    if (count := int(voiced.sum())) < _TELLING // 2:
        return None
    cepstra = kaldi_features(samples, _FILTERS)[: len(voiced)][voiced].astype(float) @ _COSINES
    pitch = float(np.median(pitches[voiced]))
    return Voice(count, cepstra.sum(axis=0), cepstra.T @ cepstra, pitch * count)


def _pitches(samples: Samples) -> tuple[Vector, NDArray[np.bool_]]:
    """By autocorrelation: each frame's pitch, and whether it is loud and periodic enough."""
    window = np.hanning(_PITCH_FRAME).astype(np.float32)
    echoes = np.fft.irfft(power(frames(samples, _PITCH_FRAME) * window, 1024))
    energy, periodic = echoes[:, 0], echoes[:, _LAGS]
    voiced = (periodic.max(axis=1) > 0.25 * energy) & (energy > np.percentile(energy, 90) / 100)
    return np.log2(RATE / (_LAGS.start + periodic.argmax(axis=1))), voiced


def distance(a: Voice, b: Voice) -> float:
    """Above 1 for two speakers. Short samples differ by chance, so they must differ by more."""
    spread = (a.scatter + b.scatter) / (a.count + b.count) + 1e-3 * np.eye(_CEPSTRA)
    gap = a.sums / a.count - b.sums / b.count
    timbre = float(gap @ np.linalg.solve(spread, gap))
    pitch = (a.pitch / a.count - b.pitch / b.count) ** 2
    return (timbre + _PITCH * pitch) / (_APART + _CHANCE * (1 / a.count + 1 / b.count))


def speakers(voices: Sequence[Voice | None]) -> list[int]:
    """A number for each, from 1 in order of appearance. What cannot be told continues the turn."""
    known: list[Voice] = []
    # The longest sentences found the speakers, since they say most about a voice.
    for sample in sorted(filter(None, voices), key=lambda sample: -sample.count):
        apart, nearest = _nearest(sample, known) if known else (np.inf, 0)
        if apart > 1 and len(known) < _MAX_SPEAKERS and (sample.count >= _TELLING or not known):
            known.append(sample)
        else:
            known[nearest] += sample
    numbers: dict[int, int] = {}
    turns = [1]
    for each in voices:
        number = each and numbers.setdefault(_nearest(each, known)[1], len(numbers) + 1)
        turns.append(number or turns[-1])
    return turns[1:]


def _nearest(sample: Voice, known: Sequence[Voice]) -> tuple[float, int]:
    return min((distance(sample, speaker), number) for number, speaker in enumerate(known))
