"""Where in the user's files an event or an entity is told: characters, seconds or pixels."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlencode

from kairos_kg.model.evidence import Span, place_of
from kairos_kg.model.graph import Entity, Event
from kairos_kg.model.media import Box, Channel, Locator
from kairos_kg.model.names import document_of, last_name
from kairos_kg.model.vocabulary import Iri

_SECOND = r"[0-9]{1,9}(?:\.[0-9]{1,9})?"
_TRACKS = {
    Channel.SPEECH: ["audio"],
    Channel.SOUND: ["audio"],
    Channel.SUBTITLE: ["audio", "video"],
}


@dataclass(frozen=True)
class Citation:
    """`span` is in the document's stored text, and `extent` is its whole picture.

    What another system found in a media file has no span, and only the first half of a
    `media_type`. `part` is that system's own name for a keyframe or a shot.
    """

    document: str
    span: Span | None = None
    locator: Locator | None = None
    media_type: str = "text/plain"
    extent: Box | None = None
    part: str = ""

    @property
    def is_video(self) -> bool:
        """An animated GIF is one too."""
        if self.media_type.startswith("image/"):
            return bool(self.locator and self.locator.start is not None)
        return self.media_type.startswith("video/")

    @property
    def tracks(self) -> list[str]:
        is_video = self.locator and self.is_video
        return _TRACKS.get(self.locator.channel, ["video"]) if self.locator and is_video else []

    @property
    def fragment(self) -> str:
        """Its place in a media file, as a W3C media fragment. Empty for a text."""
        if not (at := self.locator):
            return ""
        seconds = None if at.start is None else f"{_plain(at.start)},{_plain(at.end or at.start)}"
        parts = {
            "t": seconds,
            "xywh": at.box and str(at.box),
            "id": self.part,
            "track": self.tracks,
        }
        return urlencode({key: value for key, value in parts.items() if value}, True, ",")

    def __str__(self) -> str:
        return (
            f"{self.document}#{self.fragment}" if self.locator else f"{self.document}:{self.span}"
        )


def _plain(seconds: float) -> str:
    return f"{seconds:.3f}".rstrip("0").removesuffix(".")


def citation_of(provenance: str) -> Citation | None:
    """What `str` wrote. None for a graph file's own kind of pointer.

    >>> cited = citation_of("clip.mp4#t=2.5,6&xywh=4,8,30,20&track=video")
    >>> cited.is_video, cited.locator.start, cited.locator.box, citation_of("a#b")
    (True, 2.5, Box(x=4, y=8, width=30, height=20), None)
    """
    if place := place_of(provenance):
        return Citation(*place)
    document, _, fragment = provenance.rpartition("#")
    parts = parse_qs(fragment)
    times = re.fullmatch(f"({_SECOND}),({_SECOND})", "".join(parts.get("t", ())))
    corner = re.fullmatch(",".join(["([0-9]{1,9})"] * 4), "".join(parts.get("xywh", ())))
    tracks = parts.get("track", [])
    if not document or not (times or corner or (tracks and "id" in parts)):
        return None
    kind = "video/" if tracks else "image/" if corner else "audio/"
    is_heard = kind == "audio/" or tracks == ["audio"]
    channel = Channel.SOUND if is_heard else Channel.SUBTITLE if tracks[1:] else Channel.SIGHT
    start, end = map(float, times.groups()) if times else (None, None)
    locator = Locator(channel, start, end, Box(*map(int, corner.groups())) if corner else None)
    return Citation(document, None, locator, kind, part="".join(parts.get("id", ())))


def in_words(at: Locator) -> str:
    """
    >>> in_words(Locator(Channel.PRINT, 62.5, 70.0, Box(4, 8, 30, 20)))
    'print at 1:02.5–1:10.0, box 4,8,30,20'
    """
    seconds = "" if at.start is None else f" at {_clock(at.start)}–{_clock(at.end or at.start)}"
    return f"{at.channel}{seconds}" + f", box {at.box}" * bool(at.box)


def _clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


@dataclass(frozen=True)
class Citing:
    """What graph G does not say of its sources. The keys are IRIs of documents and of mentions."""

    media_types: Mapping[Iri, str] = field(default_factory=dict)
    extents: Mapping[Iri, Box] = field(default_factory=dict)
    locators: Mapping[Iri, Locator] = field(default_factory=dict)

    def of(self, thing: Event | Entity) -> list[Citation]:
        """Its mentions, or else what its graph file cites."""
        if mentions := [each for each in thing.sources if each != document_of(each)]:
            return in_order(filter(None, map(self._mention, mentions)))
        return cited_in(thing.provenance if isinstance(thing, Event) else ())

    def _mention(self, mention: Iri) -> Citation | None:
        document = document_of(mention)
        if not (place := place_of(f"{last_name(document)}:{last_name(mention)}")):
            return None
        media_type = self.media_types.get(document, "text/plain")
        return Citation(*place, self.locators.get(mention), media_type, self.extents.get(document))


def cited_in(provenance: Iterable[str]) -> list[Citation]:
    return in_order(filter(None, map(citation_of, provenance)))


def in_order(citations: Iterable[Citation]) -> list[Citation]:
    return sorted(set(citations), key=lambda each: (each.document, _position(each), str(each)))


def _position(citation: Citation) -> tuple[float, float]:
    at = citation.locator
    return citation.span or ((at and at.start) or 0, (at and at.end) or 0)


def nearest(firsts: Sequence[Citation], others: Sequence[Citation]) -> list[Citation]:
    """The first of `firsts` in a document that has one of the `others`, and the one beside it."""
    named = defaultdict(list)
    for other in others:
        named[other.document].append(other)
    for first in (each for each in firsts if each.document in named):
        apart = [abs(_position(each)[0] - _position(first)[0]) for each in named[first.document]]
        return [first, named[first.document][apart.index(min(apart))]]
    return list(others[:1] or firsts[:1])
