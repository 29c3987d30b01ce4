"""Questions that follow a cause, an order or a subevent from one sentence to another."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Mapping
from functools import cache
from itertools import islice
from typing import NamedTuple

from kairos_kg.model.names import type_iri
from kairos_kg.model.questions import Basis, Question, Support
from kairos_kg.model.vocabulary import Iri
from kairos_kg.questions.clauses import Clause, Part
from kairos_kg.questions.passages import Text, definite, is_animate
from kairos_kg.questions.tellings import Story, Telling
from kairos_kg.questions.words import capitalised, forms, joined, listed

_CAUSES = type_iri("P1542")
_SURE_CAUSE = 0.6
_NEAREST_CLAUSES = 4
_MOST_TELLINGS = 8
_FINAL = listed("die kill murder assassinate execute")
_ORDER = 0.65
_SUBEVENT = 0.6


def _question(
    wording: str, answer: str, basis: Basis, score: float, asked: Telling, other: Telling
) -> Question:
    return Question(
        name=wording,
        answer=answer,
        basis=basis,
        score=score * min(asked.confidence, other.confidence),
        about=(asked.event.iri, other.event.iri),
        evidence=(asked.support, other.support),
    )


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
        joining = sorted(story.shared_sentences(asked, other))
        joint = next(filter(None, map(fit(other).get, joining)), None)
        for one in islice(fit(asked).values(), _MOST_TELLINGS):
            partner = joint if joining else by_document(other).get(one.text)
            if partner and not story.is_told_in(other, one.support):
                yield one, partner
                return

    for relation in story.graph.relations:
        sure = relation.confidence or 0
        if _CAUSES in relation.qnodes and sure >= _SURE_CAUSE:
            for effect, cause in (p for e in relation.objects for p in apart(e, relation.subject)):
                yield _why(cause, effect, sure)
    for event in story.events.values():
        for part, whole in (pair for each in event.children for pair in apart(each, event.iri)):
            if whole.noun_phrase and part.clause:
                wording = part.clause.asking("During what event")
                yield _question(wording, whole.noun_phrase, Basis.SUBEVENT, _SUBEVENT, part, whole)
    yield from _what_next(story)


def _why(cause: Telling, effect: Telling, sure: float) -> Question:
    answer = cause.clause.statement if cause.clause else cause.noun_phrase
    if effect.clause:
        wording = effect.clause.asking("Why")
        answer = f"because {answer}" if cause.clause else f"because of {answer}"
    else:
        wording = f"What led to {effect.noun_phrase}?"
    return _question(wording, answer, Basis.CAUSE, sure, effect, cause)


class _Act(NamedTuple):
    """A participant's part in an event."""

    telling: Telling
    clause: Clause
    part: Part


def _what_next(story: Story) -> Iterator[Question]:
    """Order alone has many answers. Asking what one participant did or met next has few."""
    told: dict[Hashable, deque[_Act]] = defaultdict(lambda: deque(maxlen=_NEAREST_CLAUSES))
    for telling, clause in story.clauses:
        objects = (each for each in clause.parts if each.slot == "A1" and not each.preposition)
        for part in (each for each in (clause.subject, *objects) if each.meant):
            act, earlier = _Act(telling, clause, part), told[story.identity(telling.text, part)]
            for seen in (each for each in earlier if part.points_back_to(each.part)):
                for first, second in ((seen, act), (act, seen)):
                    if _says_much(second.clause) and _precedes(story, first, second):
                        yield _after(first, second, seen.part.text)
            earlier.append(act)


def _says_much(clause: Clause) -> bool:
    """As "she died" and "she was arrested" do, and "she appeared" does not."""
    return bool(clause.rest()) or clause.is_passive or clause.lemma in _FINAL


def _precedes(story: Story, first: _Act, second: _Act) -> bool:
    """Graph G's order is reduced, so it may go by way of another event."""
    one, other = first.telling.event, second.telling.event
    if first.clause.lemma in _FINAL or story.shared_sentences(one.iri, other.iri):
        return False
    onward = (story.events[each].before for each in one.before if each in story.events)
    return other.iri in one.before or any(other.iri in each for each in onward)


def _after(first: _Act, second: _Act, name: str) -> Question:
    name = definite(name) if name.startswith(("a ", "an ")) else name
    then = second.part
    acts = then is second.clause.subject and not second.clause.is_passive and is_animate(then.meant)
    opening = f"What did {name} do" if acts and then.slot == "A0" else f"What happened to {name}"
    if first.part is first.clause.subject:
        wording = f"{opening} after {first.clause.gerund}?"
    else:
        others = first.clause.rest(first.part)
        passive = joined("being", forms(first.clause.lemma, "VBN")[0], others)
        wording = f"{opening} after {passive} by {first.clause.subject.text}?"
    answer = f"{capitalised(second.clause.statement)}."
    return _question(wording, answer, Basis.ORDER, _ORDER, first.telling, second.telling)
