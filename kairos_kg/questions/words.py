"""English words: their forms, and the closed classes that the templates must tell apart."""

import re
from functools import lru_cache

from lemminflect import getAllLemmas, getInflection

from kairos_kg.model.numerals import NUMBER_WORDS


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


WORD = re.compile(r"[^\W_]+(?:[-'’.,][^\W_]+)*")
DETERMINERS = listed(
    "a an the this that these those its his her their each every some any no another other both "
    "several many most more all"
)
PREPOSITIONS = listed(
    "about above across after against along amid among around as at before behind below between "
    "by despite down during following for from in inside into near of off on onto out outside over "
    "since through throughout to toward towards under until up upon via with within without"
)
JOINERS = listed(
    "and or but while when where which who whom whose that because although though if whether so"
)
BE = listed("am is are was were be been being")
HAVE = listed("has have had having")
MODALS = listed("can could may might must shall should will would do does did")
SINGULAR_PRONOUNS = listed("he him she her it")
PRONOUNS = SINGULAR_PRONOUNS | {"they", "them"}
NUMBERS = listed("dozens scores hundreds thousands millions").union(NUMBER_WORDS)
SMALL = DETERMINERS | PREPOSITIONS | JOINERS | BE | HAVE | MODALS | PRONOUNS | listed("what why")
_PLURALS = listed("people police personnel they them those others cattle")


def words_of(text: str) -> list[str]:
    return WORD.findall(text.lower())


@lru_cache(maxsize=50_000)
def lemmas(word: str, pos: str) -> tuple[str, ...]:
    """What the dictionary takes the word for, as a NOUN, a VERB, an ADJ or an ADV."""
    return tuple(getAllLemmas(word.lower(), pos).get(pos, ()))


def is_known(word: str) -> bool:
    return any(lemmas(word, pos) for pos in ("NOUN", "VERB", "ADJ", "ADV"))


@lru_cache(maxsize=50_000)
def forms(verb: str, tag: str) -> tuple[str, ...]:
    """The spellings of a verb for a Penn tag, such as VBD."""
    return tuple(getInflection(verb, tag))


def is_plural(noun: str) -> bool:
    """
    >>> [is_plural(noun) for noun in ("children", "police", "crisis", "crew")]
    [True, True, False, False]
    """
    noun = noun.lower()
    return noun in _PLURALS or any(each != noun for each in lemmas(noun, "NOUN"))


def stem(word: str) -> str:
    """One spelling for a word's inflections."""
    word = re.sub("['’]s$", "", word.lower())
    return (lemmas(word, "VERB") or lemmas(word, "NOUN") or (word,))[0]


def content(text: str) -> frozenset[str]:
    """
    >>> sorted(content("Who struck the ridges?"))
    ['ridge', 'strike']
    """
    return frozenset(stem(word) for word in words_of(text) if word not in SMALL)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def joined(*pieces: str) -> str:
    return " ".join(filter(None, pieces))
