"""Questions about the loaded types."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad

from kairos_kg.model.mapping import from_rdf
from kairos_kg.model.types import Kind, TypeDefinition
from kairos_kg.model.vocabulary import Iri, K
from kairos_kg.store.catalogue import TYPES, NamedGraph, graph_of
from kairos_kg.store.draft import Draft

TYPE_CLASSES = {Kind.EVENT: K.EventType, Kind.ENTITY: K.EntityType, Kind.RELATION: K.RelationType}


@dataclass(frozen=True, order=True)
class TypeLabel:
    qnode: Iri
    name: str
    description: str


def remembered(draft: Draft, subject: str) -> dict[Any, Any]:
    """A table that this process keeps for as long as the types are the same.

    It spares each case of a corpus from reading them again.
    """
    return _tables(draft.entry(TYPES)).setdefault(subject, {})


@lru_cache(maxsize=1)
def _tables(_types: NamedGraph | None) -> dict[str, dict[Any, Any]]:
    return {}


class TypeIndex:
    """Reads the merged types graph, and a type's full definition from the source that won."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._definitions: dict[Iri, TypeDefinition | None] = remembered(draft, "definitions")

    @property
    def fingerprint(self) -> str:
        return self._draft.fingerprint(TYPES) or ""

    def definition(self, qnode: Iri) -> TypeDefinition | None:
        if qnode not in self._definitions:
            about = self._draft.quads(TYPES, NamedNode(qnode))
            nodes = [quad.object for quad in about if quad.predicate == K.definedBy]
            self._definitions[qnode] = self._read(nodes[0]) if nodes else None  # type: ignore[arg-type]
        return self._definitions[qnode]

    def labels(self, kind: Kind) -> list[TypeLabel]:
        rows = self._draft.select("type-labels", TYPES, kind=[TYPE_CLASSES[kind]])
        return sorted(TypeLabel(Iri(r["type"]), r["name"], r.get("definition", "")) for r in rows)

    def ancestors(self, qnodes: Iterable[Iri]) -> dict[Iri, dict[Iri, int]]:
        """For each type, itself and all above it, with the number of links up to each."""
        wanted, parents = sorted(set(qnodes)), defaultdict(list)
        for row in self._draft.select("type-ancestors", TYPES, type=map(NamedNode, wanted)):
            parents[row["below"]].append(Iri(row["above"]))
        found = {}
        for qnode in wanted:
            found[qnode] = links = {qnode: 0}
            queue = [qnode]
            for below in queue:
                for above in parents[below]:
                    if above not in links:
                        links[above] = links[below] + 1
                        queue.append(above)
        return found

    def children(self, qnode: Iri) -> list[Iri]:
        rows = self._draft.select("type-children", TYPES, type=[NamedNode(qnode)])
        return sorted(Iri(row["child"]) for row in rows)

    def by_roleset(self, rolesets: Iterable[str]) -> dict[str, list[Iri]]:
        return self._keyed(K.roleset, rolesets)

    def by_ldc_type(self, ldc_types: Iterable[str]) -> dict[str, list[Iri]]:
        return self._keyed(K.ldcType, ldc_types)

    def _keyed(self, predicate: NamedNode, keys: Iterable[str]) -> dict[str, list[Iri]]:
        literals, found = map(Literal, set(keys)), defaultdict(list)
        for row in self._draft.select("types-by-key", TYPES, property=[predicate], key=literals):
            found[row["key"]].append(Iri(row["type"]))
        return {key: sorted(qnodes) for key, qnodes in found.items()}

    def _read(self, node: NamedNode) -> TypeDefinition:
        graph = graph_of(Iri(node.value.rpartition("/")[0]))
        quads: list[Quad] = list(self._draft.quads(graph, node))
        for role in [quad.object for quad in quads if quad.predicate == K.typeRole]:
            quads += self._draft.quads(graph, role)  # type: ignore[arg-type]
        return from_rdf(TypeDefinition, node.value, quads)
