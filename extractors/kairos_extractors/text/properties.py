"""An event's genericity and likely duration, and the proto-role properties of its participants."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from kairos_extractors.text.reading import Reading
from kairos_kg.encoders.tagger_input import Floats
from kairos_kg.model.evidence import ArgumentMention, Span
from kairos_kg.model.properties import Duration, ProtoRole

CORE_ROLES = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4")


def genericity(reading: Reading, word: int) -> float:
    """The head scores how particular an event is, from about -1 to 1."""
    return round(min(max((1 - reading.value("particular", word)) / 2, 0.0), 1.0), 2)


def likely_duration(reading: Reading, word: int) -> Duration:
    """The median of the head's distribution. Its mode would jump between distant classes."""
    chances, total = reading.distribution("duration", word), 0.0
    return next(each for each in Duration if (total := total + chances[each]) >= 0.5)


def probe_features(reading: Reading, predicate: int, role: str, head: int) -> Floats:
    """The two words' states and the role. An agent's states count twice, with their own weights."""
    states, roles = reading.vectors([predicate, head]).ravel(), [role == r for r in CORE_ROLES]
    return np.concatenate([states, states * roles[0], np.array([*roles, True], np.float32)])


def with_proto_roles(
    reading: Reading, predicate: int, stated: Sequence[ArgumentMention], heads: Mapping[Span, int]
) -> list[ArgumentMention]:
    """Only an entity in a numbered role gets values, and only from a tagger that has a probe."""
    probe, found = reading.tagger.probe, []
    for argument in stated:
        head = heads.get(argument.filler) if argument.filler else None
        if probe is None or head is None or argument.name not in CORE_ROLES:
            found.append(argument)
            continue
        scores = probe_features(reading, predicate, argument.name, head) @ probe
        chances = (round(chance, 2) for chance in (1 / (1 + np.exp(-scores))).tolist())
        found.append(replace(argument, proto_role=ProtoRole(*chances)))
    return found
