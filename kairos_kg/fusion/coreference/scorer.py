"""The fitted probability that two mentions corefer. `python -m training.fusion` rebuilds it."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from kairos_kg.encoders.sentences import Vectors
from kairos_kg.fusion.coreference.features import Profiles, Rows, cosines, pair_features

SCORER_FILE = Path(__file__).with_name("scorer.json")
# Pairs whose triggers are less alike than this, in word and in signature, are not worth scoring.
_ALIKE_WORDS = 0.33
_ALIKE_SIGNATURES = 0.5
_SYNONYMS = 0.6


@dataclass(frozen=True)
class Scorer:
    """One hidden layer over the pair's features, then a blend with the extractor's signatures.

    They are fitted apart, because signatures look too good on what the extractor was trained on.
    Clusters merge while the mean probability of their pairs is above `threshold`.
    """

    hidden: Vectors
    hidden_bias: Vectors
    output: Vectors
    output_bias: Vectors
    blend: Vectors
    threshold: Vectors

    def odds(self, features: Vectors) -> Vectors:
        layer = np.maximum(features @ self.hidden + self.hidden_bias, 0)
        return np.asarray(layer @ self.output + self.output_bias)

    def chances(self, known: Profiles, pool: Rows) -> Vectors:
        """A symmetric matrix over the pool."""
        signatures = cosines(known.signatures, pool)
        one, other = candidate_pairs(known, pool)
        odds = self.odds(pair_features(known, pool, one, other))
        signed = np.count_nonzero(known.signatures[pool], axis=1) > 0
        signer = known.signer[pool]
        blended = blend_features(odds, signatures[one, other]) @ self.blend
        odds = np.where(signed[one] & signed[other] & (signer[one] == signer[other]), blended, odds)
        found = 0.5 + 0.5 * np.tanh(odds / 2)
        # An event lost inside another costs an analyst more than one that is listed twice.
        found = np.where(_word_likeness(known, pool)[one, other] > _SYNONYMS, found, found**3)
        chances = np.zeros((len(pool), len(pool)), np.float32)
        chances[one, other] = chances[other, one] = found
        return chances


def candidate_pairs(known: Profiles, pool: Rows) -> tuple[Rows, Rows]:
    words = _word_likeness(known, pool)
    alike = (words > _ALIKE_WORDS) | (cosines(known.signatures, pool) > _ALIKE_SIGNATURES)
    one, other = np.nonzero(np.triu(alike, 1))
    return one, other


def _word_likeness(known: Profiles, pool: Rows) -> Vectors:
    return np.maximum(cosines(known.words, pool), cosines(known.senses, pool))


def blend_features(odds: Vectors, signatures: Vectors) -> Vectors:
    return np.column_stack([odds, signatures, np.ones_like(odds)])


@cache
def shipped_scorer() -> Scorer:
    fields = json.loads(SCORER_FILE.read_text("utf-8"))
    return Scorer(**{name: np.array(values, np.float32) for name, values in fields.items()})
