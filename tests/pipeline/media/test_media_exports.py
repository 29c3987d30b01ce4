import json

import pytest
import rdflib

from kairos_kg import KnowledgeBase
from kairos_kg.formats.aif import NAMESPACE

AIDA = rdflib.Namespace(NAMESPACE)
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")


def cited(base, case, word):
    document = json.loads(base.export(case, format="sdf"))
    table = {each["provenanceID"]: each for each in document["provenanceData"]}
    events = (e for e in document["instances"][0]["events"] if "provenance" in e)
    pointers = next(e["provenance"] for e in events if word in e["description"])
    return [table[each] for each in ([pointers] if isinstance(pointers, str) else pointers)]


def justifications(base):
    """All but what names or weighs each, with a box's corners in place of the box."""
    graph, found = rdflib.Graph().parse(data=base.export(format="aif"), format="turtle"), set()
    for event in graph.subjects(rdflib.RDF.type, AIDA.Event):
        for node in graph.objects(event, AIDA.justifiedBy):
            pairs = [*graph.predicate_objects(node)]
            pairs += graph.predicate_objects(graph.value(node, AIDA.boundingBox) or node)
            found.add(frozenset(pair for pair in pairs if not pair[1].startswith("urn:")))
    return found


def test_sdf_cites_characters_seconds_and_boxes(shown, folder, tmp_path):
    records = {each.get("comment", "text"): each for each in cited(shown, "launch", "launch")}
    text, speech, caption = (records[key] for key in ("text", "speech", "print"))
    article = (folder / "launch" / text["childID"]).read_text()
    assert article[text["offset"] :][: text["length"]] == "launched"
    assert (speech["mediaType"], speech["boundingBox"]) == ("video/mp4", [0, 0, 640, 426])
    assert 1 < speech["startTime"] < speech["endTime"] < 3
    left, top, right, bottom = caption["boundingBox"]
    assert (caption["keyframes"], left < right, 370 < top < bottom) == ([0], True, True)
    (picture,) = cited(shown, "poster", "inspected")
    assert (picture["mediaType"], "startTime" in picture) == ("image/png", False)
    (sound,) = cited(shown, "fire", "closed")
    assert (sound["mediaType"], "boundingBox" in sound) == ("audio/mpeg", False)
    for case in ("fire", "launch"):
        shown.export(case, format="sdf", output=(path := tmp_path / f"{case}.json"))
        assert KnowledgeBase.validate(path).errors == 0


def test_aif_has_a_justification_for_each_medium_and_reads_back(shown, base, tmp_path, caplog):
    written = justifications(shown)
    kinds = {value for each in written for key, value in each if key == rdflib.RDF.type}
    media = ("Text", "Audio", "Image", "Video", "KeyFrameVideo")
    assert kinds - {AIDA.BoundingBox} == {AIDA[f"{each}Justification"] for each in media}
    shown.export(format="aif", output=tmp_path / "all.ttl")
    (report,) = base.load(tmp_path / "all.ttl")
    assert justifications(base) == written
    assert "ustification" not in caplog.text
    event = next(each for each in report.graph.events if "closed" in each.description)
    assert "fire.mp3, sound at 0:1" in base.explain("all", event=event.id).text()


def test_aif_of_media_conforms_to_its_shapes(shown, kairos_data):
    import pyshacl

    shapes = rdflib.Graph()
    for name in ("dwd_aif", "restricted_aif"):
        shapes.parse(kairos_data / f"aif/shapes/{name}.shacl", format="turtle")
    ontology = rdflib.Graph().parse(kairos_data / "aif/InterchangeOntology.ttl")
    graph = rdflib.Graph().parse(data=shown.export(format="aif"), format="turtle")
    passed, _, text = pyshacl.validate(graph, shacl_graph=shapes, ont_graph=ontology, advanced=True)
    assert passed, text


def test_report_explanation_and_query_give_seconds_and_boxes(shown):
    rows = {row["channel"]: row for row in shown.query("media-evidence", words="launch")}
    assert (rows["speech"]["box"], rows["print"]["start"]) == (None, 0)
    event = next(e for e in shown.show("launch").graph.reported if "launch" in e.name)
    for text in (
        shown.explain("launch", event=event.id).text(),
        shown.export("launch", format="html").decode(),
    ):
        assert "clip.mp4, speech at 0:01." in text
        assert f"box {rows['print']['box']}" in text


@pytest.mark.parametrize("form", ["nquads", "sdf", "aif", "html", "graphml"])
def test_only_a_private_export_holds_the_whole_transcript(shown, form):
    assert b"secret" in shown.export("fire", format="nquads", private=True)
    assert b"secret" not in shown.export("fire", format=form)
    assert b"pictureSignature" not in shown.export("launch", format=form)


@pytest.mark.parametrize("private", [False, True])
def test_loaded_export_keeps_its_places_but_has_no_file_to_show(shown, base, tmp_path, private):
    shown.export("launch", format="trig", output=tmp_path / "a.trig", private=private)
    base.load(tmp_path / "a.trig")
    assert cited(base, "launch", "launch") == cited(shown, "launch", "launch")
    assert base.original("launch", "clip.mp4") is None
