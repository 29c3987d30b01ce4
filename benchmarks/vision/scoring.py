"""Compares the values that were read from a chart with the true ones."""

import re

from benchmarks.vision.drawings import Truth
from kairos_extractors.vision import Sight

_LINE = re.compile(r"(.+?)(?:, (.+))?: (?:about )?(-?[\d.]+)\S?")
TOLERANCE = 0.02  # of the chart's largest value


def values_in(sight: Sight) -> Truth:
    lines = map(_LINE.fullmatch, sight.seen.document.text.split("\n"))
    return {(found[1], found[2] or ""): float(found[3]) for found in lines if found}


def right_values(found: Truth, truth: Truth) -> int:
    """How many have the right category, the right series and the right amount."""
    margin = TOLERANCE * max(map(abs, truth.values()))
    return sum(key in found and abs(found[key] - own) <= margin for key, own in truth.items())
