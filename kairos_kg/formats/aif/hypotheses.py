"""Hypotheses as restricted AIF: each one's graph, importances and an `aida:Hypothesis`."""

from collections.abc import Iterable, Sequence
from io import BytesIO
from typing import Any

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, parse, serialize

from kairos_kg.formats.aif import NAMESPACE
from kairos_kg.formats.aif.justifications import AIDA
from kairos_kg.formats.aif.writing import SYSTEM, write_aif
from kairos_kg.model.citations import Citing
from kairos_kg.model.conflicts import Account, Hypothesis
from kairos_kg.model.graph import GraphG
from kairos_kg.model.mapping import Statement
from kairos_kg.model.names import mint
from kairos_kg.model.vocabulary import PREFIXES, RDF, XSD

_ELEMENTS = (AIDA.Entity, AIDA.Event, AIDA.Relation, AIDA.ArgumentStatement, AIDA.TypeStatement)
_RANKED = (AIDA.Event, AIDA.Relation, AIDA.ArgumentStatement)
_CONTEXT = 0.5  # the importance of what no side speaks of
_LEAST_CONFIDENCE = 0.001  # AIF forbids 0


def hypothesis_triples(
    hypothesis: Hypothesis, graph: GraphG, sides: Sequence[Account], citing: Citing
) -> list[Triple]:
    """Its nodes are named below its own IRI, since a rival says other things of the same event."""
    write_aif([(graph, citing)], plain := BytesIO())
    triples = [quad.triple for quad in parse(plain.getvalue(), RdfFormat.TURTLE)]
    node = NamedNode(mint(graph.iri, "hypothesis", str(hypothesis.rank)))
    content, confidence = (NamedNode(mint(node.value, each)) for each in ("content", "confidence"))
    added: list[Statement] = [
        (node, RDF.type, AIDA.Hypothesis),
        (node, AIDA.system, SYSTEM),
        (node, AIDA.importance, _double(hypothesis.relevance)),
        (node, AIDA.confidence, confidence),
        (node, AIDA.hypothesisContent, content),
        (confidence, RDF.type, AIDA.Confidence),
        (confidence, AIDA.system, SYSTEM),
        (confidence, AIDA.confidenceValue, _double(max(hypothesis.belief, _LEAST_CONFIDENCE))),
        (content, RDF.type, AIDA.Subgraph),
    ]
    kinds = [(t.subject, t.object) for t in triples if t.predicate == RDF.type]
    elements = [
        (own, kind) for own, kind in kinds if isinstance(own, NamedNode) and kind in _ELEMENTS
    ]
    added += ((content, AIDA.subgraphContains, own) for own, _ in elements)
    central = {iri for side in sides for iri in (*side.events, *side.relations)}
    for own in (own for own, kind in elements if kind in _RANKED):
        is_central = not central or own.value in central or own.value.rpartition("/")[0] in central
        added.append((own, AIDA.importance, _double(1 if is_central else _CONTEXT)))

    def moved(term: Any) -> Any:
        is_own = isinstance(term, NamedNode) and term.value.startswith(f"{graph.iri}/")
        if not is_own or term.value.startswith(node.value):
            return term
        return NamedNode(node.value + term.value.removeprefix(graph.iri))

    return [Triple(*map(moved, each)) for each in (*added, *triples)]


def as_turtle(triples: Iterable[Triple]) -> bytes:
    prefixes = {"aida": NAMESPACE, "rdf": PREFIXES["rdf"], "xsd": PREFIXES["xsd"]}
    written = serialize(dict.fromkeys(triples), format=RdfFormat.TURTLE, prefixes=prefixes)
    assert written is not None
    return written


def _double(value: float) -> Literal:
    return Literal(str(float(value)), datatype=XSD.double)
