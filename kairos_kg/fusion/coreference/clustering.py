"""Average-link clustering of event mentions, in pools of bounded size.

A small case is one pool. A large one is clustered in passes, each linear in its size: mentions
that stand near each other, then a representative of each cluster beside those with the same word,
then the largest clusters together.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import DisjointSet, fcluster, linkage
from scipy.spatial.distance import squareform

from kairos_kg.encoders.sentences import SentenceEncoder, Vectors
from kairos_kg.encoders.vectors import VectorCache
from kairos_kg.fusion.coreference.conflicts import (
    other_categories,
    other_counts,
    other_days,
    other_kinds,
    other_labels,
    other_places,
    particulars,
)
from kairos_kg.fusion.coreference.features import Rows, profiles
from kairos_kg.fusion.coreference.scorer import Scorer
from kairos_kg.fusion.coreference.wording import common_wording, retellings
from kairos_kg.fusion.sources import CaseMention, Cluster
from kairos_kg.model.evidence import LinkKind
from kairos_kg.model.typed_mentions import TypedMention
from kairos_kg.model.vocabulary import Iri

POOL = 800
# What a pair counts for in place of its probability. In a large cluster, the other pairs outvote
# one mention that the extractor dated or placed wrongly.
_OTHER_DAY = -2.0
_UNLIKE = -0.5
_NEVER = -1e7
Pair = tuple[int, int]


@dataclass(frozen=True)
class Rulings:
    """An analyst's word on pairs of mentions, by IRI: one event, or never one event."""

    together: Collection[tuple[Iri, Iri]] = ()
    apart: Collection[tuple[Iri, Iri]] = ()


def cluster_mentions(
    mentions: Sequence[CaseMention],
    background: Collection[CaseMention],
    rulings: Rulings,
    scorer: Scorer,
    encoder: SentenceEncoder,
    cache: VectorCache,
    typed: Mapping[Iri, TypedMention] | None = None,
) -> list[Cluster]:
    """Every mention in one cluster. Clusters, and the mentions in each, keep the given order.

    Their types, if given, help to compare mentions across languages.
    """
    if not mentions:
        return []
    known = profiles(mentions, encoder, cache, common_wording(mentions, typed) if typed else {})
    retold = retellings(mentions, typed) if typed else None
    facts = particulars(mentions, background)
    row = {mention.iri: number for number, mention in enumerate(mentions)}
    together, apart = (
        [(row[one], row[other]) for one, other in sorted(pairs) if one in row and other in row]
        for pairs in (rulings.together, rulings.apart)
    )
    annotated = [pair for pair in _annotated(mentions, row) if not {pair, pair[::-1]} & {*apart}]

    def affinities(pool: Rows) -> Vectors:
        found = scorer.chances(known, pool)
        if retold:
            found = np.maximum(found, retold.chances(pool))
        for unlike in (other_kinds, other_labels, other_places, other_counts, other_categories):
            found[unlike(facts, pool)] = _UNLIKE
        found[other_days(facts, pool)] = _OTHER_DAY
        return found

    def one_pass(groups: list[list[int]]) -> list[list[int]]:
        pools = (groups[start : start + POOL] for start in range(0, len(groups), POOL))
        return [
            g for pool in pools for g in _merged(pool, affinities, apart, float(scorer.threshold))
        ]

    groups = _ruled(len(mentions), [*together, *annotated])
    small = len(groups) <= POOL
    groups = one_pass(groups)
    if not small:
        groups = one_pass(sorted(groups, key=lambda g: (mentions[g[0]].sense_word, g[0])))
        groups.sort(key=lambda group: (-len(group), group[0]))
        groups[:POOL] = one_pass(groups[:POOL])
    return [tuple(mentions[n] for n in group) for group in sorted(map(sorted, groups))]


def _annotated(mentions: Sequence[CaseMention], row: dict[Iri, int]) -> Iterable[Pair]:
    """The pairs that an annotation declares to be one event. Only a model gives signatures."""
    for source in dict.fromkeys(mention.source for mention in mentions):
        for link in source.evidence.links:
            one, other = source.mention_at[link.source], source.mention_at[link.target]
            if link.kind is LinkKind.SAME and not one.event.signature:
                yield row[one.iri], row[other.iri]


def _ruled(count: int, together: Iterable[Pair]) -> list[list[int]]:
    sets = DisjointSet(range(count))
    for one, other in together:
        sets.merge(one, other)
    return sorted(map(sorted, sets.subsets()))


def _merged(
    groups: list[list[int]],
    affinities: Callable[[Rows], Vectors],
    apart: Sequence[Pair],
    threshold: float,
) -> list[list[int]]:
    """Join groups by their first members. The most central member of each result comes first."""
    if len(groups) < 2:
        return groups
    scores = affinities(np.array([group[0] for group in groups])).astype(np.float64)
    place = {member: number for number, group in enumerate(groups) for member in group}
    for one, other in apart:
        if one in place and other in place:
            scores[place[one], place[other]] = scores[place[other], place[one]] = _NEVER
    np.fill_diagonal(scores, 1)
    tree = linkage(squareform(1 - scores, checks=False), "average")
    joined = defaultdict(list)
    for number, label in enumerate(fcluster(tree, 1 - threshold, "distance").tolist()):
        joined[label].append(number)
    merged = []
    for numbers in joined.values():
        if len(numbers) > 2:
            centrality = scores[np.ix_(numbers, numbers)].sum(1)
            numbers.insert(0, numbers.pop(int(centrality.argmax())))
        merged.append([member for number in numbers for member in groups[number]])
    return merged
