"""All references as one. A place that a loaded graph and the gazetteer both have is one place."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache

from kairos_kg.linking.sources import Gazetteer, LoadedGraph
from kairos_kg.model.identities import Nature
from kairos_kg.model.references import ReferenceEntry, exact_key, fuzzy_key
from kairos_kg.model.spelling import SAME, similarity
from kairos_kg.model.vocabulary import Iri
from kairos_kg.store.catalogue import Content
from kairos_kg.store.draft import Draft

_NEARBY = 0.3  # degrees, about 30 km
_CLEAR_LEAD = 1.0  # in prominence: about five times the inhabitants
_MOST_CONTAINERS = 32


@dataclass(frozen=True)
class Known:
    """An entry, and the name of the reference that it is from."""

    entry: ReferenceEntry
    reference: str

    @property
    def is_loaded(self) -> bool:
        return self.reference != Gazetteer.name


class Atlas:
    """Remembers its answers, so each name and each referent is looked up once."""

    def __init__(self, gazetteer: Gazetteer, loaded: Sequence[LoadedGraph] = ()) -> None:
        self._gazetteer, self._loaded = gazetteer, loaded
        self.known = cache(self._known)
        self.containers = cache(self._containers)
        self.named = cache(self._named)
        self.peoples = cache(self._peoples)

    def _named(self, name: str, builtin: bool = True) -> dict[Iri, float]:
        """Referents, with how like `name` the nearest of their names is."""
        found: dict[Iri, float] = {}
        sources: list[LoadedGraph | Gazetteer] = [*self._loaded, *[self._gazetteer] * builtin]
        for source in sources:
            spellings = source.spellings(exact_key(name))
            # An inflected name can be another place's exact one.
            if not spellings or not name.isascii():
                spellings += source.spellings(fuzzy_key(name))
            for referent, spelling in spellings:
                if (alike := similarity(name, spelling)) >= SAME and (own := self.known(referent)):
                    found[own.entry.referent] = max(found.get(own.entry.referent, 0), alike)
        return found

    def _peoples(self, word: str) -> list[Iri]:
        """The places whose people are called so."""
        found = (self.known(iri) for iri, _ in self._gazetteer.spellings(f"+{word}"))
        return [each.entry.referent for each in found if each]

    def _containers(self, referent: Iri) -> tuple[Iri, ...]:
        """All the places around one. Real graphs have cycles, and a place is never in itself."""
        found = [referent]
        for iri in found:
            own = self.known(iri)
            for above in filter(None, map(self.known, own.entry.containers if own else ())):
                if above.entry.referent not in found and len(found) <= _MOST_CONTAINERS:
                    found.append(above.entry.referent)
        return tuple(found[1:])

    def _known(self, referent: Iri) -> Known | None:
        """A loaded graph has the word on a place, and the gazetteer fills in what it leaves out."""
        for graph in self._loaded:
            if entry := graph.entry(referent):
                return Known(self._completed(entry, graph), graph.name)
        if not (builtin := self._gazetteer.entry(referent)):
            return None
        for graph in self._loaded:
            namesakes = graph.spellings(referent) + graph.spellings(exact_key(builtin.name))
            for entry in filter(None, map(graph.entry, dict(namesakes))):
                if self._twin(entry, graph) == builtin:
                    return self.known(entry.referent)
        return Known(builtin, Gazetteer.name)

    def _completed(self, entry: ReferenceEntry, graph: LoadedGraph) -> ReferenceEntry:
        if not (twin := self._twin(entry, graph)):
            return entry
        mapped = twin if entry.latitude is None else entry
        return replace(
            entry,
            nature=twin.nature,
            same_as=tuple(sorted({*entry.same_as, twin.referent} - {entry.referent})),
            containers=tuple(dict.fromkeys(entry.containers + twin.containers)),
            prominence=max(entry.prominence, twin.prominence),
            latitude=mapped.latitude,
            longitude=mapped.longitude,
        )

    def _twin(self, entry: ReferenceEntry, graph: LoadedGraph) -> ReferenceEntry | None:
        """The built-in place that an entry is: by its GeoNames id, or by name and whereabouts."""
        if stated := next(self._builtin((entry.referent, *entry.same_as)), None):
            return stated
        if not entry.nature.is_place:
            return None
        around = {exact_key(each.name) for each in map(graph.entry, entry.containers) if each}
        namesakes = self._builtin(list(dict(self._gazetteer.spellings(exact_key(entry.name)))))
        fitting = (each for each in namesakes if self._agree(entry, around, each))
        ranked = sorted(fitting, key=lambda each: -each.prominence)
        is_close = len(ranked) > 1 and ranked[0].prominence - ranked[1].prominence < _CLEAR_LEAD
        is_located = around or entry.latitude is not None
        return ranked[0] if ranked and (is_located or not is_close) else None

    def _agree(self, entry: ReferenceEntry, around: set[str], builtin: ReferenceEntry) -> bool:
        if entry.nature not in (Nature.PLACE, builtin.nature):
            return False
        one, other = ((each.latitude, each.longitude) for each in (entry, builtin))
        if None not in (*one, *other):
            return math.dist(one, other) <= _NEARBY  # type: ignore[arg-type]
        if not around or (builtin.nature is Nature.COUNTRY and entry.nature is Nature.COUNTRY):
            return True
        named = ({iri for iri, _ in self._gazetteer.spellings(key)} for key in around)
        known = [referents for referents in named if referents]
        return bool(known) and all(each.intersection(builtin.containers) for each in known)

    def _builtin(self, referents: Sequence[Iri]) -> Iterator[ReferenceEntry]:
        return filter(None, map(self._gazetteer.entry, referents))


@contextmanager
def open_atlas(draft: Draft) -> Iterator[Atlas]:
    """The gazetteer, and the reference graphs of a store."""
    with Gazetteer() as gazetteer:
        loaded = [LoadedGraph(draft, each) for each in draft.entries(Content.REFERENCE)]
        yield Atlas(gazetteer, loaded)
