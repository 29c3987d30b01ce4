"""What every store must do, run on the embedded one and on a real Oxigraph server."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kairos_kg import KnowledgeBase
from kairos_kg.model.errors import KairosError, StoreError
from kairos_kg.pipeline.transactions import consult
from kairos_kg.store.catalogue import ConflictError
from kairos_kg.store.draft import Draft
from kairos_kg.store.opening import open_store
from tests.store.graphs import changes, current, held, put


@pytest.fixture
def store(any_store):
    return any_store


def test_store_exists_from_its_first_commit(store):
    assert not store.exists()
    with pytest.raises(StoreError, match="there is no store here yet"):
        KnowledgeBase(store.location).list()
    store.commit(changes(store, a="1"))
    assert store.exists()


def test_commit_replaces_its_graphs_and_leaves_the_others(store):
    store.commit(changes(store, a="1", b="1"))
    store.commit(changes(store, b="2"))
    assert current(store) == {"a": "1", "b": "2"}


def test_commit_on_a_stale_read_is_refused_whole(store):
    late, unrelated = changes(store, a="late", b="late"), changes(store, c="3")
    store.commit(changes(store, a="first"))
    with pytest.raises(ConflictError):
        store.commit(late)
    store.commit(unrelated)
    assert current(store) == {"a": "first", "c": "3"}


def test_reader_never_joins_halves_of_two_commits(store):
    store.commit(changes(store, a="1", b="1"))
    pending = [changes(store, a="2", b="2")]

    def read(draft):
        (first,) = draft.quads("urn:a")
        while pending:
            store.commit(pending.pop())
        (second,) = draft.quads("urn:b")
        return first.object.value, second.object.value

    assert consult(store, read) in {("1", "1"), ("2", "2")}


def test_writers_of_one_graph_lose_no_update(store):
    store.commit(changes(store, count="0"))

    def add_one(_):
        own = open_store(store.location)
        while True:
            try:
                with own.snapshot() as snapshot:
                    put(draft := Draft(snapshot), "count", str(int(held(draft)["count"]) + 1))
                return own.commit(draft.changes)
            except ConflictError:
                pass

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add_one, range(12)))
    assert current(store) == {"count": "12"}


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=st.text() | st.just('" } } ; DROP ALL # \\u0022 \r\n\x00'))
def test_any_text_is_stored_as_text(store, text):
    store.commit(changes(store, kept="kept", a=text))
    assert current(store) == {"a": text, "kept": "kept"}


def test_local_path_comes_back_but_no_query_sees_it(store):
    with store.snapshot() as snapshot:
        put(draft := Draft(snapshot), "a", "1", origin="/home/analyst/a.json")
    store.commit(draft.changes)
    assert consult(store, lambda draft: draft.entry("urn:a").origin) == "/home/analyst/a.json"
    assert "analyst" not in KnowledgeBase(store.location).query("SELECT * {?s ?p ?o}").text("tsv")


def test_query_sees_the_union_unless_it_says_from(store):
    store.commit(changes(store, a="1", b="2"))
    base = KnowledgeBase(store.location)

    def texts(dataset):
        found = base.query(f"SELECT ?o {dataset} {{ <urn:node> ?p ?o }} ORDER BY ?o")
        return [row["o"] for row in found]

    assert (texts(""), texts("FROM <urn:b>")) == (["1", "2"], ["2"])
    assert len(base.query("CONSTRUCT WHERE { <urn:node> ?p ?o }")) == 2
    assert list(base.query("ASK { <urn:node> ?p '3' }")[0].values()) == [False]
    for refused in ("DROP ALL", "ASK { SERVICE <urn:other> { ?s ?p ?o } }", "SELECT {"):
        with pytest.raises(KairosError, match=r"not allowed|not valid SPARQL"):
            base.query(refused)


def test_case_lives_its_whole_life_as_in_a_folder(store, library, valley, tmp_path):
    told = []
    for base in (KnowledgeBase(store.location), KnowledgeBase(tmp_path / "other")):
        (report,) = base.run(valley, schemas=library)
        base.correct("valley", event=report.graph.reported[0].id, reject=True)
        base.run(valley, schemas=library)
        steps = base.query("next-steps", case="valley")
        told.append((base.export(format="nquads", private=True), base.list(), list(steps)))
        base.remove("valley")
        names = base.query("SELECT ?g { GRAPH ?g {} }")
        assert [row for row in names if "valley" in row["g"]] == []
    assert told[0] == told[1]
    assert told[0][2]
