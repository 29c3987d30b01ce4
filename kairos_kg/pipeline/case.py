"""Fusion, matching and prediction for one case, each reading the graphs that the last one wrote."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product
from typing import TYPE_CHECKING

from kairos_kg.encoders.vectors import VectorCache
from kairos_kg.intake.graph_files import MEDIA_TYPE, with_graph_files
from kairos_kg.linking.stage import update_links
from kairos_kg.matching.matcher import Matcher
from kairos_kg.model.corrections import Correction, Corrections, Matter, Verdict
from kairos_kg.model.errors import KairosError
from kairos_kg.model.evidence import Evidence
from kairos_kg.model.fingerprints import code_fingerprint, fingerprint
from kairos_kg.model.graph import GraphG
from kairos_kg.model.instantiation import Instantiation
from kairos_kg.model.mapping import to_rdf
from kairos_kg.model.names import case_iri, last_name
from kairos_kg.model.progress import stage
from kairos_kg.model.vocabulary import Iri
from kairos_kg.pipeline.assessing import update_assessment
from kairos_kg.pipeline.changes import record_changes
from kairos_kg.pipeline.predicting import inference, is_predicted, stored_top, update_prediction
from kairos_kg.pipeline.scope import Scope, knowledge, load_scope
from kairos_kg.store.cases import (
    english_title,
    read_assessment,
    read_corrections,
    read_graph_g,
    require_case,
)
from kairos_kg.store.catalogue import (
    TYPES,
    WITHHELD,
    Content,
    NamedGraph,
    case_entry,
    case_graph,
    graph_of,
    thing_in,
)
from kairos_kg.store.draft import Draft
from kairos_kg.views.report import CaseReport

if TYPE_CHECKING:
    from kairos_kg.fusion import Fusion

STAGE_CODE = ("kairos_kg", "kairos_queries", "kairos_rules")


@dataclass
class CaseStages:
    """`fresh` is evidence that was just extracted, and so need not be read back."""

    matcher: Matcher
    cache: VectorCache
    draft: Draft
    name: str
    fresh: Mapping[str, Evidence]

    def fuse(self, origin: str) -> None:
        """Bring graph G up to date with the case's documents."""
        known = self._entry(Content.GRAPH_G)
        if self._withheld:
            stored = replace(self, draft=Draft(self.draft.snapshot))
            if (stored._documents, stored._merges) != (self._documents, self._merges):
                self.require_texts("fused again")
        elif not known or known.setting("inputs") != [self._graph_inputs]:
            self._put_graph(
                self._with_files(self.fusion.graph if self.fusion else None), "", origin
            )

    def link(self, graph: GraphG | None = None) -> None:
        """A case that came without its texts keeps the links that it came with."""
        if not self._withheld:
            update_links(self.draft, self.name, self._fused_evidence, graph)

    def assess(self) -> None:
        """Bring conflicts and belief up to date."""
        encode = partial(self.matcher.encoder.encode, cache=self.cache)
        update_assessment(self.draft, self.name, encode, self._fused_evidence)

    def require_texts(self, doing: str) -> None:
        if self._withheld:
            raise KairosError(
                f'the case "{self.name}" came in an export without its source texts '
                f"({self._withheld[0]} is one), so it cannot be {doing}. Load an export made with "
                f"--private, or run all its documents with --case {self.name}"
            )

    def match(self, scope: Scope) -> None:
        schemas, forced, part = scope.corrected(self.draft, self.corrections)
        known = knowledge(self.draft, scope.schemas(self.draft))
        if self._entry(Content.INSTANTIATION, stamp := self._match_stamp(scope, known)):
            return
        if require_case(self.draft, self.name).setting("looked for"):
            self._put_graph(self._with_files(self.fusion.graph if self.fusion else None), "")

        def matched(among: list[NamedGraph], force: bool, part: Iri | None) -> Instantiation:
            graph = read_graph_g(self.draft, self.name)
            return self.matcher.match(
                graph, among, self.corrections, self.cache, self.headlines(graph), force, part
            )

        found = matched(schemas, forced, part)
        if found.schema and self._look_again(found):
            chosen = [each for each in schemas if each.iri == graph_of(found.schema)]
            again = matched(chosen, True, found.part)
            found = replace(
                again, candidates=found.candidates, confidence=found.confidence, pinned=forced
            )
        self.assess()
        assessment = read_assessment(self.draft, self.name)
        assert assessment
        found = assessment.weighed(found)
        inputs = [
            self._iri(Content.GRAPH_G),
            TYPES,
            *(graph_of(c.schema) for c in found.candidates),
        ]
        settings = (*scope.settings(), f"knowledge={known}")
        entry = case_entry(self.name, Content.INSTANTIATION, stamp, inputs, settings)
        self.draft.put(entry, to_rdf(found))

    def is_current(self, scope: Scope, top: int) -> bool:
        """Whether `refresh` would do nothing. Only the catalogue is read."""
        matched = self._match_stamp(scope, knowledge(self.draft, scope.schemas(self.draft)))
        is_matched = self._entry(Content.INSTANTIATION, matched) is not None
        return is_matched and is_predicted(self.draft, self.name, top)

    def _match_stamp(self, scope: Scope, known: str) -> str:
        trust = self.draft.fingerprint(self._iri(Content.TRUST))
        return fingerprint(
            self._graph_inputs, known, scope, self.corrections, self.matcher.weights, trust
        )

    def refresh(
        self,
        scope: Scope | None = None,
        top: int | None = None,
        origin: str = "",
        unforce: bool = False,
    ) -> CaseReport:
        """Redo what is stale. A stage that has never run is run only if its setting is given.

        `unforce` forgets an earlier `--use`, which would overrule a correction of the schema.
        """
        stage("Fusing")
        self.fuse(origin)
        self.link()
        if not scope and (known := self._entry(Content.INSTANTIATION)):
            scope = Scope() if unforce and known.setting("forced") else Scope.of(known)
        if scope:
            stage("Matching")
            self.match(scope)
        self.assess()
        if top is not None or self._entry(Content.INFERRED):
            update_prediction(self.draft, self.name, self.corrections, self._top(top))
        return self._report()

    def predict_only(self, top: int | None) -> CaseReport:
        """The case keeps the schema that it was matched with. One never matched is matched now."""
        top = self._top(top)
        if not self._entry(Content.INSTANTIATION):
            return self.refresh(load_scope(self.draft, (), None), top)
        update_prediction(self.draft, self.name, self.corrections, top)
        return self._report()

    def what_if(self, top: int | None, assume: Sequence[str], deny: Sequence[str]) -> CaseReport:
        report = CaseReport.read(self.draft, self.name)
        if not report.schema:
            raise KairosError(f'the case "{self.name}" has no schema whose steps could be supposed')
        supposed = inference(self.draft, self.name, self.corrections, self._top(top), assume, deny)
        return replace(report, inference=supposed)

    def _report(self) -> CaseReport:
        record_changes(self.draft, report := CaseReport.read(self.draft, self.name))
        return report

    def _top(self, given: int | None) -> int:
        return stored_top(self.draft, self.name) if given is None else given

    @cached_property
    def corrections(self) -> Corrections:
        return read_corrections(self.draft, self.name)

    @cached_property
    def _documents(self) -> list[NamedGraph]:
        return self.draft.entries(Content.EVIDENCE, case_iri(self.name))

    @property
    def _withheld(self) -> list[str]:
        """While there are any such documents, graph G stays as it was received."""
        return [entry.name for entry in self._documents if WITHHELD in entry.settings]

    @property
    def _merges(self) -> list[Correction]:
        matters = (Matter.MERGE, Matter.DOCUMENT)
        return [each for each in self.corrections.corrections if each.matter in matters]

    @cached_property
    def _graph_inputs(self) -> str:
        documents = [(entry.name, entry.fingerprint) for entry in self._documents]
        models = self.draft.fingerprint(TYPES), self.matcher.fingerprint
        return fingerprint(documents, self._merges, models, code_fingerprint(*STAGE_CODE))

    @cached_property
    def fusion(self) -> "Fusion | None":
        """None for a case made only of graph files, which then never imports the text pipeline."""
        if self._withheld:
            return None
        if all(MEDIA_TYPE in entry.settings for entry in self._documents):
            for entry in self.draft.entries(Content.TYPING, case_iri(self.name)):
                self.draft.drop(entry.iri)
            return None
        from kairos_kg.fusion import fuse

        def pairs(verdict: Verdict) -> list[tuple[Iri, Iri]]:
            merges = self.corrections.of(verdict, Matter.MERGE)
            return [pair for each in merges for pair in product(each.anchors, each.other_anchors)]

        return fuse(
            self.draft,
            self.name,
            self.matcher.encoder,
            self.cache,
            confirmed=list(map(last_name, self.corrections.targets(Verdict.PIN, Matter.DOCUMENT))),
            together=pairs(Verdict.PIN),
            apart=pairs(Verdict.REJECT),
            fresh=self.fresh,
        )

    def _fused_evidence(self) -> dict[Iri, Evidence]:
        return {s.iri: s.written for s in self.fusion.assembly.sources} if self.fusion else {}

    def _with_files(self, fused: GraphG | None) -> GraphG:
        files = [entry for entry in self._documents if MEDIA_TYPE in entry.settings]
        documents = (self.draft.read(Evidence, e.iri, thing_in(e.iri)).document for e in files)
        return with_graph_files(fused or GraphG(iri=case_iri(self.name), name=self.name), documents)

    def _look_again(self, found: Instantiation) -> bool:
        """Look in the text for the steps that are still unmatched. True if graph G has changed."""
        if not self.fusion:
            return False
        from kairos_kg.fusion import Sought, look_again

        matched = {match.step for match in found.matches}
        sought = [
            Sought(step.iri, step.name, step.description, step.qnodes, step.examples)
            for step in found.steps
            if not step.children and step.iri not in matched
        ]
        if (graph := look_again(self.fusion, sought)) is self.fusion.graph:
            return False
        self._put_graph(self._with_files(graph), fingerprint(sought))
        return True

    def headlines(self, graph: GraphG) -> list[str]:
        used = (e.iri for e in self._documents if thing_in(e.iri) not in graph.set_aside)
        return [title for iri in used if (title := english_title(self.draft, iri))]

    def _iri(self, content: Content) -> Iri:
        return case_graph(self.name, content)

    def _entry(self, content: Content, stamp: str | None = None) -> NamedGraph | None:
        entry = self.draft.entry(self._iri(content))
        return entry if entry and stamp in (None, entry.fingerprint) else None

    def _put_graph(self, graph: GraphG, looked_for: str, origin: str = "") -> None:
        known = self._entry(Content.GRAPH_G)
        settings = (
            f"inputs={self._graph_inputs}",
            *[f"looked for={looked_for}"] * bool(looked_for),
        )
        inputs = [entry.iri for entry in self._documents]
        origin = known.origin if known else origin
        stamp = fingerprint(settings)
        entry = case_entry(self.name, Content.GRAPH_G, stamp, inputs, settings, origin)
        self.draft.put(entry, to_rdf(graph))
        self.link(graph)
