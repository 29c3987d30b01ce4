"""Tables, ruled or not: rows that have a name on the left and numbers in columns."""

from collections.abc import Sequence

from kairos_extractors.vision.boxes import around, right
from kairos_extractors.vision.charts.axes import rows_of
from kairos_extractors.vision.charts.chart import Chart, Value, number_of
from kairos_extractors.vision.tesseract import Label
from kairos_kg.model.media import Box


def read_table(labels: Sequence[Label]) -> Chart | None:
    rows = [row for row in rows_of(labels) if len(row) > 1]
    head = rows.pop(0) if rows and _is_heading(rows[0], rows[1:]) else []
    body = [row for row in rows if any(number_of(cell.text) for cell in row[1:])]
    columns = _columns([cell for row in body for cell in row])
    body = [row for row in body if _column(row[0], columns) == 0]
    cells = [(row[0], cell, n) for row in body for cell in row[1:] if (n := number_of(cell.text))]
    used = {_column(cell, columns) for _, cell, _ in cells}
    # The numbers that are strewn over a chart fall in rows and columns too, but do not fill them.
    if len(body) + bool(head) < 3 or 0 in used or len(cells) < 0.7 * len(body) * len(used):
        return None
    if not head and not any(any(map(str.isalpha, row[0].text)) for row in body):
        return None
    # A heading may be centred over numbers that are set to the right, and the first may be blank.
    if 0 <= (blank := len(columns) - len(head)) <= 1:
        headings = {number: cell.text for number, cell in enumerate(head, blank)}
    else:
        headings = {_column(cell, columns): cell.text for cell in head}
    values = (
        Value(name.text, headings.get(_column(cell, columns), ""), number, cell.box)
        for name, cell, number in cells
    )
    return Chart("table", tuple(values))


def _columns(cells: Sequence[Label]) -> list[Box]:
    columns: list[Box] = []
    for box in sorted(cell.box for cell in cells):
        if columns and box.x < right(columns[-1]):
            box = around([columns.pop(), box])
        columns.append(box)
    return columns


def _column(cell: Label, columns: Sequence[Box]) -> int:
    return sum(cell.box.x >= right(own) for own in columns)


def _is_heading(row: Sequence[Label], below: Sequence[Sequence[Label]]) -> bool:
    """Words above numbers, or years above what are not years."""

    def years(cells: Sequence[Label]) -> bool:
        return all(cell.text.isdecimal() and 1900 < int(cell.text) < 2100 for cell in cells[1:])

    worded = not any(number_of(cell.text) for cell in row[1:])
    return worded or (years(row) and not all(map(years, below)))
