"""SemLink files into the store, each under its file name. No stage reads them; queries do."""

from collections.abc import Iterable
from pathlib import Path

from kairos_kg.formats.semlink import read_semlink
from kairos_kg.model.errors import InputError
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.frames import ElementLink, FrameLink, RolesetLink
from kairos_kg.model.mapping import to_rdf
from kairos_kg.model.names import ROOT, mint
from kairos_kg.model.progress import announce
from kairos_kg.store.catalogue import Content, NamedGraph, graph_of
from kairos_kg.store.draft import Draft

_MAPPINGS = {
    RolesetLink: "PropBank to VerbNet (frames also need vn-fn2.json)",
    FrameLink: "VerbNet to FrameNet (frames also need pb-vn2.json)",
    ElementLink: "VerbNet roles to frame elements",
}


def load_frames(draft: Draft, paths: Iterable[Path]) -> None:
    """A file that was loaded before replaces what it gave then."""
    for path in paths:
        base, origin = mint(ROOT, "frames", path.name), str(path.resolve())
        known = draft.entry(graph_of(base))
        if not (links := read_semlink(path)):
            raise InputError(path, "is a SemLink file with no links in it")
        mapping, stamp = _MAPPINGS[type(links[0])], fingerprint(links)
        if not known or known.fingerprint != stamp:
            if known and known.origin != origin and Path(known.origin).exists():
                raise InputError(
                    path,
                    f'the SemLink file "{path.name}" was loaded from {known.origin}; rename this '
                    f"file, or run `kairos remove --frames {path.name}` first",
                )
            entry = NamedGraph(
                iri=graph_of(base),
                content=Content.FRAMES,
                fingerprint=stamp,
                name=path.name,
                origin=origin,
            )
            nodes = (to_rdf(link, mint(base, str(n))) for n, link in enumerate(links, 1))
            draft.put(entry, [statement for node in nodes for statement in node])
        announce(f"Read {len(links):,} links from {path.name}: {mapping}.")
