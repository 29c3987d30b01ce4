"""NIL clusters: entities that no reference knows, joined where their names are one."""

from collections import defaultdict
from collections.abc import Iterable

from kairos_kg.linking.names import Named
from kairos_kg.model.identities import Nature
from kairos_kg.model.names import ROOT, mint
from kairos_kg.model.spelling import name_key, same_name, sound
from kairos_kg.model.vocabulary import Iri

_COMPARED = 50  # earlier clusters with the same key


def coarse_nature(named: Named) -> Nature:
    nature = named.nature or Nature.OTHER
    return Nature.PLACE if nature.is_place else nature


def nil_clusters(names: Iterable[Named]) -> list[list[Named]]:
    """Each name is compared with the first of a cluster, so that likeness does not chain."""
    clusters: dict[object, list[list[Named]]] = defaultdict(list)
    for named in names:
        name = named.spellings[0]
        rivals = clusters[named.stated or (name_key(name), coarse_nature(named))]
        alike = (
            c for c in rivals[-_COMPARED:] if named.stated or same_name(name, c[0].spellings[0])
        )
        if (cluster := next(alike, None)) is None:
            rivals.append(cluster := [])
        cluster.append(named)
    return [cluster for rivals in clusters.values() for cluster in rivals]


def shared_referent(cluster: list[Named]) -> Iri | None:
    """The IRI by which other cases know a cluster. A surname alone is not enough to go by."""
    first = cluster[0]
    nature, spoken = coarse_nature(first), sound(first.spellings[0]).lower()
    if first.stated:
        return first.stated
    if nature is Nature.PERSON and " " not in spoken:
        return None
    return mint(ROOT, "nil", nature, spoken.replace(" ", "-"))
