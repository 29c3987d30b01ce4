"""Recordings made to order, as 16 kHz mono samples: espeak-ng's speech, and what is not speech."""

import io
import shutil
import subprocess
import wave

import numpy as np
import pytest
from numpy.typing import NDArray
from scipy.signal import butter, lfilter, resample_poly

RATE = 16_000
Samples = NDArray[np.float32]


def resampled(samples: NDArray[np.floating], rate: int) -> Samples:
    return np.asarray(resample_poly(samples, RATE, rate), np.float32)


def spoken(text: str, voice: str = "en-us", speed: int = 150) -> Samples:
    if not shutil.which("espeak-ng"):
        pytest.skip("needs a voice: install espeak-ng")
    command = ["espeak-ng", "-v", voice, "-s", str(speed), "--stdout"]
    output = subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout
    with wave.open(io.BytesIO(output)) as file:
        samples = np.frombuffer(file.readframes(len(output)), np.int16) / 32768
        return resampled(samples, file.getframerate())


def sounding(samples: Samples) -> tuple[float, float]:
    """The first and the last second at which there is something to hear."""
    (loud,) = np.nonzero(np.abs(samples) > 0.02)
    return float(loud[0] / RATE), float(loud[-1] / RATE)


def joined(*parts: Samples) -> Samples:
    return np.concatenate(parts)


def in_blocks(samples: Samples, size: int = RATE) -> list[Samples]:
    return [samples[start : start + size] for start in range(0, len(samples), size)]


def silence(seconds: float) -> Samples:
    return np.zeros(round(seconds * RATE), np.float32)


def noise(seconds: float, level: float = 0.1, seed: int = 0) -> Samples:
    return np.random.default_rng(seed).normal(0, level, round(seconds * RATE)).astype(np.float32)


def music(seconds: float, seed: int = 0) -> Samples:
    """Plucked chords, a few to the second."""
    random, beat = np.random.default_rng(seed), _clock(0.4)
    chords = []
    for _ in range(int(seconds / 0.4) + 1):
        notes = 110 * 2 ** ((random.integers(0, 24) + np.array([0, 4, 7])) / 12)
        partials = [np.sin(2 * np.pi * f * n * beat) / n for f in notes for n in range(1, 6)]
        chords.append(np.sum(partials, axis=0) * np.exp(-4 * beat))
    return _scaled(np.concatenate(chords)[: round(seconds * RATE)], 0.4)


def siren(seconds: float, seed: int = 0) -> Samples:
    random, clock = np.random.default_rng(seed), _clock(seconds)
    pitch = random.uniform(800, 1000) + 250 * np.sin(2 * np.pi * random.uniform(0.5, 2) * clock)
    phase = 2 * np.pi * np.cumsum(pitch) / RATE
    return _scaled(np.sin(phase) + 0.3 * np.sin(3 * phase), 0.4)


def explosion(seconds: float, seed: int = 0) -> Samples:
    rumble = _band(noise(seconds, seed=seed), 20, 300)
    return _scaled(rumble * np.exp(-2.5 * _clock(seconds) / seconds), 0.9)


def gunfire(seconds: float, seed: int = 0) -> Samples:
    gap = np.random.default_rng(seed).uniform(0.1, 0.2)
    return _scaled(noise(seconds, seed=seed) * np.exp(-60 * (_clock(seconds) % gap)), 0.9)


def crowd(seconds: float, seed: int = 0) -> Samples:
    return _scaled(_band(noise(seconds, seed=seed), 400, 2000), 0.4)


def _clock(seconds: float) -> NDArray[np.float64]:
    return np.arange(round(seconds * RATE)) / RATE


def _band(samples: Samples, low: float, high: float) -> NDArray[np.float64]:
    return np.asarray(lfilter(*butter(2, (low, high), "bandpass", fs=RATE), samples), np.float64)


def _scaled(samples: NDArray[np.floating], peak: float) -> Samples:
    return np.asarray(samples * (peak / np.abs(samples).max()), np.float32)
