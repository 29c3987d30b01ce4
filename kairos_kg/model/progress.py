"""How long work and usable flaws reach the user: the `kairos_kg` logger, and progress bars."""

import logging
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
log = logging.getLogger("kairos_kg")
announce = log.info
warn = log.warning
# Told what is being done, how many items are done, and of how many. If it raises, the work stops.
watcher: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("watcher", default=None)


@contextmanager
def intercepting(passes: Callable[[logging.LogRecord], bool]) -> Iterator[None]:
    """Meanwhile, every thread's messages go by `passes`, which may note, reword or stop them."""
    log.addFilter(passes)
    try:
        yield
    finally:
        log.removeFilter(passes)


def stage(doing: str) -> None:
    """Tell the watcher, if there is one, of work that cannot be counted."""
    if tell := watcher.get():
        tell(doing, 0, 0)


def progress(items: Collection[T], doing: str, unit: str) -> Iterable[T]:
    """Iterate, with a bar on standard error if it is a terminal and the work lasts a second."""
    if tell := watcher.get():
        return _watched(items, doing, tell)
    if len(items) < 2 or not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, desc=doing, unit=f" {unit}", delay=1, leave=False)


def _watched(
    items: Collection[T], doing: str, tell: Callable[[str, int, int], None]
) -> Iterator[T]:
    for done, item in enumerate(items):
        tell(doing, done, len(items))
        yield item
