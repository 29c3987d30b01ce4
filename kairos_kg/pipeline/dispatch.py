"""Runs cases on a cluster. Workers extract and reason; this process reads the store and commits.

Each case in progress has a thread that only waits for workers, so they stay busy during a commit.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from time import monotonic
from typing import Any

import numpy as np

from kairos_kg.encoders.sentences import SentenceEncoder, Vectors
from kairos_kg.intake.inputs import CaseInputs, refusal
from kairos_kg.intake.outcomes import Outcome, Task
from kairos_kg.model.errors import InputError
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.names import case_iri
from kairos_kg.model.progress import log, progress
from kairos_kg.pipeline import worker
from kairos_kg.pipeline.cluster import Cluster, FatalError, open_cluster
from kairos_kg.pipeline.running import COMMIT_SECONDS, Run
from kairos_kg.pipeline.transactions import consult, transact, until_undisturbed
from kairos_kg.pipeline.worker import Finished, Job
from kairos_kg.store.catalogue import SHARED, Changes, ConflictError
from kairos_kg.store.draft import Draft
from kairos_kg.store.parcels import Parcel

# For each of the workers' threads: calls under way, and cases taken up ahead of them.
_CALLS = 3
_AHEAD = 24
_TEXTS_A_CALL = 50
# Compressed, this is about as much as a single process commits at once.
_COMMIT_BYTES = 3_000_000
_DIED = "ended every worker that took it up, by a crash or by using all memory"


@dataclass
class Dispatch:
    run: Run
    cluster: Cluster
    installation: str
    _cases: ThreadPoolExecutor
    _calls: ThreadPoolExecutor
    _done: dict[int, tuple[list[str], tuple[InputError, ...]]] = field(default_factory=dict)

    def embed(self, texts: Sequence[str]) -> Vectors:
        def part(start: int) -> Vectors:
            some = texts[start : start + _TEXTS_A_CALL]
            return self.cluster.call(worker.embed, some, self.installation)

        return np.concatenate(list(self._calls.map(part, range(0, len(texts), _TEXTS_A_CALL))))

    def extract(self, tasks: Sequence[Task], case: str) -> None:
        """Fill the spool."""
        keyed = self._keyed(tasks, case)
        deque(self._calls.map(self._outcome, keyed, keyed.values()), maxlen=0)

    def run_cases(self, cases: Sequence[CaseInputs]) -> None:
        transact(self.run.store, lambda draft: self.run.begin(draft, cases))
        while len(self._done) < len(cases):
            until_undisturbed(partial(self._advance, cases))
        for _, (stored, failures) in sorted(self._done.items()):
            self.run.stored += stored
            self.run.failures += failures
        if not self.run.stored:
            raise refusal(self.run.failures)

    def _advance(self, cases: Sequence[CaseInputs]) -> None:
        """Go on until another command gets in the way. That raises if nothing was committed."""
        waiting = [position for position in range(len(cases)) if position not in self._done]
        batch, began, size = dict[int, Finished](), monotonic(), 0
        try:
            with closing(self._finished(cases, waiting)) as results:
                ticks = progress(waiting, "Running", "cases")
                for _, (position, finished) in zip(ticks, results, strict=True):
                    batch[position], size = finished, size + finished.written.size
                    if size > _COMMIT_BYTES or monotonic() - began > COMMIT_SECONDS:
                        self._commit(batch)
                        batch, began, size = {}, monotonic(), 0
            self._commit(batch)
        except ConflictError:
            if self._done.keys().isdisjoint(waiting):
                raise

    def _finished(
        self, cases: Sequence[CaseInputs], positions: Sequence[int]
    ) -> Generator[tuple[int, Finished]]:
        parcel = consult(self.run.store, _shared)
        name = fingerprint([entry for entry, _ in parcel.graphs])
        shared, queue = self.cluster.send(parcel), iter(positions)
        ahead, under_way = _AHEAD * self.cluster.threads, dict[Future[Finished], int]()
        try:
            while True:
                for position in islice(queue, ahead - len(under_way)):
                    start = partial(self._started, cases[position].located(), name, shared)
                    under_way[self._cases.submit(consult(self.run.store, start))] = position
                if not under_way:
                    return
                for future in wait(under_way, return_when=FIRST_COMPLETED).done:
                    yield under_way.pop(future), future.result()
        finally:
            for future in under_way:
                future.cancel()

    def _started(
        self, wanted: CaseInputs, name: str, shared: Any, draft: Draft
    ) -> Callable[[], Finished]:
        """Reads what the case needs from the store, and gives the rest of the work to call."""
        run, stages = self.run, self.run.stages(draft)
        if stages.has(run.extraction, wanted, run.terms):
            return lambda: Finished(wanted.name, stored=True)
        graphs = Parcel.of(draft, draft.entries(owner=case_iri(wanted.name)))
        silent = [each for each in stages.inputs(wanted, run.terms) if not each.has_sound]
        tasks = list(run.extraction.stale(draft, wanted.name, silent))
        job = Job(wanted, graphs, name, run.terms, self.installation)
        return partial(self._case, job, shared, self._keyed(tasks, wanted.name))

    def _case(self, job: Job, shared: Any, tasks: dict[str, Task]) -> Finished:
        wanted, outcomes = job.wanted, dict[str, Outcome | InputError]()
        while True:
            found = self._calls.map(self._outcome, tasks, tasks.values())
            outcomes |= zip(tasks, found, strict=True)
            try:
                answer = self.cluster.call(worker.reason, job, shared, outcomes, priority=1)
            except FatalError:
                return Finished(wanted.name, stored=False, failures=(wanted.failure(_DIED),))
            if isinstance(answer, Finished):
                return answer
            tasks = self._keyed(answer, wanted.name)

    def _keyed(self, tasks: Sequence[Task], case: str) -> dict[str, Task]:
        keyed = {}
        for task in (each for each in tasks if not each.given.evidence):
            with suppress(InputError):  # no extractor takes it, as storing it will report
                keyed[self.run.extraction.key(task, case)] = task
        return keyed

    def _outcome(self, key: str, task: Task) -> Outcome | InputError:
        if not (found := self.run.extraction.spool.get(key)):
            try:
                found = self.cluster.call(worker.extract, task, key)
            except FatalError:
                found = InputError(task.given.label, _DIED)
            self.run.extraction.spool.put(key, found)
        return found

    def _commit(self, batch: dict[int, Finished]) -> None:
        changes = Changes()
        for each in batch.values():
            changes.written |= {entry.iri: (entry, held) for entry, held in each.written.graphs}
            changes.dropped |= each.dropped
            changes.expected |= each.expected
        if changes.written or changes.dropped:
            self.run.store.commit(changes)
        for position, each in batch.items():
            self._done[position] = [each.case] * each.stored, each.failures
            self.run.extraction.settle(each.case)
            for level, message in each.messages:
                log.log(level, message)


def _shared(draft: Draft) -> Parcel:
    return Parcel.of(draft, [entry for content in SHARED for entry in draft.entries(content)])


@contextmanager
def dispatching(
    run: Run, encoder: SentenceEncoder, workers: int | None, scheduler: str | None
) -> Iterator[Dispatch]:
    with open_cluster(workers, scheduler) as cluster:
        cases, calls = (ThreadPoolExecutor(_CALLS * cluster.threads) for _ in range(2))
        try:
            yield Dispatch(run, cluster, worker.installation(encoder), cases, calls)
        finally:
            for pool in (cases, calls):
                pool.shutdown(wait=False, cancel_futures=True)
