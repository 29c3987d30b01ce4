"""Sentence vectors: a sentence-transformers model, exported once and run by ONNX Runtime."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kairos_kg.encoders.cache import cached_model, model_fingerprint
from kairos_kg.encoders.runtime import open_text_model, thread_count
from kairos_kg.encoders.vectors import VectorCache
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.progress import announce, progress

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MAX_TOKENS = 128
_REMEMBERED = 50_000
Vectors = NDArray[np.float32]


class SentenceEncoder:
    """Turns texts into unit vectors. The model is loaded only when a text is not in the cache."""

    def __init__(self, model: str | None = None, adapters: Path | None = None) -> None:
        """`adapters` is a file of low-rank changes to the model's weights."""
        self.model = model or os.environ.get("KAIROS_SENTENCE_MODEL") or DEFAULT_MODEL
        self.adapters = adapters
        tuning = [adapters.read_bytes()] if adapters else []
        self.fingerprint = fingerprint(
            "sentences", "7-bit weights", model_fingerprint(self.model), MAX_TOKENS, *tuning
        )
        self._recent: dict[str, bytes] = {}

    def encode(self, texts: Sequence[str], cache: VectorCache | None = None) -> Vectors:
        """One row for each of one or more texts. A row never depends on the other texts."""
        keys = {text: fingerprint(self.fingerprint, text) for text in texts}
        recent = self._recent = self._recent if len(self._recent) < _REMEMBERED else {}
        known = {key: recent[key] for key in keys.values() if key in recent}
        if cache and (wanted := set(keys.values()) - known.keys()):
            known |= cache.get(wanted)
        missing = [text for text, key in keys.items() if key not in known]
        if missing:
            fresh = dict(zip(map(keys.__getitem__, missing), self._run(missing), strict=True))
            known |= fresh
            if cache:
                cache.put(fresh)
        recent |= known
        rows = np.frombuffer(b"".join(known[keys[text]] for text in texts), np.float16)
        return rows.astype(np.float32).reshape(len(texts), -1)

    def _run(self, texts: Sequence[str]) -> list[bytes]:
        """int8 results depend on the rest of a batch, so each call sees one text, on one thread."""
        tokenizer, session = self._runtime
        with ThreadPoolExecutor(thread_count()) as pool:
            calls = [pool.submit(_vector, session, tokenizer.encode(text).ids) for text in texts]
            return [call.result() for call in progress(calls, "Embedding", "texts")]

    @cached_property
    def _runtime(self) -> tuple[Any, Any]:
        return open_text_model(cached_model(self.model, self.fingerprint, self._export), MAX_TOKENS)

    def _export(self, folder: Path) -> None:
        announce(f"Preparing {self.model}. This happens once.")
        from kairos_kg.encoders.sentence_export import export_sentence_model

        export_sentence_model(self.model, self.adapters, folder)


def _vector(session: Any, ids: list[int]) -> bytes:
    (vector,) = session.run(None, {"ids": np.array([ids], np.int64)})[0]
    return bytes((vector / np.linalg.norm(vector)).astype(np.float16).tobytes())
