"""Graph G as it is on one side of each conflict.

Fusion gives a disputed event both sides' agents, places and counts, or keeps two events for it.
A world holds an event only with a side of every conflict that touches it, and without the others.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from kairos_kg.hypotheses.tellings import core_slot
from kairos_kg.model.conflicts import Account, Aspect, Assessment, Conflict
from kairos_kg.model.evidence import place_of
from kairos_kg.model.graph import Argument, Entity, Event, GraphG
from kairos_kg.model.names import document_of, last_name, mint
from kairos_kg.model.parts import NO_TIME, Modality, Relation
from kairos_kg.model.vocabulary import Iri

_FILLERS_A_SLOT = 3
_ROLE_NAMES = {"loc": "AM_loc"}


@dataclass(frozen=True)
class World:
    """`sides` has the account taken of each conflict, by the conflict's IRI."""

    sides: Mapping[Iri, Account] = field(default_factory=dict)
    events: tuple[Iri, ...] = ()
    relations: tuple[Iri, ...] = ()

    @property
    def size(self) -> int:
        return len(self.events) + len(self.relations)


@dataclass(frozen=True)
class Scene:
    graph: GraphG
    assessment: Assessment
    _versions: dict[tuple[Iri, tuple[Iri, ...]], Event] = field(
        default_factory=dict, init=False, repr=False
    )

    @cached_property
    def events(self) -> dict[Iri, Event]:
        return {each.iri: each for each in self.graph.reported}

    @cached_property
    def relations(self) -> dict[Iri, Relation]:
        """Those between entities."""
        return {each.iri: each for each in self.graph.relations if each.subject in self.entities}

    @cached_property
    def entities(self) -> dict[Iri, Entity]:
        """With one for each answer, such as a bare figure, that graph G has no node for."""
        sides = (side for _, side in self.assessment.sides.values() if side.slot)
        answers = (Entity(iri=mint(s.iri, "answer"), id=s.name, name=s.name) for s in sides)
        return {each.iri: each for each in (*self.graph.entities, *answers)}

    @cached_property
    def touching(self) -> dict[Iri, list[Conflict]]:
        found: dict[Iri, dict[Iri, Conflict]] = defaultdict(dict)
        for conflict, side in self.assessment.sides.values():
            for node in (*side.events, *side.relations, *self._dependants[side.iri]):
                found[node][conflict.iri] = conflict
        return defaultdict(list, {node: list(own.values()) for node, own in found.items()})

    @cached_property
    def _quoted(self) -> dict[Iri, set[str]]:
        """For each side, the provenances of events that lie in the sentences that it cites."""
        by_document = defaultdict(list)
        for written in (each for event in self.events.values() for each in event.provenance):
            if place := place_of(written):
                by_document[place[0]].append((place[1], written))
        return {
            iri: {
                written
                for cited in side.citations
                for span, written in by_document[last_name(cited.document)]
                if cited.sentence and cited.sentence.holds(span)
            }
            for iri, (_, side) in self.assessment.sides.items()
        }

    @cached_property
    def _dependants(self) -> dict[Iri, set[Iri]]:
        """The events that only a side's own sentences tell of, such as the leak that it blames."""
        sides = self.assessment.sides
        disputed = {event for _, side in sides.values() for event in side.events}
        owners = {
            written: event
            for event in self.events.values()
            for written in event.provenance
            if event.iri not in disputed
        }
        found = {}
        for iri, quoted in self._quoted.items():
            near = (owners[written] for written in quoted if written in owners)
            found[iri] = {each.iri for each in near if quoted.issuperset(each.provenance)}
        return found

    def subjects(self, conflict: Conflict, side: Account) -> list[Iri]:
        """The events in question. A side with none, such as a claim of guilt, takes its rivals'."""
        borrows = not side.events and not side.denies and conflict.aspect is not Aspect.DENIAL
        events = (e for each in conflict.sides for e in each.events) if borrows else side.events
        return [each for each in dict.fromkeys(events) if each in self.events]

    def allows(self, conflict: Conflict, side: Account, node: Iri) -> bool:
        own = (*self.subjects(conflict, side), *side.relations)
        return node in own or node in self._dependants[side.iri]

    def preferred(self, world: World, conflict: Conflict) -> list[Account]:
        """Its sides: first those of sources that the world believes, last those that it rejects."""
        believed = {document for side in world.sides.values() for document in side.documents}
        rivals = (r for s in world.sides.values() for r in self.assessment.sides[s.iri][0].sides)
        rejected = {document for side in rivals for document in side.documents} - believed

        def merit(side: Account) -> tuple[bool, bool, float]:
            return believed.isdisjoint(side.documents), side.documents <= rejected, -side.belief

        return sorted(conflict.sides, key=merit)

    def holding(self, world: World, node: Iri) -> World | None:
        """The world with an event or a relation, or None if one of its sides forbids that."""
        if node in world.events or node in world.relations:
            return world
        for conflict in self.touching[node]:
            taken = world.sides.get(conflict.iri)
            choices = [taken] if taken else self.preferred(world, conflict)
            if not (side := next((s for s in choices if self.allows(conflict, s, node)), None)):
                return None
            world = replace(world, sides={**world.sides, conflict.iri: side})
        # Two conflicts may be on whether this one event happened.
        stands = (c for c in self._disputing(node) if any(side.denies for side in c.sides))
        if len({world.sides[conflict.iri].denies for conflict in stands}) > 1:
            return None
        if node in self.events:
            return replace(world, events=(*world.events, node))
        return replace(world, relations=(*world.relations, node))

    def taking(self, world: World, conflict: Conflict, side: Account, most: int) -> World:
        """The world with a side, unless it has another, and as much of it as has room."""
        side = world.sides.get(conflict.iri, side)
        world = replace(world, sides={**world.sides, conflict.iri: side})
        relations = (each for each in side.relations if each in self.relations)
        for node in (*self.subjects(conflict, side), *relations):
            if world.size < most:
                world = self.holding(world, node) or world
        return world

    def event_in(self, world: World, iri: Iri) -> Event:
        sides = tuple(world.sides[each.iri].iri for each in self._disputing(iri))
        if (iri, sides) not in self._versions:
            event = self.events[iri]
            for side in sides:
                event = self._on_side(event, *self.assessment.sides[side])
            self._versions[iri, sides] = event
        event = self._versions[iri, sides]
        slots: dict[str, list[Argument]] = defaultdict(list)
        for argument in event.arguments:
            if argument.filler in self.entities or argument.filler in world.events:
                slots[core_slot(argument.name)].append(argument)
        kept = (argument for own in slots.values() for argument in own[:_FILLERS_A_SLOT])
        return replace(event, arguments=tuple(kept))

    def _disputing(self, event: Iri) -> list[Conflict]:
        return [c for c in self.touching[event] if any(event in side.events for side in c.sides)]

    def _on_side(self, event: Event, conflict: Conflict, side: Account) -> Event:
        """Its description goes, since it is in the words of just one of the sides."""
        rivals = [each for each in conflict.sides if each is not side]
        others = {filler for each in rivals for filler in each.fillers}
        # Fusion may have made one entity of "nine people" and "31 people".
        if conflict.aspect is not Aspect.COUNT:
            others -= set(side.fillers)
        arguments = [each for each in event.arguments if each.filler not in others]
        if side.slot:
            stated = [
                a for a in arguments if a.filler in side.fillers and a.filler in self.entities
            ]
            role = _ROLE_NAMES.get(side.slot, side.slot)
            stated = [
                a
                for a in stated
                if conflict.aspect is not Aspect.COUNT or a.filler == self._answer(side)
            ]
            own = stated or [Argument(name=role, filler=self._answer(side))]
            arguments = [*own, *(each for each in arguments if each not in own)]
        quoted = set().union(*(self._quoted[each.iri] for each in rivals)) - self._quoted[side.iri]
        provenance = tuple(each for each in event.provenance if each not in quoted)
        event = replace(
            event,
            description="",
            arguments=tuple(arguments),
            sources=tuple(
                s
                for s in event.sources
                if f"{last_name(document_of(s))}:{last_name(s)}" not in quoted
            ),
            provenance=provenance or tuple(each.place for each in side.citations if each.span),
        )
        if conflict.aspect is Aspect.DATE:
            return replace(event, time=side.time)
        if conflict.aspect is Aspect.ORDER:
            later = tuple(each for each in side.events if each not in side.earlier)
            rest = tuple(each for each in event.before if each not in side.events)
            return replace(event, before=rest + later * (event.iri in side.earlier), time=NO_TIME)
        if any(each.denies for each in conflict.sides):
            modality = (Modality.NEGATED,) * side.denies
            return replace(
                event, modality=modality + tuple(set(event.modality) & {Modality.IRREALIS})
            )
        return event

    def _answer(self, side: Account) -> Iri:
        known = (self.entities[each] for each in side.fillers if each in self.entities)
        named = (each for each in known if side.name.lower() in each.name.lower())
        return next((each.iri for each in named), mint(side.iri, "answer"))

    def graph_of(self, world: World) -> GraphG:
        """A graph G of its own, in which nothing points outside it."""

        def closed(event: Event) -> Event:
            return replace(
                event,
                before=tuple(each for each in event.before if each in world.events),
                children=tuple(each for each in event.children if each in world.events),
            )

        events = [closed(self.event_in(world, each)) for each in world.events]
        relations = [self.relations[each] for each in world.relations]
        named = (self.entities.get(each) for each in dict.fromkeys(cast_of(events, relations)))
        return GraphG(
            iri=self.graph.iri,
            name=self.graph.name,
            events=tuple(events),
            entities=tuple(self._typed(world, each) for each in named if each),
            relations=tuple(relations),
        )

    def _typed(self, world: World, entity: Entity) -> Entity:
        """An entity whose type is disputed has only the one that the world takes, or none."""
        for conflict in self._retyped[entity.iri]:
            side = world.sides.get(conflict.iri)
            kept = (t for t in entity.typings if side and side.name in (t.name, t.qnode))
            entity = replace(entity, typings=tuple(kept))
        return entity

    @cached_property
    def _retyped(self) -> dict[Iri, list[Conflict]]:
        found = defaultdict(list)
        for conflict in (each for each in self.assessment.conflicts if each.aspect is Aspect.TYPE):
            for entity in {filler for side in conflict.sides for filler in side.fillers}:
                found[entity].append(conflict)
        return found


def cast_of(events: Iterable[Event], relations: Iterable[Relation] = ()) -> Iterator[Iri]:
    yield from (argument.filler for event in events for argument in event.arguments)
    yield from filter(None, (end for each in relations for end in (each.subject, *each.objects)))
