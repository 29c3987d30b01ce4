"""Reads a team's OWL ontology as types: its named classes, and the roles that properties give them.

A class takes the kind of the nearest class above it that is a built-in type, or is called an event
or an entity. With no such clue, it is an event if it has roles.
"""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Triple, serialize

from kairos_kg.formats.schema_turtle import parse_rdf
from kairos_kg.formats.xpo import read_types
from kairos_kg.model.errors import InputError
from kairos_kg.model.fingerprints import package_folder
from kairos_kg.model.names import type_iri
from kairos_kg.model.progress import warn
from kairos_kg.model.tree import reachable
from kairos_kg.model.types import Kind, TypeDefinition, TypeRole
from kairos_kg.model.vocabulary import DCTERMS, PREFIXES, RDF, RDFS, SKOS, Iri, K, Namespace

OWL = Namespace(PREFIXES["owl"])
OWL_SUFFIXES = (".owl", ".rdf", ".ttl", ".nt")
_XML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:[?!]|[\w.-]+(?::[\w.-]+)?\s)")
_OWL_XML = re.compile(rb"<(?:owl:)?Ontology\b[^>]*\bontologyIRI=")
_MULTIPLYING_ENTITY = re.compile(rb"<!ENTITY[^>&]*+&[^>&]*+&")
_KIND_WORDS = {
    **dict.fromkeys(("event", "occurrence", "occurrent"), Kind.EVENT),
    **dict.fromkeys(("actor", "agent", "continuant", "entity", "object", "place"), Kind.ENTITY),
}
_ABOVE = (RDFS.subClassOf, OWL.equivalentClass)
_TO_CLASS = {*_ABOVE, RDFS.domain, RDFS.range, OWL.someValuesFrom, OWL.allValuesFrom, OWL.onClass}
_STRUCTURE = {
    *(OWL.onProperty, OWL.unionOf, OWL.intersectionOf, RDF.first, RDF.rest),
    *(OWL[term] for term in ("cardinality", "minCardinality", "maxCardinality")),
    *(OWL[f"{bound}ualifiedCardinality"] for bound in ("q", "minQ", "maxQ")),
}
Roles = dict[str, dict[str, set[str]]]


def read_owl(data: bytes, file: str | Path) -> list[TypeDefinition]:
    """RDF/XML, Turtle or N-Triples."""
    quads = owl_quads(data, file)
    if _declared(quads, K.Schema):
        raise InputError(file, "holds a schema; `kairos schemas convert` makes SDF of it, to load")
    if imports := sorted(str(quad.object) for quad in quads if quad.predicate == OWL.imports):
        warn(f"{file}: imports are not fetched; load these yourself: {', '.join(imports)}")
    texts, classes = _Texts(quads), _declared(quads, OWL.Class, RDFS.Class)
    classes |= {q.subject for q in quads if q.predicate == RDFS.subClassOf} - {OWL.Thing}
    # A bare declaration of a Wikidata class must not replace what is known of it.
    own = sorted(
        node.value
        for node in classes
        if isinstance(node, NamedNode) and ("wikidata.org/" not in node.value or texts.label(node))
    )
    if not own:
        raise InputError(file, "declares no owl:Class or rdfs:Class, and so no types")
    try:
        links, roles = _axioms(_for_owlready(quads, classes), texts)
    except RecursionError as error:
        raise InputError(
            file, "has classes nested hundreds deep, or defined by themselves"
        ) from error
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(file, f"is not well-formed OWL: {error}") from error
    kinds = _Kinds(links, roles, texts)
    return [_definition(iri, links, roles, texts, kinds) for iri in own]


class _Texts:
    """Labels and definitions, in English where there is a choice."""

    def __init__(self, quads: list[Quad]) -> None:
        self._said: dict[tuple[Any, NamedNode], list[Literal]] = defaultdict(list)
        for quad in quads:
            if isinstance(quad.object, Literal):
                self._said[quad.subject, quad.predicate].append(quad.object)

    def all(self, node: NamedNode, *predicates: NamedNode) -> list[str]:
        found = (
            (not (text.language or "en").startswith("en"), rank, " ".join(text.value.split()))
            for rank, predicate in enumerate(predicates)
            for text in self._said.get((node, predicate), ())
        )
        return [text for *_, text in sorted(found)]

    def label(self, node: NamedNode) -> str:
        return next(iter(self.all(node, SKOS.prefLabel, RDFS.label)), "")

    def name(self, iri: str) -> str:
        local = re.split("[#/:]", iri.rstrip("#/"))[-1]
        return self.label(NamedNode(iri)) or re.sub(r"(?<=[a-z])(?=[A-Z])", " ", local).lower()


class _Kinds:
    def __init__(self, links: dict[str, list[str]], roles: Roles, texts: _Texts) -> None:
        builtin = package_folder("kairos_ontology") / "types.json"
        definitions = reversed(read_types(builtin.read_bytes(), builtin))
        self._known: dict[Iri, Kind] = {each.qnode: each.kind for each in definitions}
        self._links, self._roles, self._texts = links, roles, texts

    def of(self, iri: str) -> Kind:
        above = reachable([iri], self._links)
        for each in above:
            word = self._texts.name(each).lower()
            if kind := self._known.get(type_iri(each)) or _KIND_WORDS.get(word):
                return kind
        return Kind.EVENT if any(self._roles.get(each) for each in above) else Kind.ENTITY


