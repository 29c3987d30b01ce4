"""A document in another language as if it had been written in English, word for word.

Typing, coreference and matching read English. They work on this rendering, and whatever they
store points back into the original.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

from kairos_kg.model.evidence import Evidence, Span


@dataclass(frozen=True)
class Rendering:
    """`evidence` has the original's mentions, in their order, at their places in the English."""

    evidence: Evidence
    _written: Sequence[Span] = ()
    _english: Sequence[Span] = ()

    def written(self, span: Span) -> Span:
        """Where a span of the English is in the original, widened to whole glosses."""
        return _carried(span, self._english, self._written)


def in_english(evidence: Evidence) -> Rendering:
    """English evidence is its own rendering."""
    if not evidence.glosses:
        return Rendering(evidence)
    text, done, length = evidence.document.text, 0, 0
    pieces: list[str] = []
    written, english = [], []
    for span, gloss in evidence.glosses:
        words = gloss or " "  # a word that English leaves out still needs a place
        pieces += text[done : span.start], words
        start = length + span.start - done
        done, length = span.end, start + len(words)
        written.append(span)
        english.append(Span(start, length))
    document = replace(evidence.document, text="".join([*pieces, text[done:]]))
    plain = replace(evidence, document=document, glosses=())
    return Rendering(moved(plain, lambda span: _carried(span, written, english)), written, english)


def _carried(span: Span, origins: Sequence[Span], targets: Sequence[Span]) -> Span:
    def offset(place: int, begun: int, side: int) -> int:
        if not begun:
            return place
        origin, target = origins[begun - 1], targets[begun - 1]
        return target[side] if place < origin.end else target.end + place - origin.end

    return Span(
        offset(span.start, bisect_right(origins, span.start, key=lambda each: each.start), 0),
        offset(span.end, bisect_left(origins, span.end, key=lambda each: each.start), 1),
    )


def moved(value: Any, move: Callable[[Span], Span]) -> Any:
    """A copy with every span in it moved, however deep."""
    if isinstance(value, Span):
        return move(value)
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(moved(item, move) for item in value)
    if is_dataclass(value) and not isinstance(value, type):
        copies = {field.name: moved(getattr(value, field.name), move) for field in fields(value)}
        return replace(value, **copies)
    return value
