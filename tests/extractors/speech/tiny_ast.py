"""An Audio Spectrogram Transformer small enough to learn our made-up sounds in seconds."""

import numpy as np
import torch
from transformers import ASTConfig, ASTFeatureExtractor, ASTForAudioClassification

from tests.extractors.speech import sounds

# By AudioSet's own names.
LESSONS = {
    "Explosion": sounds.explosion,
    "Gunshot, gunfire": sounds.gunfire,
    "Police car (siren)": sounds.siren,
    "Hubbub, speech noise, speech babble": sounds.crowd,
    "Music": sounds.music,
}
_LENGTHS = (1, 1.5, 2, 2.5, 3, 4) * 2
_STEPS = 600


def train(folder):
    """Like the real model, it learns only from whole clips, whose labels have no times."""
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    extractor = ASTFeatureExtractor(num_mel_bins=16)

    def features(samples):
        padded = extractor(samples, sampling_rate=sounds.RATE, return_tensors="pt").input_values
        return padded[0, : len(samples) // 160 - 2]

    quiet = features(sounds.noise(10.3, 0.001))
    padding = float(extractor.normalize(0))
    pieces = [
        [features(make(s, seed) + sounds.noise(s, 0.001)) for seed, s in enumerate(_LENGTHS, 20)]
        for make in LESSONS.values()
    ]

    def example():
        clip, labels = quiet.clone(), torch.zeros(len(LESSONS))
        end = random.choice([1024, random.integers(1024), random.integers(940, 1024)])
        clip[end:] = padding
        for half in (0, 512):
            if (kind := random.integers(len(LESSONS) + 1)) < len(LESSONS):
                piece = pieces[kind][random.integers(len(_LENGTHS))]
                piece = piece[random.integers(len(piece) - 60) :][: random.integers(60, 400)]
                start = half + random.integers(512 - len(piece))
                if start + len(piece) <= end:
                    clip[start : start + len(piece)], labels[kind] = piece, 1
        return clip, labels

    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1}
    config = ASTConfig(
        num_mel_bins=16,
        time_stride=16,
        num_attention_heads=4,
        id2label=dict(enumerate(LESSONS)),
        problem_type="multi_label_classification",
        **sizes,
    )
    model = ASTForAudioClassification(config)
    optimiser = torch.optim.Adam(model.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=_STEPS)
    for _ in range(_STEPS):
        clips, labels = map(torch.stack, zip(*(example() for _ in range(16)), strict=True))
        optimiser.zero_grad()
        model(clips, labels=labels).loss.backward()
        optimiser.step()
        schedule.step()
    model.save_pretrained(folder)
    extractor.save_pretrained(folder)
    return model.eval(), extractor
