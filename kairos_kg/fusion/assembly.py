"""Puts graph G together from clusters of typed mentions."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from kairos_kg.fusion.entities import Entities, fuse_entities
from kairos_kg.fusion.event_types import OCCURRENCE
from kairos_kg.fusion.events import merged_event
from kairos_kg.fusion.links import linked
from kairos_kg.fusion.relations import entity_relations
from kairos_kg.fusion.seen_entities import SeenEntities
from kairos_kg.fusion.sources import CaseMention, Cluster, Source, readable_ids
from kairos_kg.model.evidence import ArgumentMention
from kairos_kg.model.graph import Event, GraphG, Standing
from kairos_kg.model.names import case_iri, mint
from kairos_kg.model.typed_mentions import TypedMention
from kairos_kg.model.vocabulary import Iri
from kairos_kg.store.types import TypeIndex

SECOND_LOOK = "second look"


def cluster_ids(clusters: Sequence[Cluster]) -> list[str]:
    """Each is named after its first mention, so it keeps its name as later ones join it."""
    return readable_ids((own[0].lemma, own[0].source, own[0].written.span) for own in clusters)


@dataclass(frozen=True)
class Assembly:
    """The documents that belong to a case, and all their mentions, clustered by id.

    `carried` maps each verb that only says that another event happened to that event's mention.
    """

    case: str
    sources: Sequence[Source]
    set_aside: Sequence[Source]
    clusters: Mapping[str, Cluster]
    background: Collection[CaseMention]
    carried: Mapping[CaseMention, CaseMention]
    typed: Mapping[Iri, TypedMention]
    types: TypeIndex
    seen: SeenEntities

    @cached_property
    def entities(self) -> Entities:
        clusters = list(self.clusters.values())
        return fuse_entities(case_iri(self.case), self.sources, clusters, self.seen)

    def is_event(self, cluster: Cluster) -> bool:
        """A lone word of no known type needs more than salience: two participants, or the lead."""
        salient = [mention for mention in cluster if mention.salient]
        if len(salient) != 1:
            return bool(salient)
        (only,) = salient
        participants = sum(only.source.filler(argument) is not None for argument in only.stated)
        typed = self.typed[only.iri].qnode != OCCURRENCE or bool(only.event.label)
        return typed or only.in_lead or participants >= 2 or only in self._vouched_for

    @cached_property
    def _vouched_for(self) -> set[CaseMention]:
        return set(self.carried.values())

    def graph(self, found: Mapping[str, TypedMention] | None = None) -> GraphG:
        """With the clusters that a second look `found`, by id, as events of the given types."""
        case, found = case_iri(self.case), found or {}
        chosen = {
            mint(case, "event", own_id): (told, found.get(own_id))
            for own_id, cluster in self.clusters.items()
            if (told := tuple(mention for mention in cluster if mention not in self.carried))
            if own_id in found or self.is_event(told)
        }
        event_of = {mention: iri for iri, (cluster, _) in chosen.items() for mention in cluster}
        verbs = defaultdict(list)
        for verb, noun in self.carried.items():
            if noun in event_of:
                verbs[event_of.setdefault(verb, event_of[noun])].append(verb)
        known = {each.iri: each for each in self.entities.of_chain.values()}

        def filler(source: Source, argument: ArgumentMention) -> Iri | None:
            if (named := source.event_named(argument)) in event_of:
                return event_of[named]
            entity = source.filler(argument)
            fused = self.entities.of_chain.get((source, entity.chain)) if entity else None
            return fused.iri if fused else None

        def event(iri: Iri, cluster: Cluster, finding: TypedMention | None) -> Event:
            typed = dict.fromkeys((m.iri for m in cluster), finding) if finding else self.typed
            made = merged_event(iri, cluster, verbs[iri], typed, self.types, filler)
            old = [mention in self.background for mention in cluster if not mention.perceived]
            if 2 * sum(old) > len(old):
                made = replace(made, standing=Standing.BACKGROUND)
            return replace(made, provenance=(*made.provenance, SECOND_LOOK)) if finding else made

        events, relations = linked(
            case, [event(iri, *own) for iri, own in chosen.items()], event_of
        )
        filled = {argument.filler for each in events for argument in each.arguments}
        filled |= {self.entities.of_chain[group[0]].iri for group in self.seen.faces}
        kept, related = entity_relations(
            case, self.sources, self.entities.of_chain, filled & known.keys()
        )
        return GraphG(
            iri=case,
            name=self.case,
            events=events,
            entities=tuple(known[iri] for iri in sorted(kept)),
            relations=relations + related,
            separations=tuple(s for s in self.entities.separations if kept.issuperset(s.entities)),
            set_aside=tuple(sorted(source.iri for source in self.set_aside)),
        )
