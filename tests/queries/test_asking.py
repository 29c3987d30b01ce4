"""Parameters, guards, hints and result forms of any query."""

import csv
import io
import json
import shutil
import subprocess
import sys
from datetime import date

import pytest
import rdflib
from click.testing import CliRunner
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kairos_kg import KairosError, KnowledgeBase
from kairos_kg.cli import kairos
from kairos_kg.model.errors import ModelError
from kairos_kg.store.analyst import ForbiddenError
from tests.known_store import HOSTILE, LOCAL_FOLDER, QUAKE

ECHO = "SELECT ?text { VALUES ?text { UNDEF } }"


@settings(max_examples=20)
@example(HOSTILE + "\\\t\r\n\u2028 FROM")
@given(st.text())
def test_any_text_comes_back_as_it_went_in(known, text):
    assert list(known.query(ECHO, text=text)) == [{"text": text}]


def test_hostile_name_is_found_as_text(known):
    assert {row["entity"] for row in known.query("entity", name=HOSTILE)} == {HOSTILE}


def test_file_declares_typed_parameters(known, tmp_path):
    (path := tmp_path / "mine.rq").write_text(
        "\ufeff# parameter: n (number, default\xa02)\r# parameter: day (date, required)\r\n"
        "# parameter: class (iri, optional)\r\n"
        "SELECT (?n * 2 AS ?twice) (YEAR(?day) AS ?year) ?class {\r\n"
        "VALUES ?n { UNDEF } values ?day {undef} VALUES ?class { UNDEF } }"
    )
    (row,) = known.query(path, day=date(2024, 3, 4), **{"class": "kairos:Event"})
    assert row == {"twice": 4, "year": 2024, "class": "urn:kairos:ontology#Event"}


