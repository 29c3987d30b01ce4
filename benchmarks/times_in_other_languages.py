"""Times and amounts in Spanish, Russian and Ukrainian.

`python -m benchmarks.times_in_other_languages [--nerel]` scores the sentences of the table beside
this file, and the spans of NEREL's dev split, which has no values. A mention is right if it
overlaps the marked words and has their value.
"""

import argparse
import datetime
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.time_expressions import print_span_scores
from kairos_extractors.text.quantities import quantity_of
from kairos_extractors.text.times import find_times
from kairos_kg.model.evidence import Span
from training.corpora.annotated import corpus_folder

_DATE = datetime.date(2024, 3, 14)
_MARK = re.compile(r"\[([^=]+)=([^]]+)\]")
# NEREL's spans take in the preposition, which TimeML and these rules leave out.
_PREPOSITION = re.compile(r"(?:в течение|во?|на|со?|до|по|к|за|после)\s+", re.IGNORECASE)


def time_outcomes(marked: str, language: str) -> Iterator[str]:
    text = _MARK.sub(r"\1", marked)
    found = find_times(text, _DATE, language)
    unused = set(found)
    for mark in _MARK.finditer(marked):
        start = len(_MARK.sub(r"\1", marked[: mark.start()]))
        near = [t for t in found if t.span.start < start + len(mark[1]) and start < t.span.end]
        unused -= set(near)
        right = any(time.value == mark[2] for time in near)
        yield "times right" if right else "times wrong" if near else "times missed"
    yield from ["times spurious"] * len(unused)


def amount_outcome(phrase: str, expected: str, language: str) -> str:
    quantity = quantity_of(phrase, language)
    ends = (quantity.at_least, quantity.at_most) if quantity else ()
    read = "-".join("" if end is None else f"{end:.0f}" for end in ends) or "none"
    return "amounts right" if read == expected else "amounts wrong"


def score_sentences() -> None:
    counts: dict[str, Counter[str]] = {}
    lines = Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines()
    for language, text, *amount in (line.split("\t") for line in lines if line[0] != "#"):
        outcomes = (
            [amount_outcome(text, amount[0], language)]
            if amount
            else list(time_outcomes(text, language))
        )
        counts.setdefault(language, Counter()).update(outcomes)
        if not all(outcome.endswith("right") for outcome in outcomes):
            print("  not right:", text)
    for language, count in counts.items():
        print(language, ", ".join(f"{outcome} {n}" for outcome, n in sorted(count.items())))


def score_nerel() -> None:
    """Its DATE and TIME entities, leaving out those that lie inside another."""
    gold: list[tuple[int, range]] = []
    found: list[tuple[int, range]] = []
    for number, path in enumerate(sorted(corpus_folder("nerel").glob("dev/*.ann"))):
        text = path.with_suffix(".txt").read_text("utf-8")
        marks = re.findall(r"(?m)^T\d+\t(?:DATE|TIME) (\d+) (\d+)\t", path.read_text("utf-8"))
        spans = {Span(int(start), int(end)) for start, end in marks}
        outer = [span for span in spans if sum(other.holds(span) for other in spans) == 1]
        gold += [(number, _bare(text, span)) for span in outer]
        found += [(number, _bare(text, time.span)) for time in find_times(text, _DATE, "ru")]
    print(f"NEREL dev: {len(gold)} expressions")
    print_span_scores(found, gold)


def _bare(text: str, span: Span) -> range:
    preposition = _PREPOSITION.match(text, *span)
    return range(preposition.end() if preposition else span.start, span.end)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nerel", action="store_true", help="Score NEREL too; needs $KAIROS_DATA.")
    score_sentences()
    if parser.parse_args().nerel:
        score_nerel()


if __name__ == "__main__":
    main()
