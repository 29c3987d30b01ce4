"""Ties the things in pictures to those that the words name, and faces to each other.

Nothing seen is ever tied to a name: a picture captioned "Police seek Ana Lee" may show an officer.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from kairos_kg.encoders.pictures import vector_of
from kairos_kg.encoders.sentences import SentenceEncoder
from kairos_kg.encoders.vectors import VectorCache
from kairos_kg.fusion.chains import Bond, Chain, Chains, Tie
from kairos_kg.fusion.depictions import Depiction, beside
from kairos_kg.fusion.sources import CaseMention, Cluster, Source
from kairos_kg.fusion.type_choice import word_vectors

# Cosines of nouns: "plane" and "airplane" pass, "car" and "truck" do not.
_SAME_NOUN = 0.78
# Of SigLIP's vectors of two faces. `benchmarks.vision links` measures it.
SAME_FACE = 0.9
_ANYBODY = "person"


@dataclass(frozen=True)
class SeenEntities:
    pictures: Sequence[Depiction]
    encoder: SentenceEncoder
    cache: VectorCache

    def ties(self, chains: Chains, clusters: Sequence[Cluster]) -> Iterator[Tie]:
        cluster_of = {m: cluster for cluster in clusters if self.pictures for m in cluster}
        for picture in self.pictures:
            shown = (m for own in (picture.whole, *picture.events) for m in cluster_of[own])
            yield from self._named_beside(picture, chains, _worded(picture, shown, chains))
        for first, *others in self.faces:
            yield from (Tie(Bond.LOOKS, chains[first], chains[other]) for other in others)

    @cached_property
    def faces(self) -> list[list[tuple[Source, int]]]:
        """Groups of chains whose faces are all alike. A face has a signature only on request."""
        faces = [
            (picture, (picture.source, thing.chain), vector_of(passage.signature))
            for picture in self.pictures
            for thing in picture.things
            for mention in picture.source.chains[thing.chain][1:]
            if (passage := picture.source.perception_at(mention.span)) and passage.signature
        ]
        groups: dict[int, list[list[int]]] = defaultdict(list)  # two models' vectors may differ
        for number, (picture, _, vector) in enumerate(faces):
            known = groups[len(vector)]
            fits = [
                min(float(vector @ faces[n][2]) * (faces[n][0] is not picture) for n in group)
                for group in known
            ]
            if max(fits, default=0) >= SAME_FACE:
                known[fits.index(max(fits))].append(number)
            else:
                known.append([number])
        several = (group for known in groups.values() for group in known if len(group) > 1)
        return [[faces[number][1] for number in group] for group in several]

    def _named_beside(
        self, picture: Depiction, chains: Chains, worded: Sequence[Chain]
    ) -> Iterator[Tie]:
        """The only truck in a picture is the only truck in its caption or in its event."""
        things = [own for t in picture.things if (own := chains.get((picture.source, t.chain)))]
        counts = Counter(map(_noun, things))
        things = [own for own in things if counts[_noun(own)] == 1 and _noun(own) != _ANYBODY]
        if not things or not worded:
            return
        nouns = word_vectors([*map(_noun, (*things, *worded))], self.encoder, self.cache)
        for thing, row in zip(things, nouns[: len(things)] @ nouns[len(things) :].T, strict=True):
            fits = [own for own, alike in zip(worded, row, strict=True) if alike >= _SAME_NOUN]
            if fits and sum(own.source is fits[0].source for own in fits) == 1:
                yield Tie(Bond.LOOKS, fits[0], thing)


def _worded(picture: Depiction, shown: Iterator[CaseMention], chains: Chains) -> list[Chain]:
    """The unnamed things of its caption, and then those that take part in what it shows."""
    source = picture.source
    found = [
        (source, entity)
        for entity in source.evidence.entities
        if entity.locator and entity.locator.channel.verbal and beside(entity, picture.whole.event)
    ]
    found += [
        (mention.source, entity)
        for mention in shown
        for argument in mention.stated
        if (entity := mention.source.filler(argument))
    ]
    known = (chains.get((own, entity.chain)) for own, entity in found)
    return [chain for chain in dict.fromkeys(known) if chain and not chain.named]


def _noun(chain: Chain) -> str:
    return chain.source.words(chain.main.head).lower()
