"""Finds a case's claims when they are asked for, and keeps them until the case changes."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from kairos_kg.claims.joining import Joins
from kairos_kg.claims.links import Models
from kairos_kg.claims.stage import find_claims
from kairos_kg.encoders.entailment import Entailment
from kairos_kg.model.claims import Topic
from kairos_kg.model.fingerprints import code_fingerprint, fingerprint
from kairos_kg.model.mapping import to_rdf
from kairos_kg.model.names import document_iri
from kairos_kg.model.progress import progress
from kairos_kg.store.cases import document_names, read_evidence, read_graph_g
from kairos_kg.store.catalogue import TYPES, Content, case_entry, case_graph
from kairos_kg.store.citations import read_citing
from kairos_kg.store.claims import (
    CLAIM_INPUTS,
    delivered_claims,
    put_topics,
    read_claims,
    stored_topics,
)
from kairos_kg.store.identities import read_identities
from kairos_kg.store.types import TypeIndex
from kairos_kg.views.claims import ClaimReport

if TYPE_CHECKING:
    from kairos_kg.pipeline.stages import Stages


def claims(
    stages: "Stages", case: str, topics: Sequence[Topic] | None, entailment: Entailment
) -> ClaimReport:
    """`topics` replace the case's own, and stay with it. None leaves them as they are."""
    stored, draft, iri = stages.stored(case), stages.draft, case_graph(case, Content.CLAIMS)
    if topics is not None:
        put_topics(draft, case, topics)
    graph = read_graph_g(draft, case)
    inputs = sorted(filter(draft.entry, (case_graph(case, each) for each in CLAIM_INPUTS)))
    code = code_fingerprint("kairos_kg", "kairos_rules")
    models = stages.encoder.fingerprint, entailment.fingerprint, draft.fingerprint(TYPES)
    stamp = fingerprint(*map(draft.fingerprint, inputs), models, code)
    if draft.fingerprint(iri) == stamp:
        return ClaimReport(graph, read_citing(draft, graph), read_claims(draft, case))
    stored.require_texts("searched for claims")
    sent = delivered_claims(draft, case)
    framed = {f"{each.document}@{each.system}" for each in sent}
    names = [
        name
        for name in document_names(draft, case)
        if name not in framed and document_iri(case, name) not in graph.set_aside
    ]
    found = find_claims(
        (read_evidence(draft, case, name) for name in progress(names, "Reading", "documents")),
        sent,
        stored_topics(draft, case),
        Joins(graph, read_identities(draft, case), TypeIndex(draft).definition),
        Models(
            partial(stages.encoder.encode, cache=stored.cache),
            partial(entailment.judge, cache=stored.cache),
        ),
    )
    draft.put(case_entry(case, Content.CLAIMS, stamp, inputs), to_rdf(found))
    return ClaimReport(graph, read_citing(draft, graph), found)
