from pathlib import Path

import pytest

from kairos_kg import KnowledgeBase


@pytest.fixture(scope="package")
def bus_files():
    return Path(__file__).with_name("bus")


@pytest.fixture(scope="package")
def bus(bus_files, tmp_path_factory):
    """A store with two reports of a crash, and their claims. Tests only read it."""
    base = KnowledgeBase(tmp_path_factory.mktemp("bus") / "store")
    base.extract(bus_files)
    base.claims("bus")
    return base


@pytest.fixture(scope="package")
def said(bus):
    """The one claim whose quotation has these words."""
    claims = bus.claims("bus").claims

    def find(words):
        (claim,) = (each for each in claims if words in each.quotation)
        return claim

    return find
