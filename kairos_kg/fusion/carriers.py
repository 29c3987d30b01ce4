"""Verbs that only say that another event happened.

"An earthquake struck Peru" is one event, and so is "police opened an inquiry".
"""

from collections.abc import Collection, Iterator, Sequence

from kairos_kg.fusion.sources import CaseMention, Source, is_person
from kairos_kg.model.evidence import ArgumentMention
from kairos_kg.model.parts import Modality, slot_of
from kairos_kg.model.vocabulary import Iri

_HAPPENING = frozenset(
    {"break out", "erupt", "flare", "flare up", "happen", "occur", "rage", "unfold"}
)
_BEFALLING = frozenset(
    {"batter", "engulf", "hit", "jolt", "lash", "pound", "rattle", "rip", "rock", "shake"}
    | {"slam", "strike", "sweep", "tear"}
)
_DOING = frozenset({"carry out", "conduct", "launch", "mount", "open", "stage"})
_UNDERGOING = frozenset({"receive", "suffer", "sustain", "undergo"})
_CASUALTIES = frozenset({"dead", "homeless", "hurt", "injured", "missing", "wounded"})


def carried(
    sources: Sequence[Source], apart: Collection[tuple[Iri, Iri]]
) -> dict[CaseMention, CaseMention]:
    """Each such verb with the event that it carries, unless an analyst has ruled them `apart`."""
    found = {
        verb: noun
        for source in sources
        for verb in source.mentions
        if (noun := next((each for each in _carried_by(verb) if each and each.salient), None))
        if (verb.iri, noun.iri) not in apart and (noun.iri, verb.iri) not in apart
    }
    return {verb: noun for verb, noun in found.items() if noun not in found}


def lent_arguments(verb: CaseMention) -> Iterator[tuple[ArgumentMention, str]]:
    """What the verb says of the carried event's place and participant, each with its slot there."""
    for argument in verb.stated:
        slot, entity = slot_of(argument.name), verb.source.filler(argument)
        where = slot == "loc" or (slot == "A1" and verb.lemma in _BEFALLING)
        if slot == "A0" and verb.sense_word in _DOING:
            yield argument, slot
        elif slot == "A0" and verb.sense_word in _UNDERGOING:
            yield argument, "A1"
        elif where and entity and not is_person(entity):
            yield argument, "loc"


def _carried_by(verb: CaseMention) -> Iterator[CaseMention | None]:
    """A storm may be real while its hitting the coast is only expected, so those stay two."""
    event, source = verb.event, verb.source
    if event.label or set(event.modality) - {Modality.HEDGED} or event.span in source.entity_heads:
        return
    if verb.lemma == "leave":  # "left 23 dead"
        after = (m for m in source.by_sentence[event.sentence] if m.event.span > event.span)
        yield from (m for m in list(after)[:1] if m.trigger in _CASUALTIES)
    slots: Collection[str] = ()
    if verb.sense_word in _HAPPENING or verb.trigger.endswith(" place"):
        slots = {"A0", "A1"}
    elif verb.lemma in _BEFALLING:
        slots = verb.slots & {"A0", "A2"} or {"A1"}
    elif verb.sense_word in _DOING | _UNDERGOING:
        slots = {"A1"}
    for argument in verb.stated:
        if slot_of(argument.name) in slots and not argument.span.holds(event.span):
            yield source.event_named(argument)
