"""A case as users get it back: its graphs as objects, and as JSON, text or SDF."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, overload

from kairos_kg.model.citations import Citing
from kairos_kg.model.corrections import Correction, Corrections, Matter, anchored
from kairos_kg.model.errors import InputError
from kairos_kg.model.graph import Entity, Event, GraphG
from kairos_kg.model.inference import Inference, Prediction
from kairos_kg.model.instantiation import Candidate, Instantiation, StepInstance
from kairos_kg.model.names import last_name, mint
from kairos_kg.model.parts import TimeBounds
from kairos_kg.model.vocabulary import Iri
from kairos_kg.store.cases import read_corrections, read_graph_g, read_inference, read_instantiation
from kairos_kg.store.citations import read_citing
from kairos_kg.store.draft import Draft

Json = dict[str, Any]
# A second schema is offered when it is at least this likely, relative to the first.
_CLOSE = 0.33


@dataclass(frozen=True)
class CaseReport:
    """`matched` is False for a case that has been loaded and no more."""

    graph: GraphG
    instantiation: Instantiation
    inference: Inference
    corrections: Corrections
    matched: bool = True
    citing: Citing = field(default_factory=Citing, repr=False)

    @classmethod
    def read(cls, draft: Draft, case: str) -> "CaseReport":
        graph, instantiation = read_graph_g(draft, case), read_instantiation(draft, case)
        return cls(
            graph,
            instantiation or Instantiation(iri=mint(graph.iri, "instantiation"), case=graph.iri),
            read_inference(draft, case)
            or Inference(iri=mint(graph.iri, "inference"), case=graph.iri),
            read_corrections(draft, case),
            matched=instantiation is not None,
            citing=read_citing(draft, graph),
        )

    @property
    def case(self) -> str:
        return self.graph.name

    @property
    def schema(self) -> Candidate | None:
        """The schema chosen, or None if nothing fits."""
        return self.instantiation.chosen

    @property
    def runner_up(self) -> Candidate | None:
        others = self.instantiation.candidates[1:2] if self.schema else ()
        return next(
            (c for c in others if c.confidence >= _CLOSE * self.instantiation.confidence), None
        )

    @cached_property
    def steps(self) -> dict[Iri, StepInstance]:
        return {step.iri: step for step in self.instantiation.steps}

    @cached_property
    def events(self) -> dict[Iri, Event]:
        return {event.iri: event for event in self.graph.events}

    @cached_property
    def things(self) -> dict[Iri, Event | Entity]:
        return {**self.events, **{entity.iri: entity for entity in self.graph.entities}}

    @property
    def unexplained(self) -> list[Event]:
        matched = {match.event for match in self.instantiation.matches}
        return [event for event in self.graph.reported if event.iri not in matched]

    @property
    def orphaned(self) -> list[Correction]:
        """The corrections whose event or step the case no longer has."""
        steps = {step.instance_of for step in self.instantiation.steps}
        return [
            each
            for each in self.corrections.corrections
            if any(
                a and not anchored(a, self.graph.events) for a in (each.anchors, each.other_anchors)
            )
            or (
                each.matter in (Matter.MATCH, Matter.PREDICTION)
                and each.target not in {None, *steps}
            )
        ]

    def cast(self, prediction: Prediction) -> dict[str, list[str]]:
        """The names of those who would take part, by the name of the variable that they fill."""
        variables = {each.iri: each.name for each in self.instantiation.variables}
        roles = {role.iri: role for role in self.steps[prediction.step].roles}
        found: dict[str, dict[str, None]] = {}
        for argument in prediction.arguments:
            name = variables.get(roles[argument.role].variable or argument.role) or argument.name
            found.setdefault(name, {})[self.things[argument.filler].name] = None
        return {name: list(fillers) for name, fillers in found.items()}

    def json(self) -> Json:
        """What `--format json` prints. Events and steps are named by their files' own ids."""
        inference = self.inference
        return {
            "case": self.case,
            "schema": _candidate(self.schema) if self.schema else None,
            "candidates": list(map(_candidate, self.instantiation.candidates)),
            "matches": [
                {
                    "event": self.events[match.event].id,
                    "step": self.steps[match.step].id,
                    "confidence": match.confidence,
                    "step_name": self.steps[match.step].name,
                    "description": self.events[match.event].description,
                    "modality": list(self.events[match.event].modality),
                }
                for match in self.instantiation.matches
            ],
            "predictions": list(map(self._prediction, inference.predictions)),
            "unexplained": [event.id for event in self.unexplained],
            "ruled_out": [
                {"step": self.steps[each.step].id, "because": list(each.because)}
                for each in inference.exclusions
            ],
            "conflicts": [
                {
                    "step": self.steps[each.step].id,
                    "events": [self.events[iri].id for iri in each.grounds],
                    "because": list(each.because),
                }
                for each in inference.conflicts
            ],
            "set_aside": list(map(last_name, self.graph.set_aside)),
            "orphaned_corrections": [each.number for each in self.orphaned],
        }

    def heading(self) -> str:
        from kairos_kg.views.case_text import heading

        return heading(self)

    def text(self) -> str:
        from kairos_kg.views.case_text import case_text

        return case_text(self)

    def sdf(self) -> Json:
        from importlib.metadata import version

        from kairos_kg.formats.sdf.output import ta2_output

        release = version("kairos-kg")
        return ta2_output(self.graph, self.instantiation, self.inference, release, self.citing)

    def _prediction(self, prediction: Prediction) -> Json:
        return {
            "step": self.steps[prediction.step].id,
            "confidence": prediction.confidence,
            "name": prediction.name,
            "leaf": prediction.leaf,
            "timing": prediction.timing,
            "time": _bounds(prediction.time),
            "arguments": [
                {"role": each.name, "entity": filler.id, "name": filler.name}
                for each in prediction.arguments
                if (filler := self.things.get(each.filler))
            ],
            "because": list(prediction.because),
            "rests_on": [self.events[iri].id for iri in prediction.grounds],
        }


def _candidate(candidate: Candidate) -> Json:
    head = {"name": candidate.name, "source": candidate.source, "confidence": candidate.confidence}
    return head | {"schema": candidate.full_name}


def _bounds(time: TimeBounds) -> Json:
    return {name: str(bound).replace(" ", "T") for name, bound in vars(time).items() if bound}


@dataclass(frozen=True)
class CaseSummary:
    """`outdated`: schemas or types have changed since it was matched. Run it again to use them."""

    name: str
    documents: int
    events: int
    matched: bool
    schema: str | None
    confidence: float | None
    outdated: bool


@dataclass(frozen=True)
class SortedCase(CaseSummary):
    """`copies` of its documents repeat another of them, word for word or nearly."""

    copies: int


@dataclass(frozen=True)
class Results(Sequence[CaseReport]):
    """The cases of one call, in order. `failures` are the files that were left out, and why.

    After a long run, each report is read from the store when it is asked for. A corpus that was
    split also has a line for each of its `cases`, by schema and then by confidence.
    """

    reports: Sequence[CaseReport] = ()
    failures: tuple[InputError, ...] = ()
    cases: tuple[SortedCase, ...] = ()

    @overload
    def __getitem__(self, index: int) -> CaseReport: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[CaseReport]: ...
    def __getitem__(self, index: int | slice) -> CaseReport | Sequence[CaseReport]:
        return self.reports[index]

    def __len__(self) -> int:
        return len(self.reports)
