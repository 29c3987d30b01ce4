"""Writes what was seen as short English lines, with a passage and mentions for each."""

from collections.abc import Sequence
from dataclasses import replace

from kairos_extractors.vision.boxes import around
from kairos_extractors.vision.charts.chart import Chart
from kairos_extractors.vision.events import Finding, VisualEvent
from kairos_extractors.vision.knowledge import SEE
from kairos_kg.model.evidence import (
    ArgumentMention,
    Document,
    EntityMention,
    EventMention,
    Evidence,
    Form,
    Passage,
    Quantity,
    Span,
)
from kairos_kg.model.media import Box, Channel, Locator
from kairos_kg.model.names import type_iri

_LIKELY = 0.5
_OCCURRENCE = type_iri("Q1190554")


class Description:
    """It grows a line at a time. `whole` is the picture's own box."""

    def __init__(self, whole: Box) -> None:
        self._whole = whole
        self._lines: list[str] = []
        self._passages: list[Passage] = []
        self._entities: list[EntityMention] = []
        self._events: list[EventMention] = []
        self._mention_of: dict[Finding, EntityMention] = {}

    def evidence(self) -> Evidence:
        return Evidence(
            document=Document(name="", text="\n".join(self._lines), language="en"),
            sentences=tuple(passage.span for passage in self._passages),
            events=tuple(self._events),
            entities=tuple(self._entities),
            passages=tuple(self._passages),
        )

    def add_photograph(self, signature: bytes) -> None:
        """Its mention is no event, but may join the one that the photograph illustrates."""
        line, (_, word) = self._line(("A ", "photograph", "."), None, 1, signature=signature)
        self._events.append(
            EventMention(
                span=word,
                locator=line.locator,
                sentence=line.span,
                lemma="photograph",
                label=_OCCURRENCE,
                confidence=0.0,
                salience=0.0,
            )
        )

    def add_graphic(self, kind: str, remark: str = "") -> None:
        self._line((f"A {kind}{remark}.",), None, 1)

    def add_finding(self, finding: Finding) -> None:
        concept = finding.concept
        article = "an " if concept.label[0] in "aeiou" else "a "
        opening = "" if concept.kind == SEE.Cue else article
        opening = f"the scene is {opening}" if concept.kind == SEE.Scene else opening
        before, head, after = concept.label.rpartition(concept.head)
        words = _hedge(finding.confidence) + opening, before, head, after, "."
        line, (_, first, noun, last) = self._line(words, finding.box, finding.confidence)
        self._mention_of[finding] = mention = EntityMention(
            span=Span(first.start, last.end),
            locator=line.locator,
            head=noun,
            form=Form.NOMINAL,
            chain=len(self._entities),
            typings=concept.typings,
            confidence=line.confidence,
        )
        self._entities.append(mention)

    def add_face(self, person: Finding, face: Box, signature: bytes) -> None:
        """It is a further mention of the person."""
        words = "The face of that ", "person", "."
        line, (_, noun) = self._line(words, face, person.confidence, signature=signature)
        own = self._mention_of[person]
        self._entities.append(replace(own, span=noun, head=noun, locator=line.locator))

    def add_event(self, event: VisualEvent, scene: Finding | None) -> None:
        """Its arguments are `inferred`, so they fill only the roles that no report has filled."""
        before, trigger, after = event.rule.phrase
        boxes = [finding.box or self._whole for finding in event.arguments.values()]
        words = _hedge(event.confidence) + before, trigger, f"{after}."
        line, (_, span) = self._line(words, around(boxes) if boxes else None, event.confidence)
        roles = {"loc": scene, **event.arguments}
        arguments = (
            ArgumentMention(
                name=f"ARG{slot[1:]}" if slot[1:].isdigit() else f"ARGM-{slot.upper()}",
                span=filler.span,
                filler=filler.span,
                inferred=True,
                confidence=filler.confidence,
            )
            for slot, finding in sorted(roles.items())
            if finding and (filler := self._mention_of.get(finding))
        )
        self._events.append(
            EventMention(
                span=span,
                locator=line.locator,
                sentence=line.span,
                lemma=event.rule.lemma,
                roleset=event.rule.roleset,
                label=event.rule.qnode,
                confidence=event.confidence,
                salience=float(event.confidence >= _LIKELY),
                arguments=tuple(arguments),
                rule=event.rule.name,
            )
        )

    def add_chart(self, chart: Chart) -> None:
        self._line((f"A {chart.kind}.",), None, 1, Channel.CHART)
        for position, value in enumerate(chart.values, 1):
            name = ", ".join(filter(None, (value.category or f"Value {position}", value.series)))
            amount, unit = value.number
            words = f"{name}: {'about ' * value.measured}", f"{amount:.12g}{unit}", ""
            line, (_, span) = self._line(words, value.box, 1, Channel.CHART)
            self._entities.append(
                EntityMention(
                    span=span,
                    locator=line.locator,
                    head=span,
                    form=Form.NOMINAL,
                    chain=len(self._entities),
                    quantity=Quantity(amount, amount, value.measured, unit),
                )
            )

    def _line(
        self,
        pieces: Sequence[str],
        box: Box | None,
        confidence: float,
        channel: Channel = Channel.SIGHT,
        signature: bytes = b"",
    ) -> tuple[Passage, list[Span]]:
        """The new passage, and the span of each piece but the last."""
        start = end = self._passages[-1].span.end + 1 if self._passages else 0
        spans = [Span(end, end := end + len(piece)) for piece in pieces]
        text = "".join(pieces)
        ours = channel is Channel.SIGHT and text[0].isascii()
        self._lines.append(text[0].upper() + text[1:] if ours else text)
        passage = Passage(
            span=Span(start, end),
            locator=Locator(channel, box=box or self._whole),
            confidence=round(float(confidence), 2),
            signature=signature,
        )
        self._passages.append(passage)
        return passage, spans[:-1]


def _hedge(confidence: float) -> str:
    return "" if confidence >= _LIKELY else "perhaps "
