"""Translate, then extract: the English extractor's findings, carried back to the source's words."""

from kairos_extractors.text.translation.second_reading import SecondReading, is_translated

__all__ = ["SecondReading", "is_translated"]
