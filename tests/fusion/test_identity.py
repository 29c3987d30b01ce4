"""Entities across documents, and merges that are undone."""

from dataclasses import replace

import pytest

from kairos_kg.model.evidence import Gloss, RelationMention
from kairos_kg.model.names import type_iri
from kairos_kg.model.parts import Typing

PERSON = (Typing(type_iri("Q215627"), "person", confidence=0.99),)
PLACE = (Typing(type_iri("Q17334923"), "location", confidence=0.99),)


def typed(told, **typings):
    for span, entity in told.entities.items():
        last = span.of(told.document.text).split()[-1]
        told.entities[span] = replace(entity, typings=typings.get(last, ()))
    return told


def arrest(story, name, whom, **typings):
    told = story(name, f"Police arrested {whom} at dawn.")
    return typed(told.event("arrested", "arrest.01", ARG0="Police", ARG1=whom), **typings)


def names(graph):
    return sorted(entity.name for entity in graph.entities if entity.name != "Police")


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [("Kyiv", "Kiev", 1), ("Zelenskyy", "Zelenski", 1), ("Austria", "Australia", 2)],
)
def test_spellings_of_one_name_are_one_entity(case, story, first, second, count):
    graph = case.add(arrest(story, "a", first), arrest(story, "b", second)).fuse().graph
    assert len(names(graph)) == count


def test_surname_joins_a_full_name_that_is_spelt_in_two_ways(case, story):
    people = {"Zelenskyy": PERSON, "Zelenski": PERSON, "Zelensky": PERSON}
    told = ("Volodymyr Zelenskyy", "Volodimir Zelenski", "Zelensky")
    case.add(*(arrest(story, f"{n}.txt", whom, **people) for n, whom in enumerate(told)))
    (entity,) = (each for each in case.fuse().graph.entities if each.name != "Police")
    assert {entity.name, *entity.aliases} == set(told)


def test_person_is_not_merged_with_the_place_of_that_name(case, story):
    flood = story("c", "Floods hit towns in Florence.").event(
        "Floods", "flood.01", ARGM_LOC="in Florence"
    )
    case.add(arrest(story, "a", "Florence", Florence=PERSON), typed(flood, Florence=PLACE))
    graph = case.add(arrest(story, "d", "Florence", Florence=PERSON)).fuse().graph
    assert names(graph) == ["Florence", "Florence"]
    (separation,) = graph.separations
    assert (
        separation.description == "They have one name, but one is a person and the other a place."
    )


def test_merge_of_kin_is_undone_at_its_weakest_link(case, story):
    told = story("a", "Police arrested Okoye, the son of Daniel Okoye.")
    told.event("arrested", "arrest.01", ARG0="Police", ARG1="Okoye", ARGM_COM="Daniel Okoye")
    son, father = told.span("Okoye"), told.span("Daniel Okoye")
    kin = RelationMention(span=told.span("son"), kind=type_iri("P40"), subject=father, object=son)
    evidence = replace(typed(told, Okoye=PERSON).evidence, relations=(kin,))
    graph = case.add(evidence, arrest(story, "b", "Daniel Okoye", Okoye=PERSON)).fuse().graph
    assert {e.name: len(e.sources) for e in graph.entities if e.name != "Police"} == {
        "Daniel Okoye": 2,
        "Okoye": 1,
    }
    assert [each.description for each in graph.separations] == [
        "One name is short for the other, but a relates one to the other."
    ]


def test_glossed_event_is_told_in_english_and_points_at_the_original(case, story):
    told = story("ru", "Полиция задержала Петрова в Киеве.")
    told.event("задержала", "detain.01", ARG0="Полиция", ARG1="Петрова", ARGM_LOC="Киеве")
    english = ("Police", "detained", "Petrov", "in", "Kyiv")
    written = ("Полиция", "задержала", "Петрова", " в", "Киеве")
    spans = (told.span(word.strip(), told.span(word).start) for word in written)
    glosses = tuple(map(Gloss, spans, english))
    graph = case.add(replace(told.evidence, glosses=glosses)).fuse().graph
    (event,) = graph.events
    assert (event.name, event.orig_name) == ("detained", "задержала")
    assert event.description == "Police detained Petrov in Kyiv."
    assert event.orig_description == told.document.text
    assert event.provenance == ("ru:8-17",)
    assert event.sources[0].endswith("/eventMention/8-17")
    kyiv = next(entity for entity in graph.entities if entity.name == "Kyiv")
    assert (kyiv.orig_name, kyiv.sources[0].rpartition("/")[2]) == ("Киеве", "28-33")
