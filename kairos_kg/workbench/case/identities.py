"""Who and what a case's names are, how they are related, and which other cases share them."""

import asyncio
from collections import defaultdict

from kairos_kg.views.report import CaseReport
from kairos_kg.workbench.case.view import CaseView
from kairos_kg.workbench.frame import empty
from kairos_kg.workbench.links import case_link
from kairos_kg.workbench.tables import Cell, table
from kairos_kg.workbench.widgets import block, title


async def identities(view: CaseView) -> None:
    report, query = view.report, view.services.base.query
    links = await asyncio.to_thread(query, "identities", case=report.case)
    shared = await asyncio.to_thread(query, "linked-cases", case=report.case)
    others: dict[str, dict[str, None]] = defaultdict(dict)
    for row in shared:
        others[str(row["entity"])][str(row["otherCase"])] = None
    ids = {each.name: each.id for each in report.graph.entities}
    rows = []
    for row in links:
        entity, cases = str(row["entity"]), list(others[str(row["entity"])])
        sure = float(str(row["confidence"]))
        rows.append(
            (
                Cell(entity, case_link(report.case, tab="entities", at=ids.get(entity, ""))),
                Cell(str(row["identity"]), tags=(str(row["kind"]),), below=str(row["because"])),
                Cell(str(row["country"] or "")),
                Cell(str(row["reference"])),
                Cell(f"{sure:.0%}" * (row["reference"] != "NIL"), order=sure),
                Cell(", ".join(cases), case_link(cases[0]) if len(cases) == 1 else ""),
            )
        )
    related = _relations(report)
    if not rows and not related:
        empty("badge", "No entity of this case has a name.")
        return
    with block("scroll padded"):
        table(("Entity", "Is", "Country", "Reference", "Confidence", "Also in"), rows)
        if related:
            title("Relations", 2)
            table(("Subject", "Relation", "Object"), related)


def _relations(report: CaseReport) -> list[tuple[Cell, Cell, Cell]]:
    cells = {
        each.iri: Cell(each.name, case_link(report.case, tab="entities", at=each.id))
        for each in report.graph.entities
    }
    return [
        (
            cells[each.subject],
            Cell(
                each.name or " ".join(typing.name for typing in each.typings[:1]),
                tags=() if each.former else tuple(map(str, each.modality)),
            ),
            cells[other],
        )
        for each in report.graph.relations
        for other in each.objects
        if each.subject in cells and other in cells
    ]
