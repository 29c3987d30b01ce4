"""One story told in four languages, from the files to the report."""

import pytest

from benchmarks.fusion.languages import STORIES
from kairos_kg import KnowledgeBase
from kairos_kg.model.names import document_of
from kairos_kg.model.parts import Modality

STORY = STORIES / "crash"


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    base = KnowledgeBase(tmp_path_factory.mktemp("languages") / "store")
    return {path.stem: base.run(path)[0] for path in (STORY / "en.txt", STORY / "uk.txt", STORY)}


def test_each_event_is_there_once_with_all_four_sources(reports):
    events = reports["crash"].graph.events
    shared = {e.name: e for e in events if len(set(map(document_of, e.sources))) == 4}
    assert shared.keys() >= {"crashed", "died", "took off", "caught fire", "found", "question"}
    assert len(events) <= len(reports["en"].graph.events) + 1
    assert shared["damaged"].modality == (Modality.NEGATED,)
    assert [shared[name].time.earliest_start.day for name in ("crashed", "found")] == [17, 18]


def test_schema_is_the_same_alone_and_together(reports):
    assert {report.json()["schema"]["name"] for report in reports.values()} == {"Airplane Crash"}


def test_names_meet_across_scripts_and_two_people_stay_two(reports):
    names = [{e.name, *e.aliases} for e in reports["crash"].graph.entities]

    def called(name):
        (found,) = (own for own in names if name in own)
        return found

    assert called("Odesa") >= {"Одессой", "Одеси"}
    assert called("Andriy Kovalenko") >= {"Андрей Коваленко", "Andrí Kovalenko"}
    assert called("Volodymyr Zelensky") >= {"Владимир Зеленский", "Володимир Зеленський"}
    assert called("Andriy Kovalenko").isdisjoint(called("Volodymyr Zelensky"))


def test_sdf_has_english_beside_the_original(reports):
    (instance,) = reports["uk"].sdf()["instances"]
    assert ("Odesa", "Одеси") in {(e["name"], e.get("origName")) for e in instance["entities"]}
    (found,) = (e for e in instance["events"] if "самописці" in e.get("origDescription", ""))
    assert "rescuers found flight recorder" in found["description"]


def test_like_events_in_two_languages_stay_two_on_different_days(base, tmp_path):
    (folder := tmp_path / "raids").mkdir()
    texts = {
        "en": "Police raided the port of Odesa on Monday. They arrested a clerk on Monday.",
        "ru": "В понедельник полиция провела обыск в порту Одессы. "
        "В четверг в Киеве полиция арестовала двух депутатов парламента.",
    }
    for code, text in texts.items():
        (folder / f"{code}.txt").write_text(f"2024-03-08\n\n{text}\n", "utf-8")
    (report,) = base.run(folder)
    assert len([e for e in report.graph.events if e.name == "arrested"]) == 2
