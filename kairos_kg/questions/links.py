"""Questions that follow a cause or a subevent from one sentence to another."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice

from kairos_kg.model.names import type_iri
from kairos_kg.model.questions import Basis, Question, Support
from kairos_kg.model.vocabulary import Iri
from kairos_kg.questions.passages import Text
from kairos_kg.questions.tellings import Story, Telling, joining

_CAUSES = type_iri("P1542")
_SURE_CAUSE = 0.6
_NEWSWORTHY = 0.3
_OFTEN_TOLD = 3
_MOST_TELLINGS = 8
_CAUSE = 0.7
_SUBEVENT = 0.6


def link_questions(story: Story) -> Iterator[Question]:
    @cache
    def fit(event: Iri) -> Mapping[Support, Telling]:
        """Its tellings by sentence: clauses first, and then the fullest noun phrases."""
        found = [each for each in story.tellings[event] if each.clause or each.noun_phrase]
        found.sort(key=lambda each: (each.clause is None, -len(each.noun_phrase.split()[:5])))
        best: dict[Support, Telling] = {}
        return {each.support: best.setdefault(each.support, each) for each in found}

    @cache
    def by_document(event: Iri) -> Mapping[Text, Telling]:
        return {each.text: each for each in reversed(list(fit(event).values()))}

    def apart(asked: Iri, other: Iri | None) -> Iterator[tuple[Telling, Telling]]:
        """A telling of one event whose sentence is silent on the other, and one of the other.

        The second is in a sentence that joins the two events, or else in the same document.
        """
        events = story.events
        if (
            asked not in events
            or other not in events
            or events[asked].qnodes == events[other].qnodes
        ):
            return
        shared = sorted(story.shared_sentences(asked, other))
        joint = next(filter(None, map(fit(other).get, shared)), None)
        for one in islice(fit(asked).values(), _MOST_TELLINGS):
            partner = joint if shared else by_document(other).get(one.text)
            if (
                partner
                and not story.is_told_in(other, one.support)
                and not _has_rival(one, partner)
            ):
                yield one, partner
                return

    for relation in story.graph.relations:
        sure = relation.confidence or 0
        if _CAUSES in relation.qnodes and sure >= _SURE_CAUSE:
            for effect, cause in (p for e in relation.objects for p in apart(e, relation.subject)):
                if _explains(cause, effect):
                    yield _why(cause, effect, _CAUSE * sure)
    for event in story.events.values():
        for part, whole in (pair for each in event.children for pair in apart(each, event.iri)):
            if whole.noun_phrase and part.clause:
                wording = part.clause.asking("During what event")
                yield joining(wording, whole.noun_phrase, Basis.SUBEVENT, _SUBEVENT, part, whole)


def _has_rival(asked: Telling, other: Telling) -> bool:
    """Whether the question's own sentence has an event of the answer's kind, a likelier answer."""
    return other.mention.category_confidence > 0.5 and any(
        each.category == other.mention.category and each.category_confidence > 0.5
        for each in asked.text.events_by_sentence[asked.mention.sentence]
        if each is not asked.mention
    )


def _explains(cause: Telling, effect: Telling) -> bool:
    """The links join whatever belongs to one plot, so only the likelier causes are asked for.

    Those are a newsworthy or much told happening, or a deed that someone then suffers from.
    """
    if "other" in effect.noun_phrase.split():
        return False
    if not cause.clause:
        is_central = len(cause.event.sources) >= _OFTEN_TOLD
        return is_central or cause.mention.category_confidence > _NEWSWORTHY
    told = effect.clause
    return cause.clause.subject.slot == "A0" and (
        not told or told.is_passive or told.lemma == "die"
    )


def _why(cause: Telling, effect: Telling, sure: float) -> Question:
    answer = cause.clause.statement if cause.clause else cause.noun_phrase
    if effect.clause:
        wording = effect.clause.asking("Why")
        answer = f"because {answer}" if cause.clause else f"because of {answer}"
    else:
        wording = f"What led to {effect.noun_phrase}?"
    return joining(wording, answer, Basis.CAUSE, sure, effect, cause)
