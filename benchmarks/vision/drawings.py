"""Charts, tables and captions drawn at random, each with what it truly says."""

import io
import random
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from matplotlib import font_manager, rc_context, style
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFont

from kairos_kg.encoders.pictures import Picture

NAMES = (
    "North, South, East, West, Centre, Coast, Islands",
    "Jan, Feb, Mar, Apr, May, Jun, Jul",
    "2015, 2016, 2017, 2018, 2019, 2020, 2021",
    "New York, Lagos, Lima, Hong Kong, Oslo, Cairo, Delhi",
    "Madrid, Sevilla, Málaga, Bilbao, Córdoba, Murcia, León",
    "Москва, Казань, Пермь, Томск, Самара, Уфа, Тверь",
    "Київ, Львів, Одеса, Харків, Дніпро, Суми, Херсон",
)
SERIES = (("Cases", "Deaths", "Tests"), ("Men", "Women", "Children"), ("2022", "2023", "2024"))
CAPTIONS = (
    "Wildfire forces 3,000 people from their homes",
    "Police arrested twelve protesters on Monday",
    "Una explosión destruyó la fábrica de Cádiz",
    "El ejército tomó el palacio presidencial",
    "В результате взрыва погибли пять человек",
    "Спасатели нашли на шахте троих выживших",
    "Рятувальники евакуювали жителів міста",
    "У Києві відкрили нову лікарню для дітей",
)
_STYLES = "default", "ggplot", "bmh", "seaborn-v0_8-whitegrid", "dark_background", "fivethirtyeight"
_FONTS = "DejaVu Sans", "DejaVu Serif"
Truth = dict[tuple[str, str], float]  # by category and series


class Drawing(NamedTuple):
    picture: Picture
    truth: Truth


def compressed(image: Image.Image, quality: int) -> Picture:
    """As JPEG leaves it, or as it is if `quality` is 0."""
    image.convert("RGB").save(data := io.BytesIO(), "JPEG" if quality else "PPM", quality=quality)
    return np.asarray(Image.open(data))


def chart(kind: str, seed: int) -> Drawing:
    """By Matplotlib, in one of six styles. A third are saved as JPEG."""
    dice = random.Random(f"{kind}{seed}")
    names = dice.choice(NAMES).split(", ")[: dice.randint(3, 7)]
    several = kind in ("grouped", "stacked") or (kind in ("line", "table") and dice.random() < 0.6)
    series = dice.choice(SERIES)[: dice.randint(2, 3)] if several else ("",)
    series = ("Total",) if kind == "table" and not several else series
    top, digits = dice.choice([(8, 1), (60, 0), (100, 0), (900, 0), (25000, 0)])
    rows = {s: [round(dice.uniform(0.12, 1) * top, digits) for _ in names] for s in series}
    if kind == "pie":
        rows = {"": [100 * own / sum(rows[""]) for own in rows[""]]}
    font = {"font.family": dice.choice(_FONTS), "font.size": dice.randint(10, 13)}
    with style.context(dice.choice(_STYLES)), rc_context(font):
        size = dice.uniform(6.4, 9), dice.uniform(4.4, 6)
        figure = Figure(size, dpi=dice.choice([90, 100, 120]), layout="tight")
        axes = figure.subplots()
        axes.set_title("Reported cases by group")
        KINDS[kind](axes, names, rows, dice)
        figure.savefig(data := io.BytesIO(), format="png")
    truth = {(name, s): v for s, row in rows.items() for name, v in zip(names, row, strict=True)}
    return Drawing(compressed(Image.open(data), dice.choice([0, 0, 85])), truth)


def captioned(photograph: Picture, text: str, seed: int) -> Picture:
    """At 1280 by 720, as a broadcast would show it: on a band, or outlined on the picture."""
    dice = random.Random(seed)
    image = Image.fromarray(photograph).convert("RGB").resize((1280, 720))
    file = font_manager.findfont(f"{dice.choice(_FONTS)}:weight={dice.choice(['normal', 'bold'])}")
    font, draw = ImageFont.truetype(file, dice.randint(22, 40)), ImageDraw.Draw(image)
    band, ink = dice.choice(
        [(None, "white"), (None, "yellow"), ("navy", "white"), ("white", "black")]
    )
    if band:
        draw.rectangle((0, 610, 1280, 690), band)
    draw.text((640, 650), text, ink, font, "mm", stroke_width=0 if band else 2, stroke_fill="black")
    return compressed(image, 80)


Rows = dict[str, list[float]]


def _bars(axes: Any, names: list[str], rows: Rows, dice: random.Random) -> None:
    bars = axes.bar(names, rows[""], color=dice.choice([None, "C1", ["C0", "C1", "C2"], "grey"]))
    axes.set(ylabel="People", xlabel=dice.choice(["", "Group"]))
    if dice.random() < 0.5:
        axes.bar_label(bars)
        axes.yaxis.set_visible(dice.random() < 0.6)
    if angle := dice.choice([0, 0, 0, 45, 90]):
        axes.set_xticks(names, names, rotation=angle, ha="right" if angle < 90 else "center")


def _lying(axes: Any, names: list[str], rows: Rows, dice: random.Random) -> None:
    bars = axes.barh(names, rows[""], color=dice.choice([None, "C2"]))
    if dice.random() < 0.5:
        axes.bar_label(bars, padding=3)
        axes.margins(x=0.15)


def _grouped(axes: Any, names: list[str], rows: Rows, dice: random.Random) -> None:
    width = 0.8 / len(rows)
    for number, (name, row) in enumerate(rows.items()):
        axes.bar(np.arange(len(names)) + (number + 0.5) * width - 0.4, row, width, label=name)
    axes.set_xticks(range(len(names)), names)
    _legend(axes, dice)


def _stacked(axes: Any, names: list[str], rows: Rows, dice: random.Random) -> None:
    below = np.zeros(len(names))
    for name, row in rows.items():
        axes.bar(names, row, bottom=below, label=name)
        below += row
    _legend(axes, dice)


def _line(axes: Any, names: list[str], rows: Rows, dice: random.Random) -> None:
    for name, row in rows.items():
        axes.plot(names, row, marker=dice.choice(["", "o"]), label=name)
    if len(rows) > 1:
        _legend(axes, dice)


def _pie(axes: Any, names: list[str], rows: Rows, dice: random.Random) -> None:
    keyed = dice.random() < 0.4
    axes.pie(rows[""], labels=None if keyed else names, autopct=dice.choice([None, "%.1f%%"]))
    if keyed:
        axes.legend(names, loc="center left", bbox_to_anchor=(1, 0.5))


def _table(axes: Any, names: list[str], rows: Rows, dice: random.Random) -> None:
    axes.set_axis_off()
    cells = [[name, *(f"{row[n]:,g}" for row in rows.values())] for n, name in enumerate(names)]
    edges, side = dice.choice(["closed", "horizontal", "open"]), dice.choice(["right", "center"])
    table = axes.table(cells, colLabels=["Group", *rows], loc="center", edges=edges, cellLoc=side)
    table.scale(1, 2)
    for cell in table.get_celld().values():
        cell.set(facecolor="none", edgecolor="grey")


def _legend(axes: Any, dice: random.Random) -> None:
    axes.margins(y=0.3)
    axes.legend(**dice.choice([{}, {"loc": "upper left", "bbox_to_anchor": (1, 1)}]))


KINDS: dict[str, Callable[[Any, list[str], Rows, random.Random], None]] = {
    "bars": _bars,
    "lying": _lying,
    "grouped": _grouped,
    "stacked": _stacked,
    "line": _line,
    "pie": _pie,
    "table": _table,
}
