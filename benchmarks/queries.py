"""The named queries on a store of a million quads, beside bare pyoxigraph and rdflib.

    python -m benchmarks.queries FOLDER [--quads N] [--rdflib]

FOLDER keeps two stores between runs: the demo case with one copy, and with enough copies to reach N
quads. Queries ask about one case. Times are CPU milliseconds, the least of five runs. It exits with
1 if a query takes over twice the bare engine's time plus a start-up of 2 ms, if it is much slower
in the large store than in the small one, or if rdflib is not ten times slower in all.
"""

import argparse
import logging
import shutil
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat

from kairos_kg import KnowledgeBase
from kairos_kg.encoders.sentences import SentenceEncoder
from kairos_kg.model.mapping import Statement
from kairos_kg.model.names import case_iri
from kairos_kg.model.vocabulary import RDFS, SKOS, Iri
from kairos_kg.pipeline.querying import Similarity
from kairos_kg.store.analyst import BoundQuery, Question
from kairos_kg.store.catalogue import Changes, Content
from kairos_kg.store.draft import Draft
from kairos_kg.store.hints import SIMILARITY
from kairos_kg.store.named_queries import NamedQuery, named_queries

VALUES = {
    "case": "demo",
    "name": "Alder Gap",
    "type": "damage",
    "to": "homes burn",
    "words": "fire",
}
# A scan of one property in the large store would cost many times this.
GROWTH = 3
START_UP_MS = 2
# rdflib is stopped after this, and charged no more, so its total is a lower bound.
RDFLIB_SECONDS = 3


def copied(quads: Iterable[Quad], number: int) -> Iterator[Statement]:
    """The first copy shares its actors with the demo, and the others share theirs in pairs."""
    old, new = case_iri("demo"), case_iri(f"copy-{number}")

    def moved(term: Any) -> Any:
        return NamedNode(term.value.replace(old, new)) if isinstance(term, NamedNode) else term

    for subject, predicate, value, _ in quads:
        if predicate == RDFS.label and subject == NamedNode(old):
            value = Literal(f"copy-{number}")
        elif predicate in (RDFS.label, SKOS.altLabel) and "/entity/" in str(subject) and number > 1:
            value = Literal(f"{value.value} {number // 2}")
        yield moved(subject), predicate, moved(value)


def add_copies(base: KnowledgeBase, numbers: range) -> None:
    changes, old = Changes(), case_iri("demo")
    with base.store.snapshot() as snapshot:
        for entry in Draft(snapshot).entries(owner=old):
            quads = list(snapshot.quads(entry.iri))
            for number in numbers:
                new = case_iri(name := f"copy-{number}")
                own = replace(entry, iri=Iri(entry.iri.replace(old, new)), owner=new, inputs=())
                own = replace(own, name=name) if entry.content is Content.GRAPH_G else own
                changes.written[own.iri] = own, list(copied(quads, number))
    base.store.commit(changes)


def size(base: KnowledgeBase) -> int:
    with base.store.snapshot() as snapshot:
        return len(snapshot.store)  # type: ignore[attr-defined]


