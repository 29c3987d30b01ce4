"""Graphs G as AIF, in its restricted form with Wikidata types.

AIF cannot mark a prediction, so none is written, not even one that came from another system.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain
from typing import IO

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from kairos_kg.formats.aif import NAMESPACE
from kairos_kg.formats.aif.justifications import AIDA, is_writable, justification
from kairos_kg.model.citations import Citation, Citing, cited_in, in_order, nearest
from kairos_kg.model.graph import Argument, GraphG, Standing
from kairos_kg.model.mapping import Statement
from kairos_kg.model.names import last_name, mint
from kairos_kg.model.parts import BEFORE, CONTAINS, Modality, Relation, TimeBounds, Typed, Typing
from kairos_kg.model.vocabulary import PREFIXES, RDF, XSD, Iri

SYSTEM = NamedNode("urn:kairos:system")
_LONGEST_NAME = 256
_LEAST_CONFIDENCE = 0.001  # AIF forbids 0
_ARGUMENT_MODALITIES = (Modality.NEGATED, Modality.HEDGED)
Statements = Iterator[Statement]


def write_aif(graphs: Iterable[tuple[GraphG, Citing]], output: IO[bytes]) -> None:
    cases = (each for graph in graphs for each in dict.fromkeys(CaseGraph(*graph).statements()))
    write_triples(cases, output)


def write_triples(statements: Iterable[Statement], output: IO[bytes]) -> None:
    triples = (Triple(*each) for each in chain([(SYSTEM, RDF.type, AIDA.System)], statements))
    prefixes = {"aida": NAMESPACE, "rdf": PREFIXES["rdf"], "xsd": PREFIXES["xsd"]}
    serialize(triples, output, RdfFormat.TURTLE, prefixes=prefixes)


class CaseGraph:
    """Each fused thing is the prototype of a cluster, justified by all its mentions."""

    def __init__(self, graph: GraphG, citing: Citing) -> None:
        self.graph = graph
        self.events = [e for e in graph.events if e.standing in (None, Standing.BACKGROUND)]
        self.places: dict[Iri | None, list[Citation]] = {
            thing.iri: citing.of(thing) for each in (graph.entities, self.events) for thing in each
        }
        for argument in (each for event in self.events for each in event.arguments):
            if argument.filler in self.places:
                self.places[argument.filler] += cited_in(argument.provenance)
        self.places = {
            iri: in_order(filter(is_writable, places)) for iri, places in self.places.items()
        }

    def statements(self) -> Statements:
        for entity in self.graph.entities:
            yield from self._thing(entity, AIDA.Entity, entity.name, None)
            for name in filter(None, (entity.name, *entity.aliases)):
                yield NamedNode(entity.iri), AIDA.hasName, Literal(name[:_LONGEST_NAME])
        for event in self.events:
            handle = event.description or event.name
            yield from self._thing(event, AIDA.Event, handle, event.confidence)
            yield from _attributes(NamedNode(event.iri), event.modality)
            yield from ldc_time(NamedNode(event.iri), AIDA.ldcTime, event.time)
            yield from self._arguments(event.iri, event.arguments)
        for relation in (*self.graph.relations, *self._links()):
            if relation.subject in self.places and self.places.keys() & relation.objects:
                yield from self._relation(relation)

    def _links(self) -> Iterator[Relation]:
        """AIF has no property for order or subevents, so they are relations, as in SDF."""
        for event in self.events:
            for name, qnode, others in (
                ("before", BEFORE, event.before),
                ("contains", CONTAINS, event.children),
            ):
                for other in others:
                    iri, typings = mint(event.iri, name, last_name(other)), (Typing(qnode),)
                    yield Relation(
                        iri=iri, name=name, typings=typings, subject=event.iri, objects=(other,)
                    )

    def _relation(self, relation: Relation) -> Statements:
        yield from self._thing(relation, AIDA.Relation, relation.name, relation.confidence)
        yield from _attributes(NamedNode(relation.iri), relation.modality)
        ends = [("A0", relation.subject), *(("A1", each) for each in relation.objects)]
        arguments = [Argument(name=role, filler=filler) for role, filler in ends if filler]
        yield from self._arguments(relation.iri, arguments)

    def _thing(self, thing: Typed, cls: NamedNode, handle: str, sure: float | None) -> Statements:
        node, places = NamedNode(thing.iri), self.places.get(thing.iri, [])
        yield from made(node, cls)
        if handle:
            yield node, AIDA.handle, Literal(handle)
        yield from _confidence(node, sure)
        yield from self.justified(node, AIDA.justifiedBy, places)
        firsts = {each.document: each for each in reversed(places)}
        yield from self.justified(node, AIDA.informativeJustification, in_order(firsts.values()))
        yield from made(cluster := below(node, "cluster"), AIDA.SameAsCluster)
        yield cluster, AIDA.prototype, node
        yield from made(membership := below(node, "membership"), AIDA.ClusterMembership)
        yield membership, AIDA.cluster, cluster
        yield membership, AIDA.clusterMember, node
        yield from _confidence(membership, None)
        for number, typing in enumerate(thing.typings, 1):
            if written := (typing.qnode or typing.written).removeprefix(PREFIXES["wd"]):
                claim = below(node, f"type-{number}")
                yield from _claim(claim, AIDA.TypeStatement, (node, RDF.type, Literal(written)))
                yield from _confidence(claim, typing.confidence)
                yield from self.justified(claim, AIDA.justifiedBy, places[:1])

    def _arguments(self, owner: Iri, arguments: Sequence[Argument]) -> Statements:
        for number, argument in enumerate(arguments, 1):
            if argument.filler not in self.places:
                continue
            claim = below(NamedNode(owner), f"argument-{number}")
            said = NamedNode(owner), Literal(argument.name), NamedNode(argument.filler)
            yield from _claim(claim, AIDA.ArgumentStatement, said)
            yield from _confidence(claim, argument.confidence)
            yield from _attributes(
                claim, [m for m in argument.modality if m in _ARGUMENT_MODALITIES]
            )
            if both := nearest(self.places.get(owner, []), self.places[argument.filler]):
                compound = below(claim, "justification")
                yield claim, AIDA.justifiedBy, compound
                yield from made(compound, AIDA.CompoundJustification)
                yield from _confidence(compound, argument.confidence)
                yield from self.justified(compound, AIDA.containedJustification, both)

    def justified(self, node: NamedNode, link: NamedNode, places: Iterable[Citation]) -> Statements:
        for cited in places:
            where = cited.fragment or str(cited.span)
            own = NamedNode(mint(self.graph.iri, "justification", cited.document, where))
            cls, said = justification(own, cited)
            yield node, link, own
            yield from made(own, cls)
            yield own, AIDA.source, Literal(cited.document)
            yield own, AIDA.sourceDocument, Literal(cited.document)
            yield from said
            yield from _confidence(own, None)


def below(node: NamedNode, name: str) -> NamedNode:
    return NamedNode(f"{node.value}/{name}")


def made(node: NamedNode, cls: NamedNode) -> list[Statement]:
    return [(node, RDF.type, cls), (node, AIDA.system, SYSTEM)]


def _claim(node: NamedNode, cls: NamedNode, said: Sequence[NamedNode | Literal]) -> Statements:
    yield node, RDF.type, RDF.Statement
    yield from made(node, cls)
    yield from zip([node] * 3, (RDF.subject, RDF.predicate, RDF.object), said, strict=True)


def _confidence(node: NamedNode, value: float | None) -> Statements:
    sure = 1.0 if value is None else min(max(value, _LEAST_CONFIDENCE), 1.0)
    confidence = NamedNode(f"{SYSTEM.value}/confidence/{sure}")
    yield node, AIDA.confidence, confidence
    yield from made(confidence, AIDA.Confidence)
    yield confidence, AIDA.confidenceValue, Literal(str(sure), datatype=XSD.double)


def _attributes(node: NamedNode, modality: Iterable[Modality]) -> Statements:
    return ((node, AIDA.attributes, AIDA[each.title()]) for each in modality)


def ldc_time(owner: NamedNode, link: NamedNode, time: TimeBounds) -> Statements:
    """Restricted AIF wants all four bounds. One that is unknown has no year."""
    bounds = {
        ("start", "AFTER"): time.earliest_start,
        ("start", "BEFORE"): time.latest_start,
        ("end", "AFTER"): time.earliest_end,
        ("end", "BEFORE"): time.latest_end,
    }
    if any(bounds.values()):
        yield owner, link, (node := below(owner, "time"))
        yield from made(node, AIDA.LDCTime)
        for (edge, side), bound in bounds.items():
            yield node, AIDA[edge], (part := below(node, f"{edge}-{side.lower()}"))
            yield part, RDF.type, AIDA.LDCTimeComponent
            yield part, AIDA.timeType, Literal(side)
            yield from _day(part, bound) if bound else ()


def _day(part: NamedNode, bound: datetime) -> Statements:
    yield part, AIDA.year, Literal(f"{bound.year:04}", datatype=XSD.gYear)
    yield part, AIDA.month, Literal(f"--{bound.month:02}", datatype=XSD.gMonth)
    yield part, AIDA.day, Literal(f"---{bound.day:02}", datatype=XSD.gDay)
