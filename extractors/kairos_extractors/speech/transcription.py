"""From a window of phrases to words, each in its language and at its time in the recording."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from kairos_extractors.speech.activity import seconds
from kairos_extractors.speech.heard import Word
from kairos_extractors.speech.names import KnownNames
from kairos_extractors.speech.phrases import MARGIN, Phrase
from kairos_extractors.speech.reading import Reading
from kairos_kg.encoders.spectra import RATE, Samples
from kairos_kg.encoders.whisper import Sound, TimedWord, Whisper

LANGUAGES = ("en", "es", "ru", "uk")
# Whisper must be this many times surer of another language than of one of ours.
_EXPECTED = 10
_TELLING = 2 * RATE
_SURE_OF_LANGUAGE = 0.8


@dataclass(frozen=True)
class Said:
    """A word, with its own samples."""

    word: Word
    language: str
    samples: Samples


def transcribed(window: Sequence[Phrase], whisper: Whisper, names: KnownNames) -> Iterator[Said]:
    sound = whisper.hear(_packed(window))
    runs = _by_language(window, sound, whisper)
    for run in runs:
        samples = _packed(run)
        heard = sound if len(runs) == 1 else whisper.hear(samples)
        language, _ = _likeliest(whisper.languages(heard))
        for word in Reading(whisper, language, names).words(samples, heard):
            yield _placed(word, run, language)


def wordless(window: Sequence[Phrase], words: Sequence[Said]) -> int:
    """The samples in those phrases that are long enough to say something, and gave nothing."""
    return sum(
        len(phrase.samples)
        for phrase in window
        if len(phrase.samples) >= _TELLING
        and not any(seconds(phrase.start) <= w.word.start <= seconds(phrase.end) for w in words)
    )


def _packed(run: Sequence[Phrase]) -> Samples:
    return np.concatenate([phrase.samples for phrase in run])


def _parts(run: Sequence[Phrase]) -> list[slice]:
    bounds = accumulate((len(phrase.samples) for phrase in run), initial=0)
    return [slice(*pair) for pair in pairwise(bounds)]


def _likeliest(chances: Mapping[str, float]) -> tuple[str, float]:
    weights = {code: p * (_EXPECTED if code in LANGUAGES else 1) for code, p in chances.items()}
    best = max(weights, key=weights.__getitem__)
    return best, weights[best] / sum(weights.values())


def _by_language(window: Sequence[Phrase], sound: Sound, whisper: Whisper) -> list[list[Phrase]]:
    """Given two languages at once, Whisper would translate one of them, or leave it out."""
    runs: list[list[Phrase]] = [[]]
    current = None
    for phrase, part in zip(window, _parts(window), strict=True):
        if len(window) > 1 and len(phrase.samples) >= _TELLING:
            language, chance = _likeliest(whisper.languages(sound, part))
            if chance < _SURE_OF_LANGUAGE:  # its neighbours colour how it sounds
                language, chance = _likeliest(whisper.languages(whisper.hear(phrase.samples)))
            if chance >= _SURE_OF_LANGUAGE:
                if current not in (None, language):
                    runs.append([])
                current = language
        runs[-1].append(phrase)
    return runs


def _placed(word: TimedWord, run: Sequence[Phrase], language: str) -> Said:
    """A word's time can spill over a pause that was cut out. It belongs where most of it sounds."""

    def sounding(pair: tuple[Phrase, slice]) -> int:
        return min(word.end, pair[1].stop - 2 * MARGIN) - max(word.start, pair[1].start)

    phrase, part = max(zip(run, _parts(run), strict=True), key=sounding)
    first, last = (min(max(t, part.start), part.stop) - part.start for t in (word.start, word.end))
    times = seconds(phrase.start + first), seconds(phrase.start + last)
    return Said(
        Word(word.text, *times, round(word.confidence, 3)), language, phrase.samples[first:last]
    )
