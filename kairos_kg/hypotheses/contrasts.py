"""A second look at how reports open, for the disagreements whose wording the lexicon lacks.

The rules say which answers differ, and a logistic model which of those are to one question.
"""

import datetime
import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, product

from kairos_kg.hypotheses.answers import Answer, answers
from kairos_kg.hypotheses.judging import Judge, Values, Verdicts
from kairos_kg.hypotheses.lexicon import Trait
from kairos_kg.hypotheses.pairing import Pair
from kairos_kg.hypotheses.reading import overlap
from kairos_kg.hypotheses.reports import Figure, Report, Stance, Succession
from kairos_kg.hypotheses.signs import Signs, crossed, nearness, signs
from kairos_kg.hypotheses.tellings import Told
from kairos_kg.model.conflicts import Aspect
from kairos_kg.model.fingerprints import package_folder
from kairos_kg.model.vocabulary import Iri

WEIGHTS = package_folder("kairos_rules") / "conflicts" / "weights.json"
OPENING = 1000  # characters
DOCUMENTS = 6  # the earliest of a case, so that the cost is bounded and a conflict stays
LIKELY, UNLIKELY = 0.4, 0.2

Weights = Mapping[str, Mapping[str, float]]
Read = Mapping[Told, Sequence[Report]]


@dataclass(frozen=True, eq=False)
class Contrast:
    """Two answers that break `rule` if they are to one question."""

    one: Answer
    other: Answer
    rule: Iri
    signs: Signs

    @property
    def reports(self) -> Pair:
        return self.one.report, self.other.report

    def chance(self, weights: Weights) -> float:
        own = weights[self.one.report.aspect]
        odds = own["bias"] + sum(own.get(name, 0) * value for name, value in self.signs.items())
        return 1 / (1 + math.exp(-odds))


@cache
def fitted() -> Weights:
    weights: Weights = json.loads(WEIGHTS.read_text("utf-8"))
    return weights


def contrasts(read: Read, judge: Judge) -> list[Contrast]:
    alike = judge.matching.alike
    pairs = {pair: values for pair in _pairs(read) if (values := _values(*pair, judge))}
    distinct = dict.fromkeys(each for each in pairs.values() if each[0] != each[1])
    broken = judge.ruled(distinct)[0] if distinct else {}
    rules = {pair: broken.get(own) or broken.get(own[::-1]) for pair, own in pairs.items()}
    # How near each answer comes to those of the other document that it differs from, and fits.
    near = {pair: nearness(*pair, alike) for pair in pairs} if broken else {}
    met: dict[tuple[Answer, Iri, bool], list[float]] = defaultdict(list)
    for pair, cosine in near.items():
        for own, other in (pair, pair[::-1]):
            met[own, other.report.voice.document, bool(rules[pair])].append(cosine)

    def among(one: Answer, other: Answer) -> Signs:
        keys = (one, other.report.voice.document), (other, one.report.voice.document)
        rivals, fitting = ([met[*key, differs] for key in keys] for differs in (True, False))
        cosine = near[one, other]
        return {
            "behind": sum(max(each) - cosine for each in rivals),
            "rivals": math.log(math.prod(map(len, rivals))) / 3,
            "explained": max(
                0, max((c for each in fitting for c in each), default=0) - cosine + 0.2
            ),
            "fits": sum(map(bool, fitting)) / 2,
        }

    return [
        Contrast(*pair, rule, signs(*pair, alike) | among(*pair))
        for pair, rule in rules.items()
        if rule and not judge.matching.known_apart(pair[0].report, pair[1].report)
        if not (_describes(*pair) or _describes(*pair[::-1]) or all(map(_is_anyone, pair)))
    ]


