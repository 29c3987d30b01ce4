"""Pairs the reports that answer one question, and lets the rules say which cannot both be true.

Cost is near linear: in a large block a report is compared only with the commonest few, and the
rules see each pair of distinct values once, however many reports give them.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import combinations, product

import pyoxigraph
from pyoxigraph import NamedNode

from kairos_kg.hypotheses.occurrences import Matching, blocks
from kairos_kg.hypotheses.parties import name_keys
from kairos_kg.hypotheses.places import Geography, is_within, whereabouts
from kairos_kg.hypotheses.reports import Culprit, Report, Stance, Succession, Tie, Value
from kairos_kg.hypotheses.settings import Site
from kairos_kg.hypotheses.ties import SEATS
from kairos_kg.model.conflicts import Aspect
from kairos_kg.model.fingerprints import package_folder
from kairos_kg.model.mapping import Statement, to_rdf
from kairos_kg.model.vocabulary import Iri, K
from kairos_kg.reasoning.closures import Scratch
from kairos_kg.reasoning.shapes import Triples
from kairos_kg.reasoning.shapes_engine import Engine

Pair = tuple[Report, Report]
Values = tuple[Value, Value]
_ALL_PAIRS = 24
_ANCHORS = 12
_SAME_CAUSE = 0.6
_DECLARATIONS = (K.functional, K.irreflexive, K.asymmetric, K.one, K.other)


@dataclass
class Verdicts:
    """`clashes` has the shape that each pair breaks. `revised` pairs are the old and the new."""

    clashes: dict[Pair, Iri] = field(default_factory=dict)
    revised: list[Pair] = field(default_factory=list)
    compatible: set[frozenset[Value]] = field(default_factory=set)


@dataclass(frozen=True)
class Judge:
    """`tied` are pairs of keys of names that some source ties together."""

    matching: Matching
    geography: Geography
    tied: Collection[frozenset[str]]

    def verdicts(self, reports: Sequence[Report]) -> Verdicts:
        pairs = {pair: self._values(pair) for pair in self._matched(reports)}
        pairs = {pair: values for pair, values in pairs.items() if values[0] != values[1]}
        found = Verdicts()
        if not pairs:
            return found
        broken, revised = self._ruled(dict.fromkeys(pairs.values()))
        for pair, values in pairs.items():
            if rule := broken.get(values) or broken.get(values[::-1]):
                found.clashes[pair] = rule
            else:
                found.compatible.add(frozenset(values))
                found.revised += [pair[::way] for way in (1, -1) if values[::way] in revised]  # type: ignore[misc]
        return found

    def _matched(self, reports: Sequence[Report]) -> Iterator[Pair]:
        """A pair that is only alike counts if neither has a better partner in the other's document."""
        candidates = list(_candidates(reports))
        # Reports that are no rivals matter only to explain away those that are.
        if not any(are_rivals(*pair) for pair in candidates):
            return
        fits = {pair: fit for pair in candidates if (fit := self.matching.fit(*pair))}
        best: dict[tuple[Report, Iri], float] = defaultdict(float)
        for pair, fit in fits.items():
            for own, other in (pair, pair[::-1]):
                best[own, other.voice.document] = max(best[own, other.voice.document], fit)
        for (one, other), fit in fits.items():
            if fit == best[one, other.voice.document] == best[other, one.voice.document]:
                yield one, other

    def _values(self, pair: Pair) -> Values:
        """An order is given from the side of the first report."""
        one, other = pair
        if isinstance(other.value, Succession) and self.matching.reversed(one.topic, other.topic):
            return one.value, replace(other.value, forward=not other.value.forward)
        return one.value, other.value

    def _ruled(self, pairs: Iterable[Values]) -> tuple[dict[Values, Iri], set[Values]]:
        nodes: dict[Value, NamedNode] = {}
        facts: list[Statement] = []
        for pair in pairs:
            for value in pair:
                if value not in nodes:
                    nodes[value] = node = NamedNode(f"urn:kairos:value/{len(nodes)}")
                    own = whereabouts(value, self.geography) if isinstance(value, Site) else value
                    facts += to_rdf(own, node.value)
            one, other = (nodes[value] for value in pair)
            for link in (K.comparedWith, *self._likenesses(*pair)):
                facts += (one, link, other), (other, link, one)
        scratch = Scratch([*facts, *(q for q in _shape_quads() if q.predicate in _DECLARATIONS)])
        scratch.close("harmless", "conflicts")
        values = {node.value: value for value, node in nodes.items()}
        statements = [(quad[0], quad[1], quad[2]) for quad in scratch.store]
        results = Engine(Triples(_shape_quads()), statements).results()
        broken = {
            (values[each.focus.value], values[each.value.value]): Iri(each.shape.value)
            for each in sorted(results, key=lambda each: each.shape.value)
            if each.value
        }
        later = scratch.links(K.revisedBy).items()
        return broken, {(values[old], values[new]) for old, news in later for new in news}

    def _likenesses(self, one: Value, other: Value) -> Iterator[NamedNode]:
        if any(frozenset(pair) in self.tied for pair in product(_names(one), _names(other))):
            yield K.tiedTo
        if isinstance(one, Tie) and isinstance(other, Tie) and one.property in SEATS.values():
            names = one.phrase, other.phrase
            if any(is_within(*each, self.geography) for each in (names, names[::-1])):
                yield K.tiedTo
        if isinstance(one, Culprit) and isinstance(other, Culprit) and one.actor == other.actor:
            known = (one.group and other.group) or one.proper_name or other.proper_name
            if (
                not known
                and self.matching.alike(one.phrase, other.phrase) >= _SAME_CAUSE - 0.1 * one.actor
            ):
                yield K.soundsLike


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


@cache
def _shape_quads() -> list[pyoxigraph.Quad]:
    return list(pyoxigraph.parse(path=package_folder("kairos_rules") / "conflicts" / "shapes.ttl"))


def _names(value: Value) -> Iterable[str]:
    if isinstance(value, Site):
        return name_keys(value.names[0][0]) if value.names else ()
    return value.proper_name if isinstance(value, Culprit) else ()


def _candidates(reports: Sequence[Report]) -> Iterable[Pair]:
    grouped: dict[Hashable, list[Report]] = defaultdict(list)
    for report in reports:
        for key in dict.fromkeys(blocks(report)):
            grouped[key].append(report)
    position = {report: number for number, report in enumerate(reports)}
    pairs = (
        pair for block in grouped.values() for pair in _paired(block) if pair[0] is not pair[1]
    )
    return dict.fromkeys((a, b) if position[a] < position[b] else (b, a) for a, b in pairs)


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
