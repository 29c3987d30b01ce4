"""Line charts: the height of each coloured line above each label of the horizontal axis."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import ndimage

from kairos_extractors.vision.boxes import bottom, box_of, centre, right
from kairos_extractors.vision.charts.axes import Reader, find_scale, pieces, words_below
from kairos_extractors.vision.charts.chart import Chart, Value
from kairos_extractors.vision.charts.shapes import Mask, named_by
from kairos_extractors.vision.strips import Grey
from kairos_extractors.vision.tesseract import Label, Word
from kairos_kg.encoders.pictures import Picture
from kairos_kg.model.media import Box

_VIVID = 38
_HUES = 36
_THICKEST = 14  # pixels, markers included


def read_curves(
    picture: Picture, grey: Grey, labels: Sequence[Label], read: Reader
) -> Chart | None:
    scale = find_scale([word for label in labels for word in pieces(label)])
    if scale is None or scale.slope > 0:
        return None
    curves = [curve for mask in _by_hue(picture) if (curve := _curve(mask, labels))]
    if not curves:
        return None
    lowest = max(
        *(bottom(tick.box) - 2 for tick in scale.ticks),
        *(int(np.flatnonzero(mask.any(axis=1))[-1]) for _, mask in curves),
    )
    left = min(right(tick.box) for tick in scale.ticks)
    keys = {name.rpartition(" ")[2] for name, _ in curves}
    free = [label for label in labels if label.words[-1].text not in keys]
    values = []
    for mark in _marks(words_below(grey, free, lowest, left, read)):
        for name, mask in curves:
            if (y := _height(mask, centre(mark.box)[0])) is not None:
                box = Box(max(round(centre(mark.box)[0]) - 4, 0), max(round(y) - 4, 0), 8, 8)
                values.append(Value(mark.text, name, scale.rounded(scale.at(y)), box, True))
    return Chart("line chart", tuple(values)) if len(values) > 1 else None


def _by_hue(picture: Picture) -> Iterator[Mask]:
    """A thin line fades into the paper, which changes all of its colour but the hue."""
    red, green, blue = picture.astype(np.float32).transpose(2, 0, 1)
    across, up = red - (green + blue) / 2, (green - blue) * np.float32(3**0.5 / 2)
    vivid = np.hypot(across, up) > _VIVID
    hue = np.zeros(vivid.shape, int)
    hue[vivid] = np.round(np.arctan2(up[vivid], across[vivid]) * _HUES / (2 * np.pi)) % _HUES
    while vivid.sum() > picture.shape[1] // 4:
        commonest = np.bincount(hue[vivid]).argmax()
        own = vivid & ((hue - commonest + 1) % _HUES <= 2)
        vivid &= ~own
        yield own


def _curve(mask: Mask, labels: Sequence[Label]) -> tuple[str, Mask] | None:
    """Its name in the legend, and its pixels. Dots and filled areas are no line."""
    parts, _ = ndimage.label(ndimage.maximum_filter(mask, 9))
    name, kept = "", []
    for number, frame in enumerate(ndimage.find_objects(parts), 1):
        box = box_of(*frame)
        key = Box(box.x + 4, box.y + 4, box.width - 8, box.height - 8)
        if box.width < mask.shape[1] / 10 and (label := named_by(key, labels)):
            name = label.text
        elif box.width >= mask.shape[1] / 20:
            kept.append(number)
    line = mask & np.isin(parts, kept)
    thickness = line.sum(axis=0)[line.any(axis=0)]
    long = len(thickness) > mask.shape[1] / 3
    return (name, line) if long and np.median(thickness) <= _THICKEST else None


def _marks(words: Sequence[Word]) -> list[Word]:
    """Words that are only a space apart are one label."""
    marks: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.box.x):
        if not marks or word.box.x - right(marks[-1][-1].box) > 0.5 * word.box.height:
            marks.append([])
        marks[-1].append(word)
    return [Word(own.text, own.box, own.confidence) for own in map(Label, map(tuple, marks))]


def _height(line: Mask, x: float) -> float | None:
    """Where the line passes. A label may be centred a pixel or two past its end."""
    for column in (int(x) + shift for shift in (0, -1, 1, -2, 2, -3, 3)):
        rows = np.flatnonzero(line[:, max(column, 0) : max(column + 1, 0)])
        if len(rows) and np.ptp(rows) < 2 * len(rows) + 4:
            return float(np.mean(rows)) + 0.5
    return None
