"""python -m benchmarks.disagreements.growth [SIZE…]: CPU time of each stage as a case grows."""

import argparse
import datetime
import random
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest import mock

from kairos_kg import KnowledgeBase
from kairos_kg.pipeline.case import CaseStages

_CHOICES = {
    "blast": ("An explosion", "A blast", "A powerful explosion", "A huge blast"),
    "town": ("Lyon", "Lille", "Nantes", "Rouen", "Dijon", "Reims", "Brest", "Nancy"),
    "who": ("the mayor", "police", "a union leader", "the prefect", "rescue workers", "a doctor"),
    "cause": ("a gas leak", "sabotage", "a short circuit", "a bomb", "lightning", "corrosion"),
    "people": ("people", "workers", "residents", "employees"),
    "thing": ("school", "bridge", "clinic", "church", "depot", "library", "station", "museum"),
    "was": ("was", "was not"),
    "first": ("Anna", "Marc", "Ines", "Paul", "Lena", "Omar", "Yuki", "Igor", "Sara", "Noah"),
    "last": ("Borel", "Castan", "Duval", "Ferrand", "Gallet", "Hamon", "Jourdan", "Kessler"),
}
_SENTENCES = (
    "Investigators blamed {cause} for the explosion, according to {who}.",
    "A nearby {thing} {was} damaged, {first} {last} said.",
    "Hospitals said {many} {people} were injured.",
    "Firefighters evacuated {many} {people} after the roof collapsed.",
    "Police arrested {first} {last} in {town}.",
)


def article(chance: random.Random) -> str:
    """Figures, places, causes and names are drawn afresh, so most reports are new answers."""

    def filled(sentence: str) -> str:
        words = {slot: chance.choice(options) for slot, options in _CHOICES.items()}
        return sentence.format(few=chance.randint(2, 90), many=chance.randint(20, 900), **words)

    date = datetime.date(2024, 3, 4 + chance.randrange(3))
    lead = "{blast} at a factory in {town} killed {few} {people} on Monday, {who} said."
    body = " ".join(map(filled, (lead, *chance.sample(_SENTENCES, 3))))
    return f"Factory blast\n{date}\n\n{body}\n"


def measure(size: int) -> None:
    spent = Counter[str]()

    def timed(name: str, work: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(*arguments: Any) -> Any:
            start, inner = time.process_time(), spent.total()
            result = work(*arguments)
            spent.update({name: time.process_time() - start - (spent.total() - inner)})
            return result

        return wrapper

    chance = random.Random(size)
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as patches:
        (folder := Path(scratch, "case")).mkdir()
        for number in range(size):
            (folder / f"{number}.txt").write_text(article(chance))
        for stage in ("fuse", "link", "assess"):
            own = timed(stage, getattr(CaseStages, stage))
            patches.enter_context(mock.patch.object(CaseStages, stage, own))
        base = KnowledgeBase(Path(scratch, "store"))
        timed("the rest", base.extract)(folder)
        found = timed("conflicts", base.conflicts)("case")
        timed("hypotheses", base.hypotheses)("case")
    times = ", ".join(f"{name} {seconds:.2f} s" for name, seconds in spent.items())
    print(f"{size} documents, {len(found.conflicts)} conflicts: {times}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sizes", nargs="*", type=int, default=[5, 50, 500], help="the first warms up"
    )
    for size in parser.parse_args().sizes:
        measure(size)


if __name__ == "__main__":
    main()
