"""A stream of samples in chunks of one size, with how loud and how like speech each step is."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kairos_kg.encoders.spectra import RATE, Samples
from kairos_kg.encoders.voice_activity import STEP, VoiceActivity

CHUNK = 320 * STEP  # 10.24 seconds, which is what a sound model hears at once
SPEECH = 0.5
_FULL, _MOST_GAIN = 0.5, 100
_SIGNAL = 3e-4  # above the dither of a silent 16-bit file


@dataclass(frozen=True)
class Chunk:
    """`start` counts samples. `levels` and `chances` have a value for each `STEP` of them."""

    start: int
    samples: Samples
    levels: NDArray[np.float32]
    chances: NDArray[np.float32]

    @property
    def silent(self) -> bool:
        return bool(self.levels.max() < _SIGNAL)


def seconds(samples: int) -> float:
    return round(samples / RATE, 2)


def chunks(blocks: Iterable[Samples]) -> Iterator[Chunk]:
    activity = VoiceActivity()
    for number, raw in enumerate(_regrouped(blocks)):
        samples = np.clip(np.nan_to_num(raw), -1, 1)
        whole = np.pad(samples, (0, -len(samples) % STEP))
        levels = whole.reshape(-1, STEP).std(axis=1)
        yield Chunk(number * CHUNK, samples, levels, activity.chances(audible(whole)))


def audible(samples: Samples) -> Samples:
    """Turned up if it is faint: the models miss speech that was recorded too low."""
    peak = float(np.abs(samples).max())
    return samples * np.float32(min(_MOST_GAIN, _FULL / peak)) if 0 < peak < _FULL else samples


def _regrouped(blocks: Iterable[Samples]) -> Iterator[Samples]:
    """So that nothing depends on how a decoder happens to cut its blocks."""
    chunk, filled = np.empty(CHUNK, np.float32), 0
    for block in blocks:
        while len(block):
            taken = min(len(block), CHUNK - filled)
            chunk[filled : filled + taken], block = block[:taken], block[taken:]
            filled += taken
            if filled == CHUNK:
                yield chunk
                chunk, filled = np.empty(CHUNK, np.float32), 0
    if filled:
        yield chunk[:filled]
