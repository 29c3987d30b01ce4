"""What was heard in a recording. Times are seconds from its start."""

from dataclasses import dataclass
from statistics import fmean


@dataclass(frozen=True)
class Word:
    """The text has the word's punctuation, and no spaces."""

    text: str
    start: float
    end: float
    confidence: float


@dataclass(frozen=True)
class Utterance:
    """A sentence, or as much of one as a speaker says in one go. Speakers count from 1."""

    words: tuple[Word, ...]
    language: str
    speaker: int

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def start(self) -> float:
        return self.words[0].start

    @property
    def end(self) -> float:
        return self.words[-1].end

    @property
    def confidence(self) -> float:
        return round(fmean(word.confidence for word in self.words), 3)


@dataclass(frozen=True)
class SoundEvent:
    label: str
    qnode: str
    start: float
    end: float
    confidence: float


@dataclass(frozen=True)
class Heard:
    """`lacks` has a message for each model that this recording needed and that cannot be had.

    `unclear` counts the seconds that sound like speech and gave no words.
    """

    utterances: tuple[Utterance, ...]
    sounds: tuple[SoundEvent, ...]
    seconds: float
    silent: bool
    lacks: tuple[str, ...] = ()
    unclear: float = 0.0
