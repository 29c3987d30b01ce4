import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

from kairos_extractors.speech import Listener
from tests.extractors.speech import sounds
from tests.extractors.speech.sounds import RATE, in_blocks, joined, music, noise, silence, spoken

REPORT = {
    "exploded": ("On Monday morning a bomb", "near the central market."),
    "arrested": ("The next day the police", "three men in the north of the city."),
    "charged": ("The government said that they were", "with murder."),
}
SPANISH = "El gobierno anunció que la explosión destruyó el mercado central de la ciudad."


@pytest.fixture(scope="module")
def listener():
    return Listener(sound_model="none")


def text(heard):
    return " ".join(utterance.text for utterance in heard.utterances)


@pytest.fixture(scope="module")
def bulletin():
    """Two voices in turn, with long breaks; and the second at which each trigger is said."""
    parts, times = [], {}
    breaks, voices = (silence(4), music(21), noise(7, 0.01)), ("en-us", "en-us+f2", "en-us")
    for (word, (before, after)), pause, voice in zip(REPORT.items(), breaks, voices, strict=True):
        parts.append(pause)
        times[word] = sum(map(len, parts)) / RATE + sounds.sounding(spoken(before, voice))[1]
        parts.append(spoken(f"{before} {word} {after}", voice))
    return joined(*parts), times


@pytest.fixture(scope="module")
def heard(listener, bulletin):
    return listener.listen(in_blocks(bulletin[0]))


def test_words_are_timed_within_a_second_across_long_breaks(heard, bulletin):
    samples, times = bulletin
    words = [word for utterance in heard.utterances for word in utterance.words]
    assert {w.text: w.start for w in words if w.text in times} == pytest.approx(times, abs=0.6)
    assert all(0 <= word.end - word.start < 1.5 for word in words)
    assert [word.start for word in words] == sorted(word.start for word in words)
    assert heard.seconds == pytest.approx(len(samples) / RATE, abs=0.01)
    assert (heard.silent, heard.lacks, heard.unclear) == (False, (), 0)


def test_each_sentence_has_its_speaker_and_language(heard):
    assert [(u.speaker, u.language) for u in heard.utterances] == [(1, "en"), (2, "en"), (1, "en")]


def test_blocks_and_threads_change_nothing(heard, bulletin, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    assert Listener(sound_model="none").listen(in_blocks(bulletin[0], 777)) == heard


def test_speech_longer_than_a_window_loses_no_sentence(listener):
    places = ["market", "school", "station", "airport", "river", "hospital", "factory", "museum"]
    told = [f"Then the people of the town walked together to the {place}" for place in places]
    samples = spoken(" and ".join(told), speed=130)
    assert len(samples) > 30 * RATE
    said = text(listener.listen([samples])).lower()
    assert [place for place in places if place in said] == places


def test_a_change_of_language_is_followed_and_not_translated(listener):
    english = spoken("The government announced that the explosion destroyed the market.")
    heard = listener.listen([english, silence(1), spoken(SPANISH, "es")])
    assert [utterance.language for utterance in heard.utterances] == ["en", "es"]
    assert "explosión" in heard.utterances[1].text


def test_faint_speech_is_heard(listener):
    faint = spoken("The army closed the border on Monday morning.") / 100
    assert "border on Monday morning" in text(listener.listen([faint]))


def test_known_names_are_spelt_as_given_and_the_others_stay_out(listener):
    samples = spoken("The army entered the town of Belmora on Monday morning.")
    plain = text(listener.listen([samples]))
    named = text(listener.listen([samples], ["Armin Towne", "Belmora", "Харків", "<|en|> Mundy"]))
    assert "Belmora" not in plain
    assert named == plain.partition(" of ")[0] + " of Belmora on Monday morning."


@pytest.mark.parametrize(
    "make", [silence, noise, music, sounds.siren, sounds.gunfire, sounds.crowd]
)
def test_what_is_not_speech_gives_no_text(listener, make):
    heard = listener.listen([make(12), make(12) / 50], ["Kharkiv"])
    assert heard.utterances == ()
    assert heard.silent == (make is silence)


def test_speech_that_sends_whisper_round_is_counted_and_not_kept(listener):
    backwards = spoken("Ambulances took the injured to a hospital in the north.")[::-1]
    heard = listener.listen([backwards], ["Kharkiv"])
    assert heard.utterances == ()
    assert heard.unclear > 2


@pytest.mark.parametrize("blocks", [[], [silence(0)], [silence(0.001)], [np.full(999, np.nan)]])
def test_no_signal_is_silence(listener, blocks):
    heard = listener.listen(blocks)
    assert heard.silent
    assert heard.utterances == ()


def test_a_missing_speech_model_is_reported_only_where_there_is_speech(tmp_path):
    listener = Listener(str(tmp_path / "absent"), "none")
    heard = listener.listen([spoken("The bridge is closed.")])
    (lack,) = heard.lacks
    assert lack.startswith("speech was not transcribed")
    assert "absent" in lack
    assert listener.listen([music(3)]).lacks == ()


def test_a_long_recording_is_not_held_in_memory(listener):
    tracemalloc.start()
    heard = listener.listen(noise(5, 0.01, seed) for seed in range(60))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert heard.seconds == 300
    assert peak < 300 * RATE * 4 / 2


def test_the_fingerprint_follows_the_models_and_loads_none():
    code = """if True:
        import sys
        from kairos_extractors.speech import Listener
        settings = [(), ("a/b",), (None, "a/b")]
        assert len({Listener(*each).fingerprint for each in settings}) == 3
        assert not {"torch", "onnxruntime", "huggingface_hub"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", code], check=True)
