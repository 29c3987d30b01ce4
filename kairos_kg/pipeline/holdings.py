"""What a store holds."""

from collections.abc import Sequence
from functools import cache

from kairos_kg.pipeline.scope import Scope, knowledge
from kairos_kg.store.cases import require_case
from kairos_kg.store.catalogue import Content, NamedGraph, case_graph
from kairos_kg.store.draft import Draft
from kairos_kg.views.listings import Holdings
from kairos_kg.views.report import CaseSummary


def holdings(draft: Draft) -> Holdings:
    return Holdings(
        cases=tuple(summaries(draft, [entry.name for entry in draft.entries(Content.GRAPH_G)])),
        schemas=tuple(entry.name for entry in draft.entries(Content.SCHEMA)),
        types=tuple(entry.name for entry in draft.entries(Content.TYPE_SOURCE)),
        references=tuple(entry.name for entry in draft.entries(Content.REFERENCE)),
        frames=tuple(entry.name for entry in draft.entries(Content.FRAMES)),
    )


def summaries(draft: Draft, names: Sequence[str]) -> list[CaseSummary]:
    @cache
    def current(scope: Scope) -> str:
        return knowledge(draft, scope.schemas(draft))

    def summary(graph: NamedGraph) -> CaseSummary:
        matched = draft.entry(case_graph(graph.name, Content.INSTANTIATION))
        chosen = draft.select("chosen-schema", matched.iri) if matched else []
        return CaseSummary(
            name=graph.name,
            documents=len(graph.inputs),
            events=int(draft.select("event-count", graph.iri)[0]["events"]),
            matched=matched is not None,
            schema=chosen[0]["name"] if chosen else None,
            confidence=float(chosen[0]["confidence"]) if chosen else None,
            outdated=bool(matched and matched.setting("knowledge") != [current(Scope.of(matched))]),
        )

    return [summary(require_case(draft, name)) for name in names]
