"""Fuzz the readers. FOLDER, which must be new, keeps a file for each kind of crash.

python -m benchmarks.fuzzing FOLDER [READER ...]
"""

import argparse
import logging
from pathlib import Path

from benchmarks.fuzzing.targets import TARGETS
from benchmarks.fuzzing.trials import fuzz
from kairos_kg.model.progress import log


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("readers", nargs="*", default=TARGETS, help=", ".join(TARGETS))
    parser.add_argument("--mutants", type=int, default=5000, help="for each reader")
    parser.add_argument("--used", type=int, default=30, help="of those, to run and export")
    parser.add_argument("--seed", type=int, default=0)
    options, crashes = parser.parse_args(), 0
    options.folder.mkdir()
    log.setLevel(logging.ERROR)
    for name in options.readers:
        found = fuzz(name, options.mutants, options.used, options.seed, options.folder)
        print(f"{name:10}", *(f"{n:6} {what}" for what, n in sorted(found.outcomes.items())))
        for kind, path in found.crashes.items():
            print(f"  {kind}\n    {path}", flush=True)
        crashes += len(found.crashes)
    raise SystemExit(bool(crashes))


if __name__ == "__main__":
    main()
