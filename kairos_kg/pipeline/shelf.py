"""Every schema that a curator can open: a folder of files to edit, and the rest to read or copy."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from kairos_kg.curation.conversion import library_header
from kairos_kg.curation.editor import Editor, write_version
from kairos_kg.curation.journal import journal
from kairos_kg.curation.open_schema import OpenSchema, read_file
from kairos_kg.curation.packing import pack
from kairos_kg.curation.sources import write_file
from kairos_kg.curation.starting import starter
from kairos_kg.curation.tags import tagged
from kairos_kg.formats.files import json_text, read_bytes
from kairos_kg.formats.sdf.folders import schema_files
from kairos_kg.formats.sdf.saving import SchemaText
from kairos_kg.formats.sdf.splicing import json_file
from kairos_kg.formats.sdf.versions import Version
from kairos_kg.formats.sdf.writer import schema_json
from kairos_kg.intake.schemas import BUILTIN, builtin_folder, load_schemas
from kairos_kg.model.errors import InputError, KairosError, NotFoundError
from kairos_kg.model.names import library_iri, slug
from kairos_kg.model.parts import Typing
from kairos_kg.model.renaming import is_copy
from kairos_kg.model.schema import Schema
from kairos_kg.model.types import Kind
from kairos_kg.model.vocabulary import Iri
from kairos_kg.pipeline.transactions import drafting, transact
from kairos_kg.store.catalogue import Content, NamedGraph, thing_in
from kairos_kg.store.draft import Draft
from kairos_kg.store.protocol import Store
from kairos_kg.store.types import TypeIndex

OWN = "workbench"
PARTS = "parts"
_MAX_STEM = 60


@dataclass(frozen=True)
class Listing:
    """`unreadable` are the files of the folder that hold no schema, and why."""

    schemas: tuple[OpenSchema, ...]
    unreadable: tuple[InputError, ...]


class Shelf:
    """The files to edit are in `folder`, or else in the store's own. `publish` stores them."""

    def __init__(self, store: Store, folder: Path | None = None) -> None:
        if folder and not folder.is_dir():
            raise InputError(folder, "is not a folder; a library is the .json files in one folder")
        self._store, self._is_given = store, bool(folder)
        self._journal = store.folder / "curation" / "journal.sqlite"
        self.folder = (folder or store.folder / "curation" / OWN).resolve()
        self._stored: dict[str, tuple[str, SchemaText]] = {}

    @cached_property
    def library(self) -> str:
        """The name of the library that can be edited."""
        if self.folder == builtin_folder().resolve():
            return BUILTIN
        with self._store.snapshot() as snapshot:
            known = Draft(snapshot).entries(Content.LIBRARY)
        return next((e.name for e in known if e.origin == str(self.folder)), self.folder.name)

    def editor(self, curator: str) -> Editor:
        return Editor(self._journal, curator)

    def listing(self) -> Listing:
        unreadable: list[InputError] = []
        schemas = [each for name in self._folders for each in self._files(name, unreadable)]
        return Listing((*schemas, *self._loaded()), tuple(unreadable))

    def open(self, name: str) -> OpenSchema:
        """A name is looked up and never used as a path."""
        library, unreadable = name.partition("/")[0], list[InputError]()
        held = self._files(library, unreadable) if library in self._folders else self._loaded(name)
        if found := next((each for each in held if each.name == name), None):
            return found
        for error in unreadable:
            if Path(error.file).stem == name.rpartition("/")[2]:
                raise error
        raise NotFoundError("schema", name, (each.name for each in self.listing().schemas))

    def create(self, title: str, part: bool = False) -> str:
        """Start a schema, or a `part` for others to refer to, and return its name."""
        stem = _stem(title)
        return self._add(
            {f"{PARTS}/" * part + f"{stem}.json": _written(starter(title.strip(), stem))}
        )

    def duplicate(self, source: OpenSchema, title: str) -> str:
        """Copy a schema as it is open, with the subschemas that the folder lacks."""
        stem, schema = _stem(title), source.schema
        steps = (
            replace(s, name=title.strip()) if s.iri == schema.root else s for s in schema.steps
        )
        copy = _written(replace(schema, stem=stem, steps=tuple(steps)))
        place = f"{PARTS}/" * (source.name.count("/") > 1)
        parts = {place + name: data for name, data in source.parts().items()}
        missing = {name: data for name, data in parts.items() if not (self.folder / name).exists()}
        return self._add({f"{place}{stem}.json": copy} | missing)

    def upload(self, files: Mapping[str, bytes], part: bool = False) -> int:
        """Add all these files or none, and count the schemas. A library is split into files."""
        new: dict[str, bytes] = {}
        for name, data in files.items():
            file = SchemaText(Path(f"{_stem(Path(name).stem)}.json"), json_text(data, name))
            as_it_is = [s.stem for s in file.schemas] == [file.path.stem] and not file.is_flat
            for schema in file.schemas:
                if (path := f"{PARTS}/" * part + f"{_stem(schema.stem)}.json") in new:
                    raise InputError(name, f"would be {path}, as another file is; rename one")
                new[path] = data if as_it_is else _written(schema)
        self._add(new)
        return len(new)

    def tag(self, name: str, add: Sequence[str], remove: Sequence[str]) -> None:
        with journal(self._journal) as book:
            file = self._own(name).file
            write_version(book, name, file, tagged(file, add, remove), "Changed tags")

    def delete(self, name: str) -> None:
        """Its versions and everyone's unsaved edits of it go too."""
        with journal(self._journal) as book:
            path = self._own(name).file.path
            for other in self._files(self.library, []):
                if path in [other.file.path.parent / part for part in other.parts()]:
                    raise KairosError(f"{name} is a subschema of {other.name}; change that first")
            path.unlink()
            book.forget(name)

    def parts_for(self, user: OpenSchema) -> dict[str, str]:
        """The titles of the schemas that one may refer to, by their paths from its folder."""
        home = user.file.path.parent
        return {
            (path := each.file.path.relative_to(home).as_posix()): f"{each.schema.name} ({path})"
            for each in self._files(self.library, [])
            if each.file.path.is_relative_to(home) and each.file.path != user.file.path
        }

    def typings(self, kind: Kind) -> list[Typing]:
        """The loaded types of a kind, as a schema would give them."""
        with drafting(self._store) as draft:
            labels = TypeIndex(draft).labels(kind)
        return [
            Typing(each.qnode, each.name.replace("_", " "), each.description) for each in labels
        ]

    def roles(self, qnodes: Sequence[Iri]) -> list[str]:
        with drafting(self._store) as draft:
            known = filter(None, map(TypeIndex(draft).definition, qnodes))
            return list(dict.fromkeys(role.name for each in known for role in each.roles))

    def publish(self) -> None:
        """Bring the store's copy of the folder up to date, for cases and queries to use."""

        def work(draft: Draft) -> None:
            if self.folder.is_dir() and schema_files(self.folder):
                load_schemas(draft, self.folder, None if self._is_given else OWN)
                return
            held = draft.entries(owner=library_iri(self.library))
            if any(entry.origin == str(self.folder) for entry in held):
                for entry in held:
                    draft.drop(entry.iri)

        if self.folder.is_dir():
            transact(self._store, work)

    @cached_property
    def _folders(self) -> dict[str, Path]:
        return {self.library: self.folder} | {BUILTIN: builtin_folder().resolve()}

    def _own(self, name: str) -> OpenSchema:
        if not (found := self.open(name)).editable:
            raise KairosError(f"{name} is read-only; duplicate it, and change the copy")
        if len(found.file.schemas) > 1:
            raise KairosError(f"{name} shares {found.file.path.name} with other schemas")
        return found

    def _files(self, library: str, unreadable: list[InputError]) -> Iterator[OpenSchema]:
        folder = self._folders[library]
        below = sorted(path for path in folder.glob("[!.]*") if path.is_dir())
        for place in [folder, *below] if folder.is_dir() else ():
            prefix = library if place is folder else f"{library}/{place.name}"
            for path in schema_files(place):
                try:
                    schemas = (file := read_file(path)).schemas
                except InputError as error:
                    unreadable += [error] * (place is folder or place.name == PARTS)
                    continue
                for each in schemas:
                    yield OpenSchema(f"{prefix}/{each.stem}", file, folder, folder == self.folder)

    def _loaded(self, only: str = "") -> list[OpenSchema]:
        with self._store.snapshot() as snapshot:
            draft = Draft(snapshot)
            return [
                OpenSchema(entry.name, self._text_of(draft, entry))
                for entry in draft.entries(Content.SCHEMA)
                if entry.name.partition("/")[0] not in self._folders and only in ("", entry.name)
            ]

    def _text_of(self, draft: Draft, entry: NamedGraph) -> SchemaText:
        if self._stored.get(entry.name, ("",))[0] != entry.fingerprint:
            schema = draft.read(Schema, entry.iri, thing_in(entry.iri))
            # Copies of a subschema share their ids, which only packing tells apart.
            if any(is_copy(step, schema) for step in schema.steps):
                text = json_file(pack([schema], Version.V3, library_header(schema.stem)))
            else:
                text = _written(schema).decode()
            path = Path(f"{_stem(schema.stem)}.json")
            self._stored[entry.name] = entry.fingerprint, SchemaText(path, text)
        return self._stored[entry.name][1]

    def _add(self, files: Mapping[str, bytes]) -> str:
        """Write new files, and return the name of the first."""
        names = {path: f"{self.library}/{path.removesuffix('.json')}" for path in files}
        with journal(self._journal) as book:
            taken = {each.name for each in self._files(self.library, [])}
            for path, name in names.items():
                if name in taken or (self.folder / path).exists():
                    raise KairosError(f"the library already has {name}; choose another name")
            for path, data in files.items():
                (file := self.folder / path).parent.mkdir(parents=True, exist_ok=True)
                write_file(file, data, force=False)
                book.record(names[path], json_text(read_bytes(file), file), "Added to the library")
        return next(iter(names.values()))


def _stem(title: str) -> str:
    if not (stem := slug(title)[:_MAX_STEM]):
        raise KairosError(f'"{title}" cannot name a schema: it has no letter or digit')
    return stem


def _written(schema: Schema) -> bytes:
    return json_file(schema_json(schema, Version.V3)).encode()
