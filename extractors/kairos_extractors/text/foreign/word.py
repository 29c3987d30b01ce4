"""What is known of one word of another language."""

from dataclasses import dataclass
from enum import Enum, auto

NOMINAL = frozenset({"NOUN", "PROPN"})
VERBAL = frozenset({"VERB", "AUX"})
MODIFIERS = frozenset({"ADJ", "DET", "NUM"})
FINITE = frozenset({"past", "present", "future", "conditional"})


@dataclass(frozen=True)
class Analysis:
    """One way to read a word. `weight` is how likely it is, out of context.

    A verb's `form` is one of `FINITE`, "infinitive", "gerund", "participle", or "passive" for a
    participle that is a predicate by itself. `nominative` keeps the gender, as a surname must.
    `proper` is the class of entity that a name is of, such as "person".
    """

    lemma: str
    pos: str
    case: str = ""
    plural: bool = False
    form: str = ""
    proper: str = ""
    known: bool = True
    weight: float = 1.0
    nominative: str = ""


class Kind(Enum):
    SMALL = auto()  # a function word, whose English is never inflected
    COMMON = auto()
    NAME = auto()
    UNKNOWN = auto()  # only spelt in Latin letters
    ABSORBED = auto()  # another word of its phrase carries the English


@dataclass(frozen=True)
class Word:
    """`english` is a lemma, a phrase, or a name's spelling; a common word has other `senses`.

    `cases` are all that the word could be in, and a preposition `governs` those of its noun.
    `named` is a name's class of entity, if known. A `famous` name is whole by itself.
    """

    kind: Kind
    english: str
    pos: str
    analysis: Analysis
    phrase: range
    cases: frozenset[str] = frozenset()
    governs: frozenset[str] = frozenset()
    senses: tuple[str, ...] = ()
    named: str = ""
    famous: bool = False
