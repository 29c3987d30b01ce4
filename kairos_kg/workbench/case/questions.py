"""A case's questions: those that its sentences answer together, and those still open."""

import asyncio

from kairos_kg.model.questions import Question
from kairos_kg.views.report import CaseReport
from kairos_kg.workbench.case.view import CaseView
from kairos_kg.workbench.frame import empty
from kairos_kg.workbench.links import case_link
from kairos_kg.workbench.tables import Cell, table
from kairos_kg.workbench.widgets import block, note, title

_MOST = 200


async def questions(view: CaseView) -> None:
    report = view.report
    found = await asyncio.to_thread(view.services.base.questions, report.case, top=_MOST)
    if not found.answered and not found.open:
        empty("quiz", "This case raises no questions.")
        return
    with block("scroll padded"):
        if found.answered:
            title("Across sentences", 2)
            rows = [(_asked(report, q), Cell(q.answer), _evidence(q)) for q in found.answered]
            table(("Question", "Answer", "Evidence"), rows)
        if found.open:
            title("Open", 2)
            table(
                ("Question", "Raised by"), [(_asked(report, q), _evidence(q)) for q in found.open]
            )
        if max(found.all_answered, found.all_open) > _MOST:
            note(f"These are the best {_MOST}. The query named questions lists them all.")


def _asked(report: CaseReport, question: Question) -> Cell:
    link = case_link(report.case, tab="questions", at=question.about[0])
    return Cell(question.name, link, order=question.rank, tags=(str(question.basis),))


def _evidence(question: Question) -> Cell:
    documents = dict.fromkeys(each.document for each in question.evidence)
    return Cell(", ".join(documents), below=" … ".join(each.text for each in question.evidence))
