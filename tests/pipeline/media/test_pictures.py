"""Each format of picture, from the command line to a query."""

import csv
import subprocess
import sys

import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageOps

from benchmarks.vision.photographs import photograph
from kairos_kg import KnowledgeBase
from tests.media_files import captioned, write_recording

EVACUATED = {"North": 120, "South": 45, "East": 310, "West": 205}
TEAMS_RULE = """
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix see: <urn:kairos:sight#> .
@prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix wd: <http://www.wikidata.org/entity/> .
see:pets a see:Cue ; rdfs:label "a tabby" ; see:under see:Animal ;
    see:prompt "a close-up photo of a tabby cat" .
<urn:team:stare> a sh:SPARQLRule ; see:type wd:Q193181 ; see:roleset "watch.01" ;
    see:lemma "watch" ; see:phrase "a cat [watches]" ; see:weight 1.0 ;
    sh:construct "CONSTRUCT { $this see:because ?x ; role:A0 ?x } WHERE { ?x a see:pets }" .
"""


@pytest.fixture
def pictures(tmp_path):
    (tmp_path / "case").mkdir()
    return tmp_path / "case"


def kairos(*arguments):
    command = [sys.executable, "-m", "kairos_kg", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_bar_chart_gives_its_values_in_every_format(pictures, tmp_path):
    axes = (figure := Figure((6.4, 4.8))).subplots()
    axes.bar(list(EVACUATED), list(EVACUATED.values()))
    for ending in ("png", "jpg", "svg"):
        figure.savefig(pictures / f"chart.{ending}")
    (image := Image.open(pictures / "chart.png").convert("RGB")).save(pictures / "chart.gif")
    image.save(pictures / "moving.gif", append_images=[Image.new("RGB", image.size)], duration=900)
    write_recording(pictures / "chart.mp4", shots=[(image, 1)])
    kairos("run", pictures, "--store", tmp_path / "store")
    answer = kairos("query", "chart-values", "--store", tmp_path / "store", "--format", "csv")
    rows = list(csv.DictReader(answer.splitlines()))
    for file in pictures.iterdir():
        own = {row["label"]: float(row["value"]) for row in rows if row["document"] == file.name}
        assert own == pytest.approx(EVACUATED, abs=3), file.name
    assert {row["measured"].lower() for row in rows} == {"true"}


def test_faces_are_grouped_only_on_request_within_one_case_and_never_named(
    pictures, tmp_path, monkeypatch
):
    def groups(base):
        rows = base.query("seen", case="case", words="face")
        return {row["document"]: row["entity"] for row in rows}

    monkeypatch.delenv("KAIROS_GROUP_FACES", raising=False)
    portrait = Image.fromarray(photograph("astronaut"))
    captioned(portrait, "Eileen Collins leads the crew").save(pictures / "a.jpg")
    ImageOps.mirror(portrait).save(pictures / "b.png")
    Image.fromarray(photograph("hopper")).save(pictures / "c.jpg")
    (base := KnowledgeBase(tmp_path / "store")).extract(pictures)
    assert groups(base) == {"a.jpg": None, "b.png": None, "c.jpg": None}
    monkeypatch.setenv("KAIROS_GROUP_FACES", "1")
    (report,) = (base := KnowledgeBase(tmp_path / "store")).extract(pictures)
    (person,) = (each for each in report.graph.entities if len(each.sources) == 4)
    assert groups(base) == {"a.jpg": person.id, "b.png": person.id, "c.jpg": None}
    assert (person.name, person.aliases) == ("person", ())
    assert "Eileen Collins" in base.evidence("case", "a.jpg").document.text


def test_teams_rule_finds_an_event_in_a_photograph(base, pictures, tmp_path, monkeypatch):
    (tmp_path / "own.ttl").write_text(TEAMS_RULE)
    monkeypatch.setenv("KAIROS_VISUAL_RULES", str(tmp_path))
    Image.fromarray(photograph("chelsea")).save(pictures / "cat.jpg")
    (report,) = base.extract(pictures)
    (event,) = report.graph.reported
    assert (event.description, event.confidence <= 0.6) == ("A cat watches.", True)
    assert [row["participant"] for row in base.query("participants")] == ["tabby"]


def test_without_tesseract_only_pictures_with_text_are_reported_and_all_are_seen(
    base, pictures, monkeypatch, caplog
):
    monkeypatch.setenv("KAIROS_TESSERACT", str(pictures / "absent"))
    rocket = Image.fromarray(photograph("rocket"))
    captioned(rocket, "Company launches a rocket").save(pictures / "captioned.png")
    Image.new("RGB", (64, 64), "white").save(pictures / "blank.png")
    (pictures / "news.txt").write_text("The company launched a rocket from Florida on Monday.")
    assert not base.extract(pictures).failures
    (warning,) = (line for line in caplog.messages if "only in part" in line)
    assert "captioned.png" in warning
    assert "apt install tesseract-ocr" in warning
    assert [row["channel"] for row in base.query("media-evidence", words="launch")] == ["sight"]
    # The photograph illustrates the launch, but is no second source for it.
    assert [row["document"] for row in base.query("single-source")] == ["news.txt"]
