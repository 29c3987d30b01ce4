"""The named graphs of a store, and what the catalogue records of each."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated

from kairos_kg.model.errors import StoreError
from kairos_kg.model.mapping import Resource, Statement
from kairos_kg.model.names import ROOT, case_iri, mint
from kairos_kg.model.vocabulary import PROV, Iri, K

FORMAT_VERSION = 1
CATALOGUE = mint(ROOT, "catalogue")
ONTOLOGY = mint(ROOT, "ontology")
TYPES = mint(ROOT, "types")
WEIGHTS = mint(ROOT, "weights")
HABITS = mint(ROOT, "habits")
WITHHELD = "withheld"  # the setting of a document that came in an export without its text
SHAPES = mint(ROOT, "shapes")  # only in exports


class Content(StrEnum):
    ONTOLOGY = "ontology"
    TYPE_SOURCE = "type-source"
    TYPES = "types"
    LIBRARY = "library"
    SCHEMA = "schema"
    EVIDENCE = "evidence"
    TYPING = "typing"
    GRAPH_G = "graph-g"
    LINKING = "linking"
    REFERENCE = "reference"
    CORRECTIONS = "corrections"
    TRUST = "trust"
    ASSESSMENT = "assessment"
    INSTANTIATION = "instantiation"
    INFERRED = "inferred"
    QUESTIONS = "questions"
    FRAMES = "frames"
    CLAIMS = "claims"
    TOPICS = "topics"
    DELIVERED_CLAIMS = "delivered-claims"
    CHANGES = "changes"
    WEIGHTS = "weights"


# All that the stages read besides a case's own graphs.
SHARED = (
    Content.TYPE_SOURCE,
    Content.TYPES,
    Content.LIBRARY,
    Content.SCHEMA,
    Content.REFERENCE,
    Content.WEIGHTS,
)


def case_graph(case: str, content: Content) -> Iri:
    """The graph of a case that holds one kind of content, such as graph G or its inferences."""
    return mint(case_iri(case), "graph", content)


def description_graph(owner: Iri) -> Iri:
    """The graph in which an export of a case, a library or the store describes itself."""
    return mint(owner, "graph", "description")


def graph_of(thing: Iri) -> Iri:
    """The graph that holds a library, a schema or a document's evidence."""
    return Iri(f"{thing}#graph")


def thing_in(graph: Iri) -> Iri:
    return Iri(graph.removesuffix("#graph"))


@dataclass(frozen=True, kw_only=True)
class NamedGraph(Resource):
    """A catalogue entry. `owner` is the case or library that the graph belongs to.

    `fingerprint` covers all that the graph was made from, of which `inputs` are the other graphs.
    `origin` is a path on the user's machine, so it is never exported or served.
    """

    iri: Iri
    content: Content
    fingerprint: str
    name: str = ""
    owner: Iri | None = None
    inputs: Annotated[tuple[Iri, ...], PROV.wasDerivedFrom] = ()
    origin: str = ""
    sequence: int = 0
    settings: Annotated[tuple[str, ...], K.setting] = ()

    def setting(self, key: str) -> list[str]:
        """The values of the settings written as `key=value`."""
        return [each.partition("=")[2] for each in self.settings if each.startswith(f"{key}=")]


def case_entry(
    case: str,
    content: Content,
    stamp: str,
    inputs: Iterable[Iri] = (),
    settings: tuple[str, ...] = (),
    origin: str = "",
) -> NamedGraph:
    """The catalogue entry of a `case_graph`."""
    return NamedGraph(
        iri=case_graph(case, content),
        content=content,
        fingerprint=stamp,
        name=case,
        owner=case_iri(case),
        inputs=tuple(sorted(inputs)),
        origin=origin,
        settings=settings,
    )


@dataclass
class Changes:
    """What one commit does. It is refused if a graph's fingerprint is not the `expected` one.

    With `erase`, no trace of what was dropped or replaced stays on disk.
    """

    written: dict[Iri, tuple[NamedGraph, Collection[Statement]]] = field(default_factory=dict)
    dropped: set[Iri] = field(default_factory=set)
    expected: dict[Iri, str | None] = field(default_factory=dict)
    erase: bool = False


class ConflictError(StoreError):
    """Someone else changed a graph that a commit or a reading rests on. The caller starts again."""

    def __str__(self) -> str:
        return "another command changed the store meanwhile; try again"


def require_known_format(store: object, version: int) -> None:
    if version > FORMAT_VERSION:
        raise StoreError(
            f"{store}: the store has format {version}, and this release reads up to "
            f"{FORMAT_VERSION}; upgrade kairos-kg"
        )


Row = Mapping[str, str]
