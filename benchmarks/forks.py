"""Work in forked children, which start with all that their parent has loaded."""

import multiprocessing
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, TypeVar

T = TypeVar("T")
FORKS = multiprocessing.get_context("fork")


class Child:
    """Calls `work` with a function by which it can send messages. Its result is the last one."""

    def __init__(self, work: Callable[[Callable[[object], None]], object]) -> None:
        self._inbox, outbox = FORKS.Pipe(duplex=False)
        self.process = FORKS.Process(target=_perform, args=(work, outbox), daemon=True)
        self.process.start()
        outbox.close()

    def next(self) -> Any:
        """Raises EOFError if the child has died, and ChildProcessError for its exception."""
        if isinstance(message := self._inbox.recv(), ChildProcessError):
            raise message
        return message

    def result(self) -> Any:
        try:
            return self.next()
        finally:
            self.process.join()


def apart(work: Callable[[], T]) -> T:
    result: T = Child(lambda _: work()).result()
    return result


def _perform(work: Callable[[Callable[[object], None]], object], outbox: Connection) -> None:
    try:
        outbox.send(work(outbox.send))
    except BaseException:  # noqa: BLE001 - the parent raises it
        outbox.send(ChildProcessError(traceback.format_exc()))
