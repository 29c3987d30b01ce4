"""Whether two reports answer the same question about the same occurrence.

Fusion keeps mentions apart exactly where they disagree, so its events are only one sign of this.
"""

import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from operator import mul

from kairos_kg.hypotheses.lexicon import Trait, lexicon
from kairos_kg.hypotheses.parties import PERSON, Party, nations_of
from kairos_kg.hypotheses.reports import Culprit, Figure, Report, Stance, Topic
from kairos_kg.model.conflicts import Aspect

Likeness = Callable[[str, str], float]
"""The cosine of two phrases' sentence vectors."""

_SAME_NOUN = 0.55
_SAME_VERB = 0.5
_SAME_CLAUSE = 0.62
_PARAPHRASE = 0.78
_SAME_COUNT = 0.4
_SAME_PEOPLE = 0.55
_SAME_SIGNATURE = 0.55
_WEEK = 7


def blocks(report: Report) -> Iterator[Hashable]:
    """Only reports that share one of these are looked at together."""
    topic, aspect = report.topic, report.aspect
    concept, subject = topic.concept, topic.subject
    if aspect in (Aspect.RELATION, Aspect.TYPE):
        yield from (
            (aspect, concept.key, name) for name in sorted(subject.names if subject else ())
        )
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
    if topic.strict:
        return
    if aspect is Aspect.COUNT:
        yield aspect, topic.unit
    elif aspect in (Aspect.DENIAL, Aspect.ORDER):
        yield from ((aspect, "word", word) for word in sorted(topic.words))
    elif (aspect is not Aspect.AGENT and (concept.has(Trait.HARM) or topic.lead)) or topic.blamed:
        yield aspect, Trait.HARM


