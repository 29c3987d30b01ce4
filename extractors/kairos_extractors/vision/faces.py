"""Finds the face of a person whom the object detector has found."""

import os
from functools import cache
from typing import Any

import numpy as np
from PIL import Image

from kairos_extractors.vision.boxes import area, padded, scaled, slices
from kairos_extractors.vision.strips import Grey
from kairos_kg.encoders.pictures import Picture, PictureEncoder, resized, signature_of
from kairos_kg.model.errors import InputError
from kairos_kg.model.media import Box

_WINDOW = 24  # the smallest face that the cascade knows, in pixels
_WIDTH = 200  # of a person, when searched
_SMALLEST_GROUPED = 48
_LEAST_DETAIL = 0.11


def grouping_requested() -> bool:
    setting = os.environ.get("KAIROS_GROUP_FACES", "").strip().lower()
    if setting not in ("", "0", "no", "false", "1", "yes", "true"):
        raise InputError("KAIROS_GROUP_FACES", f'"{setting}" is unclear. Set it to 1 or 0.')
    return setting in ("1", "yes", "true")


def face_of(grey: Grey, person: Box) -> Box | None:
    """A cascade sees faces in bark and brickwork, so it is only shown the top of a person."""
    top = padded(
        person._replace(height=min(person.height, 3 * person.width // 2)), person.width // 8
    )
    part = grey[slices(top)]
    if min(part.shape) < _WINDOW:
        return None
    scale = min(_WIDTH / part.shape[1], 2)
    small = resized(part, *(max(round(side * scale), 1) for side in part.shape[::-1]))
    found = _cascade().detect_multi_scale(
        small, 1.15, 1, (_WINDOW, _WINDOW), (min(small.shape),) * 2, min_neighbor_number=4
    )
    faces = [scaled(Box(f["c"], f["r"], f["width"], f["height"]), 1 / scale) for f in found]
    face = max(faces, key=area, default=None)
    return face._replace(x=top.x + face.x, y=top.y + face.y) if face else None


def face_signature(picture: Picture, face: Box, encoder: PictureEncoder) -> bytes:
    """Empty for a small or blurred face, since to the encoder all such faces are alike."""
    crop = picture[slices(padded(face, face.width // 8))]
    if face.width < _SMALLEST_GROUPED or _detail(crop) < _LEAST_DETAIL:
        return b""
    return signature_of(encoder.encode(crop), encoder.model)


def _detail(crop: Picture) -> float:
    """The share of its contrast that is lost between 64 pixels and 32."""
    fine = Image.fromarray(crop).convert("L").resize((64, 64), Image.Resampling.LANCZOS)
    coarse = fine.resize((32, 32), Image.Resampling.LANCZOS).resize((64, 64))
    levels = np.asarray(fine, float)
    return float(np.std(levels - np.asarray(coarse)) / (levels.std() + 1))


@cache
def _cascade() -> Any:
    from skimage.data import lbp_frontal_face_cascade_filename
    from skimage.feature import Cascade

    return Cascade(lbp_frontal_face_cascade_filename())
