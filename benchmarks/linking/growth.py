"""CPU time of relations and linking as a case grows, and of a large reference graph."""

import random
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from benchmarks.linking.gum import extracted, whole_graph
from kairos_kg import KnowledgeBase
from kairos_kg.linking.atlas import open_atlas
from kairos_kg.linking.linker import link
from kairos_kg.model.names import document_iri
from kairos_kg.pipeline.transactions import drafting

_ENTRIES = 50_000
_SYLLABLES = [consonant + vowel for consonant in "bdgklmnprstvz" for vowel in "aeiou"]


def growth(train: bool) -> Iterator[str]:
    """Articles are repeated under new names. Each size starts with nothing remembered."""
    articles = [evidence for _, evidence in extracted(train)]
    cases = []
    for count in (5, 50, 500):
        evidence = {
            document_iri("timed", str(n)): replace(own, document=replace(own.document, name=str(n)))
            for n, own in enumerate(islice(cycle(articles), count))
        }
        cases.append((whole_graph("timed", evidence), evidence))
    with tempfile.TemporaryDirectory() as folder:
        base = KnowledgeBase(Path(folder, "store"))
        for is_loaded in (False, True):
            if is_loaded:
                path, start = _invented(Path(folder, "large.ttl")), time.process_time()
                base.load(path)
                yield f"loading {_ENTRIES:,} entries: {time.process_time() - start:.1f} s"
            for graph, evidence in cases:
                with drafting(base.store) as draft, open_atlas(draft) as atlas:
                    start = time.process_time()
                    link(graph, evidence, atlas)
                    spent = time.process_time() - start
                yield f"{len(evidence)} documents, {len(graph.entities):,} entities: {spent:.2f} s"


def _invented(path: Path) -> Path:
    chance = random.Random(0)

    def name() -> str:
        words = ("".join(chance.choices(_SYLLABLES, k=3)) for _ in range(chance.randint(1, 2)))
        return " ".join(words).title()

    lines = (f'<urn:x:{n}> <urn:x:label> "{name()}" ; a <urn:x:Place> .\n' for n in range(_ENTRIES))
    path.write_text("".join(lines), "utf-8")
    return path
