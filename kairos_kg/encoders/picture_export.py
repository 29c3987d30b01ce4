"""Exports the models of `pictures.py` and `objects.py`. Each takes a picture's own bytes."""

import json
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import DetrForObjectDetection, SiglipTextModel, SiglipVisionModel

from kairos_kg.encoders.export import export_fp32, quietly
from kairos_kg.encoders.int8_layers import with_int8_layers
from kairos_kg.encoders.pretrained import model_config, model_file, pretrained

# From timm's names to those of transformers' own ResNet, which needs no torchvision.
_STAGES = {rf"model\.layer{n + 1}\.": f"model.encoder.stages.{n}.layers." for n in range(4)}
_TIMM_NAMES = {
    r"model\.conv1\.": "model.embedder.embedder.convolution.",
    r"model\.bn1\.": "model.embedder.embedder.normalization.",
    **_STAGES,
    **{rf"\.conv{n + 1}\.": f".layer.{n}.convolution." for n in range(3)},
    **{rf"\.bn{n + 1}\.": f".layer.{n}.normalization." for n in range(3)},
    r"\.downsample\.0\.": ".shortcut.convolution.",
    r"\.downsample\.1\.": ".shortcut.normalization.",
}
_DEPTHS = {"resnet50": [3, 4, 6, 3], "resnet101": [3, 4, 23, 3]}


class _Tower(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, given: torch.Tensor) -> Any:
        return self.model(given).pooler_output


class _Normalised(torch.nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        settings = json.loads(model_file(name, "preprocessor_config.json"))
        self.mean, self.spread = (torch.tensor(settings[k]) for k in ("image_mean", "image_std"))

    def forward(self, pictures: torch.Tensor) -> torch.Tensor:
        return ((pictures.float() / 255 - self.mean) / self.spread).permute(0, 3, 1, 2)


class _Detector(torch.nn.Module):
    def __init__(self, normalised: _Normalised, model: Any) -> None:
        super().__init__()
        self.normalised, self.model = normalised, model

    def forward(self, picture: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        found = self.model(self.normalised(picture[None]))
        # The last class is "no object".
        return found.logits[0].softmax(-1)[:, :-1], found.pred_boxes[0]


def export_picture_model(name: str, folder: Path) -> None:
    with quietly(), torch.no_grad():
        model = pretrained(SiglipVisionModel, name)
        side = model.config.image_size
        example = {"picture": torch.zeros(1, side, side, 3, dtype=torch.uint8)}
        tower = torch.nn.Sequential(_Normalised(name), _Tower(model))
        export_fp32(with_int8_layers(tower), example, ["vector"], folder / "model.onnx")
    (folder / "settings.json").write_text(json.dumps({"side": side}))


def export_caption_model(name: str, folder: Path) -> None:
    with quietly(), torch.no_grad():
        model = pretrained(SiglipTextModel, name)
        tokenizer = Tokenizer.from_str(model_file(name, "tokenizer.json"))
        padding = json.loads(model_file(name, "tokenizer_config.json"))["pad_token"]
        # SigLIP reads a phrase's vector off the last position, so it must be padded as in training.
        length = model.config.max_position_embeddings
        tokenizer.enable_truncation(length)
        tokenizer.enable_padding(
            length=length, pad_token=padding, pad_id=tokenizer.token_to_id(padding)
        )
        example = {"ids": torch.tensor([tokenizer.encode("a phrase to trace with").ids])}
        export_fp32(with_int8_layers(_Tower(model)), example, ["vector"], folder / "model.onnx")
    tokenizer.save(str(folder / "tokenizer.json"))


def export_object_model(name: str, folder: Path) -> None:
    """It stays in fp32: ONNX Runtime's int8 convolutions are slower than its ordinary ones."""
    with quietly(), torch.no_grad():
        config, renaming = model_config(name, "detr"), {}
        if not config.get("backbone_config") and not config.get("dilation"):
            renaming = _TIMM_NAMES
            config["backbone_config"] = {
                "model_type": "resnet",
                "depths": _DEPTHS.get(config.pop("backbone", "resnet50"), _DEPTHS["resnet50"]),
                "out_features": ["stage4"],
            }
        own = DetrForObjectDetection.config_class.from_dict(config)
        model = pretrained(DetrForObjectDetection, name, config=own, key_mapping=renaming)
        example = {"picture": torch.zeros(96, 128, 3, dtype=torch.uint8)}
        detector = _Detector(_Normalised(name), model)
        export_fp32(detector, example, ["chances", "boxes"], folder / "model.onnx")
    labels = [label for _, label in sorted(own.id2label.items())]
    (folder / "labels.json").write_text(json.dumps(labels))
