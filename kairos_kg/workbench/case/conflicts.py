"""Where a case's sources disagree, side by side, and the hypotheses that follow."""

import asyncio

from nicegui import ui

from kairos_kg.model.conflicts import Account, Citation
from kairos_kg.model.names import last_name
from kairos_kg.store.quotations import Quotation
from kairos_kg.views.conflicts import best_citations, sources_of, update_line
from kairos_kg.views.hypotheses import Answer
from kairos_kg.workbench.case.view import CaseView
from kairos_kg.workbench.frame import empty
from kairos_kg.workbench.widgets import block, note, picks, row, title

_QUOTED = 3
_LISTED = 50


async def conflicts(view: CaseView) -> None:
    base, case = view.services.base, view.report.case
    found = await asyncio.to_thread(base.conflicts, case)
    if not (found.conflicts or found.updates or found.graph.separations):
        empty("balance", "The sources of this case do not disagree.")
        return
    answers = await asyncio.to_thread(base.hypotheses, case)
    with block("scroll padded"):
        for conflict in found.conflicts[:_LISTED]:
            title(conflict.name, 2)
            for side in conflict.sides:
                _side(view, side)
        if found.conflicts[_LISTED:]:
            note(f"`kairos conflicts` lists {len(found.conflicts) - _LISTED:,} more.")
        _listed("Updates, which are no conflicts", list(map(update_line, found.updates)))
        _listed("Alike, but kept apart", [each.description for each in found.graph.separations])
        for answer in answers:
            _hypothesis(view, answer)


def _side(view: CaseView, side: Account) -> None:
    cited = best_citations(side)[:_QUOTED]
    ui.label(f"{side.name} · {side.belief:.0%} · {sources_of(side)}").classes("text-weight-medium")
    lines = (
        row(str(n), each.quotation or each.place, side=last_name(each.document), below=each.speaker)
        for n, each in enumerate(cited)
    )
    picks("".join(lines), lambda key: view.quote(_quotation(cited[int(key)])))


def _quotation(citation: Citation) -> Quotation:
    start, end = citation.span or (None, None)
    return Quotation(last_name(citation.document), start, end, citation.quotation)


def _listed(heading: str, lines: list[str]) -> None:
    if lines:
        title(heading, 2)
    for line in lines[:_LISTED]:
        ui.label(line)


def _hypothesis(view: CaseView, answer: Answer) -> None:
    title(f"Hypothesis {answer.heading()}", 2)
    for conflict, side in answer.sides:
        ui.label(f"{conflict.name}: {side.name}")
    lines = (row(event.iri, answer.event_line(event)) for event in answer.graph.events)
    picks("".join(lines), view.select)
