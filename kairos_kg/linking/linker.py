"""From graph G to its identities."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from kairos_kg.linking.atlas import Atlas, Known
from kairos_kg.linking.candidates import candidates_of
from kairos_kg.linking.clusters import coarse_nature, nil_clusters, shared_referent
from kairos_kg.linking.disambiguation import Choice, choose
from kairos_kg.linking.names import Named, capitalised_words, names_in
from kairos_kg.model.evidence import Evidence
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.graph import GraphG
from kairos_kg.model.identities import EntityLink, Identities, Identity, Nature
from kairos_kg.model.names import mint, slug
from kairos_kg.model.references import nature_of
from kairos_kg.model.relations import PLACING
from kairos_kg.model.tree import reachable
from kairos_kg.model.vocabulary import Iri

_NAME_LETTERS = 32
_UNKNOWN = "no reference graph knows it"


def link(graph: GraphG, evidence: Mapping[Iri, Evidence], atlas: Atlas) -> Identities:
    """`evidence` is that of the documents that were fused, by their IRIs."""
    names = names_in(graph, evidence)
    named = {each.entity: each for each in names if each.entity and each.spellings}
    placings, chosen = sorted(set(_placings(graph))), dict[Named, Choice]()
    if named:
        demonyms = {
            document: [place for word in words for place in atlas.peoples(word)]
            for document, words in capitalised_words(graph, evidence).items()
        }
        pairs = [(named[a], named[b]) for a, b in placings if a in named and b in named]
        chosen = choose({n: candidates_of(n, atlas) for n in names}, demonyms, pairs, atlas)
    base = mint(graph.iri, "identities")
    rest = [each for each in named.values() if each not in chosen]
    found = [*_linked(base, chosen, atlas), *_clustered(base, rest)]
    found += _unnamed_places(base, graph, {inner for inner, _ in placings} - named.keys())
    return Identities(iri=base, identities=_with_stated_containers(found, placings))


def _placings(graph: GraphG) -> Iterator[tuple[Iri, Iri]]:
    """Pairs of entities of which a source says that the first lies in the second."""
    entities = {each.iri for each in graph.entities}
    for each in graph.relations:
        if each.subject in entities and not each.modality and PLACING.intersection(each.qnodes):
            yield from ((each.subject, outer) for outer in each.objects if outer in entities)


def _own_iri(base: Iri, name: str, referent: str) -> Iri:
    """Free of the case's name, so that a case can be renamed."""
    return mint(base, f"{slug(name)[:_NAME_LETTERS]}-{fingerprint(referent)[:8]}")


def _linked(base: Iri, chosen: Mapping[Named, Choice], atlas: Atlas) -> Iterator[Identity]:
    links: dict[Iri, list[EntityLink]] = defaultdict(list)
    stated: dict[Iri, set[Iri]] = defaultdict(set)
    for named, choice in chosen.items():
        if named.entity:
            referent = choice.known.entry.referent
            own = EntityLink(
                entity=named.entity, confidence=choice.confidence, reason=choice.reason
            )
            links[referent].append(own)
            stated[referent].update(filter(None, [named.stated]))
    needed = {*links, *(outer for iri in links for outer in atlas.containers(iri))}
    known: dict[Iri, Known] = {iri: entry for iri in needed if (entry := atlas.known(iri))}
    iris = {iri: _own_iri(base, each.entry.name, iri) for iri, each in known.items()}
    for referent, each in known.items():
        yield Identity(
            iri=iris[referent],
            referent=referent,
            name=each.entry.name,
            nature=each.entry.nature,
            same_as=tuple(sorted({*each.entry.same_as, *stated[referent]} - {referent})),
            latitude=each.entry.latitude,
            longitude=each.entry.longitude,
            reference=each.reference,
            within=tuple(iris[outer] for outer in atlas.containers(referent)),
            links=tuple(sorted(links[referent], key=lambda own: own.entity)),
        )


def _clustered(base: Iri, names: Sequence[Named]) -> Iterator[Identity]:
    for cluster in nil_clusters(names):
        entities = sorted(each.entity for each in cluster if each.entity)
        name = cluster[0].spellings[0]
        iri = _own_iri(base, name, entities[0].removeprefix(base.rpartition("/")[0]))
        yield Identity(
            iri=iri,
            referent=shared_referent(cluster) or iri,
            name=name,
            nature=coarse_nature(cluster[0]),
            links=tuple(EntityLink(entity=entity, reason=_UNKNOWN) for entity in entities),
        )


def _unnamed_places(base: Iri, graph: GraphG, placed: set[Iri]) -> Iterator[Identity]:
    """ "A market in Kabul" has no name, and still lies in Afghanistan."""
    for each in graph.entities:
        if each.iri in placed and nature_of(each.qnodes).is_place:
            iri = _own_iri(base, each.name, each.iri.removeprefix(graph.iri))
            links = (
                EntityLink(entity=each.iri, reason="it has no name, and is placed by a source"),
            )
            yield Identity(iri=iri, referent=iri, name=each.name, nature=Nature.PLACE, links=links)


def _with_stated_containers(
    identities: Sequence[Identity], placings: Sequence[tuple[Iri, Iri]]
) -> tuple[Identity, ...]:
    """A source can place what no reference has placed, and can narrow what one has."""
    of = {own.entity: each for each in identities for own in each.links}
    above = {each.iri: list(each.within) for each in identities}
    for inner, outer in ((of[a], of[b]) for a, b in placings if a in of and b in of):
        narrows = outer.nature is Nature.REGION and set(outer.within) == set(inner.within)
        is_open = not inner.within or (narrows and inner.nature is Nature.TOWN)
        is_circle = inner.iri in reachable([outer.iri], above)
        if inner.nature.is_place and outer.nature.is_place and is_open and not is_circle:
            above[inner.iri].append(outer.iri)
    return tuple(
        replace(each, within=tuple(sorted(set(reachable(above[each.iri], above)) - {each.iri})))
        for each in sorted(identities, key=lambda each: each.iri)
    )
