"""`python -m benchmarks.corpus grouping|workers|scale`. The last two want a quiet machine."""

import hashlib
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click
import psutil

from benchmarks.corpus.briefs import write_briefs
from benchmarks.run_speed import KAIROS, timed
from kairos_kg import KnowledgeBase
from kairos_kg.corpus.grouping import Newcomer, assign_cases
from kairos_kg.corpus.index import open_index
from training.corpora.annotated import Split
from training.corpora.ecb import read_ecb
from training.fusion.coreference import b_cubed
from training.grouping import ecb_reports

_MB = 1 << 20
_ADDED = 5


@click.group()
def main() -> None:
    pass


@main.command()
def grouping() -> None:
    """B³ on ECB+'s subtopics, with the documents shuffled and given at once or in twenty parts."""
    sets: list[tuple[Split, ...]] = [("test",), ("train", "tune", "test")]
    for splits in sets:
        reports = ecb_reports(*splits)
        random.Random(0).shuffle(reports)
        names = [each.document.name for each in reports]
        newcomers = list(map(Newcomer, names, (each.gist for each in reports), names))
        for parts in (1, 20):
            with tempfile.TemporaryDirectory() as folder, open_index(Path(folder, "i")) as index:
                for part in range(parts):
                    assign_cases(index, newcomers[part::parts])
                found = list(map(index.case_of, names))
            scores = b_cubed([each.incident for each in reports], found)
            figures = "precision {:.1f}, recall {:.1f}, F1 {:.1f}".format(*scores)
            click.echo(f"{'+'.join(splits)}, {len(names)} documents in {parts}: {figures}")


@main.command()
@click.option("--documents", default=400, show_default=True)
def workers(documents: int) -> None:
    """Whole commands on the clock, on ECB+ articles, with two and one single-threaded workers."""
    with tempfile.TemporaryDirectory() as scratch:
        (corpus := Path(scratch, "corpus")).mkdir()
        articles = [*read_ecb("test"), *read_ecb("tune"), *read_ecb("train")][:documents]
        for each in articles:
            (corpus / f"{each.name}.txt").write_text(each.text, "utf-8")
        click.echo(
            f"{len(articles)} articles, {sum(len(a.text.split()) for a in articles):,} words"
        )
        seconds, digests = {}, set()
        for count in (2, 1):  # the vectors of single words are cached, which helps the second
            store = Path(scratch, str(count))
            words = "run", corpus, "--split", "--workers", count, "--store", store
            began = time.perf_counter()
            command = psutil.Popen([*KAIROS, *map(str, words)], stdout=subprocess.DEVNULL)
            peaks = list(map(max, zip(*_sampled(command), strict=True)))
            seconds[count] = time.perf_counter() - began
            export = KnowledgeBase(store).export(format="nquads", private=True)
            digests.add(hashlib.sha256(export).digest())
            used = "{:.0f} MB, a worker {:.0f} MB; CPU {:.0f} s, workers {:.0f} s".format(*peaks)
            click.echo(
                f"{count}: {seconds[count]:.1f} s; the command {used}; {_size(store):.0f} MB"
            )
    click.echo(f"{seconds[1] / seconds[2]:.2f} times; the same export: {len(digests) == 1}")


@main.command()
@click.argument("folder", type=Path)
@click.option("--documents", default=10_000, show_default=True)
def scale(folder: Path, documents: int) -> None:
    """Memory over a long run with two workers, and then the cost of one more document."""
    corpus, store, more = folder / "corpus", folder / "store", folder / "more"
    write_briefs(corpus, documents)
    write_briefs(more, _ADDED, skip=documents)
    words = sum(len(path.read_text("utf-8").split()) for path in corpus.iterdir())
    command = [*KAIROS, "run", str(corpus), "--split", "--workers", "2", "--store", str(store)]
    with (folder / "cases.txt").open("w") as listing:
        samples = list(_sampled(psutil.Popen(command, stdout=listing)))
    cases = len(KnowledgeBase(store).list().cases)
    click.echo(f"{documents:,} documents, {words:,} words, {cases:,} cases")
    click.echo(
        "CPU seconds of the command and of its workers: {2:.0f}, {3:.0f}".format(*samples[-1])
    )
    for fifth in range(5):
        part = samples[len(samples) * fifth // 5 : len(samples) * (fifth + 1) // 5]
        own, worker, *_ = map(max, zip(*part, strict=True))
        click.echo(f"fifth {fifth + 1}: peak MB of the command {own:.0f}, of a worker {worker:.0f}")
    click.echo(f"{_size(store):.0f} MB on disk")
    add(folder)


def add(folder: Path) -> None:
    def cost(path: Path, store: Path) -> float:
        return timed(*KAIROS, "run", path, "--split", "--store", store)[0]

    paths = sorted((folder / "more").iterdir())
    empty = statistics.median(cost(path, Path(tempfile.mkdtemp(dir=folder))) for path in paths)
    full = statistics.median(cost(path, folder / "store") for path in paths)
    click.echo(f"one more: {full:.2f} s, against {empty:.2f} s in an empty store")


def _size(store: Path) -> float:
    return sum(path.stat().st_size for path in store.rglob("*")) / _MB


def _sampled(process: psutil.Popen) -> Iterator[tuple[float, float, float, float]]:
    """Twice a second: MB of the command and of its largest child, and the CPU seconds of each."""
    spent: dict[int, float] = {}
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            children = process.children(recursive=True)
            spent |= {each.pid: sum(each.cpu_times()[:2]) for each in children}
            largest = max((each.memory_info().rss for each in children), default=0)
            own = process.memory_info().rss
            yield own / _MB, largest / _MB, sum(process.cpu_times()[:2]), sum(spent.values())
        time.sleep(0.5)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)


if __name__ == "__main__":
    main()
