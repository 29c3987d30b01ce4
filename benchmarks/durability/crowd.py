"""Four writers beside eight readers.

Each writer adds reports to a case of its own, whose every version is known from a lone run. Between
those it adds a report to a case that all four share.
"""

import random
import shutil
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from benchmarks.durability.workload import Workload, leftovers, state, warm
from benchmarks.forks import FORKS, Child, apart

WRITERS, READERS, REPORTS = 4, 8, 4
_PAUSE = 0.5  # at most, between two readings
Versions = dict[tuple[int, str], int]


def crowd(workload: Workload, store: Path, reports: int, seed: int) -> Counter[str]:
    """`store` must be new. Each writer's case gets so many `reports`, up to four."""
    alone = workload.folder / "alone"
    versions, shared = apart(partial(_alone, workload, alone, reports))
    shutil.rmtree(alone)
    acknowledged, done = FORKS.Array("i", WRITERS), FORKS.Event()
    readers = [
        Child(partial(_read, store, versions, acknowledged, done, random.Random(seed + number)))
        for number in range(READERS)
    ]
    writers = [
        Child(partial(_write, workload, store, reports, acknowledged, number))
        for number in range(WRITERS)
    ]
    try:
        tally = Counter(commits=sum(writer.result() for writer in writers))
    finally:
        done.set()
    for reader in readers:
        tally += reader.result()
    last = apart(lambda: [versions.get((n, state(store, f"own{n}"))) for n in range(WRITERS)])
    tally["FAULT: work is lost"] += sum(version != reports for version in last)
    tally["FAULT: the shared case differs"] += apart(partial(state, store, "shared")) != shared
    tally["FAULT: leftovers stay"] += bool(leftovers(store))
    return +tally


def _alone(workload: Workload, store: Path, reports: int) -> tuple[Versions, str]:
    """How many reports a writer's case has in each of its states, and the shared case's last."""
    versions = {}
    for writer, number in product(range(WRITERS), range(reports)):
        workload.report(f"own{writer}", number)(warm(store))
        versions[writer, state(store, f"own{writer}")] = number + 1
    workload.report("shared", *range(WRITERS))(warm(store))
    return versions, state(store, "shared")


def _write(
    workload: Workload, store: Path, reports: int, acknowledged: Any, writer: int, _: object
) -> int:
    for number in range(reports):
        workload.report(f"own{writer}", number)(warm(store))
        acknowledged[writer] = number + 1
        if number == 0:
            workload.report("shared", writer)(warm(store))
    return reports + 1


def _read(
    store: Path,
    versions: Versions,
    acknowledged: Any,
    done: Any,
    dice: random.Random,
    _: Callable[[object], None],
) -> Counter[str]:
    tally = Counter[str]()
    while not done.is_set():
        time.sleep(dice.uniform(0, _PAUSE))
        if owed := acknowledged[writer := dice.randrange(WRITERS)]:
            seen = versions.get((writer, state(store, f"own{writer}")))
            tally["readings"] += 1
            tally["FAULT: a reader saw half a case"] += seen is None
            tally["FAULT: a reader missed acknowledged work"] += (seen or owed) < owed
    return tally
