"""Finds the very file that a media document was read from, to show it."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from kairos_kg.formats.media.files import MediaFile, digest_of
from kairos_kg.intake.inputs import CaseInputs
from kairos_kg.model.errors import InputError, NotFoundError
from kairos_kg.model.names import document_iri
from kairos_kg.store.cases import document_names
from kairos_kg.store.catalogue import graph_of
from kairos_kg.store.draft import Draft
from kairos_kg.store.originals import digest_in, keep, kept_copy, media_type_of
from kairos_kg.store.protocol import Store


def original(store: Store, draft: Draft, case: str, document: str) -> MediaFile | None:
    """None unless a file is at hand whose bytes are those that were read."""
    if not (entry := draft.entry(graph_of(document_iri(case, document)))):
        raise NotFoundError("document", document, document_names(draft, case))
    if digest := digest_in(entry):
        for path in (kept_copy(store, digest), Path(entry.origin)):
            if path.is_absolute() and _digest_now(path) == digest:
                return MediaFile(path, media_type_of(entry), digest)
    return None


def _digest_now(path: Path) -> str:
    try:
        if not path.is_file():
            return ""
        state = path.stat()
        return _digest(path, (state.st_dev, state.st_ino, state.st_size, state.st_ctime_ns))
    except (InputError, OSError):
        return ""


@lru_cache(maxsize=1024)
def _digest(path: Path, state: tuple[int, ...]) -> str:
    """A player asks for a file in many pieces. Any write to it changes its `state`."""
    return digest_of(path)


def keep_uploads(store: Store, cases: Sequence[CaseInputs]) -> None:
    files = (each.media for case in cases for each in case.inputs if each.media)
    keep(store, {file.digest: file.path for file in files})
