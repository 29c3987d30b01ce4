"""The case's events as its sentences tell them, with the look-ups that the templates share."""

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property

from kairos_kg.model.evidence import EventMention, Evidence, Form
from kairos_kg.model.graph import Event, GraphG
from kairos_kg.model.questions import Basis, Question, Support
from kairos_kg.model.vocabulary import Iri
from kairos_kg.questions import words
from kairos_kg.questions.clauses import Clause, Part, clause_of
from kairos_kg.questions.passages import Text, definite, kinds

_LEAST_FACTUALITY = 0.3
_STUFF = words.listed(
    "flame smoke wind water injury wound burn casualty disease illness virus charge"
)


@dataclass(frozen=True, eq=False)
class Telling:
    """One mention of an event."""

    event: Event
    text: Text
    mention: EventMention

    @cached_property
    def support(self) -> Support:
        return self.text.support(self.mention.span)

    @cached_property
    def is_plain(self) -> bool:
        """Whether English prose tells it as a fact. A question must presuppose nothing else."""
        mention = self.mention
        is_fact = not (mention.modality or self.event.modality)
        is_verbal = not mention.locator or mention.locator.channel.verbal
        is_told = is_verbal and self.text.is_prose(mention.span)
        return is_fact and mention.factuality >= _LEAST_FACTUALITY and is_told

    @cached_property
    def clause(self) -> Clause | None:
        return clause_of(self.text, self.mention) if self.is_plain else None

    @cached_property
    def noun_phrase(self) -> str:
        """ "The wildfire on Kestrel Ridge", if a noun tells it."""
        entity = self.text.entity(self.mention.span) if self.is_plain else None
        return (
            definite(self.text.name(entity)) if entity and entity.form is not Form.PRONOUN else ""
        )

    @property
    def points_back(self) -> bool:
        """As "the blast" does. A longer phrase, or one with "a", may bring in a new event."""
        entity = self.text.entity(self.mention.span)
        return bool(re.fullmatch(r"the( [\w-]+){1,2}", self.text.name(entity)))

    @property
    def occasion(self) -> str:
        """Its noun phrase, if that can be said to take place, as "the smoke" cannot."""
        entity = self.text.entity(self.mention.span)
        is_event = "occurrence" in kinds(entity) and self.mention.category_confidence > 0.5
        is_stuff = self.mention.lemma in _STUFF
        return self.noun_phrase if is_event and not is_stuff else ""

    @property
    def confidence(self) -> float:
        return self.mention.confidence * (0.5 + 0.5 * self.mention.salience)


def joining(
    wording: str, answer: str, basis: Basis, score: float, asked: Telling, other: Telling
) -> Question:
    """A question that one telling words and another answers."""
    return Question(
        name=wording,
        answer=answer,
        basis=basis,
        score=score * min(asked.confidence, other.confidence),
        about=(asked.event.iri, other.event.iri),
        evidence=(asked.support, other.support),
    )


class Story:
    """The tellings of each reported event, in the order of the documents."""

    def __init__(self, graph: GraphG, documents: Mapping[Iri, Evidence]) -> None:
        self.graph = graph
        self.events = {event.iri: event for event in graph.reported}
        self.texts = [Text(iri, documents[iri]) for iri in sorted(documents)]
        event_of = {source: event for event in graph.reported for source in event.sources}
        self._entity_of = {source: e.iri for e in graph.entities for source in e.sources}
        self.tellings: dict[Iri, list[Telling]] = {iri: [] for iri in self.events}
        self._sentences: dict[Iri, set[Support]] = defaultdict(set)
        for text in self.texts:
            for mention in text.evidence.events:
                if event := event_of.get(mention.iri_in(text.iri)):
                    self.tellings[event.iri].append(telling := Telling(event, text, mention))
                    self._sentences[event.iri].add(telling.support)

    @cached_property
    def clauses(self) -> list[tuple[Telling, Clause]]:
        found = [(t, t.clause) for own in self.tellings.values() for t in own if t.clause]
        return sorted(found, key=lambda pair: (pair[0].text.iri, pair[0].mention.span))

    def is_told_in(self, event: Iri, sentence: Support) -> bool:
        return sentence in self._sentences[event]

    def shared_sentences(self, one: Iri, other: Iri) -> set[Support]:
        return self._sentences[one] & self._sentences[other]

    def identity(self, text: Text, part: Part) -> Hashable | None:
        """Equal for phrases that corefer and have the same noun, which makes that much surer."""
        if not (mention := part.meant):
            return None
        entity = self._entity_of.get(mention.iri_in(text.iri)) or (text.iri, mention.chain)
        return entity, words.stem(text.noun(mention)), text.is_plural(mention)
