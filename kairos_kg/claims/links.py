"""Which claims support or refute one another. Each is compared with a few neighbours only."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from kairos_kg.claims.figures import FIGURE, reconciled
from kairos_kg.claims.words import PHRASES
from kairos_kg.encoders.entailment import Odds, Pair
from kairos_kg.encoders.sentences import Vectors
from kairos_kg.model.claims import Bearing, Claim, ClaimLink, Epistemic

NEIGHBOURS = 3
_ALIKE = 0.45  # the least cosine at which two statements are about one thing
_SHARED_EVENT = 0.15  # what asserting one event adds to it
_RIVALS = 0.55  # the least at which a contradiction is believed
_ENTAILS, _CONTRADICTS = 0.5, 0.8
_LOOKED_AT = 24
_BLOCK = 256
_LEAST_WORDS = 3


@dataclass(frozen=True)
class Models:
    encode: Callable[[Sequence[str]], Vectors]
    judge: Callable[[Sequence[Pair]], Mapping[Pair, Odds]]


def link_claims(claims: Sequence[Claim], models: Models) -> list[ClaimLink]:
    """Claims in the same words are linked to the first of them, which stands for them all."""
    groups: dict[tuple[str, bool], list[Claim]] = defaultdict(list)
    for claim in claims:
        takes_a_side = claim.epistemic is not Epistemic.UNKNOWN
        if takes_a_side and len(claim.statement.split()) >= _LEAST_WORDS:
            groups[claim.statement, claim.denied].append(claim)
    links = [_repetition(first, each) for first, *rest in groups.values() for each in rest]
    pairs = _neighbours(list(groups.values()), models) if len(groups) > 1 else []
    odds = models.judge([way for one, other, _ in pairs for way in _questions(one, other)])
    return links + [_link(one, other, alike, odds) for one, other, alike in pairs]


def _repetition(first: Claim, again: Claim) -> ClaimLink:
    if first.claimer.name.lower() != again.claimer.name.lower():
        return ClaimLink(again.iri, Bearing.SUPPORTS, first.iri, 1.0)
    return _mutual(first, Bearing.IDENTICAL, again, 1.0)


def _neighbours(groups: list[list[Claim]], models: Models) -> list[tuple[Claim, Claim, float]]:
    """The nearest of other claimers or documents, by wording and by shared events."""
    firsts = [group[0] for group in groups]
    events = [{iri for claim in group for iri in claim.events} for group in groups]
    vectors, found = models.encode([each.statement for each in firsts]), {}
    for own, others in _nearest(vectors):
        scored = [
            (cosine + _SHARED_EVENT * bool(events[own] & events[other]), other)
            for other, cosine in others
            if _voice(firsts[own]) != _voice(firsts[other])
        ]
        for alike, other in sorted(scored, reverse=True)[:NEIGHBOURS]:
            if alike >= _ALIKE:
                found[min(own, other), max(own, other)] = alike
    return [(firsts[one], firsts[other], alike) for (one, other), alike in sorted(found.items())]


def _voice(claim: Claim) -> tuple[str, str, str]:
    return claim.system, claim.document, claim.claimer.name


def _nearest(vectors: Vectors) -> Iterator[tuple[int, list[tuple[int, float]]]]:
    """Exact, since a dot product costs a millionth of an inference."""
    kept = min(_LOOKED_AT, len(vectors))
    for start in range(0, len(vectors), _BLOCK):
        cosines = (vectors[start : start + _BLOCK] @ vectors.T).round(3)
        for own, row in enumerate(cosines, start):
            yield own, [(int(n), float(row[n])) for n in np.argpartition(-row, kept - 1)[:kept]]


def _is_update(one: Claim, other: Claim) -> bool:
    """Whether a higher figure in the other would only be a later count."""
    first, second = one.time.latest_start, other.time.latest_start
    return bool(first and second and first.date() < second.date())


def _questions(one: Claim, other: Claim) -> list[Pair]:
    """Each as the premise of the other, with figures that can both be true made the same."""
    first = reconciled(one.statement, other.statement, _is_update(one, other))
    second = reconciled(other.statement, first, _is_update(other, one))
    return [(first, second), (second, first)]


def _link(one: Claim, other: Claim, alike: float, odds: Mapping[Pair, Odds]) -> ClaimLink:
    """The model compares the statements, and a denial then turns its answer round."""
    forth, back = (odds[each] for each in _questions(one, other))
    against = min(forth.contradicts, back.contradicts) * _can_clash(one, other)
    if one.denied != other.denied:
        # "Fired" refutes a denial of "shot", and "was nearby" does not.
        entails = back.entails if one.denied else forth.entails
        asserter, denier = (other, one) if one.denied else (one, other)
        if entails >= _ENTAILS:
            return _mutual(one, Bearing.REFUTES, other, entails)
        if against >= _CONTRADICTS and alike >= _RIVALS:
            return ClaimLink(asserter.iri, Bearing.SUPPORTS, denier.iri, round(against, 3))
    elif (entails := max(forth.entails, back.entails)) >= _ENTAILS:
        is_forth = (forth.entails >= back.entails) != one.denied
        source, target = (one, other) if is_forth else (other, one)
        return ClaimLink(source.iri, Bearing.SUPPORTS, target.iri, round(entails, 3))
    elif against >= _CONTRADICTS and alike >= _RIVALS and not one.denied:
        return _mutual(one, Bearing.REFUTES, other, against)
    return _mutual(one, Bearing.RELATED, other, min(alike, 1.0))


def _can_clash(one: Claim, other: Claim) -> bool:
    """A word that a gloss leaves untranslated seems to contradict anything. A "not" is real."""
    both = one.statement, other.statement
    negations = {bool(PHRASES["negation"].search(each)) for each in both}
    return (
        not (one.language or other.language) or len(negations) > 1 or all(map(FIGURE.search, both))
    )


def _mutual(one: Claim, bearing: Bearing, other: Claim, confidence: float) -> ClaimLink:
    source, target = sorted((one.iri, other.iri))
    return ClaimLink(source, bearing, target, round(confidence, 3))
