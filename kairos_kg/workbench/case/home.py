"""The first page: start a case, or open one."""

from collections.abc import Sequence

from nicegui import ui

from kairos_kg.views.report import CaseSummary
from kairos_kg.workbench.case.uploading import case_drop_zone, with_progress
from kairos_kg.workbench.frame import PAGE_SECONDS, empty, frame, reported
from kairos_kg.workbench.links import case_link
from kairos_kg.workbench.services import Services
from kairos_kg.workbench.tables import Cell, table
from kairos_kg.workbench.widgets import block, button, note, search_field, title


def register(services: Services) -> None:
    async def demo() -> None:
        with reported():
            if report := await with_progress(services, "Running the demo", services.base.demo):
                ui.navigate.to(case_link(report.case))

    @ui.page("/", response_timeout=PAGE_SECONDS)
    async def home() -> None:
        with frame("Cases"), block("scroll"), block("sheet-page"):
            title("Cases")
            note("What kind of event is unfolding, which steps happened, and what comes next.")
            case_drop_zone(services)
            if cases := (await services.holdings()).cases:
                _listed(cases)
            else:
                with empty("account_tree", "There are no cases yet."):
                    button("Run the demo case", demo, "play_arrow", main=True)


def _listed(cases: Sequence[CaseSummary]) -> None:
    search = search_field("Filter cases")
    rows = [
        [
            Cell(case.name, case_link(case.name)),
            Cell(case.schema or ("Nothing fits" if case.matched else "Not matched")),
            Cell(f"{case.confidence:.0%}" if case.schema else "", order=case.confidence or 0),
            Cell.number(case.documents),
            Cell.number(case.events),
            Cell("Newer schemas, types or weights exist" * case.outdated),
        ]
        for case in cases
    ]
    listed = table(("Case", "Schema", "Confidence", "Documents", "Events", "Note"), rows)
    search.on_value_change(lambda: listed.set_filter(search.value))
