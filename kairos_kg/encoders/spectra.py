"""Short-time spectra of 16 kHz sound, 25 ms long and 10 ms apart, as the audio models take them."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

RATE = 16_000
FRAME, HOP = 400, 160
Samples = NDArray[np.float32]
Matrix = NDArray[np.float32]


def frames(samples: Samples, length: int = FRAME) -> Matrix:
    return sliding_window_view(samples, length)[::HOP]


def power(windowed: Matrix, size: int) -> Matrix:
    spectrum = np.fft.rfft(windowed, size)
    return np.asarray(spectrum.real**2 + spectrum.imag**2, np.float32)


def whisper_features(samples: Samples, filters: Matrix, length: int) -> Matrix:
    """Log-mel bands by time, of the samples padded with silence to `length`."""
    padded = np.pad(np.pad(samples, (0, length - len(samples))), FRAME // 2, "reflect")
    window = np.hanning(FRAME + 1)[:-1].astype(np.float32)
    bands = np.log10(np.maximum(power(frames(padded)[:-1] * window, FRAME) @ filters, 1e-10))
    return np.ascontiguousarray((np.maximum(bands, bands.max() - 8).T + 4) / 4, np.float32)


def kaldi_features(samples: Samples, filters: Matrix) -> Matrix:
    """Time by log-mel bands, as Kaldi's `fbank` gives them with a Hann window."""
    centred = frames(samples) - frames(samples).mean(axis=1, keepdims=True)
    emphasised = centred - 0.97 * np.concatenate([centred[:, :1], centred[:, :-1]], axis=1)
    bands = power(emphasised * np.hanning(FRAME).astype(np.float32), 512) @ filters
    return np.asarray(np.log(np.maximum(bands, np.finfo(np.float32).eps)), np.float32)


def kaldi_filters(count: int, low: float = 20, high: float = RATE / 2) -> Matrix:
    """Frequencies by bands: triangles that are evenly spaced on the mel scale."""
    edges, step = np.linspace(np.log1p(low / 700), np.log1p(high / 700), count + 2, retstep=True)
    mels = np.log1p(np.fft.rfftfreq(512, 1 / RATE) / 700)
    return np.asarray(np.maximum(0, 1 - np.abs(mels[:, None] - edges[1:-1]) / step), np.float32)
