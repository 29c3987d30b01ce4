"""Events, entities, times and their links from English, Spanish, Russian and Ukrainian text."""

from kairos_extractors.text.extractor import (
    RussianExtractor,
    SpanishExtractor,
    TextExtractor,
    UkrainianExtractor,
    extractor_for,
)
from kairos_extractors.text.language import LANGUAGES

__all__ = [
    "LANGUAGES",
    "RussianExtractor",
    "SpanishExtractor",
    "TextExtractor",
    "UkrainianExtractor",
    "extractor_for",
]
