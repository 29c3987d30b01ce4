"""python -m benchmarks.disagreements [FOLDER…] [--verbose] [--check]"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks.disagreements.cases import FIRST, FOLDER, Case, read_cases
from kairos_kg import KnowledgeBase
from kairos_kg.views.conflicts import conflict_line


def score(base: KnowledgeBase, case: Case, verbose: bool) -> Counter[str]:
    conflicts = base.conflicts(case.name).conflicts
    taken = [side for each in base.hypotheses(case.name, top=FIRST) for side in each.sides]
    missed = [p for p in case.planted if not any(map(p.is_raised_by, conflicts))]
    false = [c for c in conflicts if not any(p.is_raised_by(c) for p in case.planted)]
    if verbose:
        for planted in missed:
            print(f"  missed in {case.name}: {' / '.join(own[0] for own in planted.accounts)}")
        for conflict in false:
            print(f"  false in {case.name}: {conflict_line(conflict)}")
    return Counter(
        planted=len(case.planted),
        found=len(case.planted) - len(missed),
        alarms=len(conflicts),
        true=len(conflicts) - len(false),
        harmless=case.harmless,
        disputed=bool(case.planted),
        held=bool(case.planted) and all(each.is_held_by(taken) for each in case.planted),
    )


def measure(cases: Sequence[Case], scratch: Path, store: Path, verbose: bool) -> Counter[str]:
    base = KnowledgeBase(store)
    base.extract([case.write(scratch) for case in cases], each=True)
    return sum((score(base, case, verbose) for case in cases), Counter(cases=len(cases)))


def report(name: str, tally: Counter[str]) -> None:
    print(f"{name}: {tally['cases']} cases, {tally['harmless']} harmless differences")
    for label, part, whole in (
        ("disagreements found", "found", "planted"),
        ("alarms true", "true", "alarms"),
        (f"cases with every account in the first {FIRST} hypotheses", "held", "disputed"),
    ):
        print(
            f"  {label}: {tally[part]} of {tally[whole]} ({tally[part] / (tally[whole] or 1):.0%})"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="default: each folder of cases here")
    parser.add_argument("--verbose", action="store_true", help="list misses and false alarms")
    parser.add_argument("--check", action="store_true", help="only check the files")
    given = parser.parse_args()
    folders = given.folders or sorted({path.parent for path in FOLDER.glob("*/*.toml")})
    total = Counter[str]()
    for folder in folders:
        cases = read_cases(folder)
        if given.check:
            print(
                f"{folder}: {len(cases)} cases, {sum(len(c.planted) for c in cases)} disagreements"
            )
            continue
        with tempfile.TemporaryDirectory() as scratch:
            tally = measure(cases, Path(scratch), Path(scratch, "kairos.store"), given.verbose)
        report(folder.name, tally)
        total += tally
    if folders[1:] and total:
        report("all", total)


if __name__ == "__main__":
    main()
