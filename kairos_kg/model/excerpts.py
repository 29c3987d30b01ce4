"""Evidence without its whole text: the part that may be quoted, and reading such a part back."""

from bisect import bisect_left
from collections.abc import Collection, Iterable
from dataclasses import replace

from pyoxigraph import Literal, NamedNode, Quad

from kairos_kg.model.evidence import OA, EventMention, Evidence, Mention, Span
from kairos_kg.model.mapping import Description, Statement
from kairos_kg.model.vocabulary import Iri, K

MAX_OFFSET = 50_000_000


def excerpt(evidence: Evidence, document: Iri, wanted: Collection[Iri]) -> Evidence:
    """The `wanted` mentions, the sentences of the events among them, and who or when those name."""
    events = [each for each in evidence.events if each.iri_in(document) in wanted]
    fillers = {
        a.filler for e in events for a in e.arguments if a.filler and e.sentence.holds(a.filler)
    }

    def is_kept(mention: Mention) -> bool:
        return mention.span in fillers or mention.iri_in(document) in wanted

    entities, times = (
        tuple(filter(is_kept, evidence.entities)),
        tuple(filter(is_kept, evidence.times)),
    )
    triggers = {event.span for event in events}
    named = triggers | {mention.span for mention in (*entities, *times)}

    def closed(event: EventMention) -> EventMention:
        arguments = (a if a.filler in named else replace(a, filler=None) for a in event.arguments)
        return replace(event, arguments=tuple(arguments))

    sentences = tuple(sorted({event.sentence for event in events}))

    def is_quoted(span: Span) -> bool:
        begun = bisect_left(sentences, span.end, key=lambda sentence: sentence.start)
        return bool(begun) and span.start < sentences[begun - 1].end

    return Evidence(
        document=evidence.document,
        sentences=sentences,
        passages=tuple(each for each in evidence.passages if is_quoted(each.span)),
        events=tuple(map(closed, events)),
        entities=entities,
        times=times,
        links=tuple(link for link in evidence.links if {link.source, link.target} <= triggers),
    )


def has_text(statements: Iterable[Statement | Quad], document: Iri) -> bool:
    node = NamedNode(document)
    return any(each[1] == K.text and each[0] == node for each in statements)


def evidence_from(statements: Collection[Statement | Quad], document: Iri) -> Evidence:
    """Where the text was withheld, blanks stand for all but what is quoted, so offsets hold."""
    if has_text(statements, document):
        return Description(statements).read(Evidence, document)
    letters: list[str] = []
    for each in (each for each in statements if each[1] == OA.exact):
        span = Span(*map(int, each[0].value.rpartition("/")[2].split("-")))
        if span.end > MAX_OFFSET:
            raise ValueError(f"the offset {span.end} is past the limit of {MAX_OFFSET:,}")
        letters += " " * (span.end - len(letters))
        letters[span.start : span.end] = each[2].value
    text = NamedNode(document), K.text, Literal("".join(letters))
    return Description([*statements, text]).read(Evidence, document)
