"""Reads a model from the hub or a folder. An unusable one is an `OSError` with the cause."""

import json
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from safetensors import SafetensorError


def model_file(name: str, file: str) -> str:
    """A file's text. It needs no torch, so a model that cannot be had is found out at once."""
    try:
        path = Path(name, file) if Path(name).is_dir() else Path(hf_hub_download(name, file))
    except ValueError as error:
        raise OSError("it is neither a folder nor a Hugging Face name") from error
    except FileNotFoundError as error:
        raise OSError("Hugging Face cannot be reached, or does not serve it") from error
    return path.read_text("utf-8")


def model_config(name: str, family: str) -> Any:
    try:
        config = json.loads(model_file(name, "config.json"))
    except ValueError as error:
        raise OSError(f"its config.json is damaged: {error}") from error
    if (found := config.get("model_type") if isinstance(config, dict) else None) != family:
        raise OSError(f'its model_type is "{found}", and must be "{family}"')
    return config


def pretrained(kind: Any, name: str, **settings: object) -> Any:
    """transformers fills in missing weights at random, which would give nonsense in silence."""
    try:
        model, report = kind.from_pretrained(
            name, attn_implementation="eager", output_loading_info=True, **settings
        )
    except (ImportError, RuntimeError, SafetensorError) as error:
        raise OSError(error) from error
    if missing := sorted(report["missing_keys"]):
        raise OSError(f"{len(missing)} of its weights are missing, such as {missing[0]}")
    return model.float()
