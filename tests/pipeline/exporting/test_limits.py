import json
from dataclasses import replace

import pyoxigraph
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kairos_kg.model.corrections import Corrections
from kairos_kg.model.vocabulary import PREFIXES
from kairos_kg.pipeline.exporting.limits import limited
from kairos_kg.prediction.predictor import predict
from kairos_kg.views.report import CaseReport
from tests.builders import CASE, instantiate, random_cases

DANGLING = """
SELECT DISTINCT ?o {
  ?s ?p ?o FILTER (isIRI(?o) && STRSTARTS(STR(?o), "urn:kairos:data/case/"))
  FILTER NOT EXISTS { ?o rdf:type|oa:exact ?any }
}"""


def asking(base, case="river", **options):
    store = pyoxigraph.Store()
    store.load(base.export(case, format="turtle", **options), pyoxigraph.RdfFormat.TURTLE)
    return lambda query: sorted(row[0].value for row in store.query(query, prefixes=PREFIXES))


@pytest.mark.parametrize("case", ["river", "river-2"])
@pytest.mark.parametrize(
    "options",
    [{}, {"observed": True}, {"min_confidence": 0.6}, {"min_confidence": 1, "private": True}],
)
def test_nothing_dangles(sender, case, options):
    assert asking(sender, case, **options)(DANGLING) == []


def test_floor_takes_an_event_with_its_sentence_and_its_entity_and_keeps_the_order(sender):
    ask = asking(sender, min_confidence=0.6)
    assert ask("SELECT ?n { ?e a kairos:Event ; rdfs:label ?n }") == ["burst", "evacuated", "rain"]
    assert ask('SELECT ?n { ?e rdfs:label "burst" ; kairos:before/rdfs:label ?n }') == ["evacuated"]
    words = 'SELECT ?o { ?s ?p ?o FILTER REGEX(STR(?o), "ferryman|rescued-") }'
    assert asking(sender)(words)
    assert ask(words) == []
    assert ask("SELECT ?s { ?s kairos:confidence ?c FILTER (?c < 0.6) }") == []


def test_observed_facts_have_no_step_and_no_ones_prediction(sender):
    classes = "SELECT DISTINCT ?class { ?s a ?class }"
    assert "urn:kairos:ontology#ImportedPrediction" in asking(sender, "river-2")(classes)
    kept = {each.partition("#")[2] for each in asking(sender, "river-2", observed=True)(classes)}
    assert kept == {"Argument", "Case", "Document", "Entity", "Event", "Identities", "Typing"}


@pytest.mark.parametrize("options", [{"observed": True}, {"min_confidence": 0.6}])
def test_limited_sdf_is_valid(sender, tmp_path, options):
    sender.export("river", format="sdf", output=(path := tmp_path / "out.json"), **options)
    events = json.loads(path.read_text())["instances"][0]["events"]
    assert "evacuated" in str(events)
    assert sender.validate(path).errors == 0


@settings(max_examples=25)
@given(random_cases(), st.data())
def test_any_case_under_any_floor_can_still_be_written(case, data):
    instantiation, graph = instantiate(case[0], *case[1])
    sure = st.sampled_from([0.2, 0.5, 0.9])
    events = tuple(replace(event, confidence=data.draw(sure)) for event in graph.events)
    graph, instantiation = replace(graph, events=events), replace(instantiation, pinned=True)
    report = CaseReport(
        graph, instantiation, predict(instantiation, graph, 25), Corrections(iri=CASE)
    )
    cut = limited(report, floor := data.draw(sure), observed=False)
    assert set(cut.events) == {event.iri for event in events if event.confidence >= floor}
    assert all(each["confidence"] >= floor for each in cut.json()["predictions"])
    written = cut.sdf()["instances"][0]["events"]
    assert sum("provenance" in event for event in written) >= len(cut.events)
    assert limited(cut, floor, observed=False) == cut