def _definition(
    iri: str, links: dict[str, list[str]], roles: Roles, texts: _Texts, kinds: _Kinds
) -> TypeDefinition:
    node, kind, held = NamedNode(iri), kinds.of(iri), dict[str, set[str]]()
    for above in reversed(reachable([iri], links) if kind is not Kind.ENTITY else []):
        held |= roles.get(above, {})
    descriptions = texts.all(node, SKOS.definition, DCTERMS.description, RDFS.comment)
    return TypeDefinition(
        qnode=type_iri(iri),
        kind=kind,
        name=texts.name(iri),
        description=next(iter(descriptions), ""),
        parents=tuple(sorted(set(map(type_iri, links.get(iri, ()))))),
        rolesets=tuple(texts.all(node, K.roleset)),
        roles=tuple(
            TypeRole(
                name=name,
                constraints=tuple(sorted(map(type_iri, fillers))),
                takes_events=any(kinds.of(filler) is Kind.EVENT for filler in fillers),
            )
            for name, fillers in sorted(held.items())
        ),
    )


def owl_quads(data: bytes, file: str | Path) -> list[Quad]:
    if not _XML.match(data):
        return parse_rdf(data, file, RdfFormat.TURTLE)
    if _OWL_XML.search(data[:4096]):
        raise InputError(file, "is OWL/XML; save the ontology as RDF/XML or Turtle")
    if _MULTIPLYING_ENTITY.search(data):
        raise InputError(file, "defines an XML entity by several others; save it as Turtle")
    return parse_rdf(data, file, RdfFormat.RDF_XML)


def _declared(quads: list[Quad], *kinds: NamedNode) -> set[Any]:
    return {quad.subject for quad in quads if quad.predicate == RDF.type and quad.object in kinds}


def _for_owlready(quads: list[Quad], classes: set[Any]) -> list[Triple]:
    """Only the class axioms, with all that they name declared.

    owlready2 downloads what a file imports, and runs the Python modules that it names.
    """
    axioms = [q.triple for q in quads if q.predicate in _TO_CLASS or q.predicate in _STRUCTURE]
    named = {t.object for t in axioms if t.predicate in _TO_CLASS or t.predicate == RDF.first}
    properties = {t.subject for t in axioms if t.predicate == RDFS.domain}
    properties |= {t.object for t in axioms if t.predicate == OWL.onProperty}  # type: ignore[misc]
    of_data = _declared(quads, OWL.DatatypeProperty, OWL.AnnotationProperty)
    of_data |= {t.subject for t in axioms if t.predicate == RDFS.range and _is_datatype(t.object)}
    declarations: dict[NamedNode, set[Any]] = {
        OWL.Class: {n for n in classes | named if not _is_datatype(n)} - properties - {OWL.Thing},
        OWL.ObjectProperty: properties - of_data,
        OWL.DatatypeProperty: properties & of_data,
    }
    axioms += [
        Triple(node, RDF.type, kind)
        for kind, nodes in declarations.items()
        for node in sorted((node for node in nodes if isinstance(node, NamedNode)), key=str)
    ]
    restrictions = [t.subject for t in axioms if t.predicate == OWL.onProperty]
    return axioms + [Triple(node, RDF.type, OWL.Restriction) for node in restrictions]


def _is_datatype(term: Any) -> bool:
    return str(term).startswith((f"<{PREFIXES['xsd']}", f"<{PREFIXES['rdf']}", str(RDFS.Literal)))


def _axioms(triples: list[Triple], texts: _Texts) -> tuple[dict[str, list[str]], Roles]:
    """Each class's parents, and its own roles with the classes that may fill them."""
    import owlready2

    world, text = owlready2.World(), serialize(triples, format=RdfFormat.N_TRIPLES) or b""
    world.get_ontology("urn:kairos:team#").load(fileobj=io.BytesIO(text), format="ntriples")
    links: dict[str, list[str]] = defaultdict(list)
    roles: Roles = defaultdict(dict)

    def parts(expression: Any, *joints: Any) -> Iterator[Any]:
        if isinstance(expression, joints):
            yield from (part for each in expression.Classes for part in parts(each, *joints))
        elif expression is not owlready2.Thing:
            yield expression

    def members(expressions: Any) -> set[str]:
        found = (p for each in expressions for p in parts(each, owlready2.And, owlready2.Or))
        return {each.iri for each in found if isinstance(each, owlready2.ThingClass)}

    for prop in world.object_properties():
        for iri in members(prop.domain):
            roles[iri][texts.name(prop.iri)] = members(prop.range)
    for cls in world.classes():
        for above in (p for e in (*cls.is_a, *cls.equivalent_to) for p in parts(e, owlready2.And)):
            prop = above.property if isinstance(above, owlready2.Restriction) else None
            if isinstance(above, owlready2.ThingClass):
                links[cls.iri].append(above.iri)
            elif isinstance(prop, owlready2.ObjectPropertyClass):
                fillers = members([above.value]) or members(prop.range)
                roles[cls.iri][texts.name(prop.iri)] = fillers
    world.close()
    return links, roles
