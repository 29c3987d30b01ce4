"""How well SigLIP's cosines tell a picture's news from other news, and one face from another."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from PIL import Image, ImageEnhance, ImageOps
from skimage import data

from benchmarks.vision.drawings import compressed
from benchmarks.vision.photographs import ABOUT, OTHER_NEWS, photograph
from kairos_extractors.vision.faces import face_of, face_signature
from kairos_kg.encoders.pictures import CaptionEncoder, Picture, PictureEncoder, resized, vector_of
from kairos_kg.encoders.sentences import Vectors
from kairos_kg.encoders.vectors import library_vectors
from kairos_kg.fusion.cross_media import CAPTIONS, SHOWS
from kairos_kg.fusion.seen_entities import SAME_FACE
from kairos_kg.model.media import Box

_STRANGERS = 100


def score_sentences() -> None:
    encoder = PictureEncoder()
    sentences = [*(each for own in ABOUT.values() for each in own), *OTHER_NEWS]
    pictures = np.array([encoder.encode(photograph(name)) for name in ABOUT])
    cosines = pictures @ CaptionEncoder().encode(sentences, library_vectors()).T
    true = np.array([[each in own for each in sentences] for own in ABOUT.values()])
    for name, bar in (("as a caption", CAPTIONS), ("in another document", SHOWS)):
        _report(f"sentence {name}", cosines[true], cosines[~true], bar)


def score_faces() -> None:
    """Strangers are faces of LFW, which scikit-image has in grey at 25 pixels."""
    encoder = PictureEncoder()
    copies = [list(_faces(photograph(name), encoder)) for name in ("astronaut", "hopper")]
    same = np.array([a @ b for own in copies for a, b in combinations(own, 2)])
    other = np.array([a @ b for a in copies[0] for b in copies[1]])
    _report("faces in copies of two portraits", same, other, SAME_FACE)
    tiny = (np.dstack([255 * each] * 3).astype(np.uint8) for each in data.lfw_subset()[:_STRANGERS])
    blurred = (face_signature(resized(own, 99, 99), Box(0, 0, 99, 99), encoder) for own in tiny)
    pairs = combinations(map(vector_of, filter(None, blurred)), 2)
    print(f"{_STRANGERS} blurred strangers: {sum(a @ b >= SAME_FACE for a, b in pairs)} pairs pass")


def _faces(picture: Picture, encoder: PictureEncoder) -> Iterator[Vectors]:
    image = Image.fromarray(picture)
    for copy in (
        image,
        ImageOps.mirror(image),
        ImageOps.scale(image, 0.8),
        ImageEnhance.Brightness(image).enhance(0.7),
        image.rotate(6, Image.Resampling.BICUBIC),
    ):
        pixels = compressed(copy, 75)
        face = face_of(np.asarray(copy.convert("L")), Box(0, 0, *copy.size))
        if face and (signature := face_signature(pixels, face, encoder)):
            yield vector_of(signature)


def _report(name: str, true: Vectors, false: Vectors, bar: float) -> None:
    print(
        f"{name}, at {bar}: {(true >= bar).sum()} of {len(true)} true pairs pass "
        f"(median {np.median(true):.3f}), and {(false >= bar).sum()} of {len(false)} false ones "
        f"(highest {false.max():.3f})"
    )
