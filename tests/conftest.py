import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from kairos_kg import KnowledgeBase
from tests.builders import ELECTION, FLOOD, FLOOD_EVENTS, sdf_graph, sdf_schema, write_json
from tests.known_store import known_store

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def kairos_data():
    if not os.environ.get("KAIROS_DATA"):
        pytest.skip("needs real data: set KAIROS_DATA")
    return Path(os.environ["KAIROS_DATA"]).resolve()


@pytest.fixture(scope="session")
def tesseract():
    if not shutil.which("tesseract"):
        pytest.skip("needs to read text in pictures: install Tesseract")


@pytest.fixture
def base(tmp_path):
    """A knowledge base with no store yet."""
    return KnowledgeBase(tmp_path / "store")


@pytest.fixture
def library(tmp_path):
    write_json(tmp_path / "civic" / "flood.json", sdf_schema("Flood", FLOOD))
    write_json(tmp_path / "civic" / "election.json", sdf_schema("Election", ELECTION))
    return tmp_path / "civic"


@pytest.fixture
def valley(tmp_path):
    """A graph G of a flood."""
    return write_json(tmp_path / "valley.json", sdf_graph(FLOOD_EVENTS))


@pytest.fixture(scope="session")
def known(tmp_path_factory):
    """The knowledge base of tests/known_store.py. Tests only read it."""
    return known_store(tmp_path_factory.mktemp("known") / "store")
