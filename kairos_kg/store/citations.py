"""Reads where in their media files a case's mentions are."""

from pyoxigraph import NamedNode

from kairos_kg.model.citations import Citing
from kairos_kg.model.graph import GraphG
from kairos_kg.model.mapping import CODECS, Description
from kairos_kg.model.media import Box, Locator
from kairos_kg.model.names import document_of
from kairos_kg.model.vocabulary import Iri, K
from kairos_kg.store.catalogue import Content, graph_of, thing_in
from kairos_kg.store.draft import Draft
from kairos_kg.store.originals import is_media


def read_citing(draft: Draft, graph: GraphG) -> Citing:
    """For a case with no media file, this reads only the catalogue."""
    entries = {thing_in(each.iri): each for each in draft.entries(Content.EVIDENCE, graph.iri)}
    media_types = {iri: entry.settings[1] for iri, entry in entries.items() if entry.settings[1:]}
    if not (media := {iri for iri, entry in entries.items() if is_media(entry)}):
        return Citing(media_types)
    extents = {
        iri: CODECS[Box][1](quad[2].value)
        for iri in media
        for quad in draft.quads(graph_of(iri), NamedNode(iri))
        if quad.predicate == K.pictureBox
    }
    sources = {
        s for things in (graph.events, graph.entities) for each in things for s in each.sources
    }
    located = ((each, locator_of(draft, each)) for each in sources if document_of(each) in media)
    return Citing(media_types, extents, {each: found for each, found in located if found})


def locator_of(draft: Draft, mention: Iri) -> Locator | None:
    quads = list(draft.quads(graph_of(document_of(mention)), NamedNode(mention)))
    if all(quad.predicate != K.channel for quad in quads):
        return None
    locator: Locator = Description(quads).read(Locator, mention)  # type: ignore[type-var]
    return locator
