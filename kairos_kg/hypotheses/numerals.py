"""The figures that are no noun phrase of their own, as in "put the turnout at 40,000"."""

import re
from collections.abc import Iterator

from kairos_kg.hypotheses.patterns import Patterns
from kairos_kg.hypotheses.reading import Sentence
from kairos_kg.model.evidence import EntityMention, Form, Quantity, Span
from kairos_kg.model.numerals import NUMBER_WORDS

_SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "m": 1e6, "billion": 1e9, "bn": 1e9}
_UNITS = {"$": "$", "dollar": "$", "£": "GBP", "pound": "GBP", "€": "EUR", "euro": "EUR"}
# A measure in the unit in which it is compared. "Pounds" are far more often money than weight.
_CONVERSIONS = {
    "USD": ("$", 1.0),
    "pound": ("GBP", 1.0),
    "kg": ("tonne", 0.001),
    "ton": ("tonne", 1.0),
    "mile": ("km", 1.609),
    "foot": ("m", 0.3048),
    "acre": ("hectare", 0.4047),
    "gallon": ("litre", 3.785),
}
_SAID = Patterns("numerals")


def value_of(numeral: str) -> float:
    """
    >>> value_of("Twenty-six"), value_of("40,000")
    (26.0, 40000.0)
    """
    if numeral[0].isdigit():
        return float(numeral.replace(",", ""))
    return float(sum(NUMBER_WORDS[word] for word in numeral.lower().split("-")))


def converted(amount: Quantity) -> Quantity:
    unit, factor = _CONVERSIONS.get(amount.unit, (amount.unit, 1.0))
    least, most = (each and each * factor for each in (amount.at_least, amount.at_most))
    return Quantity(least, most, amount.approximate, unit)


def bounded(sentence: Sentence, span: Span, amount: Quantity) -> Quantity:
    """With the "about" or "at least" that a mention may have been cut off from."""
    if amount.at_least != amount.at_most or not (
        found := _SAID["bounded"].search(sentence.before(span.start, 20))
    ):
        return amount
    least, most = (None if found[bound] else amount.at_least for bound in ("most", "least"))
    return Quantity(least, most, amount.approximate or bool(found["near"]), amount.unit)


def bare_figures(sentence: Sentence) -> Iterator[EntityMention]:
    """Each as the mention that it would be. Years, and parts of names and dates, are none."""
    counted = (Span(m.span.start, m.head.end) for m in sentence.entities if m.quantity)
    names = (m.head for m in sentence.entities if m.form is Form.NAME)
    taken = [*counted, *names, *(each.span for each in sentence.times)]
    for found in sentence.matches(_SAID["figure"]):
        span, number = Span(*found.span()), found["number"]
        unit = _UNITS.get(
            (found["sign"] or found["unit"] or "").lower(), "%" * bool(found["share"])
        )
        noun = None if unit else _SAID["noun"].match(sentence.after(span.end))
        is_label = re.fullmatch(r"(?:19|20)\d\d|one", number, re.IGNORECASE) or re.search(
            r"[a-z] [A-Z]\w+ $", sentence.before(span.start, 25)
        )
        if any(each.holds(Span(*found.span("number"))) for each in taken) or (
            is_label and not unit
        ):
            continue
        if unit or noun or _SAID["opens"].search(sentence.before(span.start, 12)):
            value = value_of(number) * _SCALES.get((found["scale"] or "").lower(), 1)
            least, most = (None if found[bound] else value for bound in ("most", "least"))
            end = span.end + (noun.end() if noun else 0)
            head = Span(sentence.text.rfind(" ", 0, end) + 1, end) if noun else span
            yield EntityMention(
                span=Span(span.start, end),
                head=head,
                form=Form.NOMINAL,
                chain=-1,
                quantity=Quantity(least, most, bool(found["near"]), unit),
            )
