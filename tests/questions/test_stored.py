"""The questions of the demo, read by the real models, and their life in the store."""

import json
import shutil

import pytest
from click.testing import CliRunner
from fastapi import FastAPI
from fastapi.testclient import TestClient

from kairos_kg import KnowledgeBase
from kairos_kg.cli import kairos
from kairos_kg.model.errors import NotFoundError
from kairos_kg.model.questions import Basis
from kairos_kg.server.api import router

ALL = 1000
STORED = "SELECT ?q { ?all kairos:question ?q }"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    KnowledgeBase(store := tmp_path_factory.mktemp("questions") / "store").demo()
    return store


@pytest.fixture
def demo(folder, tmp_path):
    return KnowledgeBase(shutil.copytree(folder, tmp_path / "store"))


def test_evidence_is_two_or_more_sentences_of_the_documents(demo):
    found = demo.questions("demo", top=ALL)
    texts = {name: demo.evidence("demo", name).document.text for name in demo.documents("demo")}
    assert {Basis.COREFERENCE, Basis.CAUSE, Basis.ORDER} <= {q.basis for q in found.answered}
    for question in found.answered:
        assert len({each.text for each in question.evidence}) > 1
        assert all(texts[s.document][s.start : s.end] == s.text for s in question.evidence)
        assert question.answer.lower() not in question.name.lower()
    wordings = [each.name for each in (*found.answered, *found.open)]
    assert len(set(wordings)) == len(wordings)
    assert {q.name: q.answer for q in found.answered}["Which ridge did lightning strike?"] == (
        "Kestrel Ridge"
    )


def test_every_predicted_leaf_raises_an_open_question(demo):
    predicted = {
        p.step for p in demo.show("demo").inference.predictions if p.leaf and not p.implied
    }
    found = demo.questions("demo", top=ALL).open
    assert {q.about[0] for q in found if q.basis is Basis.PREDICTION} == predicted != set()


def test_a_run_stores_none_and_asking_stores_all(demo):
    assert not list(demo.query(STORED))
    found = demo.questions("demo", top=1)
    assert len(list(demo.query(STORED))) == found.all_answered + found.all_open > 2
    assert demo.questions("demo", top=1) == found
    first = next(iter(demo.query("questions", case="demo")))
    assert (first["question"], first["answer"]) == (
        found.answered[0].name,
        found.answered[0].answer,
    )
    assert next(iter(demo.query("open-questions", case="demo")))["question"] == found.open[0].name


def test_a_change_to_the_case_drops_its_questions(demo):
    demo.questions("demo")
    demo.predict("demo")
    assert list(demo.query(STORED))
    demo.predict("demo", top=2)
    assert not list(demo.query(STORED))


def test_a_removed_document_is_quoted_nowhere(demo):
    quoting = 'SELECT ?s { ?s ?p ?o FILTER CONTAINS(STR(?o), "Lightning had struck") }'
    demo.questions("demo")
    assert any("question" in row["s"] for row in demo.query(quoting))
    demo.remove("demo", document="day-1.txt")
    assert not list(demo.query(quoting))


def test_only_a_private_export_has_the_questions(demo, tmp_path):
    found = demo.questions("demo")
    assert b"supportText" not in demo.export("demo", format="nquads")
    demo.export("demo", format="nquads", private=True, output=tmp_path / "demo.nq")
    other = KnowledgeBase(tmp_path / "other")
    other.load(tmp_path / "demo.nq")
    assert list(other.query("questions")) == list(demo.query("questions")) != []
    assert other.questions("demo") == found


def test_the_command_prints_text_and_json(demo, tmp_path):
    command = ["questions", "demo", "--top", "2", "--store", str(tmp_path / "store")]
    found = demo.questions("demo", top=2)
    assert (
        json.loads(CliRunner().invoke(kairos, [*command, "--format", "json"]).stdout)
        == found.json()
    )
    text = CliRunner().invoke(kairos, command).stdout
    assert all(each.name in text for each in (*found.answered, *found.open))
    assert f"2 of {found.all_answered}" in text


def test_the_route_gives_what_the_method_gives(demo):
    app = FastAPI()
    app.include_router(router)
    app.state.base = demo
    answer = TestClient(app).get("/api/cases/demo/questions?top=3")
    assert answer.json() == demo.questions("demo", top=3).json()


def test_a_graph_file_raises_only_open_questions(base, library, valley):
    base.run(valley, use=library / "flood.json")
    found = base.questions("valley")
    assert found.open
    assert not found.answered


def test_an_unknown_case_is_named_and_makes_no_store(base):
    with pytest.raises(NotFoundError, match="nowhere"):
        base.questions("nowhere")
    assert not base.store.exists()
