"""Tells what a file given to `load` is, by its content."""

from dataclasses import dataclass, field
from pathlib import Path

from kairos_kg.formats.files import json_text, read_bytes
from kairos_kg.formats.owl import OWL_SUFFIXES
from kairos_kg.formats.rdf import SYNTAXES
from kairos_kg.formats.reference_graph import sample_of
from kairos_kg.formats.sdf.document import read_sdf
from kairos_kg.formats.sdf.folders import SUFFIXES, schema_files
from kairos_kg.formats.semlink import is_semlink, semlink_files
from kairos_kg.formats.xpo import is_overlay, type_document
from kairos_kg.intake.rdf_files import Holding, rdf_holding
from kairos_kg.model.errors import InputError, KairosError
from kairos_kg.model.progress import warn


@dataclass
class Sorted:
    types: list[Path] = field(default_factory=list)
    schemas: list[Path] = field(default_factory=list)
    cases: list[Path] = field(default_factory=list)
    exports: list[Path] = field(default_factory=list)
    references: list[Path] = field(default_factory=list)
    frames: list[Path] = field(default_factory=list)

    def add(self, path: Path) -> None:
        """A folder is a library if it holds schemas, several cases if graphs, and else one case."""
        if not path.exists():
            raise InputError(path, "does not exist")
        if not path.is_dir():
            for kind in self._kinds(path):
                kind.append(path)
        elif mappings := semlink_files(path):
            self.frames += mappings
        elif not (files := schema_files(path)):
            self.cases.append(path)
        elif any(self._kind(file) is self.schemas for file in files):
            self.schemas.append(path)
        else:
            from kairos_kg.formats.documents import find_files

            for file in files:
                self.add(file)
            if others := sorted(set(find_files(path)) - set(files)):
                warn(
                    f"{path}: loading only its JSON files, and not {len(others)} more such as "
                    f"{others[0].name}. Name those too, or `kairos extract` the folder as one case."
                )

    def check_library(self, library: str | None) -> None:
        """A folder replaces its library, and would drop what was given beside it."""
        if library and len(self.schemas) > 1 and any(path.is_dir() for path in self.schemas):
            raise KairosError("--library takes one folder, or any number of files")

    def _kinds(self, path: Path) -> list[list[Path]]:
        """RDF that names things is a reference graph, and a small one may define types as well."""
        kind, suffix = self._kind(path), path.suffix.lower()
        if kind is not self.types:
            return [kind]
        if suffix == ".gz" and Path(path.stem).suffix.lower() in SYNTAXES:
            raise InputError(path, "is compressed RDF; unpack it first")
        if suffix in (*SYNTAXES, *OWL_SUFFIXES) and (sample := sample_of(path)).things:
            if sample.is_whole and sample.classes and suffix in OWL_SUFFIXES:
                return [self.types, self.references]
            if sample.things > sample.classes:
                return [self.references]
        if suffix in SYNTAXES and suffix not in OWL_SUFFIXES:
            raise InputError(path, "is neither an export of kairos-kg nor AIF; give OWL as .ttl")
        return [kind]

    def _kind(self, path: Path) -> list[Path]:
        suffix = path.suffix.lower()
        if is_semlink(path):
            return self.frames
        if holding := rdf_holding(path):
            kinds = {
                Holding.EXPORT: self.exports,
                Holding.AIF: self.cases,
                Holding.SCHEMA: self.schemas,
            }
            return kinds.get(holding, self.types)
        if suffix in (".gz", *OWL_SUFFIXES):
            return self.types
        if suffix not in SUFFIXES:
            return self.cases
        if is_overlay(type_document(data := read_bytes(path), path)):
            return self.types
        return self.cases if read_sdf(json_text(data, path), path)[0].is_graph else self.schemas
