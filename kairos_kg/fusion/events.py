"""Makes one event of a cluster of mentions: its type, description, modality, time and arguments."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime

from kairos_kg.fusion.carriers import lent_arguments
from kairos_kg.fusion.clauses import describe, describe_as_written
from kairos_kg.fusion.event_types import OCCURRENCE
from kairos_kg.fusion.roles import role_in_slot, role_names
from kairos_kg.fusion.sources import CaseMention, Cluster, Source
from kairos_kg.model.evidence import ArgumentMention
from kairos_kg.model.graph import Argument, Event
from kairos_kg.model.names import last_name
from kairos_kg.model.parts import NO_TIME, Modality, TimeBounds, Typing, slot_of
from kairos_kg.model.properties import ProtoRole, mean_of, mean_proto_role, middle_duration
from kairos_kg.model.typed_mentions import TypedMention
from kairos_kg.model.types import TypeDefinition
from kairos_kg.model.vocabulary import Iri
from kairos_kg.store.types import TypeIndex

Fillers = Callable[[Source, ArgumentMention], Iri | None]
_Role = tuple[Source, ArgumentMention, str]
_HEDGE = 0.7
_UNTYPED = 0.8
_SURE_GUESS = 0.6
# These say when, whether or in what spirit, and name no participant.
_NOT_ROLES = frozenset({"tmp", "adv", "dis", "mod", "neg", "ext", "lvb", "adj", "prd"})


def merged_event(
    iri: Iri,
    cluster: Cluster,
    carriers: Sequence[CaseMention],
    typed: Mapping[Iri, TypedMention],
    types: TypeIndex,
    fillers: Fillers,
) -> Event:
    """The event, without its links to others. `carriers` add to it, but have no say in its type."""
    telling = [mention for mention in cluster if mention.salient] or list(cluster)
    votes: dict[Iri, list[float]] = defaultdict(list)
    for mention in telling:
        votes[typed[mention.iri].qnode].append(typed[mention.iri].confidence)
    qnode = _voted(votes, types)
    definition, modality = types.definition(qnode), _modality(telling)
    best = max(telling, key=lambda m: _merit(m, modality, typed[m.iri].qnode == qnode))
    told_by = max((best, *carriers), key=lambda mention: _merit(mention, modality, True))
    everything = (*cluster, *carriers)
    label = definition.name.replace("_", " ") if definition else ""
    return Event(
        iri=iri,
        id=last_name(iri),
        name=best.trigger,
        typings=(Typing(qnode, label, confidence=max(votes[qnode])),),
        description=describe(told_by),
        orig_name=best.source.own_words(best.event.span) if best.foreign else "",
        orig_description=describe_as_written(told_by) if told_by.foreign else "",
        modality=modality,
        confidence=round(
            _confidence(telling, modality) * (_UNTYPED if qnode == OCCURRENCE else 1), 2
        ),
        time=_time(everything),
        genericity=mean_of(mention.event.genericity for mention in telling),
        likely_duration=middle_duration(mention.event.likely_duration for mention in telling),
        arguments=_arguments(iri, _roles(cluster, carriers, definition), fillers),
        provenance=tuple(sorted(f"{m.source.name}:{m.written.span}" for m in everything)),
        sources=tuple(sorted(mention.iri for mention in everything)),
    )


def _voted(votes: Mapping[Iri, list[float]], types: TypeIndex) -> Iri:
    """The commonest type, or one just below it that several mentions have: wildfire, not fire."""
    first, *others = sorted(votes, key=lambda each: -sum(votes[each]))
    for qnode in others:
        definition = types.definition(qnode)
        if definition and first in definition.parents and 3 * sum(votes[qnode]) > sum(votes[first]):
            return qnode
    return first


def _merit(mention: CaseMention, modality: tuple[Modality, ...], of_type: bool) -> tuple[int, ...]:
    """The mention that describes the event agrees with it, and says most of who did what.

    Someone's own English is better than a gloss, and either is better than our name for a sight.
    """
    event = mention.event
    told = sum(2 if slot in ("A0", "A1") else 1 for slot in mention.slots)
    headline = mention.in_lead and event.sentence.of(mention.source.text)[-1:].isalnum()
    agrees, plain = set(event.modality) == set(modality), not mention.foreign
    return agrees, mention.verbal, plain, of_type, min(told, 4) // 2, not headline


def _modality(mentions: list[CaseMention]) -> tuple[Modality, ...]:
    """What one day's report plans, the next may tell as done: one document's word is enough."""
    plain: Counter[Source] = Counter()
    for mention in mentions:
        plain[mention.source] += -1 if set(mention.event.modality) - {Modality.HEDGED} else 1
    real = [
        m for m in mentions if plain[m.source] > 0 and set(m.event.modality) <= {Modality.HEDGED}
    ]
    if real:
        return (Modality.HEDGED,) if all(mention.event.modality for mention in real) else ()
    unreal = (m.event.modality for m in mentions if set(m.event.modality) - {Modality.HEDGED})
    return Counter(unreal).most_common(1)[0][0]


def _confidence(mentions: list[CaseMention], modality: tuple[Modality, ...]) -> float:
    """Each document is a witness of its own."""
    surest: dict[Source, float] = defaultdict(float)
    for mention in mentions:
        own = mention.event.confidence * (0.5 + 0.5 * mention.event.salience)
        surest[mention.source] = max(surest[mention.source], own)
    together = 1 - math.prod(1 - own for own in surest.values())
    return together * (_HEDGE if Modality.HEDGED in modality else 1)


def _time(cluster: Cluster) -> TimeBounds:
    """All the mentions' bounds at once. Where they clash, stated and repeated ones prevail."""
    votes: Counter[TimeBounds] = Counter()
    for mention in cluster:
        votes[mention.event.time] += 3 if "tmp" in mention.slots else 1
    merged = NO_TIME
    for time in sorted(votes, key=lambda time: (time.earliest_start is None, -votes[time])):
        both = TimeBounds(
            _pick(max, merged.earliest_start, time.earliest_start),
            _pick(min, merged.latest_start, time.latest_start),
            _pick(max, merged.earliest_end, time.earliest_end),
            _pick(min, merged.latest_end, time.latest_end),
            merged.duration or time.duration,
        )
        limits = (
            (both.earliest_start, both.latest_start),
            (both.earliest_end, both.latest_end),
            (both.earliest_start, both.latest_end),
        )
        if not any(first and last and first > last for first, last in limits):
            merged = both
    return merged


