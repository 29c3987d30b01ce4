"""Linking with the built-in gazetteer alone."""

import random

import pytest

from kairos_kg.linking.atlas import Atlas
from kairos_kg.linking.linker import link
from kairos_kg.linking.sources import Gazetteer
from kairos_kg.model.graph import Entity, GraphG
from kairos_kg.model.names import case_iri, document_iri, mint, type_iri
from kairos_kg.model.parts import Relation, Typing
from kairos_kg.model.relations import LOCATED_IN

KYIV = "https://sws.geonames.org/703448/"


def test_spellings_in_any_script_are_one_city(case):
    found = case("Kyiv", "Kiev", "Киеве", "Києва", "Járkov", "Харькове")
    assert {found[name].referent for name in ("Kyiv", "Kiev", "Киеве", "Києва")} == {KYIV}
    assert found["Járkov"].name == found["Харькове"].name == "Kharkiv"
    assert found.around("Киеве") == ["Ukraine", "Europe"]


@pytest.mark.parametrize(
    ("names", "options", "around"),
    [
        (["Paris"], {}, "France"),
        (["Paris", "Texas"], {"inside": [("Paris", "Texas")]}, "Texas"),
        (["Paris", "Dallas", "Texas"], {}, "Texas"),
        (["Tripoli"], {}, "Libya"),
        (["Tripoli", "Beirut"], {}, "Lebanon"),
        (["Tripoli"], {"told": "Lebanese soldiers fired"}, "Lebanon"),
        (["Georgia", "Tbilisi"], {}, "Asia"),
        (["Georgia", "Atlanta"], {"inside": [("Atlanta", "Georgia")]}, "United States"),
        (["Kharkiv region"], {}, "Ukraine"),
    ],
)
def test_namesakes_are_told_apart_by_the_other_names(case, names, options, around):
    assert case(*names, **options).around(names[0])[0] == around


def test_person_is_never_a_town_and_a_near_name_is_not_a_famous_place(case):
    found = case("Houston:person", "Texas", "Manakau", "Austria")
    assert (found["Houston"].reference, found["Houston"].nature) == ("", "person")
    assert found["Manakau"].reference == ""
    assert found["Austria"].name == "Austria"


def test_town_said_to_be_in_another_country_is_not_its_famous_namesake(case):
    found = case("Moscow", "Peru", inside=[("Moscow", "Peru")])
    assert (found["Moscow"].reference, found.around("Moscow")) == ("", ["Peru", "South America"])


def test_city_and_its_country_are_compatible_and_two_cities_are_not(case):
    names = "Kyiv", "Ukraine", "Lviv", "Kharkiv region", "Poland", "a market"
    found = case(*names, inside=[("a market", "Kyiv")])
    kyiv, ukraine, lviv, region, poland, market = map(found.iri, names)
    identities = found.identities
    assert identities.contains(ukraine, market)
    assert not identities.contains(kyiv, ukraine)
    assert identities.compatible(kyiv, ukraine)
    assert identities.compatible(lviv, region)  # the gazetteer does not know Lviv's province
    assert not any(identities.compatible(kyiv, other) for other in (lviv, poland))
    assert not identities.compatible(region, poland)


def test_unknown_names_cluster_by_spelling_and_kind(case):
    found = case("Oleh Hrytsenko:person", "Oleg Gritsenko:person", "Varnesk", "Varnesk Mills:body")
    assert found["Oleh Hrytsenko"] == found["Oleg Gritsenko"]
    assert len(found.identities.identities) == 3


def test_identities_join_cases_but_a_bare_surname_does_not(base, case):
    case("Kiev", "Volodymyr Zelenskyy:person", "Smith:person", name="one")
    case("Київ", "Volodímir Zelenski:person", "Smith:person", "Lviv", name="two")
    rows = base.query("linked-cases", case="one")
    assert [(row["entity"], row["otherEntity"], row["reference"]) for row in rows] == [
        ("Kiev", "Київ", "builtin"),
        ("Volodymyr Zelenskyy", "Volodímir Zelenski", "NIL"),
    ]
    assert "Kiev" in {row["actor"] for row in base.query("shared-actors", case="one")}
    places = [(row["caseName"], row["place"]) for row in base.query("events-in", name="ukraine")]
    assert places == [("one", "Kiev"), ("two", "Lviv"), ("two", "Київ")]
    assert {row["country"] for row in base.query("places")} == {"Ukraine"}
    assert {row["caseName"] for row in base.query("entity", name="kyiv")} == {"one", "two"}
    listed = [(row["identity"], row["country"]) for row in base.query("identities", case="one")]
    assert listed == [("Kyiv", "Ukraine"), ("Smith", None), ("Volodymyr Zelenskyy", None)]
    twice = "SELECT ?s { GRAPH ?g { ?s ?p ?o } GRAPH ?h { ?s ?p ?o } FILTER (?g != ?h) }"
    assert list(base.query(twice)) == []


def test_text_is_linked_through_its_relations(base, tmp_path):
    text = "A tornado killed four people in Paris, Texas, on Monday. Police evacuated the town.\n"
    (path := tmp_path / "storm.txt").write_text(text)
    base.extract(path)
    assert ("Paris", "United States") in [(r["place"], r["country"]) for r in base.query("places")]
    told = {(row["subject"], row["relation"], row["object"]) for row in base.query("relations")}
    assert ("Paris", "located in", "Texas") in told


def test_containment_is_a_closed_order_whatever_sources_say_and_in_whatever_order():
    chance, case = random.Random(0), case_iri("any")
    names = ["Paris", "Texas", "France", "Georgia", "Varnesk", "Old Mill", "a farm", "Lima"]
    place, sources = (Typing(type_iri("Q17334923")),), (document_iri("any", "g.json"),)
    entities = [Entity(iri=mint(case, n), name=n, typings=place, sources=sources) for n in names]
    with Gazetteer() as gazetteer:
        atlas = Atlas(gazetteer)
        for _ in range(40):
            pairs = (chance.choices(entities, k=2) for _ in range(6))
            relations = [
                Relation(iri=case, typings=(Typing(LOCATED_IN),), subject=a.iri, objects=(b.iri,))
                for a, b in pairs
            ]
            found, again = (
                link(GraphG(iri=case, entities=tuple(entities), relations=tuple(own)), {}, atlas)
                for own in (relations, relations[::-1])
            )
            assert found == again
            for each in found.identities:
                assert each.iri not in each.within
                assert all({*found.of(outer).within} < {*each.within} for outer in each.within)


def test_a_direction_is_no_town_and_a_weekday_has_no_identity(case):
    found = case("North", "Ohio", "Tuesday:time")
    assert found["North"].reference == ""
    assert found["Tuesday"] is None


def test_each_place_of_a_text_keeps_its_own_whole_name(base, tmp_path):
    (path := tmp_path / "storm.txt").write_text(
        "Floods killed two people in San Antonio on Monday. On Tuesday a tornado destroyed "
        "homes in Santa Ana. Police evacuated residents in St. Louis.\n"
    )
    base.extract(path)
    linked = {row["identity"] for row in base.query("identities", case="storm")}
    assert linked >= {"San Antonio", "Santa Ana", "St. Louis"}
