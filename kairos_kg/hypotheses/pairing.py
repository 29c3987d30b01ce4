"""Which pairs of reports are looked at. In a large block, each meets only the commonest few."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations, product

from kairos_kg.hypotheses.lexicon import Trait
from kairos_kg.hypotheses.reports import Report, Stance, Succession, Tie
from kairos_kg.model.conflicts import Aspect

Pair = tuple[Report, Report]
_ALL_PAIRS = 24
_ANCHORS = 12


def are_rivals(one: Report, other: Report) -> bool:
    """Within a document, only those whom it quotes can disagree."""
    if one.voice.document != other.voice.document:
        return True
    speakers = one.voice.speaker, other.voice.speaker
    if one.topic.strict:
        return speakers[0] != speakers[1]
    if speakers[0] and speakers[1]:
        is_plain = one.aspect is Aspect.DENIAL or (one.topic.blamed and other.topic.blamed)
        is_marked = one.topic.contrasted or other.topic.contrasted
        return speakers[0].isdisjoint(speakers[1]) and (is_plain or is_marked)
    return any(
        each.voice.speaker
        and each.topic.contrasted
        and each.aspect not in (Aspect.PLACE, Aspect.DATE)
        for each in (one, other)
    )


def candidates(reports: Sequence[Report]) -> Iterable[Pair]:
    grouped: dict[Hashable, list[Report]] = defaultdict(list)
    for report in reports:
        for key in dict.fromkeys(_blocks(report)):
            grouped[key].append(report)
    position = {report: number for number, report in enumerate(reports)}
    pairs = (
        pair for block in grouped.values() for pair in _paired(block) if pair[0] is not pair[1]
    )
    return dict.fromkeys((a, b) if position[a] < position[b] else (b, a) for a, b in pairs)


def _blocks(report: Report) -> Iterator[Hashable]:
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


def _paired(block: list[Report]) -> Iterator[Pair]:
    if block[0].aspect is Aspect.DENIAL:
        denials = [r for r in block if isinstance(r.value, Stance) and r.value.denies]
        claims = [r for r in block if isinstance(r.value, Stance) and not r.value.denies]
        yield from product(_anchors(denials), claims)
        yield from product(denials, _anchors(claims)) if len(denials) > _ALL_PAIRS else ()
    elif len(block) <= _ALL_PAIRS:
        yield from combinations(block, 2)
    else:
        yield from product(_anchors(block), block)
        by_document = defaultdict(list)
        for report in block:
            by_document[report.voice.document].append(report)
        for own in by_document.values():
            yield from combinations(own[:_ALL_PAIRS], 2)


def _anchors(block: list[Report]) -> list[Report]:
    """One report, from a lead if it can be, for each of the answers that most documents give."""
    if len(block) <= _ALL_PAIRS:
        return block

    def answer(report: Report) -> Hashable:
        subject = report.topic.subject
        who = (subject.names or subject.nouns) if subject else None
        is_own = isinstance(report.value, (Tie, Succession))
        return report.topic.concept.key, who, report.words if is_own else report.value

    given = Counter(key for key, _ in dict.fromkeys((answer(r), r.voice.document) for r in block))
    first = {answer(r): r for r in sorted(block, key=lambda each: not each.topic.lead)[::-1]}
    return [first[key] for key, _ in given.most_common(_ANCHORS)]
