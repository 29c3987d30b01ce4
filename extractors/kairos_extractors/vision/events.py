"""Runs the visual rules on what was found in one picture, and weighs what they conclude."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import pyoxigraph
from pyoxigraph import Literal, NamedNode, Quad

from kairos_extractors.vision.knowledge import (
    PICTURE,
    RULE_PREFIXES,
    SEE,
    Concept,
    Knowledge,
    Rule,
)
from kairos_extractors.vision.printed import Printed
from kairos_kg.model.media import Box
from kairos_kg.model.vocabulary import PREFIXES, RDF, Iri

# Sight alone reaches the 0.5 that makes an event only with a sure cue and a rule of full weight.
_ONE_CUE = 0.6
# What is left of the doubt shrinks by this share of a second witness's confidence. More of the
# same picture is no second witness, so it counts for less, and in step with the cue itself.
_WITNESS = 0.5
_SAME_PICTURE = 0.3
_FAINT = 0.1


@dataclass(frozen=True, eq=False)
class Finding:
    """Something seen, read or heard. A cue has no box: it is somewhere in the picture."""

    concept: Concept
    confidence: float
    box: Box | None = None


@dataclass(frozen=True)
class VisualEvent:
    """`arguments` are by slot, such as A0."""

    rule: Rule
    confidence: float
    arguments: Mapping[str, Finding]


def witnesses(
    knowledge: Knowledge, printed: Sequence[Printed], sounds: Mapping[str, float]
) -> Iterator[Finding]:
    """The printed words and the sounds that the rules know."""
    for concept in knowledge.of_kind(SEE.Wording):
        for own in printed:
            words = "".join(c if c.isalnum() else " " for c in own.text).split()
            if concept.pattern and any(map(concept.pattern.fullmatch, words)):
                yield Finding(concept, own.confidence, own.box)
    for concept in knowledge.of_kind(SEE.Sound):
        if concept.label in sounds:
            yield Finding(concept, sounds[concept.label])


def scratch_graph(findings: Sequence[Finding]) -> pyoxigraph.Store:
    store = pyoxigraph.Store()
    store.add(Quad(PICTURE, RDF.type, SEE.Picture))
    for number, finding in enumerate(findings):
        store.add(Quad(_node(number), RDF.type, finding.concept.node))
        store.add(Quad(_node(number), SEE.confidence, Literal(float(finding.confidence))))
    return store


def infer_events(rules: Sequence[Rule], findings: Sequence[Finding]) -> list[VisualEvent]:
    """The surest of each type, surest first."""
    store = scratch_graph(findings)
    numbers: dict[object, int] = {_node(number): number for number in range(len(findings))}
    events = []
    for rule in rules:
        triples = store.query(rule.query, prefixes=RULE_PREFIXES)
        assert isinstance(triples, pyoxigraph.QueryTriples)
        said: dict[NamedNode, list[Finding]] = defaultdict(list)
        for number, predicate in sorted(
            ((numbers[own.object], own.predicate) for own in triples if own.object in numbers),
            key=lambda pair: (-findings[pair[0]].confidence, pair[0], pair[1].value),
        ):
            said[predicate].append(findings[number])
        if said[SEE.because] and (confidence := _confidence(rule, said)) >= _FAINT:
            arguments = {
                predicate.value.removeprefix(PREFIXES["role"]): found[0]
                for predicate, found in said.items()
                if predicate.value.startswith(PREFIXES["role"])
            }
            events.append(VisualEvent(rule, confidence, dict(sorted(arguments.items()))))
    surest: dict[Iri, VisualEvent] = {}
    for event in sorted(events, key=lambda own: -own.confidence):
        surest.setdefault(event.rule.qnode, event)
    return list(surest.values())


def _node(number: int) -> NamedNode:
    return SEE[f"finding{number}"]


def _confidence(rule: Rule, said: Mapping[NamedNode, list[Finding]]) -> float:
    """Each list is surest first."""
    needed = [*said[SEE.because][:1], *said[SEE["with"]][:1]]
    own = _ONE_CUE * rule.weight * min(finding.confidence for finding in needed)
    support: dict[NamedNode, float] = defaultdict(float)
    for finding in (*needed[1:], *said[SEE.also]):
        apart = finding.concept.kind in (SEE.Wording, SEE.Sound)
        kind, share = (finding.concept.kind, _WITNESS) if apart else (SEE.Cue, _SAME_PICTURE * own)
        support[kind] = max(support[kind], share * finding.confidence)
    return round(1 - (1 - own) * math.prod(1 - each for each in support.values()), 2)
