"""Triggers in other languages: `python -m benchmarks.extraction.languages [nerel] [meantime]`."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from time import process_time

import click

from benchmarks.extraction.scoring import overlap, share, span_of
from kairos_extractors.text import extractor_for
from kairos_kg.model.evidence import Document, Span
from training.corpora.annotated import corpus_folder, from_words

Gold = tuple[Document, list[list[Span]]]
"""A document, and the pieces of each of its gold triggers."""

_WORD = re.compile(r"\S*\w\S*")


def nerel() -> Iterator[Gold]:
    """The EVENT entities of NEREL's dev split."""
    for path in sorted(corpus_folder("nerel").glob("dev/*.ann")):
        marks = re.findall(r"^T\d+\tEVENT ([\d ;]+)\t", path.read_text("utf-8"), re.MULTILINE)
        triggers = [[Span(*map(int, piece.split())) for piece in mark.split(";")] for mark in marks]
        text = path.with_suffix(".txt").read_text("utf-8")
        yield Document(name=path.stem, text=text, language="ru"), triggers


def meantime() -> Iterator[Gold]:
    """The Spanish event mentions. Of the corpus's words and sentences, only the text is kept."""
    folder = corpus_folder("meantime") / "es"
    mentions = defaultdict(list)
    for mention in json.loads((folder / "event_mentions.json").read_text("utf-8")):
        mentions[mention["conll_doc_key"]].append(mention)
    lines = (folder / "meantime.conll").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if "\t" in line)
    for name, group in groupby(rows, lambda row: row[0]):
        own = list(group)
        sentences = ([row[3] for row in each] for _, each in groupby(own, lambda row: row[1]))
        annotated = from_words(name, sentences)
        number = {(int(row[1]), int(row[2])): word for word, row in enumerate(own)}
        triggers = [
            [span_of(annotated, [number[m["sent_id"], token]]) for token in m["tokens_number"]]
            for m in mentions[name]
        ]
        yield Document(name=name, text=annotated.text, language="es"), triggers


CORPORA = {"nerel": ("ru", nerel), "meantime": ("es", meantime)}


@click.command()
@click.argument("corpora", nargs=-1, type=click.Choice(list(CORPORA)))
@click.option("--weights", type=Path, help="A weight file other than the shipped one.")
def main(corpora: tuple[str, ...], weights: Path | None) -> None:
    """A gold trigger is found if an extracted one overlaps it. Punctuation counts as no word."""
    for name in corpora or CORPORA:
        language, read = CORPORA[name]
        extractor = extractor_for(language, weights)
        found, salient, flagged, with_sense = [], [], [], []
        seconds = 0.0
        for position, (document, triggers) in enumerate(read()):
            started = process_time()
            events = extractor.extract(document).events
            seconds += (process_time() - started) * bool(position)  # the first loads the models
            pieces = [(piece, event) for event in events for piece in (event.span, *event.parts)]
            for gold in triggers:
                hits = [e for piece, e in pieces if any(overlap(piece, own) for own in gold)]
                found.append(bool(hits))
                salient.append(any(event.salience >= 0.5 for event in hits))
            words = (Span(*word.span()) for word in _WORD.finditer(document.text))
            flagged += [any(overlap(piece, word) for piece, _ in pieces) for word in words]
            with_sense += [bool(event.roleset) for event in events]
        click.echo(f"{name}: gold triggers found: {share(found)}; and salient: {share(salient)}")
        click.echo(f"{name}: words flagged: {share(flagged)}")
        click.echo(f"{name}: mentions with a roleset: {share(with_sense)}")
        click.echo(f"{name}: {len(flagged) / seconds:,.0f} words a CPU second")


if __name__ == "__main__":
    main()
