"""What fusion concluded about each document's mentions, for export as annotation."""

from collections.abc import Mapping
from dataclasses import dataclass

from kairos_kg.fusion.assembly import Assembly, cluster_ids
from kairos_kg.fusion.background import background_mentions
from kairos_kg.fusion.coreference.clustering import Rulings, cluster_mentions
from kairos_kg.fusion.coreference.scorer import shipped_scorer
from kairos_kg.fusion.ordering import Edge, consistent
from kairos_kg.fusion.roles import role_names
from kairos_kg.fusion.sources import CaseMention, Source
from kairos_kg.fusion.stage import Fusion
from kairos_kg.model.evidence import Evidence, Link, LinkKind, Span
from kairos_kg.model.vocabulary import Iri


@dataclass(frozen=True)
class Annotation:
    """Every event mention, salient or not, by its span.

    A cluster's id is that of its event in graph G, if it made one. `roles` name the mention's
    arguments, in their order. `links` are acyclic and true to the mentions' dates.
    """

    evidence: Evidence
    clusters: Mapping[Span, str]
    labels: Mapping[Span, str]
    qnodes: Mapping[Span, Iri]
    roles: Mapping[Span, tuple[str, ...]]
    links: tuple[Link, ...]


def annotations(fusion: Fusion) -> dict[str, Annotation]:
    """By document name. Documents that were set aside are clustered among themselves."""
    assembly, aside = fusion.assembly, fusion.assembly.set_aside
    others = cluster_mentions(
        [mention for source in aside for mention in source.told],
        background_mentions(aside),
        Rulings(),
        shipped_scorer(),
        fusion.encoder,
        fusion.cache,
    )
    sights = [(m,) for source in aside for m in source.mentions if m.perceived]
    clusters = [*assembly.clusters.values(), *others, *sights]
    named = zip(cluster_ids(clusters), clusters, strict=True)
    cluster_of = {mention: own_id for own_id, cluster in named for mention in cluster}
    sources = sorted([*assembly.sources, *aside], key=lambda source: source.name)
    return {source.name: _annotation(source, cluster_of, assembly) for source in sources}


def _annotation(
    source: Source, cluster_of: Mapping[CaseMention, str], assembly: Assembly
) -> Annotation:
    mention_at = {mention.written.span: mention for mention in source.mentions}
    clusters = {span: cluster_of[mention] for span, mention in mention_at.items()}
    qnodes = {span: assembly.typed[m.iri].qnode for span, m in mention_at.items()}
    types = {span: assembly.types.definition(qnode) for span, qnode in qnodes.items()}
    edges = [
        Edge(link.kind, link.source, link.target, link.confidence)
        for link in source.written.links
        if link.kind is not LinkKind.SAME and clusters[link.source] != clusters[link.target]
    ]
    kept = consistent(edges, {span: m.event.time for span, m in mention_at.items()})
    return Annotation(
        source.written,
        clusters,
        {span: own.name.replace("_", " ") if own else "" for span, own in types.items()},
        qnodes,
        {span: role_names(mention_at[span], own) for span, own in types.items()},
        tuple(Link(e.kind, e.source, e.target, e.confidence) for e in kept),
    )
