"""What a chart says, and the numbers that are printed on one."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from kairos_kg.model.media import Box

_NUMBER = re.compile(
    r"(?P<minus>[-−–—]?)(?P<sign>[$€£₽₴]?) ?"
    r"(?:(?P<grouped>[1-9]\d{0,2}(?P<by>[,. ])\d{3}(?:(?P=by)\d{3})*)|(?P<whole>\d{1,15}))"
    r"(?:[.,](?P<fraction>\d+))? ?(?P<unit>[%€₽₴]?)(?P<scale>[kKкКMМ]?)[-–—.,]?"
)
# In a chart's numbers, letters of these shapes are digits.
_LOOKALIKES = str.maketrans("OoОоlI|іІЗзбSB", "00001111133658")
_SCALES = {"": 1, **dict.fromkeys("kKкК", 1e3), **dict.fromkeys("MМ", 1e6)}


class Number(NamedTuple):
    amount: float
    unit: str = ""


@dataclass(frozen=True)
class Value:
    """It is `measured` against an axis or an area, or else was printed."""

    category: str
    series: str
    number: Number
    box: Box | None
    measured: bool = False


@dataclass(frozen=True)
class Chart:
    """`kind` is "bar chart", "line chart", "pie chart" or "table"."""

    kind: str
    values: tuple[Value, ...]


def number_of(text: str) -> Number | None:
    """One mark before exactly three digits groups thousands, in any of the four languages.

    >>> [number_of(text).amount for text in ("1,250", "1 250", "0,25", "1.250,5", "−3", "2O", "4k")]
    [1250.0, 1250.0, 0.25, 1250.5, -3.0, 20.0, 4000.0]
    >>> number_of("12.5%"), number_of("Oslo")
    (Number(amount=12.5, unit='%'), None)
    """
    mendable = len(text) == 1 or any(map(str.isdigit, text))
    if not (found := _NUMBER.fullmatch(text.translate(_LOOKALIKES) if mendable else text)):
        return None
    whole = found["whole"] or found["grouped"].replace(found["by"], "")
    amount = float(f"{whole}.{found['fraction'] or 0}") * _SCALES[found["scale"]]
    return Number(-amount if found["minus"] and amount else amount, found["sign"] or found["unit"])
