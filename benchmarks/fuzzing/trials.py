"""Runs mutants, and groups their crashes by where they happened."""

import shutil
import signal
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from benchmarks.fuzzing.mutators import mutated_json, mutated_text
from benchmarks.fuzzing.targets import SEEDS, TARGETS
from kairos_kg import KairosError, KnowledgeBase

_READING_SECONDS, _USING_SECONDS = 2, 30


class HangError(BaseException):
    """No reader can take it for an error of its own."""


@dataclass
class Findings:
    """`crashes` has the first file of each kind of crash."""

    outcomes: Counter[str] = field(default_factory=Counter)
    crashes: dict[str, Path] = field(default_factory=dict)


def fuzz(name: str, mutants: int, used: int, seed: int, folder: Path) -> Findings:
    """Read so many mutants, and go on to use the first `used` of those that are accepted."""
    target, findings = TARGETS[name], Findings()
    seeds = {path: path.read_text("utf-8") for path in sorted(SEEDS.glob(target.seeds))}
    base = KnowledgeBase(folder / name / "store")
    target.read(next(iter(seeds)))  # the first call's imports are not a hang
    for number in range(mutants):
        dice = Random(f"{name} {seed} {number}")
        source = dice.choice(list(seeds))
        (path := folder / name / f"m{number}" / source.name).parent.mkdir(parents=True)
        if source.suffix == ".ann":
            shutil.copy(source.with_suffix(".txt"), path.parent)
        mutated = mutated_json if source.suffix.startswith(".json") else mutated_text
        path.write_bytes(mutated(dice, seeds[source]))
        try:
            with _within(_READING_SECONDS):
                target.read(path)
            findings.outcomes["accepted"] += 1
            if target.use and findings.outcomes["accepted"] <= used:
                with _within(_USING_SECONDS):
                    target.use(path, base)
                findings.outcomes["used"] += 1
        except KairosError:
            findings.outcomes["refused"] += 1
        except (Exception, HangError) as error:  # noqa: BLE001 - this is what is being counted
            findings.outcomes["crashed"] += 1
            findings.crashes.setdefault(_kind(error), path)
        if path not in findings.crashes.values():
            shutil.rmtree(path.parent)
    return findings


def _kind(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    ours = [f for f in frames if {"kairos_kg", "kairos_extractors"} & {*Path(f.filename).parts}]
    place = (ours or frames)[-1]
    return f"{type(error).__name__} at {place.filename}:{place.lineno} ({place.name})"


@contextmanager
def _within(seconds: float) -> Iterator[None]:
    """Processor time, so that a busy machine makes no difference."""

    def stop(*_: object) -> None:
        raise HangError

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
