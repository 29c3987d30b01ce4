"""The stage itself: from a case's evidence and graph G to its assessment."""

from collections.abc import Mapping
from dataclasses import replace

from kairos_kg.hypotheses.belief import Scales, witnesses_of
from kairos_kg.hypotheses.building import Builder
from kairos_kg.hypotheses.finding import Knowledge, find_conflicts
from kairos_kg.hypotheses.worlds import Scene
from kairos_kg.model.conflicts import (
    DEFAULT_HYPOTHESES,
    Account,
    Aspect,
    Assessment,
    Conflict,
    Trusts,
)
from kairos_kg.model.evidence import Evidence
from kairos_kg.model.graph import GraphG
from kairos_kg.model.names import last_name, mint
from kairos_kg.model.vocabulary import Iri


def assess(
    graph: GraphG,
    evidence: Mapping[Iri, Evidence],
    trusts: Trusts,
    knowledge: Knowledge,
    known: Assessment | None = None,
) -> Assessment:
    """What is `known` of conflicts, revisions and copies is not sought again, and only weighed."""
    if known:
        conflicts, revisions = list(known.conflicts), list(known.revisions)
        witnesses = [replace(w, trust=trusts.of(last_name(w.document))) for w in known.witnesses]
    else:
        conflicts, revisions = find_conflicts(graph, evidence, knowledge)
        witnesses = witnesses_of(evidence, trusts)
    scales = Scales({each.document: each for each in witnesses})
    weighed = (
        replace(each, sides=tuple(sorted(scales.weighed(each.sides, rivals=True), key=_standing)))
        for each in conflicts
    )
    conflicts = sorted(weighed, key=_weight)
    assessment = Assessment(
        iri=mint(graph.iri, "assessment"),
        case=graph.iri,
        conflicts=tuple(conflicts),
        revisions=tuple(
            replace(r, stages=scales.weighed(r.stages, rivals=False)) for r in revisions
        ),
        credences=tuple(scales.credences(graph, evidence, conflicts)),
        witnesses=tuple(witnesses),
    )
    builder = Builder(Scene(graph, assessment))
    ranked = builder.ranked(builder.from_conflicts(), DEFAULT_HYPOTHESES)
    return replace(assessment, hypotheses=tuple(hypothesis for hypothesis, _ in ranked))


def _standing(side: Account) -> tuple[float, Iri]:
    return -side.belief, side.iri


def _weight(conflict: Conflict) -> tuple[object, ...]:
    """First the conflicts whose second side has most witnesses and is most believed."""
    rival = conflict.sides[1]
    return (
        -rival.witnesses,
        -round(rival.belief, 1),
        list(Aspect).index(conflict.aspect),
        conflict.iri,
    )
