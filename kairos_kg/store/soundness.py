"""Whether a store's catalogue and its graphs agree."""

from dataclasses import dataclass

from pyoxigraph import QuerySolutions

from kairos_kg.store.catalogue import CATALOGUE, Content, NamedGraph
from kairos_kg.store.draft import Draft
from kairos_kg.store.turns import WRITERS

# Taking each value's length makes the store read its text, and not only its index.
_SIZES = """SELECT ?graph (COUNT(*) AS ?quads) (SUM(STRLEN(STR(?o))) AS ?characters)
WHERE { GRAPH ?graph { ?s ?p ?o } } GROUP BY ?graph"""
# The others may have nothing to say, as corrections do once the last is undone.
_NEVER_EMPTY = {
    *(Content.ONTOLOGY, Content.TYPES, Content.LIBRARY, Content.SCHEMA),
    *(Content.EVIDENCE, Content.GRAPH_G, Content.INSTANTIATION, Content.INFERRED),
}


@dataclass(frozen=True)
class Census:
    """`lost` graphs are in the catalogue but empty. `strays` have quads but no entry."""

    cases: int
    graphs: int
    quads: int
    lost: tuple[NamedGraph, ...]
    strays: tuple[str, ...]


def census(draft: Draft) -> Census:
    """It reads the whole store once."""
    entries, rows = draft.entries(), draft.snapshot.query(_SIZES)
    assert isinstance(rows, QuerySolutions)
    sizes = {row["graph"].value: int(row["quads"].value) for row in rows}
    return Census(
        cases=sum(entry.content is Content.GRAPH_G for entry in entries),
        graphs=len(entries),
        quads=sum(sizes.values()),
        lost=tuple(e for e in entries if e.content in _NEVER_EMPTY and e.iri not in sizes),
        strays=tuple(sorted(sizes.keys() - {CATALOGUE, WRITERS, *(e.iri for e in entries)})),
    )
