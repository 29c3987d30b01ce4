"""Hypotheses: consistent, bounded, diverse, and as AIF."""

import json

import pytest
import rdflib
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from kairos_kg import KairosError
from kairos_kg.cli import kairos
from kairos_kg.formats.aif import NAMESPACE
from kairos_kg.formats.needs import parse_need
from kairos_kg.hypotheses.building import Builder
from kairos_kg.hypotheses.frames import Frames
from kairos_kg.hypotheses.worlds import Scene
from kairos_kg.model.conflicts import Account, Aspect, Assessment, Conflict
from kairos_kg.model.graph import Argument, Entity, Event, GraphG
from kairos_kg.model.identities import Identities
from kairos_kg.model.names import mint
from kairos_kg.model.parts import Modality, Relation
from tests.builders import CASE
from tests.server.conftest import serving

AIDA = rdflib.Namespace(NAMESPACE)
NEED = "?town = Dovrin\nevent: flood\n  participant: ?town\nevent: die\n  victim: ?dead\n"
ANY = parse_need("event: any\n participant: ?x\nevent: any\n agent: ?y\n participant: ?x", "need")


@st.composite
def scenes(draw):
    """Conflicts of agent, denial and relation that overlap in their events."""
    entities = [mint(CASE, f"x{n}") for n in range(4)]
    events = [mint(CASE, f"e{n}") for n in range(draw(st.integers(1, 7)))]
    roles = {e: [("A1", draw(st.sampled_from(entities[:4])))] for e in events}
    some_events = st.lists(st.sampled_from(events), min_size=1, max_size=2, unique=True).map(tuple)
    conflicts, relations = [], []
    for number in range(draw(st.integers(1, 10))):
        aspect = draw(st.sampled_from([Aspect.AGENT, Aspect.DENIAL, Aspect.RELATION]))
        sides = []
        for n in range(2 if aspect is Aspect.DENIAL else draw(st.integers(2, 3))):
            iri, own = mint(CASE, f"c{number}", f"s{n}"), {"events": draw(some_events)}
            entities.append(filler := mint(iri, "who"))
            if aspect is Aspect.RELATION:
                ends = {"subject": entities[0], "objects": (filler,)}
                relations.append(Relation(iri=mint(iri, "tie"), **ends))
                own = {"relations": (relations[-1].iri,)}
            elif aspect is Aspect.AGENT:
                own |= {"fillers": (filler,), "slot": "A0"}
                for event in own["events"]:
                    roles[event].append(("A0", filler))
            denies = aspect is Aspect.DENIAL and n == 0
            sides.append(
                Account(iri=iri, name=filler, denies=denies, belief=draw(st.floats(0, 1)), **own)
            )
        conflicts.append(
            Conflict(
                iri=mint(CASE, f"c{number}"), name="", aspect=aspect, rule=CASE, sides=tuple(sides)
            )
        )
    graph = GraphG(
        iri=CASE,
        events=tuple(
            Event(iri=e, arguments=tuple(Argument(name=r, filler=f) for r, f in roles[e]))
            for e in events
        ),
        entities=tuple(Entity(iri=each, name=each) for each in entities),
        relations=tuple(relations),
    )
    return Scene(graph, Assessment(iri=CASE, case=CASE, conflicts=tuple(conflicts)))


@given(scenes(), st.integers(1, 8), st.booleans())
def test_no_hypothesis_holds_both_sides_of_a_conflict(scene, size, asked):
    builder = Builder(scene, size)
    frames = Frames(ANY, scene, Identities(iri=CASE), {})
    ranked = builder.ranked(builder.from_need(frames) if asked else builder.from_conflicts(), 10)
    assert ranked or asked
    for hypothesis, candidate in ranked:
        graph = scene.graph_of(candidate.world)
        assert len(graph.events) + len(graph.relations) <= size
        held = {each.iri for each in (*graph.entities, *graph.relations)}
        denied = {each.iri: Modality.NEGATED in each.modality for each in graph.events}
        for conflict in scene.assessment.conflicts:
            shown = [
                side
                for side in conflict.sides
                if side.iri in hypothesis.accounts
                or held.intersection((*side.fillers, *side.relations))
            ]
            assert len(shown) <= 1
            if conflict.aspect is Aspect.DENIAL:
                own = {denied[e] for side in conflict.sides for e in side.events if e in denied}
                assert own <= {side.denies for side in shown}


