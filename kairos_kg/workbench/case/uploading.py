"""Takes files into a case, telling how far it has got, until it is done or cancelled."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from nicegui import ui

from kairos_kg.model.errors import KairosError
from kairos_kg.model.progress import watcher
from kairos_kg.views.report import Results
from kairos_kg.views.text import counted
from kairos_kg.workbench.frame import message, reported
from kairos_kg.workbench.library.publishing import publish
from kairos_kg.workbench.links import case_link
from kairos_kg.workbench.services import Services
from kairos_kg.workbench.widgets import (
    block,
    button,
    dialog,
    dialog_buttons,
    drop_zone,
    note,
)
from kairos_kg.workbench.widgets import field as text_field

T = TypeVar("T")
_KINDS = "Articles as text, HTML, PDF, Word or JSON; pictures, sound and video; or a graph G"
_LISTED = 6


class _CancelledError(KairosError):
    pass


@dataclass
class _Progress:
    """The worker's thread writes this, and the page reads it."""

    words: str = "Starting"
    share: float | None = None
    cancelled: threading.Event = field(default_factory=threading.Event)

    def tell(self, doing: str, done: int, total: int) -> None:
        if self.cancelled.is_set():
            raise _CancelledError
        if doing != "Running":  # it counts cases, and there is one
            self.words = doing + f": {done + 1:,} of {total:,}" * (total > 1)
            self.share = done / total if total > 1 else None


async def with_progress(services: Services, heading: str, work: Callable[[], T]) -> T | None:
    """Run the models behind a dialog. None if it was cancelled, which stores nothing."""
    progress = _Progress()

    def watched() -> T:
        watcher.set(progress.tell)  # the thread has its own copy of the context
        return work()

    def show() -> None:
        words.text = "Cancelling" if progress.cancelled.is_set() else progress.words
        bar.value = progress.share or 0
        bar.props["indeterminate"] = progress.share is None

    with dialog(heading) as held:
        held.props("persistent")
        bar = ui.linear_progress(show_value=False, size="6px").props(
            "indeterminate rounded instant-feedback"
        )
        words = note(progress.words)
        with block("buttons"):
            button("Cancel", progress.cancelled.set)
        ui.timer(0.25, show)
    try:
        await publish(services.shelf)
        return await services.with_models(watched)
    except _CancelledError:
        ui.notify("Cancelled. Nothing was stored.")
        return None
    finally:
        held.close()


def case_drop_zone(services: Services, case: str | None = None) -> None:
    """With no `case`, the files start one."""

    async def dropped(files: list[tuple[str, bytes]]) -> None:
        with reported():
            if len(named := dict(files)) < len(files):
                raise KairosError("two files have one name; rename one, or drop them apart")
            taken = {each.name for each in (await services.holdings()).cases}
            if not (name := case or await _asked_name(named, taken)):
                return
            results = await with_progress(
                services,
                f"Reading {counted(len(named), 'file')}",
                lambda: services.base.upload(name, named, run=name not in taken),
            )
            if results:
                await _tell_failures(results)
                ui.navigate.to(case_link(results[0].case))

    what = "Drop more documents here" if case else "Drop files here to start a case"
    drop_zone(what, _KINDS, dropped)


async def _asked_name(files: dict[str, bytes], taken: set[str]) -> str | None:
    def start() -> None:
        if given := (name.value or "").strip():
            held.submit(given)

    def warn() -> None:
        is_taken = (name.value or "").strip() in taken
        hint.text = "There is such a case, and the files will be added to it." * is_taken

    with dialog("Start a case") as held:
        more = f" and {len(files) - _LISTED:,} more" * (len(files) > _LISTED)
        note(", ".join(list(files)[:_LISTED]) + more)
        name = text_field("Name of the case", Path(next(iter(files))).stem).props("autofocus")
        name.on_value_change(warn).on("keydown.enter", start)
        hint = ui.label().classes("caution")
        warn()
        dialog_buttons(held, "Start", start)
    answer: str | None = await held
    return answer


async def _tell_failures(results: Results) -> None:
    if results.failures:
        with dialog(f"{counted(len(results.failures), 'file')} left out") as held:
            for failure in results.failures:
                ui.label(message(failure)).classes("problem")
            with block("buttons"):
                button("Open the case", held.close, main=True)
        await held
