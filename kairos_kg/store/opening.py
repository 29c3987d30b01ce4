"""From what the user names to a store."""

import os
from pathlib import Path

from kairos_kg.store.embedded import EmbeddedStore
from kairos_kg.store.protocol import Store


def open_store(where: str | os.PathLike[str] | None) -> Store:
    """A folder or a URL; else $KAIROS_STORE; else ./kairos.store. Nothing is read yet."""
    named = os.fspath(where or os.environ.get("KAIROS_STORE") or "kairos.store")
    if "://" not in named:
        return EmbeddedStore(Path(named).absolute())
    from kairos_kg.store.remote import RemoteStore

    return RemoteStore(named)
