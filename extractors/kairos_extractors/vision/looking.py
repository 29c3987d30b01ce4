"""One picture in, and all that is in it out."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from PIL import Image

from kairos_extractors.vision.boxes import area, scaled, shared
from kairos_extractors.vision.charts.chart import Chart
from kairos_extractors.vision.charts.reading import read_chart
from kairos_extractors.vision.charts.shapes import is_drawn
from kairos_extractors.vision.describing import Description
from kairos_extractors.vision.events import Finding, infer_events, witnesses
from kairos_extractors.vision.faces import face_of, face_signature, grouping_requested
from kairos_extractors.vision.knowledge import SEE, Knowledge, read_knowledge, rule_files
from kairos_extractors.vision.printed import Printed, distinct, paragraphs, without_print
from kairos_extractors.vision.scenes import Overview, Prompts
from kairos_extractors.vision.strips import Grey, find_strips
from kairos_extractors.vision.tesseract import Label, Tesseract
from kairos_kg.encoders.objects import ObjectDetector
from kairos_kg.encoders.pictures import (
    CaptionEncoder,
    Picture,
    PictureEncoder,
    resized,
    signature_of,
)
from kairos_kg.model.errors import ModelError
from kairos_kg.model.evidence import Evidence
from kairos_kg.model.fingerprints import code_fingerprint, fingerprint
from kairos_kg.model.media import Box

T = TypeVar("T")
_SURE_OBJECT = 0.9
_MOST_OBJECTS = 20
_SMALLEST = 16  # pixels on a side
_LONGEST_PHOTOGRAPH = 1280  # pixels on a side, when searched for text


@dataclass(frozen=True)
class Sight:
    """`printed` is other people's words, for a text extractor. `seen` has lines of our own.

    `problems` say what could not be looked for, since a model or a program was not to be had.
    """

    printed: tuple[Printed, ...]
    seen: Evidence
    problems: tuple[str, ...] = ()


class Vision:
    """Each model is loaded when a picture first needs it. A chart needs none."""

    def __init__(self) -> None:
        self._tesseract = Tesseract()
        self._pictures = PictureEncoder()
        self._objects = ObjectDetector()
        self._group_faces = grouping_requested()
        self._failures: dict[str, str] = {}

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(
            code_fingerprint("kairos_extractors.vision"),
            *(file.read_bytes() for file in rule_files()),
            self._pictures.fingerprint,
            self._objects.fingerprint,
            self._tesseract.installed,
            self._group_faces,
        )

    def read(self, picture: Picture) -> Sight:
        """Only the text in it."""
        problems: list[str] = []
        labels = self._labels(picture, is_drawn(picture), problems)
        return Sight(paragraphs(labels), _description(picture).evidence(), tuple(problems))

    def look(self, picture: Picture, sounds: Mapping[str, float] | None = None) -> Sight:
        """`sounds` are those heard with it, such as "siren", each with its confidence."""
        problems: list[str] = []
        description, drawn = _description(picture), is_drawn(picture)
        labels = self._labels(picture, drawn, problems)
        chart = self._chart(picture, labels, problems) if drawn and labels else None
        printed = paragraphs(_prose(labels, chart) if chart else labels)
        if chart:
            description.add_chart(chart)
        elif min(picture.shape[:2]) >= _SMALLEST and np.ptp(picture, axis=(0, 1)).max() > 8:
            self._describe(picture, printed, sounds or {}, description, problems)
        return Sight(printed, description.evidence(), tuple(dict.fromkeys(problems)))

    def _describe(
        self,
        picture: Picture,
        printed: Sequence[Printed],
        sounds: Mapping[str, float],
        description: Description,
        problems: list[str],
    ) -> None:
        def survey() -> tuple[Overview, bytes]:
            vector = self._pictures.encode(without_print(picture, printed))
            return self._prompts.overview(vector), signature_of(vector, self._pictures.model)

        surveyed = self._attempt("scenes and events were not looked for", survey, problems)
        overview, signature = surveyed or (Overview(), b"")
        if overview.graphic:
            unread = overview.graphic in ("chart", "table")
            description.add_graphic(overview.graphic, ", whose values could not be read" * unread)
            return
        description.add_photograph(signature)
        objects = self._attempt(
            "objects and faces were not looked for", lambda: list(self._things(picture)), problems
        )
        findings = [*filter(None, [overview.scene]), *overview.cues, *(objects or ())]
        grey, faces = _grey(picture), list[Box]()
        for finding in findings:
            description.add_finding(finding)
            person = finding.box if finding.concept.node == SEE.person else None
            face = face_of(grey, person) if person else None
            if face and not any(2 * shared(face, other) > area(face) for other in faces):
                faces.append(face)
                wanted = self._group_faces and surveyed
                own = face_signature(picture, face, self._pictures) if wanted else b""
                description.add_face(finding, face, own)
        findings += witnesses(self._knowledge, printed, sounds)
        for event in infer_events(self._knowledge.rules, findings):
            description.add_event(event, overview.scene)

    def _things(self, picture: Picture) -> Iterator[Finding]:
        for label, box, confidence in self._objects.detect(picture, _SURE_OBJECT)[:_MOST_OBJECTS]:
            yield Finding(self._knowledge.object_called(label), confidence, box)

    def _labels(self, picture: Picture, drawn: bool, problems: list[str]) -> list[Label]:
        grey = _grey(picture)
        scale = 1 if drawn else max(max(grey.shape) / _LONGEST_PHOTOGRAPH, 1)
        if min(grey.shape) / scale < _SMALLEST:
            return []
        small = resized(grey, *(int(side / scale) for side in grey.shape[::-1]))
        if not (strips := find_strips(small, drawn)):
            return []
        problems += self._tesseract.problems
        labels = self._attempt("text was not read", lambda: self._tesseract.read(strips), problems)
        return distinct(
            Label(tuple(word._replace(box=scaled(word.box, scale)) for word in label.words))
            for label in labels or ()
        )

    def _chart(self, picture: Picture, labels: list[Label], problems: list[str]) -> Chart | None:
        return self._attempt(
            "a chart was not read",
            lambda: read_chart(picture, _grey(picture), labels, self._tesseract.read),
            problems,
        )

    def _attempt(self, loss: str, work: Callable[[], T], problems: list[str]) -> T | None:
        """What has failed is not tried again for each frame, but is reported for each."""
        if loss not in self._failures:
            try:
                return work()
            except ModelError as error:
                self._failures[loss] = f"{loss}: {error}"
        problems.append(self._failures[loss])
        return None

    @cached_property
    def _knowledge(self) -> Knowledge:
        return read_knowledge()

    @cached_property
    def _prompts(self) -> Prompts:
        return Prompts(self._knowledge, CaptionEncoder(self._pictures.model))


def _grey(picture: Picture) -> Grey:
    return np.asarray(Image.fromarray(picture).convert("L"))


def _description(picture: Picture) -> Description:
    return Description(Box(0, 0, picture.shape[1], picture.shape[0]))


def _prose(labels: Sequence[Label], chart: Chart) -> list[Label]:
    """A chart's title and notes, without the words that only name its values."""
    names = {word for v in chart.values for word in f"{v.category} {v.series}".split()}
    return [own for own in labels if not names.issuperset(own.text.split())]
