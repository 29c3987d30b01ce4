"""Objects with boxes: a DETR model, exported once and run by ONNX Runtime."""

import json
import math
import os
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from kairos_kg.encoders.cache import cached_model, model_fingerprint
from kairos_kg.encoders.pictures import Picture, resized
from kairos_kg.encoders.runtime import open_session
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.media import Box
from kairos_kg.model.progress import announce

DEFAULT_MODEL = "facebook/detr-resnet-50"
# DETR was trained on pictures whose short side is 480 or more, and its cost follows the area.
_PIXELS = 480 * 640
_SHORTEST_SIDE = 64


class Detection(NamedTuple):
    label: str
    box: Box
    confidence: float


class ObjectDetector:
    """The model is loaded at the first call."""

    def __init__(self, model: str | None = None) -> None:
        self.model = model or os.environ.get("KAIROS_OBJECT_MODEL") or DEFAULT_MODEL
        self.fingerprint = fingerprint("objects", model_fingerprint(self.model))

    def detect(self, picture: Picture, at_least: float) -> list[Detection]:
        """The objects with a confidence of `at_least`, surest first."""
        session, labels = self._runtime
        height, width, _ = picture.shape
        scale = math.sqrt(_PIXELS / (width * height))
        sides = (
            min(max(round(side * scale), _SHORTEST_SIDE), _PIXELS // _SHORTEST_SIDE)
            for side in (width, height)
        )
        chances, places = session.run(None, {"picture": resized(picture, *sides)})
        centres, halves = places[:, :2], places[:, 2:] / 2
        corners = np.hstack([centres - halves, centres + halves]).clip(0, 1) * ([width, height] * 2)
        found = [
            Detection(labels[own.argmax()], Box(x, y, right - x, bottom - y), float(own.max()))
            for own, (x, y, right, bottom) in zip(
                chances, corners.round().astype(int).tolist(), strict=True
            )
            if own.max() >= at_least and right > x and bottom > y
        ]
        return sorted(found, key=lambda each: -each.confidence)

    @cached_property
    def _runtime(self) -> tuple[Any, list[str]]:
        folder = cached_model(self.model, self.fingerprint, self._export)
        return open_session(folder / "model.onnx"), json.loads((folder / "labels.json").read_text())

    def _export(self, folder: Path) -> None:
        announce(f"Preparing {self.model}. This happens once.")
        from kairos_kg.encoders.pretrained import model_config

        model_config(self.model, "detr")  # before torch takes seconds to import
        from kairos_kg.encoders.picture_export import export_object_model

        export_object_model(self.model, folder)