def with_contrasts(verdicts: Verdicts, found: Sequence[Contrast], weights: Weights) -> Verdicts:
    """Without the clashes that are unlikely, and with the likely contrasts, the likeliest first.

    A sentence takes one side, by one report, which has one rival in each other document.
    The same words are not a side in conflicts of two kinds.
    """
    chances = {each: each.chance(weights) for each in found}
    best: dict[frozenset[object], float] = defaultdict(float)
    for each, chance in chances.items():
        places = frozenset(map(_place, each.reports))
        best[places] = max(best[places], chance)
    clashes = {
        pair: rule
        for pair, rule in verdicts.clashes.items()
        if best.get(frozenset(map(_place, pair)), 1) >= UNLIKELY and all(map(_is_trusted, pair))
    }
    rivals: dict[object, dict[Report, set[Iri]]] = defaultdict(lambda: defaultdict(set))

    def take(pair: Pair) -> None:
        for own, other in (pair, pair[::-1]):
            rivals[_place(own)][own].add(other.voice.document)

    def is_free(own: Report, other: Report) -> bool:
        taken = rivals[_place(own)]
        return not taken or (own in taken and other.voice.document not in taken[own])

    for pair in (*clashes, *verdicts.revised):
        if pair[0].voice.document != pair[1].voice.document:
            take(pair)
    for each in sorted(found, key=lambda each: -chances[each]):
        if chances[each] < LIKELY or any(_is_spent(own, clashes) for own in each.reports):
            continue
        if is_free(*each.reports) and is_free(*each.reports[::-1]):
            clashes[each.reports] = each.rule
            take(each.reports)
    return replace(verdicts, clashes=clashes)


def _is_spent(report: Report, clashes: Iterable[Pair]) -> bool:
    """Whether its words are a side already, in a conflict of another kind."""
    cited = report.citation
    return any(
        other.aspect is not report.aspect
        and other.citation.document == cited.document
        and cited.span
        and other.citation.span
        and overlap(cited.span, other.citation.span)
        for pair in clashes
        for other in pair
    )


def _is_trusted(report: Report) -> bool:
    """Past its opening a report turns to other matters, and only ties and sourced tolls count."""
    cited, concept, value = report.citation.sentence, report.topic.concept, report.value
    is_toll = (
        isinstance(value, Figure)
        and concept.has(Trait.PEOPLE)
        and "casualty" in concept.families
        and bool(report.voice.speaker or value.revised or value.disputing)
    )
    is_tie = report.aspect in (Aspect.RELATION, Aspect.TYPE)
    return not cited or cited.start < OPENING or is_toll or is_tie


def _place(report: Report) -> object:
    """A sentence may give several figures, but one answer of any other kind."""
    cited = report.citation
    where = cited.span if report.aspect is Aspect.COUNT else cited.sentence
    return report.aspect, cited.document, where


def _describes(one: Answer, other: Answer) -> bool:
    """ "The banker" may be anyone whom another report names."""
    if not (one.culprit and other.culprit and one.culprit.actor and other.culprit.proper_name):
        return False
    is_plain = not (one.culprit.group or one.culprit.nation or one.culprit.proper_name)
    return is_plain and one.culprit.phrase.startswith("the ")


def _is_anyone(answer: Answer) -> bool:
    """ "Thieves" and "burglars" only say that someone did it."""
    culprit = answer.culprit
    if not culprit or culprit.group or culprit.nation or culprit.proper_name:
        return False
    return culprit.actor and " " not in culprit.phrase and not answer.report.topic.blamed


def _pairs(read: Read) -> Iterator[tuple[Answer, Answer]]:
    def age(told: Told) -> datetime.date:
        return told.sentence.reading.written.document.date or datetime.date.max

    openings: dict[Iri, list[Told]] = defaultdict(list)
    for told in sorted((each for each in read if each.sentence.span.start < OPENING), key=age):
        openings[told.sentence.reading.iri].append(told)
    asked = []
    for opening in list(openings.values())[:DOCUMENTS] if len(openings) > 1 else ():
        own = defaultdict(list)
        for answer in (each for told in opening for each in answers(told, read[told])):
            own[answer.report.aspect, answer.question].append(answer)
        asked.append(own)
    for one, other in combinations(asked, 2):
        for question, given in one.items():
            yield from product(given, other.get(question, ()))


def _values(one: Answer, other: Answer, judge: Judge) -> Values | None:
    """None for two affirmations, which neither differ nor explain a difference away."""
    first, second = one.report.value, other.report.value
    if isinstance(first, Stance) and isinstance(second, Stance):
        return (first, second) if first.denies or second.denies else None
    if isinstance(second, Succession):
        is_crossed = crossed(one.report.topic, other.report.topic, judge.matching.alike)
        return first, replace(second, forward=not is_crossed)
    return first, second
