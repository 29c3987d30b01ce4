"""Exports a natural language inference model for `entailment.py`.

It stays in fp32, because int8 weights change most of DeBERTa's answers.
"""

from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from kairos_kg.encoders.export import export_fp32, quietly
from kairos_kg.encoders.pretrained import model_file, pretrained

_LABELS = ("entailment", "contradiction")


class _Odds(torch.nn.Module):
    def __init__(self, model: Any, columns: list[int], segmented: bool) -> None:
        super().__init__()
        self.model, self.columns, self.segmented = model, columns, segmented

    def forward(self, tokens: torch.Tensor) -> Any:
        """The two rows are the tokens' ids and their segments."""
        ids, segments = tokens[:1], {"token_type_ids": tokens[1:]} if self.segmented else {}
        logits = self.model(input_ids=ids, attention_mask=torch.ones_like(ids), **segments).logits
        return logits[0].softmax(0)[self.columns]


def export_entailment_model(name: str, folder: Path) -> None:
    model_file(name, "config.json")
    with quietly():
        try:
            model = pretrained(AutoModelForSequenceClassification, name)
            tokenizer = AutoTokenizer.from_pretrained(name)
        except ValueError as error:
            raise OSError(error) from error
        labels = {label.lower(): column for column, label in model.config.id2label.items()}
        if not labels.keys() >= set(_LABELS):
            raise OSError(f"its labels are {', '.join(labels)}, and not {' and '.join(_LABELS)}")
        traced = tokenizer.backend_tokenizer.encode("A premise to trace with.", "A hypothesis.")
        segmented = getattr(model.config, "type_vocab_size", 0) > 1
        module = _Odds(model, [labels[each] for each in _LABELS], segmented)
        tokens = torch.tensor([traced.ids, traced.type_ids])
        export_fp32(module, {"tokens": tokens}, ["odds"], folder / "model.onnx")
    (folder / "tokenizer.json").write_text(tokenizer.backend_tokenizer.to_str(), "utf-8")