def _pick(
    choose: Callable[[list[datetime]], datetime], *bounds: datetime | None
) -> datetime | None:
    known = [bound for bound in bounds if bound]
    return choose(known) if known else None


def _roles(
    cluster: Cluster, carriers: Sequence[CaseMention], definition: TypeDefinition | None
) -> Iterator[_Role]:
    for mention in cluster:
        names = role_names(mention, definition)
        for argument, role in zip(mention.event.arguments, names, strict=True):
            yield mention.source, argument, role
    for verb in carriers:
        for argument, slot in lent_arguments(verb):
            yield verb.source, argument, role_in_slot(slot, definition)


def _arguments(event: Iri, roles: Iterator[_Role], fillers: Fillers) -> tuple[Argument, ...]:
    """Each filler once, in the role that its mentions support most.

    An inferred argument is a guess, so only the surest is taken, and only for an empty role.
    """
    guesses = []
    acts: dict[tuple[str, Iri], list[ProtoRole | None]] = defaultdict(list)
    support: dict[Iri, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for source, argument, role in roles:
        filler = fillers(source, argument)
        if filler and filler != event and slot_of(role) not in _NOT_ROLES:
            if not argument.inferred:
                support[filler][role].append(argument.confidence)
                acts[role, filler].append(argument.proto_role)
            elif argument.confidence >= _SURE_GUESS:
                guesses.append((argument.confidence, role, filler))
    for confidence, role, filler in sorted(guesses, reverse=True):
        if filler not in support and not any(role in held for held in support.values()):
            support[filler][role].append(confidence)
    chosen = [(max(held, key=lambda r: sum(held[r])), filler) for filler, held in support.items()]
    chosen.sort(key=lambda pair: (pair[0], -sum(support[pair[1]][pair[0]])))
    return tuple(
        Argument(
            name=role,
            filler=filler,
            confidence=round(max(support[filler][role]), 2),
            proto_role=mean_proto_role(acts[role, filler]),
        )
        for role, filler in chosen
    )
