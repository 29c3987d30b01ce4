"""What a worker of a cluster does. It never sees the store: all it needs comes with the job."""

import logging
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from kairos_kg.encoders.sentences import SentenceEncoder, Vectors
from kairos_kg.intake.evidence import Extraction
from kairos_kg.intake.inputs import CaseInputs
from kairos_kg.intake.outcomes import Outcome, Spool, Task, perform
from kairos_kg.intake.plugins import Plugins
from kairos_kg.model.errors import InputError, KairosError
from kairos_kg.model.fingerprints import code_fingerprint, fingerprint
from kairos_kg.model.progress import intercepting, log
from kairos_kg.model.vocabulary import Iri
from kairos_kg.pipeline.case import STAGE_CODE
from kairos_kg.pipeline.scope import Terms
from kairos_kg.pipeline.stages import Stages
from kairos_kg.pipeline.transactions import drop_stale_answers
from kairos_kg.store.draft import Draft
from kairos_kg.store.oxigraph import OxigraphSnapshot
from kairos_kg.store.parcels import Layered, Parcel


@dataclass(frozen=True)
class Job:
    """A case's new inputs and its stored graphs. `shared` names the graphs that all cases share."""

    wanted: CaseInputs
    graphs: Parcel
    shared: str
    terms: Terms
    installation: str


@dataclass(frozen=True)
class Finished:
    """What to commit for a case, and what to tell the user of it. `stored`: the case exists."""

    case: str
    stored: bool
    failures: tuple[InputError, ...] = ()
    written: Parcel = field(default_factory=lambda: Parcel(()))
    dropped: frozenset[Iri] = frozenset()
    expected: Mapping[Iri, str | None] = field(default_factory=dict)
    messages: tuple[tuple[int, str], ...] = ()


@dataclass
class _Bench:
    """What one thread keeps between jobs: loaded models, and the shared graphs as last sent."""

    plugins: Plugins = field(default_factory=Plugins)
    encoder: SentenceEncoder = field(default_factory=SentenceEncoder)
    shared: tuple[str, OxigraphSnapshot] | None = None


@cache
def _bench_of(_thread: int) -> _Bench:
    return _Bench()


def _bench() -> _Bench:
    return _bench_of(threading.get_ident())


def installation(encoder: SentenceEncoder) -> str:
    """Two processes that agree in this reason alike."""
    return fingerprint(code_fingerprint(*STAGE_CODE), encoder.fingerprint)


def embed(texts: Sequence[str], expected: str) -> Vectors:
    _require(installation(_bench().encoder) == expected)
    return _bench().encoder.encode(texts)


def extract(task: Task, key: str) -> Outcome | InputError:
    extraction = Extraction(_bench().plugins).renewed()
    _require(extraction.key(task, "") == key)
    return perform(task, extraction.plugins)


def reason(
    job: Job, shared: Parcel, outcomes: dict[str, Outcome | InputError]
) -> Finished | list[Task]:
    """Or else the recordings to extract first, whose tasks only the case's texts can complete."""
    bench, wanted = _bench(), job.wanted
    _require(installation(bench.encoder) == job.installation)
    if not bench.shared or bench.shared[0] != job.shared:
        bench.shared = job.shared, shared.opened()
    snapshot = Layered(bench.shared[1], job.graphs.opened())
    extraction = Extraction(bench.plugins, Spool(held=dict(outcomes)))
    draft, failures = Draft(snapshot), list[InputError]()
    with tempfile.TemporaryDirectory() as folder, _overheard() as messages:
        stages = Stages(draft, bench.encoder, lambda _: Path(folder, "vectors.sqlite"))
        if tasks := _recordings(replace(stages, draft=Draft(snapshot)), extraction, job):
            return tasks
        messages.clear()
        report = stages.take(extraction, wanted, failures, job.terms)
    drop_stale_answers(draft)
    changes = draft.changes
    return Finished(
        wanted.name,
        report is not None,
        tuple(failures),
        Parcel.of(draft, [entry for entry, _ in changes.written.values()]),
        frozenset(changes.dropped),
        changes.expected,
        tuple(messages),
    )


def _recordings(trial: Stages, extraction: Extraction, job: Job) -> list[Task]:
    if not any(each.has_sound for each in job.wanted.inputs):
        return []
    case, inputs = job.wanted.name, trial.inputs(job.wanted, job.terms)
    extraction.store(trial.draft, case, [each for each in inputs if not each.has_sound], [])
    stale = extraction.stale(trial.draft, case, [each for each in inputs if each.has_sound])
    return [task for task in stale if not extraction.spool.get(extraction.key(task, case))]


def _require(alike: bool) -> None:
    if not alike:
        raise WorkerError(
            "a worker has another release of kairos-kg, or other models or KAIROS_ settings, than "
            "this command; install and set the same on every machine"
        )


class WorkerError(KairosError):
    """The cluster cannot be used."""


@contextmanager
def _overheard() -> Iterator[list[tuple[int, str]]]:
    """This thread's messages, which are for the user and not for the worker's own log."""
    messages, thread = list[tuple[int, str]](), threading.get_ident()

    def divert(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            messages.append((record.levelno, record.getMessage()))
        return record.thread != thread

    log.setLevel(logging.INFO)
    with intercepting(divert):
        yield messages
