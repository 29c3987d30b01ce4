"""Whether two reports answer the same question about the same occurrence.

Fusion keeps mentions apart exactly where they disagree, so its events are only one sign of this.
"""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass

from kairos_kg.hypotheses.lexicon import Trait, lexicon
from kairos_kg.hypotheses.parties import PERSON, Party
from kairos_kg.hypotheses.reports import Culprit, Figure, Report, Stance, Topic
from kairos_kg.model.conflicts import Aspect

Likeness = Callable[[str, str], float]
"""The cosine of two phrases' sentence vectors."""

_SAME_NOUN = 0.55
_SAME_VERB = 0.5
_SAME_CLAUSE = 0.62
_PARAPHRASE = 0.78
_WEEK = 7


def blocks(report: Report) -> Iterator[Hashable]:
    """Only reports that share one of these are looked at together."""
    topic, aspect = report.topic, report.aspect
    concept, subject = topic.concept, topic.subject
    if aspect in (Aspect.RELATION, Aspect.TYPE):
        yield from ((aspect, concept.key, name) for name in sorted(subject.names if subject else ()))
        return
    if topic.event:
        yield aspect, frozenset({topic.event, topic.then.event if topic.then else None})
    if topic.strict and aspect is Aspect.ORDER:
        return
    kinds = (concept.key, *sorted(concept.families))
    if aspect is Aspect.ORDER and topic.then:
        kinds += (topic.then.concept.key, *sorted(topic.then.concept.families))
    yield from ((aspect, kind, topic.unit) for kind in kinds)
    if aspect is Aspect.AGENT and concept.has(Trait.HARM):
        yield aspect, Trait.HARM
    if subject and (not subject.is_anyone or aspect is Aspect.COUNT):
        yield from ((aspect, "of", key) for key in sorted(subject.nouns | subject.names))


