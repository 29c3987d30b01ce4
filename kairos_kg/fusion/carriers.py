"""Verbs that only say that their subject happened: "an earthquake struck Peru" is one event."""

from collections.abc import Collection, Sequence

from kairos_kg.fusion.sources import CaseMention, Source
from kairos_kg.model.parts import Modality, slot_of
from kairos_kg.model.vocabulary import Iri

_HAPPENING = frozenset(
    {"break out", "erupt", "flare", "flare up", "happen", "occur", "rage", "unfold"}
)
_BEFALLING = frozenset(
    {"batter", "engulf", "hit", "jolt", "lash", "pound", "rattle", "rip", "rock", "shake"}
    | {"slam", "strike", "sweep", "tear"}
)


def carried(
    sources: Sequence[Source], apart: Collection[tuple[Iri, Iri]]
) -> dict[CaseMention, CaseMention]:
    """Each such verb with its subject, unless an analyst has ruled the two `apart`."""
    found = {
        verb: noun
        for source in sources
        for verb in source.mentions
        if (noun := _subject(verb))
        if (verb.iri, noun.iri) not in apart and (noun.iri, verb.iri) not in apart
    }
    return {verb: noun for verb, noun in found.items() if noun not in found}


def _subject(verb: CaseMention) -> CaseMention | None:
    """A storm may be real while its hitting the coast is only expected, so those stay two."""
    if verb.event.label or set(verb.event.modality) - {Modality.HEDGED}:
        return None
    if verb.sense_word in _HAPPENING or verb.trigger.endswith(" place"):
        slots = {"A0", "A1"}
    elif verb.lemma in _BEFALLING and verb.event.span not in verb.source.entity_heads:
        slots = {"A0", "A2"} if verb.slots & {"A0", "A2"} else {"A1"}
    else:
        return None
    subjects = (
        verb.source.event_named(argument)
        for argument in verb.stated
        if slot_of(argument.name) in slots and not argument.span.holds(verb.event.span)
    )
    return next((noun for noun in subjects if noun and noun.salient), None)
