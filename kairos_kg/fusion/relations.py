"""The relations that documents state between mentions, as relations between fused entities."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from kairos_kg.fusion.sources import Source
from kairos_kg.model.evidence import Form
from kairos_kg.model.graph import Entity
from kairos_kg.model.names import last_name, mint
from kairos_kg.model.parts import Modality, Relation, Typing
from kairos_kg.model.relations import LOCATED_IN, RELATION_NAMES, SYMMETRIC
from kairos_kg.model.tree import reachable
from kairos_kg.model.vocabulary import Iri


class _Claim(NamedTuple):
    """What is affirmed and what is denied stay apart, so that a conflict between them shows."""

    subject: Iri
    kind: Iri
    object: Iri
    former: bool
    modality: tuple[Modality, ...]


def entity_relations(
    case: Iri,
    sources: Sequence[Source],
    entities: Mapping[tuple[Source, int], Entity],
    fillers: Collection[Iri],
) -> tuple[set[Iri], tuple[Relation, ...]]:
    """The entities that graph G keeps, and the relations among them.

    It keeps those that fill a role, named ones related to those, and the places around them all.
    """
    told: dict[_Claim, list[tuple[float, bool]]] = defaultdict(list)
    named = set()
    for source in sources:
        for claim, confidence, is_hedged in _claims(source, entities):
            told[claim].append((confidence, is_hedged))
        chains = {each.chain for each in source.evidence.entities if each.form is Form.NAME}
        named |= {entities[source, chain].iri for chain in chains if (source, chain) in entities}
    kept, around = set(fillers), defaultdict(list)
    for claim in told:
        if claim.subject in fillers or claim.object in fillers:
            kept |= named.intersection((claim.subject, claim.object))
        if claim.kind == LOCATED_IN:
            around[claim.subject].append(claim.object)
    kept = set(reachable(kept, around))
    among = (claim for claim in sorted(told) if claim.subject in kept and claim.object in kept)
    return kept, tuple(_relation(case, claim, told[claim]) for claim in among)


def _claims(
    source: Source, entities: Mapping[tuple[Source, int], Entity]
) -> Iterator[tuple[_Claim, float, bool]]:
    for each in source.evidence.relations:
        mentions = (source.entity_at.get(span) for span in (each.subject, each.object))
        ends = [own.iri for m in mentions if m and (own := entities.get((source, m.chain)))]
        if len(set(ends)) == 2:
            subject, target = sorted(ends) if each.kind in SYMMETRIC else ends
            modality = tuple(mark for mark in each.modality if mark is not Modality.HEDGED)
            claim = _Claim(subject, each.kind, target, each.former, modality)
            yield claim, each.confidence, Modality.HEDGED in each.modality


def _relation(case: Iri, claim: _Claim, told: Sequence[tuple[float, bool]]) -> Relation:
    """A former one is negated too, so that whatever reads only modality never takes it to hold."""
    label = RELATION_NAMES.get(claim.kind) or last_name(claim.kind)
    name = f"former {label}" if claim.former else label
    words = "-".join((*claim.modality, *name.split()))
    own_id = f"{last_name(claim.subject)}_{words}_{last_name(claim.object)}"
    modality = {*claim.modality, *[Modality.NEGATED] * claim.former}
    if all(is_hedged for _, is_hedged in told):
        modality.add(Modality.HEDGED)
    return Relation(
        iri=mint(case, "relation", own_id),
        id=own_id,
        name=name,
        typings=(Typing(claim.kind, label),),
        subject=claim.subject,
        objects=(claim.object,),
        modality=tuple(sorted(modality)),
        former=claim.former,
        confidence=round(max(confidence for confidence, _ in told), 2),
    )
