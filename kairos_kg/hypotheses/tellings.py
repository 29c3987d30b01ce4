"""An event as a sentence tells it: what, to and by whom, where, when, whether, and who says so."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from kairos_kg.hypotheses.lexicon import Concept, Trait, lexicon
from kairos_kg.hypotheses.parties import Party, party_at
from kairos_kg.hypotheses.patterns import Patterns
from kairos_kg.hypotheses.reading import Sentence, overlap
from kairos_kg.hypotheses.reports import Report, Topic, Value, Voice
from kairos_kg.hypotheses.settings import Moment, Site, moments_in, sites_in
from kairos_kg.hypotheses.triggers import concept_of, states
from kairos_kg.model.conflicts import Aspect
from kairos_kg.model.evidence import EventMention, Span
from kairos_kg.model.graph import Event
from kairos_kg.model.parts import Modality, slot_of
from kairos_kg.model.stems import stem

T = TypeVar("T", Site, Moment)
HEDGED = 0.7
_FILLED = (Aspect.AGENT, Aspect.COUNT, Aspect.PLACE, Aspect.RELATION)
_SAID = Patterns("tellings")


@dataclass(eq=False)
class Telling:
    passage: "Told"
    mention: EventMention
    concept: Concept

    @cached_property
    def roles(self) -> dict[str, Span]:
        """The phrase in each slot. An annotation's "Attacker" is A0, and its "Victim" A1."""
        stated = (each for each in reversed(self.mention.arguments) if not each.inferred)
        own = self.passage.sentence.span
        return {core_slot(a.name): a.span for a in stated if own.holds(a.span)}

    @cached_property
    def _cast(self) -> tuple[Span | None, Span | None]:
        agent, subject = self.roles.get("A0"), self.roles.get("A1")
        if subject and overlap(subject, self.mention.span):
            subject = None  # the "fire" of "opened fire", or a noun that holds its own trigger
        if self.concept.has(Trait.INTRANSITIVE) and not (subject and self.concept.has(Trait.DEED)):
            return None, agent or subject
        if self.mention.lemma.startswith("lose"):
            return None, agent
        return agent, subject

    @cached_property
    def agent(self) -> Party | None:
        return party_at(self.passage.sentence, span) if (span := self._cast[0]) else None

    @cached_property
    def subject(self) -> Party | None:
        return party_at(self.passage.sentence, span) if (span := self._cast[1]) else None

    @cached_property
    def event(self) -> Event | None:
        thing = self.passage.sentence.reading.thing(self.mention)
        return thing if isinstance(thing, Event) else None

    @cached_property
    def denied(self) -> bool:
        sentence, start = self.passage.sentence, self.mention.span.start
        stated = (a.span for a in self.mention.arguments if not a.inferred and a.span.start < start)
        negated = Modality.NEGATED in self.mention.modality or (
            not self.concept.has(Trait.SPEECH)
            and any(_SAID["nothing"].match(sentence.words(each)) for each in stated)
        )
        if self.concept.key == "blackout" and "without" in sentence.before(start + 7, 20):
            return False  # "without power" is the event itself
        return negated or any(self is self.passage.first_in(s) for s in self.passage.denials)

    @property
    def planned(self) -> bool:
        sentence, (start, end) = self.passage.sentence, self.mention.span
        around = sentence.before(start, 45) + sentence.after(end, 0 if self.roles else 30)
        return Modality.IRREALIS in self.mention.modality and bool(_SAID["future"].search(around))

    @cached_property
    def asserted(self) -> bool:
        """Whether the sentence takes a stand on this very occurrence, for it or against."""
        asked = any(span.holds(self.mention.span) for span in self.passage.questions)
        general = Modality.GENERIC in self.mention.modality and not self.denied
        return not (asked or general or self.concept.has(Trait.SPEECH))

    @property
    def actual(self) -> bool:
        within = any(span.holds(self.mention.span) for span in self.passage.denials)
        return self.asserted and not (self.denied or self.planned or within)

    @cached_property
    def extent(self) -> Span:
        """From the first to the last of its trigger and its main participants."""
        parts = (self.roles.get(slot) for slot in ("A0", "A1", "A2"))
        spans = [self.mention.span, *filter(None, parts)]
        return Span(min(each.start for each in spans), max(each.end for each in spans))

    @cached_property
    def topic(self) -> Topic:
        sentence, start = self.passage.sentence, self.mention.span.start
        starts = (start, *([self.subject.span.end] if self.subject and self.subject.span else []))
        return replace(
            self.passage.topic(self.concept),
            event=self.event.iri if self.event else None,
            subject=self.subject,
            agent=self.agent,
            site=self.passage.sites.get(self),
            moment=self.passage.moments.get(self),
            another=any(_SAID["another"].search(sentence.before(at, 40)) for at in starts),
            signature=self.mention.signature,
            verb=self.mention.lemma.replace("_", " "),
            clause=sentence.words(self.extent),
        )


def core_slot(role: str) -> str:
    slot, lists = slot_of(role), lexicon().lists
    if stem(slot) in lists["agentRoles"]:
        return "A0"
    return "A1" if stem(slot) in lists["patientRoles"] else slot


