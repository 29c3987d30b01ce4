"""Kill writers, fill the disk, and crowd a store. The status is 1 if anything went wrong.

python -m benchmarks.durability [--disk FOLDER] [--quick]
"""

import argparse
import os
import random
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.durability.crowd import REPORTS, crowd
from benchmarks.durability.interruptions import filled, full_disk, kills, small_files, undisturbed
from benchmarks.durability.workload import Workload

_LARGEST_DISK = 2**28


def trials(folder: Path, options: argparse.Namespace) -> Iterator[tuple[str, Counter[str]]]:
    workload, dice = Workload.written(folder), random.Random(options.seed)
    killed, tries, crowds, reports = (3, 2, 1, 1) if options.quick else (100, 30, 3, REPORTS)
    commands = workload.history()[: 2 if options.quick else None]
    workload.rehearse(commands[-1])
    steps = undisturbed(commands, folder / "undisturbed")
    yield "kill -9", kills(steps, folder / "killed", killed, dice)
    yield "a limit on file size", full_disk(steps, folder / "limited", small_files, tries, dice)
    if options.disk:
        with tempfile.TemporaryDirectory(dir=options.disk) as own:
            squeeze = partial(filled, Path(own))
            yield "a full disk", full_disk(steps, Path(own, "store"), squeeze, tries, dice)
    rounds = (
        crowd(workload, folder / f"crowd{n}", reports, options.seed + n) for n in range(crowds)
    )
    yield "four writers and eight readers", sum(rounds, Counter[str]())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--disk", type=Path, help="a small file system of its own, to be filled")
    parser.add_argument("--quick", action="store_true", help="a few tries of each")
    parser.add_argument("--seed", type=int, default=0)
    options, faults = parser.parse_args(), 0
    if options.disk and shutil.disk_usage(options.disk).total > _LARGEST_DISK:
        parser.error(f"--disk is filled, so it must be at most {_LARGEST_DISK >> 20} MB")
    os.environ["OMP_NUM_THREADS"] = "1"  # a model's threads would not survive a fork
    with tempfile.TemporaryDirectory() as folder:
        for name, tally in trials(Path(folder), options):
            lines = (f"  {number:5} {what}" for what, number in tally.items())
            print(name, *lines, sep="\n", flush=True)
            faults += sum(number for what, number in tally.items() if what.startswith("FAULT"))
    print(f"{faults} faults")
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
