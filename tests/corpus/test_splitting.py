import json
import pickle
import shutil

import pytest
from click.testing import CliRunner

from kairos_extractors.text import TextExtractor
from kairos_kg import KairosError, KnowledgeBase
from kairos_kg.cli import kairos
from kairos_kg.intake.outcomes import Spool
from kairos_kg.model.fingerprints import package_folder
from kairos_kg.pipeline import running
from kairos_kg.pipeline.case import CaseStages
from tests.corpus.news import INCIDENTS, everything, grouping, write_corpus

SORTED = [
    ["docks-0", "docks-1"],
    ["museum-0"],
    ["orlo-0", "orlo-1", "orlo-2", "wire"],
    ["quito-0", "quito-1"],
]


@pytest.fixture
def extracted(monkeypatch):
    """The names of the documents that the tagger is run on."""
    names, extract = [], TextExtractor.extract

    def watched(self, document):
        names.append(document.name)
        return extract(self, document)

    monkeypatch.setattr(TextExtractor, "extract", watched)
    return names


def test_two_floods_are_two_cases_and_a_wire_copy_is_recognised(alone, corpus):
    base, results = alone
    assert grouping(base) == SORTED
    assert {each.documents: each.copies for each in results.cases} == {4: 1, 2: 0, 1: 0}
    assert [str(each) for each in results.failures] == [f"{corpus / 'blank.txt'}: is empty"]
    assert [report.case for report in results] == [each.name for each in results.cases]


def test_cases_are_listed_by_schema_and_then_by_confidence(alone, corpus, tmp_path):
    store = shutil.copytree(alone[0].store.folder, tmp_path / "store")
    fire = package_folder("kairos_ontology") / "demo"
    words = ["run", str(corpus), str(min(fire.iterdir())), "--split", "--store", str(store)]
    listed = CliRunner().invoke(kairos, words)
    lines = CliRunner().invoke(kairos, [*words, "--format", "json"]).stdout.splitlines()
    reports = list(map(json.loads, lines))
    keys = [(not (s := each["schema"]), s and (s["schema"], -s["confidence"])) for each in reports]
    assert len(keys) == 5
    assert keys[0][1]
    assert keys == sorted(keys, key=lambda key: (key[0], key[1] or ()))
    rows = listed.stdout.splitlines()[2:]
    assert all(report["case"] in row for report, row in zip(reports, rows, strict=True))
    assert listed.exit_code == 1
    assert "blank.txt: is empty" in listed.stderr


def test_running_a_corpus_again_extracts_and_writes_nothing(alone, corpus, tmp_path, extracted):
    base = KnowledgeBase(shutil.copytree(alone[0].store.folder, tmp_path / "store"))
    before = (base.store.folder / "CURRENT").read_text()
    assert base.run(corpus, split=True).cases == alone[1].cases
    assert (extracted, (base.store.folder / "CURRENT").read_text()) == ([], before)


@pytest.mark.parametrize("index", ["kept", "deleted"])
def test_later_reports_join_the_cases_that_exist(base, tmp_path, index):
    first = base.extract(write_corpus(tmp_path / "monday", ["orlo", "quito"], [0]), split=True)
    if index == "deleted":
        shutil.rmtree(base.store.folder / "cache")
    later = base.extract(write_corpus(tmp_path / "tuesday", numbers=[1]), split=True)
    assert grouping(base) == [["docks-1"], ["orlo-0", "orlo-1"], ["quito-0", "quito-1"]]
    assert {each.name for each in first.cases} < {each.name for each in later.cases}


def test_a_report_joins_a_case_that_the_user_made(base, tmp_path):
    base.extract(write_corpus(tmp_path / "mine", ["orlo"], [0]), case="the dam")
    base.extract(write_corpus(tmp_path / "feed", ["orlo", "museum"], [0, 1]), split=True)
    assert base.documents("the dam") == ["orlo-0.txt", "orlo-1.txt"]


def test_the_same_wording_about_another_place_is_another_incident(base, tmp_path):
    text = "An earthquake struck {} at dawn, the national survey said. No damage was reported."
    records = [
        {"id": "a", "text": text.format("Lombok near Mataram"), "date": "2018-08-05"},
        {"id": "b", "text": text.format("Oaxaca near Pinotepa"), "date": "2018-09-16"},
        {"id": "c", "text": text.format("Lombok near Mataram") + " ", "date": "2018-08-05"},
    ]
    (feed := tmp_path / "feed.jsonl").write_text("\n".join(map(json.dumps, records)))
    base.extract(feed, split=True)
    assert grouping(base) == [["feed.jsonl#a", "feed.jsonl#c"], ["feed.jsonl#b"]]


def test_a_spanish_report_joins_the_english_ones_on_its_incident(base, tmp_path):
    folder = write_corpus(tmp_path / "news", ["orlo", "quito"], [0, 1])
    (folder / "rio.txt").write_text(
        "El río Cobre inunda Santa Rufina\n\nEl río Cobre inundó Santa Rufina tras las fuertes "
        "lluvias. El gobernador Pablo Quesada dijo que 6 personas murieron ahogadas.",
        "utf-8",
    )
    base.extract(folder, split=True)
    assert grouping(base) == [["orlo-0", "orlo-1"], ["quito-0", "quito-1", "rio"]]


