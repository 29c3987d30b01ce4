"""Quantises a torch module before it is traced, which is five times as fast as doing so after."""

from typing import Any

import torch
from onnx import TensorProto

# With 8 bits, AVX2's sums of two products overflow, so a result would depend on the processor.
_LARGEST = 63


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, given: torch.Tensor, weight: torch.Tensor, scale: torch.Tensor) -> Any:
        return given @ (weight * scale)

    @staticmethod
    def symbolic(graph: Any, given: Any, weight: Any, scale: Any) -> Any:
        small, step, zero = graph.op("DynamicQuantizeLinear", given, outputs=3)
        sums = graph.op("MatMulInteger", small, weight, zero)
        whole = graph.op("Cast", sums, to_i=TensorProto.FLOAT)
        return graph.op("Mul", whole, graph.op("Mul", step, scale))


class _Linear(torch.nn.Module):
    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        scale = layer.weight.abs().amax(1).clamp(min=1e-12) / _LARGEST
        weight = (layer.weight / scale[:, None]).round().to(torch.int8).T.contiguous()
        self.scale, self.weight = torch.nn.Buffer(scale), torch.nn.Buffer(weight)
        self.bias = layer.bias

    def forward(self, given: torch.Tensor) -> Any:
        # A few tokens have huge values, which under one scale would leave the others a few levels.
        size = given.abs().amax(-1, keepdim=True).clamp(min=1e-12)
        product = _Product.apply(given / size, self.weight, self.scale)  # type: ignore[no-untyped-call]
        return product * size if self.bias is None else product * size + self.bias


def with_int8_layers(module: torch.nn.Module) -> torch.nn.Module:
    """The same module, with int8 weights in each of its plain linear layers."""
    for name, child in module.named_children():
        plain = type(child) is torch.nn.Linear
        setattr(module, name, _Linear(child) if plain else with_int8_layers(child))  # type: ignore[arg-type]
    return module
