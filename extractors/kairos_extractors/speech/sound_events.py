"""Explosions, gunfire, sirens and crowds: a coarse pass says whether, and a fine pass when."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kairos_extractors.speech.activity import CHUNK, SPEECH, Chunk, seconds
from kairos_extractors.speech.heard import SoundEvent
from kairos_kg.encoders.sound_tagger import SoundTagger
from kairos_kg.encoders.voice_activity import STEP


class Kind(NamedTuple):
    """`classes` are AudioSet's names up to the first comma, where some models cut them."""

    qnode: str
    classes: tuple[str, ...]
    mistaken_for: tuple[str, ...] = ()


_BANGS = ("Fireworks", "Firecracker", "Thunder", "Cap gun")
_SHOTS = ("Gunshot", "Machine gun", "Fusillade")
_SIRENS = ("Siren", "Civil defense siren", "Police car (siren)", "Ambulance (siren)", "Fire engine")
KINDS = {
    # In AudioSet, gunfire and fireworks are kinds of explosion.
    "explosion": Kind("Q179057", ("Explosion", "Artillery fire", "Boom"), _BANGS + _SHOTS),
    "gunfire": Kind("Q2252077", _SHOTS, _BANGS),
    "siren": Kind("Q1759104", _SIRENS),
    "crowd": Kind("Q13430821", ("Crowd", "Hubbub", "Cheering", "Battle cry")),
}
_PRESENT = 0.3
_LOUD = 0.02  # 34 dB under full scale
_NEAR_SPEECH = 10  # steps; the detector loses a voice for a moment now and then
_SLICE = 40  # steps, so eight slices to a chunk


def loud_without_speech(chunk: Chunk) -> bool:
    """Whether to spend the sound model on it. What lies far under a voice does not count."""
    speech = chunk.chances >= SPEECH
    near = np.convolve(speech, np.ones(2 * _NEAR_SPEECH + 1))[_NEAR_SPEECH:-_NEAR_SPEECH] > 0
    voice = float(np.median(chunk.levels[speech])) if speech.any() else 0.0
    return int(np.sum(~near & (chunk.levels >= max(_LOUD, voice / 2)))) >= 2


def sounds_in(chunk: Chunk, tagger: SoundTagger) -> Iterator[SoundEvent]:
    whole = _by_kind(tagger.chances(chunk.samples, CHUNK))
    present = {
        label: whole[label, True]
        for label in KINDS
        if whole[label, True] >= max(_PRESENT, whole[label, False])
    }
    if not present:
        return
    loud = chunk.levels >= _LOUD
    slices = {
        step: _by_kind(
            tagger.chances(chunk.samples[step * STEP : (step + _SLICE) * STEP], _SLICE * STEP)
        )
        for step in range(0, len(loud), _SLICE)
        if loud[step : step + _SLICE].any()
    }
    for label, confidence in present.items():
        # Slices are shorter than what the model learnt from, so they are only compared.
        least = max(scores[label, True] for scores in slices.values()) / 2
        sounding = np.zeros_like(loud)
        for step, scores in slices.items():
            sounding[step : step + _SLICE] = scores[label, True] >= least
        for first, last in _runs(sounding & loud):
            end = min(last * STEP, len(chunk.samples))
            times = seconds(chunk.start + first * STEP), seconds(chunk.start + end)
            if times[0] < times[1]:
                yield SoundEvent(label, KINDS[label].qnode, *times, round(confidence, 3))


def _by_kind(chances: Mapping[str, float]) -> dict[tuple[str, bool], float]:
    """For each kind, the chance of it (True) and of what it is mistaken for (False)."""
    short = {name.partition(",")[0]: chance for name, chance in chances.items()}
    return {
        (label, own): max((short.get(name, 0.0) for name in names), default=0.0)
        for label, kind in KINDS.items()
        for own, names in ((True, kind.classes), (False, kind.mistaken_for))
    }


def _runs(flags: NDArray[np.bool_]) -> list[list[int]]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return list(edges.reshape(-1, 2).tolist())


def joined(events: Iterable[SoundEvent]) -> tuple[SoundEvent, ...]:
    """A burst of shots is one event, and so is a siren that runs from one chunk into the next."""
    result: list[SoundEvent] = []
    for event in sorted(events, key=lambda event: (event.label, event.start)):
        last = result[-1] if result else None
        if last and last.label == event.label and event.start - last.end <= seconds(_SLICE * STEP):
            confidence = max(last.confidence, event.confidence)
            result[-1] = replace(last, end=event.end, confidence=confidence)
        else:
            result.append(event)
    return tuple(sorted(result, key=lambda event: (event.start, event.label)))
