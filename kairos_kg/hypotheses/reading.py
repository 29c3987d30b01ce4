"""A document sentence by sentence, in English, with its ways back to graph G and the original."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from kairos_kg.hypotheses.lexicon import Concept, content_of, lexicon
from kairos_kg.model.conflicts import Citation
from kairos_kg.model.english import Rendering, in_english
from kairos_kg.model.evidence import (
    EntityMention,
    EventMention,
    Evidence,
    Form,
    Mention,
    RelationMention,
    Span,
    TimeMention,
)
from kairos_kg.model.graph import Entity, Event
from kairos_kg.model.vocabulary import Iri

# A longer one is a table or a list without stops. Comparing all its parts would be quadratic.
LONGEST_SENTENCE = 1200
_LEAD_WORDS = 22
_OPENING_WORDS = 130
_WORDS = re.compile(r"[^\W\d_]{2}")


@dataclass(eq=False)
class Sentence:
    """`lead` is true of the headline and the first sentence, which tell of the main incident.

    `deep` is true far down a report, where it turns to details and to other matters.
    """

    reading: "Reading"
    span: Span
    lead: bool
    deep: bool
    events: list[EventMention] = field(default_factory=list)
    entities: list[EntityMention] = field(default_factory=list)
    times: list[TimeMention] = field(default_factory=list)
    relations: list[RelationMention] = field(default_factory=list)

    @property
    def text(self) -> str:
        """The whole document's, which spans index."""
        return self.reading.text

    @cached_property
    def own(self) -> str:
        return self.span.of(self.text)

    @cached_property
    def cues(self) -> list[tuple[Span, Concept]]:
        """The words that the lexicon knows for a kind of event."""
        return list(lexicon().concepts.find(self.text, self.span))

    def words(self, span: Span) -> str:
        return " ".join(span.of(self.text).split())

    def before(self, offset: int, reach: int = 80) -> str:
        return self.text[max(self.span.start, offset - reach) : offset]

    def after(self, offset: int, reach: int = 80) -> str:
        return self.text[offset : min(self.span.end, offset + reach)]

    def phrase_before(self, offset: int) -> Span | None:
        """The widest of the noun phrases that end nearest before this."""
        before = (each.span for each in self.entities if each.span.end <= offset)
        return min(before, key=lambda span: (-span.end, span.start), default=None)

    def matches(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        return pattern.finditer(self.text, *self.span)

    def cite(self, span: Span, speaker: str, confidence: float) -> Citation:
        reading = self.reading
        sentence, document = reading.rendering.written(self.span), reading.written.document
        return Citation(
            document=reading.iri,
            date=document.date,
            span=reading.rendering.written(span),
            sentence=sentence,
            quotation=sentence.of(document.text),
            speaker=speaker,
            confidence=round(confidence, 2),
        )


@dataclass(eq=False)
class Reading:
    """`fused` has the event or entity of graph G for each mention that is part of one."""

    iri: Iri
    written: Evidence
    fused: Mapping[Iri, Event | Entity]

    @cached_property
    def rendering(self) -> Rendering:
        return in_english(self.written)

    @cached_property
    def text(self) -> str:
        return self.rendering.evidence.document.text

    @cached_property
    def sentences(self) -> list[Sentence]:
        """Those that someone wrote or spoke: what a camera saw has no words to disagree in."""
        evidence, found, words = self.rendering.evidence, [], 0
        mute = {each.span.start for each in evidence.passages if not each.locator.channel.verbal}
        for span in sorted({*evidence.sentences, *(event.sentence for event in evidence.events)}):
            own = span.of(self.text)
            if span.start not in mute and len(own) <= LONGEST_SENTENCE and _WORDS.search(own):
                found.append(Sentence(self, span, words < _LEAD_WORDS, words > _OPENING_WORDS))
            words += len(own.split())
        starts = [sentence.span.start for sentence in found]
        for kind in ("events", "entities", "times", "relations"):
            for mention in sorted(getattr(evidence, kind), key=lambda each: each.span):
                place = bisect_right(starts, mention.span.start) - 1
                if place >= 0 and found[place].span.holds(mention.span) and self._is_said(mention):
                    getattr(found[place], kind).append(mention)
        return found

    def _is_said(self, mention: object) -> bool:
        """A gloss may leave out an entity's head word, and then there is nothing to compare."""
        return not isinstance(mention, EntityMention) or bool(mention.head.of(self.text).strip())

    @cached_property
    def chains(self) -> dict[int, list[EntityMention]]:
        """Each chain's mentions that are no pronouns."""
        found: dict[int, list[EntityMention]] = {}
        for mention in sorted(self.rendering.evidence.entities, key=lambda each: each.span):
            if mention.form is not Form.PRONOUN and self._is_said(mention):
                found.setdefault(mention.chain, []).append(mention)
        return found

    @cached_property
    def stems(self) -> frozenset[str]:
        return content_of(self.text)

    @cached_property
    def capitalised(self) -> frozenset[str]:
        """The words that have a capital where no sentence begins, and so are names."""
        return frozenset(re.findall(r"(?<=[a-z,] )[A-Z][\w-]*", self.text))

    @cached_property
    def _things(self) -> dict[tuple[type, Span], Event | Entity | None]:
        english, written = self.rendering.evidence, self.written
        pairs: Iterable[tuple[Mention, Mention]] = zip(
            (*english.events, *english.entities), (*written.events, *written.entities), strict=True
        )
        return {(type(a), a.span): self.fused.get(b.iri_in(self.iri)) for a, b in pairs}

    def thing(self, mention: Mention) -> Event | Entity | None:
        return self._things.get((type(mention), mention.span))


def overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def head_entity(sentence: Sentence, span: Span) -> EntityMention | None:
    """The mention that a phrase as a whole refers to: the widest of those that begin it."""
    inside = (each for each in sentence.entities if span.holds(each.head))
    return min(inside, key=lambda m: (max(m.span.start, span.start), -m.span.end), default=None)