@dataclass(eq=False)
class Told:
    """All that one sentence tells."""

    sentence: Sentence

    @cached_property
    def tellings(self) -> list[Telling]:
        found = [
            *(
                Telling(self, each, concept_of(self.sentence, each))
                for each in self.sentence.events
            ),
            *(Telling(self, *each) for each in states(self.sentence)),
        ]
        return sorted(found, key=lambda each: each.mention.span)

    @cached_property
    def denials(self) -> list[Span]:
        """The clauses that someone is said to deny."""
        return [
            Span(*each.span(each.lastindex or 0)) for each in self.sentence.matches(_SAID["denied"])
        ]

    @cached_property
    def questions(self) -> list[Span]:
        return [Span(*each.span(1)) for each in self.sentence.matches(_SAID["asked"])]

    def within(self, span: Span) -> list[Telling]:
        return [each for each in self.tellings if span.holds(each.mention.span)]

    def first_in(self, span: Span) -> Telling | None:
        """The event that a clause is about: the first that is no part of another's participant."""
        inside = [each for each in self.within(span) if not each.concept.has(Trait.SPEECH)]
        nested = (
            each
            for each in inside
            if not any(
                role.holds(each.mention.span) and span.holds(role)
                for other in inside
                if other is not each
                and not (other.concept.has(Trait.LIGHT) and each.concept.traits)
                for role in other.roles.values()
            )
        )
        return next(nested, None)

    @cached_property
    def is_aside(self) -> bool:
        """Whether the sentence tells of another incident, or of how things are in general."""
        sentence, date = self.sentence, self.sentence.reading.written.document.date
        years = (int(found[1]) for found in sentence.matches(_SAID["year"]))
        long_ago = date is not None and any(year < date.year for year in years)
        return not sentence.lead and (long_ago or bool(_SAID["aside"].search(sentence.own)))

    @cached_property
    def sites(self) -> dict[Telling, Site]:
        return self._shared(dict(self._owned(sites_in(self.sentence), "loc")))

    @cached_property
    def moments(self) -> dict[Telling, Moment]:
        return self._shared(dict(self._owned(moments_in(self.sentence), "tmp")))

    def _owned(self, found: list[T], slot: str) -> Iterator[tuple[Telling, T]]:
        """A place or time is of the event in whose role it is, or else of the one before it."""
        for each in reversed(found):
            holders = [
                (role.span.end - role.span.start, telling)
                for telling in self.tellings
                for role in telling.mention.arguments
                if slot_of(role.name) == slot and not role.inferred and role.span.holds(each.span)
                if not any(t.mention.span.start < each.span.start for t in self.within(role.span))
            ]
            earlier = [t for t in self.tellings if t.mention.span.start < each.span.start]
            least = min((size for size, _ in holders), default=0)
            owners = [telling for size, telling in holders if size == least] or earlier[-1:]
            if self.sentence.after(each.span.end, 2) in ("'s", "’s"):  # "Monday's attack"
                owners = self.within(Span(each.span.end, each.span.end + 30))[:1] or owners
            yield from ((owner, each) for owner in owners or self.tellings[:1])

    def _shared(self, own: dict[Telling, T]) -> dict[Telling, T]:
        """In "eight died on Friday when a plane crashed", the crash too was on Friday."""
        harms = [t for t in self.tellings if t.concept.has(Trait.HARM) and t.actual]
        given = {own[each] for each in harms if each in own}
        if self.sentence.lead and " when " in self.sentence.own:
            harms = [t for t in self.tellings if t.actual]
            given = {own[each] for each in harms if each in own}
        for light in [t for t in own if t.concept.has(Trait.LIGHT)]:  # "the talks began in Doha"
            role = light.roles.get("A1") or light.roles.get("A0") or Span(0, 0)
            own = dict.fromkeys(self.within(role)[:1], own[light]) | own
        if len(given) != 1 or re.search(r"\b(?:after|before|following|later)\b", self.sentence.own):
            return own
        return dict.fromkeys(harms, given.pop()) | own

    def speaker(self, span: Span) -> Party | None:
        """Whom the sentence gives as its source for some of its words."""
        sources: list[tuple[bool, int, Span]] = []
        for telling in self.tellings:
            if telling.concept.has(Trait.SPEECH) and (who := telling.roles.get("A0")):
                covers = any(a.span.holds(span) for a in telling.mention.arguments if a.span != who)
                distance = abs(telling.mention.span.start - span.start)
                sources += [(not covers, distance, who)] * (not who.holds(span))
        for found in self.sentence.matches(_SAID["according"]):
            sources.append((True, abs(found.start() - span.start), Span(*found.span(1))))
        return party_at(self.sentence, min(sources)[2]) if sources else None

    def topic(self, concept: Concept) -> Topic:
        sentence = self.sentence
        date = sentence.reading.written.document.date
        return Topic(
            concept=concept,
            lead=sentence.lead,
            deep=sentence.deep,
            reported=date,
            aside=self.is_aside,
            contrasted=self.is_contrasted,
        )

    @cached_property
    def is_contrasted(self) -> bool:
        return bool(_SAID["contrast"].search(self.sentence.own))

    def report(
        self,
        aspect: Aspect,
        topic: Topic,
        value: Value,
        words: str,
        span: Span,
        telling: Telling | None = None,
    ) -> Report:
        sentence, speaker = self.sentence, self.speaker(span)
        sure = telling.mention.confidence if telling else 1.0
        if telling and Modality.HEDGED in telling.mention.modality and not telling.denied:
            sure *= HEDGED
        named = (*sentence.entities, *sentence.events) if aspect in _FILLED else ()
        inside = (m for m in named if span.holds(getattr(m, "head", m.span)))
        fillers = (thing.iri for each in inside if (thing := sentence.reading.thing(each)))
        return Report(
            aspect=aspect,
            topic=topic,
            value=value,
            words=words,
            citation=sentence.cite(span, speaker.words if speaker else "", sure),
            voice=Voice(sentence.reading.iri, speaker.names or speaker.nouns if speaker else None),
            fillers=tuple(each for each in dict.fromkeys(fillers) if each != topic.event),
        )
