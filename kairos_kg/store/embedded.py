"""Oxigraph on disk, as a series of snapshots that are never changed once they are current.

    CURRENT        the format version and the number of the newest snapshot
    lock           held by the one writer
    snapshots/N/   a RocksDB checkpoint; each reader holds a shared lock on the folder
      origins.json the catalogue's local paths, which are kept where no SPARQL query can reach

RocksDB cannot be read beside a live writer, so a commit checkpoints the newest snapshot (by hard
links), writes to the copy, and renames a new CURRENT into place. That rename is the commit.
"""

import fcntl
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import pyoxigraph
from pyoxigraph import Literal, NamedNode, Quad

from kairos_kg.model.errors import StoreError
from kairos_kg.model.mapping import to_rdf
from kairos_kg.model.vocabulary import Iri, K
from kairos_kg.store.catalogue import (
    CATALOGUE,
    FORMAT_VERSION,
    Changes,
    ConflictError,
    require_known_format,
)
from kairos_kg.store.oxigraph import OxigraphSnapshot
from kairos_kg.store.parcels import Packed

_ORIGINS = "origins.json"
# The bulk loader holds over a kilobyte for each quad that it is given at once.
_BATCH = 200_000
_OURS = {"CURRENT", "CURRENT.new", "lock", "snapshots", "cache", "curation", "media"}


@dataclass(frozen=True)
class _Snapshot(OxigraphSnapshot):
    origins: dict[str, str]

    def quads(
        self,
        graph: str,
        subject: NamedNode | None = None,
        predicate: NamedNode | None = None,
        value: NamedNode | None = None,
    ) -> Iterator[Quad]:
        """A catalogue entry that is asked for whole has its origin too."""
        quads = super().quads(graph, subject, predicate, value)
        if graph != CATALOGUE or predicate or value or not subject:
            return quads
        origins = filter(None, [self.origins.get(subject.value)])
        return chain(
            quads, (Quad(subject, K.origin, Literal(o), NamedNode(graph)) for o in origins)
        )


