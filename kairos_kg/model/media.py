"""Where in a recording or a picture something was found.

A media file is stored as a text like any other: what is said, written, heard and seen in it, a
passage to a line. So a mention always has a span, and in such a document a `Locator` as well.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, NamedTuple

from pyoxigraph import Literal

from kairos_kg.model.mapping import CODECS
from kairos_kg.model.vocabulary import K


class Channel(StrEnum):
    SPEECH = "speech"
    SUBTITLE = "subtitle"
    SOUND = "sound"
    SIGHT = "sight"  # objects, scenes and what the rules make of them
    PRINT = "print"  # text in the picture, a caption included
    CHART = "chart"  # values read from a chart or a table

    @property
    def verbal(self) -> bool:
        """Whether the words are someone's own, and not our names for what was heard or seen."""
        return self in (Channel.SPEECH, Channel.SUBTITLE, Channel.PRINT)


class Box(NamedTuple):
    """Pixels from the top left of the picture as it is shown. It is written as `x,y,w,h`."""

    x: int
    y: int
    width: int
    height: int

    def __str__(self) -> str:
        return ",".join(map(str, self))


CODECS[Box] = lambda box: Literal(str(box)), lambda text: Box(*map(int, text.split(",")))


@dataclass(frozen=True)
class Locator:
    """Seconds from the start of the file, a box, or both. A box in a video is at `start`."""

    channel: Channel
    start: Annotated[float | None, K.startSecond] = None
    end: Annotated[float | None, K.endSecond] = None
    box: Box | None = None
