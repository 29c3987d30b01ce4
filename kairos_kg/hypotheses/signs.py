"""The signs that two answers, from two documents, are to one question. None of them is a phrase."""

import math
from statistics import fmean

from kairos_kg.hypotheses.answers import Answer
from kairos_kg.hypotheses.lexicon import Trait, content_of, lexicon
from kairos_kg.hypotheses.occurrences import (
    Likeness,
    both_known,
    fused,
    other_agents,
    other_setting,
    share_words,
    signature_likeness,
    told_apart,
)
from kairos_kg.hypotheses.parties import NUMBER, PERSON
from kairos_kg.hypotheses.patterns import Patterns
from kairos_kg.hypotheses.reports import Figure, Stance, Topic
from kairos_kg.model.conflicts import Aspect

_SAID = Patterns("answers")
Signs = dict[str, float]
_CAUSES = (
    "a faulty part broke",
    "someone deliberately tampered with it",
    "a careless mistake caused the accident",
    "it was contaminated",
    "bad weather was to blame",
)
_AFTERMATH = ("officials opened an inquiry", "rescuers helped the victims", "people were killed")


def nearness(one: Answer, other: Answer, alike: Likeness) -> float:
    """Of their sentences and of their own clauses."""
    sentences = alike(one.told.sentence.own, other.told.sentence.own)
    return (sentences + alike(_clause(one), _clause(other))) / 2


def signs(one: Answer, other: Answer, alike: Likeness) -> Signs:
    pair = one, other
    first, second = topics = one.report.topic, other.report.topic
    sentences = [each.told.sentence for each in pair]
    is_kin = first.concept.is_kin(second.concept) or first.concept.tally == second.concept.tally
    is_kin &= not first.concept.has(Trait.LIGHT)
    found = {
        "sentences": alike(*(each.own for each in sentences)),
        "clauses": alike(_clause(one), _clause(other)),
        "signatures": signature_likeness(first, second),
        "sentence words": _shared(*(content_of(each.own) for each in sentences)),
        "clause words": _shared(first.words, second.words),
        "kin": is_kin,
        "other kinds": both_known(first, second) and not is_kin,
        "one casualty": len({"casualty" in each.concept.families for each in topics}) - 1,
        "fused": fused(first, second),
        "both subjects": bool(first.subject and second.subject),
        "same subject": share_words(first.subject, second.subject),
        "same agent": share_words(first.agent, second.agent),
        "same cast": share_words(first.agent, second.subject)
        or share_words(second.agent, first.subject),
        "other agents": other_agents(first, second),
        "told apart": told_apart(first, second, one.report.aspect is Aspect.COUNT),
        "other setting": other_setting(first, second),
        "other day": first.reported != second.reported,
        "one planned": first.planned != second.planned,
        "leads": (first.lead + second.lead) / 2,
        "headline": any(each.span.start == 0 for each in sentences),
        "quoted": sum(bool(each.report.voice.speaker) for each in pair) / 2,
        "same speaker": bool(one.report.voice.speaker)
        and one.report.voice.speaker == other.report.voice.speaker,
        "contrasted": first.contrasted or second.contrasted,
        "known": (one.known + other.known) / 2,
        "loose": not (is_kin or fused(first, second) or share_words(first.subject, second.subject)),
        "harms": sum(each.concept.has(Trait.HARM) for each in topics) / 2,
        "once": sum(each.concept.has(Trait.ONCE) for each in topics) / 2,
    }
    own = _own_signs(one, other, alike)
    return {name: float(value) for name, value in (found | own).items()}


