import json
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pyoxigraph
import pytest
from click.testing import CliRunner
from pyoxigraph import NamedNode, Quad

from kairos_kg import KairosError, KnowledgeBase
from kairos_kg.cli import kairos
from kairos_kg.pipeline import doctor, extras
from tests.store.graphs import NODE, changes

# Runs the command line, and fails at any attempt to look up or reach a host.
UNPLUGGED = """
import os, sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        print(event, arguments, file=sys.stderr, flush=True)
        os._exit(99)
sys.addaudithook(refuse)
from kairos_kg.cli import main
main()
"""


def unplugged(*words):
    command = [sys.executable, "-c", UNPLUGGED, *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def found(base, area):
    return {check.subject: check for check in base.doctor().checks if check.area == area}


@pytest.fixture
def snapshot(base):
    base.store.commit(changes(base.store, a="1", b="2"))
    return base.store.folder / "snapshots" / "1"


def test_sound_store_of_either_kind_passes(any_store):
    any_store.commit(changes(any_store, a="1", b="2"))
    whole, catalogue = found(KnowledgeBase(any_store.location), "store").values()
    assert (whole.status, catalogue.status) == ("ok", "ok")
    assert whole.found.startswith("format 1, 0 cases, 2 graphs")


def test_lost_and_unlisted_graphs_exit_1_with_remedies(base, snapshot):
    raw = pyoxigraph.Store(snapshot)
    raw.remove_graph(NamedNode("urn:a"))
    raw.add(Quad(NODE, NODE, NODE, NamedNode("urn:stray")))
    del raw
    words = ["doctor", "--store", str(base.store.folder), "--format", "json"]
    result = CliRunner().invoke(kairos, words, catch_exceptions=False)
    lost, stray = (c for c in json.loads(result.stdout) if c["subject"] == "catalogue")
    assert (result.exit_code, lost["status"], stray["status"]) == (1, "wrong", "wrong")
    assert ("urn:a " in lost["found"], "urn:stray" in stray["found"]) == (True, True)
    assert "backup" in lost["remedy"]


@pytest.mark.parametrize("damaged", ["*.sst", "MANIFEST-*", "origins.json"])
def test_damaged_file_is_found(base, snapshot, damaged):
    for path in snapshot.glob(damaged):
        path.write_bytes(b"\xff" * path.stat().st_size)
    (check,) = found(base, "store").values()
    assert (check.status, check.remedy) == ("wrong", "restore a backup")


def test_server_that_is_down_is_found_and_its_password_is_not_shown(monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("KAIROS_STORE", f"http://ann:Xq7zK@127.0.0.1:{deaf.getsockname()[1]}")
        checkup = KnowledgeBase().doctor()
    assert "no server answers" in checkup.wrong[0].found
    assert "Xq7zK" not in checkup.text()


def test_empty_cache_is_only_wrong_with_no_network_and_nothing_is_fetched(tmp_path, monkeypatch):
    monkeypatch.setenv("KAIROS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    for offline, status, words in (("0", 0, "will be fetched"), ("1", 1, "forbids fetching")):
        monkeypatch.setenv("HF_HUB_OFFLINE", offline)
        result = unplugged("doctor", "--store", tmp_path / "store")
        assert (result.returncode, words in result.stdout) == (status, True), result.stderr
    assert not list(tmp_path.iterdir())


def test_fetched_models_are_all_that_an_english_run_needs(base, tmp_path, monkeypatch):
    assert not base.fetch("models", uses=["english"]).wrong
    assert found(base, "models")["English tagger"].status == "ok"
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    (article := tmp_path / "lima.txt").write_text("A fire broke out in Lima and killed two people.")
    result = unplugged("run", article, "--use", "wildfire", "--store", base.store.folder)
    assert (result.returncode, "Preparing" in result.stderr) == (0, False), result.stderr
    assert "A fire broke out" in result.stdout


def test_model_that_cannot_be_had_is_named_and_the_rest_are_tried(base, tmp_path, monkeypatch):
    for setting in ("KAIROS_SPEECH_MODEL", "KAIROS_SOUND_MODEL"):
        monkeypatch.setenv(setting, str(tmp_path))
    wrong = base.fetch("models", uses=["speech"]).wrong
    assert [check.subject for check in wrong] == ["speech", "sounds"]
    assert "$KAIROS_SPEECH_MODEL" in wrong[0].remedy
    with pytest.raises(KairosError, match="Did you mean speech"):
        base.fetch("models", uses=["speach"])


@pytest.mark.parametrize("setting", ["KAIROS_SENTENCE_MODEL", "KAIROS_TAGGER", "KAIROS_TESSERACT"])
def test_setting_that_names_nothing_is_wrong(base, tmp_path, monkeypatch, setting):
    monkeypatch.setenv(setting, str(tmp_path / "nowhere"))
    (check,) = base.doctor().wrong
    assert str(tmp_path / "nowhere") in check.found


def test_missing_extra_is_a_note_and_its_models_are_not_asked_for(base, monkeypatch):
    monkeypatch.setattr(extras, "requires", lambda _: ['no-such-codec>=1; extra == "media"'])
    (check,) = found(base, "extras").values()
    assert (check.status, check.found) == ("note", "lacks no-such-codec")
    assert "speech" not in found(base, "models")


def test_disk_with_no_room_and_cache_under_a_file_are_wrong(base, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("KAIROS_CACHE", str(tmp_path / "file" / "cache"))
    monkeypatch.setattr(doctor, "_LEAST_ROOM", 2 * shutil.disk_usage(tmp_path).total)
    store, cache = found(base, "disk").values()
    assert (store.status, "MB free" in store.found) == ("wrong", True)
    assert (cache.status, "$KAIROS_CACHE" in cache.remedy) == ("wrong", True)


def test_every_module_that_caches_a_model_is_in_the_inventory():
    root = Path(doctor.__file__).parents[1]
    inventory = (root / "pipeline" / "models.py").read_text()
    for path in root.rglob("*.py"):
        if "= cached_model(" in path.read_text():
            module = ".".join(path.relative_to(root.parent).with_suffix("").parts)
            assert f"from {module} import" in inventory
