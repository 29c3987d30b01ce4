"""Turns an alignment into an instantiation: the case's copy of the steps, and its matches."""

from collections import defaultdict
from dataclasses import fields, replace
from functools import partial
from typing import Any

from kairos_kg.matching.alignment import Alignment
from kairos_kg.matching.assignment import Option, assign, options_of
from kairos_kg.matching.bindings import Binder
from kairos_kg.matching.choice import Weights, reasons
from kairos_kg.matching.relations import Relatedness
from kairos_kg.matching.sides import unit
from kairos_kg.model.corrections import Corrections, Matter, Verdict, anchored
from kairos_kg.model.graph import GraphG
from kairos_kg.model.instantiation import Match, NearMiss, StepInstance, VariableInstance
from kairos_kg.model.names import mint
from kairos_kg.model.parts import Typed
from kairos_kg.model.schema import Schema
from kairos_kg.model.tree import as_forest
from kairos_kg.model.vocabulary import Iri


def _values(thing: Typed, **changed: object) -> dict[str, Any]:
    return {field.name: getattr(thing, field.name) for field in fields(thing)} | changed


def copy_iri(schema: Schema, base: Iri, iri: Iri) -> Iri:
    """The IRI of a case's copy of a step, a role or a variable."""
    return Iri(base + iri.removeprefix(schema.iri))


def copy_steps(
    schema: Schema, base: Iri, alignment: Alignment
) -> tuple[tuple[StepInstance, ...], tuple[VariableInstance, ...]]:
    """The aligned steps and their variables, under IRIs of the case's own."""
    position = {node.iri: number for number, node in enumerate(alignment.steps.nodes)}
    steps = [step for step in as_forest(schema) if step.iri in position]
    used = {role.variable for step in steps for role in step.roles}
    variables = [variable for variable in schema.variables if variable.iri in used]
    known = position.keys() | {variable.iri for variable in variables}

    own = partial(copy_iri, schema, base)
    support = alignment.belief.max(axis=0)
    relevance = alignment.steps.meaning @ unit(alignment.events.meaning.sum(axis=0))
    prominence = alignment.signals["prominence"][0]
    instances = []
    for number, step in enumerate(steps):
        roles = tuple(
            replace(
                role,
                iri=own(role.iri),
                variable=own(role.variable) if role.variable in known else None,
                typings=(),
                extras="",
            )
            for role in step.roles
        )
        copied = _values(
            step,
            iri=own(step.iri),
            children=tuple(map(own, step.children)),
            before=tuple(own(after) for after in step.before if after in position),
            roles=roles,
            template=None,
            extras="",
        )
        instances.append(
            StepInstance(
                **copied,
                instance_of=step.iri,
                position=number,
                support=round(float(support[number]), 3),
                relevance=round(float(relevance[number]), 3),
                prominence=round(float(prominence[number]), 3),
            )
        )
    return tuple(instances), tuple(
        VariableInstance(**_values(each, iri=own(each.iri), scope=None, extras=""))
        for each in variables
    )


def _corrected_options(
    alignment: Alignment, graph: GraphG, corrections: Corrections
) -> list[Option]:
    rows = {node.iri: row for row, node in enumerate(alignment.events.nodes)}
    columns: dict[Iri | None, int] = {n.iri: c for c, n in enumerate(alignment.steps.nodes)}
    columns[None] = -1

    def pairs(verdict: Verdict) -> list[tuple[int, int]]:
        return [
            (rows[event.iri], columns[each.target])
            for each in corrections.of(verdict, Matter.MATCH)
            if each.target in columns and (event := anchored(each.anchors, graph.reported))
        ]

    return options_of(alignment, dict(pairs(Verdict.PIN)), pairs(Verdict.REJECT))


def matches_of(
    alignment: Alignment,
    graph: GraphG,
    steps: tuple[StepInstance, ...],
    binder: Binder,
    corrections: Corrections,
    weights: Weights,
    relatedness: Relatedness,
) -> tuple[Match, ...]:
    """Relations join variables, so they are weighed once a first choice has bound some."""
    by_iri = {event.iri: event for event in graph.events}
    events = [by_iri[node.iri] for node in alignment.events.nodes]
    options = _corrected_options(alignment, graph, corrections)
    same_frame = alignment.signals["kindred type"]
    bindings = [
        binder.bind(events[each.event], steps[each.step], bool(same_frame[each.event, each.step]))
        for each in options
    ]
    chosen = assign(alignment, options, bindings)
    cast: dict[Iri, dict[Iri, list[Iri]]] = defaultdict(lambda: defaultdict(list))
    for position in chosen:
        for each in bindings[position]:
            if each.variable:
                cast[each.variable][each.filler].append(events[options[position].event].iri)
    cue, is_revised = relatedness.cue(cast), False
    for position, option in enumerate(options):
        event, step = events[option.event], steps[option.step]
        variables = [role.variable for role in step.roles if role.variable]
        if any(cue(event.iri, v, a.filler) for v in variables for a in event.arguments):
            own = binder.bind(event, step, bool(same_frame[option.event, option.step]), cue)
            cues = [cue(event.iri, each.variable, each.filler) for each in own if each.variable]
            related = max(cues, default=0.0, key=abs)
            options[position], bindings[position] = replace(option, related=related), own
            is_revised = True
    matches = []
    for position in assign(alignment, options, bindings) if is_revised else chosen:
        option = options[position]
        row = {name: values[option.event] for name, values in alignment.signals.items()}
        matches.append(
            Match(
                iri=mint(events[option.event].iri, "match"),
                event=events[option.event].iri,
                step=steps[option.step].iri,
                confidence=round(option.confidence, 3),
                pinned=option.pinned,
                bindings=bindings[position],
                signals=reasons(weights, row, option.step),
            )
        )
    return tuple(sorted(matches, key=lambda match: match.iri))


def near_misses(
    alignment: Alignment, steps: tuple[StepInstance, ...], matches: tuple[Match, ...]
) -> tuple[NearMiss, ...]:
    matched = {match.event for match in matches}
    return tuple(
        NearMiss(
            event=event.iri, step=steps[row.argmax()].iri, confidence=round(float(row.max()), 3)
        )
        for event, row in zip(alignment.events.nodes, alignment.confidence, strict=True)
        if event.iri not in matched
    )
