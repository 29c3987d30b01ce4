"""From a torch module to an ONNX file in blockwise int8, for Whisper and the sound tagger."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch


def export_blockwise(
    module: torch.nn.Module,
    example: Mapping[str, torch.Tensor],
    varying: Mapping[str, Sequence[int]],
    outputs: Sequence[str],
    target: Path,
) -> None:
    """Trace `module(*example.values())` to int8 with a scale for each block of a row.

    Audio models have a few huge activations, which one scale for a whole tensor cannot bear.
    """
    torch.onnx.export(
        module.eval(),
        tuple(example.values()),
        str(target),
        input_names=list(example),
        output_names=list(outputs),
        dynamic_axes={name: {n: f"{name}_{n}" for n in axes} for name, axes in varying.items()},
        dynamo=False,
    )
    # The quantiser's module sets up the root logger as it is imported, unless that has a handler.
    logging.root.addHandler(placeholder := logging.NullHandler())
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

    logging.root.removeHandler(placeholder)
    quantiser = MatMulNBitsQuantizer(str(target), bits=8, is_symmetric=True, accuracy_level=4)
    quantiser.process()
    quantiser.model.save_model_to_file(str(target))
