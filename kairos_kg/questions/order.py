"""Questions on the order of events that different sentences tell."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator
from itertools import cycle
from typing import NamedTuple

from kairos_kg.model.evidence import LinkKind
from kairos_kg.model.questions import Basis, Question
from kairos_kg.questions.clauses import Clause, Part
from kairos_kg.questions.passages import definite, is_animate
from kairos_kg.questions.tellings import Story, Telling, joining
from kairos_kg.questions.words import capitalised, forms, joined, listed

_NEAREST_CLAUSES = 4
_FINAL = listed("die kill murder assassinate execute")
_SURE_ORDER = 0.9
_WHAT_NEXT = 0.65
_BY_THEN = 0.45


def order_questions(story: Story) -> Iterator[Question]:
    yield from _what_next(story)
    yield from _by_then(story)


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
                    if _precedes(story, first, second):
                        yield _after(first, second, seen.part.text)
            earlier.append(act)


def _says_much(clause: Clause) -> bool:
    """As "she died" and "she was arrested" do, and "she appeared" does not."""
    return bool(clause.rest()) or clause.is_passive or clause.lemma in _FINAL


def _precedes(story: Story, first: _Act, second: _Act) -> bool:
    """Graph G's order is reduced, so it may go by way of another event."""
    one, other = first.telling.event, second.telling.event
    if not (_says_much(first.clause) and _says_much(second.clause)):
        return False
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
    return joining(wording, answer, Basis.ORDER, _WHAT_NEXT, first.telling, second.telling)


def _by_then(story: Story) -> Iterator[Question]:
    """ "Had … by the time …?", asked either way round so that the answer is not always yes."""
    told = {(t.text, t.mention.span): _Act(t, c, c.subject) for t, c in story.clauses}
    turns = cycle((True, False))
    for text in story.texts:
        for kind, source, target, sure in text.evidence.links:
            first, second = told.get((text, source)), told.get((text, target))
            if kind is not LinkKind.BEFORE or sure < _SURE_ORDER or not first or not second:
                continue
            if _precedes(story, first, second):
                is_yes = next(turns)
                one, other = (first, second) if is_yes else (second, first)
                wording = f"Had {one.clause.perfect} by the time {other.clause.statement}?"
                answer = "Yes, that came earlier." if is_yes else "No, that came later."
                yield joining(
                    wording, answer, Basis.ORDER, _BY_THEN * sure, one.telling, other.telling
                )
