"""The translation's words as glosses, so that each mention keeps its own English.

A sentence whose mentions come in the same order in both languages takes the translation whole.
In any other, English words in the source's order could swap who did what to whom. So it keeps its
native glosses, which allow for that, and takes the translation's names and nouns.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from kairos_extractors.text.translation.parallel import Parallel
from kairos_kg.model.evidence import Evidence, Form, Gloss, Span


class _Pair(NamedTuple):
    """Words of the source, and the words of the translation that stand for them."""

    source: range
    english: range


def translated_glosses(parallel: Parallel, native: Evidence, found: Evidence) -> tuple[Gloss, ...]:
    """`found` has the mentions of both readings."""
    heads = [entity.head for entity in found.entities] + [event.span for event in found.events]
    held = {word for head in heads for word in parallel.source.words_at(*head)}
    inner = {word for head in heads for word in parallel.source.words_at(*head)[1:]}
    nouns = sorted(_replaceable(native, found))
    glosses: list[Gloss] = []
    for source, english in zip(parallel.translated, parallel.english.sentences, strict=True):
        groups = _groups((word for word in source if word in held), inner)
        anchors = [_Pair(group, _english_of(parallel, group)) for group in groups]
        if _in_order(anchors):
            glosses += _whole(parallel, _Pair(source, english), anchors)
        else:
            start, end = parallel.source.span(source)
            own = nouns[bisect_left(nouns, (start,)) : bisect_left(nouns, (end,))]
            glosses += _words(parallel, own)
    return _over(native, glosses)


def _replaceable(native: Evidence, found: Evidence) -> set[Span]:
    """Names, nouns, and triggers that were not understood, unless they are part of one gloss."""
    understood = {event.span for event in native.events if event.roleset}
    spans = {event.span for event in found.events} - understood
    for entity in found.entities:
        # A gloss of several words may hold an adjective that has been moved into it.
        plain = entity.form is Form.NOMINAL and " " not in native.english(entity.head)
        if entity.form is Form.NAME or plain:
            spans.add(entity.head)
    inside = {place for (start, end), _ in native.glosses for place in range(start + 1, end)}
    return {span for span in spans if inside.isdisjoint(span)}


def _groups(words: Iterable[int], inner: set[int]) -> list[range]:
    groups: list[range] = []
    for word in words:
        groups.append(range(groups.pop().start if groups and word in inner else word, word + 1))
    return groups


def _english_of(parallel: Parallel, source: range) -> range:
    """Empty unless these words are linked, and no other noun or verb lies among their English."""
    linked = [english for word in source for english in parallel.sources.get(word, ())]
    hull = range(min(linked), max(linked) + 1) if linked else range(0)
    words = parallel.english.words
    strays = (word for word in hull if word not in linked and len(words[word]) > 3)
    return range(0) if any(word in parallel.links for word in strays) else hull


def _in_order(pairs: Sequence[_Pair]) -> bool:
    return all(pair.english for pair in pairs) and all(
        one.english.stop <= other.english.start for one, other in pairwise(pairs)
    )


def _whole(parallel: Parallel, sentence: _Pair, anchors: Sequence[_Pair]) -> Iterator[Gloss]:
    """What lies between two linked words in English glosses what lies between them here."""
    pairs = _with_other_links(parallel, sentence, anchors)
    places = [Span(*parallel.source.span(pair.source)) for pair in pairs]
    others = [Span(*parallel.english.span(pair.english)) for pair in pairs]
    waiting, glosses = "", []
    for place, other in zip(
        _cuts(Span(*parallel.source.span(sentence.source)), places),
        _cuts(Span(*parallel.english.span(sentence.english)), others),
        strict=True,
    ):
        waiting += other.of(parallel.text)
        if place.start < place.end:
            glosses.append(Gloss(place, waiting))
            waiting = ""
    yield from glosses[:-1]
    yield Gloss(glosses[-1].span, glosses[-1].english + waiting)


def _with_other_links(parallel: Parallel, sentence: _Pair, anchors: Sequence[_Pair]) -> list[_Pair]:
    """The anchors, and between them each linked word that keeps the order too."""
    source, english = sentence
    closing = _Pair(range(source.stop, source.stop), range(english.stop, english.stop))
    pairs: list[_Pair] = []
    word, done = source.start, english.start
    for anchor in (*anchors, closing):
        for between in (range(each, each + 1) for each in range(word, anchor.source.start)):
            own = _english_of(parallel, between)
            if own and done <= own.start and own.stop <= anchor.english.start:
                pairs.append(_Pair(between, own))
                done = own.stop
        pairs.append(anchor)
        word, done = anchor.source.stop, anchor.english.stop
    return pairs[:-1]


def _cuts(whole: Span, pieces: Sequence[Span]) -> Iterator[Span]:
    """The pieces, and what lies before, between and after them, even if that is nothing."""
    offsets = [whole.start, *(offset for piece in pieces for offset in piece), whole.end]
    return (Span(*ends) for ends in pairwise(offsets))


def _words(parallel: Parallel, spans: Sequence[Span]) -> Iterator[Gloss]:
    done = 0
    for span in spans:
        english = _english_of(parallel, parallel.source.words_at(*span))
        if english and span.start >= done:
            done = span.end
            yield Gloss(span, Span(*parallel.english.span(english)).of(parallel.text))


def _over(native: Evidence, glosses: Sequence[Gloss]) -> tuple[Gloss, ...]:
    """The new glosses that change the text, and the native ones that no new one touches."""
    text, ends = native.document.text, [gloss.span.end for gloss in glosses]

    def is_covered(span: Span) -> bool:
        following = bisect_right(ends, span.start)
        return following < len(ends) and glosses[following].span.start < span.end

    def is_needed(gloss: Gloss) -> bool:
        written = gloss.span.of(text)
        return gloss.english != written and not (gloss.english.isspace() and written.isspace())

    kept = [gloss for gloss in native.glosses if not is_covered(gloss.span)]
    return tuple(sorted([*kept, *filter(is_needed, glosses)]))
