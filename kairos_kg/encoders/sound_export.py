"""Exports an Audio Spectrogram Transformer for `sound_tagger.py`, for shorter sounds too."""

import json
from pathlib import Path
from typing import Any

import torch
from transformers import ASTFeatureExtractor, ASTForAudioClassification

from kairos_kg.encoders.export import export_fp32, quietly
from kairos_kg.encoders.int8_layers import with_int8_layers
from kairos_kg.encoders.pretrained import pretrained

_FRAMES = 1024


class _Shortened(torch.nn.Module):
    """AST's embeddings, keeping the positions of only as many patches as the sound has."""

    def __init__(self, embeddings: Any) -> None:
        super().__init__()
        self.embeddings = embeddings

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        own = self.embeddings
        bands, times = own.get_shape(own.config)
        patches = own.patch_embeddings.projection(features[:, None].transpose(2, 3))
        places = own.position_embeddings[:, 2:].reshape(1, bands, times, -1)
        placed = patches.permute(0, 2, 3, 1) + places[:, :, : patches.shape[3]]
        marks = torch.cat([own.cls_token, own.distillation_token], 1)
        return torch.cat([marks + own.position_embeddings[:, :2], placed.flatten(1, 2)], 1)


class _Tagger(torch.nn.Module):
    def __init__(self, model: Any, extractor: Any) -> None:
        super().__init__()
        body = model.audio_spectrogram_transformer
        body.embeddings = _Shortened(body.embeddings)
        self.model, self.extractor = model, extractor

    def forward(self, features: torch.Tensor) -> Any:
        if self.extractor.do_normalize:
            features = self.extractor.normalize(features)
        return self.model(features[None]).logits[0].sigmoid()


def export_sound_tagger(name: str, folder: Path) -> None:
    with quietly(), torch.no_grad():
        model = pretrained(ASTForAudioClassification, name)
        config = model.config
        if config.max_length < _FRAMES:
            raise OSError(f"it hears {config.max_length} frames, and must hear {_FRAMES}")
        tagger = _Tagger(model, ASTFeatureExtractor.from_pretrained(name))
        example = {"features": torch.zeros(128, config.num_mel_bins)}
        export_fp32(
            with_int8_layers(tagger), example, ["chances"], folder / "model.onnx", {"features": [0]}
        )
    classes = [config.id2label[number] for number in range(config.num_labels)]
    (folder / "classes.json").write_text(json.dumps(classes), "utf-8")
