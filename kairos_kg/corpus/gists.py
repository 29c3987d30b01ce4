"""What is kept of a document to tell which incident it reports. None of it is text."""

import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from kairos_kg.encoders.sentences import Vectors
from kairos_kg.fusion.words import name_stems, weighted
from kairos_kg.model.duplicates import is_copy, runs_of
from kairos_kg.model.evidence import Document
from kairos_kg.model.stems import stems

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
SIGNALS = ("opening", "words", "names", "numbers")
FOLDED = 256
_OPENING = 600
_BODY = 5000
_COLUMNS = 1 << 20
_BAG = np.dtype([("column", np.int32), ("weight", np.float16)])
# No corpus at hand has both dates and incidents, so these are not fitted: reports a fortnight
# apart have half the odds of being on one incident, and reports a year apart a twenty-seventh.
_FORTNIGHT = 14
_PER_LOG_GAP = -1.0
# Bulletins on different incidents may share most of their wording, but not their names and dates.
_SAME_NAMES = 0.7
_SAME_DAYS = 7
_FEWEST_RUNS = 2

Bag = NDArray[np.void]


@dataclass(frozen=True, eq=False)
class Gist:
    """`bags` are the hashed words, names and numbers, and `runs` the hashed runs of words."""

    day: float
    opening: Vectors
    bags: tuple[Bag, Bag, Bag]
    runs: NDArray[np.uint32]

    @classmethod
    def of(cls, english: Document, opening: Vectors) -> "Gist":
        body = english.text[:_BODY]
        words = stems(body)
        numbers = [each for each in words if each[:1].isdigit()]
        return cls(
            english.date.toordinal() if english.date else np.nan,
            opening,
            (_bag(words), _bag(name_stems(body)), _bag(numbers)),
            np.array(sorted(runs_of(body)), np.uint32),
        )

    @classmethod
    def unpacked(cls, data: bytes) -> "Gist":
        file = io.BytesIO(data)
        sizes = np.frombuffer(file.read(24), np.int32)
        kinds: list[Any] = [np.float64, np.float16, _BAG, _BAG, _BAG, np.uint32]
        day, opening, words, names, numbers, runs = (
            np.frombuffer(file.read(size), kind) for size, kind in zip(sizes, kinds, strict=True)
        )
        return cls(float(day[0]), opening.astype(np.float32), (words, names, numbers), runs)

    def packed(self) -> bytes:
        arrays = np.array(self.day, float), self.opening.astype(np.float16), *self.bags, self.runs
        parts = [each.tobytes() for each in arrays]
        return b"".join([np.array(list(map(len, parts)), np.int32).tobytes(), *parts])

    @property
    def point(self) -> Vectors:
        """Its place in the nearest-neighbour index: the opening, and the bags folded small."""
        folded = np.zeros(FOLDED, np.float32)
        for bag, share in zip(self.bags, (0.5, 1.0, 0.5), strict=True):
            signs = np.where(bag["column"] & FOLDED, share, -share)
            np.add.at(folded, bag["column"] % FOLDED, signs * bag["weight"])
        return np.concatenate([self.opening, folded])

    @property
    def says_enough(self) -> bool:
        """A picture with no caption is like every other."""
        return len(self.runs) >= _FEWEST_RUNS

    def is_copy_of(self, other: "Gist") -> bool:
        if not (self.says_enough and other.says_enough) or abs(self.day - other.day) > _SAME_DAYS:
            return False
        if not is_copy(frozenset(self.runs.tolist()), frozenset(other.runs.tolist())):
            return False
        fewer, more = sorted((set(g.bags[1]["column"].tolist()) for g in (self, other)), key=len)
        return len(fewer & more) >= _SAME_NAMES * len(fewer)


def opening_of(english: Document) -> str:
    return " ".join(english.text[:_OPENING].split())


def signals(rows: Sequence[Gist], columns: Sequence[Gist]) -> Iterable[Vectors]:
    """A matrix for each of `SIGNALS`."""
    yield np.stack([g.opening for g in rows]) @ np.stack([g.opening for g in columns]).T
    for kind in range(3):
        both = _matrix([each.bags[kind] for each in (*rows, *columns)])
        yield np.sqrt((both[: len(rows)] @ both[len(rows) :].T).toarray())


def same_incident(rows: Sequence[Gist], columns: Sequence[Gist]) -> Vectors:
    """For each pair, the probability that both report one incident."""
    weights = _weights()
    gaps = abs(np.array([[each.day] for each in rows]) - [each.day for each in columns])
    odds = weights["bias"] + _PER_LOG_GAP * np.log1p(np.nan_to_num(gaps) / _FORTNIGHT)
    for name, signal in zip(SIGNALS, signals(rows, columns), strict=True):
        odds += weights[name] * signal
    telling = np.outer([g.says_enough for g in rows], [g.says_enough for g in columns])
    chances: Vectors = (expit(odds) * telling).astype(np.float32)
    return chances


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS_FILE.read_text("utf-8")))


def _bag(found: Iterable[str]) -> Bag:
    pairs = ((crc32(each.encode()) % _COLUMNS, weight) for each, weight in weighted(found).items())
    return np.array(sorted(pairs), _BAG)


def _matrix(bags: Sequence[Bag]) -> csr_array:
    whole, starts = np.concatenate(bags), np.cumsum([0, *map(len, bags)])
    used, columns = np.unique(whole["column"], return_inverse=True)
    shape = len(bags), max(len(used), 1)
    return csr_array((whole["weight"].astype(np.float32), columns, starts), shape)
