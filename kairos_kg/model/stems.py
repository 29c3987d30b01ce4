"""One key for the forms of an English word."""

import re
from functools import lru_cache

WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]{2,}")
_ENDING = re.compile(
    r"(?<=...)(?:ations?|ions?|ments?|ings?|ate[ds]?|ating|ie[ds]|e[ds]?|y|(?<!s)s)$"
)
_DOUBLED = re.compile(r"([^\W\d])\1$")


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """One key for the forms of a word.

    >>> {stem(word) for word in ("Evacuated", "evacuation", "evacuate")}, stem("spotted")
    ({'evacu'}, 'spot')
    """
    return _DOUBLED.sub(r"\1", _ENDING.sub("", word.lower().replace(",", "")))


def stems(text: str) -> list[str]:
    return [stem(word) for word in WORD.findall(text)]
