"""Synthetic newsreaders for `benchmarks.speech`: espeak-ng's voices, and Piper's neural ones."""

import json
import subprocess
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download

from kairos_kg.encoders.runtime import open_session
from tests.extractors.speech.sounds import Samples, resampled, spoken
from training.corpora.tdg import read_tdg

PIPER = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
}


def news(first: int, count: int) -> list[str]:
    """Sentences of Wikinews, four from each article from the `first` on."""
    sentences = []
    for document in read_tdg("train")[first:]:
        texts = [
            " ".join(document.text[slice(*document.span(s))].split()) for s in document.sentences
        ]
        whole = [text for text in texts if 8 <= len(text.split()) <= 30 and text.endswith(".")]
        sentences += [
            text.replace(" ,", ",").replace(" .", ".").replace(" '", "'") for text in whole[:4]
        ]
    return sentences[:count]


def read_aloud(text: str, voice: str) -> Samples:
    if voice not in PIPER:
        return spoken(text, voice)
    session, config = _piper(voice)
    command = ["espeak-ng", "-q", "--ipa", "-v", config["espeak"]["voice"]]
    clauses = subprocess.run(command, input=text, text=True, capture_output=True, check=True).stdout
    known = config["phoneme_id_map"]
    sounds = ["^", *", ".join(line.strip() for line in clauses.strip().splitlines()), "."]
    ids = [n for sound in sounds if sound in known for n in known[sound] + known["_"]] + known["$"]
    given = {
        "input": np.array([ids]),
        "input_lengths": np.array([len(ids)]),
        "scales": np.array([0, 1, 0], np.float32),  # no randomness, usual speed
    }
    return resampled(session.run(None, given)[0].ravel(), config["audio"]["sample_rate"])


@cache
def _piper(voice: str) -> tuple[Any, Any]:
    model, config = (
        hf_hub_download("rhasspy/piper-voices", PIPER[voice] + e) for e in ("", ".json")
    )
    return open_session(Path(model)), json.loads(Path(config).read_text("utf-8"))
