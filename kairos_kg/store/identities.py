"""Reads a case's identities back from its graph."""

from kairos_kg.model.identities import Identities
from kairos_kg.model.names import case_iri, mint
from kairos_kg.store.catalogue import Content, case_graph
from kairos_kg.store.draft import Draft


def read_identities(draft: Draft, case: str) -> Identities:
    """Empty for a case that has not been linked."""
    graph, iri = case_graph(case, Content.LINKING), mint(case_iri(case), "identities")
    return draft.read(Identities, graph, iri)
