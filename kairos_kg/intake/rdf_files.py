"""Tells by its content what an RDF file holds."""

from enum import Enum
from pathlib import Path

from pyoxigraph import NamedNode

from kairos_kg.formats.aif import aif_term
from kairos_kg.formats.rdf import SYNTAXES, read_quads
from kairos_kg.model.names import ROOT
from kairos_kg.model.vocabulary import PREFIXES, RDF, K

_AIF_CLASSES = ("Event", "Entity", "Relation", "SameAsCluster", "System", "Claim")
_CONTEXT_WITHIN = 4096


class Holding(Enum):
    EXPORT = "an export of kairos-kg"
    AIF = "AIF"
    SCHEMA = "a schema in Turtle"
    TYPES = "an ontology or other RDF"


def rdf_holding(path: Path) -> Holding | None:
    """None for a file that is not RDF. SDF is JSON-LD in name only, and is not read as such."""
    suffix, holding = path.suffix.lower(), Holding.TYPES
    if suffix not in SYNTAXES or (suffix == ".jsonld" and not _has_our_context(path)):
        return None
    for quad in read_quads(path):
        if quad.predicate == RDF.type and isinstance(quad.object, NamedNode):
            if quad.object in (K.Case, K.Library, K.Document) or _is_ours(quad.graph_name):
                return Holding.EXPORT
            if aif_term(quad.object.value) in _AIF_CLASSES:
                return Holding.AIF
            if quad.object == K.Schema:
                holding = Holding.SCHEMA
    return holding


def _is_ours(graph: object) -> bool:
    return isinstance(graph, NamedNode) and graph.value.startswith(f"{ROOT}/")


def _has_our_context(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            start = file.read(_CONTEXT_WITHIN)
    except OSError:  # reading it as SDF will name the cause
        return False
    return b'"@vocab"' in start and PREFIXES["kairos"].encode() in start
