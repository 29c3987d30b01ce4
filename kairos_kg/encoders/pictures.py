"""Pictures and English phrases as vectors of one space: SigLIP, run by ONNX Runtime."""

import json
import os
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kairos_kg.encoders.cache import cached_model, model_fingerprint
from kairos_kg.encoders.runtime import open_session
from kairos_kg.encoders.sentences import SentenceEncoder, Vectors
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.progress import announce

DEFAULT_MODEL = "google/siglip-base-patch16-224"
_EXPORT = "int8 by token"
_MARK = 4  # bytes
Picture = NDArray[np.uint8]  # rows, columns, RGB


def picture_model() -> str:
    return os.environ.get("KAIROS_PICTURE_MODEL") or DEFAULT_MODEL


def resized(picture: Picture, width: int, height: int) -> Picture:
    from PIL import Image

    return np.asarray(Image.fromarray(picture).resize((width, height), Image.Resampling.BICUBIC))


def signature_of(vector: Vectors, model: str) -> bytes:
    """A mark of the model, and then the vector's direction in signed bytes."""
    small = np.round(127 * vector / np.abs(vector).max()).astype(np.int8)
    return _mark(model) + bytes(small.tobytes())


def vector_of(signature: bytes) -> Vectors:
    vector = np.frombuffer(signature[_MARK:], np.int8).astype(np.float32)
    return vector / np.linalg.norm(vector)


class PictureEncoder:
    """Turns a picture into a unit vector. The model is loaded at the first call."""

    def __init__(self, model: str | None = None) -> None:
        self.model = model or picture_model()
        self.fingerprint = fingerprint("pictures", _EXPORT, model_fingerprint(self.model))

    def encode(self, picture: Picture) -> Vectors:
        session, side = self._runtime
        vector: Vectors = session.run(None, {"picture": resized(picture, side, side)[None]})[0][0]
        return vector / np.linalg.norm(vector)

    @cached_property
    def _runtime(self) -> tuple[Any, int]:
        folder = cached_model(self.model, self.fingerprint, partial(_export, self.model, False))
        side = json.loads((folder / "settings.json").read_text())["side"]
        return open_session(folder / "model.onnx"), side


class CaptionEncoder(SentenceEncoder):
    """The model's other half: a phrase's vector is near those of the pictures that it describes."""

    def __init__(self, model: str | None = None) -> None:
        super().__init__(model or picture_model())
        self.fingerprint = fingerprint("captions", _EXPORT, model_fingerprint(self.model))

    def shares_space_with(self, signature: bytes) -> bool:
        return signature.startswith(_mark(self.model))

    @cached_property
    def _runtime(self) -> tuple[Any, Any]:
        from tokenizers import Tokenizer

        folder = cached_model(self.model, self.fingerprint, partial(_export, self.model, True))
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        return tokenizer, open_session(folder / "model.onnx", threads=1)


def _mark(model: str) -> bytes:
    return bytes.fromhex(model_fingerprint(model))[:_MARK]


def _export(model: str, captions: bool, folder: Path) -> None:
    announce(f"Preparing {model} for {'phrases' if captions else 'pictures'}. This happens once.")
    from kairos_kg.encoders.pretrained import model_config

    model_config(model, "siglip")  # before torch takes seconds to import
    from kairos_kg.encoders.picture_export import export_caption_model, export_picture_model

    (export_caption_model if captions else export_picture_model)(model, folder)
