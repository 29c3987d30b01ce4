"""Binds the arguments of a matched event to the roles, and so to the variables, of its step."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from kairos_kg.matching.context import plain
from kairos_kg.matching.relations import Cue
from kairos_kg.matching.sides import Encode
from kairos_kg.model.graph import Argument, Event
from kairos_kg.model.instantiation import Binding
from kairos_kg.model.parts import Modality, Typed, role_words, slot_of
from kairos_kg.model.schema import Role, Step
from kairos_kg.model.vocabulary import Iri

# A wrong binding becomes a wrong argument of every prediction that shares the variable, so two of
# the three cues (the role's number, its words, and the filler's kind) must roughly agree.
_ENOUGH = 0.75
_RELATED = 0.5  # what a relation that the schema expects adds, or its denial takes away


@dataclass(frozen=True)
class Binder:
    """`things` are the case's entities and events, and the schema's variables and steps."""

    things: Mapping[Iri, Typed]
    encode_case: Encode
    encode_schema: Encode

    def bind(
        self, event: Event, step: Step, same_frame: bool, cue: Cue | None = None
    ) -> tuple[Binding, ...]:
        """`same_frame`: the two share a type or a roleset, so A0 means the same in both."""
        groups: dict[str, list[Argument]] = {}
        for argument in event.arguments:
            if argument.filler in self.things and Modality.NEGATED not in argument.modality:
                groups.setdefault(argument.name, []).append(argument)
        if not groups or not step.roles:
            return ()

        def related(name: str, role: Role) -> float:
            if not (cue and role.variable):
                return 0.0
            return _RELATED * max(cue(event.iri, role.variable, a.filler) for a in groups[name])

        scores = self._scores(groups, step, same_frame)
        ranked = sorted(((s + related(n, r), n, r) for s, n, r in scores), key=lambda e: -e[0])
        chosen: dict[str, Role] = {}
        for score, name, role in ranked:
            if score >= _ENOUGH and name not in chosen and role not in chosen.values():
                chosen[name] = role
        return tuple(
            Binding(name=name, role=role.iri, variable=role.variable, filler=argument.filler)
            for name, role in sorted(chosen.items(), key=lambda item: item[0])
            for argument in groups[name]
        )

    def _scores(
        self, groups: dict[str, list[Argument]], step: Step, same_frame: bool
    ) -> Iterator[tuple[float, str, Role]]:
        variables = [self.things.get(role.variable or Iri("")) for role in step.roles]
        words = self.encode_case([role_words(name) for name in groups])
        words = words @ self.encode_schema([role_words(role.name) for role in step.roles]).T
        wanted = self.encode_schema([_handle(each) if each else "" for each in variables])
        for row, (name, arguments) in enumerate(groups.items()):
            fillers = [self.things[argument.filler] for argument in arguments]
            kinds = np.max(self.encode_case(list(map(_handle, fillers))) @ wanted.T, axis=0)
            for position, (role, variable) in enumerate(zip(step.roles, variables, strict=True)):
                slots = slot_of(name), slot_of(role.name)
                if isinstance(variable, Step) and not isinstance(fillers[0], Event):
                    continue
                same_slot = slots[0] == slots[1]
                bonus = 0.75 if same_frame else 0.4
                place_clash = slots[0] == "loc" and slots[1] == "A0"
                score = words[row, position] + kinds[position] + bonus * same_slot - place_clash
                yield float(score), name, role


def _handle(thing: Typed) -> str:
    return plain(", ".join([thing.name, *(typing.name for typing in thing.typings[-1:])]))
