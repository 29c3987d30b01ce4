"""The stage itself: from a case's evidence graphs to its typing graphs and graph G."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from kairos_kg.encoders.sentences import SentenceEncoder
from kairos_kg.encoders.vectors import VectorCache
from kairos_kg.fusion.assembly import Assembly, cluster_ids
from kairos_kg.fusion.background import background_mentions
from kairos_kg.fusion.carriers import carried
from kairos_kg.fusion.coreference.clustering import Rulings, cluster_mentions
from kairos_kg.fusion.coreference.scorer import shipped_scorer
from kairos_kg.fusion.cross_media import Joiner
from kairos_kg.fusion.depictions import Likeness, depictions
from kairos_kg.fusion.event_types import event_types
from kairos_kg.fusion.relevance import set_aside
from kairos_kg.fusion.seen_entities import SeenEntities
from kairos_kg.fusion.sources import Source
from kairos_kg.fusion.type_choice import choose_types
from kairos_kg.model.evidence import Evidence
from kairos_kg.model.fingerprints import code_fingerprint, fingerprint
from kairos_kg.model.graph import GraphG
from kairos_kg.model.mapping import Description, to_rdf
from kairos_kg.model.names import case_iri, document_iri
from kairos_kg.model.typed_mentions import TypedMention
from kairos_kg.model.vocabulary import Iri
from kairos_kg.store.catalogue import TYPES, Content, NamedGraph, graph_of
from kairos_kg.store.draft import Draft
from kairos_kg.store.types import TypeIndex

GRAPH_FILE = "application/ld+json"
MentionPairs = Iterable[tuple[Iri, Iri]]


@dataclass(frozen=True)
class Fusion:
    """A fused case, with what the second look and the brat export need to go on from it."""

    assembly: Assembly
    draft: Draft
    encoder: SentenceEncoder
    cache: VectorCache

    @cached_property
    def graph(self) -> GraphG:
        return self.assembly.graph()


def fuse(
    draft: Draft,
    case: str,
    encoder: SentenceEncoder,
    cache: VectorCache,
    confirmed: Collection[str] = (),
    fresh: Mapping[str, Evidence] | None = None,
    together: MentionPairs = (),
    apart: MentionPairs = (),
) -> Fusion:
    """Bring the case's typing graphs up to date, and cluster its mentions.

    `confirmed` names documents that belong whatever they seem to be about. `fresh` is evidence
    just put in the draft, by name, which spares reading it back. `together` and `apart` are pairs
    of mentions that are one event, or never one; a pair with an unknown mention is ignored.
    """
    sources = _sources(draft, case, fresh or {})
    typed = _update_typing(draft, case, sources, encoder, cache)
    aside = dict.fromkeys(set_aside(sources, confirmed, encoder, cache))
    kept = [source for source in sources if source not in aside]
    background = background_mentions(kept)
    mentions = [mention for source in kept for mention in source.told]
    rulings = Rulings(list(together), list(apart))
    clusters = cluster_mentions(
        mentions, background, rulings, shipped_scorer(), encoder, cache, typed
    )
    verbs, types = carried(kept, set(rulings.apart)), TypeIndex(draft)
    media = [source for source in kept if source.perceptions]
    pictures = [each for source in media for each in depictions(source)]
    if perceived := [m for source in media for m in source.mentions if m.perceived]:
        joiner = Joiner(clusters, background, verbs, rulings, typed, types, Likeness(cache))
        clusters = joiner.joined(perceived, pictures)
    by_id = dict(zip(cluster_ids(clusters), clusters, strict=True))
    seen = SeenEntities(pictures, encoder, cache)
    assembly = Assembly(case, kept, list(aside), by_id, background, verbs, typed, types, seen)
    return Fusion(assembly, draft, encoder, cache)


def typing_graph(document: Iri) -> Iri:
    return Iri(f"{document}#typing")


def _sources(draft: Draft, case: str, fresh: Mapping[str, Evidence]) -> list[Source]:
    sources = []
    for entry in draft.entries(Content.EVIDENCE, case_iri(case)):
        iri = document_iri(case, entry.name)
        evidence = fresh.get(entry.name) or draft.read(Evidence, entry.iri, iri)
        if evidence.document.media_type != GRAPH_FILE:
            sources.append(Source(iri, evidence))
    return sorted(sources, key=lambda source: source.rank)


def _update_typing(
    draft: Draft, case: str, sources: Sequence[Source], encoder: SentenceEncoder, cache: VectorCache
) -> dict[Iri, TypedMention]:
    """Each mention's type. Typing graphs whose documents are gone, and the second look, go."""
    wanted = {typing_graph(source.iri) for source in sources}
    for entry in draft.entries(Content.TYPING, case_iri(case)):
        if entry.iri not in wanted:
            draft.drop(entry.iri)
    method = draft.fingerprint(TYPES), encoder.fingerprint, code_fingerprint("kairos_kg.fusion")
    typed: dict[Iri, TypedMention] = {}
    stale = {}
    for source in sources:
        graph, stamp = (
            typing_graph(source.iri),
            fingerprint(draft.fingerprint(graph_of(source.iri)), method),
        )
        if draft.fingerprint(graph) == stamp:
            held = Description(draft.statements(graph))
            typed |= {m.iri: held.read(TypedMention, m.iri) for m in source.mentions}
        else:
            stale[source] = stamp
    if mentions := [mention for source in stale for mention in source.mentions]:
        chosen = choose_types(mentions, event_types(draft, encoder), encoder, cache)
        typed |= {each.iri: each for each in chosen}
    for source, stamp in stale.items():
        entry = NamedGraph(
            iri=typing_graph(source.iri),
            content=Content.TYPING,
            fingerprint=stamp,
            name=source.name,
            owner=case_iri(case),
            inputs=(graph_of(source.iri), TYPES),
        )
        draft.put(entry, [triple for m in source.mentions for triple in to_rdf(typed[m.iri])])
    return typed
