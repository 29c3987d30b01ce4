"""Pictures, recordings and subtitles as documents, with each mention's seconds and box."""

from kairos_extractors.media.extractor import MediaExtractor

__all__ = ["MediaExtractor"]