def stores(folder: Path, quads: int) -> tuple[KnowledgeBase, KnowledgeBase]:
    small, large = KnowledgeBase(folder / "small"), KnowledgeBase(folder / "large")
    if not large.store.exists():
        for unfinished in (small.store.folder, scratch := folder / "unfinished"):
            shutil.rmtree(unfinished, ignore_errors=True)
        small.demo()
        before = size(small)
        add_copies(small, range(1, 2))
        copies = range(2, 3 + (quads - size(small)) // (size(small) - before))
        add_copies(KnowledgeBase(shutil.copytree(small.store.folder, scratch)), copies)
        scratch.rename(large.store.folder)
    return small, large


def milliseconds(work: Callable[[], object], runs: int = 5) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return (time.process_time() - start) * 1000

    return min(once() for _ in range(runs))


def values_for(query: NamedQuery) -> dict[str, str]:
    return {p.name: VALUES[p.name] for p in query.parameters if p.required or p.name == "case"}


def bare_times(base: KnowledgeBase) -> dict[str, tuple[float, str]]:
    """Each query's time on a store that is open already, and its text with the parameters in."""
    found, encoder = {}, SentenceEncoder()
    with base.store.snapshot() as snapshot:

        def run(text: str) -> None:
            functions = {SIMILARITY: Similarity(lambda: encoder)}
            answer: Any = snapshot.query(text, union=True, functions=functions)
            list(answer)

        for name, query in named_queries().items():
            text = BoundQuery.of(Draft(snapshot), Question(query.text, values_for(query))).text
            found[name] = milliseconds(partial(run, text)), text
    return found


def rdflib_times(base: KnowledgeBase, texts: dict[str, str]) -> dict[str, tuple[float, int | None]]:
    """Milliseconds and rows, on one graph in memory. A query that is stopped has no rows."""
    import rdflib

    def stop(*_: object) -> None:
        raise TimeoutError

    logging.getLogger("rdflib").setLevel(logging.ERROR)  # it would be charged for its warnings
    graph, found = rdflib.Graph(), dict[str, tuple[float, int | None]]()
    with base.store.snapshot() as snapshot:
        everything: Any = snapshot.query("CONSTRUCT WHERE { ?s ?p ?o }", union=True)
        graph.parse(data=everything.serialize(format=RdfFormat.N_TRIPLES), format="nt")
    signal.signal(signal.SIGPROF, stop)
    for name, text in texts.items():
        start = time.process_time()
        signal.setitimer(signal.ITIMER_PROF, RDFLIB_SECONDS, 1)
        try:
            rows = len(graph.query(text))
        except TimeoutError:
            rows = None
        signal.setitimer(signal.ITIMER_PROF, 0)
        found[name] = (time.process_time() - start) * 1000, rows
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--quads", type=int, default=1_000_000)
    parser.add_argument("--rdflib", action="store_true", help="takes minutes and 2 GB")
    options = parser.parse_args()
    small, large = stores(options.folder, options.quads)
    opening = milliseconds(lambda: KnowledgeBase(large.store.folder).query("cases", case="demo"))
    print(f"{size(large):,} quads and {size(small):,} quads; a first query takes {opening:.1f} ms")
    print(f"{'query':24}{'rows':>6}{'ours':>9}{'bare':>9}{'small':>9}")
    few, bare, ours, misses = bare_times(small), bare_times(large), {}, []
    for name, query in named_queries().items():
        ask = partial(large.query, name, **values_for(query))
        ours[name], engine = milliseconds(ask), bare[name][0]
        slow = ours[name] > 2 * engine + START_UP_MS
        scans = "case" in values_for(query) and engine > GROWTH * few[name][0] + START_UP_MS
        verdict = " SLOW" * slow + " SCANS" * scans
        misses += [name] * bool(verdict)
        print(f"{name:24}{len(ask()):6}{ours[name]:9.1f}{engine:9.1f}{few[name][0]:9.1f}{verdict}")
    print(f"all: {sum(ours.values()):.0f} ms, bare {sum(ms for ms, _ in bare.values()):.0f} ms")
    if options.rdflib:
        # One needs our function, and one a named graph.
        texts = {n: text for n, (_, text) in bare.items() if n not in ("similar-events", "terms")}
        theirs = rdflib_times(large, texts)
        for name, (took, rows) in theirs.items():
            print(f"rdflib {name:24}{'stopped' if rows is None else rows:>8}{took:9.0f}")
        ratio = sum(took for took, _ in theirs.values()) / sum(map(ours.__getitem__, theirs))
        print(f"rdflib takes {ratio:.1f} times as long, start-ups included")
        misses += ["rdflib"] * (ratio < 10)
    sys.exit(f"missed: {', '.join(misses)}" if misses else 0)


if __name__ == "__main__":
    main()
