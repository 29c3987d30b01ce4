import pytest

from kairos_kg.store.opening import open_store
from tests.store.servers import oxigraph


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture(params=["embedded", "server", "server with a union default graph"])
def any_store(request, tmp_path):
    if request.param == "embedded":
        yield open_store(tmp_path / "store")
        return
    options = ["--union-default-graph"] if "union" in request.param else ["-l", tmp_path / "db"]
    with oxigraph(*options) as url:
        yield open_store(url)
