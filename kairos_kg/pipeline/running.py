"""Takes any number of cases through the stages, committing as it goes so that no work is lost."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING

from kairos_kg.intake.evidence import Extraction
from kairos_kg.intake.inputs import CaseInputs, claim_case, refusal
from kairos_kg.model.errors import InputError
from kairos_kg.model.progress import progress
from kairos_kg.pipeline.scope import Scope, Terms
from kairos_kg.pipeline.transactions import transact
from kairos_kg.store.draft import Draft
from kairos_kg.store.protocol import Store
from kairos_kg.views.report import CaseReport

if TYPE_CHECKING:
    from kairos_kg.pipeline.stages import Stages

# A commit follows the case that passes either: the work at stake, or the memory that it holds.
COMMIT_SECONDS = 20.0
COMMIT_STATEMENTS = 250_000


@dataclass
class Run:
    """`prepare` loads types and schemas, and gives the scope if the cases are to be matched.

    `stored` lists the cases that are done, and `reports` has theirs while there was one commit.
    """

    store: Store
    stages: Callable[[Draft], "Stages"]
    extraction: Extraction
    failures: list[InputError]
    prepare: Callable[[Draft], Scope | None]
    terms: Terms
    stored: list[str] = field(default_factory=list)
    reports: dict[str, CaseReport] = field(default_factory=dict)

    def begin(self, draft: Draft, cases: Sequence[CaseInputs]) -> None:
        """All that can refuse the whole run, before anything is committed."""
        self.terms = replace(self.terms, scope=self.prepare(draft))
        for wanted in () if self.terms.corpus else cases:
            claim_case(draft, wanted)


@dataclass
class _Batch:
    tried: list[str] = field(default_factory=list)
    stored: list[str] = field(default_factory=list)
    reports: dict[str, CaseReport] = field(default_factory=dict)
    failures: list[InputError] = field(default_factory=list)


def run_here(run: Run, cases: Sequence[CaseInputs]) -> None:
    ticks, done = iter(progress(range(len(cases)), "Running", "cases")), 0
    while done < len(cases):
        batch = transact(run.store, partial(_batch, run, cases, done, ticks))
        run.reports = {} if done else batch.reports
        run.stored += batch.stored
        run.failures += batch.failures
        done += len(batch.tried)
        for name in batch.tried:
            run.extraction.settle(name)


def _batch(
    run: Run, cases: Sequence[CaseInputs], start: int, ticks: Iterator[int], draft: Draft
) -> _Batch:
    if not start:
        run.begin(draft, cases)
    stages, batch, began = run.stages(draft), _Batch(), monotonic()
    for position in range(start, len(cases)):
        next(ticks, None)
        batch.tried.append((wanted := cases[position]).name)
        if run.terms.corpus and stages.has(run.extraction, wanted, run.terms):
            batch.stored.append(wanted.name)
        elif report := stages.take(run.extraction, wanted, batch.failures, run.terms):
            batch.stored.append(wanted.name)
            batch.reports |= {} if run.terms.corpus else {wanted.name: report}
        held = sum(len(statements) for _, statements in draft.changes.written.values())
        if held > COMMIT_STATEMENTS or monotonic() - began > COMMIT_SECONDS:
            break
    if not (run.stored or batch.stored) and start + len(batch.tried) == len(cases):
        raise refusal([*run.failures, *batch.failures])
    return batch
