"""What a picture is as a whole: a kind of graphic, or a photograph with a scene and cues."""

from dataclasses import dataclass

import numpy as np

from kairos_extractors.vision.events import Finding
from kairos_extractors.vision.knowledge import SEE, Concept, Knowledge
from kairos_kg.encoders.pictures import CaptionEncoder
from kairos_kg.encoders.sentences import Vectors
from kairos_kg.encoders.vectors import library_vectors

# SigLIP's cosines: a phrase that is true of a picture gets 0.07 to 0.15, and an unrelated one 0.
_UNRELATED = 0.055
_SHARPNESS = 100
_LEAD = 0.01  # over every everyday sight, at which a cue is as likely as not
_FAINT_CUE = 0.3
_CLEAR_SCENE = 0.4


@dataclass(frozen=True)
class Overview:
    """`graphic` is "chart", "map" or the like, and empty for a photograph."""

    graphic: str = ""
    scene: Finding | None = None
    cues: tuple[Finding, ...] = ()


class Prompts:
    def __init__(self, knowledge: Knowledge, encoder: CaptionEncoder) -> None:
        owned = [(concept, prompt) for concept in knowledge.concepts for prompt in concept.prompts]
        self._owners = [concept for concept, _ in owned]
        self._vectors = encoder.encode([prompt for _, prompt in owned], library_vectors())

    def overview(self, picture: Vectors) -> Overview:
        likeness: dict[Concept, float] = {}
        for concept, own in zip(self._owners, (self._vectors @ picture).tolist(), strict=True):
            likeness[concept] = max(own, likeness.get(concept, -1))
        best = max(likeness, key=likeness.__getitem__)
        if best.kind == SEE.Graphic:
            return Overview(best.label)
        everyday = max(_UNRELATED, *(own for c, own in likeness.items() if c.kind != SEE.Cue))
        # What is in a disaster is more like every disaster than like a street, so a cue must also
        # be near the best one.
        bar = max(everyday + _LEAD, likeness[best] - 3 * _LEAD)
        cues = (
            Finding(concept, _chance(own - bar))
            for concept, own in likeness.items()
            if concept.kind == SEE.Cue
        )
        return Overview("", _scene(likeness), tuple(c for c in cues if c.confidence >= _FAINT_CUE))


def _chance(lead: float) -> float:
    return round(float(1 / (1 + np.exp(-_SHARPNESS * lead))), 2)


def _scene(likeness: dict[Concept, float]) -> Finding | None:
    """A close-up is more like "an animal" or "a face" than like any place, and has no scene."""
    scenes = {concept: own for concept, own in likeness.items() if concept.kind == SEE.Scene}
    best = max(scenes, key=scenes.__getitem__)
    rival = max(own for concept, own in likeness.items() if concept.kind == SEE.Rival)
    confidence = _chance(scenes[best] - max(rival - _LEAD, _UNRELATED - _LEAD))
    return Finding(best, confidence) if confidence >= _CLEAR_SCENE else None
