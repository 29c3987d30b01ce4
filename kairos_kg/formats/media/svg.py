"""SVG, drawn as a picture once everything that points outside the file has been taken out."""

import base64
import re
import subprocess
import sys
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, tostring

from defusedxml import DefusedXmlException, ElementTree

from kairos_kg.formats.files import read_bytes
from kairos_kg.formats.media.files import damaged
from kairos_kg.formats.media.metadata import Metadata, metadata
from kairos_kg.formats.media.pictures import MAX_PIXELS, Picture, as_rgb, opened_image
from kairos_kg.model.errors import InputError

MAX_SVG_BYTES = 16 * 2**20
MAX_SECONDS = 20
_DRAWN_SIDE = 1600
_SVG = "{http://www.w3.org/2000/svg}"
_EMBEDDED = re.compile(r"data:image/(?:png|jpe?g|gif|webp);base64,([\w+/=\s]+)", re.ASCII)
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?"
_PIXELS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}
# A few lines of SVG can ask for hours of filtering, or overflow the stack, so a child draws it.
_DRAW = """
import resource, sys, resvg_py
fonts = {}
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
    fonts = dict.fromkeys(("font_family", "serif_family", "sans_serif_family"), "DejaVu Sans")
text, width = sys.stdin.buffer.read().decode(), int(sys.argv[1])
sys.stdout.buffer.write(resvg_py.svg_to_bytes(text, width=width, dpi=96, **fonts))
"""


def read_svg(path: Path) -> tuple[Picture, Metadata]:
    root = _parsed(path)
    _cut_references(root, path)
    width, height = _size(root, path)
    with opened_image(_drawn(root, _DRAWN_SIDE * width / max(width, height), path), path) as image:
        picture = Picture(as_rgb(image), (max(round(width), 1), max(round(height), 1)))
    title, caption = (root.findtext(_SVG + name, "") for name in ("title", "desc"))
    return picture, metadata([title], [caption], [])


def _parsed(path: Path) -> Element:
    if len(data := read_bytes(path)) > MAX_SVG_BYTES:
        limit = f"the limit of {MAX_SVG_BYTES >> 20} MB for SVG"
        raise InputError(path, f"is larger than {limit}; save it as PNG")
    try:
        root: Element = ElementTree.fromstring(data)
    except DefusedXmlException as error:
        cause = "declares XML entities, which are never expanded; save it as plain SVG"
        raise InputError(path, cause) from error
    except (LookupError, ParseError, ValueError) as error:
        raise damaged(path, error) from error
    if root.tag == "svg":  # as copied from a web page, which implies the namespace
        for element in (each for each in root.iter() if each.tag[0] != "{"):
            element.tag = _SVG + element.tag
    if root.tag != f"{_SVG}svg":
        raise InputError(path, "is XML, but not SVG")
    return root


def _cut_references(root: Element, path: Path) -> None:
    """resvg opens a file only for an `href`, and has no network, scripts or `@import`."""
    pixels = 0
    for element in root.iter():
        for key, target in [pair for pair in element.items() if pair[0].endswith("href")]:
            if found := _EMBEDDED.fullmatch(target):
                pixels += _pixels(found[1], path)
            # To a picture's element, "#a/../b.png" is the name of a file.
            elif (
                not target.startswith("#") or "/" in target or element.tag.lower().endswith("image")
            ):
                del element.attrib[key]
    if pixels > MAX_PIXELS:
        limit = f"the limit of {MAX_PIXELS // 10**6} million pixels"
        raise InputError(path, f"holds pictures that would decompress past {limit}")


def _pixels(encoded: str, path: Path) -> int:
    try:
        data = base64.b64decode(encoded + "==")
    except ValueError as error:
        raise damaged(path, "a picture in it is not whole") from error
    with opened_image(data, path) as image:
        return image.width * image.height


def _size(root: Element, path: Path) -> tuple[float, float]:
    """As a browser shows it alone. It is set on the root, so that resvg agrees."""
    width, height = (_length(root.get(name, "")) for name in ("width", "height"))
    view = [float(each) for each in re.findall(_NUMBER, root.get("viewBox", "")[:200])[2:4]]
    if len(view) == 2 and min(view) > 0 and not (width and height):
        scale = width / view[0] or height / view[1] or 1
        width, height = view[0] * scale, view[1] * scale
    if not 0 < min(width, height) <= max(width, height) < 1e9:
        raise InputError(path, "has no usable size; give it a width and a height, or a viewBox")
    root.attrib |= {"width": str(width), "height": str(height)}
    return width, height


def _length(written: str) -> float:
    found = re.fullmatch(rf"({_NUMBER})\s*([a-z]*)", written.strip()[:50])
    return float(found[1]) * _PIXELS.get(found[2], 0) if found else 0


def _drawn(root: Element, width: float, path: Path) -> bytes:
    command = [sys.executable, "-P", "-c", _DRAW, str(max(round(width), 1))]
    try:
        text: bytes = tostring(root, "utf-8")
        return subprocess.run(
            command, input=text, capture_output=True, timeout=MAX_SECONDS, check=True
        ).stdout
    except subprocess.TimeoutExpired as error:
        cause = f"takes longer to draw than the limit of {MAX_SECONDS} seconds; save it as PNG"
        raise InputError(path, cause) from error
    except (RecursionError, subprocess.CalledProcessError) as error:
        raise InputError(path, "is too intricate or flawed to draw; save it as PNG") from error
