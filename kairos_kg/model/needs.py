"""A statement of information need: where to start, and the events and relations that are sought."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Slot:
    """A role and what should fill it: a variable such as `?who`, or else a name."""

    role: str
    term: str
    line: int

    @property
    def variable(self) -> str | None:
        return self.term if self.term.startswith("?") else None


@dataclass(frozen=True)
class Frame:
    """An event or a relation of one of `kinds`, or with none of any kind."""

    is_relation: bool
    kinds: tuple[str, ...]
    slots: tuple[Slot, ...]
    line: int


@dataclass(frozen=True)
class EntryPoint:
    """A variable that stands for a known entity, by any of its names."""

    variable: str
    names: tuple[str, ...]
    line: int


@dataclass(frozen=True)
class Need:
    """`file` is for messages."""

    file: str
    entry_points: tuple[EntryPoint, ...]
    frames: tuple[Frame, ...]
