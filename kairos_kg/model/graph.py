"""Graph G: a case's events, entities and order."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from pyoxigraph import Literal, NamedNode

from kairos_kg.model.mapping import Resource, Statement
from kairos_kg.model.parts import (
    NO_TIME,
    Modality,
    Relation,
    TimeBounds,
    Typed,
    role_shortcuts,
    slot_of,
)
from kairos_kg.model.properties import Duration, ProtoRole
from kairos_kg.model.vocabulary import PROV, SKOS, Iri, K

_UNREAL = {
    Modality.NEGATED: K.NegatedEvent,
    Modality.IRREALIS: K.PlannedEvent,
    Modality.GENERIC: K.GenericEvent,
}


class Standing(StrEnum):
    """Why a node of graph G is not an observation of this case."""

    GROUP = "group"  # only holds other events, as a graph's root does
    PREDICTED = "predicted"  # another system's guess, read from its output
    BACKGROUND = "background"  # told in the sources, but part of an earlier incident


_APART = {
    Standing.GROUP: K.EventGroup,
    Standing.PREDICTED: K.ImportedPrediction,
    Standing.BACKGROUND: K.BackgroundEvent,
}


@dataclass(frozen=True, kw_only=True)
class Entity(Typed):
    """`sources` are the mentions, or the graph files, that it comes from.

    `orig_name` is its name as written, if no source names it in English.
    """

    orig_name: str = ""
    aliases: Annotated[tuple[str, ...], SKOS.altLabel] = ()
    sources: Annotated[tuple[Iri, ...], PROV.wasDerivedFrom] = ()


@dataclass(frozen=True, kw_only=True)
class Argument(Resource):
    """An entity or event in a role. `name` is the role as its source spells it."""

    name: str = ""
    filler: Iri
    modality: tuple[Modality, ...] = ()
    confidence: float | None = None
    proto_role: ProtoRole | None = None
    provenance: tuple[str, ...] = ()

    def shortcuts(self, node: NamedNode) -> Iterable[Statement]:
        return [(node, K.slot, Literal(slot_of(self.name)))]


@dataclass(frozen=True, kw_only=True)
class Event(Typed):
    """`provenance` holds a graph file's own pointers; `sources` are mentions or graph files.

    Where it is described from another language, `orig_name` and `orig_description` are the source's
    own words.
    """

    description: str = ""
    orig_name: str = ""
    orig_description: str = ""
    modality: tuple[Modality, ...] = ()
    standing: Standing | None = None
    confidence: float | None = None
    time: TimeBounds = NO_TIME
    genericity: float | None = None
    likely_duration: Duration | None = None
    arguments: Annotated[tuple[Argument, ...], K.argument] = ()
    children: Annotated[tuple[Iri, ...], K.child] = ()
    before: tuple[Iri, ...] = ()
    provenance: tuple[str, ...] = ()
    sources: Annotated[tuple[Iri, ...], PROV.wasDerivedFrom] = ()

    @property
    def rdf_class(self) -> NamedNode:
        """Only what happened is a `kairos:Event`, so that counting those is right."""
        if self.standing:
            return _APART[self.standing]
        return next((cls for kind, cls in _UNREAL.items() if kind in self.modality), K.Event)

    def shortcuts(self, node: NamedNode) -> Iterable[Statement]:
        # "Nobody was hurt" must not answer the question of who was hurt.
        fillers = [(a.name, a.filler) for a in self.arguments if Modality.NEGATED not in a.modality]
        return [*super().shortcuts(node), *role_shortcuts(node, fillers)]


@dataclass(frozen=True, kw_only=True)
class Separation(Resource):
    """Two entities that looked like one, and why they are not."""

    entities: Annotated[tuple[Iri, ...], K.separates]
    description: str


@dataclass(frozen=True, kw_only=True)
class GraphG(Resource):
    """It is stored as the case itself: `iri` and `name` are the case's.

    `id` is the complex event's `ceID`, if a graph file gave one. `set_aside` are the documents
    that seem to be about something else, and that give no events until the user confirms them.
    """

    iri: Iri
    name: str = ""
    id: str = ""
    events: Annotated[tuple[Event, ...], K.event] = ()
    entities: Annotated[tuple[Entity, ...], K.entity] = ()
    relations: Annotated[tuple[Relation, ...], K.relation] = ()
    separations: Annotated[tuple[Separation, ...], K.separation] = ()
    set_aside: tuple[Iri, ...] = ()

    @property
    def rdf_class(self) -> NamedNode:
        return K.Case

    @property
    def reported(self) -> tuple[Event, ...]:
        """The events that the sources tell of this case, whatever their modality."""
        return tuple(event for event in self.events if event.standing is None)
