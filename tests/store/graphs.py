"""Stores of one-triple graphs, named by keywords."""

from pyoxigraph import Literal, NamedNode

from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.pipeline.transactions import consult
from kairos_kg.store.catalogue import Content, NamedGraph
from kairos_kg.store.draft import Draft

NODE = NamedNode("urn:node")


def put(draft, name, text, **fields):
    entry = NamedGraph(
        iri=f"urn:{name}", content=Content.SCHEMA, fingerprint=fingerprint(text), **fields
    )
    draft.put(entry, [(NODE, NamedNode(f"urn:says:{name}"), Literal(text))])


def changes(store, erase=False, **texts):
    with store.snapshot() as snapshot:
        draft = Draft(snapshot)
        for name, text in texts.items():
            put(draft, name, text)
    draft.changes.erase = erase
    return draft.changes


def held(draft):
    return {e.iri[4:]: q.object.value for e in draft.entries() for q in draft.quads(e.iri)}


def current(store):
    return consult(store, held)
