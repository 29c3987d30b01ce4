"""Whether two reports answer the same question about the same occurrence."""

from dataclasses import dataclass

from kairos_kg.hypotheses.lexicon import Trait, lexicon
from kairos_kg.hypotheses.occurrences import (
    PARAPHRASE,
    RELATED,
    SAME_CLAUSE,
    SAME_NOUN,
    SAME_WORD,
    Occurrences,
    both_known,
    both_lead,
    fused,
    is_synonym,
    other_agents,
    other_setting,
    share_words,
    told_apart,
)
from kairos_kg.hypotheses.parties import PERSON
from kairos_kg.hypotheses.reports import Culprit, Figure, Report, Stance, Topic
from kairos_kg.hypotheses.settings import Site
from kairos_kg.model.conflicts import Aspect

# Any figure may be of "people", but seldom do two reports count wagons for two reasons.
_SAME_THINGS, _SAME_PEOPLE = 0.4, 0.55
_SIGN = 0.15  # what each further sign of one question adds to the cosine of two clauses
_RESTATED = 0.68
_AKIN = 0.3  # the least cosine of signatures that is a sign at all


@dataclass(frozen=True)
class Matching(Occurrences):
    def fit(self, one: Report, other: Report) -> float:
        """1 if they answer one question and 0 if not. A pair that only seems to is in between."""
        first, second = one.topic, other.topic
        match one.aspect:
            case Aspect.RELATION | Aspect.TYPE:
                return self.same_party(first.subject, second.subject)
            case Aspect.ORDER:
                return max(self._orders(first, second)) > 0
            case _ if told_apart(first, second, running=one.aspect is Aspect.COUNT):
                return 0
            case Aspect.COUNT:
                return self._count_fit(one, other)
            case Aspect.DENIAL:
                return self._same_claim(one, other)
            case Aspect.AGENT:
                return self._same_blame(one, other)
            case Aspect.DATE if _other_affairs(first, second):
                return 0
            case Aspect.PLACE if _names_too(one, other) or _names_too(other, one):
                return 0
        return self.single(first, second)

    def known_apart(self, one: Report, other: Report) -> bool:
        """What no likeness of wording makes one question: the dead and the hurt, a second blast."""
        first, second = one.topic, other.topic
        if one.aspect is Aspect.RELATION:
            return not self.same_party(first.subject, second.subject)
        is_toll = all("casualty" in each.concept.families for each in (first, second))
        if one.aspect is Aspect.COUNT and is_toll and not first.unit:
            return first.concept != second.concept or not self._same_people(one, other)
        if one.aspect is Aspect.DATE and _other_affairs(first, second):
            return True
        return first.another != second.another and one.aspect in (Aspect.PLACE, Aspect.DATE)

    def reversed(self, one: Topic, other: Topic) -> bool:
        """Whether the two put the same events in opposite orders."""
        straight, crossed = self._orders(one, other)
        return crossed > straight

    def _orders(self, one: Topic, other: Topic) -> tuple[float, float]:
        """How well their events pair up in the same order, and in the opposite one."""
        assert one.then
        assert other.then
        straight = self._near(one, other) * self._near(one.then, other.then)
        return straight, self._near(one, other.then) * self._near(one.then, other)

    def _near(self, one: Topic, other: Topic) -> float:
        if one.strict or other.strict:
            return self.same_event(one, other)
        alike = self.alike(one.clause, other.clause)
        is_kin = is_synonym(one, other, RELATED) or (
            one.concept == other.concept and not one.concept.has(Trait.LIGHT)
        )
        if (one.deep or other.deep) and alike < SAME_CLAUSE:
            return 0
        if self.same_event(one, other) or (is_kin and not other_agents(one, other)):
            return 1 + alike
        return alike * (alike >= SAME_NOUN and both_lead(one, other))

    def _count_fit(self, one: Report, other: Report) -> float:
        """Nearly certain where the lexicon knows what both count, and best in the same words."""
        first, second = one.topic, other.topic
        assert first.subject
        assert second.subject
        if first.unit != second.unit or (first.planned != second.planned and not first.unit):
            return 0
        if not both_lead(first, second) and other_setting(first, second):
            return 0
        same_noun = bool(first.subject.nouns & second.subject.nouns)
        if first.concept.has(Trait.COUNTED) and second.concept.has(Trait.COUNTED):
            if first.concept.tally == second.concept.tally:
                doubt = 0.002 * (first.concept != second.concept) + 0.004 * (not same_noun)
                return (same_noun or self._same_people(one, other)) * (1 - doubt)
            # People and homes suffer many things in one incident.
            is_common = first.subject.sort == PERSON or "home" in first.subject.nouns
            if (is_common and not first.unit) or first.concept.is_kin(second.concept):
                return 0
        return 0 if first.strict or second.strict else self._loose_fit(first, second, same_noun)

    def _loose_fit(self, one: Topic, other: Topic, same_noun: bool) -> float:
        """By the nouns that are counted, and the clauses that they stand in."""
        assert one.subject
        assert other.subject
        is_main, anyone = both_lead(one, other), one.subject.is_anyone or other.subject.is_anyone
        people = one.subject.sort == other.subject.sort == PERSON
        words = one.subject.words, other.subject.words
        if not (same_noun or (people and anyone) or self.alike(*words) >= SAME_CLAUSE):
            return 0
        if not is_main and other_agents(one, other):
            return 0
        # Far down a report much else is counted, so there the events themselves must be one.
        if (one.deep or other.deep) and not (fused(one, other) or is_synonym(one, other)):
            return 0
        least = _SAME_THINGS if same_noun and not anyone and one.unit != "%" else _SAME_PEOPLE
        if "casualty" in one.concept.families | other.concept.families:
            least = PARAPHRASE
        elif one.unit and both_known(one, other) and not is_main:
            least = _SAME_PEOPLE  # money is paid, lost and fined
        elif one.unit not in ("", "%") and is_main:
            least -= _SIGN
        is_kin = one.concept == other.concept and not one.concept.has(Trait.LIGHT)
        is_same = is_kin or fused(one, other) or is_synonym(one, other)
        is_near = one.concept.tally in other.nearby or other.concept.tally in one.nearby
        alike = self.alike(one.clause, other.clause)
        return min(alike, 0.99) * (alike + _SIGN * (is_same + is_near + is_main) >= least)

    def _same_people(self, one: Report, other: Report) -> bool:
        """ "Nine miners" may be the "17 people", but "two firefighters" are only some of them."""
        less, more = (each.topic for each in sorted((one, other), key=_amount))
        lesser, greater, known = less.subject, more.subject, lexicon()
        assert lesser
        assert greater
        if lesser.is_anyone or lesser.sort != greater.sort:
            return lesser.sort == greater.sort
        if not less.lead and not lesser.nouns.isdisjoint(map(known.noun, known.lists["few"])):
            return False
        if lesser.sort != PERSON:
            return self.alike(lesser.words, greater.words) >= SAME_CLAUSE
        nouns = lesser.nouns | greater.nouns
        return (
            greater.is_anyone or nouns.isdisjoint(known.camps) or nouns == {"militant", "attacker"}
        )

    def _same_claim(self, one: Report, other: Report) -> float:
        assert isinstance(one.value, Stance)
        assert isinstance(other.value, Stance)
        if one.value.denies == other.value.denies or one.topic.planned != other.topic.planned:
            return False
        denial, claim = (one.topic, other.topic) if one.value.denies else (other.topic, one.topic)
        if denial.strict and claim.strict and fused(denial, claim):
            return True
        if (
            other_agents(denial, claim)
            or other_setting(denial, claim)
            or not _covers(denial, claim)
        ):
            return False
        if not self.same_deed(denial, claim):
            return self._restatement(denial, claim)
        if (denial.deep or claim.deep) and not _is_plainly(denial, claim):
            return False
        if not denial.subject or denial.subject.is_anyone:
            return (
                bool(denial.concept.traits) or self.alike(denial.clause, claim.clause) >= SAME_WORD
            )
        if not claim.subject:
            is_bare = denial.concept == claim.concept and both_lead(denial, claim)
            return is_bare or bool(denial.agent and claim.agent) or not denial.subject.several
        is_toll = "casualty" in denial.concept.families
        if claim.subject.is_anyone and denial.subject.several:
            return not is_toll  # no civilians died, but people did
        if self.same_party(denial.subject, claim.subject):
            return True
        if is_toll or (denial.subject.names and claim.subject.names):
            return False
        is_repeated = denial.concept == claim.concept and not denial.concept.has(Trait.LIGHT)
        if is_repeated and self.alike(denial.subject.words, claim.subject.words) >= RELATED:
            return not (denial.deep or claim.deep)  # no weapon, and a pistol
        return len(denial.words & claim.words) > 1 or (
            is_repeated and share_words(denial.agent, claim.agent) and is_synonym(denial, claim)
        )

    def _restatement(self, denial: Topic, claim: Topic) -> float:
        """How near the clauses are, if near enough: "no ransom changed hands", "it was paid"."""
        families = denial.concept.families | claim.concept.families
        if not (denial.signature and claim.signature) or "casualty" in families:
            return 0
        subject, shared = denial.subject, len(denial.words & claim.words)
        if (
            subject
            and subject.words.lower().startswith("no ")
            and share_words(subject, claim.subject)
        ):
            least = SAME_WORD
        elif denial.deep or claim.deep or not shared or both_known(denial, claim):
            return 0
        else:
            least = _RESTATED - _SIGN * is_synonym(denial, claim, _AKIN) + 0.05 * (shared == 1)
        alike = self.alike(denial.clause, claim.clause)
        return min(alike, 0.99) * (alike >= least)

    def _same_blame(self, one: Report, other: Report) -> bool:
        first, second = one.topic, other.topic
        assert isinstance(one.value, Culprit)
        assert isinstance(other.value, Culprit)
        if _is_means(one, second) or _is_means(other, first):
            return False
        if not both_lead(first, second) and other_setting(first, second):
            return False
        is_fused = fused(first, second)
        is_kin = is_fused or first.concept.is_kin(second.concept)
        if not (first.blamed or second.blamed):
            if first.subject and second.subject:
                is_kin = is_kin or is_synonym(first, second)
                is_kin &= is_fused or not (first.deep or second.deep)
                return is_kin and self.same_party(first.subject, second.subject, is_fused)
            is_near = (first.lead or second.lead) and not (first.deep or second.deep)
            return first.concept == second.concept and (is_fused or is_near)
        if (first.deep and not first.blamed) or (second.deep and not second.blamed):
            return is_fused
        if is_kin or (first.blamed and second.blamed and (first.lead or second.lead)):
            return True
        is_main = all(each.blamed or each.lead for each in (first, second))
        is_vague = first.concept.has(Trait.VAGUE) or second.concept.has(Trait.VAGUE)
        is_level = one.value.actor == other.value.actor and (is_vague or not one.value.actor)
        harms = first.concept.has(Trait.HARM) and second.concept.has(Trait.HARM)
        is_toll = "injure" in (first.concept.key, second.concept.key)  # of a few, in their own way
        return harms and (is_main or is_level) and not (is_toll and not both_lead(first, second))


def _other_affairs(one: Topic, other: Topic) -> bool:
    """That shares fell and that a man resigned are two events, though each opens a report."""
    if not (one.subject and other.subject) or share_words(one.subject, other.subject):
        return False
    if fused(one, other) or one.concept.is_kin(other.concept):
        return False
    is_one_incident = all(each.concept.has(Trait.HARM) for each in (one, other))
    return not is_one_incident and (one.subject.sort == PERSON) != (other.subject.sort == PERSON)


def _names_too(report: Report, other: Report) -> bool:
    """ "The fire on Kestrel Ridge reached Alder Gap" is at one with a fire near Alder Gap."""
    names = other.value.names[:1] if isinstance(other.value, Site) else ()
    sentence = report.citation.quotation
    is_disputed = report.topic.contrasted or " not " in sentence
    return not is_disputed and any(name in sentence for name, _ in names)


def _is_plainly(denial: Topic, claim: Topic) -> bool:
    """Far down a report, a denial must be of the same deed, or a casualty, to count."""
    return (
        denial.concept == claim.concept
        or "casualty" in denial.concept.families & claim.concept.families
    )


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
