"""Stores of other releases. `releases/` has one that each earlier release made.

Beside the `store` folder, an archive has that release's `reports.json` and private `export.nq`.
"""

import json
import shutil
import tarfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from kairos_kg import KnowledgeBase
from kairos_kg.cli import COMMANDS, kairos
from kairos_kg.model.fingerprints import package_folder
from kairos_kg.pipeline.exporting import FORMATS
from kairos_kg.store.named_queries import named_queries

ARCHIVES = sorted(Path(__file__).with_name("releases").glob("*.tar.xz"))
CONCERT, REBUILD = "g:Events/00004/concert", "t:Events/00006/rebuild"
ORDER, EVACUATE = "order-7badab", "t:Events/00003/evacuate"


@pytest.fixture(scope="module", params=ARCHIVES, ids=lambda path: path.name)
def release(request, tmp_path_factory):
    with tarfile.open(request.param) as archive:
        archive.extractall(folder := tmp_path_factory.mktemp("release"), filter="data")
    return folder


@pytest.fixture
def old(release, tmp_path):
    return KnowledgeBase(shutil.copytree(release / "store", tmp_path / "old"))


def matches(report):
    return {each["event"]: (each["step"], each["confidence"]) for each in report.json()["matches"]}


def test_it_says_what_its_release_said(old, release):
    for case, said in json.loads((release / "reports.json").read_text()).items():
        now = old.show(case).json()
        for key in ("matches", "predictions"):
            for new, was in zip(now[key], said[key], strict=True):
                assert (new["step"], new["confidence"]) == (was["step"], was["confidence"])
        assert now["schema"] == said["schema"]
    exported = set(old.export(format="nquads", private=True).splitlines())
    assert not set((release / "export.nq").read_bytes().splitlines()) - exported
    assert [each.name for each in old.list().cases] == ["news", "valley"]
    assert not [check for check in old.doctor().wrong if check.area == "store"]


def test_it_is_queried_explained_drawn_and_exported(old, tmp_path):
    assert "A wildfire broke out" in str(list(old.query("timeline", case="news")))
    for name, query in named_queries().items():
        if not any(each.required for each in query.parameters):
            old.query(name)
    assert "as the analyst says" in old.explain("valley", event=CONCERT).text()
    assert "Alder Gap" in old.explain("news", event=ORDER).text()
    assert old.changes("news")
    assert "evacuate" in old.draw("news")
    for form in FORMATS:
        old.export("news", format=form, private=True, output=tmp_path / form)
        assert (tmp_path / form).stat().st_size


def test_it_takes_a_document_and_keeps_its_corrections_and_schemas(old):
    article = package_folder("kairos_ontology") / "demo" / "day-2.txt"
    (news,) = old.extract(article, case="news")
    assert old.documents("news") == ["day-1.txt", "day-2.txt"]
    assert (news.json()["schema"]["schema"], news.json()["orphaned_corrections"]) == (
        "nature/fire",
        [],
    )
    pinned = [each for each in news.json()["matches"] if each["confidence"] == 1]
    assert [(m["step"], "ordered" in m["description"]) for m in pinned] == [(EVACUATE, True)]
    assert matches(old.match("valley", use="civic/flood"))[CONCERT] == (REBUILD, 1)
    assert b"paid for the rebuilding" in old.export("valley", format="nquads", private=True)


def test_it_is_backed_up_and_restored(old, base, tmp_path):
    old.backup(tmp_path / "backup.zip")
    base.restore(tmp_path / "backup.zip")
    assert matches(base.show("valley")) == matches(old.show("valley"))


# What each command is given. Those that are not here take a case's name.
ARGUMENTS = {
    **dict.fromkeys(("demo", "list", "evaluate", "learn", "doctor"), ""),
    **dict.fromkeys(("run", "load", "extract"), "valley.json"),
    "correct": "valley --step rescue",
    "query": "timeline",
    "export": "--all --format nquads",
    "serve": "--port 0",
    "schemas": "evidence valley",
    "fetch": "wikidata",
    "backup": "backup.zip",
    "restore": "earlier.zip",
}


def test_store_of_a_newer_format_is_refused_untouched_by_every_command(base, valley, monkeypatch):
    def files():
        paths = sorted(base.store.folder.rglob("*"))
        return [(p, p.stat().st_mtime_ns, p.is_file() and p.read_bytes()) for p in paths]

    monkeypatch.chdir(valley.parent)
    monkeypatch.setenv("KAIROS_WIKIDATA_URL", "not to be asked")
    base.load(valley)
    base.backup("earlier.zip")
    (base.store.folder / "CURRENT").write_text('{"format": 2, "laid out": "in another way"}')
    (base.store.folder / "snapshots" / "not ours to sweep").mkdir()
    before = files()
    for command in sorted(COMMANDS.keys() - {"validate"}):  # which takes no store
        words = ["--store", "store", command, *ARGUMENTS.get(command, "valley").split()]
        result = CliRunner().invoke(kairos, words, catch_exceptions=False)
        assert result.exit_code == 1, (command, result.output)
        assert "has format 2, and this release reads up to 1" in result.output, command
        assert files() == before, command
