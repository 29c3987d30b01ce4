"""Belief: extraction confidence, trust in each source, and independent corroboration.

A witness is a story, however many copies of it there are. Each supports what it tells by its trust
times the extractor's confidence, and support from several is the chance that not all are wrong.
Rival accounts then share belief by Dempster's rule, which leaves some to "none of them".
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import permutations

from kairos_kg.hypotheses.tellings import HEDGED
from kairos_kg.model.conflicts import (
    DEFAULT_TRUST,
    Account,
    Conflict,
    Credence,
    Trusts,
    Witness,
)
from kairos_kg.model.duplicates import originals
from kairos_kg.model.evidence import Evidence
from kairos_kg.model.graph import Event, GraphG
from kairos_kg.model.names import document_of
from kairos_kg.model.parts import Modality
from kairos_kg.model.vocabulary import Iri

Testimony = Iterable[tuple[Iri, float]]
"""Documents, each with the confidence with which it was read to say something."""

_SUREST = 0.999


def witnesses_of(evidence: Mapping[Iri, Evidence], trusts: Trusts) -> list[Witness]:
    """The oldest copy of a story stands for it."""
    order = sorted(evidence, key=lambda iri: (evidence[iri].document.date or date.max, iri))
    firsts = originals([evidence[iri].document.text for iri in order])
    return [
        Witness(
            document=iri,
            trust=trusts.of(evidence[iri].document.name),
            copy_of=order[first] if order[first] != iri else None,
        )
        for iri, first in sorted(zip(order, firsts, strict=True))
    ]


@dataclass(frozen=True)
class Scales:
    witnesses: Mapping[Iri, Witness]

    def stories(self, testimony: Testimony) -> dict[Iri, float]:
        """The support that each story gives: that of its best copy."""
        found: dict[Iri, float] = defaultdict(float)
        for document, confidence in testimony:
            witness = self.witnesses[document]
            story = witness.copy_of or document
            found[story] = max(found[story], witness.trust * confidence)
        return found

    def weighed(self, accounts: Sequence[Account], rivals: bool) -> tuple[Account, ...]:
        stories = [self.stories(_testimony(each)) for each in accounts]
        supports = [_together(each.values()) for each in stories]
        beliefs = _shared(supports) if rivals else supports
        return tuple(
            replace(account, witnesses=len(own), belief=round(belief, 3))
            for account, own, belief in zip(accounts, stories, beliefs, strict=True)
        )

    def credences(
        self, graph: GraphG, evidence: Mapping[Iri, Evidence], conflicts: Iterable[Conflict]
    ) -> Iterator[Credence]:
        """Another story's denial counts against an event, and its affirmation against a denial."""
        read = {
            mention.iri_in(iri): mention.confidence
            * (HEDGED if Modality.HEDGED in mention.modality else 1)
            for iri, own in evidence.items()
            for mention in own.events
        }
        against = _contradictions(graph, conflicts)
        for event in graph.reported:
            if testimony := [each for each in _told(event, read) if each[0] in self.witnesses]:
                # Fusion may have joined a denial to the event that it denies.
                opposed = {document for document, _ in against[event.iri]}
                testimony = [each for each in testimony if each[0] not in opposed] or testimony
                own, others = self.stories(testimony), self.stories(against[event.iri])
                doubt = _together(support for story, support in others.items() if story not in own)
                belief = _shared([_together(own.values()), doubt])[0]
                ordinary = DEFAULT_TRUST * max(confidence for _, confidence in testimony)
                yield Credence(
                    event=event.iri,
                    belief=round(belief, 3),
                    weight=round(belief / ordinary, 3) if ordinary else 1.0,
                    witnesses=len(own),
                )


def _contradictions(
    graph: GraphG, conflicts: Iterable[Conflict]
) -> dict[Iri, list[tuple[Iri, float]]]:
    """For each event, those who take the other stand on whether it happened."""
    denied = {event.iri for event in graph.events if Modality.NEGATED in event.modality}
    found: dict[Iri, list[tuple[Iri, float]]] = defaultdict(list)
    for conflict in (each for each in conflicts if any(side.denies for side in each.sides)):
        for side, rival in permutations(conflict.sides, 2):
            for event in side.events if side.denies != rival.denies else ():
                if event not in rival.events or (event in denied) == side.denies:
                    found[event] += _testimony(rival)
    return found


def _told(event: Event, read: Mapping[Iri, float]) -> Testimony:
    stated = 1.0 if event.confidence is None else min(max(event.confidence, 0), 1)
    return [(document_of(source), read.get(source, stated)) for source in event.sources]


def _testimony(account: Account) -> list[tuple[Iri, float]]:
    return [(each.document, each.confidence) for each in account.citations]


def _together(supports: Iterable[float]) -> float:
    return min(1 - math.prod(1 - each for each in supports), _SUREST)


def _shared(supports: Sequence[float]) -> list[float]:
    """
    >>> [round(each, 2) for each in (*_shared([0.8, 0]), *_shared([0.8, 0.8]))]
    [0.8, 0.0, 0.44, 0.44]
    """
    odds = [each / (1 - each) for each in supports]
    return [each / (1 + sum(odds)) for each in odds]
