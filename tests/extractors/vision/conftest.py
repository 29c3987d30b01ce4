import pytest

from kairos_extractors.vision import Vision


@pytest.fixture(scope="package")
def vision():
    return Vision()
