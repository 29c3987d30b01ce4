"""Questions that follow a cause, an order or a subevent from one sentence to another."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Mapping
from functools import cache

from kairos_kg.model.names import type_iri
from kairos_kg.model.questions import Basis, Question
from kairos_kg.model.vocabulary import Iri
from kairos_kg.questions.clauses import Clause, Part
from kairos_kg.questions.coreference import is_known
from kairos_kg.questions.passages import definite, is_animate
from kairos_kg.questions.tellings import Story, Telling
from kairos_kg.questions.words import capitalised

_CAUSES = type_iri("P1542")
_SURE_CAUSE = 0.6
_NEAREST_CLAUSES = 4
_ORDER = 0.75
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
    def by_document(event: Iri) -> Mapping[Iri, Telling]:
        """In each document, the first clause that tells it, or else the fullest noun phrase."""
        fit = [each for each in story.tellings[event] if each.clause or each.noun_phrase]
        fit.sort(key=lambda each: (each.clause is None, -len(each.noun_phrase.split()[:5])))
        return {each.text.iri: each for each in reversed(fit)}

    def apart(one: Iri | None, other: Iri) -> tuple[Telling, Telling] | None:
        """Tellings in one document, of different kinds of event that no sentence tells together."""
        if one not in story.events or other not in story.events:
            return None
        if story.share_a_sentence(one, other):
            return None
        if story.events[one].qnodes == story.events[other].qnodes:
            return None
        first, second = by_document(one), by_document(other)
        document = min(first.keys() & second.keys(), default=None)
        return (first[document], second[document]) if document else None

    for relation in story.graph.relations:
        sure = relation.confidence or 0
        if _CAUSES in relation.qnodes and sure >= _SURE_CAUSE:
            for pair in filter(None, (apart(relation.subject, each) for each in relation.objects)):
                yield _why(*pair, sure)
    for event in story.events.values():
        for whole, part in filter(None, (apart(event.iri, each) for each in event.children)):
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


def _what_next(story: Story) -> Iterator[Question]:
    """Order alone has many answers. Asking what one participant did or met next has few."""
    told: dict[Hashable, deque[tuple[Telling, Clause, Part]]] = defaultdict(
        lambda: deque(maxlen=_NEAREST_CLAUSES)
    )
    for telling, clause in story.clauses:
        objects = (each for each in clause.parts if each.slot == "A1" and not each.preposition)
        for part in (each for each in (clause.subject, *objects) if each.meant):
            earlier = told[story.identity(telling.text, part)]
            for seen in earlier if is_known(part) else ():
                for first, second in (
                    (seen, (telling, clause, part)),
                    ((telling, clause, part), seen),
                ):
                    if _precedes(story, first[0].event.iri, second[0].event.iri):
                        wording = _after(*first[1:], *second[1:], seen[2])
                        answer = f"{capitalised(second[1].statement)}."
                        yield _question(wording, answer, Basis.ORDER, _ORDER, first[0], second[0])
            earlier.append((telling, clause, part))


def _precedes(story: Story, first: Iri, second: Iri) -> bool:
    """Graph G's order is reduced, so it may go by way of another event."""
    later = story.events[first].before
    onward = (story.events[each].before for each in later if each in story.events)
    is_later = second in later or any(second in each for each in onward)
    return is_later and not story.share_a_sentence(first, second)


def _after(first: Clause, was: Part, second: Clause, then: Part, introduced: Part) -> str:
    name = introduced.text
    name = definite(name) if name.startswith(("a ", "an ")) else name
    acts = then is second.subject and then.slot == "A0" and is_animate(then.meant)
    if was is not first.subject:
        pronoun = "them" if is_animate(was.meant) else "it"
        return f"What happened to {name} after {first.statement.replace(was.text, pronoun)}?"
    return f"What {f'did {name} do' if acts else f'happened to {name}'} after {first.gerund}?"
