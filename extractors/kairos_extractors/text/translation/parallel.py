"""A document beside its translation, linked word by word."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from kairos_extractors.text.segmentation import Segments, segment
from kairos_extractors.text.translation.alignment import Links, align
from kairos_kg.encoders.tagger import Tagger
from kairos_kg.model.evidence import Evidence, Span
from kairos_kg.model.progress import progress

_LONGEST = 80  # words; opus-mt leaves out much of anything longer
_PAUSES = frozenset({",", ";", ":", "—"})
_FAITHFUL = 0.65  # true translations score above 0.8, and those of other sentences below 0.6


@dataclass(frozen=True)
class Parallel:
    """`english.sentences[n]` translates the source's words `translated[n]`."""

    source: Segments
    text: str
    english: Segments
    translated: tuple[range, ...]
    links: Links

    @cached_property
    def sources(self) -> dict[int, list[int]]:
        """For each linked word of the source, its words in the translation."""
        found: dict[int, list[int]] = {}
        for english, source in self.links.items():
            found.setdefault(source, []).append(english)
        return found

    def project(self, span: Span, head: Span | None = None) -> Span | None:
        """Where a span of the translation is in the source; None if its head has no counterpart.

        It is the run of source words that no word linked elsewhere breaks: the one around the
        head, or else the longest. So one stray link cannot stretch it across the sentence.
        """
        inside = self.english.words_at(*span)
        runs = list(self._runs(inside))
        if head:
            heads = {self.links.get(word) for word in self.english.words_at(*head)}
            runs = [run for run in runs if heads.intersection(run)]
        if not runs:
            return None
        return Span(*self.source.span(max(runs, key=lambda run: (self._content(run), -run[0]))))

    def _content(self, run: Sequence[int]) -> int:
        return sum(len(self.source.words[word]) for word in run)

    def _runs(self, inside: range) -> Iterator[list[int]]:
        run: list[int] = []
        for word in sorted({self.links[each] for each in inside if each in self.links}):
            if run and self._parted(run[-1], word):
                yield run
                run = []
            run.append(word)
        if run:
            yield run

    def _parted(self, first: int, second: int) -> bool:
        """A particle does not part a phrase, as it is often linked to the wrong "of" or "the"."""
        if self.source.sentence_of(first) != self.source.sentence_of(second):
            return True
        between = range(first + 1, second)
        return len(between) > 3 or any(
            word in self.sources and len(self.source.words[word]) > 3 for word in between
        )


def translated(
    native: Evidence, language: str, translate: Callable[[str], str], tagger: Tagger
) -> Parallel:
    """A sentence whose translation has little to do with it is left out, as made up."""
    original = native.document.text
    source = segment(original, language)
    text = ""
    links: Links = {}
    offsets: list[tuple[int, int]] = []
    sentences: list[range] = []
    kept: list[range] = []
    for part in progress(list(_parts(source)), "Translating", "sentences"):
        start, end = source.span(part)
        english = translate(" ".join(original[start:end].split()))
        own = segment(english)
        if not own.words:
            continue
        glossed = [native.english(Span(*source.offsets[word])) for word in part]
        found, likeness = align(tagger, source.words[part.start : part.stop], glossed, own.words)
        if likeness < _FAITHFUL:
            continue
        # The extractor tells a headline or a dateline by its standing alone.
        runs_on = text.endswith(".") and "\n" not in original[source.span(kept[-1])[1] : start]
        text += " " if runs_on else "\n\n" if text else ""
        links |= {len(offsets) + word: part[other] for word, other in found.items()}
        sentences.append(range(len(offsets), len(offsets) + len(own.words)))
        offsets += [(len(text) + first, len(text) + last) for first, last in own.offsets]
        kept.append(part)
        text += english
    words = tuple(text[first:last] for first, last in offsets)
    return Parallel(
        source, text, Segments(tuple(offsets), words, tuple(sentences)), tuple(kept), links
    )


def _parts(source: Segments) -> Iterator[range]:
    """The sentences that have letters. A very long one is cut, at a pause if there is one."""
    for sentence in source.sentences:
        rest = sentence
        while rest:
            size = len(rest)
            if size > _LONGEST:
                pauses = (
                    n for n in range(_LONGEST, 20, -1) if source.words[rest[n - 1]] in _PAUSES
                )
                size = next(pauses, _LONGEST)
            part, rest = rest[:size], rest[size:]
            if any(letter.isalpha() for word in part for letter in source.words[word]):
                yield part
