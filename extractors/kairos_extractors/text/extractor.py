"""From a document to its evidence."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar
from weakref import WeakValueDictionary

import numpy as np

from kairos_extractors.text.entities import find_entities
from kairos_extractors.text.events import describe_events
from kairos_extractors.text.foreign.carrying import read_foreign
from kairos_extractors.text.foreign.glosses import find_glosses
from kairos_extractors.text.foreign.senses import Senses
from kairos_extractors.text.language import LANGUAGES
from kairos_extractors.text.lexicon import lexicon_paths, read_lexicon
from kairos_extractors.text.lexicon_rules import Lexicon, framed, with_triggers
from kairos_extractors.text.links import find_links
from kairos_extractors.text.reading import Reading, read
from kairos_extractors.text.relations import find_relations
from kairos_extractors.text.segmentation import Segments, segment
from kairos_extractors.text.times import find_times
from kairos_extractors.text.translation import SecondReading, second_reading
from kairos_extractors.text.triggers import Trigger, find_triggers, make_triggers
from kairos_kg.encoders.tagger import Tagger, tagger_fingerprint
from kairos_kg.model.errors import InputError
from kairos_kg.model.evidence import Document, Evidence, Span
from kairos_kg.model.fingerprints import code_fingerprint, fingerprint

ENGLISH_WEIGHTS = Path(__file__).with_name("english.safetensors")
MULTILINGUAL_WEIGHTS = Path(__file__).with_name("multilingual.safetensors")

_loaded: WeakValueDictionary[str, Tagger] = WeakValueDictionary()


class TextExtractor:
    """Finds events, entities, times and links in English text, in one pass of one encoder.

    `weights` (or $KAIROS_TAGGER) is a file that `training.tagger` wrote. `encoder` (or
    $KAIROS_TAGGER_ENCODER) is a folder with a copy of its base model, for use without the hub.
    `lexicon` (or $KAIROS_LEXICON) adds a team's own triggers and role patterns.
    """

    language: ClassVar[str] = "en"
    _setting: ClassVar[str] = "KAIROS_TAGGER"
    _shipped: ClassVar[Path] = ENGLISH_WEIGHTS

    def __init__(
        self, weights: Path | None = None, encoder: str | None = None, lexicon: Path | None = None
    ) -> None:
        self._weights = weights or Path(os.environ.get(self._setting) or self._shipped)
        self._encoder = encoder or os.environ.get(f"{self._setting}_ENCODER") or None
        self._lexicon_paths = [lexicon] if lexicon else lexicon_paths()

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the evidence for a document might. No model is loaded."""
        code = code_fingerprint("kairos_extractors")
        return fingerprint(self._model, self.language, code, self._lexicon.entries)

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(read_lexicon(*self._lexicon_paths), self.language)

    @cached_property
    def _model(self) -> str:
        return tagger_fingerprint(self._weights, self._encoder)

    @cached_property
    def tagger(self) -> Tagger:
        """Extractors with the same weights share one."""
        tagger = _loaded.get(self._model) or Tagger(self._weights, self._encoder)
        return _loaded.setdefault(self._model, tagger)

    def extract(self, document: Document, triggers: Sequence[Span] | None = None) -> Evidence:
        """All that a document says. Given `triggers`, those words and no others are its events."""
        segments = segment(document.text, self.language)
        if not segments.words:
            return Evidence(document=document)
        reading = self._read(segments)
        listed = self._lexicon.triggers(reading) if triggers is None else {}
        found = find_triggers(reading) if triggers is None else _given(reading, document, triggers)
        found = with_triggers(found, listed)
        entities = find_entities(reading, document.text)
        times = find_times(document.text, document.date, self.language)
        events = describe_events(reading, found, entities, times, document.date)
        for trigger, frame in listed.items():
            events[trigger.head] = framed(reading, trigger, frame, events[trigger.head], entities)
        return Evidence(
            document=document,
            sentences=tuple(reading.span(sentence) for sentence in segments.sentences),
            events=tuple(events.values()),
            entities=tuple(entities.values()),
            times=times,
            links=find_links(reading, events),
            relations=find_relations(reading, entities),
            glosses=find_glosses(reading, {*entities, *events}) if reading.foreign else (),
        )

    def _read(self, segments: Segments) -> Reading:
        return read(self.tagger, segments)


class _MultilingualExtractor(TextExtractor):
    """The settings are $KAIROS_MULTILINGUAL_TAGGER and $KAIROS_MULTILINGUAL_TAGGER_ENCODER."""

    _setting = "KAIROS_MULTILINGUAL_TAGGER"
    _shipped = MULTILINGUAL_WEIGHTS

    @cached_property
    def fingerprint(self) -> str:
        native = super().fingerprint
        return fingerprint(native, self._second.fingerprint) if self._second else native

    def extract(self, document: Document, triggers: Sequence[Span] | None = None) -> Evidence:
        """With what a translation adds, if $KAIROS_TRANSLATE asks for one."""
        native = super().extract(document, triggers)
        if not self._second or triggers is not None or not native.sentences:
            return native
        return self._second.added_to(native, self.tagger)

    @cached_property
    def _second(self) -> SecondReading | None:
        return second_reading(self.language, TextExtractor)

    @cached_property
    def _senses(self) -> Senses:
        return Senses(self.tagger, self._model)

    def _read(self, segments: Segments) -> Reading:
        return read_foreign(self.tagger, segments, self.language, self._senses)


class SpanishExtractor(_MultilingualExtractor):
    language = "es"


class RussianExtractor(_MultilingualExtractor):
    language = "ru"


class UkrainianExtractor(_MultilingualExtractor):
    language = "uk"


def extractor_for(language: str, weights: Path | None = None) -> TextExtractor:
    """The extractor for one of `LANGUAGES`. It loads no model until it is used."""
    for kind in (TextExtractor, SpanishExtractor, RussianExtractor, UkrainianExtractor):
        if kind.language == language:
            return kind(weights)
    raise ValueError(f'text is read in {", ".join(LANGUAGES)}, and not in "{language}"')


def _given(reading: Reading, document: Document, spans: Sequence[Span]) -> list[Trigger]:
    """Each span widened to whole words."""
    groups = {span: reading.segments.words_at(span.start, span.end) for span in spans}
    for span, words in groups.items():
        if not words:
            raise InputError(
                document.name, f"the trigger at {span.start}-{span.end} holds no word."
            )
    return make_triggers(reading, groups.values(), np.ones(len(reading.words), np.float32))
