"""Claims through the command line, HTTP and SPARQL, and their life in the store."""

import json
import shutil

import pytest
from click.testing import CliRunner

from kairos_kg import KnowledgeBase
from kairos_kg.cli import kairos
from kairos_kg.formats.topics import parse_topics, read_topics
from kairos_kg.model.errors import InputError
from tests.server.conftest import serving

TOPICS = """Blame:
  X caused the crash
Víctimas:  # who
  X people died in the crash
  X were injured
"""


@pytest.fixture
def own(bus, tmp_path):
    """A copy that a test may change."""
    shutil.copytree(bus.store.address, tmp_path / "store")
    return KnowledgeBase(tmp_path / "store")


def test_text_and_json_show_a_denial_against_its_charge(bus, said):
    def printed(*options):
        return (
            CliRunner()
            .invoke(kairos, ["claims", "bus", "--store", str(bus.store.address), *options])
            .stdout
        )

    assert "1. John Smith (Police) said: The driver had caused the crash." in printed()
    assert "refuted by 1" in printed()
    links = json.loads(printed("--format", "json"))["links"]
    refuting = [{k["source"], k["target"]} for k in links if k["bearing"] == "refutes"]
    assert {said("had caused").id, said("denied causing").id} in refuting


def test_named_queries(bus):
    rows = [(r["claimer"], r["x"], r["epistemic"]) for r in bus.query("claims", case="bus")]
    assert ("Tom Hill", "children", "false-certain") in rows
    disputed = [
        {(r["claimer"], r["did"]), (r["otherClaimer"], r["otherDid"])}
        for r in bus.query("disputed-claims")
    ]
    assert {("John Smith", "said"), ("The driver of the bus", "denied")} in disputed
    assert [r["claimer"] for r in bus.query("claimed-events") if r["event"] == "arrested"] == [
        "John Smith"
    ]


def test_every_term_is_defined(own):
    own.claims("bus", topics=parse_topics("X fled", "topics"))
    undefined = """SELECT DISTINCT ?term { { ?s ?term ?o } UNION { ?s ?p ?term }
      FILTER (isIRI(?term) && STRSTARTS(STR(?term), STR(kairos:)))
      FILTER NOT EXISTS { ?term skos:definition ?definition } }"""
    assert list(own.query(undefined)) == []


def test_own_topics_fill_x_and_stay_until_taken_back(own, tmp_path):
    (path := tmp_path / "topics.txt").write_text(TOPICS, "utf-8")
    own.claims("bus", topics=path)
    frames = {
        (c.topic, c.template, *(x.name.lower() for x in c.x), c.epistemic)
        for c in own.claims("bus").claims
    }
    assert frames >= {
        ("Blame", "X caused the crash", "the driver", "true-certain"),
        ("Blame", "X caused the crash", "the driver", "false-certain"),
        ("Víctimas", "X people died in the crash", "12", "true-certain"),
        ("Víctimas", "X were injured", "children", "false-certain"),
        ("arrest", "We arrested X at the scene", "the driver", "true-certain"),
    }
    assert "Blame" not in {each.topic for each in own.claims("bus", topics=()).claims}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_topics_as_windows_saves_them(tmp_path, encoding):
    (path := tmp_path / "topics.txt").write_text(TOPICS, encoding, newline="\r\n")
    assert read_topics(path) == parse_topics(TOPICS, "topics")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Blame:\nx did it", "t:2: a template is a sentence with one capital X"),
        ("Blame:\nToll:\nX died", 't:1: the topic "Blame" has no template'),
        ("# nothing", "t: has no template"),
        ("\n".join(f"X saw {n}" for n in range(501)), "t:501: .* limit of 500"),
    ],
    ids=range(4),
)
def test_bad_topics_are_refused_by_line(text, message):
    with pytest.raises(InputError, match=message):
        parse_topics(text, "t")


def test_claims_last_only_while_the_case_is_unchanged(own, bus_files, tmp_path):
    own.extract(bus_files, case="bus")
    assert list(own.query("claims"))
    (late := tmp_path / "c.txt").write_text(
        "The bus crashed near Leeds. Doctors said the driver was sober."
    )
    own.extract(late, case="bus")
    assert list(own.query("claims")) == []
    assert "Doctors" in {each.claimer.name for each in own.claims("bus").claims}


def test_removing_a_document_erases_its_claims(own):
    quoting = 'SELECT ?s { ?s ?p ?o FILTER CONTAINS(STR(?o), "terrible day") }'
    assert list(own.query(quoting))
    own.remove("bus", document="a.txt")
    assert list(own.query(quoting)) == []


def test_export_quotes_no_claim(bus):
    assert b"terrible day" not in bus.export("bus", format="nquads")


def test_http_gives_json_and_aif_and_refuses_bad_topics(bus):
    with serving(str(bus.store.address)) as server:
        route = "/api/cases/bus/claims"
        assert server.client.get(route).json()["claims"][0]["claimer"]["name"] == "John Smith"
        assert server.client.get(route, params={"format": "aif"}).content == bus.claims("bus").aif()
        refused = server.client.post(route, json={"topics": "no variable"})
        assert (refused.status_code, "topics:1" in refused.text) == (422, True)
