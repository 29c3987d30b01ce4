"""A schema's steps bound to a case's events.

The steps and variables are the case's own copies, so that a case keeps the schema that it was
matched with, whatever later happens to the library.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

from pyoxigraph import NamedNode

from kairos_kg.model.mapping import Resource, Statement
from kairos_kg.model.schema import Step, Variable
from kairos_kg.model.vocabulary import PROV, Iri, K


@dataclass(frozen=True)
class Signal(Resource):
    """One reason for a choice: a measured `value`, and what it added to the choice's log-odds."""

    name: str
    value: Annotated[float, K.signalValue]
    contribution: float


@dataclass(frozen=True, kw_only=True)
class Candidate(Resource):
    """A schema that was considered. `name` is for people, and `full_name` is for `--use`."""

    schema: Annotated[Iri, K.candidateSchema]
    name: str
    full_name: str
    source: str
    confidence: float
    signals: Annotated[tuple[Signal, ...], K.signal] = ()


@dataclass(frozen=True, kw_only=True)
class StepInstance(Step):
    """What the matcher saw of a step is kept for the predictor, which then needs no encoder.

    `support` is the most that any event was thought to be this step, `relevance` how near its
    meaning is to the case's, and `prominence` how readily news reports such a step.
    """

    instance_of: Iri
    position: int
    support: float = 0.0
    relevance: float = 0.0
    prominence: float = 0.0


@dataclass(frozen=True, kw_only=True)
class VariableInstance(Variable):
    """A case's copy of a variable."""


@dataclass(frozen=True, kw_only=True)
class Binding(Resource):
    """An argument of the matched event, in a role of its step. `name` is the argument's."""

    name: str = ""
    role: Annotated[Iri, K.boundRole]
    variable: Annotated[Iri | None, K.boundVariable] = None
    filler: Annotated[Iri, K.boundTo]


@dataclass(frozen=True, kw_only=True)
class Match(Resource):
    """`weight` is the belief in its event over the ordinary, by which `confidence` was weighed."""

    iri: Iri
    event: Annotated[Iri, K.matchedEvent]
    step: Annotated[Iri, K.matchedStep]
    confidence: float
    weight: Annotated[float | None, K.beliefWeight] = None
    pinned: bool = False
    bindings: Annotated[tuple[Binding, ...], K.binding] = ()
    signals: Annotated[tuple[Signal, ...], K.signal] = ()

    def shortcuts(self, node: NamedNode) -> Iterable[Statement]:
        return [(NamedNode(self.event), K.matches, NamedNode(self.step))]


@dataclass(frozen=True, kw_only=True)
class NearMiss(Resource):
    """The likeliest step of an event that was matched with none."""

    event: Annotated[Iri, K.missedEvent]
    step: Annotated[Iri, K.nearestStep]
    confidence: float


@dataclass(frozen=True, kw_only=True)
class Instantiation(Resource):
    """`schema` is None when nothing fits. `steps` are parents first, and the first is the root."""

    iri: Iri
    case: Iri
    schema: Iri | None = None
    part: Annotated[Iri | None, K.instantiatedPart] = None
    name: str = ""
    description: str = ""
    confidence: float = 0.0
    pinned: bool = False
    model: Annotated[Iri | None, PROV.wasAttributedTo] = None
    candidates: Annotated[tuple[Candidate, ...], K.candidate] = ()
    steps: Annotated[tuple[StepInstance, ...], K.step] = ()
    variables: Annotated[tuple[VariableInstance, ...], K.variable] = ()
    matches: Annotated[tuple[Match, ...], K.match] = ()
    near_misses: Annotated[tuple[NearMiss, ...], K.nearMiss] = ()

    @property
    def chosen(self) -> Candidate | None:
        return next((each for each in self.candidates if each.schema == self.schema), None)
