import zipfile

import pytest

from kairos_kg import KnowledgeBase
from kairos_kg.model.errors import InputError, StoreError
from kairos_kg.store import backups
from tests.store.graphs import changes, current


@pytest.fixture
def backup(base, tmp_path):
    base.store.commit(changes(base.store, a="1", b="2"))
    base.backup(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def test_restored_store_is_the_same_and_knows_its_files(any_store, library, valley, tmp_path):
    base = KnowledgeBase(tmp_path / "first")
    base.run(valley, schemas=library)
    (kept := base.store.folder / "curation" / "workbench").mkdir(parents=True)
    (kept / "draft.json").write_text("unsaved work")
    held = base.backup(tmp_path / "backup.zip")
    copy = KnowledgeBase(any_store.location)
    assert copy.restore(tmp_path / "backup.zip") == held
    assert (held.cases, held.files) == (1, 1)
    assert (copy.store.folder / "curation/workbench/draft.json").read_text() == "unsaved work"
    copy.run(valley, schemas=library)  # refused if the case had forgotten where it came from
    copy.backup(tmp_path / "second.zip")
    (third := KnowledgeBase(tmp_path / "third")).restore(tmp_path / "second.zip")
    assert third.export(format="nquads", private=True) == base.export(format="nquads", private=True)


def test_restore_overwrites_nothing(backup, tmp_path):
    other = KnowledgeBase(tmp_path / "other")
    other.store.commit(changes(other.store, a="mine"))
    with pytest.raises(StoreError, match="holds other work"):
        other.restore(backup)
    assert current(other.store) == {"a": "mine"}


def test_interrupted_restore_is_finished_by_running_it_again(backup, tmp_path):
    other = KnowledgeBase(tmp_path / "other")
    other.store.commit(changes(other.store, a="1"))
    other.restore(backup)
    assert current(other.store) == {"a": "1", "b": "2"}


@pytest.mark.parametrize("damage", ["cut", "flipped", "text", "escaping", "newer"])
def test_bad_backup_is_refused_before_anything_is_written(backup, tmp_path, damage, monkeypatch):
    data = backup.read_bytes()
    if damage == "escaping":
        with zipfile.ZipFile(backup, "a") as archive:
            archive.writestr("files/media/../../outside", "x")
    elif damage == "newer":
        monkeypatch.setattr(backups, "FORMAT_VERSION", 99)
        KnowledgeBase(tmp_path / "store").backup(backup)
    else:
        at = data.index(b"graphs/") + 70
        flipped = data[:at] + bytes([data[at] ^ 255]) + data[at + 1 :]
        backup.write_bytes({"cut": data[:-30], "flipped": flipped, "text": b"notes"}[damage])
    with pytest.raises(
        (InputError, StoreError), match=r"backup\.zip: (is not a whole|.*format 99)"
    ):
        KnowledgeBase(tmp_path / "other").restore(backup)
    assert not (tmp_path / "other").exists()
