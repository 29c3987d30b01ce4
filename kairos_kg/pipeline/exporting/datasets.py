"""The named graphs of an RDF export, one at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import pyoxigraph
from pyoxigraph import NamedNode, Quad

from kairos_kg.model.excerpts import evidence_from, excerpt
from kairos_kg.model.mapping import Resource, Statement, to_rdf
from kairos_kg.model.vocabulary import Iri, K
from kairos_kg.pipeline.exporting.additions import description, ontology, shapes
from kairos_kg.pipeline.exporting.selection import Selection
from kairos_kg.store.catalogue import ONTOLOGY, Content, NamedGraph, case_graph, thing_in
from kairos_kg.store.identities import read_identities
from kairos_kg.views.report import CaseReport

# Whole source texts, vectors of pictures and faces, a file's unread keys, and analysts' notes.
_PRIVATE = {K.text, K.gloss, K.pictureSignature, K.extras, K.note, K.quotation}
_JUDGEMENTS = (Content.INSTANTIATION, Content.INFERRED, Content.CORRECTIONS)


def dataset(selection: Selection) -> Iterator[list[Quad]]:
    """The catalogue and the last changes tell of this store's history, so they never leave it."""
    sizes: dict[Iri, int] = {}
    for name, quads in _graphs(selection):
        if kept := [q for q in quads if selection.private or q.predicate not in _PRIVATE]:
            sizes[name] = len(kept)
            yield kept
    if "ontology" in selection.include and ONTOLOGY not in sizes:
        yield ontology()
    if "shapes" in selection.include:
        yield shapes()
    if "description" in selection.include:
        yield description(selection, sizes)


def _graphs(selection: Selection) -> Iterator[tuple[Iri, Iterable[Quad]]]:
    entries = [entry for entry in selection.entries() if entry.content is not Content.CHANGES]
    cases = {entry.owner: entry.name for entry in entries if entry.content is Content.GRAPH_G}
    for owner, own in groupby(entries, lambda entry: entry.owner):
        if owner in cases:
            case = _Case(selection, cases[owner])
            yield from ((entry.iri, case.quads(entry)) for entry in own)
        else:
            yield from ((entry.iri, selection.draft.quads(entry.iri)) for entry in own)


@dataclass(frozen=True)
class _Case:
    selection: Selection
    name: str

    def quads(self, entry: NamedGraph) -> Iterable[Quad]:
        selection, stored = self.selection, self.selection.draft.quads(entry.iri)
        if selection.observed and entry.content in _JUDGEMENTS:
            return ()
        if entry.content is Content.ASSESSMENT and selection.is_limited:
            return ()  # it weighs every report against the others, so no part stands alone
        if entry.content is Content.TRUST:
            return () if selection.observed else stored
        if entry.content is Content.CLAIMS:
            return ()  # they quote the sources, and the receiver makes them again on demand
        if entry.content in (Content.TOPICS, Content.DELIVERED_CLAIMS):
            return stored if selection.private and not selection.is_limited else ()
        if entry.content is Content.QUESTIONS:  # they quote sentences that tell of no event
            return stored if selection.private and not selection.is_limited else ()
        is_second_look = entry.iri == case_graph(self.name, Content.TYPING)
        if is_second_look and selection.is_limited and not self._report.steps:
            return ()
        if entry.content is Content.EVIDENCE:
            if selection.private:
                return stored
            document = thing_in(entry.iri)
            part = excerpt(evidence_from(list(stored), document), document, self._sources)
            return _as_stored(to_rdf(part, document), entry.iri)
        if entry.content is Content.TYPING:
            if selection.private:
                return stored
            return (
                q for q in stored if str(q.subject)[1:-1].removesuffix("/finding") in self._sources
            )
        if selection.is_limited:
            return _as_stored(to_rdf(self._part(entry.content)), entry.iri)
        return stored

    @cached_property
    def _report(self) -> CaseReport:
        return self.selection.limit(CaseReport.read(self.selection.draft, self.name))

    @cached_property
    def _sources(self) -> set[Iri]:
        """The mentions that the exported events and entities rest on."""
        return {source for thing in self._report.things.values() for source in thing.sources}

    def _part(self, content: Content) -> Resource:
        if content is Content.LINKING:
            whole = read_identities(self.selection.draft, self.name)
            return whole.limited(self._report.things, self.selection.min_confidence)
        return {
            Content.GRAPH_G: self._report.graph,
            Content.INSTANTIATION: self._report.instantiation,
            Content.INFERRED: self._report.inference,
            Content.CORRECTIONS: self._report.corrections,
        }[content]


def _as_stored(statements: Iterable[Statement], graph: Iri) -> Iterable[Quad]:
    """A store spells numbers and dates its own way, and an export must agree with its queries."""
    memory, name = pyoxigraph.Store(), NamedNode(graph)
    memory.extend(Quad(s, p, o, name) for s, p, o in statements)
    return memory
