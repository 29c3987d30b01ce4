"""One case: five ways to see it, and beside them a panel on what is selected."""

import asyncio
from typing import Any

from nicegui import ui

from kairos_kg.model.errors import NotFoundError
from kairos_kg.model.graph import Standing
from kairos_kg.model.vocabulary import Iri
from kairos_kg.store.quotations import Quotation
from kairos_kg.views.graph_picture import graph_picture
from kairos_kg.views.picture import SIGNS, State
from kairos_kg.views.report import CaseReport
from kairos_kg.workbench.canvas import Canvas, Tree
from kairos_kg.workbench.case import trees
from kairos_kg.workbench.case.claims import claims
from kairos_kg.workbench.case.conflicts import conflicts
from kairos_kg.workbench.case.header import header
from kairos_kg.workbench.case.identities import identities
from kairos_kg.workbench.case.inspector import STATE_WORDS, explanation_of, inspect
from kairos_kg.workbench.case.overview import corrections, overview
from kairos_kg.workbench.case.questions import questions
from kairos_kg.workbench.case.source import Sources
from kairos_kg.workbench.case.timeline import timeline
from kairos_kg.workbench.case.view import SELECTION, CaseView
from kairos_kg.workbench.frame import PAGE_SECONDS, empty, frame, reported
from kairos_kg.workbench.library.publishing import publish
from kairos_kg.workbench.links import case_link
from kairos_kg.workbench.services import Services
from kairos_kg.workbench.widgets import block, picks, tabs

_TABS = {
    "instantiation": "Instantiation",
    "timeline": "Timeline",
    "graph": "Graph G",
    "entities": "Entities",
    "conflicts": "Conflicts",
    "claims": "Claims",
    "questions": "Questions",
    "sources": "Sources",
    "corrections": "Corrections",
}


def register(services: Services) -> None:
    @ui.page("/case", response_timeout=PAGE_SECONDS)
    async def case(name: str = "", tab: str = "", at: str = "", document: str = "") -> None:
        with frame("Cases", name):
            if not services.base.store.exists():
                raise NotFoundError("case", name, ())
            report = await asyncio.to_thread(services.base.show, name)
            documents = await asyncio.to_thread(services.base.documents, name)
            page = _Page(services, report, list(documents), tab, document)
            await page.start(at)


