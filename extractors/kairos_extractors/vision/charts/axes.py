"""A chart's scale, from the numbers along its axis, and its categories, from the words."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from PIL import Image

from kairos_extractors.vision.boxes import bottom, centre, right
from kairos_extractors.vision.charts.chart import Number, number_of
from kairos_extractors.vision.strips import Grey, Strip, find_strips
from kairos_extractors.vision.tesseract import Label, Word
from kairos_kg.model.media import Box

Reader = Callable[[Sequence[Strip]], list[Label]]
_MOST_TICKS = 30
_POWERS_OF_TEN = frozenset(range(100, 110))  # a logarithmic axis's 10² and 10³, as they are read
_ANGLES = (0, 30, 45, 60, 90)


@dataclass(frozen=True)
class Scale:
    """A value is `offset + slope * y`. `ticks` are the labels that agree with that."""

    offset: float
    slope: float
    unit: str
    ticks: tuple[Word, ...] = ()

    def at(self, y: float) -> float:
        return self.offset + self.slope * y

    def rounded(self, amount: float) -> Number:
        """With no more digits than a pixel can show."""
        return Number(round(amount, -math.floor(math.log10(3 * abs(self.slope)))) + 0.0, self.unit)


def pieces(label: Label) -> list[Word]:
    """A label that is one number, or else its words: ticks may be as close as words are."""
    return (
        [Word(label.text, label.box, label.confidence)] if number_of(label.text) else [*label.words]
    )


def find_scale(words: Sequence[Word]) -> Scale | None:
    """The longest column of numbers that grow evenly with height. A misread one is left out.

    None if there are two such axes, since nothing says which of them a shape belongs to.
    """
    numbers = [(word, number) for word in words if (number := number_of(word.text))]
    columns = {
        tuple((other, n) for other, n in numbers if _aligned(word.box, other.box))[:_MOST_TICKS]
        for word, _ in numbers
    }
    scales = [scale for column in sorted(columns) if (scale := _fitted(column))]
    best = max(scales, key=lambda scale: len(scale.ticks), default=None)
    return None if best and any(_rivals(best, other) for other in scales) else best


def categories(words: Sequence[Word], places: Sequence[float]) -> list[str]:
    """For each x, the words that are nearer to it than to any other. They come in reading order."""
    found: list[list[str]] = [[] for _ in places]
    reach = np.diff(sorted(places)).max(initial=0) / 2 or math.inf
    for word in words:
        away = [abs(centre(word.box)[0] - place) for place in places]
        if min(away) <= reach:
            found[away.index(min(away))].append(word.text)
    return [" ".join(own) for own in found]


def words_below(grey: Grey, labels: Sequence[Label], y: int, left: int, read: Reader) -> list[Word]:
    """The labels of the horizontal axis. A slanted one comes whole, in a box at its upper end."""
    start = max(left - len(grey) // 5, 0)
    band = Image.fromarray(grey[y:, start:])
    if min(band.size) < 8:
        return []
    paper = int(np.median(grey[y:]))
    turned = {
        angle: band.rotate(-angle, Image.Resampling.BICUBIC, expand=True, fillcolor=paper)
        for angle in _ANGLES
    }
    strips = {angle: find_strips(np.asarray(own), True) for angle, own in turned.items()}

    def top_end(box: Box, angle: int) -> Box:
        x, down = right(box) - turned[angle].width / 2, centre(box)[1] - turned[angle].height / 2
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        across, under = (
            x * cos + down * sin + band.width / 2,
            down * cos - x * sin + band.height / 2,
        )
        return Box(start + round(across), y + round(under), 1, 1)

    def length(angle: int) -> float:
        """Of the long strips that start at the axis, so that its title does not count."""
        return sum(
            strip.box.width - 1.5 * strip.box.height
            for strip in strips[angle]
            if strip.letters > 1
            and strip.box.width > 1.5 * strip.box.height
            and top_end(strip.box, angle).y - y < 4 * strip.box.height
        )

    if angle := max(_ANGLES, key=lambda own: length(own) * (0.8 if own else 1)):
        long = [strip for strip in strips[angle] if strip.box.width > strip.box.height]
        slanted = [Word(own.text, top_end(own.box, angle), own.confidence) for own in read(long)]
        return [word for word in slanted if word.box.y - y < 0.08 * len(grey)]
    return _first_rows([own for own in labels if centre(own.box)[1] > y and right(own.box) > left])


def rows_of(labels: Sequence[Label]) -> list[list[Label]]:
    """From the top down, each from left to right."""
    rows: list[list[Label]] = []
    for label in sorted(labels, key=lambda own: centre(own.box)[1]):
        if not rows or centre(label.box)[1] > bottom(rows[-1][0].box):
            rows.append([])
        rows[-1].append(label)
    return [sorted(row, key=lambda own: own.box.x) for row in rows]


def _first_rows(labels: Sequence[Label]) -> list[Word]:
    """The first row, and the second lines of its labels, but not the axis's title."""
    if not labels:
        return []
    rows = rows_of(labels)
    row = next(own for own in rows if 2 * len(own) > max(map(len, rows)))
    below = [
        own
        for own in labels
        if own not in row
        and any(
            -own.box.height < own.box.y - bottom(above.box) < 0.2 * own.box.height
            and abs(centre(own.box)[0] - centre(above.box)[0]) < 3
            for above in row
        )
    ]
    if len(below) == 1 and abs(centre(below[0].box)[0] - centre(row[len(row) // 2].box)[0]) < 3:
        below = []
    return [word for label in (*row, *below) for word in label.words]


def _rivals(best: Scale, other: Scale) -> bool:
    """A legend of years is a column of numbers too, but a short one that grows downward."""
    own, theirs = (np.ptp([tick.box.y for tick in each.ticks]) for each in (best, other))
    apart = set(best.ticks).isdisjoint(other.ticks) and 2 * theirs > own
    return bool(apart and other.slope < 0 and abs(other.slope / best.slope - 1) > 0.05)


def _aligned(one: Box, other: Box) -> bool:
    edges = right(one) - right(other), one.x - other.x, centre(one)[0] - centre(other)[0]
    return min(map(abs, edges)) <= 0.3 * min(one.height, one.width) + 1


def _fitted(column: Sequence[tuple[Word, Number]]) -> Scale | None:
    ys = np.array([centre(word.box)[1] for word, _ in column])
    amounts = np.array([number.amount for _, number in column])
    agreeing = np.zeros(len(ys), bool)
    for one, other in combinations(range(len(ys)), 2):
        if amounts[one] != amounts[other] and abs(ys[one] - ys[other]) > 8:
            step = (ys[other] - ys[one]) / (amounts[other] - amounts[one])
            own = np.abs(ys[one] + step * (amounts - amounts[one]) - ys) <= 3
            agreeing = max(agreeing, own, key=np.count_nonzero)
    if agreeing.sum() < max(3, 0.6 * len(ys)):
        return None
    if set(amounts[agreeing]) <= _POWERS_OF_TEN:
        return None
    slope, offset = np.polyfit(ys[agreeing], amounts[agreeing], 1)
    ticks = [own for own, agrees in zip(column, agreeing, strict=True) if agrees]
    unit = max(number.unit for _, number in ticks)
    return Scale(float(offset), float(slope), unit, tuple(word for word, _ in ticks))
