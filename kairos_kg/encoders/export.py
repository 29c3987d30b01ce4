"""From a torch module to an ONNX file. This imports torch, so only a first run imports it."""

import logging
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers.utils import logging as transformers_logging


@contextmanager
def quietly() -> Iterator[None]:
    """Hide the libraries' notes on loading and tracing, which a user can do nothing about."""
    transformers_logging.disable_progress_bar()
    previous = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(previous)


def export_fp32(
    module: torch.nn.Module,
    example: Mapping[str, torch.Tensor],
    outputs: Sequence[str],
    target: Path,
    varying: Mapping[str, Sequence[int]] | None = None,
) -> None:
    """Trace `module(*example.values())`. By default the first two axes of each input may vary."""
    varying = varying or {name: range(min(2, tensor.dim())) for name, tensor in example.items()}
    axes = {name: {n: f"{name}_{n}" for n in own} for name, own in varying.items()}
    torch.onnx.export(
        module.eval(),
        tuple(example.values()),
        str(target),
        input_names=list(example),
        output_names=list(outputs),
        dynamic_axes=axes,
        dynamo=False,
    )


def export_int8(
    module: torch.nn.Module,
    example: Mapping[str, torch.Tensor],
    outputs: Sequence[str],
    target: Path,
) -> None:
    """As `export_fp32`, with a quarter of the size. Only for a model whose outliers are tamed.

    In any other, the sums can overflow on AVX2; `with_int8_layers` is safe for all.
    """
    full = target.with_suffix(".fp32")
    export_fp32(module, example, outputs, full)
    quantize_dynamic(full, target, weight_type=QuantType.QInt8, per_channel=True)
    full.unlink()
