"""Who claims what in a case, and which claims bear on one another."""

from nicegui import ui

from kairos_kg.model.claims import Claim
from kairos_kg.model.graph import Event
from kairos_kg.model.vocabulary import Iri
from kairos_kg.views.claims import ClaimReport, circumstances, claimer_line, frame_line, source_line
from kairos_kg.workbench.case.view import CaseView
from kairos_kg.workbench.frame import empty
from kairos_kg.workbench.links import case_link
from kairos_kg.workbench.tables import Cell, table
from kairos_kg.workbench.widgets import block


async def claims(view: CaseView) -> None:
    waiting = ui.label("Finding and comparing the claims…").classes("muted padded")
    try:
        found = await view.services.with_models(lambda: view.services.base.claims(view.report.case))
    finally:
        waiting.delete()
    if not found.claims:
        empty("format_quote", "Nothing in this case is attributed to a source.")
        return
    events = {each.iri: each for each in found.graph.events}
    with block("scroll padded"):
        header = ("No.", "Claimer", "Claim", "Topic", "Other claims", "Source")
        table(header, [_row(found, each, events, view.documents) for each in found.claims])


def _row(
    found: ClaimReport, claim: Claim, events: dict[Iri, Event], documents: list[str]
) -> tuple[Cell, ...]:
    case, told = found.graph.name, [events[each] for each in claim.events]
    at = case_link(case, tab="graph", at=told[0].id) if told else ""
    source = case_link(case, tab="sources", document=claim.document)
    return (
        Cell.number(found.numbers[claim.iri]),
        Cell(claimer_line(claim).removesuffix(","), below=circumstances(claim)),
        Cell(f"{claim.verb}: {claim.statement}", below=claim.quotation),
        Cell(claim.subtopic or claim.topic, at, below=frame_line(claim)),
        Cell("; ".join(found.bearings(claim))),
        Cell(source_line(claim), source * (claim.document in documents)),
    )
