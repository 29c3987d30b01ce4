"""The tagger, one encoder with several heads: exported once, and run by ONNX Runtime."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file

from kairos_kg.encoders.cache import cached_model, model_fingerprint
from kairos_kg.encoders.runtime import open_session
from kairos_kg.encoders.tagger_input import Floats, Integers, Window, Windower
from kairos_kg.encoders.tagger_spec import TaggerSpec
from kairos_kg.model.errors import ModelError
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.progress import announce

PairHead = Literal["links", "attachments", "antecedents"]


def tagger_fingerprint(weights: Path, encoder: str | None) -> str:
    """Changes with the weights, the base encoder's folder, or the code that exports them."""
    code = (path.read_bytes() for path in sorted(Path(__file__).parent.glob("tagger_*.py")))
    try:
        return fingerprint(weights.read_bytes(), encoder and model_fingerprint(encoder), *code)
    except OSError as error:
        raise ModelError(f"{weights}: cannot read the tagger: {error.strerror}.") from error


def read_spec(weights: Path) -> TaggerSpec:
    """What a weight file was trained on and for."""
    try:
        with safe_open(weights, "numpy") as tensors:
            return TaggerSpec.from_bytes(tensors.get_tensor("spec").tobytes())
    except SafetensorError as error:
        raise ModelError(
            f"{weights}: not a tagger's weights ({error}). `python -m training.tagger` makes them."
        ) from error


def probe_path(weights: Path) -> Path:
    """Where `python -m training.properties` puts the proto-role probe for these weights."""
    return weights.with_suffix(".probe.safetensors")


class Tagger:
    """`encoder` is a folder, or another name, for the base model that the weights were trained on.

    int8 results depend on all that is in a call, so callers fix each call by one document.
    """

    def __init__(self, weights: Path, encoder: str | None = None) -> None:
        from tokenizers import Tokenizer

        key = tagger_fingerprint(weights, encoder)
        self.spec = read_spec(weights)
        self._weights, self._encoder = weights, encoder or self.spec.encoder
        folder = cached_model(self._encoder, key, self._export)
        self.windower = Windower(Tokenizer.from_file(str(folder / "tokenizer.json")))
        # The small heads round differently when their work is split, so they get one thread.
        self._sessions = {
            path.stem: open_session(path, threads=None if path.stem == "reader" else 1)
            for path in folder.glob("*.onnx")
        }
        with np.load(folder / "matrices.npz") as matrices:
            self._matrices: dict[str, Floats] = dict(matrices)
        self.width: int = self._matrices["sense.weight"].shape[1]

    def read(self, window: Window) -> tuple[Floats, Floats, Floats]:
        """For each word: its state, its scores in `spec.words`, and its scores in each pointer."""
        states, scores, pointers = self._sessions["reader"].run(None, window.inputs)
        return states, scores, pointers

    def roles(self, states: Floats, predicates: Integers, rows: Integers) -> Floats:
        """For each predicate, and each word in its row, a score for each of `spec.roles`."""
        inputs = {"states": states, "predicates": predicates, "rows": rows}
        return np.asarray(self._sessions["roles"].run(None, inputs)[0])

    def pairs(
        self, head: PairHead, vectors: Floats, left: Integers, right: Integers, features: Integers
    ) -> Floats:
        """Scores for one or more pairs of rows of `vectors`."""
        inputs = {"vectors": vectors, "left": left, "right": right, "features": features}
        return np.asarray(self._sessions[head].run(None, inputs)[0])

    def sense_scores(self, state: Floats, candidates: Sequence[int]) -> Floats:
        """How well each of these rolesets fits a word."""
        rolesets = self._matrices["rolesets.weight"][candidates]
        return rolesets @ self._linear("sense", state) + self._matrices["roleset_prior"][candidates]

    def signature(self, state: Floats) -> bytes:
        """An int8 vector that points the same way for mentions of one event."""
        vector = self._linear("signature", state)
        return bytes(np.rint(vector * 127 / np.abs(vector).max()).astype(np.int8).tobytes())

    @property
    def mark(self) -> Floats:
        """A few of the weights, which tell this tagger from any other."""
        return self._matrices["signature.bias"]

    @cached_property
    def probe(self) -> Floats | None:
        """Weights from this tagger's states to the proto-role properties, if any were fitted."""
        if not (path := probe_path(self._weights)).exists():
            return None
        tensors = load_file(path)
        if not np.array_equal(tensors["mark"], self.mark):
            raise ModelError(
                f"{path}: was fitted to another tagger. Delete it, or fit it again with "
                f"`python -m training.properties {self._weights}`."
            )
        return tensors["weights"].astype(np.float32)

    @cached_property
    def role_transitions(self) -> Floats:
        """0 where the column's tag may follow the row's, and minus infinity elsewhere."""
        tags = self.spec.roles
        allowed = [[tag[0] != "I" or tag[1:] == last[1:] for tag in tags] for last in tags]
        return np.where(allowed, 0, -np.inf).astype(np.float32)

    def _linear(self, name: str, state: Floats) -> Floats:
        return self._matrices[f"{name}.weight"] @ state + self._matrices[f"{name}.bias"]

    def _export(self, folder: Path) -> None:
        announce(f"Preparing the tagger on {self._encoder}. This happens once.")
        from kairos_kg.encoders.tagger_export import export_tagger

        export_tagger(self._weights, self._encoder, folder)
