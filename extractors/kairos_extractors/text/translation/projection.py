"""The translation's mentions at their places in the source.

One that falls on a native mention takes that mention's span, so that merging goes by span alone.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from kairos_extractors.text.translation.parallel import Parallel
from kairos_kg.model.evidence import (
    ArgumentMention,
    EntityMention,
    EventMention,
    Evidence,
    Form,
    Link,
    Mention,
    Span,
    TimeMention,
)

M = TypeVar("M", bound=Mention)
Places = Mapping[Span, Span]
"""From a mention's span in the translation to its span in the source."""


def projected(english: Evidence, parallel: Parallel, native: Evidence) -> Evidence:
    """What has no counterpart in the source is dropped, with all that rests on it."""
    times = dict(_times(english, parallel, native))
    entities = dict(_entities(english, parallel, native))
    events = dict(_events(english, parallel, native))
    triggers, things = _places(events), _places(entities)
    fillers = {**_places(times), **triggers, **things}
    unspoken = dict(_unspoken(english, things))
    return Evidence(
        document=native.document,
        times=_distinct(times.values()),
        entities=_distinct(sorted(entities.values(), key=lambda entity: -entity.confidence)),
        events=_distinct(
            replace(event, arguments=tuple(_arguments(event, parallel, fillers, unspoken)))
            for event in sorted(events.values(), key=lambda event: -event.confidence)
        ),
        links=tuple(
            Link(kind, triggers[source], triggers[target], confidence)
            for kind, source, target, confidence in english.links
            if source in triggers and target in triggers and triggers[source] != triggers[target]
        ),
        relations=tuple(
            replace(each, span=span, subject=things[each.subject], object=things[each.object])
            for each in english.relations
            if each.subject in things and each.object in things
            if things[each.subject] != things[each.object]
            if (span := parallel.project(each.span))
        ),
    )


def _places(mentions: Mapping[Span, Mention]) -> Places:
    return {span: mention.span for span, mention in mentions.items()}


def _distinct(mentions: Iterable[M]) -> tuple[M, ...]:
    """The first at each span, in text order."""
    first = {mention.span: mention for mention in reversed(list(mentions))}
    return tuple(first[span] for span in sorted(first))


def _by_word(parallel: Parallel, pieces: Iterable[tuple[Span, M]]) -> dict[int, M]:
    """For each word of the source, the mention with the shortest piece that holds it."""
    longest_first = sorted(pieces, key=lambda piece: piece[0].start - piece[0].end)
    return {word: own for span, own in longest_first for word in parallel.source.words_at(*span)}


def _at(parallel: Parallel, span: Span, known: Mapping[int, M]) -> M | None:
    return next((known[word] for word in parallel.source.words_at(*span) if word in known), None)


def _times(
    english: Evidence, parallel: Parallel, native: Evidence
) -> Iterator[tuple[Span, TimeMention]]:
    known = _by_word(parallel, ((time.span, time) for time in native.times))
    for time in english.times:
        if span := parallel.project(time.span):
            yield time.span, _at(parallel, span, known) or replace(time, span=span)


def _entities(
    english: Evidence, parallel: Parallel, native: Evidence
) -> Iterator[tuple[Span, EntityMention]]:
    known = _by_word(parallel, ((entity.head, entity) for entity in native.entities))
    triggers = _by_word(parallel, ((event.span, event) for event in native.events))
    for entity in english.entities:
        head, span = parallel.project(entity.head), parallel.project(entity.span, entity.head)
        if not head or not span:
            continue
        if twin := _at(parallel, head, known):
            yield entity.span, replace(entity, span=twin.span, head=twin.head)
        # A subject that the source leaves to the verb's ending is linked to that verb.
        elif entity.form is not Form.PRONOUN or not _shares(parallel, head, triggers):
            whole = Span(min(span.start, head.start), max(span.end, head.end))
            yield entity.span, replace(entity, span=whole, head=head)


def _shares(parallel: Parallel, head: Span, triggers: Mapping[int, EventMention]) -> bool:
    words = parallel.source.words_at(*head)
    return any(word in triggers or len(parallel.sources.get(word, ())) > 1 for word in words)


def _events(
    english: Evidence, parallel: Parallel, native: Evidence
) -> Iterator[tuple[Span, EventMention]]:
    pieces = ((piece, own) for own in native.events for piece in (own.span, *own.parts))
    known, source = _by_word(parallel, pieces), parallel.source
    for event in english.events:
        if not (span := parallel.project(event.span)):
            continue
        if twin := _at(parallel, span, known):
            span, sentence, parts = twin.span, twin.sentence, twin.parts
        else:
            words = source.sentences[source.sentence_of(source.words_at(*span)[0])]
            sentence = Span(*source.span(words))
            found = (parallel.project(part) for part in event.parts)
            parts = tuple(p for p in found if p and sentence.holds(p) and not span.holds(p))
        yield event.span, replace(event, span=span, sentence=sentence, parts=parts)


def _unspoken(english: Evidence, things: Places) -> Iterator[tuple[Span, Span]]:
    """For each mention that only the translation has, the nearest of its chain in the source."""
    chains: dict[int, list[Span]] = {}
    for entity in sorted(english.entities, key=lambda entity: entity.span):
        if entity.span in things:
            chains.setdefault(entity.chain, []).append(entity.span)
    for entity in english.entities:
        if entity.span not in things and (chain := chains.get(entity.chain)):
            yield entity.span, things[chain[max(bisect_left(chain, entity.span) - 1, 0)]]


def _arguments(
    event: EventMention, parallel: Parallel, fillers: Places, unspoken: Places
) -> Iterator[ArgumentMention]:
    """`event` has its place in the source already, and its arguments do not."""
    for argument in event.arguments:
        span = parallel.project(argument.span)
        if argument.filler is None:
            if span and not span.holds(event.span):
                yield replace(argument, span=span)
        elif (filler := fillers.get(argument.filler)) and filler != event.span:
            whole = span if span and span.holds(filler) else filler
            yield replace(argument, span=whole, filler=filler)
        elif filler := unspoken.get(argument.filler):
            yield replace(argument, span=filler, filler=filler, inferred=True)
