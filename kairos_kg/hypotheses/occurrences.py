"""Whether two topics are one occurrence.

Fusion keeps mentions apart exactly where they disagree, so its events are only one sign of this.
The others are the lexicon, the extractor's signatures, and last the sentence encoder.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from operator import mul

from kairos_kg.hypotheses.lexicon import Trait, lexicon
from kairos_kg.hypotheses.parties import PERSON, Party, nations_of
from kairos_kg.hypotheses.reports import Topic

Likeness = Callable[[str, str], float]
"""The cosine of two phrases' sentence vectors."""

# The least cosines of sentence vectors, and then of signatures.
SAME_WORD, SAME_NOUN, SAME_CLAUSE, PARAPHRASE = 0.5, 0.55, 0.62, 0.78
_FAINT, RELATED, SYNONYMOUS, _DESPITE_LEXICON = 0.2, 0.4, 0.53, 0.65
_WEEK = 7


@dataclass(frozen=True)
class Occurrences:
    alike: Likeness

    def same_event(self, one: Topic, other: Topic) -> bool:
        is_fused = fused(one, other)
        if is_fused and one.strict and other.strict:
            return True
        if not (is_fused or self.same_deed(one, other)):
            return False
        # Who did it may be just what two leads disagree on.
        is_open = both_lead(one, other) and not (one.then or other.then)
        return self.same_party(one.subject, other.subject, is_fused) and (
            is_open or not other_agents(one, other)
        )

    def same_deed(self, one: Topic, other: Topic) -> bool:
        """By the lexicon, or by like words said of the same thing."""
        light = one.concept.has(Trait.LIGHT) or other.concept.has(Trait.LIGHT)
        if one.concept.is_kin(other.concept) and not light:
            return True
        shared = share_words(one.subject, other.subject)
        if is_synonym(one, other) and (shared or not light):
            return True
        if one.strict or other.strict or not shared or both_known(one, other):
            return False
        if not (one.signature and other.signature) and light:
            return False
        near = light or self.alike(one.verb, other.verb) >= SAME_WORD
        return self.alike(one.clause, other.clause) >= (SAME_CLAUSE if near else PARAPHRASE)

    def same_party(self, one: Party | None, other: Party | None, is_fused: bool = False) -> bool:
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
            return one.sort == other.sort or is_fused or None in (one.sort, other.sort)
        if one.names or other.names:
            unnamed = other if one.names else one
            if is_fused or (one.sort == other.sort and not unnamed.indefinite):
                return True
        if is_fused and (one.sort == other.sort or PERSON not in (one.sort, other.sort)):
            return True
        return self.alike(one.description, other.description) >= SAME_NOUN

    def single(self, one: Topic, other: Topic) -> bool:
        """Whether it is one occurrence that has just one place and time."""
        if _elsewhere_and_when(one, other) and not (one.strict and fused(one, other)):
            return False
        if (one.deep or other.deep) and not (
            fused(one, other) or share_words(one.subject, other.subject)
        ):
            return False
        if not self.same_event(one, other):
            return _is_retold(one, other) or self._open_alike(one, other)
        is_fused, is_main = fused(one, other), both_lead(one, other)
        if is_main or (is_fused and one.strict and other.strict):
            return True
        subjects = [each.subject for each in (one, other) if each.subject]
        if any(_is_new(each) for each in (one, other)) and not is_fused:
            return False
        if len({each.quantity.at_least for each in subjects if each.quantity}) > 1:
            return False
        many = any(each.several and not each.quantity for each in subjects)
        if one.concept.has(Trait.ONCE) and other.concept.has(Trait.ONCE):
            # A case has many attacks sooner than many summits.
            if one.concept == other.concept and not one.concept.has(Trait.HARM):
                return True
            return not many and (len(subjects) == 2 or is_fused or one.lead or other.lead)
        if many or len(subjects) < 2 or one.strict or other.strict:
            return False
        # A person does much, and does it again. Less befalls a thing.
        is_thing = all(each.sort != PERSON for each in subjects)
        is_known = both_known(one, other) and any(each.names for each in subjects)
        return (is_known or is_thing) and share_words(*subjects) and is_synonym(one, other)

    def _open_alike(self, one: Topic, other: Topic) -> bool:
        """Two reports of one day that open on like words, which the lexicon does not tell apart."""
        if not both_lead(one, other) or both_known(one, other) or one.reported != other.reported:
            return False
        return is_synonym(one, other, _FAINT) and self.alike(one.clause, other.clause) >= RELATED