@dataclass(frozen=True)
class Matching:
    alike: Likeness

    def fit(self, one: Report, other: Report) -> float:
        """1 if they answer one question and 0 if not. A figure that only seems to is in between."""
        first, second = one.topic, other.topic
        match one.aspect:
            case Aspect.RELATION | Aspect.TYPE:
                return self._same_party(first.subject, second.subject, False)
            case Aspect.ORDER:
                return max(self._orders(first, second)) > 0
            case _ if _told_apart(first, second, one.aspect):
                return 0
            case Aspect.COUNT:
                return self._count_fit(one, other)
            case Aspect.DENIAL:
                return self._same_claim(one, other)
            case Aspect.AGENT:
                return self._same_blame(one, other)
        return self._single(first, second) and not _elsewhere_and_when(first, second)

    def reversed(self, one: Topic, other: Topic) -> bool:
        """Whether the two put the same events in opposite orders."""
        straight, crossed = self._orders(one, other)
        return crossed > straight

    def _orders(self, one: Topic, other: Topic) -> tuple[float, float]:
        """How well their events pair up in the same order, and in the opposite one."""
        assert one.then and other.then

        def near(a: Topic, b: Topic) -> float:
            if a.strict or b.strict:
                return self.same_event(a, b)
            alike = self.alike(a.clause, b.clause)
            is_kin = a.concept.key == b.concept.key or _is_synonym(a, b, _SAME_SIGNATURE - 0.15)
            is_same = self.same_event(a, b) or (is_kin and not _other_agents(a, b))
            return max(alike + is_same / 2, 0.1) if is_same or alike >= _SAME_CLAUSE - 0.07 else 0

        return near(one, other) * near(one.then, other.then), near(one, other.then) * near(
            one.then, other
        )

    def same_event(self, one: Topic, other: Topic) -> bool:
        fused = _fused(one, other)
        if one.strict and other.strict and fused:
            return True
        if not (fused or self._same_deed(one, other)):
            return False
        # Who did it may be just what two leads disagree on.
        rivals = _other_agents(one, other) and not (
            one.lead and other.lead and not one.then and not other.then
        )
        return self._same_party(one.subject, other.subject, fused) and not rivals

    def _same_deed(self, one: Topic, other: Topic) -> bool:
        """By the lexicon, or by like words said of the same thing."""
        if one.concept.is_kin(other.concept) and not one.concept.has(Trait.LIGHT):
            return True
        if _is_synonym(one, other) and (
            _share_words(one.subject, other.subject)
            or not (one.concept.has(Trait.LIGHT) or other.concept.has(Trait.LIGHT))
        ):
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

    def _single(self, one: Topic, other: Topic) -> bool:
        """Whether it is one occurrence that has just one place and time."""
        if not self.same_event(one, other):
            return (
                _is_the_incident(one, other)
                or _is_the_incident(other, one)
                or self._is_retold(one, other)
            )
        if one.strict and other.strict and _fused(one, other):
            return True
        subjects = [each.subject for each in (one, other) if each.subject]
        counts = {each.quantity.at_least for each in subjects if each.quantity}
        if len(counts) > 1 and not (one.lead and other.lead):
            return False
        is_unique = (
            one.concept == other.concept
            and one.concept.has(Trait.ONCE)
            and not one.concept.has(Trait.HARM)
        )
        if len(subjects) < 2 and not (_fused(one, other) or one.lead or other.lead or is_unique):
            return False
        if one.concept.has(Trait.ONCE) and other.concept.has(Trait.ONCE):
            many = not is_unique and any(each.several and not each.quantity for each in subjects)
            return not many or (one.lead and other.lead)
        named = len(subjects) == 2 and not any(each.several for each in subjects)
        is_main = (one.lead and other.lead) or (named and any(each.names for each in subjects))
        return is_main and (_fused(one, other) or one.concept.is_kin(other.concept))

    def _is_retold(self, one: Topic, other: Topic) -> bool:
        """The main event in other words: "the device exploded", "two trams ran into each other"."""
        if one.strict or other.strict or not (one.lead or other.lead):
            return False
        sorts = [each.subject.sort for each in (one, other) if each.subject]
        if one.concept.key == other.concept.key and one.concept.has(Trait.ONCE):
            return PERSON not in sorts and not one.concept.has(Trait.LIGHT)
        return one.lead and other.lead and _is_synonym(one, other, _SAME_SIGNATURE - 0.15)

    def _count_fit(self, one: Report, other: Report) -> float:
        """Certain where the lexicon knows what both count. Else by their nouns and their clauses."""
        first, second = one.topic, other.topic
        assert first.subject and second.subject
        is_main = first.lead and second.lead
        if (first.unit, first.planned) != (second.unit, second.planned):
            return 0
        if not is_main and _other_setting(first, second):
            return 0
        same_noun = bool(first.subject.nouns & second.subject.nouns)
        concepts = first.concept, second.concept
        if all(each.has(Trait.COUNTED) for each in concepts):
            if concepts[0].tally == concepts[1].tally:
                is_same = same_noun or self._same_people(one, other)
                return is_same * (
                    1 - 0.002 * (concepts[0] != concepts[1]) - 0.004 * (not same_noun)
                )
            # People and homes suffer many things in one incident, and money is paid and lost.
            if (
                first.unit
                or PERSON in (first.subject.sort, second.subject.sort)
                or "home" in first.subject.nouns
                or concepts[0].is_kin(concepts[1])
            ):
                return 0
        if first.strict or second.strict or (not is_main and _other_agents(first, second)):
            return 0
        people = first.subject.sort == second.subject.sort == PERSON
        anyone = first.subject.is_anyone or second.subject.is_anyone
        if not (same_noun or (people and anyone)):
            if self.alike(first.subject.words, second.subject.words) < _SAME_NOUN + 0.1:
                return 0
        # Any figure may be of "people", but seldom do two reports count wagons for two reasons.
        least = _SAME_COUNT if same_noun and not anyone and first.unit != "%" else _SAME_PEOPLE
        if any(each.key in ("die", "injure") for each in concepts):
            least = _PARAPHRASE
        alike = self.alike(first.clause, second.clause)
        is_same = (
            _fused(first, second)
            or _is_synonym(first, second)
            or (concepts[0] == concepts[1] and not concepts[0].has(Trait.LIGHT))
        )
        is_near = concepts[0].tally in second.nearby or concepts[1].tally in first.nearby
        return min(alike, 0.99) if alike + 0.15 * (is_same + is_near + is_main) >= least else 0

    def _same_people(self, one: Report, other: Report) -> bool:
        """ "Nine miners" may be the "17 people", but "two firefighters" are only some of them."""
        lesser, greater = (each.topic for each in sorted((one, other), key=_amount))
        assert lesser.subject and greater.subject
        if lesser.subject.sort != greater.subject.sort:
            return False
        if lesser.subject.is_anyone:
            return True
        if not lesser.subject.nouns.isdisjoint(_few()) and not lesser.lead:
            return False
        if greater.subject.is_anyone:
            return True
        if lesser.subject.sort == PERSON:
            nouns = lesser.subject.nouns | greater.subject.nouns
            return nouns.isdisjoint(lexicon().camps) or nouns == {"militant", "attacker"}
        return self.alike(lesser.subject.words, greater.subject.words) >= _SAME_VERB

    def _same_claim(self, one: Report, other: Report) -> bool:
        assert isinstance(one.value, Stance) and isinstance(other.value, Stance)
        if one.value.denies == other.value.denies or one.topic.planned != other.topic.planned:
            return False
        denial, claim = (one.topic, other.topic) if one.value.denies else (other.topic, one.topic)
        if denial.strict and claim.strict and _fused(denial, claim):
            return True
        if (
            _other_agents(denial, claim)
            or _other_setting(denial, claim)
            or not _covers(denial, claim)
        ):
            return False
        if not self._same_deed(denial, claim):
            return self._is_paraphrase(denial, claim)
        if not denial.subject or denial.subject.is_anyone:
            return bool(denial.concept.traits) or self.alike(denial.clause, claim.clause) >= 0.5
        if not claim.subject:
            return bool(denial.agent and claim.agent) or not denial.subject.several
        if claim.subject.is_anyone and denial.subject.several:
            return "casualty" not in denial.concept.families  # no civilians died, but people did
        is_same_doer = (
            denial.concept == claim.concept
            and not denial.concept.has(Trait.LIGHT)
            and _share_words(denial.agent, claim.agent)
        )
        if is_same_doer and _is_synonym(denial, claim, _SAME_SIGNATURE - 0.05):
            return True
        return self._same_party(denial.subject, claim.subject, False) or (
            not (denial.subject.names and claim.subject.names)
            and len(denial.words & claim.words) > 1
            and "casualty" not in denial.concept.families
        )

    def _is_paraphrase(self, denial: Topic, claim: Topic) -> bool:
        """ "No ransom changed hands" and "a ransom was paid"."""
        both = denial.concept, claim.concept
        if denial.strict or claim.strict or any("casualty" in each.families for each in both):
            return False
        subject = denial.subject
        is_none = subject and subject.words.lower().startswith("no ") and not subject.is_anyone
        if is_none and _share_words(subject, claim.subject):
            return self.alike(denial.clause, claim.clause) >= _SAME_VERB
        is_open = not all(each.traits and not each.has(Trait.LIGHT) for each in both)
        shared = len(denial.words & claim.words)
        return (
            is_open and shared > 1 and self.alike(denial.clause, claim.clause) >= _PARAPHRASE - 0.1
        )

    def _same_blame(self, one: Report, other: Report) -> bool:
        first, second = one.topic, other.topic
        assert isinstance(one.value, Culprit) and isinstance(other.value, Culprit)
        if _is_means(one, second) or _is_means(other, first):
            return False
        if not (first.lead and second.lead) and _other_setting(first, second):
            return False
        fused = _fused(first, second)
        if first.blamed or second.blamed:
            if first.blamed and second.blamed and (first.lead or second.lead):
                return True
            if not (first.concept.has(Trait.HARM) and second.concept.has(Trait.HARM)):
                return fused or first.concept.is_kin(second.concept)
            vague = first.concept.has(Trait.VAGUE) or second.concept.has(Trait.VAGUE)
            is_main = all(each.blamed or each.lead for each in (first, second))
            is_main |= not (one.value.actor or other.value.actor)
            return (
                fused
                or first.concept.is_kin(second.concept)
                or is_main
                or (vague and one.value.actor == other.value.actor)
            )
        if not (fused or first.concept.is_kin(second.concept) or _is_synonym(first, second)):
            return False
        if first.subject and second.subject:
            return self._same_party(first.subject, second.subject, fused)
        return first.concept == second.concept and (fused or (first.lead and second.lead))


