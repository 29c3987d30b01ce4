import io

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageDraw

from benchmarks.vision.drawings import KINDS, chart
from benchmarks.vision.scoring import right_values, values_in
from kairos_extractors.vision.charts.axes import find_scale
from kairos_extractors.vision.charts.chart import Chart, Number, Value, number_of
from kairos_extractors.vision.charts.pies import read_pie
from kairos_extractors.vision.charts.shapes import find_patches
from kairos_extractors.vision.describing import Description
from kairos_extractors.vision.tesseract import Word
from kairos_kg.model.media import Box


def ticks(*texts):
    return [Word(text, Box(10, 395 - 100 * row, 20, 10), 1) for row, text in enumerate(texts)]


@pytest.mark.parametrize("kind", KINDS)
def test_chart_gives_each_value_under_its_category_and_series(vision, kind):
    picture, truth = chart(kind, 505)
    sight = vision.look(picture)
    found = values_in(sight)
    assert right_values(found, truth) == len(truth) == len(found)
    assert "Reported cases by group" in [each.text for each in sight.printed]
    assert sight.seen.events == ()


def test_misread_tick_is_left_out_of_the_scale():
    scale = find_scale(ticks("0", "20", "90", "60"))
    assert [each.text for each in scale.ticks] == ["0", "20", "60"]
    assert scale.at(150) == pytest.approx(50)


def test_logarithmic_or_double_axis_gives_no_scale_rather_than_a_wrong_one():
    assert find_scale(ticks("1", "10", "100", "1000")) is None
    assert find_scale(ticks("102", "103", "104")) is None
    right = [each._replace(box=each.box._replace(x=600)) for each in ticks("0", "5", "10")]
    assert find_scale([*ticks("0", "20", "40", "60"), *right]) is None


def test_axis_in_millions_gives_millions(vision):
    truth = {("North", ""): 2e6, ("South", ""): 4.5e6, ("East", ""): 3.1e6}
    (figure := Figure()).subplots().bar([name for name, _ in truth], list(truth.values()))
    figure.savefig(data := io.BytesIO())
    found = values_in(vision.look(np.asarray(Image.open(data).convert("RGB"))))
    assert found == pytest.approx(truth, rel=0.02)


def test_coloured_disc_without_names_is_no_pie_chart():
    image = Image.new("RGB", (300, 300), "white")
    for start, colour in ((0, "red"), (120, "green"), (240, "blue")):
        ImageDraw.Draw(image).pieslice((50, 50, 250, 250), start, start + 120, colour)
    assert read_pie(find_patches(np.asarray(image)), []) is None


def test_series_never_passes_for_a_category_that_was_not_read():
    description = Description(Box(0, 0, 9, 9))
    description.add_chart(Chart("bar chart", (Value("", "2022", Number(14), None, True),)))
    assert description.evidence().document.text == "A bar chart.\nValue 1, 2022: about 14"


@pytest.mark.parametrize(
    ("text", "number"),
    [("1,250", (1250, "")), ("$4k", (4000, "$")), ("−2O%", (-20, "%")), ("SOS", None)],
)
def test_printed_number_is_read_in_any_notation(text, number):
    assert number_of(text) == number
