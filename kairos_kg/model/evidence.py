"""What an extractor finds in one document. It depends on that document and the model alone.

Mentions refer to one another by span. No two mentions of one kind share a span.
"""

import datetime
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, NamedTuple

from pyoxigraph import Literal, NamedNode

from kairos_kg.model.mapping import CODECS, Resource, Statement
from kairos_kg.model.media import Box, Locator
from kairos_kg.model.names import case_of_document
from kairos_kg.model.parts import NO_TIME, Modality, TimeBounds, Typing
from kairos_kg.model.properties import Duration, ProtoRole
from kairos_kg.model.vocabulary import DCTERMS, Iri, K, Namespace

OA = Namespace("http://www.w3.org/ns/oa#")


class Span(NamedTuple):
    """Characters `start` up to but not including `end` of a document's text."""

    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.start}-{self.end}"

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def of(self, text: str) -> str:
        return text[self.start : self.end]


def place_of(provenance: str) -> tuple[str, Span] | None:
    """The document and the offsets in a provenance, if it is of our own form.

    >>> place_of("day-1.txt:10-14"), place_of("p7")
    (('day-1.txt', Span(start=10, end=14)), None)
    """
    found = re.fullmatch(r"(.+):([0-9]{1,10}-[0-9]{1,10})", provenance, re.DOTALL)
    return (found[1], _read_span(found[2])) if found else None


@dataclass(frozen=True, kw_only=True)
class Document:
    """`name` is relative to the folder that the user gave. `media_type` is the original file's.

    `extent` is the whole of a picture, or of a video's frame.
    """

    name: str
    text: str
    media_type: str = "text/plain"
    title: Annotated[str, DCTERMS.title] = ""
    date: Annotated[datetime.date | None, DCTERMS.date] = None
    language: Annotated[str, DCTERMS.language] = ""
    extent: Annotated[Box | None, K.pictureBox] = None


class Form(StrEnum):
    NAME = "name"
    NOMINAL = "nominal"
    PRONOUN = "pronoun"


@dataclass(frozen=True)
class Quantity:
    """How many: "12" is 12 to 12, "at least 12" is 12 to None, "dozens" is 24 to 99."""

    at_least: float | None = None
    at_most: float | None = None
    approximate: bool = False
    unit: str = ""


@dataclass(frozen=True, kw_only=True)
class Mention(Resource):
    """Words of a document that name an entity, a time or an event."""

    span: Span
    locator: Locator | None = None

    @property
    def key(self) -> str:
        return str(self.span)

    def iri_in(self, document: str) -> Iri:
        kind = type(self).__name__
        return Iri(f"{document}/{kind[0].lower()}{kind[1:]}/{self.span}")


@dataclass(frozen=True, kw_only=True)
class EntityMention(Mention):
    """Mentions with one `chain` number corefer. `typings` go from coarse to fine."""

    head: Annotated[Span, K.headSpan]
    form: Form
    chain: int
    typings: Annotated[tuple[Typing, ...], K.typing] = ()
    quantity: Quantity | None = None
    confidence: float = 1.0


@dataclass(frozen=True, kw_only=True)
class TimeMention(Mention):
    """`value` is a TIMEX3 value, such as 2019-03 or P3D; empty if it cannot be resolved."""

    value: Annotated[str, K.timeValue] = ""
    time: TimeBounds = NO_TIME


@dataclass(frozen=True, kw_only=True)
class ArgumentMention(Resource):
    """`name` is a PropBank label such as ARG0 or ARGM-LOC, or an annotation's own role name.

    `span` is the whole phrase; `filler` is the entity, event or time mention that it stands for.
    One that the trigger's own clause does not state is `inferred` from the context.
    """

    name: str
    span: Span
    filler: Annotated[Span | None, K.fillerSpan] = None
    inferred: Annotated[bool, K.unstated] = False
    confidence: float = 1.0
    proto_role: ProtoRole | None = None


@dataclass(frozen=True, kw_only=True)
class EventMention(Mention):
    """`span` is the trigger; a split trigger ("call … off") has its other pieces in `parts`.

    `factuality` runs from -1 (did not happen) to 1 (happened). `signature` is an int8 vector:
    mentions of one event point the same way. `label` is the type that an annotation gave.
    `category` is the first two levels of the LDC type that the extractor would give, as in
    "Life.Die", with its probability. `rule` names the visual rule that inferred it, if one did.
    """

    sentence: Annotated[Span, K.sentenceSpan]
    parts: Annotated[tuple[Span, ...], K.partSpan] = ()
    lemma: str = ""
    roleset: str = ""
    label: Annotated[str, K.annotatedType] = ""
    category: str = ""
    category_confidence: float = 0.0
    confidence: float = 1.0
    modality: tuple[Modality, ...] = ()
    factuality: float = 1.0
    salience: float = 1.0
    genericity: float | None = None
    likely_duration: Duration | None = None
    arguments: Annotated[tuple[ArgumentMention, ...], K.argumentMention] = ()
    time: TimeBounds = NO_TIME
    signature: bytes = b""
    rule: Annotated[str, K.visualRule] = ""


@dataclass(frozen=True, kw_only=True)
class RelationMention(Resource):
    """The words at `span` say that a Wikidata property holds between two entity mentions."""

    span: Span
    kind: Annotated[Iri, K.statedProperty]
    subject: Annotated[Span, K.subjectSpan]
    object: Annotated[Span, K.objectSpan]
    former: bool = False
    modality: tuple[Modality, ...] = ()
    confidence: float = 1.0


