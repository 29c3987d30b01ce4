"""Many short documents of real news: an article's first line and one passage of the rest."""

import random
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from training.corpora.annotated import Annotated, Split
from training.corpora.ecb import read_ecb
from training.corpora.tdg import read_tdg
from training.corpora.wikievents import read_wikievents

_SPLITS: tuple[Split, ...] = ("train", "tune", "test")
_WORDS = 14
_HEADLINE = 10
_DATE_LINE = 4


def write_briefs(folder: Path, count: int, skip: int = 0) -> None:
    """The same for the same arguments. Files are named at random, so incidents come mixed."""
    readers = read_ecb, read_tdg, read_wikievents
    articles = [each for read in readers for split in _SPLITS for each in read(split)]
    chance = random.Random(0)
    chance.shuffle(articles)
    briefs = list(dict.fromkeys(chain.from_iterable(map(_briefs, articles))))[skip : skip + count]
    if len(briefs) < count:
        raise SystemExit(f"The corpora give only {skip + len(briefs):,} briefs.")
    chance.shuffle(briefs)
    folder.mkdir(parents=True)
    for number, text in enumerate(briefs, skip):
        (folder / f"{number:05}.txt").write_text(text, "utf-8")


def _briefs(article: Annotated) -> Iterator[str]:
    spans = ((article.offsets[s[0]][0], article.offsets[s[-1]][1]) for s in article.sentences if s)
    texts = (article.text[start:end] for start, end in spans)
    first, *rest = [t for t in texts if "http" not in t and len(t.split()) > _DATE_LINE] or [""]
    passage: list[str] = []
    for sentence in rest:
        passage += sentence.split()
        if len(passage) >= _WORDS:
            yield f"{' '.join(first.split()[:_HEADLINE])}\n\n{' '.join(passage)}\n"
            passage = []
