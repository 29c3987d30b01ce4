"""Word alignment, and what a second reading adds: `python -m benchmarks.word_alignment [SPLIT]`.

The translations are those of the table beside this file, so no translation model is needed.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from kairos_extractors.text import TextExtractor, extractor_for
from kairos_extractors.text.translation import SecondReading
from kairos_extractors.text.translation.parallel import Parallel, translated
from kairos_kg.model.evidence import Document

_MARK = re.compile(r"\^(\d)")


def pairs(split: str) -> Iterator[list[str]]:
    """Language, source and English, with their marks."""
    lines = Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines()
    return (line.split("\t")[1:] for line in lines if line.startswith(split))


def _marks(marked: str) -> dict[int, str]:
    """By the offset at which a word ends in the plain text."""
    return {mark.start() - 2 * n: mark[1] for n, mark in enumerate(_MARK.finditer(marked))}


def outcomes(parallel: Parallel, source: str, english: str) -> Iterator[str]:
    """For each marked English word, whether its link is right, wrong or missing."""
    numbers = _marks(source)
    ends = {
        parallel.english.offsets[word][1]: parallel.source.offsets[other][1]
        for word, other in parallel.links.items()
    }
    for end, number in _marks(english).items():
        yield (
            "unlinked"
            if end not in ends
            else "right"
            if numbers.get(ends[end]) == number
            else "wrong"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", nargs="?", default="test", choices=["tune", "test"])
    english_extractor = TextExtractor()
    extractors = {language: extractor_for(language) for language in ("es", "ru", "uk")}
    counts = {language: Counter[str]() for language in extractors}
    for language, source, english in pairs(parser.parse_args().split):
        text, count = _MARK.sub("", source), counts[language]
        translate = {text: _MARK.sub("", english)}.__getitem__
        tagger = extractors[language].tagger
        native = extractors[language].extract(Document(name="pair", text=text, language=language))
        count.update(outcomes(translated(native, language, translate, tagger), source, english))
        both = SecondReading(language, translate, english_extractor.extract).added_to(
            native, tagger
        )
        for name, found in (("native", native), ("merged", both)):
            count[f"{name} events"] += len(found.events)
            count[f"{name} arguments"] += sum(len(event.arguments) for event in found.events)
    for language, count in counts.items():
        print(language, ", ".join(f"{name} {n}" for name, n in sorted(count.items())))


if __name__ == "__main__":
    main()
