"""All that the rest of the product asks of a store."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple, Protocol

from pyoxigraph import Literal, NamedNode, Quad, QueryBoolean, QuerySolutions, QueryTriples

from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.store.catalogue import Changes

Answer = QuerySolutions | QueryBoolean | QueryTriples
Functions = Mapping[NamedNode, Callable[..., Literal | None]]


class Dataset(NamedTuple):
    """The graphs that a query sees, in place of those that it names with FROM and FROM NAMED."""

    default: tuple[NamedNode, ...]
    named: tuple[NamedNode, ...]


class Snapshot(Protocol):
    """The store at one moment. Later commits do not show in it."""

    def quads(
        self,
        graph: str,
        subject: NamedNode | None = None,
        predicate: NamedNode | None = None,
        value: NamedNode | None = None,
    ) -> Iterator[Quad]: ...

    def query(
        self,
        text: str,
        graph: str | None = None,
        union: bool = False,
        dataset: Dataset | None = None,
        functions: Functions | None = None,
    ) -> Answer:
        """Run SPARQL, whose default graph is `graph`, the `union` of all, or its own `FROM`."""


class Store(Protocol):
    """`location` opens it again, and may hold a password. `address` names it in messages.

    `folder` is on this machine, for what is kept beside the graphs.
    """

    location: str
    address: str
    folder: Path
    remote: bool

    def exists(self) -> bool:
        """False until the first commit. Raises StoreError for what is no store, or a newer one."""

    def snapshot(self) -> AbstractContextManager[Snapshot]:
        """Leaving it raises ConflictError if it could not keep to one moment. Then read again."""

    def commit(self, changes: Changes) -> None:
        """Apply all of the changes or none. Raises ConflictError if they rest on stale reads."""


def spool_folder(store: Store) -> Path:
    """For evidence that is extracted but not yet committed. Erasing anything deletes it."""
    return store.folder / "cache" / "unfinished"


def case_cache(store: Store, case: str) -> Path:
    """A file for vectors of the case's text. Erasing the case deletes it."""
    return store.folder / "cache" / f"{fingerprint(case)}.sqlite"
