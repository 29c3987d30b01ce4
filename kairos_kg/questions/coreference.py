"""Questions that take knowing that two sentences tell of one participant, or of one event."""

import re
from collections.abc import Hashable, Iterator
from itertools import permutations

from kairos_kg.model.evidence import EntityMention, Form
from kairos_kg.model.parts import slot_of
from kairos_kg.model.questions import Basis, Question
from kairos_kg.questions import words
from kairos_kg.questions.clauses import Clause, Part, part_of
from kairos_kg.questions.passages import Text, is_animate, kinds
from kairos_kg.questions.tellings import Story, Telling, joining

_MOST_TELLINGS = 8
_LONGEST_RELATIVE = 8
_LONGEST_TIME = 5
_ONE_EVENT = 0.8
_BRIDGE = 0.7
_PLACING = words.listed("in at near outside inside off on across throughout above along")
_DATED = re.compile(
    r"\b(?:\w+day|\d{4}|\d\d?:\d\d|(?:Jan|Febr)uary|March|April|May|Ju[nl]\w|\w+ber)\b"
)


def coreference_questions(story: Story) -> Iterator[Question]:
    for telling, clause in story.clauses:
        yield from _of_anaphors(telling, clause)
    for tellings in story.tellings.values():
        for one, other in permutations([t for t in tellings if t.is_plain][:_MOST_TELLINGS], 2):
            yield from _of_one_event(one, other)
    yield from _of_one_subject(story)


def _asking(clause: Clause, part: Part, word: str) -> str:
    """The question for a participant. Empty where a preposition would be left hanging."""
    if part.preposition == "by" and part.slot == "A0" and clause.is_passive:
        return clause.asking_agent(word, part)
    return "" if part.preposition or not part.is_core else clause.asking(word, part)


def _pronoun_for(mention: EntityMention | None) -> str:
    return "Who" if is_animate(mention) else "What"


def _of_anaphors(telling: Telling, clause: Clause) -> Iterator[Question]:
    """ "Doctors treated them" asks who was treated, and "the ridge" asks which ridge."""
    text = telling.text
    for part in (clause.subject, *clause.parts):
        if not part.entity or not part.meant:
            continue
        if part.entity.form is Form.PRONOUN:
            wording, meant = _asking(clause, part, _pronoun_for(part.meant)), part.meant
        elif fuller := _fuller(text, part, part.entity):
            which, meant = f"Which {part.bare.removeprefix('the ')}", fuller
            wording = _asking(clause, part, which)
            if part is clause.subject:
                wording = f"{which} {clause.predicate}?"
        else:
            continue
        if wording:
            full = text.fullest(meant)
            yield Question(
                name=wording,
                answer=text.name(full),
                basis=Basis.COREFERENCE,
                score=part.confidence * meant.confidence * telling.confidence,
                about=(telling.event.iri,),
                evidence=(telling.support, text.support(meant.span), text.support(full.span)),
            )


def _fuller(text: Text, part: Part, mention: EntityMention) -> EntityMention | None:
    """The earlier mention that says which one a short "the …" is, by a name."""
    if mention.form is not Form.NOMINAL or not re.fullmatch(r"the( [a-z]+){1,2}", part.bare):
        return None
    noun = words.stem(text.noun(mention))
    for each in text.earlier(mention):
        name = text.name(each)
        same_noun = words.stem(text.noun(each)) == noun or (
            each.form is Form.NAME and noun in words.content(text.words(each.head))
        )
        same_kind = each.form is Form.NAME and kinds(each)[:2] == kinds(mention)[:2]
        agrees = text.is_plural(each) == text.is_plural(mention)
        if (same_noun or same_kind) and agrees and name != name.lower():
            return each
    return None


def _circumstance(part: Part) -> str:
    """The word that asks for a place or a time, if the phrase plainly is one."""
    if part.slot == "loc" and part.preposition in _PLACING and "location" in kinds(part.meant):
        return "Where"
    is_short = len(part.text.split()) <= _LONGEST_TIME and part.preposition in (
        "",
        "on",
        "in",
        "at",
    )
    return "When" if part.slot == "tmp" and is_short and _DATED.search(part.text) else ""


def _of_one_event(one: Telling, other: Telling) -> Iterator[Question]:
    """One mention gives the wording, and another a role that the first leaves out."""
    clause = one.clause
    if not (one.points_back or other.points_back):
        return
    # With a patient of its own, the other mention would say it all, or be of another event.
    is_same_verb = one.mention.roleset == other.mention.roleset and all(
        each.inferred or slot_of(each.name) != "A1" for each in other.mention.arguments
    )
    filled = {slot_of(each.name) for each in one.mention.arguments if not each.inferred}
    for argument in other.mention.arguments:
        part = None if argument.inferred else part_of(other.text, argument)
        if not part or part.slot in filled:
            continue
        word, wording, answer = _circumstance(part), "", part.text
        if (word, one.text.number_of(one.mention.span)) in one.text.circumstances:
            continue
        if word and clause:
            wording = "" if word == "Where" and clause.names_a_place else clause.asking(word)
        elif word and one.occasion:
            wording = f"{word} did {one.occasion} take place?"
        elif part.slot == "A0" and part.meant and clause and clause.is_passive and is_same_verb:
            wording, answer = clause.asking_agent(_pronoun_for(part.meant)), part.bare
        if wording:
            score = _ONE_EVENT * part.confidence
            yield joining(wording, answer, Basis.COREFERENCE, score, one, other)


def _of_one_subject(story: Story) -> Iterator[Question]:
    """One sentence says which one is meant, and a later one what else it did."""
    told: dict[Hashable, tuple[Telling, Part, str]] = {}
    for telling, clause in story.clauses:
        identity = story.identity(telling.text, clause.subject)
        if identity in told:
            first, subject, description = told[identity]
            is_apart = not story.shared_sentences(first.event.iri, telling.event.iri)
            for part in clause.parts if is_apart and clause.subject.points_back_to(subject) else ():
                is_object = part.slot == "A1" and part.meant and not part.preposition
                if word := _pronoun_for(part.meant) if is_object else _circumstance(part):
                    wording = clause.about(description).asking(word, part)
                    score = _BRIDGE * part.confidence
                    yield joining(wording, part.text, Basis.COREFERENCE, score, telling, first)
        if described := _described(telling.text, clause):
            told[identity] = telling, clause.subject, described


def _described(text: Text, clause: Clause) -> str:
    """A subject by what it did: "the lookout who spotted smoke"."""
    mention = clause.subject.meant
    if not mention or not 1 < len(clause.predicate.split()) <= _LONGEST_RELATIVE:
        return ""
    noun, is_person = text.noun(mention), "person" in kinds(mention)
    if mention.form is Form.NAME:
        noun = "person" if is_person else kinds(mention)[-1] if is_animate(mention) else ""
    elif not words.lemmas(noun, "NOUN") or noun in words.NUMBERS or " and " in clause.subject.text:
        return ""
    return noun and f"the {noun} {'who' if is_person else 'that'} {clause.predicate}"
