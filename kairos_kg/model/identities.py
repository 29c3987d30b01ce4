"""Who and what a case's entities are in the world.

Many cases may mean one city, and each triple lives in one graph. So nothing is stated of the
shared IRI, the referent: each case keeps its own `Identity` with a copy of the facts that it needs.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Annotated

from pyoxigraph import NamedNode

from kairos_kg.model.mapping import Resource, Statement
from kairos_kg.model.names import last_name
from kairos_kg.model.vocabulary import Iri, K


class Nature(StrEnum):
    PERSON = "person"
    ORGANISATION = "organisation"
    CONTINENT = "continent"
    COUNTRY = "country"
    REGION = "region"  # a state or a province
    TOWN = "town"
    PLACE = "place"  # of any other kind, or of no known kind
    OTHER = "other"

    @property
    def is_place(self) -> bool:
        return self not in (Nature.PERSON, Nature.ORGANISATION, Nature.OTHER)


@dataclass(frozen=True, kw_only=True)
class Described(Resource):
    """What a reference graph says of the thing whose shared IRI is `referent`."""

    iri: Iri
    referent: Annotated[Iri, K.standsFor]
    name: Annotated[str, K.referenceName]
    nature: Nature = Nature.OTHER
    same_as: Annotated[tuple[Iri, ...], K.alsoStandsFor] = ()
    latitude: float | None = None
    longitude: float | None = None


@dataclass(frozen=True, kw_only=True)
class EntityLink(Resource):
    """Why an entity of graph G is taken to have an identity."""

    entity: Annotated[Iri, K.linkedEntity]
    confidence: float = 1.0
    reason: Annotated[str, K.linkReason] = ""


@dataclass(frozen=True, kw_only=True)
class Identity(Described):
    """A thing that entities of one case name, or a place that contains one.

    `reference` names the graph that knows it; a NIL cluster has none. `within` are the case's
    identities for all the places that contain it.
    """

    reference: Annotated[str, K.referenceGraph] = ""
    within: tuple[Iri, ...] = ()
    links: Annotated[tuple[EntityLink, ...], K.entityLink] = ()

    def shortcuts(self, node: NamedNode) -> Iterable[Statement]:
        for link in self.links:
            yield NamedNode(link.entity), K.identity, node
            for referent in (self.referent, *self.same_as):
                yield NamedNode(link.entity), K.referent, NamedNode(referent)


@dataclass(frozen=True, kw_only=True)
class Identities(Resource):
    """All those of a case. Its methods take the IRIs of entities of graph G."""

    iri: Iri
    identities: Annotated[tuple[Identity, ...], K.knownIdentity] = ()

    @cached_property
    def _by_iri(self) -> dict[Iri, Identity]:
        linked = {link.entity: each for each in self.identities for link in each.links}
        return linked | {each.iri: each for each in self.identities}

    def of(self, entity: Iri) -> Identity | None:
        """None for an entity with no name, such as "the driver"."""
        return self._by_iri.get(entity)

    def containers(self, entity: Iri) -> list[Identity]:
        """The places that contain an entity, the smallest first."""
        found = [self._by_iri[iri] for iri in own.within] if (own := self.of(entity)) else []
        return sorted(found, key=lambda each: (-len(each.within), last_name(each.iri)))

    def same(self, one: Iri, other: Iri) -> bool:
        return one == other or (self.of(one) is not None and self.of(one) is self.of(other))

    def contains(self, outer: Iri, inner: Iri) -> bool:
        """Whether one place is known to lie in another."""
        around, inside = self.of(outer), self.of(inner)
        return bool(around and inside and around.iri in inside.within)

    def compatible(self, one: Iri, other: Iri) -> bool:
        """Whether one event can be at both: they are one place, or one contains the other.

        A town whose province is not known may be in any province of its country.
        """
        return self.same(one, other) or any(
            self.contains(outer, inner) or self._may_contain(outer, inner)
            for outer, inner in ((one, other), (other, one))
        )

    def limited(self, entities: Collection[Iri], floor: float) -> "Identities":
        """With only these entities' links that are sure enough, and the places around them."""
        cut = [
            replace(
                each,
                links=tuple(
                    k for k in each.links if k.entity in entities and k.confidence >= floor
                ),
            )
            for each in self.identities
        ]
        needed = {iri for each in cut if each.links for iri in (each.iri, *each.within)}
        return replace(self, identities=tuple(each for each in cut if each.iri in needed))

    def _may_contain(self, outer: Iri, inner: Iri) -> bool:
        around, inside = self.of(outer), self.of(inner)
        if not (around and inside and around.nature is Nature.REGION and around.within):
            return False
        known = {each.nature for each in (inside, *self.containers(inner))}
        return Nature.REGION not in known and set(around.within) <= set(inside.within)