@dataclass(frozen=True)
class Matching:
    alike: Likeness

    def same_question(self, one: Report, other: Report) -> bool:
        first, second = one.topic, other.topic
        match one.aspect:
            case Aspect.RELATION | Aspect.TYPE:
                return self._same_party(first.subject, second.subject, False)
            case Aspect.ORDER:
                return self.same_order(first, second) or self.reversed(first, second)
            case _ if _told_apart(first, second):
                return False
            case Aspect.COUNT:
                return self._same_count(one, other)
            case Aspect.DENIAL:
                return self._same_claim(one, other)
            case Aspect.AGENT:
                return self._same_blame(one, other)
        return self._single(first, second, one.aspect) and not _elsewhere_and_when(first, second)

    def same_order(self, one: Topic, other: Topic) -> bool:
        assert one.then and other.then
        return self.same_event(one, other) and self.same_event(one.then, other.then)

    def reversed(self, one: Topic, other: Topic) -> bool:
        """Whether the two put the same events in opposite orders."""
        assert one.then and other.then
        crossed = self.same_event(one, other.then) and self.same_event(one.then, other)
        return crossed and not self.same_order(one, other)

    def same_event(self, one: Topic, other: Topic) -> bool:
        fused = _fused(one, other)
        if one.strict and other.strict and fused:
            return True
        if not (fused or self._same_deed(one, other)):
            return False
        return self._same_party(one.subject, other.subject, fused) and not _other_agents(one, other)

    def _same_deed(self, one: Topic, other: Topic) -> bool:
        """By the lexicon, or by like words said of the same thing."""
        if one.concept.is_kin(other.concept) and not one.concept.has(Trait.LIGHT):
            return True
        if one.strict or other.strict or not _share_words(one.subject, other.subject):
            return False
        light = one.concept.has(Trait.LIGHT) or other.concept.has(Trait.LIGHT)
        if one.concept.traits and other.concept.traits and not light:
            return False
        if not (one.clause and other.clause and one.verb and other.verb):
            return False
        near = light or self.alike(one.verb, other.verb) >= _SAME_VERB
        return self.alike(one.clause, other.clause) >= (_SAME_CLAUSE if near else _PARAPHRASE)

    def _same_party(self, one: Party | None, other: Party | None, fused: bool) -> bool:
        """Whether they can be one. A name and "the banker" can, "the owner" and "a cook" cannot."""
        if not one or not other:
            return True
        if one.names and other.names:
            return bool(one.names & other.names)
        if one.nouns & other.nouns or (one.entity and one.entity == other.entity):
            return True
        if one.several != other.several and PERSON in (one.sort, other.sort):
            return False
        if one.is_anyone or other.is_anyone:
            return one.sort == other.sort or fused or None in (one.sort, other.sort)
        if one.names or other.names:
            unnamed = other if one.names else one
            if fused or (one.sort == other.sort and not unnamed.indefinite):
                return True
        if fused and (one.sort == other.sort or PERSON not in (one.sort, other.sort)):
            return True
        return self.alike(one.description, other.description) >= _SAME_NOUN

    def _single(self, one: Topic, other: Topic, aspect: Aspect) -> bool:
        """Whether it is one occurrence that has just one place and time."""
        if not self.same_event(one, other):
            return False
        if one.strict and other.strict and _fused(one, other):
            return True
        subjects = [each.subject for each in (one, other) if each.subject]
        counts = {each.quantity.at_least for each in subjects if each.quantity}
        if len(counts) > 1 and not (one.lead and other.lead):
            return False
        if len(subjects) < 2 and not (_fused(one, other) or one.lead or other.lead):
            return False
        if one.concept.has(Trait.ONCE) and other.concept.has(Trait.ONCE):
            many = any(each.several and not each.quantity for each in subjects)
            return not many or (one.lead and other.lead)
        named = len(subjects) == 2 and not any(each.several for each in subjects)
        is_main = one.lead and other.lead and (aspect is Aspect.DATE or named)
        return is_main and (_fused(one, other) or one.concept.is_kin(other.concept))

    def _same_count(self, one: Report, other: Report) -> bool:
        first, second = one.topic, other.topic
        assert first.subject and second.subject
        if (first.unit, first.planned) != (second.unit, second.planned):
            return False
        if not (first.lead and second.lead) and _other_setting(first, second):
            return False
        same_noun = bool(first.subject.nouns & second.subject.nouns)
        known = first.concept.has(Trait.COUNTED), second.concept.has(Trait.COUNTED)
        if first.concept.key == second.concept.key and not first.concept.has(Trait.LIGHT):
            if not all(known) or first.unit:
                return same_noun and not _other_agents(first, second) and (
                    all(known) or _fused(first, second) or self._same_clause(first, second)
                )
            return same_noun or self._same_people(one, other)
        families = first.concept.families & second.concept.families
        if all(known) and not (families == {"theft"} or first.unit):
            return False
        people = first.subject.sort == second.subject.sort == PERSON
        anyone = first.subject.is_anyone or second.subject.is_anyone
        if not (same_noun or (people and anyone)) or _other_agents(first, second):
            return False
        if first.concept.key in ("die", "injure") or second.concept.key in ("die", "injure"):
            return False
        return bool(families) or _fused(first, second) or self._same_clause(first, second)

    def _same_clause(self, one: Topic, other: Topic) -> bool:
        return not one.strict and not other.strict and self.alike(one.clause, other.clause) >= 0.55

    def _same_people(self, one: Report, other: Report) -> bool:
        """ "Nine miners" may be the "17 people", but "two firefighters" are only some of them."""
        lesser, greater = (each.topic for each in sorted((one, other), key=_amount))
        assert lesser.subject and greater.subject
        if lesser.subject.sort != greater.subject.sort:
            return False
        if lesser.subject.is_anyone:
            return True
        if greater.subject.is_anyone:
            return lesser.lead or lesser.subject.nouns.isdisjoint(_few())
        return (lesser.lead and greater.lead and not _opposed(lesser.subject, greater.subject)) or (
            self.alike(lesser.subject.words, greater.subject.words) >= _SAME_NOUN + 0.1
        )

    def _same_claim(self, one: Report, other: Report) -> bool:
        assert isinstance(one.value, Stance) and isinstance(other.value, Stance)
        if one.value.denies == other.value.denies or one.topic.planned != other.topic.planned:
            return False
        denial, claim = (one.topic, other.topic) if one.value.denies else (other.topic, one.topic)
        if denial.strict and claim.strict and _fused(denial, claim):
            return True
        if not self._same_deed(denial, claim) or _other_agents(denial, claim):
            return False
        if _other_setting(denial, claim) or not _covers(denial, claim):
            return False
        if not denial.subject or denial.subject.is_anyone:
            return bool(denial.concept.traits) or self.alike(denial.clause, claim.clause) >= 0.5
        if not claim.subject:
            return bool(denial.agent and claim.agent) or not denial.subject.several
        if claim.subject.is_anyone and denial.subject.several:
            return False  # no civilians died, but people did
        return self._same_party(denial.subject, claim.subject, False)

    def _same_blame(self, one: Report, other: Report) -> bool:
        first, second = one.topic, other.topic
        assert isinstance(one.value, Culprit) and isinstance(other.value, Culprit)
        if _is_means(one, second) or _is_means(other, first):
            return False
        if not (first.lead and second.lead) and _other_setting(first, second):
            return False
        fused = _fused(first, second)
        if first.blamed or second.blamed:
            if not (first.concept.has(Trait.HARM) and second.concept.has(Trait.HARM)):
                return fused or first.concept.is_kin(second.concept)
            vague = first.concept.has(Trait.VAGUE) or second.concept.has(Trait.VAGUE)
            is_main = all(each.blamed or each.lead for each in (first, second))
            return fused or first.concept.is_kin(second.concept) or is_main or (
                vague and one.value.actor == other.value.actor
            )
        if not (fused or first.concept.is_kin(second.concept)):
            return False
        if first.subject and second.subject:
            return self._same_party(first.subject, second.subject, fused)
        return fused or (first.lead and second.lead)


