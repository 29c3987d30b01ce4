"""Takes the cases of one draft through the stages."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kairos_kg.encoders.sentences import SentenceEncoder
from kairos_kg.encoders.vectors import VectorCache
from kairos_kg.intake.deliveries import with_deliveries
from kairos_kg.intake.evidence import Extraction
from kairos_kg.intake.export_files import Export, as_damage
from kairos_kg.intake.feeds import named_by_content
from kairos_kg.intake.inputs import CaseInputs, Input, claim_case, refusal
from kairos_kg.intake.receiving import receive
from kairos_kg.matching.matcher import Matcher
from kairos_kg.matching.weights import stored_weights
from kairos_kg.model.errors import InputError, KairosError, ModelError, StoreError, described
from kairos_kg.model.evidence import Evidence
from kairos_kg.model.names import case_iri
from kairos_kg.model.progress import progress
from kairos_kg.pipeline.case import CaseStages
from kairos_kg.pipeline.scope import Scope, Terms
from kairos_kg.store.cases import require_case
from kairos_kg.store.catalogue import Content, case_graph
from kairos_kg.store.draft import Draft
from kairos_kg.views.report import CaseReport, Results


@dataclass
class Stages:
    draft: Draft
    encoder: SentenceEncoder
    cache_of: Callable[[str], Path]

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.draft, self.encoder, stored_weights(self.draft))

    def stored(self, case: str) -> CaseStages:
        require_case(self.draft, case)
        return self._case(case, {})

    def take_in(
        self,
        extraction: Extraction,
        cases: Sequence[CaseInputs],
        failures: Sequence[InputError],
        scope: Scope | None = None,
        top: int | None = None,
    ) -> Results:
        """Add inputs to their cases and bring those up to date. `scope` and `top` go further."""
        failed, terms = list(failures), Terms(scope, top)
        taken = (
            self.take(extraction, c, failed, terms) for c in progress(cases, "Running", "cases")
        )
        reports = tuple(filter(None, taken))
        if cases and not reports:
            raise refusal(failed)
        return Results(reports, tuple(failed))

    def take(
        self, extraction: Extraction, wanted: CaseInputs, failures: list[InputError], terms: Terms
    ) -> CaseReport | None:
        """None if the case has no document that could be read, or was set aside."""
        try:
            origin = claim_case(self.draft, wanted)
            fresh = extraction.store(self.draft, wanted.name, self.inputs(wanted, terms), failures)
            if not self.draft.entries(Content.EVIDENCE, case_iri(wanted.name)):
                return None
            return self._case(wanted.name, fresh).refresh(terms.scope, terms.top, origin)
        except Exception as error:
            if not terms.corpus or isinstance(error, ModelError | StoreError | OSError):
                raise
            cause = error if isinstance(error, KairosError) else described(error)
            failures.append(wanted.failure(f"could not be run: {cause}"))
            self.draft.revert(case_iri(wanted.name))
            return None

    def inputs(self, wanted: CaseInputs, terms: Terms) -> Sequence[Input]:
        """The documents that are to be stored, under the names that they ask for."""
        if wanted.deliveries:
            return with_deliveries(self.draft, wanted)
        return named_by_content(self.draft, wanted) if terms.corpus else wanted.inputs

    def has(self, extraction: Extraction, wanted: CaseInputs, terms: Terms) -> bool:
        """Whether `take` would surely change nothing. This is quick, so that resuming is."""
        if not terms.scope or terms.top is None or wanted.deliveries:
            return False
        return (
            self.draft.entry(case_graph(wanted.name, Content.INFERRED)) is not None
            and not any(each.media for each in wanted.inputs)  # it may have moved
            and not any(extraction.stale(self.draft, wanted.name, self.inputs(wanted, terms)))
            and self._case(wanted.name, {}).is_current(terms.scope, terms.top)
        )

    def receive(self, export: Export) -> list[CaseReport]:
        """Store an export as it is. No stage is run, so its cases say what they said before."""
        receive(self.draft, export)
        with as_damage(export.path):
            reports = [CaseReport.read(self.draft, case) for case in export.cases]
            for report in reports:
                report.json()  # follows every reference between the case's graphs
        return reports

    def _case(self, name: str, fresh: Mapping[str, Evidence]) -> CaseStages:
        return CaseStages(self.matcher, VectorCache(self.cache_of(name)), self.draft, name, fresh)
