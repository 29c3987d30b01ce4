"""Bar charts: upright or lying, plain, grouped or stacked, with an axis or with printed values."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kairos_extractors.vision.boxes import area, around, bottom, centre, right
from kairos_extractors.vision.charts.axes import (
    Reader,
    Scale,
    categories,
    find_scale,
    pieces,
    words_below,
)
from kairos_extractors.vision.charts.chart import Chart, Number, Value, number_of
from kairos_extractors.vision.charts.shapes import Patch, legend
from kairos_extractors.vision.strips import Grey
from kairos_extractors.vision.tesseract import Label, Word
from kairos_kg.model.media import Box

_NEAR = 4  # pixels that an outline or an axis line may take


class _Bar(NamedTuple):
    """`box` is the patch's when the chart is stood upright. A `stacked` one is off the baseline."""

    patch: Patch
    box: Box
    stacked: bool = False


class _Layout(NamedTuple):
    bars: list[_Bar]
    baseline: float
    lying: bool


def read_bars(
    grey: Grey, patches: Sequence[Patch], labels: Sequence[Label], read: Reader
) -> Chart | None:
    oblongs = [patch for patch in patches if patch.fill > 0.9]
    layouts = [own for lying in (False, True) if (own := _layout(oblongs, lying))]
    for layout in sorted(layouts, key=lambda own: -sum(area(bar.box) for bar in own.bars)):
        words = [
            word._replace(box=_upright(word.box, layout.lying))
            for label in labels
            for word in pieces(label)
        ]
        if numbers := _numbers(layout, words):
            bars = {bar.patch for bar in layout.bars}
            series = legend([patch for patch in patches if patch not in bars], labels)
            others = [label for label in labels if label not in series.values()]
            names = _names(layout, grey, others, [word for _, _, word in numbers.values()], read)
            keyed = {colour: label.text for colour, label in series.items()}
            values = (
                Value(names[bar], keyed.get(bar.patch.colour, ""), number, bar.patch.box, measured)
                for bar, (number, measured, _) in numbers.items()
            )
            return Chart("bar chart", tuple(values))
    return None


def _upright(box: Box, lying: bool) -> Box:
    """A quarter turn, which makes a bar that grows to the right grow upward."""
    return Box(box.y, -right(box), box.height, box.width) if lying else box


