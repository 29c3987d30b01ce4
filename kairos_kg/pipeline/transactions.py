"""Work is done on a draft, outside any lock, and then committed whole or not at all."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from kairos_kg.intake.ontology import load_ontology
from kairos_kg.intake.types import load_types
from kairos_kg.model.errors import StoreError
from kairos_kg.model.progress import stage
from kairos_kg.pipeline.questioning import drop_stale_questions
from kairos_kg.store.catalogue import ConflictError
from kairos_kg.store.claims import drop_stale_claims
from kairos_kg.store.draft import Draft
from kairos_kg.store.protocol import Store

T = TypeVar("T")
_TRIES = 100


@contextmanager
def drafting(store: Store) -> Iterator[Draft]:
    """A draft with this release's ontology and built-in types. Nothing here commits it."""
    with store.snapshot() as snapshot:
        load_ontology(draft := Draft(snapshot))
        load_types(draft)
        yield draft


def require_store(store: Store) -> None:
    if not store.exists():
        raise StoreError(f"{store.address}: there is no store here yet; try `kairos demo`")


def consult(store: Store, work: Callable[[Draft], T]) -> T:
    """Read the store as it is at one moment. On a server, that may take several tries."""

    def attempt() -> T:
        with store.snapshot() as snapshot:
            return work(Draft(snapshot))

    return until_undisturbed(attempt)


def transact(store: Store, work: Callable[[Draft], T]) -> T:
    """If someone else changes what the work read, it is done again on their result."""

    def attempt() -> T:
        with drafting(store) as draft:
            result = work(draft)
            drop_stale_answers(draft)
        stage("Saving")
        if draft.changes.written or draft.changes.dropped:
            store.commit(draft.changes)
        return result

    return until_undisturbed(attempt)


def drop_stale_answers(draft: Draft) -> None:
    """What is worked out only on request goes when its case changes. Call it before a commit."""
    drop_stale_questions(draft)
    drop_stale_claims(draft)


def until_undisturbed(attempt: Callable[[], T]) -> T:
    for _ in range(_TRIES):
        with suppress(ConflictError):
            return attempt()
    return attempt()
