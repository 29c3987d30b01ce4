"""Real Dask workers, in processes of their own."""

import logging
import os
import socket
import textwrap

import pytest
from distributed import LocalCluster

from kairos_kg import KairosError, KnowledgeBase
from kairos_kg.pipeline.dispatch import Dispatch
from tests.corpus.news import INCIDENTS, everything, grouping, write_corpus

PLUGIN = """
import os, pathlib, signal
from kairos_kg.model.evidence import Document, Evidence

class Reader:
    def read(self, data, name):
        return Document(name=name, text=data.decode(), media_type="text/x-fragile")

class Extractor:
    fingerprint = "1"

    def extract(self, document):
        survived = pathlib.Path(__file__).with_name("survived")
        if "always" in document.text or not survived.exists():
            survived.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return Evidence(document=document)
"""


@pytest.fixture(scope="module")
def fragile(tmp_path_factory):
    """An installed extractor that kills its process: once, or always for a text that says so."""
    folder = tmp_path_factory.mktemp("plugin")
    (folder / "fragile.py").write_text(PLUGIN)
    (about := folder / "fragile-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: fragile\nVersion: 1\n")
    points = """
        [kairos_kg.extractors]
        file.fragile = fragile:Reader
        text.x-fragile = fragile:Extractor
    """
    (about / "entry_points.txt").write_text(textwrap.dedent(points))
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield


@pytest.fixture(scope="module")
def scheduler():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
    with LocalCluster(n_workers=1, threads_per_worker=2, memory_limit=0, **options) as cluster:
        yield cluster.scheduler_address


def test_workers_store_the_same_bytes_as_one_process(base, alone, corpus):
    before = dict(os.environ)
    results = base.run(corpus, split=True, workers=2)
    assert results.cases == alone[1].cases
    assert list(map(str, results.failures)) == list(map(str, alone[1].failures))
    assert everything(base) == everything(alone[0])
    assert dict(os.environ) == before


def test_a_cluster_updates_a_stored_case_as_one_process_does(scheduler, tmp_path, library, valley):
    monday = write_corpus(tmp_path / "monday", ["orlo"], [0])
    tuesday = write_corpus(tmp_path / "tuesday", ["orlo"], [1, 2])
    (tuesday / "orlo-0.txt").write_text(INCIDENTS["orlo"][1] + " Roads are closed.")
    exports = []
    for number, where in enumerate([None, scheduler]):
        base = KnowledgeBase(tmp_path / f"store{number}")
        base.run([monday, valley], each=True, schemas=library, scheduler=where)
        base.questions("monday")
        (report,) = base.run(tuesday, case="monday", schemas=library, scheduler=where)
        exports.append((everything(base), report.json()))
    assert exports[0] == exports[1]
    assert len(base.documents("monday")) == 4


def test_a_case_that_changes_meanwhile_is_done_again(base, scheduler, tmp_path, monkeypatch):
    commit, rivals = Dispatch._commit, [write_corpus(tmp_path / "rival", ["orlo"], [0])]

    def overtaken(self, batch):
        if rivals:
            KnowledgeBase(base.store.folder).extract(rivals.pop(), case="dam")
        return commit(self, batch)

    monkeypatch.setattr(Dispatch, "_commit", overtaken)
    base.extract(write_corpus(tmp_path / "ours", ["orlo"], [1]), case="dam", scheduler=scheduler)
    assert grouping(base) == [["orlo-0", "orlo-1"]]
    assert base.list().cases[0].documents == 2


def test_a_killed_worker_is_retried_and_a_document_that_always_kills_is_set_aside(
    base, fragile, tmp_path
):
    folder = write_corpus(tmp_path / "news", ["museum"])
    (folder / "a.fragile").write_text("It kills the first worker that reads it.")
    (folder / "b.fragile").write_text("It always kills.")
    results = base.extract(folder, workers=1)
    assert base.documents("news") == ["a.fragile", "museum-0.txt"]
    (failure,) = results.failures
    assert "b.fragile: ended every worker that took it up" in str(failure)


def test_a_worker_with_other_settings_is_refused(scheduler, tmp_path, monkeypatch):
    (model := tmp_path / "model").mkdir()
    monkeypatch.setenv("KAIROS_SENTENCE_MODEL", str(model))
    with pytest.raises(KairosError, match="a worker has another release"):
        KnowledgeBase(tmp_path / "store").run(
            write_corpus(tmp_path / "news", ["museum"]), scheduler=scheduler
        )


def test_a_scheduler_that_is_not_there_is_named(base, tmp_path, monkeypatch):
    monkeypatch.setattr("kairos_kg.pipeline.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{taken.getsockname()[1]}"
        with pytest.raises(KairosError, match=f"{address}: cannot reach a Dask scheduler"):
            base.run(write_corpus(tmp_path / "news", ["museum"]), scheduler=address)
    assert not base.store.exists()
