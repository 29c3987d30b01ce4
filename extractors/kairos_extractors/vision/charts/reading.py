"""Tries each kind of chart on a drawing."""

from collections.abc import Sequence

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
    return (
        read_pie(patches, labels)
        or read_bars(grey, patches, labels, read)
        or read_curves(picture, grey, labels, read)
        or read_table(labels)
    )
