"""Keeps a case's conflicts and beliefs up to date."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

from kairos_kg.hypotheses.finding import Knowledge
from kairos_kg.hypotheses.stage import assess
from kairos_kg.linking.atlas import open_atlas
from kairos_kg.linking.candidates import places_named
from kairos_kg.model.conflicts import Assessment
from kairos_kg.model.evidence import Evidence
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.graph import GraphG
from kairos_kg.model.mapping import to_rdf
from kairos_kg.model.names import document_iri
from kairos_kg.model.references import ReferenceEntry
from kairos_kg.model.vocabulary import Iri
from kairos_kg.store.cases import read_assessment, read_evidence, read_graph_g, read_trusts
from kairos_kg.store.catalogue import WITHHELD, Content, case_entry, case_graph
from kairos_kg.store.draft import Draft
from kairos_kg.store.types import TypeIndex

if TYPE_CHECKING:
    from kairos_kg.encoders.sentences import Vectors

Encode = Callable[[Sequence[str]], "Vectors"]


def update_assessment(
    draft: Draft,
    case: str,
    encode: Encode,
    at_hand: Callable[[], Mapping[Iri, Evidence]],
) -> None:
    """Assess the case again if it, its links or its trust have changed.

    `at_hand` gives the evidence that need not be read back.
    """
    iri = case_graph(case, Content.ASSESSMENT)
    read = (case_graph(case, each) for each in (Content.GRAPH_G, Content.LINKING, Content.TRUST))
    inputs = list(filter(draft.entry, read))
    if draft.fingerprint(iri) == (stamp := fingerprint(*map(draft.fingerprint, inputs))):
        return
    entry = case_entry(case, Content.ASSESSMENT, stamp, inputs)
    found = assessed(draft, read_graph_g(draft, case), encode, at_hand())
    draft.put(entry, to_rdf(found))


def assessed(
    draft: Draft, graph: GraphG, encode: Encode, at_hand: Mapping[Iri, Evidence]
) -> Assessment:
    """A case that came without its texts keeps the conflicts and the copies that it came with."""
    case, entries = graph.name, draft.entries(Content.EVIDENCE, graph.iri)
    names = {document_iri(case, each.name): each.name for each in entries}
    evidence = {iri: at_hand.get(iri) or read_evidence(draft, case, names[iri]) for iri in names}
    old = read_assessment(draft, case) if any(WITHHELD in e.settings for e in entries) else None
    with open_knowledge(draft, encode) as knowledge:
        return assess(graph, evidence, read_trusts(draft, case), knowledge, old)


@contextmanager
def open_knowledge(draft: Draft, encode: Encode) -> Iterator[Knowledge]:
    """The gazetteer is opened, and the encoder run, only if some pair of reports needs it."""
    vector = cache(lambda text: encode([text])[0])
    with ExitStack() as held:
        opened = cache(lambda: held.enter_context(open_atlas(draft)))

        @cache
        def geography(name: str) -> list[list[ReferenceEntry]]:
            atlas = opened()
            meanings = (each.entry.referent for each in places_named(name, atlas))
            known = (map(atlas.known, (iri, *atlas.containers(iri))) for iri in meanings)
            return [[place.entry for place in each if place] for each in known]

        def alike(one: str, other: str) -> float:
            return float(vector(one) @ vector(other)) if one and other else 0.0

        yield Knowledge(alike, geography, TypeIndex(draft).ancestors)
