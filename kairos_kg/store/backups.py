"""A store as one ZIP file, which any store can be restored from.

backup.json     the format version
catalogue.nt    each graph's entry, with the local path that it came from
graphs/         one graph each, named by a digest of its IRI
files/          what the store keeps beside its graphs: the workbench's work, and uploaded media
"""

import json
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

import pyoxigraph
from pyoxigraph import RdfFormat, Triple

from kairos_kg.model.errors import InputError, StoreError
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.mapping import Description, Statement, to_rdf
from kairos_kg.model.progress import progress
from kairos_kg.model.vocabulary import K
from kairos_kg.store.catalogue import FORMAT_VERSION, Content, NamedGraph, require_known_format
from kairos_kg.store.draft import Draft
from kairos_kg.store.protocol import Store

_KEPT = ("curation", "media")
# Of N-Triples for one commit. The embedded store streams them, and a server takes one request.
_BYTES_A_COMMIT = {False: 1 << 40, True: 20 << 20}


class Contents(NamedTuple):
    """What a backup holds."""

    cases: int
    graphs: int
    files: int

    @classmethod
    def of(cls, entries: list[NamedGraph], files: int) -> "Contents":
        return cls(sum(each.content is Content.GRAPH_G for each in entries), len(entries), files)


def back_up(store: Store, draft: Draft, target: IO[bytes]) -> Contents:
    """Write the store as the draft sees it, over whatever an earlier try left."""
    if target.seekable():
        target.truncate(target.seek(0))
    entries = draft.entries()
    files = [p for name in _KEPT for p in sorted((store.folder / name).rglob("*")) if p.is_file()]
    files = [path for path in files if not path.name.endswith(("-journal", "-shm", "-wal"))]
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        archive.writestr("backup.json", json.dumps({"format": FORMAT_VERSION}))
        with archive.open("catalogue.nt", "w", force_zip64=True) as member:
            triples = (Triple(*each) for entry in entries for each in to_rdf(entry))
            pyoxigraph.serialize(triples, member, RdfFormat.N_TRIPLES)
        for entry in progress(entries, "Backing up", "graphs"):
            with archive.open(_member(entry), "w", force_zip64=True) as member:
                triples = (quad.triple for quad in draft.quads(entry.iri))
                pyoxigraph.serialize(triples, member, RdfFormat.N_TRIPLES)
        for path in files:
            with _at_rest(path) as copy:
                archive.write(copy, f"files/{path.relative_to(store.folder).as_posix()}")
    return Contents.of(entries, len(files))


@contextmanager
def _at_rest(path: Path) -> Iterator[Path]:
    """The workbench may be writing its journal, which only SQLite can copy whole."""
    if path.suffix != ".sqlite":
        yield path
        return
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, path.name)
        with closing(sqlite3.connect(path)) as live, closing(sqlite3.connect(copy)) as still:
            live.backup(still)
        yield copy


def restore(store: Store, source: Path) -> Contents:
    """Fill an empty store, or finish a restore that was interrupted. Nothing is overwritten."""
    with _reading(source) as archive:
        require_known_format(source, int(json.loads(archive.read("backup.json"))["format"]))
        if damaged := archive.testzip():
            raise zipfile.BadZipFile(f"{damaged} fails its checksum")
        catalogue = Description(pyoxigraph.parse(archive.read("catalogue.nt"), RdfFormat.N_TRIPLES))
        entries = [catalogue.read(NamedGraph, iri) for iri in catalogue.instances(K.NamedGraph)]
        files = {name: _place(store, name) for name in archive.namelist() if name[:6] == "files/"}
        with store.snapshot() as snapshot:
            held = {(entry.iri, entry.fingerprint) for entry in Draft(snapshot).entries()}
        if held - {(entry.iri, entry.fingerprint) for entry in entries}:
            raise StoreError(f"{store.address}: holds other work; restore into a new store")
        missing = [entry for entry in entries if (entry.iri, entry.fingerprint) not in held]
        for batch in _batches(archive, missing, _BYTES_A_COMMIT[store.remote]):
            with store.snapshot() as snapshot:
                draft = Draft(snapshot)
                for entry in batch:
                    draft.put(entry, _Graph(archive, _member(entry)))
            store.commit(draft.changes)
        for name, path in files.items():
            if not path.exists():
                _unpack(archive, name, path)
    return Contents.of(entries, len(files))


@contextmanager
def _reading(source: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(source) as archive:
            yield archive
    except OSError as error:
        raise InputError(error.filename or source, f"{error.strerror or error}") from error
    except (KeyError, SyntaxError, TypeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        cause = f"is not a whole backup from `kairos backup` ({error})"
        raise InputError(source, cause) from error


def _batches(
    archive: zipfile.ZipFile, entries: list[NamedGraph], size: int
) -> Iterator[list[NamedGraph]]:
    """A case is never split, and comes after the types and schemas."""
    owned = defaultdict(list)
    for entry in entries:
        owned[entry.owner or ""].append(entry)
    batch: list[NamedGraph] = []
    filled = 0
    for group in sorted(owned.values(), key=lambda group: Contents.of(group, 0).cases):
        batch += group
        filled += sum(archive.getinfo(_member(entry)).file_size for entry in group)
        if filled > size:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


def _member(entry: NamedGraph) -> str:
    return f"graphs/{fingerprint(entry.iri)}.nt"


def _place(store: Store, name: str) -> Path:
    parts = PurePosixPath(name).parts[1:]
    if len(parts) < 2 or parts[0] not in _KEPT or ".." in parts:
        raise ValueError(f"it would write {name}")
    return store.folder.joinpath(*parts)


def _unpack(archive: zipfile.ZipFile, name: str, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    with archive.open(name) as member, partial.open("wb") as copy:
        shutil.copyfileobj(member, copy)
    partial.replace(path)


@dataclass(frozen=True)
class _Graph:
    """Statements that are read only when they are written, so memory stays flat."""

    archive: zipfile.ZipFile
    member: str

    def __iter__(self) -> Iterator[Statement]:
        with self.archive.open(self.member) as data:
            for quad in pyoxigraph.parse(data, RdfFormat.N_TRIPLES):
                yield quad[0], quad[1], quad[2]

    def __len__(self) -> int:
        return self.archive.read(self.member).count(b"\n")

    def __contains__(self, statement: object) -> bool:
        return any(statement == each for each in self)
