"""Spells known names as the case does, without letting Whisper's prompt into the transcript.

A prompted Whisper sometimes recites its prompt, or skips words. So the transcript is always the
unprompted one, and a prompted second reading may only replace words that are like a name.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher

from rapidfuzz import fuzz, process

from kairos_kg.encoders.whisper import TimedWord

MAX_NAMES = 2000
_PROMPTED = 8
_SURE = 0.9
_MISHEARD, _INFLECTED = 55, 80  # likeness of letters, in percent
_SPLIT_INTO = 3
_SAME_READING = 0.3


def _letters(*texts: str) -> str:
    return re.sub(r"[\W_]", "", "".join(texts)).casefold()


def _run(words: Iterable[TimedWord]) -> str:
    return _letters(*(word.text for word in words))


class KnownNames:
    def __init__(self, names: Sequence[str]) -> None:
        self._by_part: dict[str, str] = {}
        for name in names[:MAX_NAMES]:
            for part in name.split():
                if len(_letters(part)) > 3 and not part.islower():
                    self._by_part.setdefault(_letters(part), " ".join(name.split()))

    def respelt(
        self, words: list[TimedWord], prompted: Callable[[str], list[TimedWord]]
    ) -> list[TimedWord]:
        """`prompted` reads the same sound again. It is called only if a name may be misheard."""
        if not (parts := self._misheard(words)):
            return words
        names = list(dict.fromkeys(self._by_part[part] for part in parts))[:_PROMPTED]
        return _mended(words, names, prompted)

    def _misheard(self, words: Sequence[TimedWord]) -> list[str]:
        """Parts of names that doubtful words are like, the most alike first."""
        runs = [words[n : n + k] for n in range(len(words)) for k in range(1, _SPLIT_INTO + 1)]
        doubtful = [
            _run(run)
            for run in runs
            if (run[0].confidence < _SURE or not run[0].text.islower())
            and any(w.confidence < _SURE for w in run)
            and not any(_letters(w.text) in self._by_part for w in run)
        ]
        if not doubtful or not self._by_part:
            return []
        likeness = process.cdist(list(self._by_part), doubtful, scorer=fuzz.ratio).max(axis=1)
        ranked = sorted(zip(self._by_part, likeness, strict=True), key=lambda pair: -pair[1])
        return [part for part, like in ranked if like >= _MISHEARD]


def _mended(
    words: list[TimedWord], names: Sequence[str], prompted: Callable[[str], list[TimedWord]]
) -> list[TimedWord]:
    again = prompted(", ".join(names) + ".")
    old, new = ([_letters(word.text) for word in side] for side in (words, again))
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    if matcher.ratio() < _SAME_READING and (half := len(names) // 2):  # a long list gets recited
        return _mended(_mended(words, names[:half], prompted), names[half:], prompted)
    parts, result = [_letters(part) for name in names for part in name.split()], []
    for kind, a, b, c, d in matcher.get_opcodes():
        if kind == "replace" and _mends(old[a:b], new[c:d], parts):
            result += _within(again[c:d], words[a].start, words[b - 1].end)
        else:
            result += words[a:b]
    return result


def _mends(old: Sequence[str], new: Sequence[str], parts: Sequence[str]) -> bool:
    """Whether the new words bring a name, and each name that they bring was nearly heard."""
    heard = "".join(old)
    named = [word for word in new if any(fuzz.ratio(word, part) >= _INFLECTED for part in parts)]
    return (
        any(len(word) > 3 for word in named)
        and len(set(named)) == len(named)
        and len("".join(new)) <= 1.5 * len(heard) + 1
        and fuzz.ratio(heard, "".join(new)) >= _MISHEARD
        and all(fuzz.partial_ratio(word, heard) >= _MISHEARD for word in named)
    )


def _within(words: Sequence[TimedWord], start: int, end: int) -> list[TimedWord]:
    def held(time: int) -> int:
        return min(max(time, start), end)

    return [word._replace(start=held(word.start), end=held(word.end)) for word in words]
