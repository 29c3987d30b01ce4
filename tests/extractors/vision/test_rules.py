import re
from importlib.resources import files

import pytest

from kairos_extractors.vision import Printed
from kairos_extractors.vision.describing import Description
from kairos_extractors.vision.events import Finding, infer_events, witnesses
from kairos_extractors.vision.knowledge import SEE, read_knowledge
from kairos_kg.model.errors import InputError
from kairos_kg.model.media import Box

KNOWLEDGE = read_knowledge()
CONCEPTS = {each.node: each for each in KNOWLEDGE.concepts}
BOX = Box(0, 0, 9, 9)
RULE = files("kairos_rules").joinpath("visual/disasters.ttl").read_text("utf-8")


def findings(text="", sounds=None, **cues):
    seen = [Finding(CONCEPTS[SEE[name]], confidence) for name, confidence in cues.items()]
    return [*seen, *witnesses(KNOWLEDGE, [Printed(text, BOX, 0.95)], sounds or {})]


def events(**given):
    return {e.rule.lemma: e.confidence for e in infer_events(KNOWLEDGE.rules, findings(**given))}


def test_no_weak_cue_makes_an_event_whatever_else_is_in_the_picture():
    cues = [Finding(each, 0.65) for each in KNOWLEDGE.of_kind(SEE.Cue)]
    around = [Finding(each, 1.0) for each in KNOWLEDGE.of_kind(SEE.Object, SEE.Scene)]
    found = infer_events(KNOWLEDGE.rules, [*cues, *around])
    assert len(found) > 30
    assert max(each.confidence for each in found) < 0.5


@pytest.mark.parametrize(
    "witness", [{"text": "Пожар в центре"}, {"text": "FIRE!"}, {"sounds": {"siren": 0.9}}]
)
def test_word_or_sound_bears_out_a_doubtful_sight_but_makes_none(witness):
    assert events(flames=0.6)["fire"] < 0.5 < events(flames=0.6, **witness)["fire"]
    assert events(**witness) == {}


def test_word_must_be_whole():
    assert events(flames=0.6, text="A ceasefire") == events(flames=0.6)


def test_scene_and_sound_decide_what_smoke_is():
    assert events(smoke=0.9).keys() == {"fire"}
    assert events(smoke=0.9, forest=0.9).keys() == {"wildfire"}
    assert events(smoke=0.9, sounds={"explosion": 0.9})["explosion"] > 0.5


def test_event_has_its_rule_its_arguments_and_its_scene():
    found = findings(firefighters=0.95, flames=0.9, street=0.8)
    description = Description(BOX)
    for each in found:
        description.add_finding(each)
    for event in infer_events(KNOWLEDGE.rules, found):
        description.add_event(event, found[-1])
    text = (evidence := description.evidence()).document.text
    (fight,) = (each for each in evidence.events if each.rule == "firefighting")
    assert {each.name: each.filler.of(text) for each in fight.arguments} == {
        "ARG0": "Firefighters",
        "ARG1": "Flames",
        "ARGM-LOC": "street",
    }


def test_every_class_that_a_rule_names_is_defined():
    named = {SEE[n] for rule in KNOWLEDGE.rules for n in re.findall(r"see:(\w+)", rule.query)}
    assert named - CONCEPTS.keys() == {SEE[n] for n in ("because", "with", "also", "confidence")}


def test_teams_file_replaces_a_rule_however_it_was_saved(tmp_path, monkeypatch):
    changed = RULE.replace('"a [flood] covers the ground"', '"water [rises]"')
    (tmp_path / "own.ttl").write_text(changed, "utf-8-sig", newline="\r\n")
    monkeypatch.setenv("KAIROS_VISUAL_RULES", str(tmp_path))
    phrases = [each.phrase for each in read_knowledge().rules if each.name == "flood"]
    assert phrases == [("water ", "rises", "")]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("see:weight 0.7", "see:weight 7", "a weight from 0 to 1"),
        ("[flood]", "flood", r"one \[trigger\]"),
        ("?seen a see:slick .", "?seen a", "faulty query"),
        ("?seen a see:slick .", "SERVICE <urn:x> { ?seen a ?b }", "which a rule may not"),
        ("rule:flood a", "rule:flood", "as Turtle"),
    ],
)
def test_faulty_rule_is_refused_with_its_file(tmp_path, monkeypatch, old, new, cause):
    (tmp_path / "own.ttl").write_text(RULE.replace(old, new))
    monkeypatch.setenv("KAIROS_VISUAL_RULES", str(tmp_path))
    with pytest.raises(InputError, match=rf"(?s)own\.ttl.*{cause}"):
        read_knowledge()
