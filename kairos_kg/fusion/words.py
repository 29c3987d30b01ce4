"""Texts as bags of word stems, each weighted by how rare it is in news.

Rarity comes from a shipped table and not from the case, so adding a document never changes how
alike two others are.
"""

import json
import math
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from kairos_kg.model.stems import WORD, stem

RARITY_FILE = Path(__file__).with_name("rarity.json")
RAREST = 6.0


def name_stems(text: str) -> list[str]:
    """The stems of capitalised words, leaving out those that are common in news."""
    found = (stem(word) for word in WORD.findall(text) if word[0].isupper())
    return [each for each in found if rarity(each) > 2]


@cache
def _rarities() -> dict[str, float]:
    table = json.loads(RARITY_FILE.read_text("utf-8"))
    return {each: float(level) for level, listed in table.items() for each in listed.split()}


def rarity(word_stem: str) -> float:
    """The inverse document frequency: 0 for "the", and `RAREST` for a word never seen."""
    return _rarities().get(word_stem, RAREST)


def weighted(found: Iterable[str]) -> dict[str, float]:
    """A unit vector, by stem."""
    row = {each: rarity(each) * (1 + math.log(count)) for each, count in Counter(found).items()}
    length = math.hypot(*row.values()) or 1.0
    return {each: weight / length for each, weight in row.items()}


def bags(texts: Iterable[Iterable[str]]) -> csr_array:
    """A unit row for each list of stems, or a row of zeros for an empty one."""
    columns: dict[str, int] = {}
    weights: list[float] = []
    indices: list[int] = []
    starts = [0]
    for text in texts:
        row = weighted(text)
        weights += row.values()
        indices += [columns.setdefault(each, len(columns)) for each in row]
        starts.append(len(indices))
    shape = len(starts) - 1, max(len(columns), 1)
    return csr_array((np.array(weights, np.float32), np.array(indices, np.int64), starts), shape)
