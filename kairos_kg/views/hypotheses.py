"""Ranked hypotheses as users get them back: as objects, JSON, text or AIF."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import overload

from kairos_kg.formats.files import replacing_files
from kairos_kg.formats.paths import PathLike
from kairos_kg.model.citations import Citing
from kairos_kg.model.conflicts import Account, Conflict, Hypothesis
from kairos_kg.model.graph import Event, GraphG
from kairos_kg.model.names import last_name
from kairos_kg.model.parts import Modality, Relation, role_words, slot_of
from kairos_kg.views.conflicts import Json, account_json
from kairos_kg.views.text import MODALITY_WORDS, event_line, lines_of, when

_ROLES = {"A0": "agent", "A1": "patient"}


@dataclass(frozen=True)
class Answer:
    """`graph` is the hypothesis as a graph G, and `bindings` the names that fill its variables."""

    hypothesis: Hypothesis
    graph: GraphG
    sides: tuple[tuple[Conflict, Account], ...]
    bindings: Mapping[str, tuple[str, ...]]

    @property
    def names(self) -> dict[str, str]:
        return {each.iri: each.name for each in (*self.graph.events, *self.graph.entities)}

    def heading(self) -> str:
        own = self.hypothesis
        hops = "one-hop" if own.hops else "zero-hop"
        return f"{own.rank}. Relevance {own.relevance:.0%}, belief {own.belief:.0%}, {hops}"

    def event_line(self, event: Event) -> str:
        """A disputed event has no description, since that would be one side's."""
        if event.description:
            return event_line(event)
        roles = "; ".join(f"{_role(a.name)}: {self.names[a.filler]}" for a in event.arguments)
        notes = ", ".join(
            filter(None, (when(event.time), *map(MODALITY_WORDS.get, event.modality)))
        )
        return event.name + f" ({roles})" * bool(roles) + f" [{notes}]" * bool(notes)

    def relation_line(self, relation: Relation) -> str:
        others = ", ".join(self.names.get(each, last_name(each)) for each in relation.objects)
        denied = "not " * (Modality.NEGATED in relation.modality and not relation.former)
        return f"{self.names[relation.subject or '']}: {denied}{relation.name} {others}"

    def lines(self) -> Iterator[str]:
        yield self.heading()
        yield from (f"   {name} = {', '.join(own)}" for name, own in self.bindings.items())
        for conflict, side in self.sides:
            documents = ", ".join(sorted(map(last_name, side.documents))[:3])
            yield f"   ! {conflict.name}: {side.name} ({side.belief:.0%}; {documents})"
        yield from (f"   · {self.event_line(each)}" for each in self.graph.events)
        yield from (f"   · {self.relation_line(each)}" for each in self.graph.relations)

    def json(self) -> Json:
        own, graph = self.hypothesis, self.graph
        ids = {each.iri: each.id for each in (*graph.events, *graph.entities)}
        return {
            "rank": own.rank,
            "relevance": own.relevance,
            "score": own.score,
            "belief": own.belief,
            "hops": own.hops,
            "bindings": {name: list(fillers) for name, fillers in self.bindings.items()},
            "sides": [
                {
                    "conflict": last_name(conflict.iri),
                    "kind": conflict.aspect,
                    "question": conflict.name,
                }
                | account_json(side)
                for conflict, side in self.sides
            ],
            "events": [
                {
                    "event": event.id,
                    "description": self.event_line(event),
                    "modality": list(event.modality),
                    "arguments": [
                        {"role": a.name, "entity": ids[a.filler], "name": self.names[a.filler]}
                        for a in event.arguments
                    ],
                    "before": [ids[each] for each in event.before],
                    "provenance": list(event.provenance),
                }
                for event in graph.events
            ],
            "relations": [
                {"relation": each.id, "description": self.relation_line(each)}
                for each in graph.relations
            ],
        }


def _role(name: str) -> str:
    return _ROLES.get(slot_of(name)) or role_words(name)


@dataclass(frozen=True)
class Hypotheses(Sequence[Answer]):
    """The best first. `asked` is whether they answer a need, and not the case's conflicts."""

    case: str
    answers: tuple[Answer, ...]
    asked: bool = False
    citing: Citing = field(default_factory=Citing, repr=False)

    @overload
    def __getitem__(self, index: int) -> Answer: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Answer]: ...
    def __getitem__(self, index: int | slice) -> Answer | Sequence[Answer]:
        return self.answers[index]

    def __len__(self) -> int:
        return len(self.answers)

    def json(self) -> Json:
        return {"case": self.case, "hypotheses": [each.json() for each in self.answers]}

    def heading(self) -> str:
        if self.answers:
            return f"{self.case}: {len(self)} hypothes{'es' if self.answers[1:] else 'is'}"
        if self.asked:
            return f"{self.case}: no event or relation fits the need"
        return f"{self.case}: the sources do not conflict, so hypotheses need an information need"

    def text(self) -> str:
        return "\n\n".join(
            map(lines_of, ([self.heading()], *(each.lines() for each in self.answers)))
        )

    def aif(self) -> bytes:
        """All of them, in one Turtle file."""
        from kairos_kg.formats.aif.hypotheses import as_turtle, hypothesis_triples

        return as_turtle(
            triple
            for each in self.answers
            for triple in hypothesis_triples(
                each.hypothesis, each.graph, [side for _, side in each.sides], self.citing
            )
        )

    def write_aif(self, folder: PathLike) -> list[Path]:
        """A file for each, since restricted AIF allows one hypothesis a file."""
        names = [f"hypothesis-{each.hypothesis.rank}.ttl" for each in self.answers]
        with replacing_files(Path(folder)) as scratch:
            for name, answer in zip(names, self.answers, strict=True):
                (scratch / name).write_bytes(replace(self, answers=(answer,)).aif())
        return [Path(folder, name) for name in names]
