"""A sequence too large to hold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar, overload

T = TypeVar("T")


@dataclass(frozen=True)
class Lazily(Sequence[T]):
    """Each item is made from its name whenever it is asked for.

    >>> list(Lazily(str.upper, ["a", "b", "c"])[1:])
    ['B', 'C']
    """

    make: Callable[[str], T]
    names: Sequence[str]

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        if isinstance(index, slice):
            return Lazily(self.make, self.names[index])
        return self.make(self.names[index])

    def __len__(self) -> int:
        return len(self.names)
