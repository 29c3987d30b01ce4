"""A case's documents and event mentions, with the look-ups that every part of fusion needs."""

import datetime
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from kairos_kg.model.english import Rendering, in_english
from kairos_kg.model.evidence import (
    ArgumentMention,
    EntityMention,
    EventMention,
    Evidence,
    Passage,
    Span,
)
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.names import slug, type_iri
from kairos_kg.model.parts import slot_of
from kairos_kg.model.vocabulary import Iri

SALIENT = 0.5
CONFIDENT = 0.5
# A headline and a date line are shorter than this, and a news story's first sentence is longer.
_LEAD_WORDS = 22
_OPENING = 600
_ID_LETTERS = 32
_PERSONS = frozenset(map(type_iri, ("Q5", "Q215627")))


@dataclass(frozen=True, eq=False)
class Source:
    """One document of a case. Its text and spans are the English rendering's, unless `written`."""

    iri: Iri
    written: Evidence

    @cached_property
    def rendering(self) -> Rendering:
        return in_english(self.written)

    @cached_property
    def evidence(self) -> Evidence:
        return self.rendering.evidence

    @property
    def name(self) -> str:
        return self.evidence.document.name

    @property
    def text(self) -> str:
        return self.evidence.document.text

    @property
    def date(self) -> datetime.date | None:
        return self.evidence.document.date

    @property
    def rank(self) -> tuple[datetime.date, str]:
        """Documents are fused oldest first, so what tomorrow's add keeps today's names."""
        return self.date or datetime.date.max, self.name

    @cached_property
    def mentions(self) -> tuple["CaseMention", ...]:
        pairs = zip(self.evidence.events, self.written.events, strict=True)
        return tuple(CaseMention(self, *pair) for pair in sorted(pairs, key=lambda p: p[1].span))

    @cached_property
    def told(self) -> tuple["CaseMention", ...]:
        """The mentions but for those that we saw or heard."""
        return tuple(mention for mention in self.mentions if not mention.perceived)

    @cached_property
    def perceptions(self) -> dict[Span, Passage]:
        """Our own lines on what was seen or heard in a media file."""
        return {p.span: p for p in self.evidence.passages if not p.locator.channel.verbal}

    def perception_at(self, span: Span) -> Passage | None:
        passages = self.evidence.passages
        before = bisect_right(passages, span.start, key=lambda each: each.span.start)
        return self.perceptions.get(passages[before - 1].span) if before else None

    @cached_property
    def mention_at(self) -> dict[Span, "CaseMention"]:
        return {mention.event.span: mention for mention in self.mentions}

    @cached_property
    def entity_at(self) -> dict[Span, EntityMention]:
        return {entity.span: entity for entity in self.evidence.entities}

    @cached_property
    def entity_heads(self) -> frozenset[Span]:
        return frozenset(entity.head for entity in self.evidence.entities)

    @cached_property
    def written_entity(self) -> dict[Span, EntityMention]:
        """Each entity mention as it is stored, by its span in the rendering."""
        pairs = zip(self.evidence.entities, self.written.entities, strict=True)
        return {entity.span: written for entity, written in pairs}

    @cached_property
    def chains(self) -> dict[int, list[EntityMention]]:
        chains = defaultdict(list)
        for span in sorted(self.entity_at):
            chains[self.entity_at[span].chain].append(self.entity_at[span])
        return dict(chains)

    @cached_property
    def by_sentence(self) -> dict[Span, list["CaseMention"]]:
        found = defaultdict(list)
        for mention in self.mentions:
            found[mention.event.sentence].append(mention)
        return dict(found)

    @cached_property
    def lead_end(self) -> int:
        """Where the headline and first sentence end. They say what the document is about."""
        for sentence in sorted({*self.evidence.sentences, *self.by_sentence}):
            if len(self.text[: sentence.end].split()) >= _LEAD_WORDS:
                return sentence.end
        return len(self.text)

    @property
    def opening(self) -> str:
        """As much of the start as the sentence encoder reads."""
        return " ".join(self.text[:_OPENING].split())

    def words(self, span: Span) -> str:
        """The text of a span, on one line."""
        return " ".join(span.of(self.text).split())

    def own_words(self, span: Span) -> str:
        """The same words as the document has them."""
        return " ".join(self.rendering.written(span).of(self.written.document.text).split())

    def is_glossed(self, span: Span) -> bool:
        return bool(self.written.glosses) and self.words(span) != self.own_words(span)

    def event_named(self, argument: ArgumentMention) -> "CaseMention | None":
        """The mention of the event that an argument stands for, if it stands for one."""
        entity = self.filler(argument)
        span = entity.head if entity else argument.filler
        return self.mention_at.get(span) if span else None

    def filler(self, argument: ArgumentMention) -> EntityMention | None:
        return self.entity_at.get(argument.filler) if argument.filler else None


