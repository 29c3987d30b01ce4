"""Makes one document and its evidence of all that was said, written, heard and seen in a file."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields, replace
from itertools import accumulate
from typing import Any, TypeVar

from kairos_extractors.media.lines import Line
from kairos_kg.model.english import moved
from kairos_kg.model.evidence import Document, Evidence, Mention, Passage, Span
from kairos_kg.model.media import Locator

M = TypeVar("M", bound=Mention)
# One character, like the line end that it stands for, and no sentence goes on past it.
_PARAGRAPH = "\u2029"


def compose(
    document: Document,
    lines: Sequence[Line],
    perceived: Iterable[Evidence],
    read: Callable[[Document], Evidence | None],
) -> Evidence:
    """People's words come first, then ours. `read` gives None for a language that it cannot."""
    script = _Script(lines)
    parts, texts, length = [], [line.text for line in lines], script.starts[-1]
    letters = Counter[str]()
    for line in lines:
        letters[line.language] += len(line.text)
    for language in sorted(letters):
        if found := read(replace(document, text=script.text_in(language), language=language)):
            parts.append(script.located(found))
    parts.append(Evidence(document=document, passages=tuple(script.passages())))
    for each in (each for each in perceived if each.document.text):
        parts.append(_shifted(each, length))
        texts.append(each.document.text)
        length += len(each.document.text) + 1
    language = max(letters, key=letters.__getitem__, default="en")
    return _merged(replace(document, text="\n".join(texts), language=language), parts)


class _Script:
    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self.starts = list(accumulate((len(line.text) + 1 for line in lines), initial=0))

    def text_in(self, language: str) -> str:
        """Other languages become spaces, so that every word keeps its offsets."""
        return "".join(
            (line.text if line.language == language else " " * len(line.text))
            + (" " if line.runs_on else _PARAGRAPH)
            for line in self.lines
        )[:-1]

    def passages(self) -> Iterator[Passage]:
        for line, start in zip(self.lines, self.starts, strict=False):
            span = Span(start, start + len(line.text))
            yield Passage(
                span=span, locator=line.locator, speaker=line.speaker, confidence=line.confidence
            )

    def locate(self, span: Span) -> Locator:
        first, last = (bisect_right(self.starts, at) - 1 for at in (span.start, span.end - 1))
        line, start = self.lines[first], self.starts[first]
        found = line.locate(Span(span.start - start, span.end - start))
        if last > first and line.runs_on:
            return replace(found, end=self.lines[last].locator.end)
        return found

    def located(self, evidence: Evidence) -> Evidence:
        """That a caption follows the narration in our text says nothing of their events' order."""

        def placed(mentions: Iterable[M]) -> tuple[M, ...]:
            return tuple(replace(each, locator=self.locate(each.span)) for each in mentions)

        links = (
            link
            for link in evidence.links
            if self.locate(link.source).channel is self.locate(link.target).channel
        )
        return replace(
            evidence,
            events=placed(evidence.events),
            entities=placed(evidence.entities),
            times=placed(evidence.times),
            links=tuple(links),
        )


def _shifted(evidence: Evidence, by: int) -> Evidence:
    shifted: Evidence = moved(evidence, lambda span: Span(span.start + by, span.end + by))
    return shifted


def _merged(document: Document, parts: Sequence[Evidence]) -> Evidence:
    """Each part numbers its chains from 0."""
    apart, chains = [], 0
    for part in parts:
        entities = tuple(replace(each, chain=each.chain + chains) for each in part.entities)
        apart.append(replace(part, entities=entities))
        chains = max((each.chain + 1 for each in entities), default=chains)
    lists: dict[str, Any] = {
        name: tuple(sorted((each for part in apart for each in getattr(part, name)), key=_place))
        for name in (field.name for field in fields(Evidence) if field.name != "document")
    }
    return Evidence(document=document, **lists)


def _place(found: Any) -> Any:
    return getattr(found, "span", found)
