"""Tables, ruled or not: rows that have a name on the left and numbers in columns."""

from collections.abc import Sequence

from kairos_extractors.vision.boxes import around, bottom, centre, right
from kairos_extractors.vision.charts.chart import Chart, Value, number_of
from kairos_extractors.vision.tesseract import Label
from kairos_kg.model.media import Box


def read_table(labels: Sequence[Label]) -> Chart | None:
    rows = [row for row in _rows(labels) if len(row) > 1]
    body = [row for row in rows if any(number_of(cell.text) for cell in row[1:])]
    if len(body) < 3 and len(rows) < 3:
        return None
    columns = _columns([cell for row in rows for cell in row])
    head = rows[0] if _is_heading(rows[0], rows[1:]) else []
    body = [row for row in body if row is not head and _column(row[0], columns) == 0]
    cells = [(row[0], cell, n) for row in body for cell in row[1:] if (n := number_of(cell.text))]
    used = {_column(cell, columns) for _, cell, _ in cells}
    # The numbers that are strewn over a chart fall in rows and columns too, but do not fill them.
    if len(body) < 2 or 0 in used or len(cells) < 0.7 * len(body) * len(used):
        return None
    if not head and not any(any(map(str.isalpha, row[0].text)) for row in body):
        return None
    headings = {_column(cell, columns): cell.text for cell in head}
    values = (
        Value(name.text, headings.get(_column(cell, columns), ""), number, cell.box)
        for name, cell, number in cells
    )
    return Chart("table", tuple(values))


def _rows(labels: Sequence[Label]) -> list[list[Label]]:
    rows: list[list[Label]] = []
    for label in sorted(labels, key=lambda own: centre(own.box)[1]):
        if not rows or centre(label.box)[1] > bottom(rows[-1][0].box):
            rows.append([])
        rows[-1].append(label)
    return [sorted(row, key=lambda own: own.box.x) for row in rows]


def _columns(cells: Sequence[Label]) -> list[Box]:
    columns: list[Box] = []
    for box in sorted(cell.box for cell in cells):
        if columns and box.x < right(columns[-1]):
            box = around([columns.pop(), box])
        columns.append(box)
    return columns


def _column(cell: Label, columns: Sequence[Box]) -> int:
    return next(number for number, own in enumerate(columns) if cell.box.x < right(own))


def _is_heading(row: Sequence[Label], below: Sequence[Sequence[Label]]) -> bool:
    """Words above numbers, or years above what are not years."""

    def years(cells: Sequence[Label]) -> bool:
        return all(cell.text.isdecimal() and 1900 < int(cell.text) < 2100 for cell in cells[1:])

    worded = not any(number_of(cell.text) for cell in row[1:])
    return worded or (years(row) and not all(map(years, below)))
