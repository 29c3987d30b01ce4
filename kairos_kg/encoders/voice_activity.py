"""Silero's voice activity detector, from the file in its makers' package."""

from functools import cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from kairos_kg.encoders.runtime import open_session
from kairos_kg.encoders.spectra import Samples
from kairos_kg.model.fingerprints import package_folder

STEP = 512
_CONTEXT = 64


class VoiceActivity:
    """Follows one recording from its start."""

    def __init__(self) -> None:
        self._before = np.zeros(_CONTEXT, np.float32)
        self._state = dict.fromkeys("hc", np.zeros((1, 1, 128), np.float32))

    def chances(self, samples: Samples) -> NDArray[np.float32]:
        """The chance of speech in each next `STEP` samples. Their number is a multiple of it."""
        steps = sliding_window_view(np.concatenate([self._before, samples]), _CONTEXT + STEP)
        given = {"input": np.ascontiguousarray(steps[::STEP]), **self._state}
        chances, self._state["h"], self._state["c"] = _session().run(None, given)
        self._before = samples[-_CONTEXT:]
        return np.asarray(chances, np.float32)


@cache
def _session() -> Any:
    # Importing the package would import torch.
    return open_session(package_folder("silero_vad") / "data/silero_vad_16k_sequence.onnx", 1)
