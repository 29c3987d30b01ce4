"""Takes things out of a store, and leaves no trace of them."""

from typing import TYPE_CHECKING

from kairos_kg.corpus.index import index_file, open_index
from kairos_kg.intake.outcomes import Spool
from kairos_kg.intake.schemas import BUILTIN, find_schema
from kairos_kg.intake.types import merge_types
from kairos_kg.model.errors import KairosError, NotFoundError
from kairos_kg.model.names import case_iri
from kairos_kg.store.cases import require_case
from kairos_kg.store.catalogue import Content, NamedGraph
from kairos_kg.store.claims import withdraw_claims
from kairos_kg.store.draft import Draft
from kairos_kg.store.originals import sweep
from kairos_kg.store.protocol import Store, case_cache, spool_folder

if TYPE_CHECKING:
    from kairos_kg.pipeline.stages import Stages


def remove(
    stages: "Stages",
    case: str | None,
    document: str | None,
    schema: str | None,
    library: str | None,
    types: str | None,
    reference: str | None,
    frames: str | None,
) -> None:
    named = case, schema, library, types, reference, frames
    if sum(map(bool, named)) != 1 or (document and not case):
        raise KairosError("name one case, document of a case, schema, library or loaded file")
    draft = stages.draft
    draft.changes.erase = True
    if case and document:
        remove_document(draft, case, document)
        stages.stored(case).refresh()
    elif case:
        remove_case(draft, case)
    elif schema:
        remove_schema(draft, schema)
    elif library:
        remove_library(draft, library)
    elif types:
        remove_types(draft, types)
    elif reference:
        remove_reference(stages, reference)
    elif frames:
        draft.drop(_named(draft.entries(Content.FRAMES), "SemLink file", frames).iri)


def erase_caches(store: Store, case: str) -> None:
    """Delete what is kept of a case's texts beside the graphs."""
    case_cache(store, case).unlink(missing_ok=True)
    Spool(spool_folder(store)).erase()
    sweep(store)
    if index_file(store.folder).exists():
        with open_index(index_file(store.folder)) as index:
            index.forget(case)


def remove_case(draft: Draft, case: str) -> None:
    require_case(draft, case)
    for entry in draft.entries(owner=case_iri(case)):
        draft.drop(entry.iri)


def remove_document(draft: Draft, case: str, document: str) -> None:
    require_case(draft, case)
    documents = draft.entries(Content.EVIDENCE, case_iri(case))
    if withdraw_claims(draft, case, document) and all(e.name != document for e in documents):
        return
    entry = _named(documents, "document", document)
    if len(documents) == 1:
        raise KairosError(f'"{document}" is all that the case has; remove the case itself')
    draft.drop(entry.iri)


def remove_schema(draft: Draft, schema: str) -> None:
    entry = find_schema(draft, schema)
    _refuse_builtin(entry.name.partition("/")[0])
    draft.drop(entry.iri)


def remove_library(draft: Draft, library: str) -> None:
    _refuse_builtin(library)
    for entry in draft.entries(
        owner=_named(draft.entries(Content.LIBRARY), "library", library).owner
    ):
        draft.drop(entry.iri)


def remove_types(draft: Draft, source: str) -> None:
    _refuse_builtin(source)
    draft.drop(_named(draft.entries(Content.TYPE_SOURCE), "type file", source).iri)
    merge_types(draft, {})


def remove_reference(stages: "Stages", name: str) -> None:
    """Cases hold copies of what it said, so those linked with it are linked again without it."""
    draft = stages.draft
    graph = _named(draft.entries(Content.REFERENCE), "reference graph", name).iri
    draft.drop(graph)
    for entry in draft.entries(Content.LINKING):
        if graph in entry.inputs:
            stages.stored(entry.name).refresh()


def _named(entries: list[NamedGraph], kind: str, name: str) -> NamedGraph:
    for entry in entries:
        if entry.name == name:
            return entry
    raise NotFoundError(kind, name, (entry.name for entry in entries))


def _refuse_builtin(name: str) -> None:
    if name == BUILTIN:
        raise KairosError("what is built in cannot be removed; --schemas chooses among others only")
