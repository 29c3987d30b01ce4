"""Turns what an analyst names into a stored correction, and takes one back."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from kairos_kg.intake.schemas import find_schema, load_builtin_schemas
from kairos_kg.model.corrections import Correction, Corrections, Matter, Verdict, anchors_of
from kairos_kg.model.errors import KairosError, NotFoundError
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.mapping import to_rdf
from kairos_kg.model.vocabulary import Iri
from kairos_kg.store.cases import read_corrections
from kairos_kg.store.catalogue import Content, case_entry, thing_in
from kairos_kg.store.draft import Draft
from kairos_kg.views.lookup import find_event, find_step, mention_name
from kairos_kg.views.report import CaseReport

if TYPE_CHECKING:
    from kairos_kg.pipeline.case import CaseStages


class Named(NamedTuple):
    """An event and a step are a match, and a step alone is a prediction."""

    schema: str | None
    event: str | None
    step: str | None
    merge: tuple[str, str] | None
    document: str | None


def correct(case: "CaseStages", verdict: Verdict, names: Named, note: str) -> CaseReport:
    if names.schema:
        load_builtin_schemas(case.draft)
    new = _correction(case.draft, CaseReport.read(case.draft, case.name), verdict, names)
    _add(case.draft, case.name, replace(new, note=note))
    return case.refresh(unforce=bool(names.schema))


def undo(case: "CaseStages", number: int) -> CaseReport:
    held = read_corrections(case.draft, case.name)
    kept = tuple(each for each in held.corrections if each.number != number)
    if kept == held.corrections:
        raise NotFoundError("correction", str(number), (str(each.number) for each in kept))
    _put(case.draft, case.name, replace(held, corrections=kept))
    return case.refresh()


def _correction(draft: Draft, report: CaseReport, verdict: Verdict, names: Named) -> Correction:
    schema, event, step, merge, document = names
    if sum(map(bool, (schema, event or step, merge, document))) != 1:
        raise KairosError(
            "name one thing to correct: a schema, a match, a merge, a step or a document"
        )

    def made(
        matter: Matter, words: str, target: Iri | None = None, *anchors: tuple[Iri, ...]
    ) -> Correction:
        first, second, *_ = *anchors, (), ()
        return Correction(
            number=0,
            verdict=verdict,
            matter=matter,
            name=f"{verdict} {matter}: {words}",
            target=target,
            anchors=first,
            other_anchors=second,
        )

    if schema:
        entry = find_schema(draft, schema)
        return made(Matter.SCHEMA, entry.name, thing_in(entry.iri))
    if document:
        return made(Matter.DOCUMENT, document, _document(draft, report, document, verdict))
    if merge:
        return made(Matter.MERGE, " and ".join(merge), None, *_mentions(report, merge, verdict))
    if not step and verdict is Verdict.PIN:
        raise KairosError("name the step to match the event with")
    found = find_step(report.instantiation.steps, step) if step else None
    words, target = (f'"{found.name}"', found.instance_of) if found else ("any step", None)
    if not event:
        return made(Matter.PREDICTION, words, target)
    named = find_event(report.graph.reported, event)
    return made(Matter.MATCH, f"{named.id} with {words}", target, anchors_of(named))


def _document(draft: Draft, report: CaseReport, name: str, verdict: Verdict) -> Iri:
    documents = {e.name: e.iri for e in draft.entries(Content.EVIDENCE, report.graph.iri)}
    if name not in documents:
        raise NotFoundError("document", name, documents)
    if verdict is Verdict.REJECT:
        raise KairosError("a document is taken out with `kairos remove CASE --document NAME`")
    return thing_in(documents[name])


def _mentions(report: CaseReport, names: Sequence[str], verdict: Verdict) -> list[tuple[Iri, ...]]:
    """A merge is pinned between two events, and rejected between an event and its mention."""
    event = find_event(report.graph.events, names[0])
    own = anchors_of(event)
    if verdict is Verdict.PIN:
        other = anchors_of(find_event(report.graph.events, names[1]))
    else:
        other = tuple(mention for mention in own if names[1] in (mention, mention_name(mention)))
        if not other:
            raise NotFoundError("mention of that event", names[1], map(mention_name, own))
    if any(each[0] in report.events for each in (own, other)):
        raise KairosError("events from a graph file are as the file gives them; edit the file")
    if not (own := tuple(mention for mention in own if mention not in other)):
        raise KairosError("a merge needs two different events or mentions")
    return [own, other]


def _add(draft: Draft, case: str, new: Correction) -> None:
    """It takes the place of any that it contradicts."""
    held = read_corrections(draft, case)

    def gives_way(old: Correction) -> bool:
        mentions = [{*each.anchors, *each.other_anchors} for each in (old, new)]
        if old.matter is not new.matter:
            return False
        if new.matter is Matter.MERGE:
            sides = (new.anchors, new.other_anchors)
            return (
                all(mentions[0].intersection(side) for side in sides)
                and old.verdict is not new.verdict
            )
        if new.matter is Matter.MATCH and not mentions[0] & mentions[1]:
            return False
        exclusive = (
            new.matter in (Matter.SCHEMA, Matter.MATCH)
            and old.verdict is new.verdict is Verdict.PIN
        )
        return exclusive or old.target == new.target or None in (old.target, new.target)

    kept = tuple(old for old in held.corrections if not gives_way(old))
    number = held.issued + 1
    _put(
        draft, case, replace(held, corrections=(*kept, replace(new, number=number)), issued=number)
    )


def _put(draft: Draft, case: str, corrections: Corrections) -> None:
    entry = case_entry(case, Content.CORRECTIONS, fingerprint(corrections))
    draft.put(entry, to_rdf(corrections))
