"""The steps around the model, on words and chances that the tests choose."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kairos_extractors.speech import Word
from kairos_extractors.speech.activity import Chunk
from kairos_extractors.speech.names import KnownNames
from kairos_extractors.speech.phrases import Phrase, phrases, windows
from kairos_extractors.speech.reading import Reading
from kairos_extractors.speech.speakers import speakers, voice
from kairos_extractors.speech.transcription import Said, transcribed
from kairos_extractors.speech.utterances import utterances
from kairos_kg.encoders.spectra import whisper_features
from kairos_kg.encoders.voice_activity import STEP
from kairos_kg.encoders.whisper import WINDOW, TimedWord
from kairos_kg.encoders.whisper_search import starts
from tests.extractors.speech.sounds import RATE, noise, silence, spoken


def timed(text, confidence=0.6, first=0):
    half = RATE // 2
    words = enumerate(text.split(), first)
    return [TimedWord(word, n * half, (n + 1) * half, confidence) for n, word in words]


@given(st.lists(st.tuples(st.integers(0, 60), st.integers(8, 2000)), max_size=6))
@settings(max_examples=25)
def test_all_speech_reaches_a_window_once_and_in_order(stretches):
    chances = np.array([0, *(c for gap, talk in stretches for c in [0] * gap + [1] * talk)], "f")
    samples = np.resize(np.arange(0.5, 1, 1e-4, "f"), len(chances) * STEP)
    stream = [
        Chunk(n * STEP, samples[n * STEP :][: 320 * STEP], chances[:0], chances[n : n + 320])
        for n in range(0, len(chances), 320)
    ]
    packed = list(windows(phrases(stream)))
    assert all(sum(len(phrase.samples) for phrase in window) <= WINDOW for window in packed)
    kept = [phrase for window in packed for phrase in window]
    assert all(a.end <= b.start for a, b in pairwise(kept))
    for phrase in kept:
        assert np.array_equal(phrase.samples, samples[phrase.start : phrase.end])
        chances[phrase.start // STEP : phrase.end // STEP] = 0
    assert not chances.any()


@pytest.mark.parametrize(
    ("heard", "prompted", "result"),
    [
        (
            "shells hit Karkevon Monday",
            "shells hit Kharkiv on Monday",
            "shells hit Kharkiv on Monday",
        ),
        ("shells hit Karkiv", "Kharkiv, Sumy. shells hit Kharkiv", "shells hit Kharkiv"),
        ("Karkiv was hit", "Kharkiv, Sumy was hit", "Karkiv was hit"),
        ("Karkiv was hit", "Kharkiv, Kharkiv was hit", "Karkiv was hit"),
        ("in Karkiv ten people died", "in Kharkiv ten", "in Kharkiv ten people died"),
        ("in Karkiv and Paris", "in Kharkiv and Sumy", "in Kharkiv and Paris"),
        ("some died in Karkiv", "Kharkiv, Sumy.", "some died in Karkiv"),
        ("shells hit carcass", "shells hit Kharkiv", "shells hit carcass"),
        ("взрыв в Харкове", "взрыв в Харькове", "взрыв в Харькове"),
    ],
)
def test_a_prompt_only_mends_words_that_are_like_a_name(heard, prompted, result):
    names = KnownNames(["Kharkiv", "Sumy", "Харьков"])
    words = names.respelt(timed(heard), lambda prompt: timed(prompted))
    assert " ".join(word.text for word in words) == result


def test_the_prompt_holds_only_names_that_may_have_been_said():
    prompts = []
    names = KnownNames(["Volodymyr Zelensky", "Зеленский", "Bogotá"])
    for said in ("then Zelenski spoke", "then Zelensky spoke", "it rained"):
        names.respelt(timed(said), lambda prompt: prompts.append(prompt) or [])
    assert prompts == ["Volodymyr Zelensky."]


class Scripted:
    """A Whisper that gives its readings in turn."""

    def __init__(self, *readings, languages=None):
        self.readings, self.chances = list(readings), languages

    def hear(self, samples):
        return None

    def languages(self, sound, part=None):
        return self.chances

    def words(self, sound, language):
        return self.readings.pop(0)


def read(seconds, *readings):
    words = Reading(Scripted(*readings), "en", KnownNames([])).words(noise(seconds), None)
    return [(word.text, word.start / RATE) for word in words]


def test_what_whisper_skips_is_heard_again():
    words = read(7, timed("a b c d e f g"), timed("h i", first=1))
    assert words[-3:] == [("g", 3), ("h", 3.875), ("i", 4.375)]  # "g" is clipped at 3.375


def test_a_doubtful_retry_or_loop_is_left_out():
    assert read(7, timed("a b c d e f g"), timed("thank you", 0.5))[-1] == ("g", 3)
    assert read(6, timed("I am sorry " * 4, 0.6)) == []
    assert (
        read(6, timed("for all the new ones those died, those died, those died, those died")) == []
    )
    assert len(read(6, timed("close the gate " * 4, 0.9))) == 12


@pytest.mark.parametrize(
    ("chances", "language"),
    [({"pl": 0.5, "uk": 0.3, "ru": 0.2}, "uk"), ({"fr": 0.97, "es": 0.03}, "fr")],
)
def test_our_languages_win_unless_another_is_plain(chances, language):
    whisper = Scripted(timed("так"), languages=chances)
    (said,) = transcribed([Phrase(0, noise(1))], whisper, KnownNames([]))
    assert said.language == language


def test_sentences_end_at_full_stops_and_not_at_abbreviations():
    words = timed("Mr. Lee left the U.S. Army. Why? ... Він пішов.")
    said = [Said(Word(w.text, w.start / RATE, w.end / RATE, 1), "en", silence(0)) for w in words]
    texts = [utterance.text for utterance in utterances(said)]
    assert texts == ["Mr. Lee left the U.S. Army.", "Why?", "Він пішов."]


def test_a_speaker_is_known_again_and_a_grunt_continues_the_turn():
    lines = [
        ("en-us+m2", "Good evening, and welcome to the news at nine."),
        ("en+f4", "Thousands of people have left their homes since the morning."),
        ("en-us+m7", "We lost everything when the water came through the door."),
        ("en+f4", "Rescue teams are still searching the valley."),
        ("en-us+m2", "Thank you. The weather is next."),
    ]
    voices = [voice(spoken(line, reader)) for reader, line in lines]
    assert speakers([*voices[:3], voice(noise(0.1)), *voices[3:]]) == [1, 2, 3, 3, 2, 1]


@given(st.lists(st.integers(4, 40), min_size=2, max_size=12))
@settings(max_examples=25)
def test_a_token_starts_where_the_model_first_looks_for_it(lengths):
    looks = np.repeat(np.eye(len(lengths), dtype="f"), lengths, axis=1)[:, None]
    assert starts(list(looks), sum(lengths)).tolist() == [0, *np.cumsum(lengths)[:-1]]


def test_features_are_those_that_whisper_was_trained_on():
    from transformers import WhisperFeatureExtractor

    extractor, samples = WhisperFeatureExtractor(), spoken("A short test.")
    ours = whisper_features(samples, extractor.mel_filters.astype("f"), WINDOW)
    assert np.abs(ours - extractor(samples, sampling_rate=RATE).input_features[0]).max() < 1e-3
