"""Each named query's answer on a store whose facts are known."""

import pyoxigraph
import pytest
import rdflib

from kairos_kg.store.named_queries import named_queries
from tests.known_store import HOSTILE, QUAKE

STRUCK, KILLED = "A quake struck Varnesk", "The quake killed people"
SENT, HURT, LOOTED = "The Red Cross sent tents", "Some may be hurt", "No shops were looted"
MON, TUE = "2024-03-04", "2024-03-05"
IN_QUAKE = {"case": "quake"}

# A query, its parameters, the columns to look at, and those columns of every row, in order.
ANSWERS = [
    ("background", {}, "event", ["A quake killed 400"]),
    ("cases", {}, "caseName documents events schema confidence",
     [("quake", 3, 4, "Disaster", 0.9), ("riot", 1, 1, None, None)]),
    ("coverage", {}, "schema steps seen events explained", [("Disaster", 6, 2, 4, 2)]),
    ("death-toll", IN_QUAKE, "reported atLeast atMost figure document",
     [(MON, 12, None, "at least 12 people", "monday.txt"),
      (TUE, 30, 30, "30 people", "tuesday.txt"), (TUE, 35, 35, "35", "tuesday.txt")]),
    ("documents", IN_QUAKE, "date document setAside",
     [(None, "sport.txt", True), (MON, "monday.txt", False), (TUE, "tuesday.txt", False)]),
    ("entities", IN_QUAKE, "entity type events",
     [("Varnesk", None, 2), ("Red Cross", None, 1), ("people", "person", 1), ("tents", None, 1)]),
    ("entity", {"name": "icrc"}, "caseName fact role value",
     [("quake", "event", "A0", SENT), ("quake", "name", None, "ICRC"),
      ("quake", "name", None, "Red Cross"), ("quake", "prediction", None, "Send Aid"),
      ("quake", "relation to", "based in", "Varnesk"),
      ("riot", "event", "A0", "treated"), ("riot", "name", None, "ICRC")]),
    ("entity", {"name": "people"}, "fact value",
     [("event", KILLED), ("name", "people"), ("negated event", LOOTED), ("type", "person")]),
    ("entity", {"name": "Police", **IN_QUAKE}, "fact", ["name"]),
    ("event-types", {}, "type events cases", [("injury", 2, 2), ("violent death", 1, 1)]),
    ("events-between", {"since": TUE}, "event", [SENT, "treated"]),
    ("events-between", {"until": MON}, "event", [STRUCK]),
    ("events-of-type", {"type": "Death"}, "event ownType", [(KILLED, "violent death")]),
    ("events-of-type", {"type": "wd:Q193078"}, "caseName event",
     [("quake", HURT), ("riot", "treated")]),
    ("evidence", {"words": "STRUCK"}, "document start end trigger quotation",
     [("monday.txt", 8, 14, "struck", "A quake struck Varnesk.")]),
    ("gate-conflicts", {}, "step branch", [("Disaster", "Die"), ("Disaster", "Shake")]),
    ("matches", {}, "step event kind",
     [("Shake", STRUCK, "event"), ("Die", KILLED, "event"), ("Loot", LOOTED, "negated event")]),
    ("matches", {"least": 0.85}, "step confidence", [("Shake", 0.9)]),
    ("chart-values", {}, "label", []),  # these three have rows in tests/pipeline/media
    ("seen", {}, "seen", []),
    ("media-evidence", {}, "event", []),
    ("missing-steps", {}, "step partOf optional predicted",
     [("Send Aid", "Disaster", False, 0.7), ("Rebuild", "Disaster", False, 0.2),
      ("Abandon", "Disaster", True, None)]),
    ("negated-or-hedged", {}, "modality event step",
     [("hedged", HURT, None), ("negated", LOOTED, "Loot")]),
    ("next-steps", IN_QUAKE, "step confidence timing because",
     [("Send Aid", 0.7, "upcoming", "aid follows"), ("Rebuild", 0.2, "upcoming", "it comes last")]),
    ("next-steps", {"least": "0.5"}, "step", ["Send Aid"]),
    ("participants", IN_QUAKE, "role participant",
     [("AM_loc", "Varnesk"), ("A0", "Red Cross"), ("A1", "tents"), ("A1_ppt_corpse", "people"),
      ("AM_loc", "Varnesk")]),
    ("places", {}, "place events", [("Varnesk", 2)]),
    ("predicted-participants", {}, "predictedStep role participant",
     [("Send Aid", "A0", "Red Cross")]),
    ("quantities", {"words": "tents"}, "reported atLeast figure", [(TUE, 500, "500 tents")]),
    ("quantities", {"words": "killed"}, "atLeast", [12, 30]),
    ("relations", {}, "subject relation object", [("Red Cross", "based in", "Varnesk")]),
    ("ruled-out", {}, "step because", [("Abandon", "they stayed")]),
    ("schema-candidates", {}, "use confidence chosen",
     [("x/disaster", 0.9, True), ("x/coup", 0.1, False)]),
    ("search", {"words": "varnesk"}, "document quotation",
     [("monday.txt", "A quake struck Varnesk.")]),
    ("shared-actors", IN_QUAKE, "actor otherCase", [("ICRC", "riot")]),
    ("similar-events", {"to": "a charity delivered shelters", "least": 0.25}, "event", [SENT]),
    ("single-source", {}, "event document",
     [(SENT, "tuesday.txt"), (STRUCK, "monday.txt"), ("treated", "riot.json")]),
    ("subtypes", {"type": "murder"}, "subtype", ["assassination"]),
    ("terms", {"words": "sources say has not happened"}, "term",
     ["urn:kairos:ontology#NegatedEvent"]),
    ("timeline", IN_QUAKE, "earliest event step",
     [(MON, STRUCK, "Shake"), (TUE, SENT, None), (None, HURT, None), (None, KILLED, "Die")]),
    ("unexplained", IN_QUAKE, "id nearestStep confidence",
     [("hurt", None, None), ("sent", "Send Aid", 0.3)]),
    ("what-followed", {"words": "struck"}, "followedBy", [SENT, KILLED]),
    ("who-did-what", {}, "when who did whom where",
     [(MON, None, "struck", None, "Varnesk"), (TUE, "Red Cross", "sent", "tents", None),
      (None, None, "hurt", None, None), (None, None, "killed", "people", "Varnesk"),
      ("2024-03-09", "ICRC", "treated", HOSTILE, None)]),
    ("why-matched", {"step": "die"}, "signal contribution", [("type", -1.5), ("text", 0.5)]),
    ("why-predicted", {"step": "rebuild"}, "because rule restsOn",
     [("it comes last", "urn:x:rule", STRUCK), ("it comes last", "urn:x:rule", KILLED)]),
]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "given", "columns", "expected"), ANSWERS, ids=lambda v: str(v)[:24]
)
def test_answer(known, name, given, columns, expected):
    rows = [tuple(row[column] for column in columns.split()) for row in known.query(name, **given)]
    assert rows == [each if isinstance(each, tuple) else (each,) for each in expected]


