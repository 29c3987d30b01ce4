import json
import shutil

import numpy as np
import pytest
import torch

from kairos_extractors.speech import Listener
from kairos_extractors.speech.activity import CHUNK, chunks
from kairos_extractors.speech.sound_events import KINDS, loud_without_speech, sounds_in
from kairos_kg.encoders.sound_tagger import SoundTagger
from kairos_kg.model.errors import ModelError
from kairos_kg.model.fingerprints import package_folder
from tests.extractors.speech import sounds, tiny_ast
from tests.extractors.speech.sounds import RATE, joined, noise, silence, spoken


@pytest.fixture(scope="module")
def ast(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ast")
    return str(folder), *tiny_ast.train(folder)


def scene(seconds, *placed):
    samples = noise(seconds, 0.001, seed=5)
    for start, sound in placed:
        samples[round(start * RATE) :][: len(sound)] += sound
    return samples


def found(ast, samples):
    heard = Listener(sound_model=ast[0]).listen([samples])
    assert not heard.lacks
    assert not heard.utterances
    return heard.sounds


def test_the_export_agrees_with_transformers(ast):
    folder, model, extractor = ast
    samples = scene(7, (1, sounds.siren(1, 9) / 8), (4, sounds.crowd(0.3, 9)))
    with torch.no_grad():
        logits = model(**extractor(samples, sampling_rate=RATE, return_tensors="pt")).logits
    ours = np.array(list(SoundTagger(folder).chances(samples, CHUNK).values()))
    assert np.log(ours / (1 - ours)) == pytest.approx(logits[0].numpy(), abs=0.2)


def test_each_sound_is_named_and_timed_within_a_second(ast):
    placed = {"explosion": 2, "gunfire": 16.5, "siren": 23, "crowd": 35}
    samples = scene(50, *((at, getattr(sounds, label)(3, 7)) for label, at in placed.items()))
    events = found(ast, samples)
    assert [event.label for event in events] == list(placed)
    for event in events:
        assert event.qnode == KINDS[event.label].qnode
        assert event.start == pytest.approx(placed[event.label], abs=1)
        assert event.end == pytest.approx(placed[event.label] + 3, abs=1)


class Pitched:
    """Hears a siren in half a second of high pitch. The tiny model is unsure of short slices."""

    def chances(self, samples, length):
        tenths = samples[: len(samples) // 1600 * 1600].reshape(-1, 1600)
        pitches = np.abs(np.fft.rfft(tenths)).argmax(axis=1) * 10
        return {"Siren": float(np.sum((pitches > 520) & (tenths.std(axis=1) > 0.2)) >= 5)}


def test_the_fine_pass_parts_sounds_that_follow_without_a_break():
    samples = scene(10, (1, sounds.music(3, 8)), (4, sounds.siren(3, 8)), (7, sounds.music(2, 9)))
    (chunk,) = chunks([samples])
    (event,) = sounds_in(chunk, Pitched())
    assert (event.start, event.end) == pytest.approx((4, 7), abs=1)


def test_a_sound_across_two_chunks_is_one_event(ast):
    (event,) = found(ast, scene(20, (8, sounds.siren(5, 6))))
    assert (event.start, event.end) == pytest.approx((8, 13), abs=0.1)


def test_music_is_no_event(ast):
    assert found(ast, scene(10, (2, sounds.music(4, 11)))) == ()


@pytest.mark.parametrize("length", [600, 41 * 512 - 500, CHUNK + 1])
def test_a_sound_may_stop_at_any_sample(ast, length):
    for event in found(ast, sounds.siren(11)[:length]):
        assert 0 <= event.start < event.end <= round(length / RATE, 2)


class Fixed:
    """A sound model that says the same of everything."""

    def __init__(self, chances):
        self.chances = lambda samples, length: chances


@pytest.mark.parametrize(
    ("chances", "labels"),
    [
        ({"Explosion": 0.7, "Fireworks": 0.2}, ["explosion"]),
        ({"Explosion": 0.6, "Fireworks": 0.8}, []),
        ({"Explosion": 0.4, "Gunshot, gunfire": 0.8}, ["gunfire"]),
        ({"Fire engine, fire truck (siren)": 0.5, "Crowd": 0.2}, ["siren"]),
    ],
)
def test_a_likelier_cause_of_a_bang_rules_out_the_others(chances, labels):
    (chunk,) = chunks([noise(2)])
    assert [event.label for event in sounds_in(chunk, Fixed(chances))] == labels


def test_only_loud_sound_between_words_is_worth_the_model():
    words = spoken("The mayor spoke to reporters.")

    def worth(*parts):
        return any(map(loud_without_speech, chunks(parts)))

    assert worth(words, sounds.gunfire(1), words)
    assert not worth(words, silence(2), words)
    assert not worth(words, noise(2, 0.005), words)


def test_every_qnode_is_a_built_in_type():
    types = json.loads((package_folder("kairos_ontology") / "types.json").read_text("utf-8"))
    known = types["events"] | types["entities"]
    names = [known[f"DWD_{kind.qnode}"]["name"] for kind in KINDS.values()]
    assert names == ["explosion", "shooting", "warning", "crowd"]


def test_without_the_sound_model_speech_is_kept_and_each_affected_file_is_told_once(tmp_path):
    listener, words = Listener(sound_model=str(tmp_path)), spoken("The bridge is closed today.")
    for _ in range(2):
        heard = listener.listen([joined(sounds.siren(25), words)])
        assert "bridge" in heard.utterances[0].text
        (lack,) = heard.lacks
        assert lack.startswith("sounds were not recognised")
        assert str(tmp_path) in lack
    assert listener.listen([silence(3)]).lacks == ()
    assert Listener(sound_model="none").listen([sounds.siren(3)]).lacks == ()


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("config.json", '{"model_type": "bert"}'),
        ("config.json", "{"),
        ("config.json", "[]"),
        ("model.safetensors", "cut off"),
        ("preprocessor_config.json", "{"),
    ],
)
def test_a_damaged_model_is_refused_by_name(ast, tmp_path, file, content):
    (shutil.copytree(ast[0], tmp_path / "broken") / file).write_text(content)
    with pytest.raises(ModelError, match="broken"):
        SoundTagger(str(tmp_path / "broken")).load()
