"""Reads a case back from its graphs."""

from collections.abc import Iterator

from pyoxigraph import NamedNode, QuerySolutions

from kairos_kg.model.conflicts import Assessment, Trusts
from kairos_kg.model.corrections import Corrections
from kairos_kg.model.errors import NotFoundError
from kairos_kg.model.evidence import Evidence
from kairos_kg.model.excerpts import evidence_from
from kairos_kg.model.graph import GraphG
from kairos_kg.model.inference import Inference
from kairos_kg.model.instantiation import Instantiation
from kairos_kg.model.names import case_iri, document_iri, mint
from kairos_kg.model.vocabulary import DCTERMS, Iri, K
from kairos_kg.store.catalogue import CATALOGUE, Content, NamedGraph, case_graph, graph_of, thing_in
from kairos_kg.store.draft import Draft
from kairos_kg.store.sparql import query_text


def require_case(draft: Draft, case: str) -> NamedGraph:
    if not (entry := draft.entry(case_graph(case, Content.GRAPH_G))):
        raise NotFoundError("case", case, (each.name for each in draft.entries(Content.GRAPH_G)))
    return entry


def read_graph_g(draft: Draft, case: str) -> GraphG:
    return draft.read(GraphG, require_case(draft, case).iri, case_iri(case))


def read_instantiation(draft: Draft, case: str) -> Instantiation | None:
    """None if the case has not been matched."""
    graph, iri = case_graph(case, Content.INSTANTIATION), mint(case_iri(case), "instantiation")
    return draft.read(Instantiation, graph, iri) if draft.entry(graph) else None


def read_inference(draft: Draft, case: str) -> Inference | None:
    graph, iri = case_graph(case, Content.INFERRED), mint(case_iri(case), "inference")
    return draft.read(Inference, graph, iri) if draft.entry(graph) else None


def read_corrections(draft: Draft, case: str) -> Corrections:
    graph, iri = case_graph(case, Content.CORRECTIONS), mint(case_iri(case), "corrections")
    return draft.read(Corrections, graph, iri)


def read_trusts(draft: Draft, case: str) -> Trusts:
    return draft.read(Trusts, case_graph(case, Content.TRUST), mint(case_iri(case), "trusts"))


def read_assessment(draft: Draft, case: str) -> Assessment | None:
    """None for a case from an export that was cut down to what is sure or observed."""
    graph, iri = case_graph(case, Content.ASSESSMENT), mint(case_iri(case), "assessment")
    return draft.read(Assessment, graph, iri) if draft.entry(graph) else None


def document_names(draft: Draft, case: str) -> list[str]:
    require_case(draft, case)
    return [entry.name for entry in draft.entries(Content.EVIDENCE, case_iri(case))]


def document_versions(draft: Draft) -> Iterator[str]:
    """For each document of any case, its graph and, after a space, that graph's fingerprint."""
    rows = draft.snapshot.query(query_text("stages/document-versions"), CATALOGUE)
    assert isinstance(rows, QuerySolutions)
    return (f"{row[0].value} {row[1].value}" for row in rows)


def english_title(draft: Draft, graph: Iri) -> str:
    """The headline in a document's graph. Only one in another language needs the rest read."""
    about = {quad[1]: quad[2].value for quad in draft.quads(graph, NamedNode(thing_in(graph)))}
    if DCTERMS.title in about and K.gloss in about:
        return draft.read(Evidence, graph, thing_in(graph)).english_title
    return str(about.get(DCTERMS.title, ""))


def read_evidence(draft: Draft, case: str, document: str) -> Evidence:
    if not draft.entry(graph_of(iri := document_iri(case, document))):
        raise NotFoundError("document", document, document_names(draft, case))
    return evidence_from(list(draft.statements(graph_of(iri))), iri)
