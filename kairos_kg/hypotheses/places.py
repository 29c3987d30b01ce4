"""A stated place with all that is known to contain it, size by size, for the rules to compare."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from kairos_kg.hypotheses.settings import Site
from kairos_kg.model.identities import Nature
from kairos_kg.model.mapping import Resource
from kairos_kg.model.references import ReferenceEntry
from kairos_kg.model.spelling import sound

Geography = Callable[[str], Sequence[Sequence[ReferenceEntry]]]
"""The places that a name may mean, likeliest first, each followed by those that contain it."""

_MEANINGS = 3
_IN_GAZETTEERS = ("", "known", "town", "wide", "region")


@dataclass(frozen=True)
class Level(Resource):
    """The places of one size that something may be in."""

    extent: str
    place: tuple[str, ...]


@dataclass(frozen=True)
class Whereabouts(Resource):
    """`innermost` are the keys of the smallest place that is named."""

    innermost: tuple[str, ...]
    levels: tuple[Level, ...]
    latitude: float | None = None
    longitude: float | None = None


def whereabouts(site: Site, geography: Geography) -> Whereabouts:
    """A name that no gazetteer has is taken for a town's, unless its words say otherwise."""
    levels: dict[str, set[str]] = defaultdict(set)
    keys: list[set[str]] = []
    town = None
    for name, extent in site.names:
        meanings = geography(name)[:_MEANINGS] if extent in _IN_GAZETTEERS else []
        if extent == "region":
            meanings = [each for each in meanings if each[0].nature is not Nature.TOWN]
        own = {sound(name), *(each[0].referent for each in meanings)}
        keys.append(own)
        if not meanings:
            # A graph file does not say how large a place is, and "northern X" may be a country.
            unsized = extent in ("known", "wide") or (not extent and "town" in levels)
            levels[f"unsized {name}" if unsized else _unlisted(extent)] |= own
            continue
        shared = set.intersection(*({place.nature for place in each} for each in meanings))
        for each in meanings:
            for place in each:
                size = place.nature.value if place.nature in shared - {Nature.PLACE} else ""
                levels[size or f"unsized {name}"] |= own if place is each[0] else {place.referent}
        if not town and meanings[0][0].nature is Nature.TOWN:
            town = meanings[0][0]
    if site.venue and not site.names:
        levels["venue"].add(site.venue)
    return Whereabouts(
        tuple(sorted(keys[0] if keys else ())),
        tuple(Level(extent, tuple(sorted(places))) for extent, places in sorted(levels.items())),
        *((town.latitude, town.longitude) if town else ()),
    )


def is_within(name: str, other: str, geography: Geography) -> bool:
    """Whether a place of the first name lies in one of the second."""
    wider = {each[0].referent for each in geography(other)[:_MEANINGS]}
    return any(place.referent in wider for each in geography(name)[:_MEANINGS] for place in each)


def _unlisted(extent: str) -> str:
    """A county that no gazetteer has may lie in any province that one has."""
    return "unlisted region" if extent == "region" else extent or "town"
