"""Translate, then extract: the English extractor's findings, carried back to the source's words."""

from kairos_extractors.text.translation.rereading import SecondReading, second_reading

__all__ = ["SecondReading", "second_reading"]
