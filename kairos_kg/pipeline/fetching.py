"""The three things that `fetch` downloads."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kairos_kg.curation.fetching import fetch_xpo
from kairos_kg.intake.wikidata import Fetched, fetch_items, qnodes_in_use, store_items
from kairos_kg.model.errors import KairosError
from kairos_kg.pipeline.transactions import consult, require_store, transact
from kairos_kg.store.protocol import Store

if TYPE_CHECKING:
    from kairos_kg.views.checkup import Checkup

_OPTIONS = {"xpo": ("--output", "--url"), "wikidata": ("--url", "--contact"), "models": ("--for",)}


def fetch(
    store: Store,
    what: str,
    output: Path | None,
    url: str | None,
    contact: str | None,
    force: bool,
    uses: Sequence[str],
) -> "Path | Fetched | Checkup":
    given = {"--output": output, "--url": url, "--contact": contact, "--for": uses}
    if what not in _OPTIONS:
        raise KairosError('fetch "xpo", into a file; "wikidata", into the store; or "models"')
    for option in (name for name, value in given.items() if value and name not in _OPTIONS[what]):
        raise KairosError(f"fetching {what} takes no {option}")
    if what == "models":
        from kairos_kg.pipeline.models import fetch_models

        return fetch_models(uses, force)
    if what == "xpo":
        return fetch_xpo(output, url, force)
    require_store(store)
    fetched = fetch_items(consult(store, qnodes_in_use), url, contact, force)
    transact(store, lambda draft: store_items(draft, fetched.items))
    return fetched
