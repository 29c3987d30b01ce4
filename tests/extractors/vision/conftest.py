import pytest

from kairos_extractors.vision import Vision


@pytest.fixture(scope="package")
def vision(tesseract):
    return Vision()