class _Page:
    def __init__(
        self, services: Services, report: CaseReport, documents: list[str], tab: str, document: str
    ) -> None:
        self._view = CaseView(services, report, documents, self._select, self._quote, self._correct)
        self._selected, self._document, self._whole = Iri(""), document, False
        self._as_tree = sum(e.standing is Standing.GROUP for e in report.graph.events) > 1
        self._shown: Tree | Canvas | Sources | ui.html | None = None
        # One thing at a time, so that a slow answer never replaces a later one.
        self._turn = asyncio.Lock()
        self._client = ui.context.client
        self._head = block("head")
        with block("split") as self._body:
            with block("main"):
                first = tab if tab in _TABS else "instantiation" if report.schema else "graph"
                self._tabs = tabs(_TABS, first)
                self._tabs.on("update:model-value", self._turn_to_tab)
                self._stage = block("stage")
                self._legend = block("legend")
            self._panel = block("panel", "aside")

    async def start(self, at: str) -> None:
        """`at` is a step, an event or an entity, by its id or its IRI."""
        report = self._view.report
        things = [*report.things.values(), *report.steps.values()]
        named = (each.iri for each in things if at and at in (each.id, each.iri))
        self._selected = next(named, SELECTION if at == SELECTION else Iri(""))
        await self._show(report)

    async def _show(self, report: CaseReport) -> None:
        self._view.report = report
        if self._selected not in {SELECTION, *report.steps, *report.things}:
            self._selected = Iri("")
        with self._head.clear():
            header(self._view, self._show)
        with self._legend.clear():
            _legend(report)
        if isinstance(self._shown, Tree) and self._tabs.value == "instantiation" and report.schema:
            self._fill_tree(self._shown)
        else:
            await self._fill_stage()
        await self._fill_panel()

    async def _turn_to_tab(self) -> None:
        with self._client, reported():
            async with self._turn:
                await self._fill_stage()
                self._remember()

    async def _select(self, iri: Iri) -> None:
        with self._client, reported():
            async with self._turn:
                report = self._view.report
                self._selected = (
                    iri if iri in {SELECTION, *report.steps, *report.things} else Iri("")
                )
                self._point()
                if isinstance(self._shown, Sources) and iri in report.things:
                    await self._shown.show(self._shown.document, iri)
                await self._fill_panel()
                self._remember()

    async def _quote(self, quotation: Quotation) -> None:
        with self._client, reported():
            async with self._turn:
                self._tabs.value, self._document = "sources", quotation.document
                await self._fill_stage(quotation.start)
                self._remember()

    async def _correct(self, **options: Any) -> None:
        services, case = self._view.services, self._view.report.case

        def work() -> CaseReport:
            report = services.base.correct(case, **options)
            return report if report.matched else services.base.predict(case)

        with self._client, reported(self._body):
            async with self._turn:
                await publish(services.shelf)
                await self._show(await services.with_models(work))
            ui.notify("The case is up to date with your correction.", type="positive", timeout=1500)

    async def _fill_stage(self, at: int | None = None) -> None:
        view, tab, self._shown = self._view, self._tabs.value, None
        with self._stage.clear():
            if tab == "sources":
                self._shown = Sources(view)
                await self._shown.show(self._document, self._selected, at)
            elif tab == "claims":
                await claims(view)
            elif tab == "questions":
                await questions(view)
            elif tab == "entities":
                await identities(view)
            elif tab == "conflicts":
                await conflicts(view)
            elif tab == "corrections" and view.report.corrections.corrections:
                with block("scroll"), block("sheet-page"):
                    corrections(view)
            elif tab == "corrections":
                empty("rule", "No corrections. Select an event or a step to accept or reject it.")
            elif tab == "instantiation":
                self._instantiation()
            elif not view.report.graph.events:
                empty("search_off", "No events were found in the documents of this case.")
            elif tab == "timeline":
                self._shown = picks("", view.select).classes("scroll")
            else:
                self._graph()
        self._point()

    def _instantiation(self) -> None:
        if not (report := self._view.report).schema:
            why = "No schema fits this case." if report.matched else "This case is not matched."
            empty("account_tree", f"{why} You can choose a schema in the ⋮ menu.")
            return

        def switch(event: Any) -> None:
            self._whole = event.value
            self._fill_tree(tree)

        self._shown = tree = Tree("Instantiation", self._select)
        with tree.tools:
            ui.switch("All steps", value=self._whole, on_change=switch).props("dense size=sm")
        self._fill_tree(tree)

    def _fill_tree(self, tree: Tree) -> None:
        tree.show(trees.instantiation(self._view.report, self._whole))
        self._point()

    def _graph(self) -> None:
        async def switch(event: Any) -> None:
            self._as_tree = event.value
            await self._turn_to_tab()

        report = self._view.report
        if self._as_tree:
            self._shown = tree = Tree("Graph G", self._select)
            tree.show(trees.hierarchy(report))
            tools = tree.tools
        else:
            with block("toolbar"):
                ui.label("Events in order, and who takes part in them").classes("muted grow")
                tools = block("tools")
            self._shown = Canvas("Graph G", self._select, graph_picture(report))
        if any(event.children for event in report.graph.events):
            with tools:
                ui.switch("Hierarchy", value=self._as_tree, on_change=switch).props("dense size=sm")

    def _point(self) -> None:
        """In the instantiation an event is at its step, and in graph G a step is at its event."""
        iri = self._selected
        for match in self._view.report.instantiation.matches:
            if self._selected in (match.event, match.step):
                iri = match.step if self._tabs.value == "instantiation" else match.event
        if isinstance(self._shown, (Tree, Canvas)):
            self._shown.select(iri)
        elif isinstance(self._shown, ui.html):
            self._shown.content = timeline(self._view.report, iri)

    async def _fill_panel(self) -> None:
        iri = self._selected
        why = await asyncio.to_thread(explanation_of, self._view, iri) if iri else None
        with self._panel.clear(), block("scroll padded"):
            if iri:
                inspect(self._view, iri, why)
            else:
                overview(self._view)

    def _remember(self) -> None:
        """Keep the address such that it can be sent."""
        report = self._view.report
        things = [*report.things.values(), *report.steps.values()]
        own = next((each.id for each in things if each.iri == self._selected), "")
        at = own if own and sum(each.id == own for each in things) == 1 else self._selected
        self._document = (
            self._shown.document if isinstance(self._shown, Sources) else self._document
        )
        document = self._document * (self._tabs.value == "sources")
        link = case_link(report.case, tab=str(self._tabs.value), at=at, document=document)
        ui.navigate.history.replace(link)


def _legend(report: CaseReport) -> None:
    words = STATE_WORDS | ({} if report.schema else {State.SEEN: "Reported"})
    for state in State if report.schema else list(State)[:3]:
        with block(state):
            ui.label(SIGNS[state]).classes("sign")
            ui.label(words[state])
