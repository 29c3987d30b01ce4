"""Pairs the reports that answer one question, and lets the rules say which cannot both be true.

The rules see each pair of distinct values once, however many reports give them.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product

import pyoxigraph
from pyoxigraph import NamedNode

from kairos_kg.hypotheses.matching import Matching
from kairos_kg.hypotheses.pairing import Pair, are_rivals, candidates
from kairos_kg.hypotheses.parties import name_keys
from kairos_kg.hypotheses.places import Geography, is_within, whereabouts
from kairos_kg.hypotheses.reports import Culprit, Naming, Report, Succession, Tie, Value
from kairos_kg.hypotheses.settings import Site
from kairos_kg.hypotheses.ties import SEATS
from kairos_kg.model.conflicts import Aspect
from kairos_kg.model.fingerprints import package_folder
from kairos_kg.model.mapping import Statement, to_rdf
from kairos_kg.model.vocabulary import Iri, K
from kairos_kg.reasoning.closures import Scratch
from kairos_kg.reasoning.shapes import Triples
from kairos_kg.reasoning.shapes_engine import Engine

Values = tuple[Value, Value]
_SAME_CAUSE = 0.6
_GRADED = (Aspect.COUNT, Aspect.ORDER)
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
        broken, revised = self.ruled(dict.fromkeys(pairs.values()))
        for pair, values in pairs.items():
            if rule := broken.get(values) or broken.get(values[::-1]):
                found.clashes[pair] = rule
            else:
                found.compatible.add(frozenset(values))
                found.revised += [pair[::way] for way in (1, -1) if values[::way] in revised]  # type: ignore[misc]
        return found

    def _matched(self, reports: Sequence[Report]) -> Iterator[Pair]:
        """A pair counts if neither has a better partner in the other's document."""
        pairs = list(candidates(reports))
        # Reports that are no rivals matter only to explain away those that are.
        rivalled = {report for pair in pairs if are_rivals(*pair) for report in pair}
        pairs = [pair for pair in pairs if not rivalled.isdisjoint(pair)]
        # Equal figures may be better partners, and equal orders may be of crossed events.
        pairs = [(a, b) for a, b in pairs if a.value != b.value or a.aspect in _GRADED]
        fits = {pair: fit for pair in pairs if (fit := self.matching.fit(*pair))}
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

    def ruled(self, pairs: Iterable[Values]) -> tuple[dict[Values, Iri], set[Values]]:
        """The shape that each pair breaks, if any, and the pairs that are an old and a new."""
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


@cache
def _shape_quads() -> list[pyoxigraph.Quad]:
    return list(pyoxigraph.parse(path=package_folder("kairos_rules") / "conflicts" / "shapes.ttl"))


def _names(value: Value) -> Iterable[str]:
    if isinstance(value, Site):
        return name_keys(value.names[0][0]) if value.names else ()
    return value.proper_name if isinstance(value, (Culprit, Naming)) else ()
