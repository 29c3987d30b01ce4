"""Commands that are killed while they commit, or that run out of disk."""

import os
import random
import resource
import shutil
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.durability.workload import Command, leftovers, state, warm
from benchmarks.forks import Child, apart
from kairos_kg import KairosError
from kairos_kg.model.progress import watcher

Tally = Counter[str]
# Makes the disk as good as full, but for so many bytes.
Squeeze = Callable[[int], AbstractContextManager[None]]


@dataclass(frozen=True)
class Step:
    """A command, the states before and after it, and how long its commit takes undisturbed."""

    command: Command
    before: str
    after: str
    seconds: float


def undisturbed(commands: Sequence[Command], store: Path) -> list[Step]:
    steps: list[Step] = []
    for command in commands:
        writer = _committing(command, store)
        began = time.monotonic()
        writer.result()
        seconds, before = time.monotonic() - began, steps[-1].after if steps else ""
        steps.append(Step(command, before, apart(partial(state, store)), seconds))
    return steps


def kills(steps: Sequence[Step], store: Path, wanted: int, dice: random.Random) -> Tally:
    """Go through the steps again and again, until so many kills have hit a commit."""
    tally = Tally()
    for step in _rounds(steps, store):
        if tally["killed while committing"] == wanted:
            break
        writer = _committing(step.command, store)
        time.sleep(dice.uniform(0, step.seconds))
        writer.process.kill()
        writer.process.join()
        acknowledged = False
        with suppress(EOFError):
            acknowledged = writer.next()
        killed = not acknowledged and writer.process.exitcode == -signal.SIGKILL
        tally["killed while committing" if killed else "acknowledged first"] += 1
        tally += apart(partial(_aftermath, step, store, acknowledged))
    return tally


def full_disk(
    steps: Sequence[Step], store: Path, squeeze: Squeeze, tries: int, dice: random.Random
) -> Tally:
    """Each try has from no room at all to 32 MB, which is enough for any of the commits."""
    tally = Tally()
    for _, step in zip(range(tries), _rounds(steps, store), strict=False):
        room = int(2 ** dice.uniform(12, 25)) - 2**12
        error, seen = apart(partial(_squeezed, step.command, store, squeeze(room)))
        causes = ("No space left", "File too large", "disk is full", "disk I/O error")
        tally["refused" if error else "acknowledged"] += 1
        if error and not any(cause in error for cause in causes):
            tally[f"FAULT: the error hides its cause: {error}"] += 1
        if seen != (step.before if error else step.after):
            tally["FAULT: the store is not as the command said"] += 1
        tally += apart(partial(_aftermath, step, store, not error))
    return tally


@contextmanager
def small_files(room: int) -> Iterator[None]:
    """This needs no disk of its own, but only limits each file."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def filled(folder: Path, room: int) -> Iterator[None]:
    """Really fill the file system that `folder` is on."""
    try:
        with (folder / "ballast").open("wb") as ballast:
            os.posix_fallocate(ballast.fileno(), 0, shutil.disk_usage(folder).free - room)
        yield
    finally:
        (folder / "ballast").unlink()


def _rounds(steps: Sequence[Step], store: Path) -> Iterator[Step]:
    while True:
        if store.exists():
            shutil.rmtree(store)
        yield from steps


def _committing(command: Command, store: Path) -> Child:
    """A child that has done the command's work, and is just starting its commit."""

    def work(send: Callable[[object], None]) -> bool:
        watcher.set(lambda doing, *_: send(doing) if doing == "Saving" else None)
        command(warm(store))
        return True

    (writer := Child(work)).next()
    return writer


def _squeezed(
    command: Command, store: Path, squeeze: AbstractContextManager[None]
) -> tuple[str, str]:
    """The command's error, and the state that is read while the disk is still full."""
    with squeeze:
        try:
            command(warm(store))
        except KairosError as error:
            return str(error), state(store)
        return "", state(store)


def _aftermath(step: Step, store: Path, acknowledged: bool) -> Tally:
    tally = Tally({"left files behind": bool(leftovers(store))})
    found = state(store)
    if found == step.before and not acknowledged:
        tally["as before, and run again"] += 1
        step.command(warm(store))
        tally["FAULT: a rerun gives another export"] += state(store) != step.after
    elif found == step.after:
        tally["committed whole, though unacknowledged"] += not acknowledged
    else:
        tally["FAULT: work is lost, or half done"] += 1
    tally["FAULT: leftovers stay"] += bool(leftovers(store))
    return tally
