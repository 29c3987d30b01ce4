"""One document's evidence, indexed by position, with its quotations."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeVar

from kairos_kg.model.evidence import EntityMention, EventMention, Evidence, Mention, Span

M = TypeVar("M", bound=Mention)
_MARKS = re.compile(r"""["“”„«»]|(?<!\w)['‘](?=\w)|(?<=[.,!?])['’](?!\w)|\n\s*\n|\Z""")
_EDGES = ' \t\n\r\xa0"“”„«»,;:—–-'


class Text:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.text = evidence, evidence.document.text
        self.events = sorted(evidence.events, key=lambda each: each.span)
        self.entities = sorted(evidence.entities, key=lambda each: each.span)
        self.entity_at: dict[Span | None, EntityMention] = {e.span: e for e in self.entities}
        self.sentences = sorted({*evidence.sentences, *(each.sentence for each in self.events)})
        self.quotations = list(quotations(self.text))
        self.chains: dict[int, list[EntityMention]] = defaultdict(list)
        for mention in self.entities:
            self.chains[mention.chain].append(mention)

    def events_in(self, span: Span) -> list[EventMention]:
        return _within(self.events, span)

    def entities_in(self, span: Span) -> list[EntityMention]:
        return _within(self.entities, span)

    def sentences_at(self, span: Span) -> Sequence[Span]:
        return _overlapping(self.sentences, span)

    def quotations_at(self, span: Span) -> Sequence[Span]:
        return _overlapping(self.quotations, span)

    def trimmed(self, start: int, end: int) -> Span:
        """Without the spaces, commas and quotation marks at its ends. It may be empty."""
        words = self.text[start:end]
        start += len(words) - len(rest := words.lstrip(_EDGES + ".'‘"))
        return Span(start, start + len(rest.rstrip(_EDGES + ".'’")))


def _within(mentions: Sequence[M], span: Span) -> list[M]:
    first, last = (bisect_left(mentions, at, key=lambda each: each.span.start) for at in span)
    return [each for each in mentions[first:last] if each.span.end <= span.end]


def _overlapping(spans: Sequence[Span], span: Span) -> Sequence[Span]:
    first = bisect_right(spans, span.start, key=lambda each: each.end)
    return spans[first : bisect_left(spans, span.end, key=lambda each: each.start)]


def quotations(text: str) -> Iterator[Span]:
    """The outermost ones, with their marks. A paragraph's end closes one that is left open.

    >>> text = 'He said: "No, «never». Go." The boys\\' dog left.\\n\\n“Left open'
    >>> [each.of(text) for each in quotations(text)]
    ['"No, «never». Go."', '“Left open']
    """
    opened: list[re.Match[str]] = []
    for mark in _MARKS.finditer(text):
        sign, at = mark[0], mark.start()
        before, after = text[at - 1 : at], text[at + 1 : at + 2]
        if not sign.strip():
            if opened and opened[0][0] not in "'‘":
                yield Span(opened[0].start(), at)
            opened = []
        elif sign in "«„‘" or (sign in "\"“'" and before in " \n\t\xa0([:" and after.strip()):
            # A line that opens with a mark goes on with the quotation of the line before.
            if not (opened and (before == "\n" or sign in "'‘")):
                opened.append(mark)
        elif opened and (sign in "'’") == (opened[-1][0] in "'‘"):
            start = opened.pop().start()
            if not opened:
                yield Span(start, mark.end())
