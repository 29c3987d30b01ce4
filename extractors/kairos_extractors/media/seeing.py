"""What was seen in a picture or in keyframes, put in the file's own pixels and seconds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import TypeVar

from kairos_extractors.media.lines import Line
from kairos_extractors.vision import Sight
from kairos_kg.formats.media.pictures import Picture
from kairos_kg.model.evidence import EntityMention, EventMention, Evidence, Passage
from kairos_kg.model.media import Box, Channel, Locator

Located = TypeVar("Located", EventMention, EntityMention, Passage)
_SAME_TEXT = 0.9


@dataclass(frozen=True)
class View:
    """A still picture has no seconds."""

    printed: tuple[Line, ...]
    seen: Evidence
    start: float | None = None
    end: float | None = None


def view_of(
    sight: Sight, picture: Picture, start: float | None = None, end: float | None = None
) -> View:
    def at(channel: Channel, box: Box | None) -> Locator:
        return Locator(channel, start, end, picture.shown(box) if box else picture.whole)

    def placed(found: Sequence[Located]) -> tuple[Located, ...]:
        return tuple(
            replace(each, locator=at(each.locator.channel, each.locator.box))
            for each in found
            if each.locator
        )

    printed = (
        Line(
            each.text,
            at(Channel.PRINT, each.box),
            words=tuple((span, at(Channel.PRINT, box)) for span, box in each.words),
            confidence=round(each.confidence, 3),
        )
        for each in sight.printed
    )
    seen = replace(
        sight.seen,
        events=placed(sight.seen.events),
        entities=placed(sight.seen.entities),
        passages=placed(sight.seen.passages),
    )
    return View(tuple(printed), seen, start, end)


def lasting_print(views: Sequence[View]) -> Iterator[Line]:
    """A caption is one line for as long as it stays on the screen. `views` are in order of time."""
    lines, shown = list[Line](), list[int]()
    for view, following in zip(views, [*views[1:], None], strict=False):
        end = min(view.end or 0, following.start or 0) if following else view.end
        before, shown = shown, []
        for line in view.printed:
            same = (n for n in before if _alike(lines[n].text, line.text))
            if (number := next(same, len(lines))) == len(lines):
                lines.append(line)
            lines[number] = replace(lines[number], locator=replace(lines[number].locator, end=end))
            shown.append(number)
    yield from lines


def _alike(one: str, other: str) -> bool:
    """Reading differs a little from frame to frame, but a new figure is news."""
    digits = ["".join(filter(str.isdigit, text)) for text in (one, other)]
    matcher = SequenceMatcher(None, one, other)
    return digits[0] == digits[1] and matcher.quick_ratio() > _SAME_TEXT < matcher.ratio()