def test_a_stopped_run_resumes_with_no_work_repeated(base, alone, corpus, monkeypatch, extracted):
    monkeypatch.setattr(running, "COMMIT_SECONDS", 0)
    refresh = CaseStages.refresh

    def stopped(self, *arguments):
        if len(self.fresh) == 4:
            raise KeyboardInterrupt
        return refresh(self, *arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(CaseStages, "refresh", stopped)
        base.run(corpus, split=True)
    assert grouping(base) == SORTED[:2]
    base.run(corpus, split=True)
    assert len(extracted) == len(set(extracted)) == 9
    assert everything(base) == everything(alone[0])
    assert not list((base.store.folder / "cache" / "unfinished").iterdir())


def test_a_document_or_a_case_that_fails_is_set_aside_with_its_reason(base, tmp_path, monkeypatch):
    extract, refresh = TextExtractor.extract, CaseStages.refresh

    def brittle(self, document):
        return 1 / 0 if document.name == "orlo-1.txt" else extract(self, document)

    def strict(self, *arguments):
        report = refresh(self, *arguments)
        if "museum-0.txt" in self.fresh:
            raise KairosError("too many pairs")
        return report

    monkeypatch.setattr(TextExtractor, "extract", brittle)
    monkeypatch.setattr(CaseStages, "refresh", strict)
    results = base.extract(write_corpus(tmp_path / "news", ["orlo", "museum"]), split=True)
    museum, orlo = map(str, results.failures)
    assert "museum-0.txt: its case" in museum
    assert museum.endswith("could not be run: too many pairs")
    assert orlo.endswith("orlo-1.txt: made its extractor fail: ZeroDivisionError: division by zero")
    assert grouping(base) == [["orlo-0", "orlo-2"]]
    assert b"Lindqvist" not in everything(base)


def test_removing_a_case_erases_it_from_the_index(base, tmp_path):
    results = base.extract(write_corpus(tmp_path / "news", ["museum", "docks"]), split=True)
    (name,) = (each.name for each in results.cases if each.documents == 1)
    index = base.store.folder / "cache" / "corpus.sqlite"
    assert name.encode() in index.read_bytes()
    base.remove(name)
    assert name.encode() not in index.read_bytes()
    (tmp_path / "more.txt").write_text(INCIDENTS["docks"][0] + " Talks go on.")
    assert base.extract(tmp_path / "more.txt", split=True).cases[0].documents == 3


def test_a_graph_is_not_sorted_and_nothing_is_stored_for_it(base, valley):
    with pytest.raises(KairosError, match=r"valley\.json: holds events .* without --split"):
        base.run(valley, split=True)
    assert not base.store.exists()


@pytest.mark.parametrize(
    "words", ["--split --each", "--split --case x", "--workers 2 --scheduler y"]
)
def test_options_that_exclude_each_other_are_wrong_usage(words):
    result = CliRunner().invoke(kairos, ["run", "news", *words.split()])
    assert (result.exit_code, "give one" in result.stderr) == (2, True)


def test_a_spooled_file_cannot_run_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return shutil.rmtree, (str(tmp_path),)

    (tmp_path / "key").write_bytes(pickle.dumps(Trap()))
    assert Spool(tmp_path).get("key") is None
    assert tmp_path.exists()


def test_a_rolling_feed_loses_nothing_and_repeats_nothing(base, tmp_path):
    feed, (first, second, third) = tmp_path / "feed.jsonl", INCIDENTS["orlo"]
    for texts in ([first], [second, first], [third, second], [third, second]):
        feed.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        (case,) = base.extract(feed, split=True).cases
    stored = [base.evidence(case.name, name).document.text for name in base.documents(case.name)]
    assert sorted(stored) == sorted([first, second, third])


def test_an_edit_replaces_its_document_and_the_case_can_still_be_joined(base, tmp_path):
    folder = write_corpus(tmp_path / "news" / "monday", ["orlo"], [0])
    base.extract(folder, split=True)
    (folder / "orlo-0.txt").write_text(INCIDENTS["orlo"][0] + " Roads are closed.")
    base.extract(folder, split=True)
    (case,) = base.extract(write_corpus(tmp_path / "news", ["orlo"], [1]), split=True).cases
    assert (grouping(base), case.copies) == ([["orlo-0", "orlo-1"]], 0)
    assert base.evidence(case.name, "orlo-0.txt").document.text.endswith("closed.")


def test_texts_of_a_word_or_two_are_not_taken_for_one_incident(base, tmp_path):
    for number, text in enumerate(["Photo", "Photo.", "Photo!"]):
        (tmp_path / f"{number}.txt").write_text(text)
    results = base.extract(sorted(tmp_path.glob("*.txt")), split=True)
    assert [(each.documents, each.copies) for each in results.cases] == [(1, 0)] * 3


def test_a_wrong_schema_is_refused_before_any_sorting(base, corpus):
    with pytest.raises(KairosError, match="no schema"):
        base.run(corpus, split=True, use="riott")
    assert not base.store.folder.exists()
