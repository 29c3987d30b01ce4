"""News of every length, with the kind of story that each tells. `data/news/README.md` says how."""

import csv
import html
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from training.corpora.annotated import Annotated, Split, corpus_folder
from training.corpora.ecb import read_ecb
from training.corpora.tdg import read_tdg
from training.matching.scenarios import DATA

_SPLITS: tuple[Split, ...] = ("train", "tune", "test")
_LEFT_OUT = "left out"
_ARTICLE, _REPORT, _REPORTS = 20, 8, 4

Fits = Mapping[str, Sequence[str]]
"""For each library, the stems of the schemas that fit. One that ends in `?` may or may not."""
_Cut = tuple[str, str, Sequence[str], bool]


@dataclass(frozen=True)
class Story:
    """The texts of one case. `form` says how they were cut from their source."""

    source: str
    form: str
    texts: Sequence[str]
    fits: Fits
    held_out: bool


def stories() -> list[Story]:
    """Real news, and the short items that were written for each kind."""
    fits = {
        row.pop("kind"): {library: stems.split() for library, stems in row.items()}
        for row in _table("news/kinds.tsv")
    }
    kinds = {s: row["kind"] for row in _table("news/labels.tsv") for s in row["sources"].split()}
    written = [
        Story(f"brief{n}", "written", [_text(r["headline"], r["text"])], fits[r["kind"]], not n % 3)
        for n, r in enumerate(_table("news/briefs.tsv"))
    ]
    return written + [
        Story(source, form, texts, fits[kind], held_out)
        for source, form, texts, held_out in (*_wikinews(), *_ecb())
        if (kind := kinds.get(source, "none")) != _LEFT_OUT and not _is_spare(source, form, kind)
    ]


def _table(name: str) -> list[dict[str, str]]:
    with (DATA / name).open(encoding="utf-8") as rows:
        return list(csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE))


def _is_spare(source: str, form: str, kind: str) -> bool:
    """Long articles of the commonest kinds cost most and teach least, so a fifth of them do."""
    common = kind in ("none", "business", "politics", "election") and source.isdigit()
    return common and form == "article" and int(source) % 5 > 0


def _wikinews() -> Iterator[_Cut]:
    """Every article gives one short case, and every other one a long one too."""
    heads = "".join((corpus_folder("tdg") / f).read_text("utf-8") for f in ("train.txt", "dev.txt"))
    titles = dict(re.findall(r'<doc id="?(\w+).*? title="(.*?)">', heads))
    for split in _SPLITS:
        for article in read_tdg(split):
            name, (_, *body) = article.name, _sentences(article)
            title, draw = html.unescape(titles[name]), zlib.crc32(name.encode())
            cuts = [
                ("brief", _text(title, *body[:1])),
                ("opening", _text(*body[:2])),
                ("brief", _text(title, *body[:2])),
                ("excerpt", _text(*body[2:4])),
            ]
            long = [("article", _text(title, *body[:_ARTICLE]))] * (draw // 4 % 2)
            for form, text in (cuts[draw % 4], *long):
                if text:
                    yield name, form, [text], False


def _ecb() -> Iterator[_Cut]:
    """A topic tells of two incidents. Each gives one report, and some give several as one case."""

    def incident(report: Annotated) -> str:
        return f"ecb{report.topic}{'plus' * report.name.endswith('plus')}"

    for split in _SPLITS:
        for name, reports in groupby(sorted(read_ecb(split), key=incident), incident):
            first, *rest = (_text(*_sentences(each)[:_REPORT]) for each in reports)
            yield name, "article", [first], split == "test"
            if split == "test" or zlib.crc32(name.encode()) % 4 == 0:
                yield name, "several", rest[:_REPORTS], split == "test"


def _sentences(document: Annotated) -> list[str]:
    return [each for each in document.text.split("\n\n") if not each.startswith("http")]


def _text(*paragraphs: str) -> str:
    return "\n\n".join(filter(None, paragraphs))
