"""ONNX Runtime sessions, and the tokenizers that feed them."""

import os
from pathlib import Path
from typing import Any


def thread_count() -> int:
    """$OMP_NUM_THREADS, or else every core."""
    return int(os.environ.get("OMP_NUM_THREADS") or 0) or os.cpu_count() or 1


def open_session(path: Path, threads: int | None = None) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or thread_count()
    options.log_severity_level = 3
    # A spinning thread makes a busy machine several times slower.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


def open_text_model(folder: Path, max_tokens: int) -> tuple[Any, Any]:
    """The tokenizer and the session of an exported model that sees one text at a time."""
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(max_tokens)
    return tokenizer, open_session(folder / "model.onnx", threads=1)
