"""The course of `run` and `extract`: which cases, run where, and what the caller gets back."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kairos_kg.corpus.index import index_file, turn
from kairos_kg.intake.inputs import CaseInputs, InputReader, refusal
from kairos_kg.model.errors import KairosError
from kairos_kg.model.lazy import Lazily
from kairos_kg.pipeline.holdings import summaries
from kairos_kg.pipeline.running import Run, run_here
from kairos_kg.pipeline.transactions import consult, transact
from kairos_kg.views.report import CaseReport, CaseSummary, Results, SortedCase

if TYPE_CHECKING:
    from kairos_kg.encoders.sentences import SentenceEncoder
    from kairos_kg.pipeline.dispatch import Dispatch

MAX_WORKERS = 512
_SUMMARIES_AT_ONCE = 1000


@dataclass(frozen=True)
class Arrangement:
    """How inputs make cases, and where these are run."""

    case: str | None = None
    each: bool = False
    split: bool = False
    workers: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if (self.case is not None) + self.each + self.split > 1:
            raise KairosError("--case, --each and --split are three ways to make cases; give one")
        if self.workers is not None and self.scheduler is not None:
            raise KairosError("--workers starts a cluster and --scheduler joins one; give one")
        if self.workers is not None and not 1 <= self.workers <= MAX_WORKERS:
            raise KairosError(f"workers is from 1 to {MAX_WORKERS}, and {self.workers} is not")


def take(
    run: Run,
    reader: InputReader,
    paths: Sequence[Path],
    how: Arrangement,
    encoder: "SentenceEncoder",
) -> Results:
    run.store.exists()  # refuse someone else's folder before any work
    with ExitStack() as stack:
        if not how.split:
            cases = reader.cases(paths, how.case, how.each)
            return _results(run, _ran(run, cases, _dispatch(stack, run, how, encoder)))
        from kairos_kg.pipeline.held_corpus import held_corpus
        from kairos_kg.pipeline.splitting import SORTING, Splitter

        corpus = stack.enter_context(held_corpus(reader.documents(paths)))
        if not corpus:
            raise refusal(run.failures)
        dispatch = _dispatch(stack, run, how, encoder)
        # A mistake in the options must not wait for hours of sorting.
        transact(run.store, partial(run.begin, cases=()))
        run.prepare = lambda _: run.terms.scope
        # Two runs at once would each found a case for one incident.
        lock = index_file(run.store.folder).with_name("run.lock")
        stack.enter_context(turn(lock, "running a corpus"))
        helpers = (dispatch.embed, dispatch.extract) if dispatch else (encoder.encode,)
        (splitter := Splitter(run, encoder, *helpers)).split(corpus)
        listed = _summaries(run, _ran(run, corpus.cases(), dispatch))
        run.extraction.settle(SORTING)
        copies = splitter.copies({each.name: each.documents for each in listed})
    listed.sort(key=lambda e: (not e.schema, e.schema or "", -(e.confidence or 0), e.name))
    lines = tuple(SortedCase(**vars(each), copies=copies[each.name]) for each in listed)
    return replace(_results(run, [each.name for each in listed]), cases=lines)


def _dispatch(
    stack: ExitStack, run: Run, how: Arrangement, encoder: "SentenceEncoder"
) -> "Dispatch | None":
    if how.workers is None and how.scheduler is None:
        return None
    from kairos_kg.pipeline.dispatch import dispatching

    return stack.enter_context(dispatching(run, encoder, how.workers, how.scheduler))


def _ran(run: Run, cases: Sequence[CaseInputs], dispatch: "Dispatch | None") -> list[str]:
    """The names of the cases that were stored, in their order."""
    if not cases:
        raise refusal(run.failures)
    if dispatch:
        dispatch.run_cases(cases)
    else:
        run_here(run, cases)
    return run.stored


def _summaries(run: Run, names: Sequence[str]) -> list[CaseSummary]:
    parts = (names[n : n + _SUMMARIES_AT_ONCE] for n in range(0, len(names), _SUMMARIES_AT_ONCE))
    return [each for part in parts for each in consult(run.store, partial(summaries, names=part))]


def _results(run: Run, names: Sequence[str]) -> Results:
    def read(case: str) -> CaseReport:
        return consult(run.store, lambda draft: CaseReport.read(draft, case))

    reports = tuple(run.reports.values()) or Lazily(read, names)
    return Results(reports, tuple(run.failures))
