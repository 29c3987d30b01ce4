"""Exports a sentence-transformers model, with its pooling, for `sentences.py`."""

from pathlib import Path
from typing import Any

import torch
from onnxruntime.quantization import quantize_dynamic
from safetensors.torch import load_file
from sentence_transformers import SentenceTransformer

from kairos_kg.encoders.export import export_fp32, quietly
from kairos_kg.encoders.int8_layers import with_int8_layers


class _Pooled(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: torch.Tensor) -> Any:
        features = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        return self.model(features)["sentence_embedding"]


def export_sentence_model(name: str, adapters: Path | None, folder: Path) -> None:
    with quietly():
        try:
            settings = {"attn_implementation": "eager"}
            model = SentenceTransformer(name, device="cpu", model_kwargs=settings)
        except ValueError as error:  # a malformed name, or a folder that holds no model
            raise OSError(error) from error
        if adapters:
            _merge(model[0].auto_model.state_dict(), load_file(adapters))
        ids = torch.tensor([model.tokenizer("A sentence to trace with.")["input_ids"]])
        # Not `export_int8`: its sums overflow on AVX2, which turns MPNet's vectors into noise.
        traced = folder / "traced.onnx"
        export_fp32(with_int8_layers(_Pooled(model)), {"ids": ids}, ["vector"], traced)
        quantize_dynamic(traced, folder / "model.onnx", op_types_to_quantize=["Gather"])
        traced.unlink()
    (folder / "tokenizer.json").write_text(model.tokenizer.backend_tokenizer.to_str(), "utf-8")


def _merge(weights: dict[str, torch.Tensor], adapters: dict[str, torch.Tensor]) -> None:
    for layer in (name.removesuffix(".up") for name in adapters if name.endswith(".up")):
        change = adapters[f"{layer}.up"].float() @ adapters[f"{layer}.down"].float()
        weight = weights.get(f"{layer}.weight")
        if weight is None or weight.shape != change.shape:
            raise OSError("it is not the model that the adapters were trained on")
        weight += change
