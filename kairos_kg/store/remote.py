"""A store on a SPARQL 1.1 server, with the same named graphs as an embedded one.

A server gives no snapshot that outlasts a request. So each catalogue entry names the commit that
wrote it, and a reader checks at its end that all the entries it used still name the same ones.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

import pyoxigraph
from platformdirs import user_data_path
from pyoxigraph import Literal, NamedNode, Quad, QueryTriples

from kairos_kg.model.errors import KairosError, StoreError
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.mapping import Statement, to_rdf
from kairos_kg.model.vocabulary import PREFIXES, K
from kairos_kg.store.catalogue import (
    CATALOGUE,
    FORMAT_VERSION,
    Changes,
    ConflictError,
    require_known_format,
)
from kairos_kg.store.endpoint import Endpoint, Parameters
from kairos_kg.store.local_paths import LocalPaths
from kairos_kg.store.protocol import Answer, Dataset, Functions
from kairos_kg.store.tokens import dataset_in
from kairos_kg.store.turns import WRITERS, turn

# Oxigraph's own parameter. Other servers ignore it.
_UNION = [("union-default-graph", "")]
_A_REQUEST = 500


class RemoteStore:
    """`folder` has what stays on this machine: vectors, the workbench's files, and local paths."""

    remote = True

    def __init__(self, url: str) -> None:
        self.location, self._endpoint = url, Endpoint(url)
        self.address = self._endpoint.address
        self.folder = user_data_path("kairos-kg") / "stores" / fingerprint(self.address)
        self._paths = LocalPaths(self.folder.parent / "paths")

    def exists(self) -> bool:
        pattern = _in_catalogue(f"<{CATALOGUE}> kairos:formatVersion ?version")
        versions = [int(row[0].value) for row in self._endpoint.rows(f"SELECT * {{ {pattern} }}")]
        require_known_format(self.address, max(versions, default=0))
        return bool(versions)

    @contextmanager
    def snapshot(self) -> Iterator["_Snapshot"]:
        snapshot = _Snapshot(self._endpoint, self._paths, self.exists())
        try:
            yield snapshot
        except (AssertionError, KairosError, LookupError, TypeError):
            snapshot.confirm()  # parts of two commits may not have fitted together
            raise
        snapshot.confirm()

    def commit(self, changes: Changes) -> None:
        self.exists()
        size = sum(len(statements) for _, statements in changes.written.values())
        with turn(self._endpoint, size) as claim:
            granted = f"GRAPH <{WRITERS}> {{ {claim} kairos:granted 1 }}"
            try:
                self._endpoint.update(self._operations(changes, claim, granted))
                if applied := self._endpoint.holds(granted):
                    self._forget(changes.dropped - changes.written.keys())
            except StoreError as error:
                advice = "The server has all of this change or none of it."
                raise StoreError(f"{error}\n  {advice}") from error
        if not applied:
            raise ConflictError(self.address)

    def _operations(self, changes: Changes, claim: str, granted: str) -> Iterator[str]:
        """The first grants the commit if its turn and its reads still hold. The rest need that."""
        wanted = " ".join(f"(<{g}> {Literal(f or '')})" for g, f in changes.expected.items())
        stale = (
            f"VALUES (?graph ?wanted) {{ {wanted} }} "
            f"OPTIONAL {{ {_in_catalogue('?graph kairos:fingerprint ?found')} }} "
            'FILTER (COALESCE(?found, "") != ?wanted)'
        )
        claimed = f"GRAPH <{WRITERS}> {{ {claim} kairos:patience ?patience }}"
        yield f"INSERT {{ {granted} }} WHERE {{ {claimed} FILTER NOT EXISTS {{ {stale} }} }}"
        for graph in sorted(changes.dropped | changes.written.keys()):
            for old in (f"GRAPH <{graph}> {{ ?s ?p ?o }}", _in_catalogue(f"<{graph}> ?p ?o")):
                yield f"DELETE {{ {old} }} WHERE {{ {granted} {old} }}"
        entries = [f"<{CATALOGUE}> kairos:formatVersion {FORMAT_VERSION} ."]
        for entry, statements in changes.written.values():
            new = f"GRAPH <{entry.iri}> {{ {_text(statements)} }}"
            yield f"INSERT {{ {new} }} WHERE {{ {granted} }}"
            entries.append(_text(to_rdf(replace(entry, origin=self._paths.masked(entry.origin)))))
            entries.append(f"<{entry.iri}> kairos:commit {claim} .")
        yield f"INSERT {{ {_in_catalogue(' '.join(entries))} }} WHERE {{ {granted} }}"

    def _forget(self, graphs: Collection[str]) -> None:
        """An emptied graph keeps its name, which has the case's and the document's in it."""
        if graphs:
            self._endpoint.update(f"DROP SILENT GRAPH <{graph}>" for graph in sorted(graphs))


