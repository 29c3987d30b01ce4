"""Whisper, exported once and run by ONNX Runtime: up to 30 seconds of sound in, timed words out."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from kairos_kg.encoders.cache import cached_model, model_fingerprint
from kairos_kg.encoders.runtime import open_session
from kairos_kg.encoders.spectra import RATE, Matrix, Samples, whisper_features
from kairos_kg.encoders.whisper_search import Reader, log_softmax, search, starts
from kairos_kg.encoders.whisper_spec import WhisperSpec
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.progress import announce

DEFAULT_MODEL = "openai/whisper-base"
WINDOW = 30 * RATE
_FRAME = 320  # samples to one state of the encoder
# Whisper always hears a whole window. Past a second, its padding is so uniform that one state in
# sixteen can stand for the others.
_PADDING, _THINNING = RATE // _FRAME, 16
_EXPORT = 3  # counts changes to the exported graphs
_PROMPT_TOKENS = 100
_TOKENS_A_SECOND = 14  # above the fastest Ukrainian, which takes the most


@dataclass(frozen=True)
class Sound:
    """What the encoder made of some samples."""

    memory: Mapping[str, Matrix]
    length: int


class TimedWord(NamedTuple):
    """`start` and `end` count samples."""

    text: str
    start: int
    end: int
    confidence: float


class _Runtime(NamedTuple):
    spec: WhisperSpec
    tokenizer: Any
    filters: Matrix
    hear: Any
    step: Any


class Whisper:
    """The model is loaded when it first hears something."""

    def __init__(self, model: str | None = None) -> None:
        self.model = model or os.environ.get("KAIROS_SPEECH_MODEL") or DEFAULT_MODEL
        self.fingerprint = fingerprint("whisper", _EXPORT, model_fingerprint(self.model))

    def load(self) -> None:
        _ = self._runtime

    def hear(self, samples: Samples) -> Sound:
        runtime = self._runtime
        features = whisper_features(samples, runtime.filters, WINDOW)
        states = WINDOW // _FRAME
        whole = min(len(samples) // _FRAME + _PADDING, states)
        kept = np.r_[:whole, np.arange(states - 1, whole - 1, -_THINNING)[::-1]].astype(np.int64)
        counts = np.diff(kept, prepend=-1).astype(np.float32)
        parts = runtime.hear.run(None, {"features": features, "kept": kept, "counts": counts})
        return Sound(dict(zip(runtime.spec.memory("sound"), parts, strict=True)), len(samples))

    def languages(self, sound: Sound, part: slice | None = None) -> dict[str, float]:
        """The chance of each language, by its code, in the sound or in a part of its samples."""
        spec, memory = self._runtime.spec, sound.memory
        if not spec.languages:
            return {"en": 1.0}
        if part:
            # With no padding to look at, the decoder names a language almost at random.
            padding = slice(sound.length // _FRAME, memory["sound_keys_0"].shape[1])
            states = np.r_[part.start // _FRAME : part.stop // _FRAME, padding]
            memory = {n: m[:, states] if "keys" in n else m[..., states] for n, m in memory.items()}
        logits, _ = Reader(self._runtime.step, spec, memory).read([spec.start], [()], [0])
        chances = np.exp(log_softmax(logits[0, list(spec.languages.values())]))
        return dict(zip(spec.languages, chances.tolist(), strict=True))

    def words(self, sound: Sound, language: str, prompt: str = "") -> list[TimedWord]:
        """What is said, as if `prompt` had been said just before."""
        spec, tokenizer, *_, step = self._runtime
        opening = [spec.start, *([spec.languages[language]] if spec.task else []), *spec.task]
        if prompt:
            tokens = tokenizer.encode(f" {prompt}", add_special_tokens=False).ids
            plain = [token for token in tokens if token < spec.end]
            opening = [spec.previous, *plain[:_PROMPT_TOKENS], *opening]
        limit = 8 + _TOKENS_A_SECOND * sound.length // RATE
        beam = search(Reader(step, spec, sound.memory), spec, [*opening, spec.untimed], limit)
        times = (starts(beam.looks, sound.length // _FRAME) * _FRAME).tolist()
        pieces = [tokenizer.decode([token]) for token in beam.tokens[:-1]]
        firsts = [n for n, piece in enumerate(pieces) if n == 0 or piece[:1].isspace()]
        words = []
        for first, stop in pairwise([*firsts, len(pieces)]):
            text = "".join(tokenizer.decode(beam.tokens[first:stop]).replace("�", "").split())
            # The time that closing punctuation takes is the pause after the word.
            said = [n for n in range(first, stop) if pieces[n].strip(' .,;:!?…"»')] or [first]
            confidence = float(np.exp(np.mean([beam.scores[n] for n in said])))
            words.append(TimedWord(text, times[first], times[said[-1] + 1], confidence))
        return [word for word in words if word.text]

    @cached_property
    def _runtime(self) -> _Runtime:
        from tokenizers import Tokenizer

        folder = cached_model(self.model, self.fingerprint, self._export)
        return _Runtime(
            WhisperSpec(**json.loads((folder / "spec.json").read_text("utf-8"))),
            Tokenizer.from_file(str(folder / "tokenizer.json")),
            np.load(folder / "filters.npy"),
            open_session(folder / "hear.onnx"),
            open_session(folder / "step.onnx"),
        )

    def _export(self, folder: Path) -> None:
        from kairos_kg.encoders.pretrained import model_config

        model_config(self.model, "whisper")
        announce(f"Preparing {self.model}. This happens once.")
        from kairos_kg.encoders.whisper_export import export_whisper

        export_whisper(self.model, folder)
