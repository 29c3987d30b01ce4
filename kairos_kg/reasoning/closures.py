"""Runs the SHACL rules of `rules/closures` as SPARQL updates, far faster than pySHACL."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import pyoxigraph
from pyoxigraph import NamedNode, Quad

from kairos_kg.model.fingerprints import package_folder
from kairos_kg.model.mapping import Statement
from kairos_kg.model.vocabulary import PREFIXES, RDF, SH, Iri


def rule_file(stratum: str, folder: str = "closures") -> Path:
    return package_folder("kairos_rules") / folder / f"{stratum}.ttl"


@cache
def _update(stratum: str, folder: str) -> str:
    """A stratum's rules as one update. The caller's data holds only nodes that they target."""
    quads = pyoxigraph.parse(path=rule_file(stratum, folder))
    rules = [str(quad.object.value) for quad in quads if quad.predicate == SH.construct]
    return ";\n".join(re.sub(r"\bCONSTRUCT\b", "INSERT", rule, count=1) for rule in rules)


class Scratch:
    """An in-memory graph to reason in."""

    def __init__(self, statements: Iterable[Statement | Quad]) -> None:
        self.store = pyoxigraph.Store()
        self.store.extend(Quad(each[0], each[1], each[2]) for each in statements)

    def copy(self) -> "Scratch":
        return Scratch(self.store)

    def close(self, stratum: str, folder: str = "closures") -> None:
        """Apply a stratum's rules until they add nothing."""
        size = None
        while size != (size := len(self.store)):
            self.store.update(_update(stratum, folder), prefixes=PREFIXES)

    def mark(self, nodes: Iterable[Iri], rdf_class: NamedNode) -> None:
        self.store.extend(Quad(NamedNode(node), RDF.type, rdf_class) for node in nodes)

    def members(self, rdf_class: NamedNode) -> set[Iri]:
        return {
            _iri(quad.subject) for quad in self.store.quads_for_pattern(None, RDF.type, rdf_class)
        }

    def links(self, predicate: NamedNode) -> dict[Iri, list[Iri]]:
        """Each subject's objects, sorted. A subject with none gives an empty list."""
        found = defaultdict(list)
        quads = self.store.quads_for_pattern(None, predicate, None)
        for subject, value in sorted((_iri(quad.subject), _iri(quad.object)) for quad in quads):
            found[subject].append(value)
        return found


def _iri(term: object) -> Iri:
    assert isinstance(term, NamedNode)
    return Iri(term.value)
