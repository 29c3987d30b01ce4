import shutil

import pytest
from click.testing import CliRunner

from kairos_extractors.text import TextExtractor
from kairos_kg import KairosError, KnowledgeBase
from kairos_kg.cli import kairos
from kairos_kg.model.fingerprints import package_folder

DEMO = package_folder("kairos_ontology") / "demo"
FRENCH = "Un incendie a détruit quarante maisons et les pompiers ont évacué le village. " * 3


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(DEMO, tmp_path / "ridge")


@pytest.fixture
def extracted(monkeypatch):
    """The names of the documents that the real extractor is given."""
    names, extract = [], TextExtractor.extract

    def watched(self, document):
        names.append(document.name)
        return extract(self, document)

    monkeypatch.setattr(TextExtractor, "extract", watched)
    return names


def test_demo_is_a_wildfire_with_events_that_point_at_words(base):
    report = base.demo()
    assert report.schema.source == "wildfire.json"
    assert len(report.instantiation.matches) >= 10
    assert all(event.sources for event in report.graph.events)


def test_only_the_changed_document_is_extracted_again(base, folder, extracted, tmp_path):
    last = (folder / "day-3.txt").rename(tmp_path / "day-3.txt")
    base.run(folder)
    last.rename(folder / "day-3.txt")
    base.run(folder)
    assert extracted == ["day-1.txt", "day-2.txt", "day-3.txt"]
    assert "document-added" in {change.news for change in base.changes("ridge").changes}
    at_once = KnowledgeBase(tmp_path / "other")
    at_once.run(folder)
    assert base.export("ridge", format="nquads") == at_once.export("ridge", format="nquads")


def test_removed_document_leaves_no_trace_and_the_case_is_redone(base, folder, extracted):
    assert b"Heron Lake" in (folder / "day-2.txt").read_bytes()
    base.run(folder)
    base.remove("ridge", document="day-2.txt")
    assert len(extracted) == 3
    assert base.show("ridge").schema.source == "wildfire.json"
    assert b"Heron Lake" not in base.export(format="nquads", private=True)
    assert not base.query('ASK { ?s ?p ?o FILTER CONTAINS(STR(?o), "Heron Lake") }')[0]["answer"]


def test_record_of_changes_quotes_nothing_from_a_removed_document(base, folder):
    before = {event.description for event in base.run(folder)[0].graph.events}
    base.remove("ridge", document="day-1.txt")
    gone = before - {event.description for event in base.show("ridge").graph.events}
    record = " ".join(change.name for change in base.changes("ridge").changes)
    assert "day-1.txt" in record
    assert gone
    assert not [description for description in gone if description in record]


def test_tomorrows_folder_does_not_replace_todays_namesake(base, tmp_path):
    for day, name in (("monday", "day-1.txt"), ("tuesday", "day-2.txt")):
        (tmp_path / day).mkdir()
        shutil.copy(DEMO / name, tmp_path / day / "report.txt")
        base.extract(tmp_path / day, case="fire")
    names = base.query("SELECT ?name { ?d a kairos:Document ; rdfs:label ?name } ORDER BY ?name")
    assert [row["name"] for row in names] == ["report.txt", "tuesday/report.txt"]


def test_bad_files_are_named_and_the_rest_is_stored(base, folder):
    (folder / "empty.txt").touch()
    (folder / "binary.txt").write_bytes(bytes(range(256)))
    (folder / "french.txt").write_text(FRENCH)
    result = CliRunner().invoke(kairos, ["run", str(folder), "--store", str(base.store.folder)])
    assert result.exit_code == 1
    assert "empty.txt: is empty" in result.stderr
    assert 'french.txt: is in the language "fr"' in result.stderr
    assert "binary.txt" in result.stderr
    assert base.list().cases[0].documents == 3


def test_merge_can_be_pinned_and_rejected(base, folder):
    events = base.run(folder)[0].graph.reported
    one, other = [event for event in events if len(event.sources) == 1][:2]

    def together(report):
        return any({*one.sources, *other.sources} <= set(e.sources) for e in report.graph.events)

    report = base.correct("ridge", merge=(one.id, other.id))
    assert together(report)
    (merged,) = [change for change in base.changes("ridge").changes if change.successor]
    assert merged.successor in report.events
    merge = (merged.successor, other.provenance[0])
    assert not together(base.correct("ridge", merge=merge, reject=True))


def test_brat_export_keeps_the_text_and_loads_back_as_evidence(base, folder, tmp_path, extracted):
    events = len(base.run(folder)[0].graph.events)
    for _ in range(2):  # an earlier export may be replaced
        base.export("ridge", format="brat", output=tmp_path / "marked")
    assert (tmp_path / "marked" / "day-1.txt").read_bytes() == (folder / "day-1.txt").read_bytes()
    (report,) = base.load(tmp_path / "marked")
    assert len(extracted) == 3
    assert len(report.graph.events) >= events * 0.8


def test_brat_export_spares_a_teams_own_annotation(base, folder):
    base.run(folder)
    (folder / "day-1.ann").write_text("T1\tFire 0 8\tWildfire\n")
    with pytest.raises(KairosError, match=r"day-1\.ann: is not from an earlier export"):
        base.export("ridge", format="brat", output=folder)
    assert not (folder / "day-2.ann").exists()


def test_export_does_not_depend_on_the_number_of_threads(tmp_path, monkeypatch):
    def exported(threads):
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        base = KnowledgeBase(tmp_path / threads)
        base.extract(DEMO)
        return base.export("demo", format="nquads")

    assert exported("1") == exported("2")
