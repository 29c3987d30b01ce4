"""What schemas and graphs G have in common: types, modality, time, roles and relations."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import lru_cache
from typing import Annotated
from urllib.parse import quote

from pyoxigraph import NamedNode

from kairos_kg.model.mapping import Resource, Statement
from kairos_kg.model.vocabulary import PREFIXES, ROLE, Iri, K

BEFORE = Iri(PREFIXES["wd"] + "Q79030196")
OVERLAPS = Iri(PREFIXES["wd"] + "Q65560376")
CONTAINS = Iri(PREFIXES["wd"] + "P4330")


class Modality(StrEnum):
    NEGATED = "negated"
    IRREALIS = "irrealis"
    GENERIC = "generic"
    HEDGED = "hedged"


@dataclass(frozen=True)
class Typing(Resource):
    """One type of a thing, with the label and definition that its source gave.

    `written` holds a type that is no qnode, such as an LDC type or a placeholder.
    """

    qnode: Iri | None = None
    name: str = ""
    description: str = ""
    written: str = ""
    confidence: float | None = None


@dataclass(frozen=True, kw_only=True)
class Typed(Resource):
    """A named thing with types, any one of which may apply. `id` is its `@id` as written."""

    iri: Iri
    id: str = ""
    name: str = ""
    typings: Annotated[tuple[Typing, ...], K.typing] = ()

    @property
    def qnodes(self) -> tuple[Iri, ...]:
        return tuple(typing.qnode for typing in self.typings if typing.qnode)

    def shortcuts(self, node: NamedNode) -> Iterable[Statement]:
        return [(node, K.type, NamedNode(qnode)) for qnode in self.qnodes]


@dataclass(frozen=True, kw_only=True)
class Relation(Typed):
    """A link between entities, variables, events or steps."""

    subject: Annotated[Iri | None, K.relationSubject] = None
    objects: Annotated[tuple[Iri, ...], K.relationObject] = ()
    modality: tuple[Modality, ...] = ()
    confidence: float | None = None
    former: bool = False
    scope: Iri | None = None
    extras: str = ""


@dataclass(frozen=True)
class TimeBounds:
    """SDF's four bounds, each of which may be unknown, and an ISO 8601 duration."""

    earliest_start: datetime | None = None
    latest_start: datetime | None = None
    earliest_end: datetime | None = None
    latest_end: datetime | None = None
    duration: str = ""


NO_TIME = TimeBounds()
_ROLE = re.compile(r"A(?:RG)?(\d)(?![a-z\d])|A(?:RG)?M[-_]+([a-z]+)", re.IGNORECASE)
_PLACES = {"place", "location"}


@lru_cache(maxsize=65536)
def slot_of(role: str) -> str:
    """One spelling for a role, however a file writes it.

    >>> [slot_of(role) for role in ("A0_pag", "ARG0", "AM-loc--", "AM_loc__location", "Place")]
    ['A0', 'A0', 'loc', 'loc', 'loc']
    """
    if found := _ROLE.match(role.strip()):
        return f"A{found[1]}" if found[1] else found[2].lower()
    name = role.strip().lower()
    return "loc" if name in _PLACES else name


def role_words(role: str) -> str:
    """What a role's name says in plain words: "A1_ppt_thing_eaten" is "thing eaten"."""
    if slot_of(role) == "loc":
        return "place"
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", role).lower().split()
    if _ROLE.match(role.strip()):
        function_tag = len(words) > 1 and len(words[1]) == 3
        return " ".join(word for word in words[1 + function_tag :] if word != "x") or slot_of(role)
    return " ".join(words)


def role_shortcuts(node: NamedNode, fillers: Iterable[tuple[str, Iri]]) -> Iterator[Statement]:
    """`?event role:A0 ?entity` and `?event kairos:participant ?entity`."""
    for role, filler in fillers:
        yield node, K.participant, NamedNode(filler)
        if slot := slot_of(role):
            yield node, ROLE[quote(slot, safe="")], NamedNode(filler)