class EmbeddedStore:
    remote = False

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.location = self.address = str(folder)
        self._last: tuple[object, _Snapshot] | None = None

    def exists(self) -> bool:
        return self._current() is not None

    @contextmanager
    def snapshot(self) -> Iterator[OxigraphSnapshot]:
        with ExitStack() as held:
            with self._explained("read"):
                path = self._hold_newest(held)
                opened = self._open(path) if path else _Snapshot(pyoxigraph.Store(), {})
            yield opened
        with suppress(OSError):
            if path and any(path != other for other in path.parent.iterdir()):
                # This may have been an old one's last reader, or a writer may have been killed.
                # A writer that holds the lock will sweep instead.
                with _locked(self.folder / "lock", fcntl.LOCK_EX | fcntl.LOCK_NB):
                    self._sweep()

    def commit(self, changes: Changes) -> None:
        self._last = None
        with self._explained("write"):
            self._current()  # refuse someone else's folder before putting anything in it
            (self.folder / "snapshots").mkdir(parents=True, exist_ok=True)
            with _locked(self.folder / "lock", fcntl.LOCK_EX, os.O_RDWR | os.O_CREAT):
                current = self._current()
                number = (current or 0) + 1
                try:
                    self._sweep()  # whatever a killed writer left
                    self._build(current, self._path(number), changes)
                    self._point_at(number)
                finally:
                    self._sweep()

    def _open(self, path: Path) -> _Snapshot:
        """Opening costs more than most queries, so the last one is kept, though with no lock."""
        # A store that is deleted and made again uses the same numbers.
        stat = (path / "CURRENT").stat()
        key, last = (path, stat.st_ino, stat.st_mtime_ns), self._last
        if not last or last[0] != key:
            last = self._last = (
                key,
                _Snapshot(pyoxigraph.Store.read_only(str(path)), _origins(path)),
            )
        return last[1]

    def _build(self, current: int | None, target: Path, changes: Changes) -> None:
        old = (
            pyoxigraph.Store.read_only(str(self._path(current))) if current else pyoxigraph.Store()
        )
        _check(old, changes.expected)
        catalogue = NamedNode(CATALOGUE)
        gone = {NamedNode(graph) for graph in (*changes.dropped, *changes.written)}
        if current and not changes.erase:
            old.backup(target)
            new = pyoxigraph.Store(target)
            for graph in gone:
                new.remove_graph(graph)
                for quad in list(new.quads_for_pattern(graph, None, None, catalogue)):
                    new.remove(quad)
            kept: Iterator[Quad] = iter(())
        else:
            # Oxigraph never forgets a string that it has seen, so erasing means starting afresh.
            new = pyoxigraph.Store(target)
            new.add(Quad(catalogue, K.formatVersion, Literal(FORMAT_VERSION), catalogue))
            kept = (q for q in old if (q.subject if q[3] == catalogue else q[3]) not in gone)
        quads = chain(kept, _quads(changes))
        for first in quads:
            new.bulk_extend(chain([first], islice(quads, _BATCH)))
        # This waits whenever RocksDB is behind with merging its files, which keeps them few.
        # `optimize()` would rewrite the whole store each time.
        new.flush()
        origins = _origins(self._path(current) if current else None)
        for graph in gone:
            origins.pop(graph.value, None)
        origins |= {graph: e.origin for graph, (e, _) in changes.written.items() if e.origin}
        (target / _ORIGINS).write_text(json.dumps(origins))
        _sync(target / _ORIGINS)

    def _point_at(self, number: int) -> None:
        pointer = self.folder / "CURRENT.new"
        pointer.write_text(_pointer(number))
        for path in (self._path(number), self.folder / "snapshots", pointer):
            _sync(path)
        pointer.replace(self.folder / "CURRENT")
        _sync(self.folder)

    def _sweep(self) -> None:
        """Delete every snapshot that is neither current nor being read."""
        current = str(self._current())
        (self.folder / "CURRENT.new").unlink(missing_ok=True)
        for path in (self.folder / "snapshots").iterdir():
            if path.name != current and path.is_dir():
                with suppress(BlockingIOError), _locked(path, fcntl.LOCK_EX | fcntl.LOCK_NB):
                    shutil.rmtree(path)

    def _hold_newest(self, held: ExitStack) -> Path | None:
        while number := self._current():
            with ExitStack() as attempt:
                try:
                    attempt.enter_context(_locked(self._path(number), fcntl.LOCK_SH))
                except FileNotFoundError:
                    if self._current() == number:
                        raise
                # A snapshot that is still current once we hold it cannot have been swept.
                if self._current() == number:
                    held.push(attempt.pop_all())
                    return self._path(number)
        return None

    def _path(self, number: int) -> Path:
        return self.folder / "snapshots" / str(number)

    def _current(self) -> int | None:
        try:
            pointer = json.loads((self.folder / "CURRENT").read_text())
            require_known_format(self.folder, int(pointer["format"]))
            return int(pointer["snapshot"])
        except FileNotFoundError:
            self._require_new()
            return None
        except OSError as error:
            raise StoreError(f"{self.folder}: cannot open the store: {error.strerror}") from error
        except (KeyError, TypeError, ValueError) as error:
            raise StoreError(f"{self.folder}: is not a store, or its CURRENT is damaged") from error

    def _require_new(self) -> None:
        """A killed first commit leaves snapshot 1. A later one is work that a sweep would erase."""
        names = {path.name for path in self.folder.glob("[!.]*")}
        later = [int(p.name) for p in self.folder.glob("snapshots/*") if p.name.isdecimal()]
        if names - _OURS:
            cause = "holds other files and is not a store; name an empty or new folder"
            raise StoreError(f"{self.folder}: {cause}")
        if max(later, default=1) > 1 and not (self.folder / "CURRENT").exists():
            pointer = _pointer(min(later))
            raise StoreError(f"{self.folder}: its file CURRENT is missing; write {pointer} into it")

    @contextmanager
    def _explained(self, doing: str) -> Iterator[None]:
        try:
            yield
        except (OSError, RuntimeError) as error:  # RocksDB reports corruption as the latter
            cause = getattr(error, "strerror", None) or error
            raise StoreError(
                f"{self.folder}: cannot {doing} the store: {cause}. Nothing was changed."
            ) from error


def _pointer(number: int) -> str:
    return json.dumps({"format": FORMAT_VERSION, "snapshot": number})


def _check(store: pyoxigraph.Store, expected: dict[Iri, str | None]) -> None:
    for graph, wanted in expected.items():
        found = store.quads_for_pattern(NamedNode(graph), K.fingerprint, None, NamedNode(CATALOGUE))
        if [quad.object for quad in found] != ([Literal(wanted)] if wanted else []):
            raise ConflictError(graph)


def _origins(snapshot: Path | None) -> dict[str, str]:
    if not snapshot or not (snapshot / _ORIGINS).exists():
        return {}
    try:
        return dict(json.loads((snapshot / _ORIGINS).read_text()))
    except (TypeError, ValueError) as error:
        raise OSError(f"{snapshot / _ORIGINS} is damaged; restore a backup") from error


def _quads(changes: Changes) -> Iterator[Quad]:
    catalogue = NamedNode(CATALOGUE)
    for entry, statements in changes.written.values():
        graph = NamedNode(entry.iri)
        yield from (Quad(s, p, o, catalogue) for s, p, o in to_rdf(entry) if p != K.origin)
        if isinstance(statements, Packed):  # the one writer is what a cluster waits for
            yield from statements.quads()
        else:
            yield from (Quad(s, p, o, graph) for s, p, o in statements)


@contextmanager
def _locked(path: Path, lock: int, flags: int = os.O_RDONLY) -> Iterator[None]:
    descriptor = os.open(path, flags, 0o666)
    try:
        fcntl.flock(descriptor, lock)
        yield
    finally:
        os.close(descriptor)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
