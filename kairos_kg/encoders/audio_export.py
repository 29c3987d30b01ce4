"""From a torch module to an ONNX file in int8, for Whisper and the sound tagger."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic


class _ByRow(torch.nn.Module):
    """A linear layer that is given each row at full scale.

    ONNX Runtime's fast int8 product has one scale for a whole tensor, and audio models have a few
    huge rows, which would leave the others no precision.
    """

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        scale = rows.abs().amax(-1, keepdim=True) + 1e-9
        product = (rows / scale) @ self.weight.T * scale
        return product if self.bias is None else product + self.bias


def export_by_row(
    module: torch.nn.Module,
    example: Mapping[str, torch.Tensor],
    varying: Mapping[str, Sequence[int]],
    outputs: Sequence[str],
    target: Path,
) -> None:
    """Trace `module(*example.values())`, with its linear layers in int8."""
    for name, layer in list(module.named_modules()):
        if isinstance(layer, torch.nn.Linear):
            module.set_submodule(name, _ByRow(layer))
    torch.onnx.export(
        module.eval(),
        tuple(example.values()),
        str(target),
        input_names=list(example),
        output_names=list(outputs),
        dynamic_axes={name: {n: f"{name}_{n}" for n in axes} for name, axes in varying.items()},
        dynamo=False,
    )
    # With weights of all eight bits, AVX2's sums of pairs overflow.
    quantize_dynamic(
        target, target, ["MatMul"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
    )
