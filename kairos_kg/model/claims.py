"""Who claims what, as claim frames, and how the claims bear on one another."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from pyoxigraph import NamedNode

from kairos_kg.model.evidence import Span
from kairos_kg.model.mapping import Resource, Statement
from kairos_kg.model.parts import NO_TIME, TimeBounds
from kairos_kg.model.vocabulary import Iri, K

UNNAMED = "unnamed source"


class Epistemic(StrEnum):
    """What the claimer holds of the claim's template, with its X filled in."""

    TRUE_CERTAIN = "true-certain"
    TRUE_UNCERTAIN = "true-uncertain"
    FALSE_CERTAIN = "false-certain"
    FALSE_UNCERTAIN = "false-uncertain"
    UNKNOWN = "unknown"

    @property
    def opposite(self) -> "Epistemic":
        side, _, certainty = self.partition("-")
        return (
            Epistemic(f"{'false' if side == 'true' else 'true'}-{certainty}") if certainty else self
        )


class Sentiment(StrEnum):
    POSITIVE = "positive"
    NEGATIVE = "negative"
    MIXED = "mixed"
    NEUTRAL_UNKNOWN = "neutral-unknown"


class Bearing(StrEnum):
    """Only `SUPPORTS` has a direction: from the claim that entails to the one entailed."""

    IDENTICAL = "identical"
    SUPPORTS = "supports"
    REFUTES = "refutes"
    RELATED = "related"


@dataclass(frozen=True)
class ClaimComponent(Resource):
    """Someone or something in a frame. `words` are what the text calls it there, such as "he".

    `identity` is a qnode or another shared IRI, and `types` are qnodes, the finest first.
    """

    name: str
    words: Annotated[str, K.componentWords] = ""
    entity: Annotated[Iri | None, K.componentEntity] = None
    identity: Annotated[str, K.componentIdentity] = ""
    types: Annotated[tuple[str, ...], K.componentType] = ()


@dataclass(frozen=True, kw_only=True)
class Claim(Resource):
    """`statement` is what is claimed or, if `denied`, what is said not to be so.

    It is in English, with pronouns resolved, and `quotation` is the source's own sentence, at
    `span`. A statement put into English word for word has its `language`, and one that came from
    another system has that `system`.
    """

    iri: Iri
    id: str
    document: Annotated[str, K.claimDocument]
    span: Annotated[Span | None, K.claimSpan] = None
    quotation: Annotated[str, K.claimQuotation] = ""
    statement: Annotated[str, K.claimStatement]
    language: Annotated[str, K.glossedFrom] = ""
    denied: Annotated[bool, K.statementDenied] = False
    claimer: ClaimComponent
    affiliations: Annotated[tuple[ClaimComponent, ...], K.claimerAffiliation] = ()
    relayed_by: ClaimComponent | None = None
    topic: Annotated[str, K.claimTopic] = ""
    subtopic: Annotated[str, K.claimSubtopic] = ""
    template: Annotated[str, K.claimTemplate] = ""
    x: Annotated[tuple[ClaimComponent, ...], K.xVariable] = ()
    epistemic: Epistemic = Epistemic.UNKNOWN
    sentiment: Sentiment = Sentiment.NEUTRAL_UNKNOWN
    time: TimeBounds = NO_TIME
    place: Annotated[ClaimComponent | None, K.claimLocation] = None
    medium: Annotated[ClaimComponent | None, K.claimMedium] = None
    events: Annotated[tuple[Iri, ...], K.claimedEvent] = ()
    system: Annotated[str, K.claimSystem] = ""

    @property
    def verb(self) -> str:
        """What the claimer did with the statement."""
        if self.denied:
            return "doubted" if self.epistemic.endswith("uncertain") else "denied"
        return "left open" if self.epistemic is Epistemic.UNKNOWN else "said"


@dataclass(frozen=True)
class ClaimLink(Resource):
    """One that another system gave has no confidence."""

    source: Annotated[Iri, K.fromClaim]
    bearing: Bearing
    target: Annotated[Iri, K.toClaim]
    confidence: float | None = None

    @property
    def directions(self) -> list[tuple[Iri, Iri]]:
        both = [(self.source, self.target), (self.target, self.source)]
        return both[:1] if self.bearing is Bearing.SUPPORTS else both

    def shortcuts(self, node: NamedNode) -> Iterable[Statement]:
        link = K[f"{self.bearing}Claim"]
        return [(NamedNode(one), link, NamedNode(other)) for one, other in self.directions]


@dataclass(frozen=True, kw_only=True)
class Claims(Resource):
    iri: Iri
    case: Annotated[Iri, K.claimsOf]
    claims: Annotated[tuple[Claim, ...], K.claim] = ()
    links: Annotated[tuple[ClaimLink, ...], K.claimLink] = ()


@dataclass(frozen=True, kw_only=True)
class DeliveredClaim(Claim):
    """A frame as another system sent it, which names its events and other claims in its own way.

    `semantics` are its events' ids, and their places as "source:start-end". Each of `bearings` is
    what another claim does to this one, and that claim's id, as in "refutes claim-7".
    """

    semantics: Annotated[tuple[str, ...], K.deliveredEvent] = ()
    bearings: Annotated[tuple[str, ...], K.deliveredBearing] = ()


@dataclass(frozen=True, kw_only=True)
class DeliveredClaims(Resource):
    iri: Iri
    claims: Annotated[tuple[DeliveredClaim, ...], K.deliveredClaim] = ()


@dataclass(frozen=True)
class Topic(Resource):
    """One of a user's templates, which has an X, and the topic that it stands under."""

    name: str
    template: Annotated[str, K.topicTemplate]


@dataclass(frozen=True, kw_only=True)
class Topics(Resource):
    iri: Iri
    topics: Annotated[tuple[Topic, ...], K.userTopic] = ()
