"""Someone's own words in a media file, before they have a place in its text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from kairos_kg.formats.documents.language import language_of
from kairos_kg.formats.media.metadata import Metadata
from kairos_kg.formats.media.subtitles import Cue
from kairos_kg.model.evidence import Evidence, Span
from kairos_kg.model.media import Box, Channel, Locator

_FULL_STOP = re.compile(r"""[.!?…♪\]][\s"'”’»)]*$""")
_PAUSE_SECONDS = 2.0
# Captions that a machine wrote have no full stops, and still their sentences must end.
_LONGEST_SENTENCE = 40


@dataclass(frozen=True)
class Line:
    """`words` are places for spans of `text`. One that `runs_on` ends in mid-sentence."""

    text: str
    locator: Locator
    language: str = ""
    words: tuple[tuple[Span, Locator], ...] = ()
    speaker: str = ""
    confidence: float = 1.0
    runs_on: bool = False

    def locate(self, span: Span) -> Locator:
        """The place of the words that a span touches, or else of the whole line."""
        touched = [at for word, at in self.words if word.start < span.end and span.start < word.end]
        if not touched:
            return self.locator
        if self.locator.box:
            return replace(self.locator, box=_around([at.box for at in touched if at.box]))
        return replace(touched[0], end=touched[-1].end)


@dataclass
class Contents:
    """All that one file gave. `lacks` tells of the models that it needed and did not get.

    `media_type` is given where the file is not what its ending says.
    """

    about: Metadata = field(default_factory=Metadata)
    lines: list[Line] = field(default_factory=list)
    perceived: list[Evidence] = field(default_factory=list)
    lacks: list[str] = field(default_factory=list)
    extent: Box | None = None
    media_type: str = ""
    remarks: list[str] = field(default_factory=list)


def _around(boxes: Sequence[Box]) -> Box:
    left, top = min(box.x for box in boxes), min(box.y for box in boxes)
    right, bottom = max(b.x + b.width for b in boxes), max(b.y + b.height for b in boxes)
    return Box(left, top, right - left, bottom - top)


def subtitle_lines(cues: Sequence[Cue]) -> Iterator[Line]:
    """A track is in one language, which a single cue is too short to show."""
    language, words = language_of(" ".join(cue.text for cue in cues)), 0
    for cue, following in zip(cues, [*cues[1:], None], strict=False):
        words += len(cue.text.split())
        runs_on = (
            following is not None
            and following.start - cue.end < _PAUSE_SECONDS
            and not following.text.startswith(("-", "–", ">>"))
            and not _FULL_STOP.search(cue.text)
            and words < _LONGEST_SENTENCE
        )
        yield Line(
            cue.text, Locator(Channel.SUBTITLE, cue.start, cue.end), language, runs_on=runs_on
        )
        words *= runs_on
