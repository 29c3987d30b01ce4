"""Finds the lines of text in a picture, and cuts each out as dark letters on white.

Tesseract expects a page. Given a photograph, it spends seconds on foliage and misses a white
caption, and given a chart it drops lone digits. So it is given only these strips.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from kairos_extractors.vision.boxes import around, box_of, padded, slices
from kairos_kg.model.media import Box

Grey = NDArray[np.uint8]
Numbers = NDArray[np.int64]
MOST_STRIPS = 400
_MOST_IN_A_PHOTOGRAPH = 60
_CONTRAST = 45
_SMALLEST = 6  # pixels of a letter's height
_SPACE = 1.15  # the widest gap within a line, in letter heights
_NEIGHBOURS = 6
_AROUND = np.ones((3, 3), bool)
_LIGHT, _DARK = 160, 50


@dataclass(frozen=True)
class Strip:
    """`pixels` show what is in `box`. `letters` counts its blots of a letter's size."""

    box: Box
    pixels: Grey
    letters: int


def find_strips(grey: Grey, drawn: bool) -> list[Strip]:
    """In reading order. Only in a `drawn` picture is a lone blot likely to be a letter."""
    shades = (grey, ~grey) if drawn else (grey, ~grey, _outlined(grey))
    found = [strip for shade in shades for strip in _dark_lines(shade, drawn)]
    longest = sorted(found, key=lambda strip: -strip.letters)
    kept = longest[: MOST_STRIPS if drawn else _MOST_IN_A_PHOTOGRAPH]
    return sorted(kept, key=lambda strip: (strip.box.y, strip.box.x))


def _outlined(grey: Grey) -> Grey:
    """Only the light blots with black all round, as a subtitle's letters have, dark on white.

    Over a light picture, what shows between such letters is as light as they are.
    """
    light = grey > _LIGHT
    blots, count = ndimage.label(light, _AROUND)
    edge = light & ~ndimage.minimum_filter(light, 3)
    bare = edge & (ndimage.minimum_filter(grey, 5) > _DARK)
    edges, bares = (np.bincount(blots[own], minlength=count + 1) for own in (edge, bare))
    kept = ndimage.maximum_filter((bares < 0.05 * edges)[blots], 3)
    return np.asarray(np.where(kept, ~grey, 255), np.uint8)


def _dark_lines(grey: Grey, drawn: bool) -> Iterator[Strip]:
    # Closing paints over every stroke that is thinner than its window, which leaves the paper.
    ink = ndimage.grey_closing(grey, size=(max(15, max(grey.shape) // 40) | 1,) * 2) - grey
    blots, _ = ndimage.label(
        (ink > _CONTRAST) & (ink > ndimage.maximum_filter(ink, 7) * 0.45), _AROUND
    )
    boxes = np.array([box_of(*each) for each in ndimage.find_objects(blots)], int).reshape(-1, 4)
    _, _, width, height = boxes.T
    filled = np.bincount(blots.ravel())[1:] / (width * height)
    swatch = (filled > 0.9) & (width > 0.7 * height)
    fits = (height < 0.9 * grey.shape[0]) & (width < 10 * height) & (filled > 0.12)
    letters = np.flatnonzero((height >= _SMALLEST) & fits & ~swatch)
    for members in _lines(boxes[letters]):
        own = letters[members]
        if (filled[own] > 0.8).all() or not (drawn or _regular(boxes[own])):  # ticks, or leaves
            continue
        own = np.union1d(own, _marks(boxes, around(map(Box._make, boxes[own].tolist()))))
        box = around(map(Box._make, boxes[own].tolist()))
        frame = slices(padded(box, 2))
        strokes = np.isin(blots[frame], own + 1)
        rim = np.concatenate([grey[frame][[0, -1]].ravel(), grey[frame][:, [0, -1]].ravel()])
        # The holes in light letters are dark blots too, of the shade that lies all round.
        if np.median(rim) - np.percentile(grey[frame][strokes], 25) < _CONTRAST / 2:
            continue
        depth = ink[frame] / np.percentile(ink[frame][strokes], 80)
        pixels = 255 * (1 - depth.clip(0, 1) * ndimage.binary_dilation(strokes, _AROUND))
        x, y = frame[1].start, frame[0].start
        yield Strip(Box(x, y, *pixels.shape[::-1]), pixels.astype(np.uint8), len(members))


def _lines(boxes: Numbers) -> list[Numbers]:
    """Groups of blots, each beside the next and of a like height."""
    if not len(boxes):
        return []
    x, y, width, height = boxes.T
    middle = y + height / 2
    starts, ends = np.column_stack([x, 2 * middle]), np.column_stack([x + width, 2 * middle])
    nearest = KDTree(starts).query(ends, k=list(range(1, min(_NEIGHBOURS, len(x)) + 1)))[1]
    one, other = np.repeat(np.arange(len(x)), nearest.shape[1]), nearest.ravel()
    short, tall = np.sort([height[one], height[other]], axis=0)
    level = np.minimum((y + height)[one], (y + height)[other]) - np.maximum(y[one], y[other])
    gap = x[other] - (x + width)[one]
    linked = (level >= 0.55 * short) & (tall <= 2.1 * short) & (gap <= _SPACE * tall)
    linked &= x[other] > x[one]
    links = coo_array((np.ones(linked.sum()), (one[linked], other[linked])), (len(x), len(x)))
    line = connected_components(links, directed=False)[1]
    order = np.argsort(line, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(line[order])) + 1)


def _regular(boxes: Numbers) -> bool:
    """Whether blots stand on one line, which may slope a little, as leaves and gravel do not."""
    if len(boxes) < 3:
        return False
    x, y, width, height = boxes[np.argsort(boxes[:, 0])].T
    usual = np.median(height)
    steady = np.abs(np.diff(y + height)) <= max(1, 0.12 * usual)
    return bool(steady.mean() >= 0.55 and np.ptp(x) + width[-1] >= 1.8 * usual)


def _marks(boxes: Numbers, line: Box) -> Numbers:
    """The dots, accents, commas and dashes that belong to a line."""
    x, y, width, height = boxes.T
    reach = line.height
    small = (height <= 0.6 * reach) & (width <= 1.2 * reach)
    beside = (x + width > line.x - 0.45 * reach) & (x < line.x + line.width + 0.45 * reach)
    level = (y + height / 2 > line.y - 0.3 * reach) & (y < line.y + line.height)
    return np.flatnonzero(
        small & beside & level & ~((width * height > 0.3 * reach**2) & (x < line.x))
    )
