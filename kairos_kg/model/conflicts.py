"""Where a case's sources disagree, how far each thing is believed, and the rival hypotheses."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Annotated

from pyoxigraph import NamedNode

from kairos_kg.model.evidence import Span
from kairos_kg.model.instantiation import Instantiation, Match
from kairos_kg.model.mapping import CODECS, Resource, Statement
from kairos_kg.model.names import last_name
from kairos_kg.model.parts import NO_TIME, TimeBounds
from kairos_kg.model.vocabulary import PROV, Iri, K

DEFAULT_TRUST = 0.8
DEFAULT_HYPOTHESES = 5
DEFAULT_SIZE = 12  # events and relations in a hypothesis


class Aspect(StrEnum):
    """What sources disagree about."""

    DENIAL = "denial"  # whether it happened
    AGENT = "agent"  # who or what brought it about
    COUNT = "count"
    PLACE = "place"
    DATE = "date"
    ORDER = "order"
    RELATION = "relation"
    TYPE = "type"


@dataclass(frozen=True, kw_only=True)
class Citation(Resource):
    """A sentence that gives an account, and the words in it that do. A graph file has no spans."""

    document: Annotated[Iri, K.citedDocument]
    date: Annotated[datetime.date | None, K.citedDate] = None
    span: Annotated[Span | None, K.citedSpan] = None
    sentence: Annotated[Span | None, K.citedSentence] = None
    quotation: str = ""
    speaker: Annotated[str, K.citedSpeaker] = ""
    confidence: float = 1.0

    @property
    def place(self) -> str:
        return last_name(self.document) + (f":{self.span}" if self.span else "")


@dataclass(frozen=True, kw_only=True)
class Account(Resource):
    """One side of a conflict, or one stage of a revision. `name` is its answer in words.

    `events` and `relations` are those of graph G that it speaks of, and `fillers` the entities or
    events that give its answer in the role `slot`. Of an order, `earlier` are the events that it
    puts first. `witnesses` counts copies of one story once.
    """

    iri: Iri
    name: str
    citations: Annotated[tuple[Citation, ...], K.citation] = ()
    events: Annotated[tuple[Iri, ...], K.accountEvent] = ()
    relations: Annotated[tuple[Iri, ...], K.accountRelation] = ()
    fillers: Annotated[tuple[Iri, ...], K.accountFiller] = ()
    earlier: Annotated[tuple[Iri, ...], K.accountEarlier] = ()
    slot: Annotated[str, K.accountSlot] = ""
    denies: bool = False
    time: TimeBounds = NO_TIME
    witnesses: int = 0
    belief: float = 0.0

    @cached_property
    def documents(self) -> frozenset[Iri]:
        return frozenset(each.document for each in self.citations)


@dataclass(frozen=True, kw_only=True)
class Conflict(Resource):
    """A question, `name`, to which no two of the `sides` can both be the answer."""

    iri: Iri
    name: str
    aspect: Aspect
    rule: Annotated[Iri, PROV.wasAttributedTo]
    sides: Annotated[tuple[Account, ...], K.side]


@dataclass(frozen=True, kw_only=True)
class Revision(Resource):
    """An answer that later reports changed, such as a rising toll. The oldest stage is first."""

    iri: Iri
    name: str
    aspect: Aspect
    stages: Annotated[tuple[Account, ...], K.revisionStage]


@dataclass(frozen=True, kw_only=True)
class Credence(Resource):
    """How far an event is believed. `weight` is `belief` over what one ordinary source gives."""

    event: Annotated[Iri, K.believedEvent]
    belief: Annotated[float, K.credenceValue]
    weight: Annotated[float, K.beliefWeight]
    witnesses: int

    @property
    def key(self) -> str:
        return "/".join(map(last_name, self.event.split("/")[4:]))

    def shortcuts(self, node: NamedNode) -> Iterable[Statement]:
        return [(NamedNode(self.event), K.belief, CODECS[float][0](self.belief))]


@dataclass(frozen=True, kw_only=True)
class Witness(Resource):
    """A document as a source: the trust put in it, and the document that it is a copy of."""

    document: Annotated[Iri, K.witnessDocument]
    trust: float
    copy_of: Iri | None = None

    @property
    def key(self) -> str:
        return last_name(self.document)


@dataclass(frozen=True, kw_only=True)
class Hypothesis(Resource):
    """Events and relations of graph G as they are if `accounts`, one of a conflict at most, hold.

    `score` is the marginal relevance at which it was given its rank.
    """

    rank: Annotated[int, K.hypothesisRank] = 0
    relevance: Annotated[float, K.hypothesisRelevance] = 0.0
    score: Annotated[float, K.marginalRelevance] = 0.0
    belief: float = 0.0
    hops: int = 0
    accounts: Annotated[tuple[Iri, ...], K.holdsAccount] = ()
    events: Annotated[tuple[Iri, ...], K.holdsEvent] = ()
    relations: Annotated[tuple[Iri, ...], K.holdsRelation] = ()


@dataclass(frozen=True, kw_only=True)
class Assessment(Resource):
    """`hypotheses` are those that the conflicts give rise to when no information need is stated."""

    iri: Iri
    case: Iri
    conflicts: Annotated[tuple[Conflict, ...], K.conflict] = ()
    revisions: Annotated[tuple[Revision, ...], K.revision] = ()
    credences: Annotated[tuple[Credence, ...], K.credence] = ()
    witnesses: Annotated[tuple[Witness, ...], K.witness] = ()
    hypotheses: Annotated[tuple[Hypothesis, ...], K.hypothesis] = ()

    @cached_property
    def beliefs(self) -> dict[Iri, Credence]:
        return {each.event: each for each in self.credences}

    @cached_property
    def sides(self) -> dict[Iri, tuple[Conflict, Account]]:
        return {side.iri: (each, side) for each in self.conflicts for side in each.sides}

    def weighed(self, instantiation: Instantiation) -> Instantiation:
        """Doubt in an event scales its match's confidence down, and corroboration its odds up."""

        def own(match: Match) -> Match:
            if not (known := self.beliefs.get(match.event)) or known.weight == 1:
                return match
            weight, sure = known.weight, match.confidence
            sure = sure * weight / (1 + sure * max(weight - 1, 0))
            confidence = match.confidence if match.pinned else round(sure, 3)
            return replace(match, weight=weight, confidence=confidence)

        return replace(instantiation, matches=tuple(map(own, instantiation.matches)))


@dataclass(frozen=True)
class TrustSetting(Resource):
    """`pattern` is a document's name, or a shell pattern for names such as `blogs/*`."""

    pattern: Annotated[str, K.namePattern]
    trust: Annotated[float, K.trustSet]

    def covers(self, document: str) -> bool:
        return document == self.pattern or fnmatchcase(document, self.pattern)


@dataclass(frozen=True, kw_only=True)
class Trusts(Resource):
    """What the analyst has said of a case's sources, oldest first."""

    iri: Iri
    settings: Annotated[tuple[TrustSetting, ...], K.trustSetting] = ()

    def of(self, document: str) -> float:
        """A document's own name overrules any pattern, and a later pattern an earlier one."""
        covering = [each for each in reversed(self.settings) if each.covers(document)]
        covering.sort(key=lambda each: each.pattern != document)
        return covering[0].trust if covering else DEFAULT_TRUST