def test_first_two_hypotheses_are_the_two_sources_whole_accounts(dovrin):
    first, second = (
        {document for _, side in each.sides for document in side.documents}
        for each in dovrin.hypotheses("dovrin", top=2)
    )
    assert sorted(map(len, (first, second))) == [1, 2]
    assert first.isdisjoint(second)


def test_need_binds_its_variables_to_each_side_in_turn(dovrin, tmp_path):
    (tmp_path / "need.txt").write_text(NEED)
    found = dovrin.hypotheses("dovrin", need=tmp_path / "need.txt", top=3).json()["hypotheses"]
    tolls = [" ".join(each["bindings"].get("?dead", ())) for each in found]
    assert {("31" in each, "Nine" in each) for each in tolls if each} == {
        (True, False),
        (False, True),
    }
    assert found[0]["hops"] == 1


def test_need_with_a_role_that_nothing_has_names_its_line(dovrin):
    with pytest.raises(KairosError, match=r"need:2.*vicitm.*did you mean victim"):
        dovrin.hypotheses("dovrin", need=parse_need("event: die\nvicitm: ?x", "need"))


def test_need_that_nothing_fits_gets_no_hypotheses(dovrin):
    found = dovrin.hypotheses("dovrin", need=parse_need("event: wedding", "need"))
    assert found.text() == "dovrin: no event or relation fits the need"


def test_aif_keeps_rival_hypotheses_apart(dovrin):
    words = [
        "hypotheses",
        "dovrin",
        "--top",
        "2",
        "--format",
        "aif",
        "--store",
        dovrin.store.folder,
    ]
    graph = rdflib.Graph().parse(data=CliRunner().invoke(kairos, map(str, words)).stdout)
    first, second = (
        set(graph.objects(content, AIDA.subgraphContains))
        for content in graph.objects(None, AIDA.hypothesisContent)
    )
    assert first.isdisjoint(second)
    for kind in (AIDA.Hypothesis, AIDA.Event, AIDA.ArgumentStatement):
        nodes = graph.subjects(rdflib.RDF.type, kind)
        assert {len(list(graph.objects(node, AIDA.importance))) for node in nodes} == {1}
    names = [
        " ".join(n for node in own for n in graph.objects(node, AIDA.hasName))
        for own in (first, second)
    ]
    assert {("31" in each, "Nine" in each) for each in names} == {(True, False), (False, True)}


def test_aif_file_conforms_to_the_restricted_shapes(dovrin, kairos_data, tmp_path):
    import pyshacl

    shapes = rdflib.Graph()
    for name in ("dwd_aif", "restricted_aif"):
        shapes.parse(kairos_data / f"aif/shapes/{name}.shacl", format="turtle")
    ontology = rdflib.Graph().parse(kairos_data / "aif/InterchangeOntology.ttl")
    (path,) = dovrin.hypotheses("dovrin", top=1).write_aif(tmp_path)
    passed, _, text = pyshacl.validate(
        str(path), shacl_graph=shapes, ont_graph=ontology, advanced=True
    )
    assert passed, text


def test_server_answers_as_the_command_line_does(dovrin):
    def printed(*words):
        words = [*words, "dovrin", "--format", "json", "--store", str(dovrin.store.folder)]
        return json.loads(CliRunner().invoke(kairos, words).stdout)

    with serving(dovrin.store.folder) as server:
        client = server.client
        assert client.get("/api/cases/dovrin/conflicts").json() == printed("conflicts")
        assert client.get("/api/cases/dovrin/trust").json() == printed("trust")
        assert client.post("/api/cases/dovrin/hypotheses").json() == printed("hypotheses")
        refused = client.post("/api/cases/dovrin/hypotheses", json={"need": "event: die\nwho?"})
        assert (refused.is_client_error, "need:2" in refused.text) == (True, True)
        refused = client.post("/api/cases/dovrin/trust", json={"pattern": "*", "trust": 2})
        assert (refused.is_client_error, "from 0 to 1" in refused.text) == (True, True)
