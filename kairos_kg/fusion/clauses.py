"""An event's description: the words of its sentence that say who did what to whom."""

import re
from bisect import bisect_left
from collections.abc import Callable

from kairos_kg.fusion.sources import CaseMention
from kairos_kg.model.evidence import ArgumentMention, Span

# In words.
_SHORTEST = 3
_LONGEST_ARGUMENT = 14
_BRIDGED_GAP = 4
_REACH = 10
# In characters. Nothing further from a trigger is read, however long its sentence.
_HORIZON = 400

_ASIDE = re.compile(r"ARGM-(?:ADV|DIS|CAU|PRP|PRD)|[RC]-")
_WORD = re.compile(r"\S+")
_BREAK = re.compile(r"[,;:](?=\s)|\s[(–—-]+\s?|\s(?=(?:who|which|where|while|but|after)\s)")
_RELATIVE = re.compile(r",\s+(?:who|whose|which|where)\s")
_HELPERS = re.compile(
    r"(?:\b(?:is|are|was|were|be|been|being|has|have|had|do|does|did|will|would|may|might|can"
    r"|could|should|must|not|never|no|to|\w+n['’]t|\w+ly|also|still|a|an|the)\s+)+$",
    re.IGNORECASE,
)
_LOOSE_START = re.compile(r"^[\s,;:.–—-]*(?:(?:and|but|or|that|as|when|while)\s+)?")
_LOOSE_END = re.compile(r"(?:\s+(?:and|or|the|an?|of|from|with|about))*[\s,;:.(–—-]*$")
_QUOTES = re.compile(r'["“”«»]')


def describe(mention: CaseMention) -> str:
    """One sentence in the source's words or their glosses. An ellipsis stands for a gap."""
    return _sentence(mention, mention.source.words)


def describe_as_written(mention: CaseMention) -> str:
    """The same sentence in the source's language."""
    return _sentence(mention, mention.source.own_words)


def _sentence(mention: CaseMention, words: Callable[[Span], str]) -> str:
    pieces = _pieces(mention)
    if _length(mention, pieces) < (_SHORTEST if mention.has_participant else _SHORTEST + 2):
        pieces = _with_context(mention, pieces)
    text = " … ".join(map(words, _joined(mention, pieces)))
    text = _LOOSE_END.sub("", _LOOSE_START.sub("", _QUOTES.sub("", text))) or mention.trigger
    return text[:1].upper() + text[1:] + ("" if text.endswith(("?", "!")) else ".")


def _length(mention: CaseMention, pieces: list[Span]) -> int:
    return sum(len(piece.of(mention.source.text).split()) for piece in _joined(mention, pieces))


def _nearby(mention: CaseMention) -> Span:
    (start, end), sentence = mention.event.span, mention.event.sentence
    return Span(max(sentence.start, start - _HORIZON), min(sentence.end, end + _HORIZON))


def _others_in(mention: CaseMention, span: Span) -> list[CaseMention]:
    mentions = mention.source.mentions
    first, last = (bisect_left(mentions, at, key=lambda m: m.event.span.start) for at in span)
    return [other for other in mentions[first:last] if other is not mention]


def _pieces(mention: CaseMention) -> list[Span]:
    """The trigger with its auxiliaries and negation, and each argument in its sentence."""
    event, text, nearby = mention.event, mention.source.text, _nearby(mention)
    helpers = _HELPERS.search(text, max(nearby.start, event.span.start - 60), event.span.start)
    arguments = [
        _shortened(argument, text)
        for argument in mention.stated
        if nearby.holds(argument.span) and not _ASIDE.match(argument.name)
        # "When the wind turned" is another event's description.
        if argument.name != "ARGM-TMP" or not _others_in(mention, argument.span)
    ]
    trigger = Span(helpers.start() if helpers else event.span.start, event.span.end)
    return [trigger, *event.parts, *arguments]


def _shortened(argument: ArgumentMention, text: str) -> Span:
    """A phrase without its relative clause, and a long one only up to its first break."""
    start, end = argument.span
    if relative := _RELATIVE.search(text, start + 1, end):
        end = relative.start()
    ends = [word.end() for word in _WORD.finditer(text, start, end)]
    if len(ends) <= _LONGEST_ARGUMENT:
        return Span(start, end)
    pause = _BREAK.search(text, ends[1], end)
    return Span(start, min(pause.start() if pause else end, ends[: _LONGEST_ARGUMENT * 2][-1]))


def _with_context(mention: CaseMention, pieces: list[Span]) -> list[Span]:
    """A noun such as "the blast" says little alone, so take the phrase or clause around it."""
    others = _others_in(mention, _nearby(mention))
    holders = [
        (argument.span.end - argument.span.start, position, argument.span)
        for position, other in enumerate(others)
        for argument in other.stated
        if argument.span.holds(mention.event.span)
    ]
    if holders:
        _, position, phrase = min(holders)
        if _SHORTEST < _length(mention, [phrase]) <= _LONGEST_ARGUMENT:
            return [*pieces, phrase]
        if _length(mention, wider := pieces + _pieces(others[position])) > _SHORTEST:
            return wider
    return [*pieces, _between_breaks(mention)]


def _between_breaks(mention: CaseMention) -> Span:
    trigger, text, nearby = mention.event.span, mention.source.text, _nearby(mention)
    before = list(_WORD.finditer(text, nearby.start, trigger.start))
    after = list(_WORD.finditer(text, trigger.end, nearby.end))
    start = before[-_REACH:][0].start() if before else trigger.start
    end = after[:_REACH][-1].end() if after else trigger.end
    opening = max([start, *(pause.end() for pause in _BREAK.finditer(text, start, trigger.start))])
    pause = _BREAK.search(text, trigger.end, end)
    clause = Span(opening, pause.start() if pause else end)
    return clause if _length(mention, [clause]) >= _SHORTEST else Span(start, end)


def _joined(mention: CaseMention, pieces: list[Span]) -> list[Span]:
    """The pieces in text order. A short gap is filled in, unless it tells of another event."""
    first, *rest = sorted(pieces)
    joined = [first]
    for piece in rest:
        start, end = joined[-1]
        gap = Span(end, piece.start)
        words = gap.of(mention.source.text).split()
        another = "and" in words and any(other.salient for other in _others_in(mention, gap))
        if len(words) <= _BRIDGED_GAP and not another:
            joined[-1] = Span(start, max(end, piece.end))
        else:
            joined.append(piece)
    return joined
