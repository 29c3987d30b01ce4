"""Reference graphs into the store, each under its file name and with an index of its names."""

from collections.abc import Iterable
from hashlib import file_digest
from pathlib import Path

from kairos_kg.formats.reference_graph import read_reference
from kairos_kg.model.errors import InputError
from kairos_kg.model.fingerprints import code_fingerprint, fingerprint
from kairos_kg.model.mapping import to_rdf
from kairos_kg.model.names import ROOT, mint
from kairos_kg.model.progress import announce
from kairos_kg.store.catalogue import Content, NamedGraph, graph_of
from kairos_kg.store.draft import Draft


def load_references(draft: Draft, paths: Iterable[Path]) -> None:
    """A file that was loaded before replaces what it gave then."""
    for path in paths:
        base, origin = mint(ROOT, "reference", path.name), str(path.resolve())
        with path.open("rb") as file:
            digest = file_digest(file, "sha256").digest()
        stamp = fingerprint(digest, code_fingerprint("kairos_kg.formats", "kairos_kg.model"))
        known = draft.entry(graph_of(base))
        if known and known.fingerprint == stamp:
            continue
        if known and known.origin != origin and Path(known.origin).exists():
            raise InputError(
                path,
                f'the reference graph "{path.name}" was loaded from {known.origin}; rename this '
                f"file, or run `kairos remove --reference {path.name}` first",
            )
        entries = read_reference(path, base)
        graph = NamedGraph(
            iri=graph_of(base),
            content=Content.REFERENCE,
            fingerprint=stamp,
            name=path.name,
            origin=origin,
        )
        draft.put(graph, [statement for entry in entries for statement in to_rdf(entry)])
        announce(f"Read {len(entries):,} named things from {path.name}, as a reference graph.")
