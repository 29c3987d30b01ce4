"""Sights are written by the real rules from given cues, so no disaster need be photographed."""

import datetime
from functools import cache

import pytest

from benchmarks.vision.photographs import photograph
from kairos_extractors.media.composing import compose
from kairos_extractors.media.hearing import sound_evidence
from kairos_extractors.media.lines import Line
from kairos_extractors.speech import SoundEvent
from kairos_extractors.vision.describing import Description
from kairos_extractors.vision.events import Finding, infer_events
from kairos_extractors.vision.knowledge import SEE, read_knowledge
from kairos_kg.encoders.pictures import CaptionEncoder, PictureEncoder, signature_of
from kairos_kg.model.evidence import Document
from kairos_kg.model.graph import Standing
from kairos_kg.model.media import Box, Channel, Locator
from kairos_kg.model.parts import Modality

BOX = Box(0, 0, 9, 9)
BANG = sound_evidence(SoundEvent("explosion", "Q179057", 1.0, 2.0, 0.9))
knowledge, pictures = cache(read_knowledge), PictureEncoder()


@cache
def looks(name):
    return signature_of(pictures.encode(photograph(name)), pictures.model)


def sight(signature=b"", **cues):
    concepts = {each.node: each for each in knowledge().concepts}
    found = [Finding(concepts[SEE[name]], confidence) for name, confidence in cues.items()]
    (description := Description(BOX)).add_photograph(signature)
    for each in found:
        description.add_finding(each)
    for event in infer_events(knowledge().rules, found):
        description.add_event(event, None)
    return description.evidence()


def media(name, *perceived, caption=None, date=None):
    day = date and datetime.date.fromisoformat(date)
    lines = [Line(caption.document.text, Locator(Channel.PRINT, box=BOX), "en")] if caption else []
    document = Document(name=name, text="", date=day, media_type="image/png")
    return compose(document, lines, perceived, lambda _: caption.evidence)


def cited(events):
    return {each.name: sorted(p.partition(":")[0] for p in each.provenance) for each in events}


@pytest.fixture
def flood(story):
    text = "A river flooded Varnesk on Monday. Later rescuers saved a family."
    told = story("a.txt", text, "2024-03-04")
    told.event("flooded", "flood.01", on="2024-03-04", ARG0="A river", confidence=0.7)
    return told.event("saved", "rescue.01", 1, ARG0="rescuers", ARG1="a family")


@pytest.fixture
def launch(story):
    told = story("a.txt", "Police closed the roads. The company launched a rocket.")
    told.event("closed", "close.01", ARG0="Police", ARG1="the roads")
    return told.event("launched", "launch.01", 1, ARG0="The company", ARG1="a rocket")


def test_sure_sight_joins_the_reported_event_and_adds_to_its_confidence(case, flood):
    alone, _ = case.add(flood).events()
    both, _ = case.add(media("0.jpg", sight(floodWater=0.95), date="2024-03-03")).events()
    assert cited([both]) == {"flooded": ["0.jpg", "a.txt"]}
    assert (both.id, both.description) == (alone.id, alone.description)
    assert both.confidence > alone.confidence


def test_weak_sight_is_cited_by_a_reported_event_but_adds_no_confidence(case, flood):
    alone, _ = case.add(flood).events()
    both, _ = case.add(media("b.jpg", sight(floodWater=0.5))).events()
    assert (len(both.sources), both.confidence) == (2, alone.confidence)


def test_weak_sights_alone_make_no_event_however_many(case):
    assert case.add(*(media(f"{n}.jpg", sight(flames=0.7)) for n in range(8))).events() == ()


def test_picture_of_another_kind_of_incident_is_an_event_of_its_own(case, flood):
    case.add(flood, *(media(name, sight(burningLand=0.95)) for name in ("b.jpg", "c.jpg")))
    assert cited(case.events()) == {
        "flooded": ["a.txt"],
        "saved": ["a.txt"],
        "wildfire": ["b.jpg", "c.jpg"],
    }


def test_picture_taken_before_an_event_does_not_show_it(case, flood):
    case.add(flood, media("b.jpg", sight(floodWater=0.95), date="2019-06-01"))
    assert cited(case.events())["flooded"] == ["a.txt"]


@pytest.mark.parametrize(("what", "sizes"), [("A red motorcycle", [2]), ("A plane", [1, 1])])
def test_wreck_joins_a_crash_only_if_it_looks_like_what_crashed(case, story, what, sizes):
    case.add(story("a.txt", f"{what} crashed.").event("crashed", "crash.01", ARG1=what))
    events = case.add(media("b.jpg", sight(looks("motorcycle"), carWreck=0.95))).events()
    assert [len(each.sources) for each in events] == sizes


