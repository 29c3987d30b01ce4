"""Named graphs packed for another process, which works on them with no way to reach the store."""

import zlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import cast

import pyoxigraph
from pyoxigraph import NamedNode, Quad, RdfFormat

from kairos_kg.model.mapping import Statement, to_rdf
from kairos_kg.model.vocabulary import Iri
from kairos_kg.store.catalogue import CATALOGUE, NamedGraph
from kairos_kg.store.draft import Draft
from kairos_kg.store.oxigraph import OxigraphSnapshot
from kairos_kg.store.protocol import Answer, Dataset, Functions


@dataclass(frozen=True)
class Packed(Collection[Statement]):
    """One graph as compressed N-Quads."""

    data: bytes

    @classmethod
    def of(cls, draft: Draft, graph: Iri) -> "Packed":
        name = NamedNode(graph)
        quads = (Quad(each[0], each[1], each[2], name) for each in draft.statements(graph))
        return cls(zlib.compress(pyoxigraph.serialize(quads, None, RdfFormat.N_QUADS) or b"", 1))

    def quads(self) -> Iterator[Quad]:
        return pyoxigraph.parse(zlib.decompress(self.data), RdfFormat.N_QUADS, lenient=True)

    def __iter__(self) -> Iterator[Statement]:
        return (cast("Statement", tuple(quad.triple)) for quad in self.quads())

    def __len__(self) -> int:
        return zlib.decompress(self.data).count(b"\n")

    def __contains__(self, statement: object) -> bool:
        return any(each == statement for each in self)


@dataclass(frozen=True)
class Parcel:
    graphs: tuple[tuple[NamedGraph, Packed], ...]

    @classmethod
    def of(cls, draft: Draft, entries: Iterable[NamedGraph]) -> "Parcel":
        return cls(tuple((entry, Packed.of(draft, entry.iri)) for entry in entries))

    @property
    def size(self) -> int:
        return sum(len(packed.data) for _, packed in self.graphs)

    def opened(self) -> OxigraphSnapshot:
        memory, catalogue = pyoxigraph.Store(), NamedNode(CATALOGUE)
        for entry, packed in self.graphs:
            memory.extend(packed.quads())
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
