"""A case's claims, its topics and the claims sent to it, each in a graph of its own."""

from collections.abc import Sequence
from dataclasses import replace

from kairos_kg.model.claims import Claims, DeliveredClaim, DeliveredClaims, Topic, Topics
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.mapping import Resource, to_rdf
from kairos_kg.model.names import case_iri, mint
from kairos_kg.model.vocabulary import Iri
from kairos_kg.store.catalogue import Content, case_entry, case_graph
from kairos_kg.store.draft import Draft

# Graph G stands for the documents, since it is written anew whenever one changes.
CLAIM_INPUTS = (Content.GRAPH_G, Content.LINKING, Content.TOPICS, Content.DELIVERED_CLAIMS)


def _node(case: str, content: Content) -> Iri:
    return mint(case_iri(case), content)


def read_claims(draft: Draft, case: str) -> Claims:
    return draft.read(Claims, case_graph(case, Content.CLAIMS), _node(case, Content.CLAIMS))


def stored_topics(draft: Draft, case: str) -> tuple[Topic, ...]:
    return draft.read(Topics, case_graph(case, Content.TOPICS), _node(case, Content.TOPICS)).topics


def put_topics(draft: Draft, case: str, topics: Sequence[Topic]) -> None:
    own = Topics(iri=_node(case, Content.TOPICS), topics=tuple(topics))
    _put(draft, case, Content.TOPICS, own if topics else None)


def delivered_claims(draft: Draft, case: str) -> tuple[DeliveredClaim, ...]:
    kind = Content.DELIVERED_CLAIMS
    return draft.read(DeliveredClaims, case_graph(case, kind), _node(case, kind)).claims


def deliver_claims(draft: Draft, case: str, sent: Sequence[DeliveredClaim]) -> None:
    """Each replaces the one that its system sent before under the same id."""
    node = _node(case, Content.DELIVERED_CLAIMS)
    held = {(each.system, each.id): each for each in (*delivered_claims(draft, case), *sent)}
    _put_delivered(draft, case, [replace(held[key], iri=mint(node, *key)) for key in sorted(held)])


def _put_delivered(draft: Draft, case: str, claims: Sequence[DeliveredClaim]) -> None:
    own = DeliveredClaims(iri=_node(case, Content.DELIVERED_CLAIMS), claims=tuple(claims))
    _put(draft, case, Content.DELIVERED_CLAIMS, own if claims else None)


def withdraw_claims(draft: Draft, case: str, document: str) -> bool:
    """Erase what was sent of a source, or as SOURCE@SYSTEM by one system. True if there was any."""
    held = delivered_claims(draft, case)
    kept = [c for c in held if document not in (c.document, f"{c.document}@{c.system}")]
    _put_delivered(draft, case, kept)
    return len(kept) < len(held)


def drop_stale_claims(draft: Draft) -> None:
    """Claims are made on demand, so a commit that changes what they rest on takes them away."""
    for graph in {*draft.changes.written, *draft.changes.dropped}:
        folder, _, content = graph.rpartition("/")
        claims = Iri(f"{folder}/{Content.CLAIMS}")
        if content in CLAIM_INPUTS and claims not in draft.changes.written:
            draft.drop(claims)


def _put(draft: Draft, case: str, content: Content, held: Resource | None) -> None:
    iri, stamp = case_graph(case, content), fingerprint(held)
    if not held:
        draft.drop(iri)
    elif draft.fingerprint(iri) != stamp:
        draft.put(case_entry(case, content, stamp), to_rdf(held))
