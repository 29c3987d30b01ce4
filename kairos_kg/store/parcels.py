"""Named graphs packed for another process, which works on them with no way to reach the store."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import cast

import pyoxigraph
from pyoxigraph import NamedNode, Quad, RdfFormat, Triple

from kairos_kg.model.mapping import Statement, to_rdf
from kairos_kg.store.catalogue import CATALOGUE, NamedGraph
from kairos_kg.store.draft import Draft
from kairos_kg.store.oxigraph import OxigraphSnapshot
from kairos_kg.store.protocol import Answer, Dataset, Functions


@dataclass(frozen=True)
class Parcel:
    """Catalogue entries, each with its graph as compressed N-Triples."""

    graphs: tuple[tuple[NamedGraph, bytes], ...]

    @classmethod
    def of(cls, draft: Draft, entries: Iterable[NamedGraph]) -> "Parcel":
        def packed(entry: NamedGraph) -> bytes:
            triples = (Triple(each[0], each[1], each[2]) for each in draft.statements(entry.iri))
            return zlib.compress(pyoxigraph.serialize(triples, None, RdfFormat.N_TRIPLES) or b"", 1)

        return cls(tuple((entry, packed(entry)) for entry in entries))

    @property
    def size(self) -> int:
        return sum(len(data) for _, data in self.graphs)

    def __iter__(self) -> Iterator[tuple[NamedGraph, list[Statement]]]:
        for entry, data in self.graphs:
            quads = pyoxigraph.parse(zlib.decompress(data), RdfFormat.N_TRIPLES, lenient=True)
            yield (
                entry,
                cast("list[Statement]", [(q.subject, q.predicate, q.object) for q in quads]),
            )

    def opened(self) -> OxigraphSnapshot:
        memory, catalogue = pyoxigraph.Store(), NamedNode(CATALOGUE)
        for entry, data in self.graphs:
            graph = NamedNode(entry.iri)
            memory.load(zlib.decompress(data), RdfFormat.N_TRIPLES, to_graph=graph, lenient=True)
            memory.extend(Quad(s, p, o, catalogue) for s, p, o in to_rdf(entry))
        return OxigraphSnapshot(memory)


@dataclass(frozen=True)
class Layered:
    """A case's graphs over those that all cases share, so that these are opened only once."""

    shared: OxigraphSnapshot
    own: OxigraphSnapshot

    def quads(
        self,
        graph: str,
        subject: NamedNode | None = None,
        predicate: NamedNode | None = None,
        value: NamedNode | None = None,
    ) -> Iterator[Quad]:
        layers = self.shared, self.own
        return chain.from_iterable(each.quads(graph, subject, predicate, value) for each in layers)

    def query(
        self,
        text: str,
        graph: str | None = None,
        union: bool = False,
        dataset: Dataset | None = None,
        functions: Functions | None = None,
    ) -> Answer:
        assert graph, "a stage's query names its graph"
        layer = self.own if self.own.store.contains_named_graph(NamedNode(graph)) else self.shared
        return layer.query(text, graph, union, dataset, functions)
