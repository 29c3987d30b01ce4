"""Pie and ring charts: each slice's share of the turn, or the percentage that is printed on it."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from kairos_extractors.vision.boxes import area, around, centre, shared, slices
from kairos_extractors.vision.charts.chart import Chart, Number, Value, number_of
from kairos_extractors.vision.charts.shapes import Colour, Patch, legend
from kairos_extractors.vision.tesseract import Label
from kairos_kg.model.media import Box

_STEPS = 1440
_TURN = np.linspace(0, 2 * np.pi, _STEPS, endpoint=False)


def read_pie(patches: Sequence[Patch], labels: Sequence[Label]) -> Chart | None:
    if not (parts := _disc(patches)):
        return None
    disc = around(part.box for part in parts)
    (x, y), radius = centre(disc), disc.width / 2
    colours = list(dict.fromkeys(part.colour for part in parts))
    owner = np.full((disc.y + disc.height, disc.x + disc.width), -1)
    for part in parts:
        owner[slices(part.box)][part.mask] = colours.index(part.colour)

    def ring(at: float) -> list[int]:
        """Clockwise from the top."""
        rows, columns = y - at * radius * np.cos(_TURN), x + at * radius * np.sin(_TURN)
        return list(owner[rows.astype(int), columns.astype(int)].tolist())

    rim = np.array(ring(0.92))
    corners = owner[disc.y + disc.height // 20, [disc.x + disc.width // 20, -disc.width // 20]]
    if len(colours) < 2 or (rim >= 0).mean() < 0.85 or (corners >= 0).any():
        return None
    # The line between two slices is theirs in equal parts.
    rim = rim[ndimage.distance_transform_edt(rim < 0, return_indices=True)[1][0]]
    keys = legend([patch for patch in patches if patch not in parts], labels)
    beside: dict[Colour, list[Label]] = {colour: [] for colour in colours}
    for label in labels:
        across, down = _nearest_point(label.box, x, y, radius)
        if math.hypot(across, down) < 1.3 * radius and label not in keys.values():
            step = round(math.atan2(across, -down) / (2 * np.pi) * _STEPS) % _STEPS
            beside[colours[rim[step]]].append(label)
    values = []
    for number in dict.fromkeys(rim.tolist()):
        colour, middle = colours[number], np.exp(1j * _TURN[rim == number]).mean()
        outside = (
            x + 1.15 * radius * np.sin(np.angle(middle)),
            y - 1.15 * radius * np.cos(np.angle(middle)),
        )
        near = sorted(beside[colour], key=lambda own: math.dist(centre(own.box), outside))
        box = around(part.box for part in parts if part.colour == colour)
        values.append(_value(100 * float((rim == number).mean()), keys.get(colour), near, box))
    named = sum(bool(value.category) for value in values)
    return Chart("pie chart", tuple(values)) if 2 * named > len(values) else None


def _disc(patches: Sequence[Patch]) -> list[Patch]:
    """The largest patch and those that adjoin it, if together they are as high as they are wide."""
    solid = [patch for patch in patches if min(patch.box[2:]) > 6]
    parts = solid[:1]
    for part in parts:  # it grows as it is gone through
        reach = Box(part.box.x - 6, part.box.y - 6, part.box.width + 12, part.box.height + 12)
        parts += (
            own
            for own in solid
            if own not in parts
            and shared(own.box, reach)
            and area(own.box) > area(solid[0].box) / 99
        )
    whole = around(part.box for part in parts) if parts else Box(0, 0, 0, 0)
    return parts if whole.width > 60 and abs(whole.width - whole.height) < whole.width / 25 else []


def _nearest_point(box: Box, x: float, y: float, radius: float) -> tuple[float, float]:
    """A label inside the pie is centred on its slice, and one outside starts at it."""
    across, down = centre(box)[0] - x, centre(box)[1] - y
    if math.hypot(across, down) > radius:
        across = min(max(x, box.x), box.x + box.width) - x
    return across, down


def _value(share: float, key: Label | None, near: Sequence[Label], box: Box) -> Value:
    numbers = [n for own in near for w in own.words if (n := number_of(w.text.strip("()")))]
    stated = [n for n in numbers if n.unit == "%" and abs(n.amount - share) < 1.5]
    names = (
        " ".join(word.text for word in own.words if "%" not in word.text).rstrip(",:")
        for own in ([key] if key else near)
    )
    name = next((own for own in names if sum(map(str.isalnum, own)) > 1), "")
    return Value(name, "", stated[0] if stated else Number(round(share, 1), "%"), box, not stated)
