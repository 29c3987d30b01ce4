"""The pictures in a case's documents, the words that go with them, and what they look like."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from kairos_kg.encoders.pictures import CaptionEncoder, vector_of
from kairos_kg.encoders.vectors import VectorCache
from kairos_kg.fusion.sources import CaseMention, Source
from kairos_kg.model.errors import ModelError
from kairos_kg.model.evidence import EntityMention, Mention
from kairos_kg.model.media import Channel, Locator
from kairos_kg.model.progress import warn

# Narration runs a little ahead of its pictures, or behind.
_BESIDE_SECONDS = 3.0


@dataclass(eq=False)
class Depiction:
    """A photograph or a keyframe. `whole` is the mention that stands for the picture itself."""

    whole: CaseMention
    signature: bytes
    events: list[CaseMention] = field(default_factory=list)
    things: list[EntityMention] = field(default_factory=list)

    @property
    def source(self) -> Source:
        return self.whole.source


def depictions(source: Source) -> list[Depiction]:
    """A photograph's line is followed by those of what is in it, which have the same seconds."""
    events, things = defaultdict(list), defaultdict(list)
    for mention in source.mentions:
        if (at := mention.event.locator) and at.channel is Channel.SIGHT and mention.perceived:
            events[at.start].append(mention)
    for chain in source.chains.values():
        if (at := chain[0].locator) and at.channel is Channel.SIGHT:
            things[at.start].append(chain[0])
    return [
        Depiction(first, source.perceptions[first.event.sentence].signature, rest, things[second])
        for second, (first, *rest) in events.items()
        if not first.event.rule
    ]


def beside(one: Mention, other: Mention) -> bool:
    """Whether two mentions of one file come at one time. All of a still picture does."""
    a, b = (each.locator or Locator(Channel.PRINT) for each in (one, other))
    if a.start is None or a.end is None or b.start is None or b.end is None:
        return True
    return a.start < b.end + _BESIDE_SECONDS and b.start < a.end + _BESIDE_SECONDS


class Likeness:
    """Compares pictures with sentences. The model is loaded only if a sentence is not cached."""

    def __init__(self, cache: VectorCache) -> None:
        self._cache, self._encoder = cache, CaptionEncoder()
        self._unusable = False
        self._warned: set[Source] = set()

    def of(self, picture: Depiction, sentences: Sequence[str]) -> list[float]:
        """A cosine for each sentence, or zeros if they cannot be compared, which is reported."""
        if sentences and picture.signature and not self._unusable:
            if not self._encoder.shares_space_with(picture.signature):
                self._warn(picture.source, "another picture model read it. Run it again")
                return [0.0] * len(sentences)
            try:
                vectors = self._encoder.encode(sentences, self._cache)
                return list((vectors @ vector_of(picture.signature)).tolist())
            except ModelError as error:
                self._unusable = True
                self._warn(picture.source, str(error))
        return [0.0] * len(sentences)

    def _warn(self, source: Source, cause: str) -> None:
        if source not in self._warned:
            self._warned.add(source)
            warn(f"{source.name}: its looks were not compared with the reports: {cause}")
