"""For each open leaf, the probability that further reports would tell of it, and why."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from kairos_kg.model.instantiation import Signal
from kairos_kg.model.vocabulary import Iri
from kairos_kg.prediction.features import Array, StepGraph, step_graph
from kairos_kg.prediction.gates import Situation
from kairos_kg.prediction.habits import Habits, habit_gains
from kairos_kg.prediction.network import chance, listener, log_odds

SHIPPED = Path(__file__).with_name("ranker.json")
HABIT = "its share of earlier cases"
_SIGNALS, _NOTICEABLE = 3, 0.05


@dataclass(frozen=True)
class Ranker:
    """The mean log-odds of several networks, times `slope`, plus `shift`."""

    networks: Sequence[Mapping[str, Array]]
    slope: float = 1.0
    shift: float = 0.0

    def log_odds(self, graph: StepGraph, features: Array | None = None) -> Array:
        """`features` may stand in for the graph's own, with variants along a middle axis."""
        listeners = list(map(listener, graph.links))
        features = graph.features if features is None else features
        scores: Array = np.mean([log_odds(each, features, listeners) for each in self.networks], 0)
        return self.slope * scores + self.shift

    @classmethod
    def parse(cls, text: str) -> "Ranker":
        held = json.loads(text)
        networks = [
            {name: np.array(values, np.float32) for name, values in each.items()}
            for each in held["networks"]
        ]
        return cls(networks, held["slope"], held["shift"])

    def text(self) -> str:
        networks = (
            json.dumps({k: v.astype(float).round(3).tolist() for k, v in each.items()})
            for each in self.networks
        )
        head = f'"slope": {self.slope:.3f}, "shift": {self.shift:.3f}'
        return f'{{{head}, "networks": [\n' + ",\n".join(networks) + "\n]}\n"


@cache
def shipped_ranker() -> Ranker:
    return Ranker.parse(SHIPPED.read_text("utf-8"))


@dataclass(frozen=True)
class Ranking:
    situation: Situation
    ranker: Ranker
    habits: Habits | None = None

    @cached_property
    def chances(self) -> dict[Iri, float]:
        """An inner step has the chance that any open leaf below it has."""
        situation, found = self.situation, dict[Iri, float]()
        chances = chance(self._odds + self._habits[0])
        for step in reversed(situation.instantiation.steps):
            own = chances[step.position] * (step.iri in situation.open_leaves)
            own *= self._belief[step.iri]
            none_below = np.prod([1 - found[child] for child in step.children])
            found[step.iri] = round(float(1 - (1 - own) * none_below), 4)
        return found

    def signals(self, step: Iri) -> tuple[Signal, ...]:
        """The features that moved this leaf's log-odds most."""
        position = self.situation.steps[step].position
        habit, share = (each[position] for each in self._habits)
        found = [
            Signal(name, round(float(value), 3), round(float(gain), 3))
            for name, value, gain in zip(
                (*self._graph.names, HABIT),
                (*self._graph.features[position], share),
                (*self._gains[position], habit),
                strict=True,
            )
            if abs(gain) >= _NOTICEABLE
        ]
        return tuple(sorted(found, key=lambda signal: -abs(signal.contribution))[:_SIGNALS])

    @cached_property
    def _belief(self) -> dict[Iri, float]:
        """A step is doubted as far as the best believed event in the nearest part under way is."""
        situation, found = self.situation, dict[Iri, float]()
        matches = situation.instantiation.matches
        doubted = {m.event: m.weight for m in matches if m.weight is not None and m.weight < 1}
        for step in situation.steps:
            seen = (doubted.get(event, 1.0) for event in situation.shown[step]) if doubted else ()
            found[step] = max(seen, default=found.get(situation.parents.get(step, step), 1.0))
        return found

    @cached_property
    def _graph(self) -> StepGraph:
        return step_graph(self.situation)

    @cached_property
    def _odds(self) -> Array:
        return self.ranker.log_odds(self._graph).astype(float)

    @cached_property
    def _habits(self) -> tuple[Array, Array]:
        return habit_gains(self.situation, self._odds, self.habits)

    @cached_property
    def _gains(self) -> Array:
        """What each step would lose if all open leaves were given their average of one feature."""
        features, steps = self._graph.features, self.situation.steps
        is_open = np.array([iri in self.situation.open_leaves for iri in steps])
        levelled = np.where(is_open[:, None], features[is_open].mean(axis=0), features)
        variants = np.where(
            np.eye(features.shape[1], dtype=bool), levelled[:, None], features[:, None]
        )
        return self._odds[:, None] - self.ranker.log_odds(self._graph, variants)
