"""Machine translation into English by a Marian model, such as Helsinki-NLP's opus-mt."""

import os
import time
from importlib.util import find_spec
from typing import Any

from kairos_kg.encoders.cache import model_fingerprint
from kairos_kg.model.errors import ModelError
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.progress import announce

_BEAMS = 4
_RETRY_SECONDS = 120  # so that a missing model is sought once for a folder, not once a file


class Translator:
    """`model` (or $KAIROS_TRANSLATOR_ES, and so on) is a hub name or a folder."""

    def __init__(self, language: str, model: str | None = None) -> None:
        self._setting = f"KAIROS_TRANSLATOR_{language.upper()}"
        self.model = model or os.environ.get(self._setting) or f"Helsinki-NLP/opus-mt-{language}-en"
        self.fingerprint = fingerprint("translation", model_fingerprint(self.model), _BEAMS)
        self._loaded: tuple[Any, Any] | None = None
        self._failure, self._retry_at = "", 0.0

    def translate(self, sentence: str) -> str:
        """Empty if the sentence is longer than the model takes, or the model never comes to an end.

        Padding changes the last digits of a score, so each call sees one sentence.
        """
        tokenizer, network = self._runtime()
        from kairos_kg.encoders.export import quietly

        positions = network.config.max_position_embeddings
        with quietly():
            given = tokenizer(sentence, return_tensors="pt", split_special_tokens=True)
            if (length := given["input_ids"].shape[1]) > positions:
                return ""
            limit = min(2 * length + 10, positions)
            (ids,) = network.generate(**given, num_beams=_BEAMS, do_sample=False, max_length=limit)
        if len(ids) >= limit:
            return ""
        english = tokenizer.decode(ids, skip_special_tokens=True, use_source_tokenizer=False)
        return " ".join(english.split())

    def _runtime(self) -> tuple[Any, Any]:
        if self._loaded is None and (not self._failure or time.monotonic() > self._retry_at):
            try:
                self._loaded = _load(self.model)
            except OSError as error:
                self._failure = str(error).strip().splitlines()[0]
                self._retry_at = time.monotonic() + _RETRY_SECONDS
        if self._loaded is None:
            raise ModelError(
                f'cannot load the translation model "{self.model}": {self._failure.rstrip(".")}. '
                f"${self._setting} names a Marian model on Hugging Face, or a folder with one."
            )
        return self._loaded


def _load(name: str) -> tuple[Any, Any]:
    from kairos_kg.encoders.pretrained import model_config, pretrained

    if not find_spec("sentencepiece"):
        raise OSError("it needs an extra: pip install 'kairos-kg[translation]'")
    model_config(name, "marian")
    announce(f"Loading {name}.")
    from transformers import MarianMTModel, MarianTokenizer

    from kairos_kg.encoders.export import quietly

    with quietly():
        try:
            tokenizer = MarianTokenizer.from_pretrained(name)
        # A missing file reaches the constructor as None, and SentencePiece raises RuntimeError.
        except (AssertionError, KeyError, RuntimeError, TypeError, ValueError) as error:
            raise OSError(
                "its source.spm, target.spm or vocab.json is missing or damaged"
            ) from error
        return tokenizer, pretrained(MarianMTModel, name).eval()
