"""Numbers in statements. The inference model takes any two that differ for a contradiction."""

import math
import re
from typing import NamedTuple

from kairos_kg.model.numerals import NUMBER_WORDS

_ROUGHLY = 0.15
FIGURE = re.compile(
    r"(?i)\b(?:(?P<least>at least|more than|over)|(?P<most>up to|as many as|fewer than|less than)"
    r"|(?P<about>about|around|some|nearly|almost|roughly|approximately|an estimated))? ?"
    rf"\b(?P<number>[0-9]{{1,12}}(?:,[0-9]{{3}})*(?:\.[0-9]+)?|{'|'.join(NUMBER_WORDS)})\b"
)


class _Range(NamedTuple):
    low: float
    high: float


def _range(found: re.Match[str]) -> _Range:
    written = found["number"].lower()
    value = NUMBER_WORDS.get(written) or float(written.replace(",", ""))
    slack = value * _ROUGHLY * bool(found["about"])
    return _Range(
        0 if found["most"] else value - slack, math.inf if found["least"] else value + slack
    )


def reconciled(one: str, other: str, rising: bool = False) -> str:
    """`one` with the other's figure, if each has one figure and both can be true.

    With `rising`, that is also so if the other's is higher.

    >>> reconciled("At least ten died.", "12 died."), reconciled("Ten died.", "12 died.")
    ('12 died.', 'Ten died.')
    """
    own, theirs = list(FIGURE.finditer(one)), list(FIGURE.finditer(other))
    if not own or len(own) != len(theirs):
        return one
    for mine, their in reversed(list(zip(own, theirs, strict=True))):
        first, second = _range(mine), _range(their)
        if first.low <= second.high and (rising or second.low <= first.high):
            start = mine.end() - len(mine[0].lstrip())
            one = one[:start] + their[0].strip() + one[mine.end() :]
    return one
