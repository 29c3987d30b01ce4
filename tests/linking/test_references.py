"""Reference graphs: loading them, linking to them, and taking them away."""

import pytest

from kairos_kg import KnowledgeBase
from kairos_kg.formats import reference_graph
from kairos_kg.model.errors import InputError, NotFoundError
from kairos_kg.views.listings import holdings_text

WD = "http://www.wikidata.org/entity/"
PREFIXES = f"""
@prefix wd: <{WD}> . @prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix ex: <http://example.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
"""
WIKIDATA = """
wd:Q1899 rdfs:label "Київ"@uk, "Kyiv"@en, "キーウ"@ja ; wdt:P31 wd:Q515 ; wdt:P1566 "703448" .
wd:Q212 rdfs:label "Ukraine"@en ; wdt:P31 wd:Q6256 .
wd:Q3874799 rdfs:label "Volodymyr Zelenskyy"@en ; wdt:P31 wd:Q5 ; wdt:P27 wd:Q212 .
"""
TEAM = """
ex:lee1 a ex:Person ; rdfs:label "Ana Lee" ; ex:worksFor ex:acme .
ex:lee2 a ex:Person ; rdfs:label "Ana Lee" ; ex:worksFor ex:borex .
ex:acme a ex:Company ; rdfs:label "Acme Mining" .
ex:borex a ex:Company ; skos:prefLabel "Borex Holdings" ; skos:altLabel "BXH" .
ex:pit a ex:Site ; rdfs:label "North Pit" ; ex:locatedIn ex:cusco .
ex:cusco a ex:City ; rdfs:label "Cusco" ; ex:locatedIn ex:pit .
"""
GEONAMES = """<?xml version="1.0" encoding="UTF-8"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
  xmlns:gn="http://www.geonames.org/ontology#" xmlns:geo="http://www.w3.org/2003/01/geo/wgs84_pos#">
<gn:Feature rdf:about="http://sws.geonames.org/99999991/">
  <gn:name>Varnesk</gn:name> <gn:alternateName xml:lang="uk">Варнеськ</gn:alternateName>
  <gn:featureCode rdf:resource="https://www.geonames.org/ontology#P.PPL"/>
  <geo:lat>50.5</geo:lat> <geo:long>30.25</geo:long>
  <gn:parentCountry rdf:resource="https://sws.geonames.org/690791/"/>
</gn:Feature></rdf:RDF>
"""


@pytest.fixture
def load(base, tmp_path):
    def loaded(name, text):
        (path := tmp_path / name).write_text(PREFIXES * name.endswith(".ttl") + text, "utf-8")
        base.load(path)

    return loaded


def test_wikidata_items_are_linked_and_one_with_a_geonames_id_is_that_place(load, case):
    load("wikidata.ttl", WIKIDATA)
    found = case("Киеве", "Lviv", "Volodymyr Zelensky:person")
    assert found["Киеве"].referent == f"{WD}Q1899"
    assert found["Киеве"].same_as == ("https://sws.geonames.org/703448/",)
    assert found["Volodymyr Zelensky"].referent == f"{WD}Q3874799"
    # Lviv is only built in, and its country is the loaded one all the same.
    assert found.identities.containers(found.iri("Lviv"))[0].referent == f"{WD}Q212"


def test_namesakes_are_told_apart_by_their_ties_in_the_graph(load, case):
    load("team.ttl", TEAM)
    assert case("Ana Lee:person", "BXH:body", name="a")["Ana Lee"].referent.endswith("lee2")
    assert case("Ana Lee:person", "Acme Mining:body", name="b")["Ana Lee"].referent.endswith("lee1")


def test_teams_place_gets_its_country_from_the_gazetteer_despite_a_cycle(load, case):
    load("team.ttl", TEAM.replace("; ex:locatedIn ex:pit", ""))
    assert case("North Pit").around("North Pit") == ["Cusco", "Peru", "South America"]
    load("team.ttl", TEAM)
    assert "North Pit" not in case("North Pit").around("North Pit")


def test_geonames_rdf_xml_adds_a_village_to_a_built_in_country(load, case):
    load("about.rdf", GEONAMES)
    found = case("Варнеську")
    assert (found["Варнеську"].name, found["Варнеську"].latitude) == ("Varnesk", 50.5)
    assert found.around("Варнеську") == ["Ukraine", "Europe"]


def test_reference_is_listed_makes_cases_outdated_and_leaves_no_trace(base, load, case):
    found = case("Acme Mining:body")
    base.match("case")
    load("team.ttl", TEAM)
    assert "Reference graphs: team.ttl" in holdings_text(base.list())
    assert base.list().cases[0].outdated
    base.match("case")
    assert found["Acme Mining"].reference == "team.ttl"
    with pytest.raises(NotFoundError, match=r"Did you mean team\.ttl"):
        base.remove(reference="team")
    base.remove(reference="team.ttl")
    assert found["Acme Mining"].reference == ""
    assert b"example.org" not in base.export(format="nquads")


def test_file_with_classes_and_things_gives_types_and_a_reference(base, load):
    load("classes.ttl", 'ex:Company a owl:Class ; rdfs:label "company" .')
    load("both.ttl", 'ex:Site a owl:Class ; rdfs:label "site" .' + TEAM)
    assert {"classes.ttl", "both.ttl"} <= set(base.list().types)
    assert base.list().references == ("both.ttl",)


@pytest.mark.parametrize(("syntax", "suffix"), [("trig", "trig"), ("turtle", "ttl")])
def test_export_of_a_case_carries_its_identities(base, load, case, tmp_path, syntax, suffix):
    load("wikidata.ttl", WIKIDATA)
    found, other = case("Kyiv", "Ana Lee:person"), KnowledgeBase(tmp_path / "other")
    base.export("case", format=syntax, output=(path := tmp_path / f"sent.{suffix}"))
    other.load(path)
    assert list(other.query("identities")) == list(base.query("identities")) != []
    assert type(found)(other, "case").around("Kyiv") == ["Ukraine", "Europe"]


def test_export_of_the_store_carries_its_references(base, load, tmp_path):
    load("team.ttl", TEAM)
    base.export(format="nquads", output=(path := tmp_path / "all.nq"))
    (other := KnowledgeBase(tmp_path / "other")).load(path)
    assert other.list().references == ("team.ttl",)


def test_limited_export_leaves_out_doubtful_links(base, case):
    assert case("Springfield", "Peru")["Springfield"].links[0].confidence < 0.9
    sent = base.export("case", format="turtle", min_confidence=0.9).decode()
    assert "South America" in sent
    assert "North America" not in sent


def test_bad_files_are_refused_with_the_cause(base, load, monkeypatch):
    with pytest.raises(InputError, match=r"cut\.ttl:\d+: broken Turtle"):
        load("cut.ttl", TEAM[:-9])
    with pytest.raises(InputError, match="unpack it first"):
        load("dump.nt.gz", "")
    monkeypatch.setattr(reference_graph, "MAX_ENTRIES", 5)
    with pytest.raises(InputError, match="limit of 5 things"):
        load("team.ttl", TEAM)
    assert not base.store.exists()