@dataclass(frozen=True, eq=False)
class CaseMention:
    """An event mention in its document."""

    source: Source
    event: EventMention
    written: EventMention

    @cached_property
    def iri(self) -> Iri:
        return self.written.iri_in(self.source.iri)

    @property
    def foreign(self) -> bool:
        """One recording may hold several languages, so this goes by the sentence."""
        return self.source.is_glossed(self.event.sentence)

    @property
    def verbal(self) -> bool:
        """False for what was only seen or heard."""
        return not self.event.locator or self.event.locator.channel.verbal

    @property
    def perceived(self) -> bool:
        """Whether we saw or heard it ourselves. An annotation of a picture is not verbal either."""
        return self.event.sentence in self.source.perceptions

    @property
    def salient(self) -> bool:
        return self.event.salience >= SALIENT and self.event.confidence >= CONFIDENT

    @property
    def in_lead(self) -> bool:
        return self.event.span.start < self.source.lead_end

    @property
    def definite(self) -> bool:
        """Whether it points back to something known, as "the deadly blast" does."""
        start = max(self.event.sentence.start, self.event.span.start - 30)
        before = self.source.text[start : self.event.span.start].lower().split()[-2:]
        return not {"the", "this", "these"}.isdisjoint(before)

    @cached_property
    def stated(self) -> tuple[ArgumentMention, ...]:
        return tuple(argument for argument in self.event.arguments if not argument.inferred)

    @cached_property
    def slots(self) -> frozenset[str]:
        """Those of its stated arguments, such as A0 and loc."""
        return frozenset(slot_of(argument.name) for argument in self.stated)

    @property
    def has_participant(self) -> bool:
        return not self.slots.isdisjoint(("A0", "A1"))

    @cached_property
    def trigger(self) -> str:
        pieces = sorted({self.event.span, *self.event.parts})
        return " ".join(map(self.source.words, pieces)).lower().strip() or self.event.lemma

    @cached_property
    def lemma(self) -> str:
        return self.event.lemma.replace("_", " ").lower() or self.trigger

    @property
    def sense_word(self) -> str:
        """The word that names its roleset: "die" for "deaths"."""
        return roleset_word(self.event.roleset) or self.lemma


Cluster = tuple[CaseMention, ...]


def is_person(mention: EntityMention) -> bool:
    return any(typing.qnode in _PERSONS for typing in mention.typings)


def roleset_word(roleset: str) -> str:
    return re.sub(r"\.\w+$", "", roleset).replace("_", " ")


def readable_ids(anchors: Iterable[tuple[str, Source, Span]]) -> list[str]:
    """Ids such as `evacuate-3fa2c1`, from a word and the written place of each first mention."""
    ids: dict[str, None] = {}
    for word, source, span in anchors:
        stem, digest = slug(word)[:_ID_LETTERS], fingerprint(source.name, str(span))
        choices = (f"{stem}-{digest[:length]}".lstrip("-") for length in range(6, len(digest)))
        ids[next(choice for choice in choices if choice not in ids)] = None
    return list(ids)
