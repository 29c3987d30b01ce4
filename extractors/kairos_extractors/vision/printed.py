"""The text in a picture, as paragraphs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from kairos_extractors.vision.boxes import area, around, bottom, padded, right, shared, slices
from kairos_extractors.vision.tesseract import Label
from kairos_kg.encoders.pictures import Picture
from kairos_kg.model.evidence import Span
from kairos_kg.model.media import Box

_SURE = 0.7
_SURE_OF_ONE_WORD = 0.85


@dataclass(frozen=True)
class Printed:
    """A paragraph on one line. `words` gives each word's span in `text`, and its box."""

    text: str
    box: Box
    confidence: float
    words: tuple[tuple[Span, Box], ...] = ()


def distinct(labels: Iterable[Label]) -> list[Label]:
    """From the top down. Where the letters and their outline were both read, the better stays."""
    kept: list[Label] = []
    for label in sorted(labels, key=lambda own: -(own.confidence**2) * len(own.text)):
        if not any(_repeats(label, own) for own in kept):
            kept.append(label)
    return sorted(kept, key=lambda own: (own.box.y, own.box.x))


def paragraphs(labels: Iterable[Label]) -> tuple[Printed, ...]:
    """Those with a real word in them. Windows and railings read as a few doubtful letters."""
    blocks: list[list[Label]] = []
    for label in labels:
        if label.confidence >= _SURE and any(map(str.isalnum, label.text)):
            block = next((own for own in reversed(blocks) if _goes_on(own[-1], label)), None)
            if block is None:
                blocks.append(block := [])
            block.append(label)
    return tuple(_printed(block) for block in blocks if _has_a_word(block))


def without_print(picture: Picture, printed: Iterable[Printed]) -> Picture:
    """SigLIP reads. With the word "flood" painted out, a flood that it sees is a second witness."""
    painted = picture.copy()
    for own in printed:
        for _, box in own.words:
            frame = slices(padded(box, box.height // 4))
            painted[frame] = np.median(picture[frame], axis=(0, 1))
    return painted


def _repeats(label: Label, kept: Label) -> bool:
    """A reading that took in some of the background has a larger box than the same words alone."""
    whole = 2 * len(kept.text) > len(label.text) > 9
    least = min(area(label.box), area(kept.box)) if whole else area(label.box)
    return 2 * shared(label.box, kept.box) > least


def _goes_on(above: Label, below: Label) -> bool:
    one, other = above.box, below.box
    short, tall = sorted((one.height, other.height))
    under = min(right(one), right(other)) > max(one.x, other.x)
    return under and tall < 1.5 * short and -0.4 * short < other.y - bottom(one) < 0.75 * tall


def _has_a_word(block: Sequence[Label]) -> bool:
    words = [w for label in block for w in label.words if len(set(filter(str.isalpha, w.text))) > 2]
    return len(words) > 1 or any(word.confidence >= _SURE_OF_ONE_WORD for word in words)


def _printed(block: Sequence[Label]) -> Printed:
    whole = Label(tuple(word for label in block for word in label.words))
    places, start = [], 0
    for word in whole.words:
        places.append((Span(start, start + len(word.text)), word.box))
        start += len(word.text) + 1
    return Printed(whole.text, around(own.box for own in block), whole.confidence, tuple(places))
