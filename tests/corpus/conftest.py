import pytest

from kairos_kg import KnowledgeBase
from tests.corpus.news import COPY, write_corpus


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    folder = write_corpus(tmp_path_factory.mktemp("corpus"))
    (folder / "wire.txt").write_text(COPY, "utf-8")
    (folder / "blank.txt").write_text(" ")
    return folder


@pytest.fixture(scope="session")
def alone(corpus, tmp_path_factory):
    """The corpus as one process sorts and runs it. Tests only read this store."""
    base = KnowledgeBase(tmp_path_factory.mktemp("alone") / "store")
    return base, base.run(corpus, split=True)
