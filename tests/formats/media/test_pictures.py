import datetime
import random
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, PngImagePlugin
from PIL.ExifTags import IFD, Base

from kairos_kg.formats.media import svg
from kairos_kg.formats.media.pictures import Picture, read_picture
from kairos_kg.formats.media.svg import read_svg
from kairos_kg.model.errors import InputError
from kairos_kg.model.media import Box
from tests.media_files import cut, patches

XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:dc="http://purl.org/dc/elements/1.1/" '
    'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description><dc:description>'
    "<rdf:Alt><rdf:li>Police evacuate the town.</rdf:li></rdf:Alt></dc:description>"
    "</rdf:Description></rdf:RDF></x:xmpmeta>"
)


def drawing(path, body, root='width="200" height="100"'):
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" {root}>{body}</svg>')
    return path


def test_photograph_is_turned_upright_and_keeps_its_caption_and_date(tmp_path):
    exif = Image.Exif()
    exif[Base.Orientation], exif[Base.ImageDescription] = 6, "Пожар в Киеве".encode()
    exif[Base.DateTime] = "2025:01:01 10:00:00"
    exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = "2024:03:02 10:00:00"
    patches(1, (4200, 600)).save(tmp_path / "a.jpg", exif=exif)
    picture, about = read_picture(tmp_path / "a.jpg")
    assert (picture.size, picture.image.height) == ((600, 4200), 2048)
    upright = patches(1).rotate(-90, expand=True).resize(picture.image.size)
    assert np.abs(np.asarray(picture.image, float) - upright).mean() < 5
    assert (about.captions, about.date) == (("Пожар в Киеве",), datetime.date(2024, 3, 2))


def test_captions_of_other_kinds_are_read_and_a_cameras_filler_is_not(tmp_path):
    (exif := Image.Exif())[Base.ImageDescription] = "OLYMPUS DIGITAL CAMERA  "
    (text := PngImagePlugin.PngInfo()).add_text("Description", "The dam\nburst.")
    patches(1).save(tmp_path / "a.jpg", exif=exif)
    patches(1).save(tmp_path / "b.jpg", exif=exif, xmp=XMP.encode())
    patches(1).save(tmp_path / "c.png", pnginfo=text)
    caption = b"\x1c\x02\x78\x00\x0cRoads closed"
    block = b"Photoshop 3.0\x008BIM\x04\x04\0\0" + struct.pack(">I", len(caption)) + caption + b"\0"
    patches(1).save(
        tmp_path / "d.jpg", extra=b"\xff\xed" + struct.pack(">H", len(block) + 2) + block
    )
    found = [read_picture(path)[1].captions for path in sorted(tmp_path.iterdir())]
    assert found == [(), ("Police evacuate the town.",), ("The dam burst.",), ("Roads closed",)]


@pytest.mark.parametrize(
    ("mode", "colour", "name", "shown"),
    [
        ("RGBA", (0, 0, 0, 0), "a.png", 255),
        ("I;16", 0x8000, "a.png", 128),
        ("CMYK", (0, 0, 0, 255), "a.jpg", 0),
        ("L", 90, "a.gif", 90),
        ("RGB", (90, 90, 90), "a.webp", 90),
    ],
)
def test_every_kind_of_pixel_becomes_what_a_viewer_shows(tmp_path, mode, colour, name, shown):
    Image.new(mode, (8, 8), colour).save(tmp_path / name)
    misnamed = (tmp_path / name).rename(tmp_path / "b.jpeg")
    assert read_picture(misnamed)[0].image.getpixel((4, 4)) == pytest.approx((shown,) * 3, abs=2)


@pytest.mark.parametrize("side", [9000, 12000, 60000])
def test_picture_that_would_decompress_past_the_limit_is_refused_by_its_header(tmp_path, side):
    Image.new("L", (1, 1)).save(path := tmp_path / "a.png")
    data = bytearray(path.read_bytes())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    path.write_bytes(data)
    with pytest.raises(InputError, match="80 million pixels"):
        read_picture(path)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.gif", "a.webp"])
def test_cut_off_picture_is_refused_and_other_damage_never_crashes(tmp_path, name):
    (exif := Image.Exif()).get_ifd(IFD.Exif)[Base.DateTimeOriginal] = "2024:03:02 10:00:00"
    exif[Base.Orientation], exif[Base.ImageDescription] = 6, "The dam burst"
    patches(1, (64, 48)).save(path := tmp_path / name, exif=exif)
    whole, chance = path.read_bytes(), random.Random(name)
    with pytest.raises(InputError, match="damaged"):
        read_picture(cut(path, 0.8))
    outcomes = set()
    for _ in range(150):
        data = bytearray(whole)
        data[chance.randrange(min(len(data), 250))] = chance.randrange(256)
        path.write_bytes(data)
        try:
            outcomes.add(read_picture(path)[0].image.mode)
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"RGB", "refused"}


@given(st.tuples(*[st.integers(-50, 300)] * 4), st.tuples(*[st.integers(1, 5000)] * 2))
def test_box_is_within_the_picture_and_never_empty(box, size):
    x, y, width, height = Picture(Image.new("RGB", (200, 100)), size).shown(Box(*box))
    assert 0 <= x < x + width <= size[0]
    assert 0 <= y < y + height <= size[1]


def test_svg_is_drawn_with_its_text_and_boxes_are_in_its_own_units(tmp_path):
    body = '<desc>The dam burst.</desc><text x="0" y="40" font-family="No Such Font">Dam</text>'
    picture, about = read_svg(drawing(tmp_path / "a.svg", body, 'viewBox="0 0 200 100"'))
    left, top, right, bottom = picture.image.point(lambda level: 255 - level).getbbox()
    box = picture.shown(Box(left, top, right - left, bottom - top))
    assert (picture.size, about.captions) == ((200, 100), ("The dam burst.",))
    assert box.y + box.height == pytest.approx(40, abs=1)


@pytest.mark.parametrize(
    ("root", "body", "cause"),
    [
        ("", "", "no usable size"),
        ('width="9" height="9"', "<g>" * 5000 + "</g>" * 5000, "too intricate"),
        ('width="9" height="9"', "<g>", "damaged"),
    ],
    ids=["sizeless", "deep", "cut"],
)
def test_bad_svg_is_refused(tmp_path, root, body, cause):
    with pytest.raises(InputError, match=cause):
        read_svg(drawing(tmp_path / "a.svg", body, root))


def test_svg_that_would_take_hours_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(svg, "MAX_SECONDS", 0.3)
    body = '<filter id="f"><feTurbulence numOctaves="9" baseFrequency=".1"/></filter>'
    body += '<rect width="200" height="100" filter="url(#f)"/>' * 5000
    with pytest.raises(InputError, match="longer to draw"):
        read_svg(drawing(tmp_path / "a.svg", body))
