"""A noun and the verb that says it happened are one event."""

import pytest

from kairos_kg.model.parts import Modality, slot_of


def quake(story, **verb):
    told = story("quake.txt", "A strong earthquake struck Arequipa on Monday.")
    roles = {"ARG0": "A strong earthquake", "ARG1": "Arequipa"}
    told.event("earthquake", "earthquake.01")
    return told.event("struck", "strike.01", on="2024-03-04", **roles, **verb)


def test_verb_gives_its_subject_a_place_a_date_and_a_description(case, story):
    (event,) = case.add(quake(story)).events()
    assert (event.name, event.typings[0].name) == ("earthquake", "earthquake")
    assert event.description == "A strong earthquake struck Arequipa."
    assert event.time.earliest_start.day == 4
    assert {name: slot_of(role) for name, role in case.roles(event).items()} == {"Arequipa": "loc"}
    assert len(event.sources) == 2


def test_verb_that_is_only_expected_stays_an_event_of_its_own(case, story):
    events = case.add(quake(story, modality=(Modality.IRREALIS,))).events()
    assert {event.name: event.modality for event in events} == {
        "earthquake": (),
        "struck": (Modality.IRREALIS,),
    }


def test_analyst_can_rule_the_two_apart(case, story):
    (event,) = case.add(quake(story)).events()
    assert len(case.events(apart=[event.sources])) == 2


@pytest.mark.parametrize(
    ("sentence", "verb", "event"),
    [
        ("A methane explosion tore through a coal mine on Monday.", "tore", "explosion"),
        ("Prosecutors opened an inquiry on Monday.", "opened", "inquiry"),
        ("The flood left 23 dead on Monday.", "left", "dead"),
        ("Two firefighters suffered injuries on Monday.", "suffered", "injuries"),
    ],
)
def test_verb_and_noun_from_the_extractor_count_once(base, tmp_path, sentence, verb, event):
    (path := tmp_path / "note.txt").write_text(sentence)
    (report,) = base.extract(path)

    def told_by(word):
        start = f"/eventMention/{sentence.index(word)}-"
        return [e.iri for e in report.graph.events if any(start in own for own in e.sources)]

    assert len(told_by(event)) == 1
    assert told_by(verb) in ([], told_by(event))
