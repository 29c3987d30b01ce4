"""Compares a case before and after an update, and stores the difference."""

from collections.abc import Iterator

from kairos_kg.model.corrections import anchors_of
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.mapping import to_rdf
from kairos_kg.model.names import case_iri, mint
from kairos_kg.model.updates import Change, News, Update
from kairos_kg.model.vocabulary import Iri, K
from kairos_kg.store.cases import require_case
from kairos_kg.store.catalogue import Content, case_entry, case_graph, thing_in
from kairos_kg.store.draft import Draft
from kairos_kg.views.report import CaseReport
from kairos_kg.views.text import event_line


def read_update(draft: Draft, case: str) -> Update:
    require_case(draft, case)
    graph, iri = case_graph(case, Content.CHANGES), mint(case_iri(case), "update")
    return (
        draft.read(Update, graph, iri)
        if draft.entry(graph)
        else Update(iri=iri, case=case_iri(case))
    )


def record_changes(draft: Draft, new: CaseReport) -> None:
    """An update that changes nothing leaves the last record. A new case has none."""
    case, stored = new.graph.iri, Draft(draft.snapshot)
    if not stored.entry(case_graph(new.case, Content.GRAPH_G)):
        return
    if stored.entries(owner=case) == draft.entries(owner=case):
        return
    old = CaseReport.read(stored, new.case)
    changes = [*_documents(stored, draft, case), *_events(old, new), *_reasoning(old, new)]
    if draft.changes.erase:  # what is being erased must not live on here
        quoting = (News.EVENT_REMOVED, News.EVENTS_MERGED)
        changes = [change for change in changes if change.news not in quoting]
    if changes or draft.changes.erase:
        changes.sort(key=lambda change: list(News).index(change.news))
        update = Update(iri=mint(case, "update"), case=case, changes=tuple(changes))
        draft.put(case_entry(new.case, Content.CHANGES, fingerprint(update)), to_rdf(update))


def _documents(stored: Draft, draft: Draft, case: Iri) -> Iterator[Change]:
    old, new = (
        {e.iri: e for e in each.entries(Content.EVIDENCE, case)} for each in (stored, draft)
    )
    for iri, entry in (old | new).items():
        if iri not in old or iri not in new:
            yield Change(
                News.DOCUMENT_ADDED if iri in new else News.DOCUMENT_REMOVED,
                entry.name,
                thing_in(iri),
            )
        elif old[iri].settings != entry.settings:
            yield Change(News.DOCUMENT_CHANGED, entry.name, thing_in(iri))


def _events(old: CaseReport, new: CaseReport) -> Iterator[Change]:
    holder = {anchor: event for event in new.graph.events for anchor in anchors_of(event)}
    for event in new.graph.reported:
        if not (before := old.events.get(event.iri)):
            yield Change(News.EVENT_ADDED, event_line(event), event.iri)
        elif before.modality != event.modality:
            was = ", ".join(before.modality) or "actual"
            yield Change(News.EVENT_CHANGED, f"{event_line(event)}; was {was}", event.iri)
    for event in old.graph.reported:
        if event.iri in new.events:
            continue
        if kept := next((holder[each] for each in anchors_of(event) if each in holder), None):
            name = f"{event_line(event)}; now part of: {event_line(kept)}"
            yield Change(News.EVENTS_MERGED, name, event.iri, kept.iri)
        else:
            yield Change(News.EVENT_REMOVED, event_line(event), event.iri)


def _reasoning(old: CaseReport, new: CaseReport) -> Iterator[Change]:
    if old.instantiation.schema != new.instantiation.schema:
        was, now = (each.schema.full_name if each.schema else "none" for each in (old, new))
        yield Change(News.SCHEMA_SWITCHED, f"from {was} to {now}", new.instantiation.schema)
        return  # its steps cannot be compared with another schema's
    steps = old.steps | new.steps
    before, after = ({m.event: m.step for m in each.instantiation.matches} for each in (old, new))
    for event in new.graph.reported:
        if event.iri in old.events and before.get(event.iri) != after.get(event.iri):
            was, now = (
                steps[each[event.iri]].name if event.iri in each else "no step"
                for each in (before, after)
            )
            yield Change(News.MATCH_CHANGED, f"{event_line(event)}: from {was} to {now}", event.iri)
    expected, still = (
        {p.step: p for p in each.inference.predictions if p.leaf} for each in (old, new)
    )
    seen = {step: new.events[e] for e, step in after.items() if new.events[e].rdf_class == K.Event}
    ruled_out = {each.step: f": {each.because[0]}" for each in new.inference.exclusions}
    for step, prediction in (expected | still).items():
        if step in seen:
            yield Change(
                News.PREDICTION_CONFIRMED, f"{prediction.name}: {event_line(seen[step])}", step
            )
        elif step not in still:
            yield Change(News.PREDICTION_WITHDRAWN, prediction.name + ruled_out.get(step, ""), step)
        elif step not in expected and old.inference.predictions:
            yield Change(
                News.PREDICTION_ADDED, f"{prediction.name} ({prediction.confidence:.0%})", step
            )
