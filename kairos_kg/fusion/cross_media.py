"""Joins what was seen or heard to the events that people's words tell of.

The words are clustered first and alone, so a picture never merges or parts two reported events.
A sight or a sound then joins one event of its own kind. A photograph in which no rule found an
event may join the one that it looks like, as an illustration that adds nothing to its confidence.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cache, cached_property

import pyoxigraph
from scipy.cluster.hierarchy import DisjointSet

from kairos_kg.fusion.clauses import describe
from kairos_kg.fusion.coreference.clustering import Rulings
from kairos_kg.fusion.depictions import Depiction, Likeness, beside
from kairos_kg.fusion.event_types import OCCURRENCE
from kairos_kg.fusion.sources import CaseMention, Cluster, Source
from kairos_kg.model.fingerprints import package_folder
from kairos_kg.model.parts import Modality
from kairos_kg.model.typed_mentions import TypedMention
from kairos_kg.model.vocabulary import Iri
from kairos_kg.store.types import TypeIndex

# SigLIP's cosines. A caption is about its picture unless they have nothing in common, whereas one
# sentence among another document's many must stand out. `benchmarks.vision links` measures both.
CAPTIONS = 0.05
SHOWS = 0.075
# Each costs a call of the text encoder, so a picture is compared with only so many.
_MOST_COMPARED = 16
_LINKS_BELOW = 2


@dataclass(frozen=True, eq=False)
class _Told:
    """A reported event. `real` are its mentions that say that it happened."""

    cluster: Cluster
    real: Cluster

    @cached_property
    def description(self) -> str:
        return describe(max(self.real, key=lambda m: (m.salient, not m.foreign, len(m.slots))))

    @cached_property
    def weight(self) -> tuple[int, bool, int]:
        salient = [mention for mention in self.real if mention.salient]
        return len(salient), any(mention.in_lead for mention in salient), len(self.real)

    def is_after(self, source: Source) -> bool:
        """Whether the file was made before the event, with a day's grace for time zones."""
        starts = [own for m in self.real if (own := m.event.time.earliest_start)]
        day = source.date
        return bool(day and starts and min(starts).date() - day > timedelta(1))