def fused(one: Topic, other: Topic) -> bool:
    return one.event is not None and one.event == other.event


def both_lead(one: Topic, other: Topic) -> bool:
    return one.lead and other.lead


def both_known(one: Topic, other: Topic) -> bool:
    """Whether the lexicon says what each is."""
    return all(c.traits and not c.has(Trait.LIGHT) for c in (one.concept, other.concept))


def is_synonym(one: Topic, other: Topic, least: float = SYNONYMOUS) -> bool:
    """Whether the extractor sees one event in them. It puts deaths too near to injuries."""
    if both_known(one, other) and one.concept != other.concept:
        if "casualty" in one.concept.families | other.concept.families:
            return False
        least = _DESPITE_LEXICON
    return signature_likeness(one, other) >= least


def signature_likeness(one: Topic, other: Topic) -> float:
    first, second = (memoryview(each.signature).cast("b") for each in (one, other))
    norm = math.hypot(*first) * math.hypot(*second)
    return float(sum(map(mul, first, second)) / norm) if norm else 0.0


def _is_new(topic: Topic) -> bool:
    """Past the lead, "a masked bandit stole…" brings in another event."""
    cast = [each for each in (topic.agent, topic.subject) if each]
    return not topic.lead and bool(cast) and all(each.indefinite for each in cast)


def _is_retold(one: Topic, other: Topic) -> bool:
    """A report opens with its incident, be it told as "killed", "exploded" or "the tragedy"."""
    if one.strict or other.strict or not (one.lead or other.lead) or _is_new(one) or _is_new(other):
        return False
    concepts = one.concept, other.concept
    if one.concept == other.concept and one.concept.has(Trait.ONCE):
        sorts = (each.subject.sort for each in (one, other) if each.subject)
        return PERSON not in sorts and not one.concept.has(Trait.LIGHT)
    if all(each.has(Trait.HARM) for each in concepts):
        return both_lead(one, other) or any(each.has(Trait.VAGUE) for each in concepts)
    return both_lead(one, other) and is_synonym(one, other, RELATED)


def told_apart(one: Topic, other: Topic, running: bool) -> bool:
    """One is marked as another incident, or happened after the other was already reported.

    That does not part a `running` total from an earlier one.
    """
    if one.strict and other.strict and fused(one, other):
        return False
    if one.aside or other.aside or one.another != other.another:
        return True
    return any(
        later.moment
        and earlier.reported
        and (later.moment.first_day or 0) > earlier.reported.toordinal()
        and not (later.planned or (running and later.concept.has(Trait.GROWS, Trait.DRIFTS)))
        for later, earlier in ((one, other), (other, one))
    )


def other_setting(one: Topic, other: Topic) -> bool:
    """Far apart in time, or on other days in other places."""
    return _days_apart(one, other) > _WEEK or _elsewhere_and_when(one, other)


def _days_apart(one: Topic, other: Topic) -> int:
    moments = [each.moment for each in (one, other) if each.moment]
    firsts = [each.first_day for each in moments if each.first_day]
    lasts = [each.last_day for each in moments if each.last_day]
    return max(firsts) - min(lasts) if len(firsts) == 2 else 0


def _elsewhere_and_when(one: Topic, other: Topic) -> bool:
    """Two reports of one occurrence seldom differ on both its place and its day."""
    apart = _days_apart(one, other)
    if apart <= 0 or (both_lead(one, other) and apart <= _WEEK):
        return False
    names = [{name for name, _ in each.site.names} if each.site else set() for each in (one, other)]
    return all(names) and names[0].isdisjoint(names[1])


def share_words(one: Party | None, other: Party | None) -> bool:
    if not one or not other or one.is_anyone:
        return False
    return bool(one.nouns & other.nouns or one.names & other.names)


def other_agents(one: Topic, other: Topic) -> bool:
    """By their names, or else by their camps or their nations."""
    if not (one.agent and other.agent):
        return False
    if one.agent.names and other.agent.names:
        return one.agent.names.isdisjoint(other.agent.names)
    signs = ((sign(one.agent), sign(other.agent)) for sign in (_camps, nations_of))
    return any(own and others and own.isdisjoint(others) for own, others in signs)


def _camps(party: Party) -> frozenset[str]:
    groups = lexicon().parties.within(party.description or party.words)
    return frozenset(member for group in groups for member in group.members)