def _is_synonym(one: Topic, other: Topic, least: float = _SAME_SIGNATURE) -> bool:
    """Whether the extractor sees one event in them. It puts deaths too near to injuries."""
    known = [
        each.concept
        for each in (one, other)
        if each.concept.traits and not each.concept.has(Trait.LIGHT)
    ]
    if known[1:] and known[0] != known[1]:
        if any("casualty" in each.families for each in known):
            return False
        least = _SAME_SIGNATURE + 0.1
    return _cosine(one.signature, other.signature) >= least


def _cosine(one: bytes, other: bytes) -> float:
    """Of two mentions' int8 signatures."""
    first, second = (memoryview(each).cast("b") for each in (one, other))
    norm = math.hypot(*first) * math.hypot(*second)
    return sum(map(mul, first, second)) / norm if norm else 0


def _fused(one: Topic, other: Topic) -> bool:
    return one.event is not None and one.event == other.event


def _is_the_incident(lead: Topic, other: Topic) -> bool:
    """What opens a report is its incident, be it told as "killed", "exploded" or "the tragedy"."""
    harms = all(each.concept.has(Trait.HARM) for each in (lead, other))
    is_loose = other.concept.has(Trait.VAGUE) or other.lead
    return harms and lead.lead and is_loose and lead.concept.key != other.concept.key


def _told_apart(one: Topic, other: Topic, aspect: Aspect) -> bool:
    """One is marked as another incident, or happened after the other was already reported."""
    if one.strict and other.strict and _fused(one, other):
        return False
    if one.aside or other.aside or one.another != other.another:
        return True
    return any(
        later.moment
        and later.moment.first_day
        and earlier.reported
        and not later.planned
        and later.moment.first_day > earlier.reported.toordinal()
        and not (aspect is Aspect.COUNT and later.concept.has(Trait.GROWS, Trait.DRIFTS))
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
        {
            member
            for group in lexicon().parties.within(each.description or each.words)
            for member in group.members
        }
        for each in (one, other)
    ]
    return all(groups) and groups[0].isdisjoint(groups[1])


def _other_agents(one: Topic, other: Topic) -> bool:
    if not (one.agent and other.agent):
        return False
    if one.agent.names and other.agent.names:
        return one.agent.names.isdisjoint(other.agent.names)
    nations = nations_of(one.agent), nations_of(other.agent)
    return _opposed(one.agent, other.agent) or (all(nations) and nations[0].isdisjoint(nations[1]))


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