def _fused(one: Topic, other: Topic) -> bool:
    return one.event is not None and one.event == other.event


def _told_apart(one: Topic, other: Topic) -> bool:
    """One is marked as another incident, or happened after the other was already reported."""
    if one.strict and other.strict and _fused(one, other):
        return False
    if one.aside or other.aside or one.another != other.another:
        return True
    return any(
        later.moment and later.moment.first_day and earlier.reported and not later.planned
        and later.moment.first_day > earlier.reported.toordinal()
        and not later.concept.has(Trait.GROWS, Trait.DRIFTS)
        for later, earlier in ((one, other), (other, one))
    )


def _days_apart(one: Topic, other: Topic) -> int:
    moments = [each.moment for each in (one, other) if each.moment]
    firsts = [each.first_day for each in moments if each.first_day]
    lasts = [each.last_day for each in moments if each.last_day]
    return max(firsts) - min(lasts) if len(firsts) == 2 else 0


def _other_names(one: Topic, other: Topic) -> bool:
    names = [{name for name, _ in each.site.names} if each.site else set() for each in (one, other)]
    return all(names) and names[0].isdisjoint(names[1])


def _other_setting(one: Topic, other: Topic) -> bool:
    """Far apart in time, or on other days in other places."""
    return _days_apart(one, other) > _WEEK or _elsewhere_and_when(one, other)


def _elsewhere_and_when(one: Topic, other: Topic) -> bool:
    """Two reports of one occurrence seldom differ on both its place and its day."""
    is_main = one.lead and other.lead and _days_apart(one, other) <= _WEEK
    return _days_apart(one, other) > 0 and _other_names(one, other) and not is_main


def _share_words(one: Party | None, other: Party | None) -> bool:
    if not one or not other or one.is_anyone:
        return False
    return bool(one.nouns & other.nouns or one.names & other.names)


def _opposed(one: Party, other: Party) -> bool:
    groups = [
        {member for group in lexicon().parties.within(each.description or each.words) for member in group.members}
        for each in (one, other)
    ]
    return all(groups) and groups[0].isdisjoint(groups[1])


def _other_agents(one: Topic, other: Topic) -> bool:
    if not (one.agent and other.agent):
        return False
    if one.agent.names and other.agent.names:
        return one.agent.names.isdisjoint(other.agent.names)
    return _opposed(one.agent, other.agent)


def _covers(denial: Topic, claim: Topic) -> bool:
    """ "No casualties" denies a death, but "nobody died" does not deny casualties or a shooting."""
    narrower = claim.concept.has(Trait.GENERAL) and not denial.concept.has(Trait.GENERAL)
    kin_only = denial.concept.key != claim.concept.key and denial.concept.is_kin(claim.concept)
    return not narrower and (not kin_only or denial.concept.key not in ("die", "destroy"))


def _is_means(report: Report, other: Topic) -> bool:
    """ "The fire was caused by a blast" does not rival what caused the blast."""
    named = lexicon().concepts.within(report.words)
    return other.concept != report.topic.concept and other.concept in named


def _amount(report: Report) -> float:
    assert isinstance(report.value, Figure)
    return report.value.at_least or report.value.at_most or 0


def _few() -> set[str]:
    return set(map(lexicon().noun, lexicon().lists["few"]))
