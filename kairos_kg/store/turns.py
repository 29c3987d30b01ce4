"""Writers of a remote store take turns.

A server need not run updates one after another, and Oxigraph does not: two guarded updates could
both find their guard true. So a writer puts up a claim, and goes on only if it then sees no other.
Of two that claim at once, at least one sees the other and steps back.
"""

import random
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from kairos_kg.model.errors import StoreError
from kairos_kg.model.names import ROOT, mint
from kairos_kg.model.progress import announce
from kairos_kg.store.endpoint import Endpoint

WRITERS = mint(ROOT, "writers")
# A claim that is not renewed for so long is a dead writer's. The server may still be applying
# its update, so a larger update has longer.
PATIENCE_SECONDS = 10.0
_QUADS_A_SECOND = 2000


@contextmanager
def turn(endpoint: Endpoint, quads: int) -> Iterator[str]:
    """Wait to be the one writer. Yields the claim's node, which an update's guard must test."""
    claim = f"<{mint(WRITERS, secrets.token_hex(16))}>"
    patience = PATIENCE_SECONDS + quads / _QUADS_A_SECOND
    first_seen: dict[tuple[str, str], float] = {}
    own = f"{claim} kairos:patience {patience:f} ; kairos:renewals 0"
    while True:
        endpoint.update([f"INSERT DATA {{ GRAPH <{WRITERS}> {{ {own} }} }}"])
        if _claims(endpoint).keys() == {claim}:
            break
        _withdraw(endpoint, claim)
        _wait_for_others(endpoint, first_seen)
    done = threading.Event()
    renewing = threading.Thread(target=_renew, args=(endpoint, claim, done), daemon=True)
    renewing.start()
    try:
        yield claim
    finally:
        done.set()
        renewing.join()
    # After a failure the claim is left to lapse, since the update may still be under way.
    with suppress(StoreError):
        _withdraw(endpoint, claim)


def _claims(endpoint: Endpoint) -> dict[str, tuple[str, float]]:
    pattern = "?claim kairos:renewals ?renewals OPTIONAL { ?claim kairos:patience ?seconds }"
    found = endpoint.rows(f"SELECT * {{ GRAPH <{WRITERS}> {{ {pattern} }} }}")
    return {
        str(row["claim"]): (row["renewals"].value, float(getattr(row["seconds"], "value", 0)))
        for row in found
    }


def _wait_for_others(endpoint: Endpoint, first_seen: dict[tuple[str, str], float]) -> None:
    """Only our own clock is used, so the machines' clocks need not agree."""
    while True:
        time.sleep(random.uniform(0.02, 0.2))
        if not (others := _claims(endpoint)):
            return
        for other, (renewals, patience) in others.items():
            now = time.monotonic()
            if now - first_seen.setdefault((other, renewals), now) > patience:
                announce("Another writer stopped before it had finished. Going on without it.")
                _withdraw(endpoint, other)


def _withdraw(endpoint: Endpoint, claim: str) -> None:
    endpoint.update([f"DELETE WHERE {{ GRAPH <{WRITERS}> {{ {claim} ?p ?o }} }}"])


def _renew(endpoint: Endpoint, claim: str, done: threading.Event) -> None:
    old, new = (f"GRAPH <{WRITERS}> {{ {claim} kairos:renewals ?{v} }}" for v in ("old", "new"))
    renewal = f"DELETE {{ {old} }} INSERT {{ {new} }} WHERE {{ {old} BIND (?old + 1 AS ?new) }}"
    while not done.wait(PATIENCE_SECONDS / 4):
        with suppress(StoreError):  # the update's own guard tells if the claim was lost
            endpoint.update([renewal])
