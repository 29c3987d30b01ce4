"""Chooses for all of a case's names together, by how their candidates connect.

Each name shares its belief out among its candidates and none. That belief flows to the places
around each candidate and to what the reference ties it to, and comes back to the other names of the
same documents. Names meet only in those sums, never in pairs, so the cost is linear.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from kairos_kg.linking.atlas import Atlas, Known
from kairos_kg.linking.candidates import Candidate
from kairos_kg.linking.names import Named
from kairos_kg.model.identities import Nature
from kairos_kg.model.vocabulary import Iri

_ROUNDS = 4
# Log odds that a candidate gains at most from the names around it, through a place of each kind.
_PULL = {Nature.CONTINENT: 0.0, Nature.COUNTRY: 4.0, Nature.REGION: 3.0}
_TIED = 3.0
_ABROAD = 1.5  # what a built-in place must win back, once there are other names to go by
_STATED_IN = 7.0  # "Paris, Texas"
_STATED_OUTSIDE = 9.0
_ELSEWHERE_IN_THE_CASE = 0.3
_SAMPLED_DOCUMENTS = 20

Belief = dict[Candidate, float]


@dataclass(frozen=True)
class Choice:
    known: Known
    confidence: float
    reason: str


def choose(
    candidates: Mapping[Named, Sequence[Candidate]],
    demonyms: Mapping[Iri, Sequence[Iri]],
    placings: Iterable[tuple[Named, Named]],
    atlas: Atlas,
) -> dict[Named, Choice]:
    """A name that is likelier to be none of its candidates is left out.

    `demonyms` are the places that each document names by their people. In each of the `placings`,
    a source says that the first lies in the second.
    """
    contest = _Contest({name: own for name, own in candidates.items() if own}, placings, atlas)
    for _ in range(_ROUNDS):
        contest.spread(demonyms)
    return {name: own for name in contest.beliefs if (own := contest.choice(name))}


def _shares(odds: Mapping[Candidate, float]) -> Belief:
    weights = {each: math.exp(min(own, 50)) for each, own in odds.items()}
    total = 1 + sum(weights.values())
    return {each: weight / total for each, weight in weights.items()}


class _Contest:
    def __init__(
        self,
        candidates: Mapping[Named, Sequence[Candidate]],
        placings: Iterable[tuple[Named, Named]],
        atlas: Atlas,
    ) -> None:
        self._atlas = atlas
        self.beliefs = {n: _shares({c: c.odds for c in own}) for n, own in candidates.items()}
        self._ties = {c: self._ties_of(c) for own in candidates.values() for c in own}
        self._outer: dict[Named, list[Named]] = defaultdict(list)
        self._inner: dict[Named, list[Named]] = defaultdict(list)
        for inner, outer in placings:
            if inner in candidates and outer in candidates:
                self._outer[inner].append(outer)
                self._inner[outer].append(inner)
        self._helped: dict[Candidate, Iri] = {}

    def _ties_of(self, candidate: Candidate) -> dict[Iri, float]:
        """Itself, the places around it and what it is related to, with the pull of each."""
        entry = candidate.known.entry
        around = map(self._atlas.known, (entry.referent, *self._atlas.containers(entry.referent)))
        ties = {k.entry.referent: _PULL.get(k.entry.nature, _TIED) for k in around if k}
        related = filter(None, map(self._atlas.known, entry.related))
        return {each.entry.referent: _TIED for each in related} | ties

    def _given(self, name: Named) -> Counter[Iri]:
        given = Counter[Iri]()
        for candidate, share in self.beliefs[name].items():
            given.update(dict.fromkeys(self._ties[candidate], share))
        return given

    def spread(self, demonyms: Mapping[Iri, Sequence[Iri]]) -> None:
        given = {name: self._given(name) for name in self.beliefs}
        whole, masses = Counter[Iri](), defaultdict[Iri, Counter[Iri]](Counter)
        for document, places in demonyms.items():
            masses[document].update(
                p for iri in places for p in (iri, *self._atlas.containers(iri))
            )
        whole.update({place for mass in masses.values() for place in mass})
        for name, own in given.items():
            whole.update(own)
            for document in name.documents:
                masses[document].update(own)
        for name, belief in self.beliefs.items():
            nearby = [masses[each] for each in name.documents[:_SAMPLED_DOCUMENTS]] or [whole]
            self.beliefs[name] = _shares(
                {
                    each: each.odds
                    + self._support(each, given[name], nearby, whole)
                    + self._stated(name, each)
                    for each in belief
                }
            )

    def _support(
        self,
        candidate: Candidate,
        own: Counter[Iri],
        nearby: list[Counter[Iri]],
        whole: Counter[Iri],
    ) -> float:
        pulls = {}
        for iri, pull in self._ties[candidate].items():
            mass = sum(each[iri] for each in nearby) / len(nearby) - own[iri]
            mass = max(mass, _ELSEWHERE_IN_THE_CASE * min(whole[iri] - own[iri], 1), 0)
            pulls[iri] = pull * mass / (mass + 0.3)
        ranked = sorted(pulls, key=lambda iri: -pulls[iri])
        self._helped.pop(candidate, None)
        others = [iri for iri in ranked if iri != candidate.known.entry.referent]
        if others and pulls[others[0]] > 1:
            self._helped[candidate] = others[0]
        support = sum(pulls[iri] / rank for rank, iri in enumerate(ranked[:2], 1))
        is_alone = whole == own
        return support - _ABROAD * (not candidate.known.is_loaded and not is_alone)

    def _stated(self, name: Named, candidate: Candidate) -> float:
        """A container that is said counts for what lies in it, and against what cannot."""
        if not candidate.known.entry.nature.is_place:
            return 0.0
        gain = 0.0
        for outer in self._outer[name]:
            for other, share in self.beliefs[outer].items():
                if self._lies_in(candidate, other):
                    gain += _STATED_IN * share
                elif self._lies_outside(candidate, other):
                    gain -= _STATED_OUTSIDE * share
        held = (
            sum(self._lies_in(other, candidate) for other in self.beliefs[inner]) > 0
            for inner in self._inner[name]
        )
        return max(-_STATED_OUTSIDE, min(gain, _STATED_IN)) + _STATED_IN / 2 * any(held)

    def _lies_in(self, inner: Candidate, outer: Candidate) -> bool:
        return outer.known.entry.referent in self._atlas.containers(inner.known.entry.referent)

    def _lies_outside(self, inner: Candidate, outer: Candidate) -> bool:
        """They are in different countries or provinces, as far as both are known."""
        one, other = (
            [self._atlas.known(iri) for iri in (referent, *self._atlas.containers(referent))]
            for referent in (inner.known.entry.referent, outer.known.entry.referent)
        )
        for nature in (Nature.COUNTRY, Nature.REGION):
            ours, theirs = (
                {k.entry.referent for k in own if k and k.entry.nature is nature}
                for own in (one, other)
            )
            if ours and theirs and ours.isdisjoint(theirs):
                return True
        return False

    def choice(self, name: Named) -> Choice | None:
        belief = self.beliefs[name]
        best = max(belief, key=belief.__getitem__)
        if belief[best] <= 1 - sum(belief.values()):
            return None
        helper = self._atlas.known(self._helped[best]) if best in self._helped else None
        why = f", among names tied to {helper.entry.name}" if helper else ""
        return Choice(best.known, round(belief[best], 2), best.reason + why)
