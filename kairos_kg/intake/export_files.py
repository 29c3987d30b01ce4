"""Reads one of our own RDF exports back into named graphs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyoxigraph import DefaultGraph, Literal, NamedNode

from kairos_kg.formats.rdf import read_quads
from kairos_kg.model.claims import DeliveredClaims, Topics
from kairos_kg.model.conflicts import Assessment, Trusts
from kairos_kg.model.corrections import Corrections
from kairos_kg.model.errors import InputError
from kairos_kg.model.graph import GraphG
from kairos_kg.model.identities import Identities
from kairos_kg.model.inference import Inference
from kairos_kg.model.instantiation import Instantiation
from kairos_kg.model.mapping import Description, Resource, Statement, to_rdf
from kairos_kg.model.names import ROOT, case_iri, document_of, last_name, mint
from kairos_kg.model.vocabulary import RDF, RDFS, Iri, K
from kairos_kg.store.catalogue import HABITS, TYPES, WEIGHTS, Content, case_graph, graph_of

Graphs = Mapping[Iri, Sequence[Statement]]
_CASE_PARTS: dict[Content, tuple[type[Resource], tuple[str, ...]]] = {
    Content.GRAPH_G: (GraphG, ()),
    Content.LINKING: (Identities, ("identities",)),
    Content.TOPICS: (Topics, ("topics",)),
    Content.DELIVERED_CLAIMS: (DeliveredClaims, ("delivered-claims",)),
    Content.TRUST: (Trusts, ("trusts",)),
    Content.ASSESSMENT: (Assessment, ("assessment",)),
    Content.INSTANTIATION: (Instantiation, ("instantiation",)),
    Content.INFERRED: (Inference, ("inference",)),
    Content.CORRECTIONS: (Corrections, ("corrections",)),
}


@dataclass(frozen=True)
class Export:
    path: Path
    graphs: Graphs

    @property
    def cases(self) -> list[str]:
        ending = f"/graph/{Content.GRAPH_G}"
        return sorted(last_name(g.removesuffix(ending)) for g in self.graphs if g.endswith(ending))


@contextmanager
def as_damage(path: Path) -> Iterator[None]:
    """Around reading an export's triples as the model, which trusts them to be whole."""
    try:
        yield
    except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
        cause = f"is an export that was cut short or edited ({type(error).__name__}: {error})"
        raise InputError(path, f"{cause}; ask for it again") from error


def read_export(path: Path, case: str | None = None) -> Export:
    """With `case`, the export's one case is given that name."""
    graphs: dict[Iri, list[Any]] = defaultdict(list)
    for quad in read_quads(path):
        name = "" if isinstance(quad.graph_name, DefaultGraph) else quad.graph_name.value
        graphs[Iri(name)].append((quad.subject, quad.predicate, quad.object))
    with as_damage(path):
        export = Export(
            path, _sorted_out(graphs[Iri("")]) if list(graphs) == [""] else dict(graphs)
        )
    if case is None or export.cases == [case]:
        return export
    if len(export.cases) != 1 or not case.strip():
        raise InputError(path, f"holds {len(export.cases)} cases; --case gives a name to just one")
    return Export(path, _renamed(export.graphs, case_iri(export.cases[0]), case))


def _sorted_out(triples: Sequence[Statement]) -> Graphs:
    """Turtle names no graphs, but a triple's class or subject tells which one it was in."""
    held, graphs = Description(triples), defaultdict[Iri, list[Statement]](list)
    subjects = {triple[0].value for triple in triples}
    for case in held.instances(K.Case):
        for content, (cls, names) in _CASE_PARTS.items():
            if (iri := mint(case, *names)) in subjects:
                graphs[case_graph(last_name(case), content)] = to_rdf(held.read(cls, iri))
    placed = {triple[0] for statements in graphs.values() for triple in statements}
    for triple in triples:
        if triple[0] not in placed and (graph := _graph_of(triple)):
            graphs[graph].append(triple)
    return dict(graphs)


def _graph_of(triple: Statement) -> Iri | None:
    """None for the ontology, the shapes and the description, which are not loaded."""
    subject, predicate, value = triple[0].value, triple[1], triple[2]
    if predicate in (K.definedBy, K.weights):
        return TYPES if predicate == K.definedBy else WEIGHTS
    if not subject.startswith(f"{ROOT}/") or "#" in subject:
        return None
    match subject.split("/")[1:]:
        case ["habits", *_]:
            return HABITS
        case ["case", case, "document", *_, "finding"]:
            return case_graph(last_name(case), Content.TYPING)
        case ["case", _, "document", *_]:
            is_typing = predicate in (K.mentionType, K.typeConfidence)
            if is_typing or (predicate, value) == (RDF.type, K.TypedMention):
                return Iri(f"{document_of(subject)}#typing")
            return graph_of(document_of(subject))
        case ["library", _, "graph", "dataset", *_]:
            return None
        case ["library" as kind, *names] | ["type-source" | "reference" as kind, *names]:
            return graph_of(Iri("/".join([ROOT, kind, *names[: 2 if kind == "library" else 1]])))
    return None


def _renamed(graphs: Graphs, old: Iri, name: str) -> Graphs:
    new, label = case_iri(name), (NamedNode(old), RDFS.label)

    def moved(iri: str) -> Iri:
        return Iri(new + iri[len(old) :] if f"{iri}/".startswith(f"{old}/") else iri)

    def term(each: Any) -> Any:
        return NamedNode(moved(each.value)) if isinstance(each, NamedNode) else each

    return {
        moved(graph): [
            (term(s), p, Literal(name) if (s, p) == label else term(o)) for s, p, o in own
        ]
        for graph, own in graphs.items()
    }
