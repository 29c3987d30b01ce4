"""An Audio Spectrogram Transformer trained on AudioSet: sound in, the chance of each class out."""

import json
import os
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from kairos_kg.encoders.cache import cached_model, model_fingerprint
from kairos_kg.encoders.runtime import open_session
from kairos_kg.encoders.spectra import FRAME, HOP, Samples, kaldi_features, kaldi_filters
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.progress import announce

DEFAULT_MODEL = "MIT/ast-finetuned-audioset-10-10-0.4593"
_EXPORT = 3  # counts changes to the exported graph


class SoundTagger:
    """The model is loaded when it first hears something. The name `none` asks for no model."""

    def __init__(self, model: str | None = None) -> None:
        self.model = model or os.environ.get("KAIROS_SOUND_MODEL") or DEFAULT_MODEL
        self.wanted = self.model != "none"
        self.fingerprint = fingerprint("sounds", _EXPORT, model_fingerprint(self.model))

    def load(self) -> None:
        _ = self._runtime

    def chances(self, samples: Samples, length: int) -> dict[str, float]:
        """Of each class, by name. The samples are padded to `length`, which sets the cost."""
        classes, session = self._runtime
        bands = session.get_inputs()[0].shape[1]
        enough = np.pad(samples, (0, max(0, FRAME - len(samples))))
        features = kaldi_features(enough, kaldi_filters(bands))
        given = {"features": np.pad(features, ((0, length // HOP - len(features)), (0, 0)))}
        return dict(zip(classes, session.run(None, given)[0].tolist(), strict=True))

    @cached_property
    def _runtime(self) -> tuple[list[str], Any]:
        folder = cached_model(self.model, self.fingerprint, self._export)
        classes = json.loads((folder / "classes.json").read_text("utf-8"))
        return classes, open_session(folder / "model.onnx")

    def _export(self, folder: Path) -> None:
        from kairos_kg.encoders.pretrained import model_config

        model_config(self.model, "audio-spectrogram-transformer")
        announce(f"Preparing {self.model}. This happens once.")
        from kairos_kg.encoders.sound_export import export_sound_tagger

        export_sound_tagger(self.model, folder)
