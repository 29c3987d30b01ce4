"""What another team's extractor found, as AIF and mention lines both give it."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from kairos_kg.model.claims import DeliveredClaim
from kairos_kg.model.evidence import Document, LinkKind, Span
from kairos_kg.model.names import type_iri
from kairos_kg.model.parts import BEFORE, CONTAINS, NO_TIME, OVERLAPS, Modality, TimeBounds
from kairos_kg.model.types import Kind

LINK_TYPES = {
    LinkKind.BEFORE: BEFORE,
    LinkKind.SUBEVENT: CONTAINS,
    LinkKind.OVERLAPS: OVERLAPS,
    LinkKind.CAUSES: type_iri("P1542"),
}


class Place(NamedTuple):
    """Characters of the text that the sender calls `source`, or a `fragment` of a media file."""

    source: str
    span: Span
    fragment: str = ""

    def __str__(self) -> str:
        return f"{self.source}#{self.fragment}" if self.fragment else f"{self.source}:{self.span}"


@dataclass(frozen=True)
class Filling:
    """`filler` is the id of another thing of the same delivery."""

    role: str
    filler: str
    confidence: float | None = None
    modality: tuple[Modality, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Thing:
    """An event, entity or relation, with all its mentions. `types` are as written, best first.

    A relation's first filling is its subject.
    """

    id: str
    kind: Kind
    names: tuple[str, ...] = ()
    description: str = ""
    types: tuple[str, ...] = ()
    modality: tuple[Modality, ...] = ()
    confidence: float | None = None
    time: TimeBounds = NO_TIME
    places: tuple[Place, ...] = ()
    fillings: tuple[Filling, ...] = ()


@dataclass(frozen=True)
class Delivery:
    """One system's findings in one file. `unused` counts what could not be read, by what it is.

    `sources` are all the documents that it speaks of, and `texts` those that came with it.
    """

    path: Path
    system: str
    things: tuple[Thing, ...]
    sources: tuple[str, ...]
    texts: tuple[Document, ...] = ()
    unused: Counter[str] = field(default_factory=Counter)
    claims: tuple[DeliveredClaim, ...] = ()
