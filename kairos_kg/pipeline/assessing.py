"""Keeps a case's conflicts and beliefs up to date, sets trust, and answers an information need."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from kairos_kg.hypotheses.building import Builder
from kairos_kg.hypotheses.finding import Knowledge
from kairos_kg.hypotheses.frames import Frames
from kairos_kg.hypotheses.stage import assess
from kairos_kg.hypotheses.worlds import Scene
from kairos_kg.linking.atlas import open_atlas
from kairos_kg.linking.candidates import places_named
from kairos_kg.model.conflicts import Assessment, TrustSetting
from kairos_kg.model.errors import KairosError, NotFoundError
from kairos_kg.model.evidence import Evidence
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.graph import GraphG
from kairos_kg.model.mapping import to_rdf
from kairos_kg.model.names import case_iri, document_iri
from kairos_kg.model.needs import Need
from kairos_kg.model.references import ReferenceEntry
from kairos_kg.model.vocabulary import Iri
from kairos_kg.store.cases import (
    document_names,
    read_assessment,
    read_evidence,
    read_graph_g,
    read_trusts,
    require_case,
)
from kairos_kg.store.catalogue import WITHHELD, Content, NamedGraph, case_graph
from kairos_kg.store.draft import Draft
from kairos_kg.store.identities import read_identities
from kairos_kg.store.types import TypeIndex
from kairos_kg.views.hypotheses import Answer, Hypotheses

if TYPE_CHECKING:
    from kairos_kg.encoders.sentences import Vectors

Encode = Callable[[Sequence[str]], "Vectors"]
MAX_HYPOTHESES = 100
MAX_SIZE = 100


def update_assessment(
    draft: Draft, case: str, encode: Encode, at_hand: Callable[[], Mapping[Iri, Evidence]]
) -> None:
    """Assess the case again if it, its links or its trust have changed."""
    iri = case_graph(case, Content.ASSESSMENT)
    read = (case_graph(case, each) for each in (Content.GRAPH_G, Content.LINKING, Content.TRUST))
    inputs = list(filter(draft.entry, read))
    if draft.fingerprint(iri) == (stamp := fingerprint(*map(draft.fingerprint, inputs))):
        return
    entry = NamedGraph(
        iri=iri,
        content=Content.ASSESSMENT,
        fingerprint=stamp,
        name=case,
        owner=case_iri(case),
        inputs=tuple(sorted(inputs)),
    )
    draft.put(entry, to_rdf(assessed(draft, case, encode, at_hand())))


def assessed(draft: Draft, case: str, encode: Encode, at_hand: Mapping[Iri, Evidence]) -> Assessment:
    """A case that came without its texts keeps the conflicts that it came with."""
    entries = draft.entries(Content.EVIDENCE, case_iri(case))
    iris = {document_iri(case, each.name): each.name for each in entries}
    evidence = {iri: at_hand.get(iri) or read_evidence(draft, case, iris[iri]) for iri in iris}
    old = read_assessment(draft, case) if any(WITHHELD in e.settings for e in entries) else None
    found = (list(old.conflicts), list(old.revisions)) if old else None
    with _knowledge(draft, encode) as knowledge:
        return assess(read_graph_g(draft, case), evidence, read_trusts(draft, case), knowledge, found)


@contextmanager
def _knowledge(draft: Draft, encode: Encode) -> Iterator[Knowledge]:
    vector = cache(lambda text: encode([text])[0])
    with open_atlas(draft) as atlas:

        @cache
        def geography(name: str) -> list[list[ReferenceEntry]]:
            meanings = (each.entry.referent for each in places_named(name, atlas))
            known = (map(atlas.known, (iri, *atlas.containers(iri))) for iri in meanings)
            return [[place.entry for place in each if place] for each in known]

        def alike(one: str, other: str) -> float:
            return float(vector(one) @ vector(other)) if one and other else 0.0

        yield Knowledge(alike, geography, TypeIndex(draft).ancestors)


def set_trust(draft: Draft, case: str, pattern: str, trust: float | None) -> None:
    """With no `trust`, take back the setting for this pattern."""
    names, held = document_names(draft, case), read_trusts(draft, case)
    settings = [each for each in held.settings if each.pattern != pattern]
    if trust is None and len(settings) == len(held.settings):
        raise NotFoundError("trust setting", pattern, (each.pattern for each in held.settings))
    if trust is not None:
        if not 0 <= trust <= 1:
            raise KairosError(f"trust is from 0 to 1, and {trust:g} is not")
        settings.append(TrustSetting(pattern, float(trust)))
        # A pattern may be meant for documents still to come, but a plain name is a slip.
        if not any(map(settings[-1].covers, names)) and not set("*?[").intersection(pattern):
            raise NotFoundError("document", pattern, names)
    iri, trusts = case_graph(case, Content.TRUST), replace(held, settings=tuple(settings))
    entry = NamedGraph(
        iri=iri, content=Content.TRUST, fingerprint=fingerprint(trusts), name=case, owner=case_iri(case)
    )
    draft.put(entry, to_rdf(trusts)) if settings else draft.drop(iri)


def hypotheses(
    draft: Draft, graph: GraphG, assessment: Assessment, need: Need | None, top: int, size: int
) -> Hypotheses:
    require_case(draft, graph.name)
    for name, given, most in (("top", top, MAX_HYPOTHESES), ("size", size, MAX_SIZE)):
        if not 1 <= given <= most:
            raise KairosError(f"{name} is from 1 to {most}, and {given} is not")
    scene = Scene(graph, assessment)
    builder, candidates = Builder(scene, size), None
    if need:
        frames = Frames(need, scene, read_identities(draft, graph.name), _kinds(draft, graph))
        frames.check()
        candidates = builder.from_need(frames)
    names = {iri: each.name for iri, each in (scene.entities | scene.events).items()}
    answers = (
        Answer(
            hypothesis,
            scene.graph_of(candidate.world),
            tuple(assessment.sides[iri] for iri in hypothesis.accounts),
            {
                variable: tuple(sorted(names[each] for each in fillers))
                for variable, fillers in sorted(candidate.bindings.items())
                if need and variable not in frames.given
            },
        )
        for hypothesis, candidate in builder.ranked(candidates or builder.from_conflicts(), top)
    )
    return Hypotheses(graph.name, tuple(answers), asked=need is not None)


def _kinds(draft: Draft, graph: GraphG) -> dict[Iri, set[str]]:
    types = TypeIndex(draft)

    def label(qnode: Iri) -> str:
        return found.name.replace("_", " ") if (found := types.definition(qnode)) else ""

    above = types.ancestors(q for each in (*graph.reported, *graph.relations) for q in each.qnodes)
    return {qnode: {*own, *map(label, own)} for qnode, own in above.items()}