def test_case_graph_holds_only_what_happened(known):
    graph = rdflib.Graph().parse(data=known.query("case-graph", case="quake").text("turtle"))
    events = graph.subjects(rdflib.RDF.type, rdflib.URIRef("urn:kairos:ontology#Event"))
    names = {str(graph.value(event, rdflib.RDFS.label)) for event in events}
    assert names == {"struck", "killed", "sent", "hurt"}
    assert (None, rdflib.RDFS.label, rdflib.Literal("Red Cross")) in graph


def test_graphs_are_those_of_the_store(known):
    listed = {row["graph"]: row["owner"] for row in known.query("graphs")}
    held = {row["g"] for row in known.query("SELECT DISTINCT ?g { GRAPH ?g { ?s ?p ?o } }")}
    assert held - listed.keys() == {"urn:kairos:data/catalogue"}
    assert listed[f"{QUAKE}/graph/graph-g"] == QUAKE


def test_every_query_has_a_test_of_its_answer():
    assessed = {"belief", "conflicts", "hypotheses"}  # in tests/hypotheses
    assessed |= {"claims", "claimed-events", "disputed-claims"}  # in tests/claims
    assessed |= {"questions", "open-questions"}  # in tests/questions
    assessed |= {"event-properties", "proto-roles", "frames", "frame-elements"}  # tests/properties
    linking = {"events-in", "identities", "linked-cases"}  # in tests/linking, on linked cases
    assert named_queries().keys() - assessed - linking == {
        "case-graph",
        "graphs",
        *(each[0] for each in ANSWERS),
    }


@pytest.mark.parametrize("query", named_queries().values(), ids=named_queries())
def test_query_is_documented_and_runs_as_it_stands_on_any_engine(query):
    assert "?" in query.question
    assert all(parameter.meaning for parameter in query.parameters)
    assert query.text.count("# parameter:") == len(query.parameters)
    similarity = {pyoxigraph.NamedNode("urn:kairos:ontology#similarity"): lambda *_: None}
    assert list(pyoxigraph.Store().query(query.text, custom_functions=similarity)) == []


def test_case_parameter_keeps_every_other_case_out(known):
    needed = {"name": "", "type": "injury", "words": "", "to": "quake"}
    for name, query in named_queries().items():
        if any(parameter.name == "case" for parameter in query.parameters):
            given = {p.name: needed[p.name] for p in query.parameters if p.required}
            rows = [row | {"otherCase": ""} for row in known.query(name, case="riot", **given)]
            assert "quake" not in str(rows), name
