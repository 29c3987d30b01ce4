"""The cost of `claims` on ECB+ articles, which tell of few incidents and so have many neighbours."""

import tempfile
import time
from pathlib import Path

from kairos_kg import KnowledgeBase
from training.corpora.ecb import read_ecb

SIZES = (50, 150, 500)


def main() -> None:
    """Each size is a case of its own, so none finds another's answers in its cache."""
    texts = [each.text for each in sorted(read_ecb("train"), key=lambda each: each.name)]
    print("documents | set aside | claims | links | CPU seconds | ms a claim | again, seconds")
    with tempfile.TemporaryDirectory() as scratch:
        for size in SIZES:
            (folder := Path(scratch, str(size))).mkdir()
            for number, text in enumerate(texts[:size]):
                (folder / f"{number}.txt").write_text(text, "utf-8")
            base = KnowledgeBase(Path(scratch, f"store-{size}"))
            (report,) = base.extract(folder)
            start = time.process_time()
            found = base.claims(report.case).found
            seconds = time.process_time() - start
            base.claims(report.case)
            again = time.process_time() - start - seconds
            print(
                f"{len(texts[:size])} | {len(report.graph.set_aside)} | {len(found.claims)} | "
                f"{len(found.links)} | {seconds:.1f} | {1000 * seconds / len(found.claims):.0f} | "
                f"{again:.1f}",
                flush=True,
            )
