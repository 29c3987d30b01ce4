"""A case cut down to what is sure enough, or to what was observed, with nothing left dangling.

The cut is made in the model, so every format and every shortcut triple follows from it.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from kairos_kg.model.corrections import Corrections, anchors_of
from kairos_kg.model.graph import Event, GraphG, Standing
from kairos_kg.model.inference import Exclusion, Inference, Prediction
from kairos_kg.model.instantiation import Instantiation
from kairos_kg.model.parts import Typed
from kairos_kg.model.tree import reachable
from kairos_kg.model.vocabulary import Iri
from kairos_kg.views.report import CaseReport

T = TypeVar("T", bound=Typed)
Claim = TypeVar("Claim", Prediction, Exclusion)


def limited(report: CaseReport, floor: float, observed: bool) -> CaseReport:
    """What has no confidence counts as certain."""
    graph, whole = _graph(report.graph, floor, observed), report.instantiation
    gone = report.things.keys() - {each.iri for each in (*graph.events, *graph.entities)}
    instantiation = Instantiation(iri=whole.iri, case=whole.case)
    inference = Inference(iri=report.inference.iri, case=whole.case)
    if observed:
        corrections = Corrections(iri=report.corrections.iri)
        return CaseReport(graph, instantiation, inference, corrections, False, report.citing)
    if whole.pinned or whole.confidence >= floor:
        instantiation = _instantiation(whole, floor, gone)
        unmatched = {m.event for m in whole.matches} - {m.event for m in instantiation.matches}
        inference = _inference(report.inference, floor, gone | unmatched)
    lost = {a for event in report.graph.events if event.iri in gone for a in anchors_of(event)}
    kept = (
        c for c in report.corrections.corrections if lost.isdisjoint(c.anchors + c.other_anchors)
    )
    corrections = replace(report.corrections, corrections=tuple(kept))
    return CaseReport(graph, instantiation, inference, corrections, report.matched, report.citing)


def _sure(confidence: float | None, floor: float) -> bool:
    return confidence is None or confidence >= floor


def _typed(thing: T, floor: float) -> T:
    return replace(thing, typings=tuple(t for t in thing.typings if _sure(t.confidence, floor)))


def _graph(graph: GraphG, floor: float, observed: bool) -> GraphG:
    gone = _dropped_events(graph.events, floor, observed)
    later = {event.iri: event.before for event in graph.events if event.iri in gone}
    below = {event.iri: event.children for event in graph.events if event.iri in gone}

    def cut(event: Event) -> Event:
        arguments = (a for a in event.arguments if _sure(a.confidence, floor))
        return replace(
            _typed(event, floor),
            arguments=tuple(each for each in arguments if each.filler not in gone),
            before=tuple(sorted(_bridged(event.iri, event.before, later))),
            children=tuple(_bridged(event.iri, event.children, below)),
        )

    events = [cut(event) for event in graph.events if event.iri not in gone]
    # An entity that only dropped claims spoke of goes with them.
    gone |= (_fillers(graph.events) - _fillers(events)) & {each.iri for each in graph.entities}
    relations = (
        _typed(each, floor)
        for each in graph.relations
        if _sure(each.confidence, floor) and gone.isdisjoint((each.subject, *each.objects))
    )
    entities = (_typed(each, floor) for each in graph.entities if each.iri not in gone)
    return replace(
        graph, events=tuple(events), entities=tuple(entities), relations=tuple(relations)
    )


def _dropped_events(events: Collection[Event], floor: float, observed: bool) -> set[Iri]:
    """A group goes when all that it held has gone."""
    sure = [
        event
        for event in events
        if _sure(event.confidence, floor)
        and not (observed and event.standing is Standing.PREDICTED)
    ]
    parents: dict[Iri, list[Iri]] = {}
    for event in events:
        for child in event.children:
            parents.setdefault(child, []).append(event.iri)
    needed = reachable((e.iri for e in sure if e.standing is not Standing.GROUP), parents)
    return {event.iri for event in events} - set(needed).intersection(e.iri for e in sure)


def _bridged(own: Iri, targets: Iterable[Iri], dropped: Mapping[Iri, Iterable[Iri]]) -> list[Iri]:
    """Order is stored reduced, so a link must be carried on through an event that is dropped."""
    return [iri for iri in reachable(targets, dropped) if iri not in dropped and iri != own]


def _fillers(events: Iterable[Event]) -> set[Iri]:
    return {argument.filler for event in events for argument in event.arguments}


def _instantiation(whole: Instantiation, floor: float, gone: Collection[Iri]) -> Instantiation:
    matches = (
        replace(match, bindings=tuple(each for each in match.bindings if each.filler not in gone))
        for match in whole.matches
        if match.confidence >= floor and match.event not in gone
    )
    return replace(
        whole,
        candidates=tuple(c for c in whole.candidates if c.confidence >= floor or c is whole.chosen),
        matches=tuple(matches),
        near_misses=tuple(
            miss
            for miss in whole.near_misses
            if miss.confidence >= floor and miss.event not in gone
        ),
    )


def _inference(whole: Inference, floor: float, gone: set[Iri]) -> Inference:
    def grounded(claims: Iterable[Claim]) -> list[Claim]:
        """A claim goes with the last of the events that it rests on."""
        return [
            replace(each, grounds=tuple(iri for iri in each.grounds if iri not in gone))
            for each in claims
            if not each.grounds or not gone.issuperset(each.grounds)
        ]

    predictions = (
        replace(
            p, arguments=tuple(a for a in p.arguments if gone.isdisjoint((a.filler, *a.grounds)))
        )
        for p in grounded(whole.predictions)
        if p.confidence >= floor
    )
    return replace(
        whole,
        predictions=tuple(predictions),
        exclusions=tuple(grounded(whole.exclusions)),
        conflicts=tuple(each for each in whole.conflicts if gone.isdisjoint(each.grounds)),
    )
