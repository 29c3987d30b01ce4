"""Text to words and sentences. English is split as the treebanks that the tagger learnt from."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from kairos_extractors.text.language import Splitting, fold, splitting_of

_STOPS = frozenset({".", "!", "?", "...", "…", ".-"})
_CLOSERS = frozenset({'"', "'", "''", "”", "’", ")", "]", "»"})
_DASHES = frozenset({"—", "–", "-", "--"})
_PARAGRAPH = re.compile(r"\n[^\S\n]*\n|\r[^\S\r\n]*\r|[\f\u2029]")
_NARROWEST_WRAP = 45
_WIDEST_WRAP = 130


@dataclass(frozen=True)
class Segments:
    """Words as character offsets, and sentences as ranges of word numbers."""

    offsets: tuple[tuple[int, int], ...]
    words: tuple[str, ...]
    sentences: tuple[range, ...]

    def span(self, words: Sequence[int]) -> tuple[int, int]:
        """The characters from the first of these words to the last."""
        return self.offsets[words[0]][0], self.offsets[words[-1]][1]

    def words_at(self, start: int, end: int) -> range:
        """The words that overlap these characters."""
        first = bisect_right(self.offsets, start, key=lambda offset: offset[1])
        return range(first, bisect_left(self.offsets, end, key=lambda offset: offset[0]))

    def sentence_of(self, word: int) -> int:
        """The number of the sentence that holds a word."""
        return bisect_right(self.sentences, word, key=lambda sentence: sentence.start) - 1


def segment(text: str, language: str = "en") -> Segments:
    """Split a text. Every visible character is in one word, and every word in one sentence."""
    splitting = splitting_of(language)
    offsets = tuple(match.span() for match in splitting.word.finditer(text))
    words = tuple(text[start:end] for start, end in offsets)
    starts = [0, *_sentence_starts(text, offsets, words, splitting), len(words)]
    sentences = tuple(range(a, b) for a, b in pairwise(starts) if a < b)
    return Segments(offsets, words, sentences)


def folded_words(phrase: str, language: str) -> tuple[str, ...]:
    """A dictionary's phrase, split as a text is, and folded."""
    return tuple(map(fold, splitting_of(language).word.findall(phrase)))


def _sentence_starts(
    text: str, offsets: tuple[tuple[int, int], ...], words: tuple[str, ...], splitting: Splitting
) -> Iterator[int]:
    width = _wrap_width(text)
    line_start = 0
    stopped = False
    for number in range(1, len(words)):
        previous, word = words[number - 1], words[number]
        gap = text[offsets[number - 1][1] : offsets[number][0]]
        stopped = previous in _STOPS or (stopped and previous in _CLOSERS)
        ends = bool(gap) and not word[0].islower() and word not in {",", ";", "”", ")"}
        if not stopped:
            ends = ends and _abbreviation_ends(previous, word, splitting)
        elif splitting.dashed_speech and word in _DASHES:  # as in «¡Fuera!» —gritó
            ends = ends and not "".join(words[number + 1 : number + 2]).islower()
        if "\n" in gap or "\r" in gap:
            # A line that had room for the next word was ended on purpose: a headline or an item.
            had_room = offsets[number][1] - line_start < 0.8 * width
            ends = ends or (had_room and not word[0].islower() and previous != ",")
            line_start = offsets[number][0]
        if ends or _PARAGRAPH.search(gap):
            stopped = False
            yield number


def _abbreviation_ends(previous: str, word: str, splitting: Splitting) -> bool:
    title = splitting.title.match(f"{previous} ")
    is_title = title is not None and title[0] == previous
    return previous.endswith(".") and word in splitting.openers and not is_title


def _wrap_width(text: str) -> float:
    """The column at which the text was hard-wrapped; infinite if it was not."""
    lines = [line.rstrip() for line in text.splitlines() if line.strip()]
    widest = max(map(len, lines), default=0)
    broken = sum(
        line[-1].isalnum() and following.lstrip()[0].islower()
        for line, following in pairwise(lines)
    )
    if broken and broken * 8 >= len(lines):
        return min(max(widest, _NARROWEST_WRAP), _WIDEST_WRAP)
    return float("inf")
