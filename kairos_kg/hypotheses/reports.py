"""A report is one source's answer to one question about one occurrence.

The values are what the rules of `rules/conflicts` read: a field `at_least` is `kairos:atLeast`.
"""

import datetime
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from kairos_kg.hypotheses.lexicon import Concept, content_of
from kairos_kg.hypotheses.parties import Party
from kairos_kg.hypotheses.settings import Moment, Site
from kairos_kg.model.conflicts import Aspect, Citation
from kairos_kg.model.mapping import Resource
from kairos_kg.model.vocabulary import Iri


@dataclass(frozen=True, kw_only=True)
class Figure(Resource):
    """A `revised` one says that it replaces another, and a `disputing` one that it rivals it."""

    at_least: float | None = None
    at_most: float | None = None
    approximate: bool = False
    measured: bool = False
    reported_day: int | None = None
    grows: bool = False
    drifts: bool = False
    revised: bool = False
    disputing: bool = False


@dataclass(frozen=True, kw_only=True)
class Culprit(Resource):
    """An `actor` is a person, a group or a state; anything else is a cause.

    One that is `cleared` is said not to be to blame. `violent` is true of the author of an attack,
    and `anyone` of words such as "gunmen", which fit whoever it was.
    """

    actor: bool = False
    person: bool = False
    proper_name: tuple[str, ...] = ()
    acronym: bool = False
    group: tuple[str, ...] = ()
    nation: tuple[str, ...] = ()
    word: tuple[str, ...] = ()
    hostile: bool = False
    official: bool = False
    violent: bool = False
    cleared: bool = False
    anyone: bool = False
    country: bool = False
    phrase: str = ""


@dataclass(frozen=True)
class Naming(Resource):
    """A culprit of no known kind, by every word, name, group and nation that it goes by."""

    proper_name: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Stance(Resource):
    """A `provisional` denial says "not yet". A `passing` one is of a state that may change."""

    denies: bool
    provisional: bool = False
    passing: bool = False
    reported_day: int | None = None
    last_day: int | None = None


@dataclass(frozen=True, kw_only=True)
class Succession(Resource):
    """Which of a topic's two events came first, by a source's own word or by their `dated` days."""

    forward: bool
    dated: bool = False


@dataclass(frozen=True, kw_only=True)
class Tie(Resource):
    """The object of a relation, or with `reflexive` the fact that it is the subject itself."""

    property: Iri
    proper_name: tuple[str, ...] = ()
    denies: bool = False
    inverse: bool = False
    reflexive: bool = False
    phrase: str = ""


@dataclass(frozen=True)
class Sort(Resource):
    """A type of an entity, and all the types above it."""

    falls_under: tuple[Iri, ...]


Value = Figure | Culprit | Naming | Site | Moment | Stance | Succession | Tie | Sort


@dataclass(frozen=True, kw_only=True)
class Topic:
    """What a report is about. `event` is its event in graph G, and `subject` whom it befell.

    `another` marks "a second blast", and `aside` a sentence about other incidents. An order has its
    other event in `then`. `nearby` are the tallies that a figure's sentence speaks of.
    `strict` is for a graph file, whose events are one only if their ids are.
    """

    concept: Concept
    event: Iri | None = None
    subject: Party | None = None
    agent: Party | None = None
    site: Site | None = None
    moment: Moment | None = None
    then: "Topic | None" = None
    unit: str = ""
    nearby: frozenset[str] = frozenset()
    reported: datetime.date | None = None
    lead: bool = False
    deep: bool = False
    another: bool = False
    aside: bool = False
    planned: bool = False
    blamed: bool = False
    contrasted: bool = False
    strict: bool = False
    verb: str = ""
    signature: bytes = field(default=b"", compare=False)
    clause: str = field(default="", compare=False)

    @cached_property
    def words(self) -> frozenset[str]:
        return content_of(self.clause)


class Voice(NamedTuple):
    """A document in its own words, or someone whom it quotes."""

    document: Iri
    speaker: frozenset[str] | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Report:
    """`words` give the value to a reader, and `fillers` are the nodes of graph G that they name.

    One that is put together from several sentences cites the others in `also`.
    """

    aspect: Aspect
    topic: Topic
    value: Value
    words: str
    citation: Citation
    voice: Voice
    fillers: tuple[Iri, ...] = ()
    relation: Iri | None = None
    also: tuple[Citation, ...] = ()
