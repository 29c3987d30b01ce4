"""`python -m benchmarks.features [--only PATTERN] [--door NAME]`, on a quiet machine."""

import logging
import re
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, suppress
from pathlib import Path
from threading import Event

import click
import psutil

from benchmarks.features.catalogue import FEATURES, Feature
from benchmarks.features.doors import DOORS, Door
from benchmarks.features.inputs import prepare

# Each size's scale, and how many usual sizes of text come before its own.
SIZES = {"warm": (1, 0), "usual": (1, 1), "large": (10, 2)}
_MB = 1 << 20
Figures = tuple[float, float]


@click.command()
@click.option("--only", default="", help="A regular expression for the features' names.")
@click.option("--door", "doors", multiple=True, type=click.Choice(list(DOORS)))
@click.option("--inputs", type=Path, help="Keep the inputs here, and use them if they are there.")
def main(only: str, doors: tuple[str, ...], inputs: Path | None) -> None:
    """Print a Markdown table: seconds at each size, and peak MB at the larger."""
    logging.getLogger("kairos_kg").setLevel(logging.ERROR)
    features = [each for each in FEATURES if re.search(only, each.name)]
    cells: dict[tuple[str, str], str] = {}
    with tempfile.TemporaryDirectory() as scratch:
        (root := (inputs or Path(scratch)).absolute()).mkdir(exist_ok=True)
        for folder, (scale, first) in SIZES.items():
            if not (root / folder).exists():
                prepare(root / folder, scale, first)
        for name in doors or DOORS:
            with DOORS[name](store := Path(scratch, "store")) as door:
                for feature in filter(door.offers, features):
                    if door.worker:  # once untimed, on other texts, to load what it needs
                        _measured(door, feature, root / "warm", store)
                    usual, large = (
                        _measured(door, feature, root / size, store) for size in ("usual", "large")
                    )
                    cells[feature.name, name] = f"{usual[0]:.2f}, {large[0]:.2f} ({large[1]:.0f})"
                    click.echo(f"{name}: {feature.name}: {cells[feature.name, name]}", err=True)
    click.echo(f"| Feature | {' | '.join(doors or DOORS)} |\n|---|" + "---|" * len(doors or DOORS))
    for feature in features:
        row = (cells.get((feature.name, name), "") for name in doors or DOORS)
        click.echo(f"| {feature.name} | {' | '.join(row)} |")


def _measured(door: Door, feature: Feature, inputs: Path, store: Path) -> Figures:
    """Seconds and peak MB. Every call finds the store as it was prepared."""
    shutil.rmtree(store, ignore_errors=True)
    shutil.copytree(inputs / "store", store)
    done = Event()
    with chdir(inputs), ThreadPoolExecutor(1) as pool:
        peak, began = pool.submit(_peak, door.worker, done), time.perf_counter()
        try:
            door.call(feature)
            seconds = time.perf_counter() - began
        finally:
            done.set()
            for left in [*inputs.glob("out*"), *inputs.glob("flood*")]:
                shutil.rmtree(left) if left.is_dir() else left.unlink()
    return seconds, peak.result()


def _peak(worker: psutil.Process | None, done: Event) -> float:
    """Of the process that works, with its children."""
    most = 0
    while True:
        with suppress(psutil.NoSuchProcess):
            family = [*filter(None, [worker]), *(worker or psutil.Process()).children(True)]
            most = max(most, sum(each.memory_info().rss for each in family))
        if done.wait(0.05):
            return most / _MB


if __name__ == "__main__":
    main()
