import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from kairos_kg.model.errors import StoreError
from kairos_kg.store.draft import Draft
from kairos_kg.store.embedded import EmbeddedStore
from tests.store.graphs import changes, current, held


@pytest.fixture
def store(tmp_path):
    return EmbeddedStore(tmp_path / "store")


def snapshots(store):
    return len(list((store.folder / "snapshots").iterdir()))


def test_reader_keeps_its_snapshot_which_goes_when_it_is_done(store):
    store.commit(changes(store, a="1"))
    with store.snapshot() as old:
        store.commit(changes(store, a="2"))
        assert (held(Draft(old)), current(store), snapshots(store)) == ({"a": "1"}, {"a": "2"}, 2)
    assert snapshots(store) == 1


def test_writers_side_by_side_lose_nothing(store):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: store.commit(changes(store, **{f"g{n}": "x"})), range(16)))
    assert len(current(store)) == 16


def test_erasing_leaves_no_trace_on_disk(store):
    secret = "the-informant-is-at-Xq7zK"

    def on_disk():
        return any(
            b"Xq7zK" in path.read_bytes() for path in store.folder.rglob("*") if path.is_file()
        )

    store.commit(changes(store, a=secret, b="kept"))
    assert on_disk()
    store.commit(changes(store, erase=True, a="gone"))
    assert not on_disk()
    assert current(store) == {"a": "gone", "b": "kept"}


def test_what_a_killed_writer_left_is_ignored_and_swept(store):
    store.commit(changes(store, a="1"))
    (store.folder / "snapshots" / "2").mkdir()
    (store.folder / "snapshots" / "2" / "000001.sst").write_text("half")
    assert current(store) == {"a": "1"}
    store.commit(changes(store, a="2"))
    assert current(store) == {"a": "2"}


def test_write_that_the_disk_refuses_leaves_the_store_as_it_was(base, library, valley):
    base.load(valley)
    before = base.export(format="nquads")
    script = (
        "import resource, sys; from kairos_kg.cli import main;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)); main()"
    )
    words = [sys.executable, "-B", "-c", script, "load", library, "--store", base.store.folder]
    result = subprocess.run(words, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert f"error: {base.store.folder}: cannot write the store" in result.stderr
    assert "File too large" in result.stderr
    assert base.export(format="nquads") == before
    assert snapshots(base.store) == 1


def test_newer_format_is_refused_untouched(store):
    store.commit(changes(store, a="1"))
    pending = changes(store, a="2")
    (store.folder / "CURRENT").write_text(json.dumps({"format": 2, "snapshot": 1}))
    with pytest.raises(StoreError, match="has format 2, and this release reads up to 1"):
        store.commit(pending)
    assert [path.name for path in (store.folder / "snapshots").iterdir()] == ["1"]


def test_someone_elses_folder_is_not_made_a_store(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(StoreError, match="holds other files and is not a store"):
        current(EmbeddedStore(tmp_path))


def test_reader_sweeps_what_a_writer_that_was_killed_after_its_commit_left(store):
    store.commit(changes(store, a="1"))
    (store.folder / "snapshots" / "0").mkdir()
    assert (current(store), snapshots(store)) == ({"a": "1"}, 1)


def test_store_that_lost_its_pointer_is_not_taken_for_a_new_one(store):
    for text in "12":
        store.commit(changes(store, a=text))
    pending = changes(store, b="new")
    (store.folder / "CURRENT").unlink()
    with pytest.raises(StoreError, match="CURRENT is missing; write") as refusal:
        store.commit(pending)
    (store.folder / "CURRENT").write_text(re.search("{.*}", str(refusal.value))[0])
    assert current(store) == {"a": "2"}
