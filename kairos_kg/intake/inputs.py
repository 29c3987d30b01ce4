"""Sorts the files and folders that a user names into cases, and reads their documents."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from kairos_kg.formats.files import json_text, read_bytes
from kairos_kg.formats.media.files import MediaFile, is_recording, media_file
from kairos_kg.formats.rdf import SYNTAXES
from kairos_kg.formats.sdf.folders import SUFFIXES
from kairos_kg.intake.graph_files import graph_documents
from kairos_kg.intake.plugins import Plugins
from kairos_kg.intake.rdf_files import Holding, rdf_holding
from kairos_kg.model.deliveries import Delivery
from kairos_kg.model.errors import InputError, KairosError
from kairos_kg.model.evidence import Document, Evidence
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.names import case_iri
from kairos_kg.model.progress import warn
from kairos_kg.store.catalogue import Content, case_graph
from kairos_kg.store.draft import Draft

_JSON_LINES = (".jsonl", ".ndjson")


@dataclass(frozen=True)
class Input:
    """A document and its file. `evidence` is given if it needs no extractor.

    An upload has an `origin` in place of its passing path, and may overwrite its namesake. The
    document of a `media` file has no text yet, and only the date that the user gave.
    """

    path: Path
    document: Document
    evidence: Evidence | None = None
    origin: str = ""
    overwrites: bool = False
    media: MediaFile | None = None

    @property
    def content(self) -> str:
        """A hash that tells it from another file of the same name."""
        return self.media.digest if self.media else fingerprint(self.document.text)

    @property
    def has_sound(self) -> bool:
        return bool(self.media and is_recording(self.media.media_type))

    @property
    def label(self) -> str:
        """Its file, and its record if the file has several."""
        _, mark, record = self.document.name.rpartition(f"{self.path.name}#")
        return f"{self.path}#{record}" if mark else str(self.path)

    def located(self) -> "Input":
        """With paths that mean the same in another working folder."""
        media = self.media and replace(self.media, path=self.media.path.absolute())
        return replace(self, origin=self.origin or str(self.path.resolve()), media=media)


@dataclass
class CaseInputs:
    """`source` is the path that named the case, if the user did not."""

    name: str
    source: Path | None
    inputs: list[Input] = field(default_factory=list)
    deliveries: list[Delivery] = field(default_factory=list)

    def located(self) -> "CaseInputs":
        deliveries = [replace(each, path=each.path.resolve()) for each in self.deliveries]
        inputs = list(map(Input.located, self.inputs))
        return CaseInputs(self.name, self.source and self.source.resolve(), inputs, deliveries)

    def failure(self, cause: str) -> InputError:
        first = self.inputs[0].label if self.inputs else self.deliveries[0].path
        return InputError(first, f'its case "{self.name}" was set aside: it {cause}')


@dataclass
class InputReader:
    """A document that cannot be read is a failure, and the others go on. A bad graph stops all."""

    date: datetime.date | None = None
    annotated: bool = False
    failures: list[InputError] = field(default_factory=list)
    plugins: Plugins = field(default_factory=Plugins)

    def cases(self, paths: Sequence[Path], case: str | None, each: bool) -> list[CaseInputs]:
        if not paths or (case is not None and not case.strip()):
            raise KairosError("give at least one input, and a case name that is not empty")
        found: dict[str, CaseInputs] = {}
        for path in dict.fromkeys(paths):
            source = path if each else paths[0]
            for part, one in self._read(path):
                name = case or _stem(source) + part
                held = found.setdefault(name, CaseInputs(name, None if case else source))
                if held.source and held.source.resolve() != source.resolve():
                    cause = f'would be the case "{name}", as would {held.source}'
                    raise InputError(source, f"{cause}; run them apart, each with --case NAME")
                if isinstance(one, Delivery):
                    held.deliveries.append(one)
                else:
                    held.inputs.append(one)
        if not found:
            raise refusal(self.failures)
        return list(found.values())

    def documents(self, paths: Sequence[Path]) -> Iterator[Input]:
        """One at a time, to be sorted into cases. A graph is a case already, so it is a failure."""
        if not paths:
            raise KairosError("give at least one input")
        refused = set()
        for _, one in (each for path in dict.fromkeys(paths) for each in self._read(path)):
            if isinstance(one, Input) and not one.evidence:
                yield one
            elif one.path not in refused:
                refused.add(one.path)
                cause = "holds events and not a document's text; run it without --split"
                self.failures.append(InputError(one.path, cause))

    def _read(self, path: Path) -> Iterator[tuple[str, Input | Delivery]]:
        """Each input, and an ending for its case's name: a file's graphs are a case each."""
        if not path.exists():
            raise InputError(path, "does not exist")
        if not path.is_dir():
            yield from self._file(path, path.name, named=True)
            return
        from kairos_kg.formats.documents import find_files

        if not (files := find_files(path)):
            self.failures.append(InputError(path, "is an empty folder"))
        for file in files:
            yield from self._file(file, file.relative_to(path).as_posix(), named=False)

    def _file(self, path: Path, name: str, named: bool) -> Iterator[tuple[str, Input | Delivery]]:
        try:
            if deliveries := self._deliveries(path):
                yield from (("", each) for each in deliveries)
            elif _is_graph_file(path):
                for document in graph_documents(json_text(read_bytes(path), path), path, name):
                    part = document.name.removeprefix(name).replace("#", "-") if named else ""
                    yield part, Input(path, document, Evidence(document=document))
            else:
                yield from (("", each) for each in self._documents(path, name))
        except InputError as error:
            if named and (path.suffix.lower() in SYNTAXES or _is_graph_file(path)):
                raise
            self.failures.append(error)

    def _deliveries(self, path: Path) -> list[Delivery]:
        """Another team's AIF or mention lines, if that is what the file is."""
        if holding := rdf_holding(path):
            if holding is not Holding.AIF:
                raise InputError(
                    path, f"is {holding.value}, not AIF; give it to `kairos load` by name"
                )
            from kairos_kg.formats.aif.reading import read_aif

            return [read_aif(path)]
        if path.suffix.lower() not in _JSON_LINES:
            return []
        from kairos_kg.formats.mention_lines import is_mention_lines, read_mention_lines

        return read_mention_lines(path, self.date) if is_mention_lines(path) else []

    def _documents(self, path: Path, name: str) -> Iterator[Input]:
        if document := self.plugins.read(path, name):
            yield Input(path, replace(document, date=document.date or self.date))
            return
        if file := media_file(path, name):
            blank = Document(name=name, text="", media_type=file.media_type, date=self.date)
            yield Input(path, blank, media=file)
            return
        from kairos_kg.formats.documents import read_documents

        is_annotation = path.suffix.lower() == ".ann"
        text = path.with_suffix(".txt") if is_annotation else path
        reading = read_documents(text, str(Path(name).with_name(text.name)), default_date=self.date)
        self.failures += reading.failures
        for warning in reading.warnings:
            warn(str(warning))
        annotation = path.with_suffix(".ann")
        if is_annotation or (self.annotated and annotation.is_file()):
            from kairos_kg.intake.annotations import annotated_evidence

            (document,) = reading.documents
            yield Input(text, document, annotated_evidence(document, annotation))
        else:
            yield from (Input(path, document) for document in reading.documents)


def refusal(failures: Sequence[InputError]) -> KairosError:
    """The error for when every file has failed."""
    return failures[0] if len(failures) == 1 else KairosError("\n".join(map(str, failures)))


def _is_graph_file(path: Path) -> bool:
    if path.suffix.lower() in _JSON_LINES:
        from kairos_kg.formats.documents import is_document

        return not is_document(path)
    return path.suffix.lower() in SUFFIXES


def _stem(path: Path) -> str:
    return path.resolve().name or "root" if path.is_dir() else path.stem


def claim_case(draft: Draft, wanted: CaseInputs) -> str:
    """The path to record for a case. A name taken by default must not merge two cases."""
    known = draft.entry(case_graph(wanted.name, Content.GRAPH_G))
    source = wanted.source.resolve() if wanted.source else None
    if not known:
        return str(source or "")
    origins = [Path(each.origin) for each in draft.entries(Content.EVIDENCE, case_iri(wanted.name))]
    if not source or known.origin == str(source) or any(o.is_relative_to(source) for o in origins):
        return known.origin
    raise InputError(
        wanted.source or source,
        f'the case "{wanted.name}" was made from {known.origin or "other files"}. '
        f"To add to it, say --case {wanted.name}; for a new case, give --case another name",
    )
