"""Gives each new document a case: one that the index knows, or a new one.

The new documents are clustered among themselves by average linkage. Each cluster then joins the
known case that it is most like, among those of its nearest neighbours. Known cases never merge or
split, so a name that an analyst has used keeps its meaning.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from kairos_kg.corpus.gists import Gist, same_incident
from kairos_kg.corpus.index import Index, Member
from kairos_kg.fusion.words import rarity
from kairos_kg.model.evidence import Document
from kairos_kg.model.stems import stem

# The documents that are clustered at once. Their pairs are all scored.
CHUNK = 2000
_NEIGHBOURS = 8
_COPY_CANDIDATES = 3
_RIVAL_CASES = 5
_SAMPLE = 16
_TITLE_WORDS = 4


@dataclass(frozen=True)
class Newcomer:
    """`name` is the one that its case gets if it founds one."""

    content: str
    gist: Gist
    name: str


@dataclass(frozen=True)
class Thresholds:
    """The mean probability at which two clusters merge, and at which one joins a known case."""

    merge: float = 0.4
    join: float = 0.4


def case_name(english: Document, content: str) -> str:
    """The first telling words of the headline, and enough of the hash to be unique.

    >>> case_name(Document(name="1", text="The dam at Orlo burst, flooding towns"), "3fa9c2e1d0")
    'dam-orlo-burst-flooding-3fa9c2e1'
    """
    opening = re.sub(r"http.*|www\S*", "", (english.title or english.text)[:600].lower())
    words = re.findall(r"\b[^\W\d_]{3,20}\b", opening)
    telling = [word for word in words if rarity(stem(word)) > 1.5]
    return "-".join([*telling[:_TITLE_WORDS], content[:8]])


def admit(
    index: Index, content: str, gist: Gist, case: str
) -> tuple[int, Member | None, list[str]]:
    """Add a document. Returns its number, the one it copies, and its neighbours' cases."""
    near = index.nearest(gist, _NEIGHBOURS)
    copied = next((each for each in near[:_COPY_CANDIDATES] if gist.is_copy_of(each.gist)), None)
    if copied and case not in ("", copied.case):
        copied = None
    number = index.add(content, gist, copied.case if copied else case, is_copy=copied is not None)
    return number, copied, [each.case for each in near if each.case]


def assign_cases(
    index: Index, newcomers: Iterable[Newcomer], thresholds: Thresholds | None = None
) -> None:
    """At most `CHUNK` documents that the index does not know. A copy follows its original."""
    thresholds = thresholds or Thresholds()
    originals: list[tuple[int, Newcomer, list[str]]] = []
    copies = defaultdict(list)
    for each in newcomers:
        number, copied, cases = admit(index, each.content, each.gist, "")
        if copied:
            copies[copied.number].append(number)
        else:
            originals.append((number, each, cases))
    for positions in _clusters([each.gist for _, each, _ in originals], thresholds.merge):
        numbers, members, cases = zip(*map(originals.__getitem__, positions), strict=True)
        rivals = Counter(case for own in cases for case in own).most_common(_RIVAL_CASES)
        gists = [each.gist for each in members[:: -(-len(members) // _SAMPLE)]]
        known = _best_case(index, gists, [case for case, _ in rivals], thresholds.join)
        for number in (each for own in numbers for each in (own, *copies[own])):
            index.assign(number, known or members[0].name)
    index.checkpoint()


def _clusters(gists: Sequence[Gist], threshold: float) -> list[list[int]]:
    if len(gists) < 2:
        return [[0]] * len(gists)
    tree = linkage(squareform(1 - same_incident(gists, gists), checks=False), "average")
    found = defaultdict(list)
    for position, cluster in enumerate(fcluster(tree, 1 - threshold, "distance")):
        found[cluster].append(position)
    return list(found.values())


def _best_case(
    index: Index, gists: Sequence[Gist], cases: Sequence[str], threshold: float
) -> str | None:
    if not cases:
        return None
    samples = [index.members(case, _SAMPLE) for case in cases]
    alike = same_incident(gists, [gist for sample in samples for gist in sample]).mean(0)
    means = [part.mean() for part in np.split(alike, np.cumsum(list(map(len, samples)))[:-1])]
    return cases[int(np.argmax(means))] if max(means) >= threshold else None
