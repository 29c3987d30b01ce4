"""Exports Whisper as two graphs for `whisper.py`: one hears a window, one takes a step of text."""

import json
from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import gelu
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from kairos_kg.encoders.export import export_fp32, quietly
from kairos_kg.encoders.int8_layers import with_int8_layers
from kairos_kg.encoders.pretrained import pretrained
from kairos_kg.encoders.whisper_spec import WhisperSpec


def _by_head(states: Tensor, attention: Any) -> Tensor:
    return states.reshape(-1, attention.num_heads, attention.head_dim).transpose(0, 1)


def _query(states: Tensor, attention: Any) -> Tensor:
    return _by_head(attention.q_proj(states) * attention.head_dim**-0.5, attention)


def _keys_and_values(states: Tensor, attention: Any) -> tuple[Tensor, Tensor]:
    keys, values = attention.k_proj(states), attention.v_proj(states)
    return _by_head(keys, attention), _by_head(values, attention)


def _merged(heads: Tensor, attention: Any) -> Any:
    return attention.out_proj(heads.transpose(0, 1).reshape(1, -1, attention.embed_dim))


def _fed_forward(states: Tensor, layer: Any) -> Any:
    return states + layer.fc2(layer.activation_fn(layer.fc1(layer.final_layer_norm(states))))


def _weighted_keys(keys: Tensor, counts: Tensor) -> Tensor:
    """With a last column that makes a `_weighing` query take each key as `counts` of them."""
    return torch.cat([keys, counts.log()[None, :, None].expand(keys.shape[0], -1, 1)], dim=2)


def _weighing(query: Tensor) -> Tensor:
    return torch.cat([query, torch.ones_like(query[:, :, :1])], dim=2)


class _Hear(torch.nn.Module):
    """Gives each decoder layer's keys and values of the sound, so that no step works them out.

    Only the `kept` states are worked on, and each stands for `counts` of them.
    """

    def __init__(self, whisper: Any) -> None:
        super().__init__()
        self.model = whisper.model

    def forward(self, features: Tensor, kept: Tensor, counts: Tensor) -> list[Tensor]:
        encoder, memory = self.model.encoder, []
        sound = gelu(encoder.conv2(gelu(encoder.conv1(features[None])))).transpose(1, 2)
        states = (sound + encoder.embed_positions.weight)[:, kept]
        for layer in encoder.layers:
            normed, own = layer.self_attn_layer_norm(states), layer.self_attn
            query, (keys, values) = _weighing(_query(normed, own)), _keys_and_values(normed, own)
            keys = _weighted_keys(keys, counts)
            # One head's scores fit in the processor's cache, and those of all heads do not.
            heads = [(query[n] @ keys[n].T).softmax(1) @ values[n] for n in range(own.num_heads)]
            states = _fed_forward(states + _merged(torch.stack(heads), own), layer)
        states = encoder.layer_norm(states)
        for layer in self.model.decoder.layers:
            keys, values = _keys_and_values(states, layer.encoder_attn)
            memory += [_weighted_keys(keys, counts), values.transpose(1, 2)]
        return memory


