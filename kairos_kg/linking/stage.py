"""The stage itself: from a case's graph G to its linking graph."""

from collections.abc import Callable, Mapping

from kairos_kg.linking.atlas import open_atlas
from kairos_kg.linking.linker import link
from kairos_kg.linking.sources import gazetteer_fingerprint
from kairos_kg.model.evidence import Evidence
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.graph import GraphG
from kairos_kg.model.mapping import to_rdf
from kairos_kg.model.vocabulary import Iri
from kairos_kg.store.cases import read_graph_g, require_case
from kairos_kg.store.catalogue import Content, case_entry, case_graph
from kairos_kg.store.draft import Draft


def update_links(
    draft: Draft,
    case: str,
    evidence: Callable[[], Mapping[Iri, Evidence]],
    graph: GraphG | None = None,
) -> None:
    """Link the case again if it or a reference has changed. `graph` spares reading graph G back."""
    fused, references = require_case(draft, case), draft.entries(Content.REFERENCE)
    iri = case_graph(case, Content.LINKING)
    inputs = (fused, *references)
    stamp = fingerprint([(each.iri, each.fingerprint) for each in inputs], gazetteer_fingerprint())
    if draft.fingerprint(iri) == stamp:
        return
    with open_atlas(draft) as atlas:
        identities = link(graph or read_graph_g(draft, case), evidence(), atlas)
    entry = case_entry(case, Content.LINKING, stamp, (each.iri for each in inputs))
    draft.put(entry, to_rdf(identities))
