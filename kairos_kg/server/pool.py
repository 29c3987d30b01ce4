"""Runs queries in child processes, because Oxigraph can be stopped only by killing it."""

import asyncio
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing import Pipe
from typing import Any, TypeVar

import psutil

from kairos_kg.model.errors import KairosError
from kairos_kg.server import worker
from kairos_kg.server.settings import MB, Limits
from kairos_kg.store.analyst import Question
from kairos_kg.store.draft import Draft
from kairos_kg.store.named_queries import named_or_text
from kairos_kg.store.parameters import Value
from kairos_kg.views.answers import QueryResult

T = TypeVar("T")
_WATCH_SECONDS = 0.02


class TimeLimitError(KairosError):
    """A query was stopped for taking too long."""


class MemoryLimitError(KairosError):
    """A query was stopped for taking too much memory."""


class BusyError(KairosError):
    """A query waited too long for its turn."""


class WorkerError(KairosError):
    """The process that ran a query ended before it answered."""


class QueryPool:
    """Children are kept between queries, so that a query does not wait for one to start."""

    def __init__(self, store: str, limits: Limits) -> None:
        self._store, self.limits = store, limits
        self._watchers = ThreadPoolExecutor(limits.workers, "query")
        self._idle: list[_Child] = []
        self._closed = threading.Event()

    async def query(self, query: str, /, **parameters: Value) -> QueryResult:
        """Run a named query or a text of SPARQL, never a file. Cancelling the call stops it."""
        question = Question(named_or_text(query), parameters)
        return await self._run(partial(worker.answered, question, self.limits.result_mb * MB))

    async def render(self, question: Question, accept: str) -> worker.Rendered:
        """The answer in the best format that an Accept header allows."""
        limit = self.limits.result_mb * MB
        return await self._run(partial(worker.rendered, question, accept, limit))

    def warm(self) -> None:
        """Have a child ready for the next query."""
        if not (self._idle or self._closed.is_set()):
            self._idle.append(_Child(self._store, self.limits))

    def close(self) -> None:
        self._closed.set()
        self._watchers.shutdown(cancel_futures=True)
        while self._idle:
            self._idle.pop().kill()

    async def _run(self, job: Callable[[Draft], T]) -> T:
        unwanted = threading.Event()
        try:
            watched = self._watchers.submit(self._watch, job, unwanted, time.monotonic())
            outcome: T | KairosError = await asyncio.wrap_future(watched)
        finally:
            unwanted.set()
        if isinstance(outcome, KairosError):
            raise outcome
        return outcome

    def _watch(self, job: object, unwanted: threading.Event, asked: float) -> Any:
        # Any query that was running when this one came has ended well within twice the limit.
        if time.monotonic() - asked > 2 * self.limits.seconds + 1:
            raise BusyError(f"all {self.limits.workers} query workers are busy; try again")
        child, reusable = self._take(), False
        try:
            outcome = child.run(job, lambda: unwanted.is_set() or self._closed.is_set())
            # What one query has left allocated must not count against the next.
            reusable = child.memory_mb() < self.limits.memory_mb / 2
            return outcome
        finally:
            if reusable:
                self._idle.append(child)
            else:
                child.kill()
                self.warm()

    def _take(self) -> "_Child":
        with suppress(IndexError):
            while not (child := self._idle.pop()).is_alive():
                child.kill()
            return child
        return _Child(self._store, self.limits)


class _Child:
    def __init__(self, store: str, limits: Limits) -> None:
        self._limits, self._ready = limits, False
        self._pipe, theirs = Pipe()
        # Not multiprocessing's own start, which would run the user's main script again.
        start = [sys.executable, "-P", "-c", f"from {worker.__name__} import main; main()"]
        with theirs:
            self._process = psutil.Popen(
                [*start, str(theirs.fileno()), str(limits.seconds)],
                env=os.environ | {"KAIROS_STORE": store},
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def run(self, job: object, unwanted: Callable[[], bool]) -> Any:
        seconds, memory_mb = self._limits.seconds, self._limits.memory_mb
        try:
            self._ready = self._ready or bool(self._pipe.recv())
            self._pipe.send(job)
            deadline = time.monotonic() + seconds
            while not self._pipe.poll(_WATCH_SECONDS):
                if self.memory_mb() > memory_mb:
                    raise MemoryLimitError(
                        f"the query was stopped at the limit of {memory_mb:g} MB"
                    )
                if time.monotonic() > deadline:
                    raise TimeLimitError(f"the query was stopped at the limit of {seconds:g} s")
                if unwanted():
                    raise BusyError("the query was called off")
            return self._pipe.recv()
        except (EOFError, OSError) as error:
            raise WorkerError("the query ended the process that ran it; simplify it") from error

    def memory_mb(self) -> float:
        try:
            return float(self._process.memory_info().rss / MB)
        except psutil.NoSuchProcess:
            return 0

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        with suppress(psutil.NoSuchProcess):
            self._process.kill()
        self._process.wait()
        self._pipe.close()