def _own_signs(one: Answer, other: Answer, alike: Likeness) -> Signs:
    reports = one.report, other.report
    values = [each.value for each in reports]
    if isinstance(values[0], Stance):
        return {
            "opposites": bool(one.question),
            "short": min(len(r.topic.words) for r in reports) < 2,
        }
    if figures := [v.at_least or v.at_most or 1 for v in values if isinstance(v, Figure)]:
        return {
            "ratio": min(abs(math.log10(figures[0] / figures[1])), 3) / 2,
            "small": min(figures) < 3,
            "unit": bool(one.question),
            "things": alike(*(r.topic.subject.words if r.topic.subject else "" for r in reports)),
            "one of people": len(
                {r.topic.subject and r.topic.subject.sort == PERSON for r in reports}
            )
            - 1,
        }
    echoes = [
        _part(content_of(a.report.words), b.told.sentence.reading.stems)
        for a, b in ((one, other), (other, one))
    ]
    found = {"echo": max(echoes), "both echo": min(echoes)}
    if one.report.topic.then:
        weaker = (min(each) for each in _orders(one.report.topic, other.report.topic, alike))
        found["weaker event"] = 2 * max(weaker) - 1
    if culprits := [each.culprit for each in (one, other) if each.culprit]:
        causing = [_causing(each, alike) for each in (one, other)]
        claimed = [_is_claimed(each) for each in (one, other)]
        found |= {
            "blamed": sum(each.topic.blamed for each in reports) / 2,
            "any known": one.known or other.known,
            "actors": sum(each.actor for each in culprits) / 2,
            "one actor": culprits[0].actor != culprits[1].actor,
            "grouped": sum(bool(each.group or each.nation) for each in culprits) / 2,
            "anyone": any(each.anyone for each in culprits),
            "phrases": (phrases := alike(*(each.phrase for each in culprits))),
            "synonyms": 4 * max(phrases - 0.45, 0),
            "causing": min(causing),
            "mean causing": sum(causing) / 2,
            "earlier": sum(map(_is_earlier, (one, other))) / 2,
            "indefinite": sum(each.phrase.startswith(("a ", "an ")) for each in culprits) / 2,
            "numbered": any(NUMBER.fullmatch(each.words.split()[0]) for each in reports),
            "new claims": all(claimed) * (1 - max(echoes)),
            "new causes": all(claimed) * (1 - max(echoes)) * max(min(causing) + 0.5, 0),
            "both claimed": all(claimed),
            "claimed": sum(claimed) / 2,
            "known causes": sum(bool(lexicon().causes.within(_clause(a))) for a in (one, other))
            / 2,
            "definite": sum(each.phrase.startswith("the ") for each in culprits) / 2,
            "official": sum(each.official for each in culprits) / 2,
            "inanimate": not any(each.actor for each in culprits),
            "deeds": all(
                each.topic.concept.has(Trait.DEED) or each.topic.blamed for each in reports
            ),
            "passive": sum(
                a.told.sentence.own.count(f"by {a.report.words}") > 0 for a in (one, other)
            )
            / 2,
            "befalls the topic": min(_befalls(one, other), _befalls(other, one)),
            "both quoted": all(each.voice.speaker for each in reports),
        }
    return found


def _causing(answer: Answer, alike: Likeness) -> float:
    """How much more its clause is like a cause than like what follows an incident."""
    cause, aftermath = (
        fmean(alike(_clause(answer), each) for each in own) for own in (_CAUSES, _AFTERMATH)
    )
    return 5 * (cause - aftermath)


def _is_earlier(answer: Answer) -> bool:
    return answer.report.topic.blamed or bool(_SAID["earlier"].search(_clause(answer)))


def _is_claimed(answer: Answer) -> bool:
    """It is blamed, or someone else says what it did, and it is new to the other's reader."""
    report, culprit = answer.report, answer.culprit
    assert culprit
    is_speaker = not content_of(report.citation.speaker).isdisjoint(content_of(report.words))
    is_new = not culprit.phrase.startswith(("the ", "its ", "his ", "her ", "their "))
    return report.topic.blamed or (bool(report.citation.speaker) and is_new and not is_speaker)


def _befalls(one: Answer, other: Answer) -> float:
    """Whether what it is held responsible for is something that the other document tells of."""
    topic = one.report.topic
    own = content_of(topic.subject.words) if topic.subject else frozenset()
    return topic.blamed or _part(own, other.told.sentence.reading.stems)


def crossed(one: Topic, other: Topic, alike: Likeness) -> bool:
    """Whether two orders' events pair up better the other way round."""
    straight, across = map(sum, _orders(one, other, alike))
    return across > straight + 0.2


def _orders(one: Topic, other: Topic, alike: Likeness) -> list[list[float]]:
    """How alike each two of their events are: in the same order, and in the opposite one."""
    assert one.then
    assert other.then
    ways = ((one, other), (one.then, other.then)), ((one, other.then), (one.then, other))
    return [[alike(a.clause, b.clause) + signature_likeness(a, b) for a, b in way] for way in ways]


def _clause(answer: Answer) -> str:
    report = answer.report
    is_whole = report.topic.then or not report.topic.clause
    return answer.told.sentence.own if is_whole else report.topic.clause


def _shared(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / (math.sqrt(len(one) * len(other)) or 1)


def _part(own: frozenset[str], whole: frozenset[str]) -> float:
    return len(own & whole) / (len(own) or 1)
