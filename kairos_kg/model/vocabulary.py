"""Namespaces. Ours are URNs: they name things, and nothing is ever fetched from them."""

from typing import NewType

from pyoxigraph import NamedNode

Iri = NewType("Iri", str)


class Namespace:
    """`K.child` and `K["child"]` are the term `child` of the namespace `K`."""

    def __init__(self, base: str) -> None:
        self._base = base

    def __getitem__(self, term: str) -> NamedNode:
        return NamedNode(self._base + term)

    def __getattr__(self, term: str) -> NamedNode:
        if term.startswith("_"):
            raise AttributeError(term)
        setattr(self, term, node := self[term])
        return node


PREFIXES = {
    "kairos": "urn:kairos:ontology#",
    "role": "urn:kairos:role#",
    "wd": "http://www.wikidata.org/entity/",
    "dcterms": "http://purl.org/dc/terms/",
    "oa": "http://www.w3.org/ns/oa#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "sem": "http://semanticweb.cs.vu.nl/2009/11/sem/",
    "sh": "http://www.w3.org/ns/shacl#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}

K, ROLE, DCTERMS, PROV, RDF, RDFS, SH, SKOS, XSD = (
    Namespace(PREFIXES[prefix])
    for prefix in ("kairos", "role", "dcterms", "prov", "rdf", "rdfs", "sh", "skos", "xsd")
)
