"""Schema files on disk: which ones a folder holds, and the subschemas that they refer to."""

import json
import os
from pathlib import Path

from kairos_kg.formats.files import json_text, read_bytes
from kairos_kg.formats.sdf.document import read_sdf
from kairos_kg.formats.sdf.flaws import schema_flaws
from kairos_kg.formats.sdf.record import Flaws
from kairos_kg.formats.sdf.schemas import read_schemas
from kairos_kg.model.errors import InputError
from kairos_kg.model.expansion import expand
from kairos_kg.model.schema import Schema, Step
from kairos_kg.model.tree import reachable

SUFFIXES = (".json", ".jsonld")
MAX_REFERENCE_DEPTH = 20


def schema_files(folder: Path) -> list[Path]:
    """A library is the files directly in its folder. Subschemas go in folders below it."""
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(folder, f"cannot be read: {error.strerror}") from error
    return [
        p for p in paths if p.suffix.lower() in SUFFIXES and p.name[0] != "." and not p.is_dir()
    ]


def _as_sdf(path: Path) -> str:
    """Turtle is read by way of SDF, so that its schemas get the names of the library they join."""
    if path.suffix.lower() != ".ttl":
        return json_text(read_bytes(path), path)
    from kairos_kg.formats.schema_turtle import read_turtle
    from kairos_kg.formats.sdf.versions import Version
    from kairos_kg.formats.sdf.writer import library_json, schema_json

    first, *others = schemas = read_turtle(read_bytes(path), path)
    return json.dumps(
        library_json(schemas, Version.V3, {}) if others else schema_json(first, Version.V3)
    )


class SchemaFiles:
    """Reads each file once. `flaws` has a key for each file read, and what was wrong with it."""

    def __init__(self, library: str) -> None:
        self.library = library
        self.flaws: dict[Path, Flaws] = {}
        self._expanded: dict[Path, list[Schema]] = {}
        self._parts: dict[Path, set[Path]] = {}

    def as_written(self, path: Path) -> list[Schema]:
        self.flaws[path] = flaws = Flaws()
        documents = read_sdf(_as_sdf(path), path)
        schemas = read_schemas(documents, self.library, flaws)
        for schema in schemas:
            flaws.update(schema_flaws(schema))
        return schemas

    def expanded(self, path: Path) -> list[Schema]:
        """The file's schemas, with every subschema and template reference replaced by its steps."""
        return self._expand((path,))

    def expansion(self, schema: Schema, chain: tuple[Path, ...]) -> Schema:
        """Expand a schema of the last file of `chain`, to which the files before it referred."""
        return expand(schema, lambda step: self._part(step, chain))

    def parts_of(self, path: Path) -> list[Path]:
        """The subschema files that expanding this one has read."""
        return reachable([path.resolve()], self._parts)[1:]

    def _expand(self, chain: tuple[Path, ...]) -> list[Schema]:
        key = chain[-1].resolve()
        if key not in self._expanded:
            self._expanded[key] = [self.expansion(s, chain) for s in self.as_written(chain[-1])]
        return self._expanded[key]

    def _part(self, step: Step, chain: tuple[Path, ...]) -> Schema:
        def refuse(cause: str) -> InputError:
            where = f'step "{step.name}" refers to the subschema {step.subschema}'
            return InputError(chain[-1], f"{where}, {cause}")

        path = chain[-1].parent / step.subschema.replace("\\", "/").replace("\0", "")
        if not path.resolve().is_relative_to(chain[0].parent.resolve()):
            raise refuse("which is outside the library's folder")
        if not os.path.isfile(path):  # noqa: PTH113 - pathlib raises for a name that is too long
            raise refuse("which does not exist")
        if path.resolve() in [each.resolve() for each in chain]:
            raise refuse("in a cycle: " + " → ".join(each.name for each in (*chain, path)))
        if len(chain) > MAX_REFERENCE_DEPTH:
            raise refuse(f"past the limit of {MAX_REFERENCE_DEPTH} references deep")
        self._parts.setdefault(chain[-1].resolve(), set()).add(path.resolve())
        part, *others = self._expand((*chain, path))
        if others:
            raise refuse("which holds several schemas")
        return part
