"""Finds the texts that are copies, cuts or light edits of one story, in near linear time.

A text is its set of four-word runs. Two texts are copies if most of the shorter one's runs are in
the longer. Only texts that share one of their smallest hashes are compared, and only a few of them.
"""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from zlib import crc32

# Changing one word in ten keeps about two thirds of the runs. Independent reports that quote the
# same statement share under a third.
SHARED = 0.5
_RUN = 4
_SKETCH = 24
_COMPARED = 4
# A hash that this many stories share is boilerplate, and is not worth a longer list.
_CROWDED = 16
# A text this much shorter than another is a quotation from it, and no copy.
_LONGEST_RATIO = 6
_WORD = re.compile(r"\w+")


def originals(texts: Sequence[str]) -> list[int]:
    """For each text, the position of the first text of its story: its own, if it is no copy.

    >>> story = "The dam at Orlo burst on Monday and flooded three villages, the mayor said."
    >>> originals([story, "Rain is forecast for the valley.", f"ORLO (Wire) - {story}"])
    [0, 1, 0]
    """
    if len(texts) < 2:
        return list(range(len(texts)))
    runs = list(map(runs_of, texts))
    first = list(range(len(texts)))
    holders: dict[int, list[int]] = defaultdict(list)

    def story(position: int) -> int:
        while first[position] != position:
            first[position] = first[first[position]]
            position = first[position]
        return position

    for position, own in enumerate(runs):
        sketch = heapq.nsmallest(_SKETCH, own)
        near = Counter(other for value in sketch for other in holders[value])
        for other, _ in near.most_common(_COMPARED):
            if story(other) != story(position) and is_copy(own, runs[other]):
                earlier, later = sorted((story(other), story(position)))
                first[later] = earlier
        for listed in map(holders.__getitem__, sketch):
            if len(listed) < _CROWDED and story(position) not in map(story, listed):
                listed.append(position)
    return list(map(story, range(len(texts))))


def runs_of(text: str) -> frozenset[int]:
    words = _WORD.findall(text.casefold())
    starts = range(max(len(words) - _RUN + 1, bool(words)))
    return frozenset(crc32(" ".join(words[start : start + _RUN]).encode()) for start in starts)


def is_copy(one: frozenset[int], other: frozenset[int]) -> bool:
    shorter, longer = sorted((len(one), len(other)))
    return longer <= _LONGEST_RATIO * shorter and len(one & other) >= SHARED * shorter
