"""The patches of plain colour in a drawing, and the legend that names their colours."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from kairos_extractors.vision.boxes import area, bottom, box_of, centre, right
from kairos_extractors.vision.tesseract import Label
from kairos_kg.encoders.pictures import Picture
from kairos_kg.model.media import Box

Mask = NDArray[np.bool_]
Colour = tuple[int, ...]
_COLOURS = 14
_ALIKE = 20  # in each of red, green and blue; JPEG strays by about half of this
_SMALLEST = 12  # pixels
_MOST_PATCHES = 400


@dataclass(frozen=True, eq=False)
class Patch:
    """`mask` is of the box's size, and takes in any text that is printed on the patch."""

    colour: Colour
    box: Box
    mask: Mask

    @property
    def fill(self) -> float:
        return float(self.mask.mean())


def is_drawn(picture: Picture) -> bool:
    """Whether most of it is in a few plain colours, as a chart or a page is."""
    sample = picture[:: max(len(picture) // 200, 1), :: max(picture.shape[1] // 200, 1)]
    plain = (np.abs(np.diff(sample.astype(int), axis=1)) <= 2).all(axis=2)
    counts = np.bincount(_codes(sample[:, 1:][plain]), minlength=1)
    return bool(np.sort(counts)[-6:].sum() > 0.5 * plain.size)


def palette(pixels: NDArray[np.uint8], at_least: int, apart: int = _ALIKE) -> list[Colour]:
    """The commonest colours in a list of pixels."""
    codes = _codes(pixels)
    counts = np.bincount(codes, minlength=1)
    colours: list[Colour] = []
    for code in np.argsort(-counts, kind="stable")[: 4 * _COLOURS]:
        if counts[code] >= at_least:
            own = np.median(pixels[codes == code][:999], axis=0).astype(int)
            if all(np.abs(own - known).max() > apart for known in colours):
                colours.append(tuple(own.tolist()))
    return colours[:_COLOURS]


def distance(picture: Picture, colour: Colour) -> NDArray[np.int16]:
    """Brightness counts for more than hue, which JPEG and video smear."""
    red, green, blue = (picture[..., n].astype(np.int16) - own for n, own in enumerate(colour))
    brightness = np.abs(3 * red + 6 * green + blue) // 10
    hue = np.maximum(np.maximum(np.abs(red), np.abs(green)), np.abs(blue)) * 2 // 5
    return np.asarray(np.maximum(brightness, hue), np.int16)


def find_patches(picture: Picture) -> list[Patch]:
    """All but the background. A grid line that is drawn over a patch does not part it."""
    step = np.abs(picture[2::2, 2::2].astype(np.int16) - picture[:-2:2, :-2:2]).max(axis=2)
    plain = ndimage.maximum_filter(step, 2) < 8
    colours = palette(picture[2::2, 2::2][plain], _SMALLEST)
    if not colours:
        return []
    distances = np.array([distance(picture, colour) for colour in colours])
    owner = np.where(distances.min(axis=0) <= _ALIKE, distances.argmin(axis=0), -1)
    patches = (
        patch
        for number, colour in enumerate(colours)
        for patch in _patches(owner == number, colour)
        if area(patch.box) < 0.2 * owner.size or _holds_nothing(patch, owner, number)
    )
    return sorted(patches, key=lambda patch: -area(patch.box))[:_MOST_PATCHES]


def named_by(key: Box, labels: Sequence[Label]) -> Label | None:
    """The words just to the right of a legend's key."""
    # A line with a marker may have been read as "-o-" before its name.
    rests = (tuple(w for w in own.words if centre(w.box)[0] > right(key)) for own in labels)
    beside = (
        label
        for label in map(Label, filter(None, rests))
        if label.box.y <= centre(key)[1] <= bottom(label.box)
        and key.height < 2 * label.box.height
        and -3 <= label.box.x - right(key) < 2 * label.box.height
    )
    return min(beside, key=lambda label: label.box.x, default=None)


def legend(keys: Sequence[Patch], labels: Sequence[Label]) -> dict[Colour, Label]:
    named = ((key.colour, named_by(key.box, labels)) for key in keys if key.fill > 0.7)
    return {colour: label for colour, label in reversed(list(named)) if label}


def _codes(pixels: NDArray[np.uint8]) -> NDArray[np.int64]:
    return np.asarray((pixels >> 3).astype(int) @ [1024, 32, 1])


def _patches(mask: Mask, colour: Colour) -> Iterator[Patch]:
    solid = ndimage.grey_opening(mask.view(np.uint8), size=(3, 3))
    found, _ = ndimage.label(ndimage.grey_closing(solid, size=(4, 4)))
    for number, frame in enumerate(ndimage.find_objects(found), 1):
        if area(box := box_of(*frame)) >= _SMALLEST:
            yield Patch(colour, box, ndimage.binary_fill_holes(found[frame] == number))


def _holds_nothing(patch: Patch, owner: NDArray[np.int64], own: int) -> bool:
    """A large patch is a background if it touches two edges, or is mostly a frame for others."""
    box = patch.box
    height, width = owner.shape
    edges = (box.x == 0) + (box.y == 0) + (right(box) == width) + (bottom(box) == height)
    inside = owner[box.y : bottom(box), box.x : right(box)][patch.mask]
    return edges < 2 and bool((inside == own).mean() > 0.9)
