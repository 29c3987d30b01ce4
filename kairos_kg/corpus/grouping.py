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
from scipy.cluster.hierarchy import linkage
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
# The mean probability at which two clusters merge, or one joins a known case.
_ALIKE = 0.4
# Two incidents of one kind can pass that. So clusters of this size must also be nearly as like each
# other as the looser one is like itself.
_ESTABLISHED, _COHESION = 3, 0.7


@dataclass(frozen=True)
class Newcomer:
    """`name` is the one that its case gets if it founds one."""

    content: str
    gist: Gist
    name: str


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


def assign_cases(index: Index, newcomers: Iterable[Newcomer]) -> None:
    """At most `CHUNK` documents that the index does not know. A copy follows its original."""
    originals: list[tuple[int, Newcomer, list[str]]] = []
    copies = defaultdict(list)
    for each in newcomers:
        number, copied, cases = admit(index, each.content, each.gist, "")
        if copied:
            copies[copied.number].append(number)
        else:
            originals.append((number, each, cases))
    for positions in _clusters([each.gist for _, each, _ in originals]):
        numbers, members, nearby = zip(*map(originals.__getitem__, positions), strict=True)
        rivals = Counter(case for own in nearby for case in own).most_common(_RIVAL_CASES)
        gists = [each.gist for each in members[:: -(-len(members) // _SAMPLE)]]
        known = _best_case(index, gists, [case for case, _ in rivals])
        for number in (each for own in numbers for each in (own, *copies[own])):
            index.assign(number, known or members[0].name)
    index.checkpoint()


def _clusters(gists: Sequence[Gist]) -> list[list[int]]:
    if len(gists) < 2:
        return [[0]] * len(gists)
    alike = same_incident(gists, gists)
    found = {position: [position] for position in range(len(gists))}

    def cohesion(members: list[int]) -> float:
        return float(squareform(alike[np.ix_(members, members)], checks=False).mean())

    def bar(one: list[int], other: list[int]) -> float:
        if min(len(one), len(other)) < _ESTABLISHED:
            return _ALIKE
        return max(_ALIKE, _COHESION * min(cohesion(one), cohesion(other)))

    tree = linkage(squareform(1 - alike, checks=False), "average")
    for merged, (left, right, distance, _) in enumerate(tree, len(gists)):
        one, other = found.get(int(left)), found.get(int(right))
        if one and other and 1 - distance >= bar(one, other):
            found[merged] = sorted(found.pop(int(left)) + found.pop(int(right)))
    return sorted(found.values())


def _best_case(index: Index, gists: Sequence[Gist], cases: Sequence[str]) -> str | None:
    if not cases:
        return None
    samples = [index.members(case, _SAMPLE) for case in cases]
    alike = same_incident(gists, [gist for sample in samples for gist in sample]).mean(0)
    means = [part.mean() for part in np.split(alike, np.cumsum(list(map(len, samples)))[:-1])]
    return cases[int(np.argmax(means))] if max(means) >= _ALIKE else None
