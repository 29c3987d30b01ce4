"""Arithmetic on boxes."""

from collections.abc import Iterable

from kairos_kg.model.media import Box


def right(box: Box) -> int:
    return box.x + box.width


def bottom(box: Box) -> int:
    return box.y + box.height


def centre(box: Box) -> tuple[float, float]:
    return box.x + box.width / 2, box.y + box.height / 2


def area(box: Box) -> int:
    return box.width * box.height


def slices(box: Box) -> tuple[slice, slice]:
    """`picture[slices(box)]` is what lies in the box."""
    return slice(max(box.y, 0), bottom(box)), slice(max(box.x, 0), right(box))


def box_of(rows: slice, columns: slice) -> Box:
    return Box(columns.start, rows.start, columns.stop - columns.start, rows.stop - rows.start)


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(
        *((b.x, b.y, right(b), bottom(b)) for b in boxes), strict=True
    )
    return Box(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))


def padded(box: Box, by: int) -> Box:
    """It may pass the picture's right and bottom edges, as a slice may."""
    x, y = max(box.x - by, 0), max(box.y - by, 0)
    return Box(x, y, right(box) + by - x, bottom(box) + by - y)


def scaled(box: Box, by: float) -> Box:
    x, y = round(box.x * by), round(box.y * by)
    return Box(x, y, max(round(right(box) * by) - x, 1), max(round(bottom(box) * by) - y, 1))


def shared(one: Box, other: Box) -> int:
    """The area that is in both.

    >>> shared(Box(0, 0, 4, 4), Box(2, 1, 9, 9)), shared(Box(0, 0, 4, 4), Box(5, 5, 1, 1))
    (6, 0)
    """
    width = min(right(one), right(other)) - max(one.x, other.x)
    return max(width, 0) * max(min(bottom(one), bottom(other)) - max(one.y, other.y), 0)
