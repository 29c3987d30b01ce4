"""Another system's findings in one document, as the mentions of its text."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from kairos_kg.formats.annotated_text import factuality, form_of, sentence_around, sentences_of
from kairos_kg.model.deliveries import LINK_TYPES, Thing
from kairos_kg.model.errors import InputError
from kairos_kg.model.evidence import (
    ArgumentMention,
    Document,
    EntityMention,
    EventMention,
    Evidence,
    Link,
    LinkKind,
    Span,
)
from kairos_kg.model.names import qnode_iri
from kairos_kg.model.parts import Modality, Typing
from kairos_kg.model.types import Kind

_LINK_KINDS = {qnode: kind for kind, qnode in LINK_TYPES.items()}
Spans = Mapping[str, Sequence[Span]]


def delivered_evidence(
    document: Document,
    source: str,
    things: Sequence[Thing],
    others: Mapping[str, Thing],
    path: Path,
    unused: Counter[str],
) -> Evidence:
    """`things` are told in this source. An argument among the `others` may be used in another."""
    text, sentences = document.text, sentences_of(document.text)
    spans = _spans(things, source, unused)
    if (last := max((s.end for own in spans.values() for s in own), default=0)) > len(text):
        cause = f'has the offset {last:,} in "{source}", whose text has {len(text):,} characters'
        raise InputError(path, f"{cause}; give the text that the extractor read")
    events, entities = list[EventMention](), list[EntityMention]()
    for chain, thing in enumerate(things):
        own, sure = spans.get(thing.id, ()), _certain(thing.confidence)
        if thing.kind is Kind.ENTITY:
            typings = tuple(map(_typing, thing.types))
            entities += (
                EntityMention(
                    span=s,
                    head=s,
                    form=form_of(s.of(text)),
                    chain=chain,
                    typings=typings,
                    confidence=sure,
                )
                for s in own
            )
        elif own:
            arguments = _arguments(thing, spans)
            if source == min(thing.places).source:
                unused.update(_lost_arguments(thing, others))
            events += (
                EventMention(
                    span=span,
                    sentence=sentence_around(span, sentences),
                    label=next(iter(thing.types), ""),
                    confidence=sure,
                    modality=thing.modality,
                    factuality=factuality(thing.modality),
                    arguments=tuple(arguments[span]),
                    time=thing.time,
                )
                for span in own
            )
    links = tuple(dict.fromkeys(_links(things, spans, unused)))
    return Evidence(
        document=document,
        sentences=sentences,
        events=tuple(events),
        entities=tuple(entities),
        links=links,
    )


def _certain(confidence: float | None) -> float:
    return 1.0 if confidence is None else confidence


def _typing(written: str) -> Typing:
    return Typing(qnode) if (qnode := qnode_iri(written)) else Typing(name=written, written=written)


def _spans(things: Sequence[Thing], source: str, unused: Counter[str]) -> Spans:
    """A span is one mention, so of two events or entities on the same words the surer has it."""
    taken, spans = set[tuple[Kind, Span]](), dict[str, list[Span]]()
    for thing in sorted(things, key=lambda thing: -_certain(thing.confidence)):
        if thing.kind is not Kind.RELATION:
            own = {at.span for at in thing.places if at.source == source and not at.fragment}
            free = sorted(span for span in own if (thing.kind, span) not in taken)
            unused[f"second {thing.kind} on the same words"] += len(own) - len(free)
            unused["event with no mention in the text"] += thing.kind is Kind.EVENT and not own
            taken.update((thing.kind, span) for span in free)
            spans.setdefault(thing.id, []).extend(free)
    return spans


def _arguments(event: Thing, spans: Spans) -> dict[Span, list[ArgumentMention]]:
    """Each goes to the trigger and the mention of its filler that are nearest to each other."""
    found: dict[Span, list[ArgumentMention]] = {span: [] for span in spans[event.id]}
    for filling in event.fillings:
        pairs = (
            (abs(t.start - f.start), t, f) for t in found for f in spans.get(filling.filler, ())
        )
        if Modality.NEGATED not in filling.modality and (nearest := min(pairs, default=None)):
            _, trigger, filler = nearest
            sure = _certain(filling.confidence)
            found[trigger].append(
                ArgumentMention(name=filling.role, span=filler, filler=filler, confidence=sure)
            )
    return found


def _lost_arguments(event: Thing, things: Mapping[str, Thing]) -> Iterator[str]:
    sources = {place.source for place in event.places}
    for filling in event.fillings:
        filler = things[filling.filler]
        if Modality.NEGATED in filling.modality:
            yield "negated argument"
        elif filler.kind is Kind.RELATION:
            yield "argument that is a relation"
        elif not any(place.source in sources for place in filler.places):
            yield "argument with no mention in its event's documents"


def _links(things: Sequence[Thing], spans: Spans, unused: Counter[str]) -> Iterator[Link]:
    events = {t.id: spans[t.id] for t in things if t.kind is Kind.EVENT and spans[t.id]}
    for own in events.values():
        yield from (Link(LinkKind.SAME, first, second) for first, second in pairwise(own))
    for relation in (thing for thing in things if thing.kind is Kind.RELATION):
        kind = next((own for qnode, own in _LINK_KINDS.items() if qnode in relation.types), None)
        ends = [events[each.filler][0] for each in relation.fillings if each.filler in events]
        if kind and len(set(ends)) == len(ends) == 2 and Modality.NEGATED not in relation.modality:
            yield Link(kind, ends[0], ends[1], _certain(relation.confidence))
        else:
            unused["relation that is no link between two events of one document"] += 1