def test_sound_joins_the_reported_explosion_but_not_a_denied_one(new_case, bombing, story):
    events = new_case().add(*bombing, media("b.wav", BANG)).events()
    assert cited(events)["exploded"] == ["b.wav", "monday.txt", "tuesday.txt"]
    denial = story("a.txt", "No bomb exploded.")
    denial.event("exploded", "explode.01", ARG1="No bomb", modality=(Modality.NEGATED,))
    events = new_case().add(denial, media("b.wav", BANG)).events()
    assert cited(events) == {"exploded": ["a.txt"], "explosion": ["b.wav"]}


def test_caption_decides_between_two_events_of_one_kind(case, flood, story):
    caption = story("", "A high tide flooded the harbour in Lisbon.")
    caption.event("flooded", "flood.01", on="2024-03-20", ARG0="A high tide", ARGM_LOC="in Lisbon")
    events = case.add(flood, media("b.jpg", sight(floodWater=0.95), caption=caption)).events()
    floods = [cited([each])["flooded"] for each in events if each.name == "flooded"]
    assert floods == [["a.txt"], ["b.jpg", "b.jpg"]]


def test_sight_does_not_join_an_earlier_incident(case, story):
    told = story("a.txt", "Varnesk " * 25 + "is calm. A river flooded it in 1998.", "2024-03-04")
    told.event("flooded", "flood.01", 1, on="1998-05-01", ARG0="A river")
    old, seen = case.add(told, media("b.jpg", sight(floodWater=0.95))).events()
    assert (old.standing, len(old.sources), seen.name) == (Standing.BACKGROUND, 1, "flood")


def test_photograph_illustrates_only_the_event_that_it_looks_like(case, launch):
    before = case.add(launch).events()
    case.add(*(media(f"{name}.jpg", sight(looks(name))) for name in ("rocket", "chelsea")))
    assert cited(after := case.events()) == {
        "closed": ["a.txt"],
        "launched": ["a.txt", "rocket.jpg"],
    }
    assert [each.confidence for each in after] == [each.confidence for each in before]


def test_caption_does_not_claim_a_photograph_of_something_else(case, launch):
    events = case.add(media("b.jpg", sight(looks("chelsea")), caption=launch)).events()
    assert [len(each.sources) for each in events] == [1, 1]


def test_analyst_can_part_a_sight_from_its_event_or_join_it_to_another(case, flood):
    fusion = case.add(flood, media("b.jpg", sight(floodWater=0.95))).fuse()
    (flooded, saved), (_, seen) = ([m.iri for m in s.mentions] for s in fusion.assembly.sources)
    assert cited(case.events(apart=[(flooded, seen)]))["flood"] == ["b.jpg"]
    joined = case.events(together=[(saved, seen)])
    assert [set(each.sources) for each in joined] == [{flooded}, {saved, seen}]


def test_seen_people_are_those_of_the_event_that_they_are_seen_in(case, flood):
    graph = case.add(flood, media("b.jpg", sight(rescuers=0.98))).fuse().graph
    (rescuers,) = (each for each in graph.entities if each.name == "rescuers")
    assert len(rescuers.sources) == 2


@pytest.mark.parametrize("name", ["Ana Lee", "a person"])
def test_caption_gives_its_truck_to_the_picture_but_never_its_person(case, story, name):
    caption = story("", f"Today {name} stole a truck.")
    caption.event("stole", "steal.01", ARG0=name, ARG1="a truck")
    case.add(media("b.jpg", sight(person=0.99, truck=0.99, car=0.99), caption=caption))
    mentions = {each.name: len(each.sources) for each in case.fuse().graph.entities}
    assert mentions == {name.removeprefix("a "): 1, "truck": 2}


def test_picture_read_by_another_model_is_reported_and_not_compared(case, launch, caplog):
    foreign = signature_of(pictures.encode(photograph("rocket")), "another/model")
    assert cited(case.add(launch, media("b.jpg", sight(foreign))).events())["launched"] == ["a.txt"]
    assert "b.jpg: its looks were not compared" in caplog.text


def test_case_without_media_builds_no_picture_model(case, bombing, monkeypatch):
    monkeypatch.setattr(CaptionEncoder, "__init__", None)
    assert len(case.add(*bombing).events()) == 4