@dataclass(frozen=True)
class Joiner:
    """`clusters` are those of the words. `carried` verbs make no event, so nothing joins them."""

    clusters: Sequence[Cluster]
    background: Collection[CaseMention]
    carried: Collection[CaseMention]
    rulings: Rulings
    typed: Mapping[Iri, TypedMention]
    types: TypeIndex
    likeness: Likeness

    def joined(
        self, perceived: Sequence[CaseMention], pictures: Sequence[Depiction]
    ) -> list[Cluster]:
        """Every mention in one cluster. A cluster of words keeps its first mention, so its id."""
        mentions = {m.iri: m for cluster in (*self.clusters, perceived) for m in cluster}
        sets = DisjointSet(mentions)
        for first, *rest in self.clusters:
            for mention in rest:
                sets.merge(first.iri, mention.iri)
        pinned = [pair for pair in sorted(self.rulings.together) if mentions.keys() >= {*pair}]
        for pair in pinned:
            sets.merge(*pair)
        apart = defaultdict(set)
        for one, other in self.rulings.apart:
            apart[one].add(other)
            apart[other].add(one)
        ruled = {iri for pair in pinned for iri in pair}
        for mention, choices in self._choices(perceived, pictures):
            for choice in () if mention.iri in ruled else choices:
                if not any(
                    iri in sets and sets.connected(iri, choice.iri) for iri in apart[mention.iri]
                ):
                    sets.merge(choice.iri, mention.iri)
                    break
        clusters = defaultdict(list)
        for iri, mention in mentions.items():
            clusters[sets[iri]].append(mention)
        return [tuple(cluster) for cluster in clusters.values()]

    def _choices(
        self, perceived: Sequence[CaseMention], pictures: Sequence[Depiction]
    ) -> Iterator[tuple[CaseMention, list[CaseMention]]]:
        """Each mention, with one mention of each event that it may join, the best first."""
        picture_of = {m: own for own in pictures for m in (own.whole, *own.events)}
        shown: set[Depiction | None] = set()
        untold: dict[Hashable, CaseMention] = {}
        for mention in (m for m in perceived if m.event.confidence):
            told = self._of_its_kind(mention, picture := picture_of.get(mention))
            choices = [each.cluster[0] for each in told]
            # Ten shots of a fire that nobody speaks of are one fire.
            first = untold.setdefault((self._type(mention), mention.source.date), mention)
            yield mention, choices or [first]
            if told or mention.salient:
                shown.add(picture)
        for picture in (own for own in pictures if own not in shown):
            yield picture.whole, [each.cluster[0] for each in self._illustrated(picture)]

    def _of_its_kind(self, mention: CaseMention, picture: Depiction | None) -> list[_Told]:
        """Of its type or just below it. A wider type or a shared word must be borne out by the
        looks, since a wrecked aircraft and a pile-up are both accidents, and have both "crashed".
        """
        own, above = self._type(mention), self._ancestors
        kinds = {each for each in above if above[each].get(own, math.inf) <= _LINKS_BELOW}
        kinds |= _reported_as().get(own, set())
        wider = {each for each, links in above[own].items() if links == 1} - {OCCURRENCE}
        for group, bar in zip(self._candidates(mention), (CAPTIONS, SHOWS), strict=True):
            typed = [t for t in group if any(self._type(m) in kinds for m in t.real)]
            vague = [
                told
                for told in group
                if any(
                    self._type(m) in wider or m.sense_word == mention.sense_word for m in told.real
                )
            ]
            found = list(dict.fromkeys(typed + vague))[:_MOST_COMPARED]
            if picture and found != typed[:1]:
                looks = self._looks(picture, found)
                found = [each for each in looks if each in typed or looks[each] >= bar]
            if found:
                return found
        return []

    def _illustrated(self, picture: Depiction) -> list[_Told]:
        """A picture whose own words tell of an event is about that one, or about none."""
        near, far = (
            [each for each in group if each.weight[0]] for group in self._candidates(picture.whole)
        )
        looks = self._looks(picture, (near or far)[:_MOST_COMPARED])
        return [each for each, own in looks.items() if own >= (CAPTIONS if near else SHOWS)]

    def _candidates(self, mention: CaseMention) -> tuple[list[_Told], list[_Told]]:
        """The events that its caption or narration tells of, and those of the case's present."""
        own = {
            told
            for words in mention.source.told
            if (told := self._told_of.get(words)) and beside(words.event, mention.event)
        }
        near = [each for each in self._told if each in own]
        return near, [t for t in self._present if t not in own and not t.is_after(mention.source)]

    def _looks(self, picture: Depiction, events: Sequence[_Told]) -> dict[_Told, float]:
        """The most alike first."""
        cosines = self.likeness.of(picture, [each.description for each in events])
        return dict(sorted(zip(events, cosines, strict=True), key=lambda pair: -pair[1]))

    def _type(self, mention: CaseMention) -> Iri:
        return self.typed[mention.iri].qnode

    @cached_property
    def _ancestors(self) -> dict[Iri, dict[Iri, int]]:
        return self.types.ancestors(each.qnode for each in self.typed.values())

    @cached_property
    def _told(self) -> list[_Told]:
        """The most told first. What is denied, planned or generic cannot have been filmed."""
        found = []
        for cluster in self.clusters:
            real = (m for m in cluster if set(m.event.modality) <= {Modality.HEDGED})
            if told := tuple(mention for mention in real if mention not in self.carried):
                found.append(_Told(cluster, told))
        return sorted(found, key=lambda each: each.weight, reverse=True)

    @cached_property
    def _told_of(self) -> dict[CaseMention, _Told]:
        return {mention: each for each in self._told for mention in each.real}

    @cached_property
    def _present(self) -> list[_Told]:
        return [t for t in self._told if any(m not in self.background for m in t.real)]


@cache
def _reported_as() -> dict[Iri, set[Iri]]:
    found = defaultdict(set)
    for quad in pyoxigraph.parse(path=package_folder("kairos_rules") / "visual" / "reported.ttl"):
        found[Iri(str(quad.subject)[1:-1])].add(Iri(str(quad.object)[1:-1]))
    return dict(found)