class _Snapshot:
    def __init__(self, endpoint: Endpoint, paths: LocalPaths, exists: bool) -> None:
        self._endpoint, self._paths, self._exists = endpoint, paths, exists
        self._entries: dict[str, list[Quad]] = {}
        self._owned: dict[NamedNode, set[str]] = {}

    def quads(
        self,
        graph: str,
        subject: NamedNode | None = None,
        predicate: NamedNode | None = None,
        value: NamedNode | None = None,
    ) -> Iterator[Quad]:
        terms = [str(t or v) for t, v in ((subject, "?s"), (predicate, "?p"), (value, "?o"))]
        if graph != CATALOGUE:
            self._entry(graph)
            found = self._select(graph, " ".join(terms), subject, predicate, value)
        elif subject:
            found = self._entry(subject.value)
        else:
            found = self._listed(predicate, value)
        return (q for q in found if predicate in (None, q[1]) and value in (None, q[2]))

    def query(
        self,
        text: str,
        graph: str | None = None,
        union: bool = False,
        dataset: Dataset | None = None,
        functions: Functions | None = None,
    ) -> Answer:
        form = _form(text, functions or {})
        if graph:
            self._entry(graph)
            dataset = Dataset((NamedNode(graph),), ())
        # A server that is started with a union default graph would override FROM.
        parameters = self._union if union else _parameters(dataset or dataset_in(text))
        if not isinstance(form, QueryTriples):
            return self._endpoint.results(text, parameters)
        (answer := pyoxigraph.Store()).extend(self._endpoint.triples(text, parameters))
        return answer.query("CONSTRUCT WHERE { ?s ?p ?o }")

    def confirm(self) -> None:
        """Raises ConflictError unless all that was read was true at one moment."""
        graphs = list(self._entries)
        for start in range(0, len(graphs), _A_REQUEST):
            some = graphs[start : start + _A_REQUEST]
            values = f"VALUES ?s {{ {' '.join(f'<{graph}>' for graph in some)} }}"
            now = self._select(CATALOGUE, f"{values} ?s kairos:commit ?o", predicate=K.commit)
            if set(now) != {q for g in some for q in self._entries[g] if q[1] == K.commit}:
                raise ConflictError(self._endpoint.address)
        for owner, graphs_then in self._owned.items():
            now = self._select(CATALOGUE, f"?s kairos:owner {owner}", None, K.owner, owner)
            if {quad[0].value for quad in now} != graphs_then:
                raise ConflictError(self._endpoint.address)

    @cached_property
    def _union(self) -> Parameters:
        pattern = f"<{CATALOGUE}> kairos:formatVersion ?version"
        if self._exists and not self._endpoint.holds(pattern, _UNION):
            raise self._endpoint.failure("set its default graph to the union of its named graphs")
        return _UNION

    def _entry(self, graph: str) -> list[Quad]:
        if graph not in self._entries:
            self._entries[graph] = self._select(CATALOGUE, f"<{graph}> ?p ?o", NamedNode(graph))
        return [
            Quad(q[0], q[1], Literal(self._paths.unmasked(q[2].value)), q[3])
            if q[1] == K.origin
            else q
            for q in self._entries[graph]
        ]

    def _listed(self, predicate: NamedNode | None, value: NamedNode | None) -> list[Quad]:
        """The caller will ask for each listed entry, so those come along whole."""
        found = self._select(CATALOGUE, f"?s {predicate or '?any'} {value or '?some'} ; ?p ?o")
        entries = defaultdict(list)
        for quad in found:
            entries[quad[0].value].append(quad)
        for graph, quads in entries.items():
            self._entries.setdefault(graph, quads)
        if predicate == K.owner and value:
            self._owned.setdefault(value, set(entries))
        return found

    def _select(
        self,
        graph: str,
        pattern: str,
        subject: NamedNode | None = None,
        predicate: NamedNode | None = None,
        value: NamedNode | None = None,
    ) -> list[Quad]:
        name = NamedNode(graph)
        rows = self._endpoint.rows(f"SELECT DISTINCT ?s ?p ?o {{ GRAPH {name} {{ {pattern} }} }}")
        return [Quad(subject or s, predicate or p, value or o, name) for s, p, o in rows]


def _form(text: str, functions: Functions) -> Answer:
    """A query's answer on an empty store. It fails as it would on an embedded one."""
    try:
        return pyoxigraph.Store().query(text, prefixes=PREFIXES)
    except RuntimeError as error:
        if (used := re.search("<(.*)>", str(error))) and NamedNode(used[1]) in functions:
            cause = "runs only on an embedded store; `kairos backup` and `restore` make one"
            raise KairosError(f"the function {used[0]} {cause}") from error
        raise


def _parameters(dataset: Dataset) -> Parameters:
    default = [("default-graph-uri", graph.value) for graph in dataset.default]
    return default + [("named-graph-uri", graph.value) for graph in dataset.named]


def _in_catalogue(pattern: str) -> str:
    return f"GRAPH <{CATALOGUE}> {{ {pattern} }}"


def _text(statements: Iterable[Statement]) -> str:
    return "\n".join(f"{subject} {predicate} {value} ." for subject, predicate, value in statements)
