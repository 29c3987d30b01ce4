"""Natural language inference by a cross-encoder, exported once and run by ONNX Runtime."""

import os
import struct
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from kairos_kg.encoders.cache import cached_model, model_fingerprint
from kairos_kg.encoders.runtime import open_text_model, thread_count
from kairos_kg.encoders.vectors import VectorCache
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.progress import announce, progress

DEFAULT_MODEL = "cross-encoder/nli-deberta-v3-small"
MAX_TOKENS = 160
_ROW = struct.Struct("<2f")
Pair = tuple[str, str]


class Odds(NamedTuple):
    """The probabilities that a premise entails a hypothesis, and that it contradicts it."""

    entails: float
    contradicts: float


class Entailment:
    """The model is loaded only when a pair is not in the cache."""

    def __init__(self, model: str | None = None) -> None:
        self.model = model or os.environ.get("KAIROS_NLI_MODEL") or DEFAULT_MODEL
        self.fingerprint = fingerprint("entailment", model_fingerprint(self.model), MAX_TOKENS)

    def judge(self, pairs: Sequence[Pair], cache: VectorCache | None = None) -> dict[Pair, Odds]:
        """For each premise and hypothesis. An answer never depends on the other pairs."""
        keys = {pair: fingerprint(self.fingerprint, *pair) for pair in pairs}
        known = cache.get(keys.values()) if cache else {}
        if missing := [pair for pair, key in keys.items() if key not in known]:
            tokenizer, session = self._runtime
            with ThreadPoolExecutor(thread_count()) as pool:
                calls = [pool.submit(_odds, session, tokenizer.encode(*each)) for each in missing]
                rows = [call.result() for call in progress(calls, "Comparing", "claims")]
            known |= (fresh := dict(zip(map(keys.__getitem__, missing), rows, strict=True)))
            if cache:
                cache.put(fresh)
        return {pair: Odds(*_ROW.unpack(known[key])) for pair, key in keys.items()}

    @cached_property
    def _runtime(self) -> tuple[Any, Any]:
        return open_text_model(cached_model(self.model, self.fingerprint, self._export), MAX_TOKENS)

    def _export(self, folder: Path) -> None:
        announce(f"Preparing {self.model}. This happens once.")
        from kairos_kg.encoders.entailment_export import export_entailment_model

        export_entailment_model(self.model, folder)


def _odds(session: Any, encoded: Any) -> bytes:
    tokens = np.array([encoded.ids, encoded.type_ids], np.int64)
    return _ROW.pack(*session.run(None, {"tokens": tokens})[0])
