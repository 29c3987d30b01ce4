"""The table `provenanceData` of Task 1 output: characters, seconds and boxes."""

from kairos_kg.formats.sdf.record import Json
from kairos_kg.model.citations import Citation
from kairos_kg.model.media import Box

# All that is known of a file that only another system has seen.
_ANY_TYPE = {"audio/": "audio/*", "image/": "image/*", "video/": "video/*"}


def provenance_record(citation: Citation, identifier: str) -> Json:
    """A document is its own parent: only LDC's corpora say what a file was embedded in."""
    record: Json = {
        "provenanceID": identifier,
        "childID": citation.document,
        "parentIDs": [citation.document],
        "mediaType": _ANY_TYPE.get(citation.media_type, citation.media_type),
    }
    at, span = citation.locator, citation.span
    if span and not citation.media_type.startswith(tuple(_ANY_TYPE)):
        record |= {"offset": span.start, "length": span.end - span.start}
    if not at:
        return record | ({"comment": citation.part} if citation.part else {})
    if at.start is not None:
        record |= {"startTime": at.start, "endTime": at.end}
        if at.box:
            record["keyframes"] = [round(at.start * 1000)]
    # SDF gives what is heard in a video the whole frame.
    if box := at.box or citation.extent:
        record["boundingBox"] = _corners(box)
    return record | {"comment": citation.part or str(at.channel)}


def _corners(box: Box) -> list[int]:
    return [box.x, box.y, box.x + box.width, box.y + box.height]