@pytest.mark.parametrize(
    ("query", "values", "message"),
    [
        ("timelime", {}, "Did you mean timeline"),
        ("timeline", {"case": "quak"}, "Did you mean quake"),
        ("timeline", {"cse": "quake"}, "Did you mean case"),
        ("entity", {}, "needs the parameter name"),
        ("next-steps", {"least": "nan"}, "takes a number"),
        ("next-steps", {"least": "1 } UNION {"}, "takes a number"),
        ("events-between", {"since": "4 March"}, "takes a date"),
        ("events-of-type", {"type": "injry"}, "Did you mean injury"),
        ("events-of-type", {"type": "urn:x> } #"}, "takes a type"),
        (ECHO, {"text": "\ud800"}, "takes Unicode text"),
        ("SELECT * { ?e a kairo:Event }", {}, "Did you mean kairos:"),
        ("SELECT * { ?e a foaf:Person }", {}, "Add PREFIX foaf:"),
        ("SELECT (kairos:similar(1, 2) AS ?x) {}", {}, "Did you mean kairos:similarity"),
        ('SELECT * { ?s ?p "service"', {}, "not valid SPARQL"),
        ("ASK " + "{" * 5000 + "}" * 5000, {}, "deeper than the limit of 64"),
        ("ASK {} #" + "x" * 2**20, {}, "over the limit of 1 MB"),
        ("ASK { FILTER (" + "?x || " * 50_000 + "1) }", {}, "over 4,000 operators"),
        ("# parameter: n (number, needed)\nASK {}", {}, "is not of the form"),
        ("nowhere.rq", {}, "nowhere.rq: cannot be read"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_mistake_is_refused_with_a_remedy(known, query, values, message):
    with pytest.raises(KairosError, match=message):
        known.query(query, **values)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { SERVICE <urn:x> { ?s ?p ?o } }",
        "PREFIX x: <urn:x> SELECT * {SERVICESILENTx:q{?s ?p ?o}}",
        "ASK { FILTER EXISTS { sErViCe # why not\n ?where { ?s ?p ?o } } }",
        "ASK { SERVICE #\n SILENT <urn:x> { ?s ?p ?o } }",
        "PREFIX service: <urn:x> PREFIX graph: <urn:y> ASK { SERVICE service:a { ?s ?p ?o } }",
        "INSERT DATA { <urn:a> <urn:b> <urn:c> }",
        "# tidy up\nPREFIX x: <urn:x> DROP ALL",
        "LOAD <urn:x>",
    ],
)
def test_update_and_service_are_forbidden(known, query):
    with pytest.raises(ForbiddenError):
        known.query(query)


def test_keywords_as_words_are_only_words(known):
    query = 'SELECT ?service { ?from a kairos:Case BIND ("SERVICE <urn:x> {}" AS ?service) }'
    assert len(known.query(query)) == 2


def test_from_narrows_the_union(known):
    count = "SELECT (COUNT(*) AS ?n) %s { ?e a kairos:Event }"
    assert known.query(count % "")[0]["n"] == 5
    assert known.query(count % f"FROM <{QUAKE}/graph/graph-g>")[0]["n"] == 4


@pytest.mark.parametrize(
    ("query", "values", "hint"),
    [
        ("SELECT (COUNT(*) AS ?n) { ?e a kairos:Evnt }", {}, "Did you mean kairos:Event"),
        ("SELECT * { ?e a kairos:Case OPTIONAL { ?e rdfs:lable ?l } }", {}, "mean rdfs:label"),
        ("SELECT * { ?e kairos:label ?l }", {}, "Did you mean rdfs:label"),
        ("PREFIX k: <urn:kairos:ontology#> ASK { ?e a k:negatedevent }", {}, "kairos:NegatedEvent"),
        ("SELECT * { ?e role:a0 ?who }", {}, "Did you mean role:A0"),
        ("SELECT * { ?e kairos:type wd:Q99999999999 }", {}, "kairos types"),
        ("SELECT * { <urn:kairos:data/case/quak> ?p ?o }", {}, "Did you mean quake"),
        ("entity", {"name": "Red Cros s"}, "Did you mean Red Cross"),
        ("why-predicted", {"step": "Rebiuld", "case": "quake"}, "Did you mean Rebuild"),
    ],
)
def test_misspelling_gets_a_hint(known, query, values, hint):
    (given,) = known.query(query, **values).hints
    assert hint in given


def test_query_that_is_spelt_right_gets_no_hint(known):
    query = """SELECT * { ?e a kairos:PlannedEvent ; rdfs:label "kairos:Evnt" ; kairos:confidence ?c
        FILTER (?c<xsd:double(1) && STRSTARTS(STR(?e), STR(kairos:))) } # kairos:Evnt"""
    assert known.query(query).hints == ()
    assert known.query("why-matched", step="Shake").hints == ()


def test_similarity_ranks_meanings_and_is_unbound_for_other_terms(known):
    (row,) = known.query("""SELECT (kairos:similarity("a blaze", "a fire") AS ?near)
        (kairos:similarity("a blaze", "an election") AS ?far)
        (kairos:similarity("a blaze", kairos:Event) AS ?none) {}""")
    assert row["near"] > row["far"] + 0.2
    assert row["none"] is None


def test_missing_model_fails_only_the_queries_that_need_it(known, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("KAIROS_CACHE", str(tmp_path / "file"))
    base = KnowledgeBase(known.store.folder)
    assert len(base.query("timeline")) == 5
    with pytest.raises(ModelError):
        base.query("similar-events", to="aid")


def test_store_that_is_made_again_is_read_again(known, tmp_path, valley):
    base = KnowledgeBase(shutil.copytree(known.store.folder, tmp_path / "again"))
    assert len(base.query("cases")) == 2
    shutil.rmtree(base.store.folder)
    KnowledgeBase(base.store.folder).load(valley)
    assert [row["caseName"] for row in base.query("cases")] == ["valley"]


def test_no_query_can_see_a_local_path(known):
    assert not known.query(f'ASK {{ ?s ?p ?o FILTER CONTAINS(STR(?o), "{LOCAL_FOLDER}") }}')[0][
        "answer"
    ]


def test_names_stay_text_in_a_spreadsheet_and_a_notebook(known):
    result = known.query("SELECT ?name (-1 AS ?n) { VALUES ?name { UNDEF } }", name=HOSTILE)
    assert list(csv.reader(io.StringIO(result.text("csv"))))[1] == [f"'{HOSTILE}", "-1"]
    assert "<b>" not in result._repr_html_()
    assert "<td>=cmd|&quot;/c&quot;!A1 &lt;b&gt;" in result._repr_html_()


@pytest.mark.parametrize("form", ["json", "xml", "tsv"])
def test_w3c_formats_are_read_by_another_library(known, form):
    text = known.query("entities", case="riot").text(form)
    rows = rdflib.query.Result.parse(io.BytesIO(text.encode()), format=form)
    assert [(str(row.entity), int(row.events)) for row in rows] == [(HOSTILE, 1), ("ICRC", 1)]


def test_xml_is_refused_rather_than_written_broken(known):
    with pytest.raises(KairosError, match="ask for JSON"):
        known.query(ECHO, text="page one\fpage two").text("xml")


def test_frame_has_numbers_and_timestamps(known):
    frame = known.query("death-toll").frame()
    assert frame["atLeast"].max() == 35
    assert list(frame["reported"].dt.day) == [4, 5, 5]
    empty = known.query("places", case="riot").frame()
    assert list(empty) == ["caseName", "place", "country", "events"]


def test_construct_is_rows_and_rdf_and_select_is_no_rdf(known):
    result = known.query("CONSTRUCT { <urn:a> <urn:b> ?n } { ?c a kairos:Case ; rdfs:label ?n }")
    assert [row["object"] for row in result] == ["quake", "riot"]
    assert len(json.loads(result.text("json"))["results"]["bindings"]) == len(result) == 2
    for form, name in (("ntriples", "nt"), ("rdfxml", "xml"), ("jsonld", "json-ld")):
        assert len(rdflib.Graph().parse(data=result.text(form), format=name)) == 2
    with pytest.raises(KairosError, match="CONSTRUCT or DESCRIBE"):
        known.query("timeline").text("turtle")


def test_command_lists_explains_and_runs_queries(known):
    def call(*words):
        return CliRunner().invoke(kairos, ["query", *words, "--store", str(known.store.folder)])

    assert "name [case]" in call().stdout
    assert call("death-toll", "--show").stdout.startswith("# How many have died")
    assert call("places", "--format", "csv").stdout.split() == [
        "caseName,place,country,events",
        "quake,Varnesk,,2",
    ]
    assert "warning: nothing in the store uses" in call("ASK { ?e a kairos:Evnt }").stderr
    assert call("timeline", "-p", "case=riot", "--case", "quake").exit_code == 2


def test_rows_need_neither_pandas_nor_the_server(known):
    script = (
        "import sys, kairos_kg; kairos_kg.KnowledgeBase(sys.argv[1]).query('timeline').rows;"
        "print({'pandas', 'fastapi', 'numpy', 'rdflib'} & sys.modules.keys())"
    )
    output = subprocess.check_output([sys.executable, "-c", script, known.store.folder], text=True)
    assert output == "set()\n"