class _Step(torch.nn.Module):
    """Reads some tokens. Each sees those earlier and present ones that its row of `mask` allows.

    So all beams are rows of one call, and share one cache that is never copied or reordered.
    """

    def __init__(self, whisper: Any, aligning: list[list[int]]) -> None:
        super().__init__()
        self.decoder, self.vocabulary = whisper.model.decoder, whisper.proj_out
        self.aligning = aligning

    def forward(
        self, tokens: Tensor, positions: Tensor, mask: Tensor, wanted: Tensor, *memory: Tensor
    ) -> tuple[Tensor, ...]:
        decoder, fresh, looks = self.decoder, [], []
        states = (decoder.embed_tokens(tokens) + decoder.embed_positions.weight[positions])[None]
        for number, layer in enumerate(decoder.layers):
            sound_keys, sound_values, old_keys, old_values = memory[4 * number : 4 * number + 4]
            normed, own = layer.self_attn_layer_norm(states), layer.self_attn
            query, (keys, values) = _query(normed, own), _keys_and_values(normed, own)
            fresh += [keys, values]
            scores = torch.cat(
                [query @ old_keys.transpose(1, 2), query @ keys.transpose(1, 2)], dim=2
            )
            weights, kept = (scores + mask).softmax(2), old_keys.shape[1]
            seen = weights[:, :, :kept] @ old_values + weights[:, :, kept:] @ values
            states = states + _merged(seen, own)

            query = _weighing(_query(layer.encoder_attn_layer_norm(states), layer.encoder_attn))
            # ONNX Runtime copies the right side of a product, so the large side is on the left.
            weights = (sound_keys @ query.transpose(1, 2)).transpose(1, 2).softmax(2)
            looks += [weights[head] for where, head in self.aligning if where == number]
            heard = (sound_values @ weights.transpose(1, 2)).transpose(1, 2)
            states = _fed_forward(states + _merged(heard, layer.encoder_attn), layer)
        logits = self.vocabulary(decoder.layer_norm(states[:, wanted]))[0]
        return logits, torch.stack(looks, dim=1)[wanted], torch.stack(fresh)


def export_whisper(name: str, folder: Path) -> None:
    with quietly(), torch.no_grad():
        whisper = pretrained(WhisperForConditionalGeneration, name)
        processor = WhisperProcessor.from_pretrained(name)
        spec, config = _spec(whisper), whisper.config
        heard = spec.memory("sound")
        features = torch.zeros(config.num_mel_bins, 2 * config.max_source_positions)
        given = {"features": features, "kept": torch.arange(5), "counts": torch.ones(5)}
        varying = {"kept": [0], "counts": [0]}
        export_fp32(with_int8_layers(_Hear(whisper)), given, heard, folder / "hear.onnx", varying)

        given = {"tokens": torch.arange(3), "positions": torch.arange(3), "mask": torch.zeros(3, 8)}
        given["wanted"] = torch.arange(2)
        varying = {name: list(range(tensor.dim())) for name, tensor in given.items()}
        past = torch.zeros(spec.heads, 5, spec.head_width)
        parts = {
            "sound_keys": (_weighted_keys(past, torch.ones(5)), 1),
            "sound_values": (past.transpose(1, 2), 2),
            "text_keys": (past, 1),
            "text_values": (past, 1),
        }
        for layer, (part, (example, axis)) in product(range(spec.layers), parts.items()):
            given[f"{part}_{layer}"], varying[f"{part}_{layer}"] = example.clone(), [axis]
        step = _Step(whisper, _aligning_heads(whisper))
        outputs = ["logits", "looks", "fresh"]
        export_fp32(with_int8_layers(step), given, outputs, folder / "step.onnx", varying)
    (folder / "spec.json").write_text(json.dumps(asdict(spec)), "utf-8")
    (folder / "tokenizer.json").write_text(processor.tokenizer.backend_tokenizer.to_str(), "utf-8")
    np.save(folder / "filters.npy", processor.feature_extractor.mel_filters.astype(np.float32))


def _aligning_heads(whisper: Any) -> list[list[int]]:
    if heads := getattr(whisper.generation_config, "alignment_heads", None):
        return list(heads)
    raise OSError("its generation_config.json names no alignment_heads, which word times need")


def _spec(whisper: Any) -> WhisperSpec:
    config, generation = whisper.config, whisper.generation_config
    languages = getattr(generation, "lang_to_id", None) or {}
    return WhisperSpec(
        layers=config.decoder_layers,
        heads=config.decoder_attention_heads,
        head_width=config.d_model // config.decoder_attention_heads,
        positions=config.max_target_positions,
        start=generation.decoder_start_token_id,
        end=generation.eos_token_id,
        previous=generation.prev_sot_token_id,
        task=[generation.task_to_id["transcribe"]] if languages else [],
        untimed=generation.no_timestamps_token_id,
        languages={name.strip("<|>"): token for name, token in sorted(languages.items())},
        suppressed=[token for token in generation.suppress_tokens if token < config.vocab_size],
    )
