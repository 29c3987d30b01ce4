"""Two readings of one document made one, with one mention at a span.

Where both have a mention, the English extractor says what it means, since it has seen real
English, and the source's own words settle its negation, its dates and its numbers.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from kairos_kg.model.evidence import (
    ArgumentMention,
    EntityMention,
    EventMention,
    Evidence,
    Form,
    Link,
    LinkKind,
    RelationMention,
    Span,
)
from kairos_kg.model.parts import Modality

T = TypeVar("T")
D = TypeVar("D", EntityMention, EventMention, RelationMention)

_UNCONFIRMED = 0.9  # translation and alignment may each have erred
_MUTUAL = frozenset({LinkKind.SAME, LinkKind.OVERLAPS})


def merged(native: Evidence, translated: Evidence) -> Evidence:
    """`translated` is at the source's offsets. Every native mention is kept."""
    own, theirs = _with_common_chains(native, translated)
    entities = _united(own, theirs, lambda entity: entity.span, _entity, _doubted)
    events = _united(native.events, translated.events, lambda event: event.span, _event, _doubted)
    times = {time.span: time for time in (*translated.times, *native.times)}
    relations = _united(
        native.relations,
        translated.relations,
        lambda relation: (relation.kind, relation.subject, relation.object),
        lambda one, other: replace(one, confidence=_either(one.confidence, other.confidence)),
        _doubted,
    )
    return replace(
        native,
        entities=tuple(sorted(entities, key=lambda entity: (entity.head, entity.span))),
        events=tuple(sorted(events, key=lambda event: event.span)),
        times=tuple(times[span] for span in sorted(times)),
        relations=tuple(sorted(relations, key=lambda relation: relation.span)),
        links=_links(native.links, translated.links),
    )


def _united(
    own: Iterable[T],
    theirs: Iterable[T],
    key: Callable[[T], Hashable],
    both: Callable[[T, T], T],
    alone: Callable[[T], T],
) -> Iterator[T]:
    others = {key(other): other for other in theirs}
    for one in own:
        yield both(one, others.pop(key(one))) if key(one) in others else one
    yield from map(alone, others.values())


def _either(one: float, other: float) -> float:
    """The two readers learnt from the same data, so the second counts as half a witness."""
    low, high = sorted((one, other))
    return round(high + (1 - high) * low / 2, 3)


def _doubted(found: D) -> D:
    return replace(found, confidence=round(_UNCONFIRMED * found.confidence, 3))


def _entity(own: EntityMention, theirs: EntityMention) -> EntityMention:
    return replace(
        own,
        typings=theirs.typings or own.typings,
        quantity=own.quantity or theirs.quantity,
        confidence=_either(own.confidence, theirs.confidence),
    )


def _event(own: EventMention, theirs: EventMention) -> EventMention:
    confidence = _either(own.confidence, theirs.confidence)
    if own.label:  # a team's lexicon gave it its type and its roles, which nothing overrules
        return replace(own, confidence=confidence)
    # A translation is more apt to lose a "not" than the source is to have a false one.
    realis = own if Modality.NEGATED in own.modality else theirs
    dated = own.modality == realis.modality and own.time.earliest_start
    return replace(
        theirs,
        confidence=confidence,
        salience=round((own.salience + theirs.salience) / 2, 3),
        modality=realis.modality,
        factuality=realis.factuality,
        time=own.time if dated else realis.time,
        arguments=_arguments(own, theirs),
    )


def _arguments(own: EventMention, theirs: EventMention) -> tuple[ArgumentMention, ...]:
    """ARG0 to ARG5 mean what the roleset says, so they carry over only within one roleset."""
    comparable = [
        each
        for each in own.arguments
        if own.roleset == theirs.roleset or each.name.startswith("ARGM")
    ]
    agreeing: dict[tuple[str, Span | None], ArgumentMention] = {
        (each.name, each.filler): each for each in comparable if each.filler
    }
    kept = [
        replace(twin, confidence=_either(twin.confidence, each.confidence))
        if (twin := agreeing.get((each.name, each.filler)))
        else each
        for each in theirs.arguments
    ]
    names, fillers = {each.name for each in kept}, {each.filler or each.span for each in kept}
    kept += [
        each
        for each in comparable
        if each.name not in names and (each.filler or each.span) not in fillers
    ]
    return tuple(sorted(dict.fromkeys(kept), key=lambda each: (each.span, each.name)))


def _links(own: Sequence[Link], theirs: Sequence[Link]) -> tuple[Link, ...]:
    """Where the two give a pair opposite directions, the surer one stands."""

    def key(link: Link) -> tuple[LinkKind, frozenset[Span]]:
        return link.kind, frozenset({link.source, link.target})

    def both(one: Link, other: Link) -> Link:
        if one.source == other.source or one.kind in _MUTUAL:
            return one._replace(confidence=_either(one.confidence, other.confidence))
        return max(one, other, key=lambda link: link.confidence)

    return tuple(_united(own, theirs, key, both, lambda link: link))


def _with_common_chains(
    native: Evidence, translated: Evidence
) -> tuple[list[EntityMention], list[EntityMention]]:
    """Mentions that either reading joins are joined, unless that gives a chain two names."""
    chain_at = {entity.span: entity.chain for entity in native.entities}
    names: dict[int, set[str]] = {}
    for entity in native.entities:
        if entity.form is Form.NAME:
            names.setdefault(entity.chain, set()).update(native.english(entity.head).split())
    successors: dict[int, int] = {}

    def last(chain: int) -> int:
        while chain in successors:
            chain = successors[chain]
        return chain

    homes: dict[int, int] = {}
    for entity in (each for each in translated.entities if each.span in chain_at):
        chain = last(chain_at[entity.span])
        home = last(homes.setdefault(entity.chain, chain))
        one, other = names.get(home, set()), names.get(chain, set())
        if home != chain and (not one or not other or one & other):
            successors[chain], names[home] = home, one | other
    fresh = max(chain_at.values(), default=-1) + 1
    return (
        [replace(each, chain=last(each.chain)) for each in native.entities],
        [
            replace(each, chain=last(homes.get(each.chain, fresh + each.chain)))
            for each in translated.entities
        ],
    )