@dataclass(frozen=True, kw_only=True)
class Passage(Resource):
    """A line of a media file's text, and where in the file it comes from.

    `signature` is an int8 vector of the picture or the face that the line is about.
    """

    span: Span
    locator: Locator
    speaker: str = ""
    confidence: float = 1.0
    signature: Annotated[bytes, K.pictureSignature] = b""

    @property
    def key(self) -> str:
        return str(self.span)


class Gloss(NamedTuple):
    """What a word or a phrase of another language says in English; for a name, its spelling."""

    span: Span
    english: str


class LinkKind(StrEnum):
    BEFORE = "before"  # the source starts earlier
    OVERLAPS = "overlaps"
    CAUSES = "causes"
    SUBEVENT = "subevent"  # the source is the parent
    SAME = "same"  # an annotation says that they corefer


class Link(NamedTuple):
    """A relation between two event mentions of one document."""

    kind: LinkKind
    source: Span
    target: Span
    confidence: float = 1.0


def _read_link(text: str) -> Link:
    kind, source, target, confidence = text.split()
    return Link(LinkKind(kind), _read_span(source), _read_span(target), float(confidence))


def _read_gloss(text: str) -> Gloss:
    span, _, english = text.partition(" ")
    return Gloss(_read_span(span), english)


def _read_span(text: str) -> Span:
    return Span(*map(int, text.split("-")))


# A sentence has dozens of spans and links. Each is one literal, where a node would take four
# triples or more, and shortcuts give analysts the same facts in a form that they can query.
CODECS[Span] = lambda span: Literal(str(span)), _read_span
CODECS[Link] = lambda link: Literal(" ".join(map(str, link))), _read_link
CODECS[Gloss] = lambda gloss: Literal(f"{gloss.span} {gloss.english}"), _read_gloss
_LINKED = {
    LinkKind.BEFORE: K.toldBefore,
    LinkKind.OVERLAPS: K.toldOverlapping,
    LinkKind.CAUSES: K.toldCausing,
    LinkKind.SUBEVENT: K.toldContaining,
    LinkKind.SAME: K.toldSameAs,
}


@dataclass(frozen=True, kw_only=True)
class Evidence(Resource):
    """It is stored as the document itself. `glosses` are in text order and do not overlap."""

    document: Document
    sentences: Annotated[tuple[Span, ...], K.sentenceSpan] = ()
    events: Annotated[tuple[EventMention, ...], K.eventMention] = ()
    entities: Annotated[tuple[EntityMention, ...], K.entityMention] = ()
    times: Annotated[tuple[TimeMention, ...], K.timeMention] = ()
    links: Annotated[tuple[Link, ...], K.link] = ()
    relations: Annotated[tuple[RelationMention, ...], K.relationMention] = ()
    passages: Annotated[tuple[Passage, ...], K.passage] = ()
    glosses: Annotated[tuple[Gloss, ...], K.gloss] = ()

    @property
    def rdf_class(self) -> NamedNode:
        return K.Document

    def english(self, span: Span) -> str:
        """The text of a span on one line, with each word that has a gloss replaced by that."""
        text, pieces, done = self.document.text, list[str](), span.start
        first = bisect_right(self.glosses, span.start, key=lambda gloss: gloss.span.end)
        last = bisect_left(self.glosses, span.end, key=lambda gloss: gloss.span.start)
        for (start, end), english in self.glosses[first:last]:
            pieces += text[done:start], english
            done = end
        return " ".join("".join([*pieces, text[done : span.end]]).split())

    @property
    def english_title(self) -> str:
        title = self.document.title
        start = self.document.text.find(title) if self.glosses else -1
        return title if start < 0 else self.english(Span(start, start + len(title)))

    def shortcuts(self, node: NamedNode) -> Iterator[Statement]:
        """To the case, and from a mention to its offsets, words, sentence and other mentions."""
        text = self.document.text
        if case := case_of_document(node.value):
            yield node, K.case, NamedNode(case)
        spans = sorted({*self.sentences, *(event.sentence for event in self.events)})
        starts = [span.start for span in spans]
        sentences = [NamedNode(f"{node.value}/sentence/{span}") for span in spans]
        for sentence, span in zip(sentences, spans, strict=True):
            yield sentence, OA.exact, Literal(span.of(text))
            yield sentence, DCTERMS.isPartOf, node
        # Where mentions share a span, an argument means the last of these kinds.
        named: dict[Span | None, NamedNode] = {}
        for mention in (*self.times, *self.events, *self.entities):
            named[mention.span] = own = NamedNode(mention.iri_in(node.value))
            yield own, OA.start, Literal(mention.span.start)
            yield own, OA.end, Literal(mention.span.end)
            yield own, OA.exact, Literal(mention.span.of(text))
            place = bisect_right(starts, mention.span.start)
            if place and mention.span.start < spans[place - 1].end:
                yield own, K.sentence, sentences[place - 1]
        for event in self.events:
            for position, argument in enumerate(event.arguments, 1):
                if filler := named.get(argument.filler):
                    own = NamedNode(f"{event.iri_in(node.value)}/argumentMention/{position}")
                    yield own, K.fillerMention, filler
        events = {event.span: NamedNode(event.iri_in(node.value)) for event in self.events}
        for kind, source, target, _ in self.links:
            yield events[source], _LINKED[kind], events[target]
