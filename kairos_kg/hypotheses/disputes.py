"""From pairs of reports that clash to conflicts with sides, and from revised pairs to revisions."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from kairos_kg.hypotheses.judging import Verdicts
from kairos_kg.hypotheses.lexicon import Trait
from kairos_kg.hypotheses.pairing import Pair, are_rivals
from kairos_kg.hypotheses.reports import Culprit, Figure, Report, Stance, Succession, Tie, Topic
from kairos_kg.hypotheses.settings import Moment
from kairos_kg.model.conflicts import Account, Aspect, Conflict, Revision
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.names import last_name, mint
from kairos_kg.model.parts import NO_TIME
from kairos_kg.model.tree import reachable
from kairos_kg.model.vocabulary import Iri

_SLOTS = {Aspect.AGENT: "A0", Aspect.COUNT: "A1", Aspect.PLACE: "loc"}
_QUESTIONS = {
    Aspect.DENIAL: "Did it happen",
    Aspect.AGENT: "Who or what is responsible",
    Aspect.COUNT: "How many",
    Aspect.PLACE: "Where",
    Aspect.DATE: "When",
    Aspect.ORDER: "Which came first",
    Aspect.RELATION: "Which relation holds",
    Aspect.TYPE: "What is it",
}
_CLEARING = "urn:kairos:rule#blamedAndCleared"


def conflicts_of(case: Iri, verdicts: Verdicts) -> Iterator[Conflict]:
    """Their accounts have no belief yet."""
    standing = _standing(verdicts)
    for pairs in _components(standing):
        rules = Counter(standing[pair] for pair in pairs)
        rule = min(rules, key=lambda each: (each == _CLEARING, -rules[each], each))
        sides = _sides(pairs, verdicts)
        reports = [report for side in sides for report in side]
        aspect = Aspect.DENIAL if rule == _CLEARING else reports[0].aspect
        iri = _iri(case, "conflict", reports)
        accounts = (_account(mint(iri, "side", str(n)), side) for n, side in enumerate(sides, 1))
        yield Conflict(
            iri=iri,
            name=_question(aspect, reports),
            aspect=aspect,
            rule=rule,
            sides=tuple(accounts),
        )


def revisions_of(case: Iri, verdicts: Verdicts) -> Iterator[Revision]:
    pairs = [
        (old, new) for old, new in verdicts.revised if old.voice.document != new.voice.document
    ]
    for own in _components(pairs):
        reports = list(dict.fromkeys(report for pair in own for report in pair))
        stages: dict[tuple[datetime.date, float], list[Report]] = defaultdict(list)
        for report in reports:
            value = report.value
            size = (value.at_least or value.at_most or 0) if isinstance(value, Figure) else 0
            stages[report.topic.reported or datetime.date.min, size - _denies(report)].append(
                report
            )
        iri, aspect = _iri(case, "revision", reports), reports[0].aspect
        listed = enumerate(sorted(stages), 1)
        accounts = (_account(mint(iri, "stage", str(n)), stages[key]) for n, key in listed)
        yield Revision(
            iri=iri, name=_question(aspect, reports), aspect=aspect, stages=tuple(accounts)
        )


def _standing(verdicts: Verdicts) -> dict[Pair, Iri]:
    """A document on blasts in Kabul and in Herat does not differ from one on Herat."""
    own_others: dict[Report, list[Report]] = defaultdict(list)
    across = {}
    for (one, other), rule in verdicts.clashes.items():
        if are_rivals(one, other):
            across[one, other] = rule
        elif one.aspect not in (Aspect.AGENT, Aspect.DENIAL) or _is_one_breath(one, other):
            own_others[one].append(other)
            own_others[other].append(one)

    def has_too(report: Report, rival: Report) -> bool:
        if report.aspect is Aspect.ORDER:
            return bool(own_others[report])
        return any(
            each.value == rival.value or frozenset({each.value, rival.value}) in verdicts.compatible
            for each in own_others[report]
        )

    return {(a, b): rule for (a, b), rule in across.items() if not (has_too(a, b) or has_too(b, a))}


def _is_one_breath(one: Report, other: Report) -> bool:
    """Whether one source says both, and so tells of two things. One sentence may be read twice."""
    cited = one.citation, other.citation
    is_misread = one.aspect is Aspect.DENIAL and cited[0].sentence == cited[1].sentence
    return one.voice == other.voice and not is_misread and not (one.topic.lead or other.topic.lead)


def _components(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    """Pairs joined by their reports, or by reports of one value for one event."""
    links: dict[Hashable, list[Hashable]] = defaultdict(list)
    owned: dict[Hashable, list[Pair]] = defaultdict(list)
    for pair in pairs:
        owned[pair[0]].append(pair)
        for report, other in (pair, pair[::-1]):
            links[report].append(other)
            if report.topic.event and report.aspect is not Aspect.ORDER:
                twin = report.aspect, report.topic.event, report.value
                links[report].append(twin)
                links[twin].append(report)
    seen: set[Hashable] = set()
    for start in list(owned):
        if start not in seen:
            seen.update(members := reachable([start], links))
            yield [pair for member in members for pair in owned.get(member, ())]


def _sides(pairs: Sequence[Pair], verdicts: Verdicts) -> list[list[Report]]:
    """Each answer joins the first side with nothing against it, and one that it fits if any."""

    def answer(report: Report) -> Hashable:
        return report if isinstance(report.value, Succession) else report.value

    against: dict[Hashable, dict[Hashable, None]] = defaultdict(dict)
    given: dict[Hashable, dict[Report, None]] = defaultdict(dict)
    for pair in pairs:
        for report, other in (pair, pair[::-1]):
            against[answer(report)][answer(other)] = None
            given[answer(report)][report] = None
    sides: list[list[Hashable]] = []
    for own in reachable([answer(pairs[0][0])], against):
        open_ = [side for side in sides if against[own].keys().isdisjoint(side)]
        fitting = (s for s in open_ if any(frozenset({own, a}) in verdicts.compatible for a in s))
        side = next(fitting, open_[0] if open_ else [])
        sides += [side] * (not side)
        side.append(own)
    return [[report for own in side for report in given[own]] for side in sides]


def _denies(report: Report) -> bool:
    value = report.value
    return value.denies if isinstance(value, (Stance, Tie)) else False


def _clears(report: Report) -> bool:
    return isinstance(report.value, Culprit) and report.value.cleared


def _account(iri: Iri, reports: Sequence[Report]) -> Account:
    telling = [each for each in reports if not _clears(each)] or reports
    words = Counter(each.words for each in telling)
    name = max(words, key=lambda each: (words[each], min(len(each.split()), 4), each))
    first = next(each for each in telling if each.words == name)
    orders = [(r.topic, r.topic.then, r.value) for r in reports if isinstance(r.value, Succession)]
    ends = [(a, b) if value.forward else (b, a) for a, b, value in orders if b]
    citations = {
        (c.document, c.span, c.quotation): c for r in reports for c in (r.citation, *r.also)
    }
    return Account(
        iri=iri,
        name=name,
        citations=tuple(sorted(citations.values(), key=lambda c: (c.document, c.span or (0, 0)))),
        events=_sorted([*(r.topic.event for r in reports), *(t.event for e in ends for t in e)]),
        relations=_sorted(each.relation for each in reports),
        fillers=_sorted(filler for each in telling for filler in each.fillers if not _clears(each)),
        earlier=_sorted(earlier.event for earlier, _ in ends),
        slot="" if _clears(first) else _SLOTS.get(first.aspect, ""),
        denies=isinstance(first.value, Stance) and first.value.denies,
        time=first.value.time if isinstance(first.value, Moment) else NO_TIME,
    )


def _sorted(iris: Iterable[Iri | None]) -> tuple[Iri, ...]:
    return tuple(sorted({iri for iri in iris if iri}))


def _iri(case: Iri, kind: str, reports: Sequence[Report]) -> Iri:
    """Named after its first report, so that it keeps its name as later ones join it."""

    def place(report: Report) -> tuple[object, ...]:
        cited = report.citation
        where = last_name(cited.document), cited.span or (0, 0)
        event = (report.topic.event or "").removeprefix(case)
        return (
            cited.date or datetime.date.max,
            *where,
            report.topic.concept.key,
            report.words,
            event,
        )

    return mint(case, kind, f"{reports[0].aspect}-{fingerprint(min(map(place, reports)))[:6]}")


def _question(aspect: Aspect, reports: Sequence[Report]) -> str:
    """ "How many: killed", "Where: Viktor Halasz, arrested"."""
    claims = [r.topic.clause for r in reports if r.aspect is Aspect.DENIAL and not _denies(r)]
    if clause := min(filter(None, claims), key=lambda each: abs(len(each) - 40), default=""):
        return f"{_QUESTIONS[aspect]}: {clause}"
    telling = [r.topic for r in reports if not r.topic.concept.has(Trait.VAGUE, Trait.LIGHT)]
    topics = telling or [each.topic for each in reports]
    topic = max(topics, key=lambda t: (bool(t.subject and t.subject.names), bool(t.subject)))
    if topic.then:
        return f"{_QUESTIONS[aspect]}: {_label(topic)} or {_label(topic.then)}"
    subjects = {each.subject.words.lower() for each in topics if each.subject}
    is_shared = aspect not in (Aspect.COUNT, Aspect.AGENT) or len(subjects) == 1
    who = topic.subject.words if topic.subject and is_shared else ""
    is_idle = topic.concept.key == "do" or (topic.concept.has(Trait.LIGHT) and who)
    what = "" if is_idle or aspect is Aspect.TYPE else _label(topic)
    return ": ".join(filter(None, (_QUESTIONS[aspect], ", ".join(filter(None, (who, what))))))


def _label(topic: Topic) -> str:
    concept = topic.concept
    return topic.verb if topic.verb and concept.label == concept.key else concept.label
