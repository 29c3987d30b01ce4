"""A child process that answers one query at a time, and that may be killed at any moment."""

import math
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

from kairos_kg.model.errors import KairosError
from kairos_kg.pipeline.querying import answer
from kairos_kg.pipeline.transactions import consult
from kairos_kg.server.negotiation import ROWS, TRIPLES, negotiate
from kairos_kg.store.analyst import Question
from kairos_kg.store.draft import Draft
from kairos_kg.store.opening import open_store
from kairos_kg.store.protocol import Store
from kairos_kg.views.answers import LimitedBuffer, QueryResult

if TYPE_CHECKING:
    from kairos_kg.encoders.sentences import SentenceEncoder

_GRACE_SECONDS = 5


@dataclass(frozen=True)
class Rendered:
    body: bytes
    media_type: str
    hints: tuple[str, ...]


def answered(question: Question, limit: float, draft: Draft) -> QueryResult:
    return answer(draft, question, _encoder, limit)


def rendered(question: Question, accept: str, limit: float, draft: Draft) -> Rendered:
    result = answered(question, limit, draft)
    offers = TRIPLES if result.is_graph else ROWS
    media_type = negotiate(accept, offers)
    (body := LimitedBuffer(limit)).write(result.text(offers[media_type]).encode())
    return Rendered(body.getvalue(), media_type, result.hints)


@cache
def _encoder() -> "SentenceEncoder":
    from kairos_kg.encoders.sentences import SentenceEncoder

    return SentenceEncoder()


def work(parent: Connection, store: Store, seconds: float) -> None:
    """Each job sees the newest snapshot, and none is locked in between."""
    parent.send("ready")
    while True:
        job: Callable[[Draft], object] = parent.recv()
        # If the server has been killed, nobody else will end a runaway query. SIGALRM is fatal.
        signal.alarm(math.ceil(seconds) + _GRACE_SECONDS)
        try:
            outcome = consult(store, job)
        except KairosError as error:
            outcome = error
        signal.alarm(0)
        parent.send(outcome)


def main() -> None:
    """The store is named by $KAIROS_STORE, since others can see a command line."""
    descriptor, seconds = sys.argv[1:]
    with suppress(EOFError, ConnectionError):
        work(Connection(int(descriptor)), open_store(None), float(seconds))
