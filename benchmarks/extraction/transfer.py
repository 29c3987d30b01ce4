"""Held-out lines of training/news: `python -m benchmarks.extraction.transfer [LANGUAGE]`."""

from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.extraction.scoring import Tally, share
from kairos_extractors.text import TextExtractor, extractor_for, frames
from kairos_extractors.text.entities import mention_heads
from kairos_extractors.text.reading import read
from training.corpora.news import FOLDER, read_news

LANGUAGES = sorted(path.stem for path in FOLDER.glob("*.txt"))


def held_out_news(extractor: TextExtractor) -> Iterator[str]:
    """The tagger's own outputs, given the words. Arguments and factuality are of given triggers."""
    triggers, arguments, entities = Tally(), Tally(), Tally()
    parents, factual = [], []
    for document in read_news(FOLDER / f"{extractor.language}.txt", held_out=True):
        reading = read(extractor.tagger, document)
        gold = {predicate.words[0]: predicate.roles for predicate in document.predicates}
        flagged = (reading.chances("trigger", "no") < 0.5).nonzero()[0]
        triggers.add(set(flagged.tolist()), gold.keys())
        for word, phrases in frames.phrases(reading, sorted(gold)).items():
            arguments.add(
                {(p.label, p.words) for p in phrases if "ARG" in p.label},
                {(r.label, r.words) for r in gold[word] if "ARG" in r.label},
            )
        entities.add(
            {reading.extents[head] for head in mention_heads(reading)},
            {entity.words for entity in document.entities},
        )
        parents += [reading.parents[word] == parent for word, parent in document.parents.items()]
        factual += [
            (reading.value("factuality", word) > 0) == (value > 0)
            for word, value in document.values["factuality"].items()
        ]
    yield f"trigger words: {triggers}"
    yield f"argument spans: {arguments}"
    yield f"entity mentions: {entities}"
    yield f"dependency heads right: {share(parents)}"
    yield f"sign of factuality right: {share(factual)}"


@click.command()
@click.argument("languages", nargs=-1, type=click.Choice(LANGUAGES))
@click.option("--weights", type=Path, help="A weight file other than the shipped one.")
def main(languages: tuple[str, ...], weights: Path | None) -> None:
    """These sentences have the same author and conventions as those that the tagger learns from."""
    extractors = [extractor_for(language, weights) for language in languages or LANGUAGES]
    for extractor in extractors:
        for line in held_out_news(extractor):
            click.echo(f"{extractor.language}: {line}")


if __name__ == "__main__":
    main()
