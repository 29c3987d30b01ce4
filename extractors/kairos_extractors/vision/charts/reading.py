"""Tries each kind of chart on a drawing."""

import re
from collections.abc import Sequence
from dataclasses import replace

from kairos_extractors.vision.charts.axes import Reader
from kairos_extractors.vision.charts.bars import read_bars
from kairos_extractors.vision.charts.chart import Chart, number_of
from kairos_extractors.vision.charts.curves import read_curves
from kairos_extractors.vision.charts.pies import read_pie
from kairos_extractors.vision.charts.shapes import find_patches
from kairos_extractors.vision.charts.tables import read_table
from kairos_extractors.vision.strips import Grey
from kairos_extractors.vision.tesseract import Label
from kairos_kg.encoders.pictures import Picture

_LEGIBLE = 0.3
_POWER = re.compile(r"[1lI][eе]([-−]?\d{1,2})")


def read_chart(picture: Picture, grey: Grey, labels: Sequence[Label], read: Reader) -> Chart | None:
    """None unless the shapes and the numbers agree on one reading."""
    labels = [
        label
        for label in labels
        if number_of(label.text)
        or (label.confidence >= _LEGIBLE and any(map(str.isalnum, label.text)))
    ]
    if len(labels) < 2:
        return None
    patches = find_patches(picture)
    if pie := read_pie(patches, labels):
        return pie
    plot = read_bars(grey, patches, labels, read) or read_curves(picture, grey, labels, read)
    return _multiplied(plot, labels) if plot else read_table(labels)


def _multiplied(chart: Chart, labels: Sequence[Label]) -> Chart:
    """An axis with "1e6" at its end is in millions."""
    powers = (_POWER.fullmatch(word.text) for label in labels for word in label.words)
    if not (power := next(filter(None, powers), None)):
        return chart
    factor = 10.0 ** int(power[1].replace("−", "-"))
    values = (
        replace(own, number=own.number._replace(amount=own.number.amount * factor))
        if own.measured
        else own
        for own in chart.values
    )
    return replace(chart, values=tuple(values))
