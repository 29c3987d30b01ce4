"""From a recording to graph G: other languages, garbled speech and sound events."""

import json

import pytest

from kairos_kg.encoders.sound_tagger import SoundTagger
from kairos_kg.encoders.whisper import TimedWord, Whisper
from kairos_kg.model.media import Channel
from tests.extractors.speech import sounds
from tests.extractors.speech.sounds import RATE, joined, silence, spoken
from tests.media_files import write_recording


@pytest.fixture(autouse=True)
def no_sound_model(monkeypatch):
    monkeypatch.setenv("KAIROS_SOUND_MODEL", "none")


@pytest.fixture
def heard_as(base, tmp_path, monkeypatch):
    """The evidence of a recording in which Whisper hears the given words, half a second each."""

    def evidence(text, language, confidence):
        words = [
            TimedWord(word, n * RATE // 2, (n + 1) * RATE // 2, confidence)
            for n, word in enumerate(text.split())
        ]
        monkeypatch.setattr(Whisper, "languages", lambda *_: {language: 1.0})
        monkeypatch.setattr(Whisper, "words", lambda *_: list(words))
        base.extract(write_recording(tmp_path / "a.wav", spoken(text, language)))
        return base.evidence("a", "a.wav")

    return evidence


def triggers(evidence):
    return {each.span.of(evidence.document.text): each for each in evidence.events}


def test_spanish_speech_is_read_as_spanish(base, tmp_path):
    said = "El gobierno anunció que la explosión destruyó el mercado central de la ciudad."
    base.extract(write_recording(tmp_path / "a.wav", joined(silence(2), spoken(said, "es"))))
    evidence = base.evidence("a", "a.wav")
    announced = triggers(evidence)["anunció"]
    assert (evidence.document.language, announced.lemma) == ("es", "announce")
    assert announced.locator.start == pytest.approx(2.8, abs=0.5)


def test_russian_speech_is_read_as_russian(heard_as):
    # espeak-ng's Russian is too poor for Whisper, which takes it for Polish.
    evidence = heard_as("Полиция арестовала трёх человек.", "ru", 0.9)
    arrested = triggers(evidence)["арестовала"]
    assert (evidence.document.language, arrested.lemma) == ("ru", "arrest")
    assert arrested.locator.start == pytest.approx(0.5, abs=0.2)


def test_speech_in_a_language_that_is_not_read_is_kept_and_told_of(heard_as, caplog):
    evidence = heard_as("La police a arrêté trois hommes.", "fr", 0.9)
    assert (evidence.document.text, evidence.events) == ("La police a arrêté trois hommes.", ())
    assert 'a.wav: has words in the language "fr"' in caplog.text


def test_event_is_no_surer_than_the_transcript_of_its_sentence(heard_as):
    assert triggers(heard_as("Police arrested three men.", "en", 0.4))["arrested"].confidence == 0.4


def test_sound_becomes_an_event_with_its_qnode_and_seconds(base, tmp_path, monkeypatch):
    monkeypatch.setenv("KAIROS_SOUND_MODEL", "any")
    monkeypatch.setattr(SoundTagger, "load", lambda _: None)
    monkeypatch.setattr(SoundTagger, "chances", lambda *_: {"Explosion": 0.8})
    base.extract(write_recording(tmp_path / "a.wav", joined(silence(3), sounds.explosion(2))))
    (mention,) = base.evidence("a", "a.wav").events
    assert (mention.locator.channel, mention.confidence) == (Channel.SOUND, 0.8)
    base.match("a", use="terrorist_attack")
    exported = json.loads(base.export("a", format="sdf"))
    assert "Q179057" in json.dumps(
        [e for e in exported["instances"][0]["events"] if "provenance" in e]
    )
    (cited,) = exported["provenanceData"]
    assert (cited["startTime"], cited["endTime"]) == pytest.approx((3, 5), abs=0.1)
