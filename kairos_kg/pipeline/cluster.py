"""A Dask cluster, started here or joined, as somewhere to call a function."""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import dask
from distributed import Client, Future, KilledWorker, LocalCluster
from distributed.client import ClosedClientError, FutureCancelledError

from kairos_kg.model.progress import announce
from kairos_kg.pipeline.worker import WorkerError

T = TypeVar("T")
CONNECT_SECONDS = 10
_PATIENCE = 60
_GO_ON = "What was finished is stored; run the same command to go on"
_LOCAL = {
    # Dask would close for good a worker that takes 15 s to come back.
    "distributed.deploy.lost-worker-timeout": "365 days",
    "distributed.scheduler.allowed-failures": 1,
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "60s",
    "distributed.worker.memory.monitor-interval": "60s",
    # Dask's own list also trims the heap after each use, which slows the models.
    "distributed.nanny.pre-spawn-environ": {
        "OMP_NUM_THREADS": 1,
        "OPENBLAS_NUM_THREADS": 1,
        "MKL_NUM_THREADS": 1,
    },
}


class FatalError(Exception):
    """A call took its worker down each time that it was tried."""


@dataclass
class Cluster:
    client: Any
    _suspects: threading.Lock = field(default_factory=threading.Lock)

    @property
    def threads(self) -> int:
        return max(int(self.client.scheduler_info()["total_threads"]), 1)

    def send(self, value: object) -> Any:
        """A stand-in to pass in calls, so that a worker fetches the value only once."""
        return self.client.submit(_itself, value, pure=False)

    def call(self, function: Callable[..., T], *arguments: object, priority: int = 0) -> T:
        """Wait for the result. Dask tries a call again elsewhere if its worker is lost."""
        try:
            return self._result(function, arguments, priority)
        except KilledWorker:
            pass
        # All calls that waited on a worker share the blame, so the suspects go again one by one.
        with self._suspects:
            for sent in (each for each in arguments if isinstance(each, Future)):
                if sent.status == "error":
                    sent.retry()
            try:
                return self._result(function, arguments, priority)
            except KilledWorker as error:
                raise FatalError from error

    def _result(
        self, function: Callable[..., T], arguments: tuple[object, ...], priority: int
    ) -> T:
        # Dask would search each argument for its own collections, and rebuild every dataclass.
        sent = [each if isinstance(each, Future) else _Sealed(each) for each in arguments]
        try:
            future = self.client.submit(_apply, function, *sent, pure=False, priority=priority)
            while True:
                with suppress(TimeoutError):
                    future.exception(timeout=_PATIENCE)
                if future.done():
                    return cast("T", future.result())
                self.require_worker()
        except (FutureCancelledError, ClosedClientError) as error:
            raise WorkerError(f"the scheduler was lost. {_GO_ON}") from error

    def require_worker(self) -> None:
        try:
            self.client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError as error:
            raise WorkerError(f"the cluster has no worker. {_GO_ON}") from error


class _Sealed:
    def __init__(self, value: object) -> None:
        self.value = value


def _apply(function: Callable[..., T], *arguments: object) -> T:
    return function(*(each.value if isinstance(each, _Sealed) else each for each in arguments))


def _itself(value: T) -> T:
    return value


@contextmanager
def open_cluster(workers: int | None, scheduler: str | None) -> Iterator[Cluster]:
    with ExitStack() as stack:
        address = scheduler or stack.enter_context(_local(workers or 1))
        try:
            client = stack.enter_context(
                Client(address, set_as_default=False, timeout=CONNECT_SECONDS)
            )
        except (OSError, RuntimeError, TypeError, ValueError) as error:
            raise WorkerError(f"{scheduler}: cannot reach a Dask scheduler: {error}") from error
        if not client.nthreads():
            announce("Waiting for a worker.")
        (cluster := Cluster(client)).require_worker()
        yield cluster


@contextmanager
def _local(workers: int) -> Iterator[Any]:
    """On loopback, with a key made for this run: whoever can reach a worker can run code on it."""
    before = dict(os.environ)
    with dask.config.set(_LOCAL), ExitStack() as stack:
        stack.callback(os.environ.update, before)  # Dask sets its workers' variables here as well
        stack.callback(os.environ.clear)
        os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")  # noise after Ctrl-C
        yield stack.enter_context(
            LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host="127.0.0.1",
                security=True,
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                memory_limit=0,
                silence_logs=logging.CRITICAL,
            )
        )