def _layout(oblongs: Sequence[Patch], lying: bool) -> _Layout | None:
    """The weightiest row of equally thick oblongs on one line, with those stacked on them."""
    bars = [_Bar(patch, _upright(patch.box, lying)) for patch in oblongs]
    best, baseline, weight = [], 0, 0
    for model in bars:
        alike = [b for b in bars if abs(b.box.width - model.box.width) <= 2 + model.box.width // 20]
        for y in (bottom(model.box), model.box.y):
            row = [b for b in alike if min(abs(bottom(b.box) - y), abs(b.box.y - y)) <= _NEAR]
            if len({bar.box.x // 4 for bar in row}) < 2 or len({b.box.height for b in row}) < 2:
                continue
            # A line between the parts of a stack is no baseline, though both parts touch it.
            size = sum(area(bar.box) for bar in row) * len({bar.box.x // 4 for bar in row})
            if size > weight and not any(_on(a.box, b.box) for a in row for b in row):
                best, baseline, weight = row, y, size
    if not best:
        return None
    for under in best:  # it grows as it is gone through
        best += (
            bar._replace(stacked=True)
            for bar in bars
            if _on(bar.box, under.box) and all(bar.patch is not own.patch for own in best)
        )
    order = sorted(best, key=lambda bar: (round(centre(bar.box)[0] / 4), -bar.box.y))
    return _Layout(order, baseline, lying)


def _on(upper: Box, lower: Box) -> bool:
    level = abs(upper.x - lower.x) <= 2 and abs(upper.width - lower.width) <= 3
    return level and upper.y < lower.y and abs(bottom(upper) - lower.y) <= _NEAR


def _numbers(
    layout: _Layout, words: Sequence[Word]
) -> dict[_Bar, tuple[Number, bool, Word | None]]:
    """Each bar's value, whether it was measured, and the word that gives it."""
    whole = around(bar.box for bar in layout.bars)
    scale = find_scale([w for w in words if not whole.x <= centre(w.box)[0] <= right(whole)])
    free = [word for word in words if not scale or word not in scale.ticks]
    printed = {bar: _printed(bar, layout.baseline, free) for bar in layout.bars}
    if scale is None or scale.slope > 0:
        if (scale := _implied_scale(layout, printed)) is None:
            return {}
    elif abs(scale.at(layout.baseline) / scale.slope) <= 1.5:
        # The baseline is where zero is, more exactly than the middle of the label "0".
        scale = replace(scale, offset=-scale.slope * layout.baseline)
    found: dict[_Bar, tuple[Number, bool, Word | None]] = {}
    for bar in layout.bars:
        amount = _measured(bar, layout.baseline, scale)
        found[bar] = scale.rounded(amount), True, None
        for word, number in printed[bar]:
            if abs(number.amount - amount) <= _NEAR * abs(scale.slope) + 0.02 * abs(amount):
                found[bar] = Number(number.amount, number.unit or scale.unit), False, word
    return found


def _end(bar: _Bar, baseline: float) -> int:
    return bar.box.y if centre(bar.box)[1] < baseline else bottom(bar.box)


def _measured(bar: _Bar, baseline: float, scale: Scale) -> float:
    return -scale.slope * bar.box.height if bar.stacked else scale.at(_end(bar, baseline))


def _printed(bar: _Bar, baseline: float, words: Sequence[Word]) -> list[tuple[Word, Number]]:
    """The numbers on a bar or just past its end, nearest to that last."""
    end = _end(bar, baseline)
    near = [
        (word, number)
        for word in words
        if bar.box.x <= centre(word.box)[0] <= right(bar.box) and (number := number_of(word.text))
        if bar.box.y <= centre(word.box)[1] <= bottom(bar.box)
        or (
            (centre(word.box)[1] < baseline) == (end < baseline)
            and abs(centre(word.box)[1] - end) < word.box.height / 2 + 1.5 * min(word.box[2:])
        )
    ]
    return sorted(near, key=lambda own: -abs(centre(own[0].box)[1] - end))


def _implied_scale(layout: _Layout, printed: dict[_Bar, list[tuple[Word, Number]]]) -> Scale | None:
    """With no axis, most of the bars must carry numbers that are in step with their lengths."""
    marks = [
        Word(own[-1][0].text, Box(0, _end(bar, layout.baseline) - 1, 2, 2), 1)
        for bar, own in printed.items()
        if own and not bar.stacked
    ]
    zero = Word("0", Box(0, round(layout.baseline) - 1, 2, 2), 1)
    scale = find_scale([zero, *marks]) or find_scale(marks)
    enough = 2 * len(marks) > sum(not bar.stacked for bar in layout.bars)
    return scale if scale and scale.slope < 0 and enough else None


def _names(
    layout: _Layout, grey: Grey, labels: Sequence[Label], used: Sequence[Word | None], read: Reader
) -> dict[_Bar, str]:
    """Each bar's category. Bars that touch, in different colours, share one."""
    groups: list[list[_Bar]] = []
    gaps = np.diff(sorted({bar.box.x for bar in layout.bars})) - layout.bars[0].box.width
    close = max(_NEAR, 0.4 * gaps.max())
    for bar in layout.bars:
        last = groups[-1] if groups else []
        fresh = all(bar.patch.colour != own.patch.colour for own in last)
        if not (last and fresh and bar.box.x - right(last[-1].box) <= close):
            groups.append([])
        groups[-1].append(bar)
    if len(groups) == 1:
        groups = [[bar] for bar in layout.bars]
    whole = around(bar.patch.box for bar in layout.bars)
    taken = {word.box for word in used if word}
    free = [label for label in labels if _upright(label.box, layout.lying) not in taken]
    if layout.lying:
        words = _words_beside(free, whole)
    else:
        words = words_below(grey, free, bottom(whole), whole.x, read)
    names = categories(words, [centre(around(bar.box for bar in own))[0] for own in groups])
    return {bar: name for own, name in zip(groups, names, strict=True) for bar in own}


def _words_beside(labels: Sequence[Label], whole: Box) -> list[Word]:
    """The column of labels to the left of lying bars, stood upright, without the axis's ticks."""
    rows = [
        Label(words)
        for label in labels
        if whole.y <= centre(label.box)[1] <= bottom(whole)
        if (words := tuple(own for own in label.words if _names_a_bar(own, whole.x)))
    ]
    edge = max(rows, key=lambda label: label.box.width).box.x if rows else 0
    return [
        Word(label.text.rstrip("-–—|"), _upright(label.box, True), label.confidence)
        for label in rows
        if right(label.box) > edge
    ]


def _names_a_bar(word: Word, axis: int) -> bool:
    return centre(word.box)[0] < axis - 2 * _NEAR and any(map(str.isalnum, word.text))
