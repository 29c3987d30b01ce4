"""A case's documents, with the mentions of its events and entities marked."""

import asyncio
from html import escape
from itertools import chain
from typing import NamedTuple

from nicegui import ui

from kairos_kg.intake.graph_files import MEDIA_TYPE
from kairos_kg.model.evidence import Evidence, Mention, Span
from kairos_kg.model.names import document_iri
from kairos_kg.model.vocabulary import Iri
from kairos_kg.store.originals import MEDIA
from kairos_kg.views.graph_picture import event_states
from kairos_kg.views.report import CaseReport
from kairos_kg.workbench.case.media import show_media
from kairos_kg.workbench.case.view import CaseView
from kairos_kg.workbench.frame import empty, reported
from kairos_kg.workbench.widgets import block, note, picks, row, title

_SCROLL = (
    "setTimeout(() => document.querySelector('.source .current')"
    "?.scrollIntoView({block: 'center'}), 50)"
)


class _Mark(NamedTuple):
    span: Span
    iri: str
    kind: str


class Sources:
    def __init__(self, view: CaseView) -> None:
        self._view, self.document = view, ""
        self._clicked: int | None = None
        with block("split"):
            self._list = block("documents scroll")
            self._text = block("scroll grow")

    async def show(self, document: str, selected: str, at: int | None = None) -> None:
        """The mention that starts `at`, or else each one of what is `selected`, is picked out."""
        report, names = self._view.report, self._view.documents
        if not names:
            with self._text.clear():
                empty("description", "This case came without its documents.")
            return
        document = document if document in names else names[0]
        evidence = await asyncio.to_thread(self._view.services.base.evidence, report.case, document)
        self.document = document

        async def turn(name: str) -> None:
            with reported():
                await self.show(name, selected)

        with self._list.clear():
            lines = (row(name, name, kind="current" * (name == document)) for name in names)
            picks("".join(lines), turn)
        with self._text.clear(), block("reading"):
            if evidence.document.media_type == MEDIA_TYPE:
                empty("data_object", "This is a graph file. Its events come with no text to mark.")
                return
            is_media = evidence.document.media_type.startswith(MEDIA)
            if not (evidence.document.text or is_media):
                empty("description", "This document came without its text.")
                return
            if not evidence.document.text.startswith(evidence.document.title):
                title(evidence.document.title, 2)
            note(" · ".join(filter(None, (document, str(evidence.document.date or "undated")))))
            if is_media:
                mention = _chosen(evidence, report, selected, at, self._clicked)
                await show_media(self._view.services.base, report.case, evidence, mention, names)
            picks(marked(evidence, report, selected, at), self._pick).classes("source")
        ui.run_javascript(_SCROLL)

    async def _pick(self, key: str) -> None:
        """A mark stands for a thing, and in a media file also for its own seconds and box."""
        start, _, iri = key.partition(" ")
        self._clicked = int(start) if start.isdecimal() else None
        await self._view.select(iri)


def _chosen(
    evidence: Evidence, report: CaseReport, selected: str, at: int | None, clicked: int | None
) -> Mention | None:
    """The event's mention that starts `at`, or else the selected thing's, by choice `clicked`."""
    if at is not None:
        return next((each for each in evidence.events if each.span.start == at), None)
    document = document_iri(report.case, evidence.document.name)
    sources = {*thing.sources} if (thing := report.things.get(Iri(selected))) else set()
    own = [m for m in (*evidence.events, *evidence.entities) if m.iri_in(document) in sources]
    pointed = (m for m in own if clicked is not None and m.span.start <= clicked < m.span.end)
    return next(chain(pointed, own), None)


def marked(evidence: Evidence, report: CaseReport, selected: str, at: int | None) -> str:
    """The whole text as HTML. Where marks overlap, an event's is kept."""
    text, pieces, done = evidence.document.text, list[str](), 0
    for span, iri, kind in sorted(_marks(evidence, report)):
        if span.start >= done:
            is_current = iri == selected if at is None else span.start == at and kind != "entity"
            pieces += [
                escape(text[done : span.start]),
                f'<mark class="{kind}{" current" * is_current}" '
                f'data-pick="{span.start} {escape(iri)}">{escape(span.of(text))}</mark>',
            ]
            done = span.end
    return "".join([*pieces, escape(text[done:])])


def _marks(evidence: Evidence, report: CaseReport) -> list[_Mark]:
    document, states = document_iri(report.case, evidence.document.name), event_states(report)
    owners = {source: iri for iri, thing in report.things.items() for source in thing.sources}
    events = [
        _Mark(each.span, iri, states.get(iri, "background"))
        for each in evidence.events
        if (iri := owners.get(each.iri_in(document)))
    ]
    taken = {place for mark in events for place in range(*mark.span)}
    return events + [
        _Mark(each.head, iri, "entity")
        for each in evidence.entities
        if (iri := owners.get(each.iri_in(document))) and taken.isdisjoint(range(*each.head))
    ]
