"""The questions that a case answers across sentences, and those that it leaves open."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from pyoxigraph import NamedNode

from kairos_kg.model.mapping import Resource
from kairos_kg.model.vocabulary import Iri, K

DEFAULT_QUESTIONS = 20


class Basis(StrEnum):
    """What joins a question to its answer. The last two raise questions that have none."""

    COREFERENCE = "coreference"
    CAUSE = "cause"
    ORDER = "order"
    SUBEVENT = "subevent"
    PREDICTION = "prediction"
    ROLE = "role"


@dataclass(frozen=True, order=True)
class Support(Resource):
    """A whole sentence, and where it is."""

    document: Annotated[str, K.supportDocument]
    start: Annotated[int, K.supportStart]
    end: Annotated[int, K.supportEnd]
    text: Annotated[str, K.supportText]


@dataclass(frozen=True, kw_only=True)
class Question(Resource):
    """`name` is its wording. An open one has no `answer`. `about` holds events, or a step."""

    name: str
    answer: str = ""
    basis: Annotated[Basis, K.questionBasis]
    score: Annotated[float, K.questionScore]
    rank: Annotated[int, K.questionRank] = 0
    about: Annotated[tuple[Iri, ...], K.asksAbout] = ()
    evidence: Annotated[tuple[Support, ...], K.questionEvidence] = ()

    @property
    def rdf_class(self) -> NamedNode:
        return K.Question if self.answer else K.OpenQuestion


@dataclass(frozen=True, kw_only=True)
class Questions(Resource):
    """The answered questions, best first, and then the open ones."""

    iri: Iri
    case: Iri
    questions: Annotated[tuple[Question, ...], K.question] = ()
