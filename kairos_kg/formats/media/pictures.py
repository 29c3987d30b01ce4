"""Still pictures, turned as they are shown, with their captions and dates."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import ParseError

from defusedxml import ElementTree
from PIL import Image, ImageFile, ImageOps, IptcImagePlugin, UnidentifiedImageError
from PIL.ExifTags import IFD, Base

from kairos_kg.formats.files import read_bytes
from kairos_kg.formats.media.files import damaged
from kairos_kg.formats.media.metadata import Metadata, metadata
from kairos_kg.model.errors import InputError
from kairos_kg.model.media import Box

MAX_PIXELS = 80_000_000
LONGEST_SIDE = 2048
# Pillow's other readers include some that start a program.
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP")
_ON_ITS_SIDE = (5, 6, 7, 8)
_IPTC_DATE, _IPTC_HEADLINE, _IPTC_CAPTION = (2, 55), (2, 105), (2, 120)
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"


@dataclass(frozen=True)
class Picture:
    """`image` is RGB, and may be drawn smaller or larger than the `size` that boxes refer to."""

    image: Image.Image
    size: tuple[int, int]

    @property
    def whole(self) -> Box:
        return Box(0, 0, *self.size)

    def shown(self, box: Box) -> Box:
        """A box on `image`, in the picture's own pixels, within it, and never empty."""
        (width, height), (drawn_width, drawn_height) = self.size, self.image.size
        left, right = _scaled(box.x, box.width, width, drawn_width)
        top, bottom = _scaled(box.y, box.height, height, drawn_height)
        return Box(left, top, right - left, bottom - top)


def _scaled(start: int, length: int, shown: int, drawn: int) -> tuple[int, int]:
    first = min(max(round(start * shown / drawn), 0), shown - 1)
    return first, min(max(round((start + length) * shown / drawn), first + 1), shown)


def read_picture(path: Path) -> tuple[Picture, Metadata]:
    with opened_image(read_bytes(path), path) as image:
        size = image.size
        image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))  # a JPEG is then decoded at a fraction
        image.load()
        if image.getexif().get(Base.Orientation) in _ON_ITS_SIDE:
            size = size[1], size[0]
        about = _metadata(image)
        ImageOps.exif_transpose(image, in_place=True)
        return Picture(as_rgb(image), size), about


def is_animated(path: Path) -> bool:
    with opened_image(read_bytes(path), path) as image:
        return image.format == "GIF" and bool(getattr(image, "is_animated", False))


@contextmanager
def opened_image(data: bytes, path: Path) -> Iterator[ImageFile.ImageFile]:
    """Only its header has been read, so one that is too large costs nothing."""
    try:
        # Pillow warns of flawed EXIF, and of sizes that are refused here anyway.
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=_FORMATS) as image,
        ):
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            yield image
    except Image.DecompressionBombError as error:
        limit = f"the limit of {MAX_PIXELS // 10**6} million pixels"
        raise InputError(path, f"would decompress past {limit}; scale it down") from error
    except UnidentifiedImageError as error:
        raise InputError(path, "is damaged, or is not a JPEG, PNG, GIF or WebP picture") from error
    except (EOFError, IndexError, OSError, SyntaxError, ValueError, struct.error) as error:
        raise damaged(path, error) from error


def as_rgb(image: Image.Image) -> Image.Image:
    """No larger than the models need, and on white where it is transparent."""
    if image.mode.startswith("I"):  # converting 16 bits would clip them
        image = image.convert("I").point(lambda value: value / 256).convert("L")
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    return image.convert("RGB")


def _metadata(image: ImageFile.ImageFile) -> Metadata:
    exif, info, iptc = image.getexif(), image.info, _iptc(image)
    titles, descriptions = _xmp(info.get("xmp") or b"")
    windows = [_text(exif.get(tag), "utf-16-le") for tag in (Base.XPTitle, Base.XPComment)]
    # Agencies write one caption into all of these, and the older fields cut it short.
    captions = [
        *descriptions,
        iptc.get(_IPTC_CAPTION, ""),
        _text(exif.get(Base.ImageDescription)),
        info.get("Description", ""),
        windows[1],
    ]
    return metadata(
        [*titles, iptc.get(_IPTC_HEADLINE, ""), info.get("Title", ""), windows[0]],
        [each for each in captions if each.strip()][:1],
        [_text(exif.get_ifd(IFD.Exif).get(Base.DateTimeOriginal)), iptc.get(_IPTC_DATE, "")],
        _text(exif.get(Base.DateTime)) or info.get("Creation Time", ""),
    )


def _text(value: object, encoding: str = "utf-8") -> str:
    """Pillow reads EXIF's text as Latin-1, and programs write it as UTF-8."""
    data = value.encode("latin-1", "replace") if isinstance(value, str) else value
    return data.decode(encoding, "replace") if isinstance(data, bytes) else ""


def _iptc(image: ImageFile.ImageFile) -> dict[tuple[int, int], str]:
    return {tag: _text(value) for tag, value in (IptcImagePlugin.getiptcinfo(image) or {}).items()}


def _xmp(packet: bytes) -> tuple[list[str], list[str]]:
    """Titles and descriptions. A flawed packet does not spoil its picture."""
    try:
        root = ElementTree.fromstring(packet.rstrip(b"\0 "), forbid_dtd=True)
    except (LookupError, ParseError, ValueError):
        return [], []
    titles, descriptions = (
        [item.text or "" for item in root.iterfind(f".//{_DUBLIN_CORE}{name}//{{*}}li")]
        for name in ("title", "description")
    )
    return titles, descriptions
