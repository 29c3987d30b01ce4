"""Tells a still picture from one that moves, and gives the picture that a box refers to."""

from pathlib import Path

from kairos_kg.formats.media.files import SVG, is_recording
from kairos_kg.formats.media.metadata import Metadata
from kairos_kg.formats.media.pictures import Picture, is_animated, read_picture
from kairos_kg.formats.media.recordings import picture_at
from kairos_kg.formats.media.svg import read_svg


def read_still(path: Path, media_type: str) -> tuple[Picture, Metadata] | None:
    """None for a recording or an animated GIF."""
    if media_type == SVG:
        return read_svg(path)
    return None if is_recording(media_type) or is_animated(path) else read_picture(path)


def shown_at(path: Path, media_type: str, second: float | None) -> Picture | None:
    """None for a recording with no video."""
    still = read_still(path, media_type)
    return still[0] if still else picture_at(path, second or 0)
