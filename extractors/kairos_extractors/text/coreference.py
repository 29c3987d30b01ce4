"""Chains of entity mentions. Each looks back a bounded distance, so cost is linear in length."""

from collections.abc import Sequence

import numpy as np

from kairos_extractors.text.names import Names
from kairos_extractors.text.pair_features import Mentions
from kairos_extractors.text.reading import Reading

_MENTIONS_A_CALL = 128


def find_chains(reading: Reading, heads: Sequence[int]) -> list[int]:
    """A chain number for each mention, counted from 0 in the order of first mentions."""
    extents = [reading.extents[head] for head in heads]
    mentions = Mentions(reading.english, reading.places, heads, extents)
    names = Names(reading, heads)
    chains: list[int] = []
    count = 0
    for start in range(0, len(heads), _MENTIONS_A_CALL):
        block = range(start, min(start + _MENTIONS_A_CALL, len(heads)))
        antecedents = _antecedents(reading, heads, mentions, block)
        for mention in block:
            earlier = names.antecedent(mention, antecedents.get(mention), chains)
            chains.append(count if earlier is None else chains[earlier])
            count += earlier is None
    return chains


def _antecedents(
    reading: Reading, heads: Sequence[int], mentions: Mentions, block: range
) -> dict[int, int]:
    earlier, later = mentions.candidates(block)
    if not len(earlier):
        return {}
    used, rows = np.unique(np.stack([earlier, later]), return_inverse=True)
    words = [heads[mention] for mention in used]
    means = [reading.vectors(reading.extents[word]).mean(0) for word in words]
    vectors = np.concatenate([reading.vectors(words), means], 1)
    features = mentions.features(earlier, later)
    scores = reading.tagger.pairs("antecedents", vectors, rows[0], rows[1], features)[:, 0]
    rising = [pair for pair in np.argsort(scores, kind="stable") if scores[pair] > 0]
    return dict(zip(later[rising].tolist(), earlier[rising].tolist(), strict=True))
