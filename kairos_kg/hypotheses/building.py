"""Builds candidate hypotheses, and ranks them by maximal marginal relevance, as OPERA did.

A zero-hop hypothesis is one event, relation or side by itself. Its one-hop extension answers as
many of the other frames or conflicts as it can, and adds an event for each of its participants.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from statistics import fmean
from typing import TYPE_CHECKING

from kairos_kg.hypotheses.worlds import Scene, World, cast_of
from kairos_kg.model.conflicts import DEFAULT_SIZE, DEFAULT_TRUST, Hypothesis
from kairos_kg.model.vocabulary import Iri

if TYPE_CHECKING:  # every run builds hypotheses, and few have a need
    from kairos_kg.hypotheses.frames import Bindings, Frames
    from kairos_kg.model.needs import Frame

# However large the case, this many seeds are grown, and this many choices are tried at each step.
_SEEDS = 60
_TRIED = 40
_CONFLICTS = 8  # in one hypothesis that answers no need
_BALANCE = 0.5  # of relevance against novelty
_BELIEF = 0.25  # the share of relevance that is belief
_SIDES = 0.6  # the share of likeness that is the sides taken


@dataclass(frozen=True)
class Candidate:
    """`answered` is the share of what was asked that it answers."""

    world: World
    answered: float
    hops: int
    bindings: Bindings


@dataclass(frozen=True)
class Builder:
    """`size` is the most events and relations that a hypothesis may have."""

    scene: Scene
    size: int = DEFAULT_SIZE

    def from_conflicts(self) -> Iterator[Candidate]:
        scene, conflicts = self.scene, self.scene.assessment.conflicts
        asked = min(len(conflicts), _CONFLICTS)
        for conflict, side in islice(scene.assessment.sides.values(), _SEEDS):
            world = scene.taking(World(), conflict, side, self.size)
            yield Candidate(world, min(len(world.sides) / asked, 1) * 0.9, 0, {})
            for other in conflicts[:_CONFLICTS]:
                if world.size < self.size:
                    world = scene.taking(world, other, scene.preferred(world, other)[0], self.size)
            yield Candidate(self._with_neighbours(world), min(len(world.sides) / asked, 1), 1, {})

    def from_need(self, frames: Frames) -> Iterator[Candidate]:
        asked = sum(1 + len(frame.slots) for frame in frames.need.frames)
        for frame in frames.need.frames:
            seeds = islice(self._fitting(frames, frame, World(), frames.given), _SEEDS)
            for world, met, bindings in seeds:
                yield Candidate(world, met / asked * 0.9, 0, bindings)
                for other in (each for each in frames.need.frames if each is not frame):
                    fitting = self._fitting(frames, other, world, bindings)
                    choices = (
                        each for each in islice(fitting, _TRIED) if each[0].size <= self.size
                    )
                    if best := max(choices, key=lambda choice: choice[1], default=None):
                        world, met, bindings = best[0], met + best[1], best[2]
                yield Candidate(self._with_neighbours(world), met / asked, 1, bindings)

    def _fitting(
        self, frames: Frames, frame: Frame, world: World, bound: Bindings
    ) -> Iterator[tuple[World, int, Bindings]]:
        """Each way to add something of a frame's kind, with how many of its parts are met."""
        for node in self._near(frames, frame, bound):
            for own in self._variants(world, node):
                fit = frames.fit(frame, own, node, bound)
                if fit and frames.is_anchored(frame, own, node, bound):
                    yield own, 1 + fit.met, fit.bindings

    def _near(self, frames: Frames, frame: Frame, bound: Bindings) -> Sequence[Iri]:
        """Once variables are bound, what involves their fillers comes first, and few follow."""
        own = frames.candidates[frame]
        if bound is frames.given:
            return own
        fillers = (filler for slot in frame.slots for filler in bound.get(slot.term, ()))
        involved = {node for filler in fillers for node in self._involving[filler]}
        return sorted(own, key=lambda node: node not in involved)[:_TRIED]

    def _variants(self, world: World, node: Iri) -> Iterator[World]:
        """With each side of each open conflict about it, and the sides that go with that."""
        scene = self.scene
        open_ = (each for each in scene.touching[node] if each.iri not in world.sides)
        choices = ({each.iri: side} for each in open_ for side in scene.preferred(world, each))
        starts = [replace(world, sides={**world.sides, **each}) for each in choices] or [world]
        held = filter(None, (scene.holding(each, node) for each in starts))
        return iter({_identity(each): each for each in held}.values())

    @cached_property
    def _involving(self) -> dict[Iri, list[Iri]]:
        """Each entity's events, the most believed first, and then its relations."""
        scene, found = self.scene, defaultdict(list)
        for event in sorted(scene.events.values(), key=lambda each: -self.belief_in(each.iri)):
            for filler in dict.fromkeys(cast_of([event])):
                found[filler].append(event.iri)
        for relation in scene.relations.values():
            for end in cast_of((), [relation]):
                found[end].append(relation.iri)
        return found

    def _with_neighbours(self, world: World) -> World:
        """For each participant, the event that shares most with the world and is not in dispute."""
        scene = self.scene
        graph = scene.graph_of(world)
        cast = dict.fromkeys(cast_of(graph.events, graph.relations))

        def shared(node: Iri) -> int:
            return len(cast.keys() & cast_of([scene.events[node]])) if node in scene.events else 0

        for filler in cast:
            nodes = islice(self._involving[filler], _TRIED)
            new = (n for n in nodes if n not in world.events and n not in world.relations)
            settled = (n for n in new if all(c.iri in world.sides for c in scene.touching[n]))
            grown = (
                scene.holding(world, each) for each in sorted(settled, key=shared, reverse=True)
            )
            if world.size < self.size:
                world = next(filter(None, grown), world)
        return world

    def belief_in(self, event: Iri) -> float:
        known = self.scene.assessment.beliefs.get(event)
        return known.belief if known else DEFAULT_TRUST

    def ranked(
        self, candidates: Iterable[Candidate], top: int
    ) -> list[tuple[Hypothesis, Candidate]]:
        """Each is the one with most relevance, less its likeness to those above it."""
        distinct: dict[object, Candidate] = {}
        for each in candidates:
            # An extension that added nothing is the zero-hop hypothesis again.
            known = distinct.setdefault(_identity(each.world), each)
            if each.answered > known.answered:
                distinct[_identity(each.world)] = replace(each, hops=min(each.hops, known.hops))
        pool = [(self._hypothesis(each), each) for each in distinct.values()]
        contents = [self._content(each.world) for each in distinct.values()]
        nearest, taken = [0.0] * len(pool), set[Iri]()
        chosen: list[tuple[Hypothesis, Candidate]] = []
        while pool and len(chosen) < top:
            scores = [
                round(_BALANCE * own.relevance - (1 - _BALANCE) * _likeness(own, taken, shared), 3)
                for (own, _), shared in zip(pool, nearest, strict=True)
            ]
            best = scores.index(max(scores))
            (hypothesis, candidate), content, _ = (
                pool.pop(best),
                contents.pop(best),
                nearest.pop(best),
            )
            chosen.append(
                (replace(hypothesis, rank=len(chosen) + 1, score=scores[best]), candidate)
            )
            taken.update(hypothesis.accounts)
            nearest = [max(n, _overlap(content, c)) for n, c in zip(nearest, contents, strict=True)]
        return chosen

    def _hypothesis(self, candidate: Candidate) -> Hypothesis:
        world = candidate.world
        beliefs = [side.belief for side in world.sides.values()]
        belief = fmean(beliefs or map(self.belief_in, world.events or world.relations))
        # An account that some one source gives whole is likelier than a patchwork.
        told = Counter(document for side in world.sides.values() for document in side.documents)
        belief *= (1 + max(told.values(), default=1) / (len(beliefs) or 1)) / 2
        return Hypothesis(
            relevance=round((1 - _BELIEF) * candidate.answered + _BELIEF * belief, 3),
            belief=round(belief, 3),
            hops=candidate.hops,
            accounts=tuple(sorted(side.iri for side in world.sides.values())),
            events=world.events,
            relations=world.relations,
        )

    def _content(self, world: World) -> set[object]:
        """Its events, relations, entities and arguments."""
        events = [self.scene.event_in(world, each) for each in world.events]
        arguments = ((event.iri, each.filler) for event in events for each in event.arguments)
        return {*world.events, *world.relations, *cast_of(events), *arguments}


def _identity(world: World) -> object:
    sides = (side.iri for side in world.sides.values())
    return frozenset((*sides, *world.events, *world.relations))


def _overlap(one: set[object], other: set[object]) -> float:
    """Of the smaller, so that a part of a hypothesis is no news after the whole."""
    return len(one & other) / (min(len(one), len(other)) or 1)


def _likeness(hypothesis: Hypothesis, taken: set[Iri], shared: float) -> float:
    """`taken` are the sides of all those above it, and `shared` its overlap with the nearest."""
    if not hypothesis.accounts:
        return shared
    repeated = len(taken.intersection(hypothesis.accounts)) / len(hypothesis.accounts)
    return _SIDES * repeated + (1 - _SIDES) * shared
