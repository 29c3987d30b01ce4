"""Chooses all of an instantiation's matches together, by an integer program.

Each option gains what its confidence has above the bar. Each clash with the schema costs a little,
so the schema settles what is doubtful, and cannot hide what is plain: strong evidence for two
branches of an XOR is kept, and the gate is reported as broken.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from kairos_kg.matching.alignment import Alignment
from kairos_kg.model.instantiation import Binding
from kairos_kg.model.parts import Modality
from kairos_kg.model.schema import Gate
from kairos_kg.reasoning.programs import Row, maximise

BAR = 0.4
_OPTIONS = 3
_RELATED = 0.05
_COSTS = {"xor": 0.1, "order": 0.03, "repeat": 0.02, "variable": 0.01}

# Sets of options, of which all but one set cost something to use.
Rivals = tuple[str, Iterable[Sequence[int]]]


@dataclass(frozen=True)
class Option:
    event: int
    step: int
    confidence: float
    pinned: bool = False
    related: float = 0.0  # from -1 to 1: how its fillers keep to the schema's relations


def options_of(
    alignment: Alignment, pinned: Mapping[int, int], rejected: Iterable[tuple[int, int]]
) -> list[Option]:
    """Each event's likeliest steps. A rejected step of -1 means all of them."""
    confidence = alignment.confidence.copy()
    for event, step in rejected:
        confidence[event, slice(None) if step < 0 else step] = 0
    best = np.argsort(-confidence, axis=1, kind="stable")[:, :_OPTIONS]
    return [Option(event, step, 1.0, pinned=True) for event, step in sorted(pinned.items())] + [
        Option(event, step, float(confidence[event, step]))
        for event, steps in enumerate(best.tolist())
        for step in steps
        if event not in pinned and confidence[event, step] > BAR
    ]


def assign(
    alignment: Alignment, options: Sequence[Option], bindings: Sequence[Sequence[Binding]]
) -> list[int]:
    """The positions of the options to take: at most one for each event."""
    gains = [100 if o.pinned else o.confidence - BAR + _RELATED * o.related for o in options]
    of_event = _grouped((option.event, position) for position, option in enumerate(options))
    rows: list[Row] = [(dict.fromkeys(each, 1), 1) for each in of_event.values() if len(each) > 1]
    for kind, rivals in _rivalries(alignment, options, bindings, of_event):
        if len(sets := [each for each in rivals if each]) < 2:
            continue
        # One variable pays for each set in use, and another refunds the first.
        refund, *used = range(len(gains), len(gains) + len(sets) + 1)
        gains += [_COSTS[kind], *[-_COSTS[kind]] * len(sets)]
        rows += [({o: 1, u: -1}, 0) for u, each in zip(used, sets, strict=True) for o in each]
        rows.append(({refund: 1} | dict.fromkeys(used, -1), 0))
    return sorted(chosen for chosen in maximise(gains, rows) if chosen < len(options))


def _grouped(pairs: Iterable[tuple[Hashable, int]]) -> dict[Hashable, list[int]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups


def _rivalries(
    alignment: Alignment,
    options: Sequence[Option],
    bindings: Sequence[Sequence[Binding]],
    of_event: Mapping[Hashable, list[int]],
) -> Iterator[Rivals]:
    events, steps = alignment.events, alignment.steps
    unreal = events.has(Modality.NEGATED, Modality.IRREALIS, Modality.GENERIC)
    actual = {p: option.step for p, option in enumerate(options) if not unreal[option.event]}
    for branches in steps.branches(Gate.XOR).values():
        yield "xor", ([p for p, step in actual.items() if steps.above[step, b]] for b in branches)
    once = {position: step for position, step in actual.items() if not steps.recurs[step]}
    for positions in _grouped((step, position) for position, step in once.items()).values():
        yield "repeat", ([position] for position in positions)
    for first, then in events.links:
        for one, other in product(of_event.get(first, ()), of_event.get(then, ())):
            if one in once and other in once and steps.before[once[other], once[one]]:
                yield "order", ([one], [other])
    casts: dict[Hashable, list[tuple[Hashable, int]]] = defaultdict(list)
    for position in once:
        for variable in dict.fromkeys(
            each.variable for each in bindings[position] if each.variable
        ):
            fillers = min(each.filler for each in bindings[position] if each.variable == variable)
            casts[variable].append((fillers, position))
    for cast in casts.values():
        yield "variable", _grouped(cast).values()
