"""A snapshot with changes laid over it. Stages read and write a draft; the façade commits it."""

from collections.abc import Collection, Iterable, Iterator
from typing import TypeVar

import pyoxigraph
from pyoxigraph import NamedNode, Quad, QuerySolutions

from kairos_kg.model.mapping import Description, Resource, Statement, Term, from_rdf, individual
from kairos_kg.model.vocabulary import Iri, K
from kairos_kg.store.catalogue import CATALOGUE, Changes, Content, NamedGraph, Row
from kairos_kg.store.oxigraph import OxigraphSnapshot
from kairos_kg.store.protocol import Snapshot
from kairos_kg.store.sparql import bind, query_text

R = TypeVar("R", bound=Resource)


class Draft:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.changes = Changes()
        self._stored: dict[Iri, NamedGraph | None] = {}
        self._scratch: dict[Iri, OxigraphSnapshot] = {}

    def entry(self, graph: Iri) -> NamedGraph | None:
        """What the catalogue says of a graph. The commit will insist that it still does."""
        if graph in self.changes.written:
            return self.changes.written[graph][0]
        if graph not in self._stored:
            quads = list(self.snapshot.quads(CATALOGUE, NamedNode(graph)))
            stored = self._stored[graph] = from_rdf(NamedGraph, graph, quads) if quads else None
            self.changes.expected[graph] = stored.fingerprint if stored else None
        return None if graph in self.changes.dropped else self._stored[graph]

    def entries(self, content: Content | None = None, owner: Iri | None = None) -> list[NamedGraph]:
        """The graphs of one owner, of one kind, or both, in the order of their IRIs."""
        if owner:
            found = self.snapshot.quads(CATALOGUE, None, K.owner, NamedNode(owner))
        else:
            kind = individual(content) if content else None
            found = self.snapshot.quads(CATALOGUE, None, K.content, kind)
        written = (e.iri for e, _ in self.changes.written.values() if owner in (None, e.owner))
        graphs = {Iri(str(quad.subject)[1:-1]) for quad in found}.union(written)
        return [
            entry
            for entry in filter(None, map(self.entry, sorted(graphs)))
            if content in (None, entry.content) and owner in (None, entry.owner)
        ]

    def fingerprint(self, graph: Iri) -> str | None:
        entry = self.entry(graph)
        return entry.fingerprint if entry else None

    def put(self, entry: NamedGraph, statements: Collection[Statement]) -> None:
        """Replace a graph."""
        self.drop(entry.iri)
        self.changes.written[entry.iri] = entry, statements

    def drop(self, graph: Iri) -> None:
        self.changes.written.pop(graph, None)
        self._scratch.pop(graph, None)
        if self.entry(graph):
            self.changes.dropped.add(graph)

    def revert(self, owner: Iri) -> None:
        """Take back all changes to the graphs of a case."""
        for entry in self.entries(owner=owner):
            self.drop(entry.iri)
        stored = (graph for graph, entry in self._stored.items() if entry and entry.owner == owner)
        self.changes.dropped.difference_update(stored)

    def statements(self, graph: Iri) -> Iterable[Statement | Quad]:
        if graph in self.changes.written:
            return self.changes.written[graph][1]
        return self.quads(graph)

    def quads(self, graph: Iri, subject: NamedNode | None = None) -> Iterator[Quad]:
        return self._holder(graph).quads(graph, subject)

    def read(self, cls: type[R], graph: Iri, iri: Iri) -> R:
        return Description(self.statements(graph)).read(cls, iri)

    def select(self, query: str, graph: Iri, **values: Iterable[Term]) -> list[Row]:
        """Run `queries/stages/<query>.rq` on one graph. A row lacks its unbound variables."""
        answer = self._holder(graph).query(bind(query_text(f"stages/{query}"), values), graph)
        assert isinstance(answer, QuerySolutions)
        names = [variable.value for variable in answer.variables]
        return [
            {name: term.value for name, term in zip(names, row, strict=True) if term is not None}
            for row in answer
        ]

    def _holder(self, graph: Iri) -> Snapshot:
        if graph not in self.changes.written and self.entry(graph):
            return self.snapshot
        if graph not in self._scratch:
            memory, name = pyoxigraph.Store(), NamedNode(graph)
            _, statements = self.changes.written.get(graph, (None, ()))
            memory.bulk_extend(Quad(s, p, o, name) for s, p, o in statements)
            self._scratch[graph] = OxigraphSnapshot(memory)
        return self._scratch[graph]
