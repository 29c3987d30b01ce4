"""Reads strips of text with the program Tesseract, all of a picture's in one call."""

import io
import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from PIL import Image

from kairos_extractors.vision.boxes import around
from kairos_extractors.vision.strips import Strip
from kairos_kg.model.errors import ModelError
from kairos_kg.model.media import Box

# The first to read a word well has it, and only Spanish keeps the accents of Latin letters.
LANGUAGES = ("spa", "eng", "rus", "ukr")
_SCRIPTS = {"[A-zÀ-ÿ]": LANGUAGES[:2], "[Ѐ-ӿ]": LANGUAGES[2:]}
_SURE, _BEYOND_DOUBT = 0.85, 0.94
_HEIGHT, _ROW, _MARGIN = 36, 64, 24  # pixels of the sheet that the strips are pasted on
_WIDEST = 8000
_SECONDS = 300
_LATIN, _CYRILLIC = "ABCEHIKMOPTXaceiopxy", "АВСЕНІКМОРТХасеіорху"
_REMEDY = (
    "On Debian: apt install tesseract-ocr tesseract-ocr-spa tesseract-ocr-rus tesseract-ocr-ukr"
)


class Word(NamedTuple):
    text: str
    box: Box
    confidence: float


@dataclass(frozen=True)
class Label:
    """A line of text in a picture."""

    words: tuple[Word, ...]

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @cached_property
    def box(self) -> Box:
        return around(word.box for word in self.words)

    @cached_property
    def confidence(self) -> float:
        total = sum(word.confidence * len(word.text) for word in self.words)
        return total / sum(len(word.text) for word in self.words)


class Tesseract:
    def __init__(self) -> None:
        self.program = os.environ.get("KAIROS_TESSERACT") or "tesseract"

    @cached_property
    def installed(self) -> tuple[str, ...]:
        """Its version, and then its languages. Empty if it is not there."""
        try:
            version, listed = self._call("--version"), self._call("--list-langs").split()
        except ModelError:
            return ()
        return version.partition("\n")[0], *(code for code in LANGUAGES if code in listed)

    @property
    def problems(self) -> tuple[str, ...]:
        """What it lacks, if it can read at all."""
        lacking = ", ".join(code for code in LANGUAGES if code not in self.installed)
        some = lacking and self.installed[1:]
        return (f"Tesseract lacks {lacking}, so text may be misread. {_REMEDY}",) if some else ()

    def read(self, strips: Sequence[Strip]) -> list[Label]:
        """A label for each strip in which there are words."""
        if not strips:
            return []
        if not self.installed[1:]:
            raise ModelError(f'the program "{self.program}" is missing. {_REMEDY}')
        labels = self._read(strips, self.installed[1:])
        # One short word may be read in the wrong script, as "MockBa". The picture's others tell.
        for letters, codes in _SCRIPTS.items():
            sure = (own.text for own in labels.values() if own.confidence >= _SURE)
            doubtful = [
                row
                for row, own in labels.items()
                if own.confidence < _BEYOND_DOUBT and re.search(rf"(?!{letters})[^\W\d]", own.text)
            ]
            usable = [code for code in codes if code in self.installed]
            if doubtful and usable and any(re.search(f"{letters}{{3}}", text) for text in sure):
                for place, new in self._read([strips[row] for row in doubtful], usable).items():
                    if new.confidence >= labels[doubtful[place]].confidence:
                        labels[doubtful[place]] = new
        everything = "".join(label.text for label in labels.values())
        return [Label(_in_one_script(label.words, everything)) for label in labels.values()]

    def _read(self, strips: Sequence[Strip], codes: Sequence[str]) -> dict[int, Label]:
        languages = "+".join(codes)
        sheet, scales = _sheet(strips)
        options = "--psm", "6", "--dpi", "300", "-c", "tessedit_do_invert=0"
        table = self._call(
            "-", "-", "-l", languages, *options, "-c", "tessedit_create_tsv=1", given=sheet
        )
        rows: list[list[Word]] = [[] for _ in strips]
        for *_, x, y, width, height, confidence, text in (
            line.split("\t") for line in table.split("\n")[1:] if line.count("\t") == 11
        ):
            if text.strip():
                row = (int(y) + int(height) // 2) // _ROW
                box, scale = strips[row].box, scales[row]
                start = min(max(round((int(x) - _MARGIN) / scale), 0), box.width - 1)
                size = min(max(round(int(width) / scale), 1), box.width - start)
                own = Box(box.x + start, box.y, size, box.height)
                rows[row].append(Word(text.strip(), own, float(confidence) / 100))
        return {row: Label(tuple(words)) for row, words in enumerate(rows) if words}

    def _call(self, *arguments: str, given: bytes = b"") -> str:
        try:
            done = subprocess.run(
                [self.program, *arguments],
                input=given,
                capture_output=True,
                check=True,
                timeout=_SECONDS,
                # Its threads spin, which is slower than one thread on a small or busy machine.
                env={**os.environ, "OMP_THREAD_LIMIT": "1"},
            )
        except (OSError, subprocess.SubprocessError) as error:
            raise ModelError(f'the program "{self.program}" failed: {error}') from error
        return done.stdout.decode(errors="replace")


def _sheet(strips: Sequence[Strip]) -> tuple[bytes, list[float]]:
    """A page with a strip to each row, and how much each was enlarged."""
    scales = [min(_HEIGHT / strip.box.height, _WIDEST / strip.box.width) for strip in strips]
    sizes = [
        (max(round(strip.box.width * scale), 1), max(round(strip.box.height * scale), 1))
        for strip, scale in zip(strips, scales, strict=True)
    ]
    sheet = Image.new("L", (max(sizes)[0] + 2 * _MARGIN, _ROW * len(strips)), 255)
    for row, (strip, size) in enumerate(zip(strips, sizes, strict=True)):
        own = Image.fromarray(strip.pixels).resize(size, Image.Resampling.LANCZOS)
        sheet.paste(own, (_MARGIN, row * _ROW + (_ROW - _HEIGHT) // 2))
    sheet.save(data := io.BytesIO(), "PPM")
    return data.getvalue(), scales


def _in_one_script(words: Sequence[Word], everything: str) -> tuple[Word, ...]:
    """Words such as "на" and "May" look alike in either script: the line or the picture decides."""
    line = "".join(word.text for word in words)
    if not (lean := _cyrillic_lead(line) or _cyrillic_lead(everything)):
        return tuple(words)
    table = str.maketrans(_LATIN, _CYRILLIC) if lean > 0 else str.maketrans(_CYRILLIC, _LATIN)
    foreign = re.compile("[A-Za-z]" if lean > 0 else "[Ѐ-ӿ]")
    return tuple(
        word if foreign.search(text := word.text.translate(table)) else word._replace(text=text)
        for word in words
    )


def _cyrillic_lead(text: str) -> int:
    """Among the letters that have no twin in the other script."""
    telling = re.sub(f"[{_LATIN}{_CYRILLIC}]", "", text)
    return len(re.findall("[Ѐ-ӿ]", telling)) - len(re.findall("[A-Za-z]", telling))
