"""What only a server can do wrong."""

import json
import socket
import threading
from contextlib import contextmanager

import pytest

from kairos_kg import KnowledgeBase
from kairos_kg.model.errors import KairosError, StoreError
from kairos_kg.store import turns
from kairos_kg.store.catalogue import CATALOGUE
from kairos_kg.store.endpoint import Endpoint
from kairos_kg.store.opening import open_store
from tests.store.graphs import changes, current
from tests.store.servers import free_port, oxigraph

EMPTY = json.dumps({"head": {"vars": ["s"]}, "results": {"bindings": []}})


@contextmanager
def replying(body, headers="", status="200 OK", length=None):
    """A server that gives one reply, or none if `body` is None."""

    def answer():
        with listener.accept()[0] as connection:
            connection.recv(1 << 16)
            if body is not None:
                head = f"HTTP/1.1 {status}\r\nContent-Length: {length or len(body)}\r\n{headers}"
                connection.sendall(f"{head}\r\n{body}".encode())
                connection.shutdown(socket.SHUT_WR)
            while connection.recv(1 << 16):
                pass

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer, daemon=True).start()
        yield f"http://user:hunter2@127.0.0.1:{listener.getsockname()[1]}/sparql"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"body": EMPTY[:-3]}, "cut off"),
        ({"body": ""}, "cut off"),
        ({"body": EMPTY, "length": 999}, "cut off"),
        ({"body": "<html>Sign in</html>"}, "is not SPARQL"),
        ({"body": EMPTY, "headers": "X-SPARQL-MaxRows: 0\r\n"}, "cut its answer"),
        ({"body": "who?", "status": "401 Unauthorized"}, "HTTP 401"),
        ({"body": None}, "no answer in 0.2 s"),
    ],
)
def test_bad_reply_is_an_error_and_never_an_empty_result(reply, cause, monkeypatch):
    monkeypatch.setenv("KAIROS_STORE_TIMEOUT", "0.2" if reply["body"] is None else "60")
    with replying(**reply) as url, pytest.raises(StoreError, match=cause) as raised:
        KnowledgeBase(url).list()
    assert "hunter2" not in str(raised.value)


def test_missing_server_is_named():
    with pytest.raises(StoreError, match=r"127\.0\.0\.1:\d+: .* no server answers there"):
        KnowledgeBase(f"http://127.0.0.1:{free_port()}").list()


@pytest.mark.parametrize("form", ["SELECT ?o0", "CONSTRUCT { ?s0 ?p0 ?o0 }"])
def test_query_that_the_server_times_out_is_an_error(form):
    endless = " ".join(f"?s{n} ?p{n} ?o{n} ." for n in range(3))
    with oxigraph("--timeout-s", 1) as url:
        (store := open_store(url)).commit(changes(store, **{f"g{n}": "x" for n in range(80)}))
        with pytest.raises(StoreError, match="cancelled"):
            KnowledgeBase(url).query(f"{form} {{ {endless} }}")


@pytest.fixture
def store():
    with oxigraph() as url:
        (store := open_store(url)).commit(changes(store, a="1"))
        yield store


def test_our_own_function_is_refused_with_the_way_out(store):
    with pytest.raises(KairosError, match="runs only on an embedded store"):
        KnowledgeBase(store.location).query("SELECT (kairos:similarity('a', 'b') AS ?s) {}")


def test_dead_writer_holds_up_the_next_only_for_a_while(store, monkeypatch):
    monkeypatch.setattr(turns, "PATIENCE_SECONDS", 0.3)
    with pytest.raises(KeyboardInterrupt), turns.turn(Endpoint(store.location), 0):
        raise KeyboardInterrupt
    store.commit(changes(store, a="2"))
    assert current(store) == {"a": "2"}


def test_newer_format_is_refused_untouched(store):
    pending, endpoint = changes(store, a="2"), Endpoint(store.location)
    endpoint.update(
        [f"INSERT DATA {{ GRAPH <{CATALOGUE}> {{ <{CATALOGUE}> kairos:formatVersion 9 }} }}"]
    )
    with pytest.raises(StoreError, match="has format 9"):
        store.commit(pending)
    assert endpoint.holds("GRAPH <urn:a> { ?s ?p '1' }")
