"""Exports of a case, a library or the whole store."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, TYPE_CHECKING

from pyoxigraph import RdfFormat

from kairos_kg.formats.files import replacing
from kairos_kg.formats.paths import PathLike
from kairos_kg.model.errors import KairosError, NotFoundError
from kairos_kg.pipeline.exporting import writers
from kairos_kg.pipeline.exporting.selection import Selection
from kairos_kg.pipeline.transactions import consult, require_store
from kairos_kg.store.draft import Draft
from kairos_kg.store.protocol import Store

if TYPE_CHECKING:
    from kairos_kg.pipeline.stages import Stages

__all__ = ["FORMATS", "ExportFormat", "Selection", "export", "export_stored"]

_CASE, _LIBRARY, _STORE = "a case", "a library", "the whole store"


@dataclass(frozen=True)
class ExportFormat:
    """`holds` says what it can be an export of. One with no `write` fills a folder."""

    suffix: str
    media_type: str
    write: Callable[[Selection, IO[bytes]], None] | None = None
    holds: tuple[str, ...] = (_CASE, _LIBRARY, _STORE)
    is_dataset: bool = False

    @property
    def folder(self) -> bool:
        return self.write is None


def _rdf(syntax: RdfFormat) -> ExportFormat:
    write = partial(writers.rdf, syntax)
    return ExportFormat(f".{syntax.file_extension}", syntax.media_type, write, is_dataset=True)


FORMATS = {
    "sdf": ExportFormat(".json", "application/json", writers.sdf, (_CASE, _LIBRARY)),
    "nquads": _rdf(RdfFormat.N_QUADS),
    "trig": _rdf(RdfFormat.TRIG),
    "turtle": _rdf(RdfFormat.TURTLE),
    "jsonld": ExportFormat(".jsonld", "application/ld+json", writers.jsonld, is_dataset=True),
    "aif": ExportFormat(".aif.ttl", "text/turtle", writers.aif, (_CASE, _STORE)),
    "brat": ExportFormat("", "text/plain", holds=(_CASE,)),
    "graphml": ExportFormat(".graphml", "application/graphml+xml", writers.graphml),
    "csv": ExportFormat("", "text/csv"),
    "html": ExportFormat(".html", "text/html", writers.html),
}


def export_stored(
    store: Store,
    stages_of: Callable[[Draft], "Stages"],
    select: Callable[[Draft], Selection],
    name: str,
    output: PathLike | IO[bytes] | None,
) -> bytes:
    """`export` from the store as it is at one moment."""
    # A reading from a server may have to start again, and a stream cannot be taken back.
    held = output if store.remote and not isinstance(output, str | os.PathLike) else None

    def work(draft: Draft) -> bytes:
        return export(select(draft), name, None if held else output, lambda: stages_of(draft))

    require_store(store)
    data = consult(store, work)
    if held:
        held.write(data)
    return b"" if held else data


def export(
    selection: Selection,
    name: str,
    output: PathLike | IO[bytes] | None,
    stages: Callable[[], "Stages"],
) -> bytes:
    """With no `output`, return the bytes. Only brat calls `stages`, to cluster all mentions."""
    write = _checked(selection, name).write
    if not isinstance(output, (str, os.PathLike)):
        if not write:
            raise KairosError(f"a {name} export is several files: name a folder with -o DIR")
        write(selection, output or (held := BytesIO()))
        return b"" if output else held.getvalue()
    if write:
        with replacing(Path(output)) as file:
            write(selection, file)
    elif name == "csv":
        writers.tables(selection, Path(output))
    else:
        from kairos_kg.pipeline.exporting.brat import export_brat

        export_brat(stages().stored(selection.case or ""), Path(output))
    return b""


def _checked(selection: Selection, name: str) -> ExportFormat:
    """An option that a format cannot honour is refused, never passed over."""
    if not (form := FORMATS.get(name)):
        raise NotFoundError("export format", name, FORMATS)
    subject = _CASE if selection.case else _LIBRARY if selection.library else _STORE
    if subject not in form.holds:
        raise KairosError(f"{name} holds {' or '.join(form.holds)}, and not {subject}")
    if selection.include and not form.is_dataset:
        datasets = ", ".join(each for each, other in FORMATS.items() if other.is_dataset)
        raise KairosError(f"{name} cannot include the {selection.include[0]}; {datasets} can")
    if selection.is_limited and name == "brat":
        raise KairosError("brat holds every mention; leave out --min-confidence and --observed")
    return form
