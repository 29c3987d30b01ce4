"""AIF's justifications for each medium, to and from citations."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from pyoxigraph import Literal, NamedNode

from kairos_kg.formats.aif import NAMESPACE, aif_term
from kairos_kg.model.citations import Citation, citation_of
from kairos_kg.model.mapping import Statement
from kairos_kg.model.media import Box, Channel, Locator
from kairos_kg.model.vocabulary import RDF, XSD, Namespace

AIDA = Namespace(NAMESPACE)
MEDIA_JUSTIFICATIONS = frozenset(
    f"{kind}Justification" for kind in ("Audio", "Image", "Video", "KeyFrameVideo", "ShotVideo")
)
_CORNERS = [f"boundingBox{c}" for c in ("UpperLeftX", "UpperLeftY", "LowerRightX", "LowerRightY")]
_CHANNELS = {("audio",): "Sound", ("video",): "Picture", ("audio", "video"): "Both"}
_READ_CHANNELS = {"Sound": Channel.SOUND, "Picture": Channel.SIGHT}
_LONGEST_SECONDS = 10**9


def justification(node: NamedNode, cited: Citation) -> tuple[NamedNode, list[Statement]]:
    """Its class, and what says where it is.

    Restricted AIF forbids a shot's id, so a shot is a video justification with its seconds.
    """
    if not (at := cited.locator):
        assert cited.span
        return AIDA.TextJustification, [
            (node, AIDA.startOffset, _integer(cited.span.start)),
            (node, AIDA.endOffsetInclusive, _integer(cited.span.end - 1)),
        ]
    if at.box and not cited.is_video:
        return AIDA.ImageJustification, list(_box(node, at.box))
    if at.box:
        shot = replace(cited, locator=replace(at, box=None), media_type="")
        key = node, AIDA.keyFrame, Literal(cited.part or str(shot))
        return AIDA.KeyFrameVideoJustification, [key, *_box(node, at.box)]
    said: list[Statement] = [
        (node, AIDA.startTimestamp, Literal(str(at.start), datatype=XSD.double)),
        (node, AIDA.endTimestamp, Literal(str(at.end), datatype=XSD.double)),
    ]
    if not cited.is_video:
        return AIDA.AudioJustification, said
    channel = AIDA[f"VideoJustificationChannel{_CHANNELS[tuple(cited.tracks)]}"]
    return AIDA.VideoJustification, [*said, (node, AIDA.channel, channel)]


def is_writable(cited: Citation) -> bool:
    """Not so a shot that another system gave only by its id."""
    return not cited.locator or cited.locator.start is not None or bool(cited.locator.box)


def _integer(value: int) -> Literal:
    return Literal(str(value), datatype=XSD.int)


def _box(owner: NamedNode, box: Box) -> Iterator[Statement]:
    yield owner, AIDA.boundingBox, (node := NamedNode(f"{owner.value}/box"))
    yield node, RDF.type, AIDA.BoundingBox
    corners = box.x, box.y, box.x + box.width, box.y + box.height
    yield from ((node, AIDA[key], _integer(n)) for key, n in zip(_CORNERS, corners, strict=True))


def media_citation(node: str, kind: str, one: Callable[[str, str], str]) -> Citation:
    """`one` gives a node's value for a term. Raises ValueError if the place makes no sense."""
    if not (source := one(node, "source") or one(node, "sourceDocument")):
        raise ValueError(node)
    if kind in ("AudioJustification", "VideoJustification"):
        start, end = (float(one(node, key)) for key in ("startTimestamp", "endTimestamp"))
        if not 0 <= start <= end < _LONGEST_SECONDS:
            raise ValueError(node)
        if kind == "AudioJustification":
            return Citation(source, None, Locator(Channel.SOUND, start, end), "audio/")
        named = aif_term(one(node, "channel")).removeprefix("VideoJustificationChannel")
        channel = _READ_CHANNELS.get(named, Channel.SUBTITLE)
        return Citation(source, None, Locator(channel, start, end), "video/")
    box = None if kind == "ShotVideoJustification" else _read_box(one(node, "boundingBox"), one)
    if kind == "ImageJustification":
        return Citation(source, None, Locator(Channel.SIGHT, box=box), "image/")
    if not (part := one(node, "keyFrame") or one(node, "shot")):
        raise ValueError(node)
    if (ours := citation_of(part)) and (at := ours.locator) and at.start is not None:
        return Citation(source, None, Locator(Channel.SIGHT, at.start, at.end, box), "video/")
    return Citation(source, None, Locator(Channel.SIGHT, box=box), "video/", part=part)


def _read_box(node: str, one: Callable[[str, str], str]) -> Box:
    written = [one(node, key).strip() for key in _CORNERS]
    left, top, right, bottom = (int(each) for each in written if re.fullmatch("[0-9]{1,9}", each))
    if right < left or bottom < top:
        raise ValueError(node)
    return Box(left, top, right - left, bottom - top)
