import pytest

from kairos_kg import KairosError
from kairos_kg.model.evidence import place_of
from tests.exchange import (
    EVACUATION,
    FLOODING,
    TEXT,
    aif_argument,
    aif_cluster,
    aif_thing,
    flood_line,
    write_aif,
    write_lines,
)


def triggers(report):
    places = (place_of(each) for event in report.graph.events for each in event.provenance)
    return sorted(span.of(TEXT) for _, span in places)


def steps(report):
    return {report.steps[match.step].name for match in report.instantiation.matches}


def test_aif_without_its_text_reaches_the_matcher_with_offsets(base, library, tmp_path):
    (report,) = base.run(
        write_aif(tmp_path / "a.ttl", FLOODING, EVACUATION), use=library / "flood.json"
    )
    assert triggers(report) == ["evacuated", "flooded"]
    assert "evacuate" in steps(report)
    (source,) = base.explain("a", event="http://acme.example/evacuation").sources
    assert (source.document, TEXT[source.start : source.end]) == ("report", "evacuated")
    start = TEXT.index("900 residents")
    assert f'aida:startOffset "{start}"'.encode() in base.export("a", format="aif")


def test_aif_beside_its_text_is_fused_and_keeps_its_types(base, library, tmp_path):
    (folder := tmp_path / "sent").mkdir()
    (folder / "report.txt").write_text(TEXT)
    write_aif(folder / "report.ttl", FLOODING, EVACUATION)
    (report,) = base.run(folder, use=library / "flood.json")
    assert triggers(report) == ["evacuated", "flooded"]  # and none of our own extractor's
    assert {event.qnodes[0].rpartition("/")[2] for event in report.graph.events} == {
        "Q8068",
        "Q606332",
    }
    assert "900 residents" in report.graph.events[1].description
    (again,) = base.load(write_aif(tmp_path / "later.ttl", EVACUATION), case="sent")
    assert triggers(again) == ["evacuated"]
    assert "900 residents" in again.graph.events[0].description


def test_sending_again_replaces_that_systems_evidence_and_no_other(base, tmp_path):
    def send(name, *parts, **options):
        return triggers(base.load(write_aif(tmp_path / name, *parts, **options), case="c")[0])

    rain = aif_thing("rain", "Event", '"Q7925"', "rain", source="second")
    assert send("monday.ttl", FLOODING, rain) == ["flooded", "rain"]
    assert send("theirs.ttl", EVACUATION, team="other.example") == ["evacuated", "flooded", "rain"]
    assert send("monday.ttl", FLOODING) == ["evacuated", "flooded"]
    rescue = aif_thing("flooding", "Event", '"Q1"', "rescued")
    assert send("tuesday.ttl", rescue) == ["evacuated", "rescued"]


def test_what_could_not_be_used_is_counted(base, tmp_path, caplog):
    extra = "\nex:i a aida:MutualExclusion . ex:j a aida:MutualExclusion ."
    extra += "\nex:h a aida:Hypothesis ."
    base.load(write_aif(tmp_path / "a.ttl", FLOODING, extra))
    assert "a.ttl: could not use 2 × MutualExclusion, 1 × Hypothesis" in caplog.text


def test_argument_is_used_in_the_one_text_that_names_it(base, tmp_path, caplog):
    (folder := tmp_path / "sent").mkdir()
    for name in ("report", "update"):
        (folder / f"{name}.txt").write_text(TEXT)
    again = aif_thing("again", "Event", '"Q606332"', "evacuated", source="update")
    unplaced = "\nex:ghost a aida:Entity ." + aif_argument("again", '"A0"', "ghost")
    write_aif(folder / "kb.ttl", EVACUATION, again, aif_cluster("evacuation", "again"), unplaced)
    (report,) = base.load(folder)
    assert [entity.name for entity in report.graph.entities] == ["900 residents"]
    assert caplog.messages[-1].endswith("use 1 × argument with no mention in its event's documents")


def test_aif_with_no_event_or_the_wrong_text_is_refused(base, tmp_path):
    with pytest.raises(KairosError, match="has no events"):
        base.load(write_aif(tmp_path / "none.ttl", aif_thing("x", "Entity", '"Q5"', "Police")))
    (short := tmp_path / "report.txt").write_text("A much shorter report of the flood.")
    with pytest.raises(KairosError, match="give the text that the extractor read"):
        base.load([write_aif(tmp_path / "a.ttl", EVACUATION), short], case="c")
    assert not base.store.exists()


def test_mention_lines_without_text_keep_order_roles_and_come_back_from_aif(base, tmp_path):
    def told(report):
        return sorted(
            (e.provenance, e.modality, e.time.earliest_start, len(e.before), len(e.arguments))
            for e in report.graph.events
        )

    (report,) = base.load(write_lines(tmp_path / "bare.jsonl", flood_line(text=None)))
    assert triggers(report) == ["burst", "drowned", "evacuated", "rain", "rescued"]
    assert sum(len(event.before) for event in report.graph.events) == 3
    base.export("bare", format="aif", output=tmp_path / "back.ttl")
    assert told(base.load(tmp_path / "back.ttl")[0]) == told(report)


def test_nists_sample_reaches_the_matcher(base, library, kairos_data):
    (report,) = base.run(kairos_data / "aif/examples/nist-task1-kb.ttl", schemas=library)
    assert report.matched
    # Its nine event clusters are all justified by the one character at offset 0.
    assert [event.provenance for event in report.graph.events] == [("L0C04CVM8:0-1",)] * 9
    assert sum("negated" in event.modality for event in report.graph.events) == 2
