"""Span F1 and speed of the time expression rules: python -m benchmarks.time_expressions [SPLIT].

The rules were written against the `train` split. The default, `test`, is TDG's development set
and ECB+'s held-out topics. Neither corpus has normalised values, so only spans are scored.
"""

import argparse
import datetime
import time
from collections.abc import Callable, Sequence
from itertools import groupby

from kairos_extractors.text.times import find_times
from training.corpora.annotated import Annotated
from training.corpora.ecb import read_ecb
from training.corpora.tdg import read_tdg

_ANY_DATE = datetime.date(2010, 6, 15)  # spans do not depend on it
_PREPOSITIONS = frozenset({"on", "in", "at", "for", "since", "from", "to", "of", "during"})


def tdg_times(document: Annotated) -> list[range]:
    """Runs of words marked as times. Two expressions with nothing between them count as one."""
    runs = groupby(range(len(document.words)), key=document.tags["time"].__contains__)
    marked = [list(words) for is_time, words in runs if is_time]
    return [range(words[0], words[-1] + 1) for words in marked]


def ecb_times(document: Annotated) -> list[range]:
    """ECB+ often includes the preposition, which TimeML and these rules leave out."""
    extents = (entity.words for entity in document.entities if entity.kind.startswith("TIME"))
    return [
        words[len(words) > 1 and document.words[words[0]].lower() in _PREPOSITIONS :]
        for words in extents
    ]


def report(
    name: str,
    documents: Sequence[Annotated],
    gold_of: Callable[[Annotated], list[range]],
    scored_of: Callable[[Annotated], Sequence[range]],
) -> None:
    gold: list[tuple[int, range]] = []
    found: list[tuple[int, range]] = []
    seconds = 0.0
    for number, document in enumerate(documents):
        started = time.process_time()
        mentions = find_times(document.text, _ANY_DATE)
        seconds += time.process_time() - started
        scored = {word for sentence in scored_of(document) for word in sentence}
        extents = [document.words_at(mention.span.start, mention.span.end) for mention in mentions]
        found += [(number, words) for words in extents if words[0] in scored]
        gold += [(number, words) for words in gold_of(document) if words[0] in scored]
    sentences = sum(len(document.sentences) for document in documents)
    print(f"{name}: {len(gold)} expressions; {1000 * seconds / sentences:.2f} ms a sentence")
    print_span_scores(found, gold)


def print_span_scores(
    found: Sequence[tuple[int, range]], gold: Sequence[tuple[int, range]]
) -> None:
    """Each span is a document's number and a range of its words or characters."""
    exact = len(set(found) & set(gold))
    print(_scores("exact", exact / len(found), exact / len(gold)))
    print(_scores("overlap", _touching(found, gold), _touching(gold, found)))


def _touching(these: Sequence[tuple[int, range]], those: Sequence[tuple[int, range]]) -> float:
    covered = {(number, word) for number, words in those for word in words}
    return sum(any((n, word) in covered for word in words) for n, words in these) / len(these)


def _scores(name: str, precision: float, recall: float) -> str:
    f1 = 2 * precision * recall / (precision + recall)
    return f"  {name:8} P {100 * precision:.1f}  R {100 * recall:.1f}  F1 {100 * f1:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", nargs="?", default="test", choices=["train", "tune", "test"])
    split = parser.parse_args().split
    find_times("", None)  # compiles the grammar outside the timing
    # The first line of a TDG article is its date, which is too easy to count.
    report("TDG", read_tdg(split), tdg_times, lambda document: document.sentences[1:])
    report("ECB+", read_ecb(split), ecb_times, lambda document: document.labelled_sentences)


if __name__ == "__main__":
    main()
