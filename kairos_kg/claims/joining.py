"""Finds in graph G the events that claims assert and the entities that they name."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields, replace

from kairos_kg.model.claims import (
    Bearing,
    Claim,
    ClaimComponent,
    ClaimLink,
    DeliveredClaim,
)
from kairos_kg.model.evidence import Form
from kairos_kg.model.graph import GraphG
from kairos_kg.model.identities import Identities
from kairos_kg.model.names import document_iri, document_of, last_name, mint
from kairos_kg.model.types import TypeDefinition
from kairos_kg.model.vocabulary import PREFIXES, Iri

_NO_TYPE = "occurrence"


class Joins:
    """`events` and `entities` are by the IRIs of their mentions."""

    def __init__(
        self,
        graph: GraphG,
        identities: Identities,
        definition: Callable[[Iri], TypeDefinition | None],
    ) -> None:
        self.graph, self._identities, self._definition = graph, identities, definition
        self.events = {source: each for each in graph.events for source in each.sources}
        self.entities = {source: each for each in graph.entities for source in each.sources}
        self._named = {each.name: each for each in reversed(graph.entities)}

    def type_of(self, mention: Iri) -> TypeDefinition | None:
        qnodes = self.events[mention].qnodes if mention in self.events else ()
        found = self._definition(qnodes[0]) if qnodes else None
        return found if found and found.name != _NO_TYPE else None

    def identified(
        self, own: ClaimComponent, mentions: Iterable[Iri], form: Form
    ) -> ClaimComponent:
        """With its entity of graph G, and what a reference graph knows that as."""
        by_name = self._named.get(own.name) if form is Form.NAME else None
        if not (entity := next(filter(None, map(self.entities.get, mentions)), by_name)):
            return own
        known = self._identities.of(entity.iri)
        referents = (known.referent, *known.same_as) if known and known.reference else ("",)
        best = min(referents, key=lambda each: not each.startswith(PREFIXES["wd"]))
        return replace(own, entity=entity.iri, identity=best.removeprefix(PREFIXES["wd"]))

    def delivered(self, sent: Sequence[DeliveredClaim], taken: set[str]) -> list[Claim]:
        """Other systems' frames as this case's claims. A `taken` id gets its system's name."""
        events = {}
        for event in self.graph.events:
            for source in event.sources:
                name, _, system = last_name(document_of(source)).rpartition("@")
                key = event.id if source == document_of(source) else f"{name}:{last_name(source)}"
                events[system, key] = event.iri
        claims = []
        for each in sent:
            own = Claim(**{field.name: getattr(each, field.name) for field in fields(Claim)})
            found = (events.get((each.system, key)) for key in each.semantics)
            claims.append(
                replace(
                    own,
                    iri=self._iri(each),
                    id=f"{each.id}@{each.system}" if each.id in taken else each.id,
                    events=tuple(sorted({iri for iri in found if iri})),
                )
            )
            taken.add(each.id)
        return claims

    def delivered_links(self, sent: Sequence[DeliveredClaim]) -> Iterator[ClaimLink]:
        """A link to a claim that has not been sent waits until it is."""
        iris = {(each.system, each.id): self._iri(each) for each in sent}
        for each in sent:
            for bearing, _, other in (written.partition(" ") for written in each.bearings):
                if (source := iris.get((each.system, other))) and other != each.id:
                    ends = [source, self._iri(each)]
                    one, two = ends if bearing == Bearing.SUPPORTS else sorted(ends)
                    yield ClaimLink(one, Bearing(bearing), two)

    def _iri(self, claim: DeliveredClaim) -> Iri:
        document = document_iri(self.graph.name, f"{claim.document}@{claim.system}")
        return mint(document, "claim", claim.id)
