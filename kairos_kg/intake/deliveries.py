"""Another team's AIF or mention lines as documents of a case: one for each system and source.

Where the source's text is at hand the findings become its mentions, and are fused like our own.
Where it is not, they become a graph file. Either way, sending again replaces that document.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from kairos_kg.intake.annotations import warn_of_unused
from kairos_kg.intake.delivered_graphs import delivered_graph
from kairos_kg.intake.delivered_mentions import delivered_evidence
from kairos_kg.intake.graph_files import MEDIA_TYPE
from kairos_kg.intake.inputs import CaseInputs, Input
from kairos_kg.model.deliveries import Delivery, Thing
from kairos_kg.model.errors import InputError
from kairos_kg.model.evidence import Document, Evidence
from kairos_kg.model.names import case_iri
from kairos_kg.model.types import Kind
from kairos_kg.model.vocabulary import Iri
from kairos_kg.store.catalogue import WITHHELD, Content, NamedGraph, thing_in
from kairos_kg.store.claims import deliver_claims
from kairos_kg.store.draft import Draft
from kairos_kg.store.originals import is_media
from kairos_kg.store.types import TypeIndex


def with_deliveries(draft: Draft, case: CaseInputs) -> list[Input]:
    """The case's inputs. A text that a delivery annotates is not extracted as well."""
    texts, delivered = _Texts(draft, case), list[Input]()
    for system in sorted({each.system for each in case.deliveries}):
        delivered += _inputs([each for each in case.deliveries if each.system == system], texts)
    held = draft.entries(Content.EVIDENCE, case_iri(case.name))
    stale = _superseded(held, case.deliveries, {each.document.name for each in delivered})
    inputs = [each for each in case.inputs if each.document.name not in texts.taken] + delivered
    if claims := [claim for each in case.deliveries for claim in each.claims]:
        if not inputs and stale == held:
            cause = "has claims and no events; give --case the case that they are about"
            raise InputError(case.deliveries[0].path, cause)
        deliver_claims(draft, case.name, claims)
    elif not inputs and (not stale or stale == held):
        raise InputError(case.deliveries[0].path, "has no events, so there is nothing to match")
    for entry in stale:
        draft.drop(entry.iri)
    return inputs


def _superseded(
    held: Sequence[NamedGraph], deliveries: Sequence[Delivery], fresh: Collection[str]
) -> list[NamedGraph]:
    """What a system sent before of these sources, or in these files, and now has no events for."""
    named = {f"{source}@{each.system}" for each in deliveries for source in each.sources}
    files = {(each.system, str(each.path.resolve())) for each in deliveries}
    return [
        entry
        for entry in held
        if entry.name not in fresh
        and (entry.name in named or (entry.name.rpartition("@")[2], entry.origin) in files)
    ]


def _inputs(deliveries: Sequence[Delivery], texts: "_Texts") -> Iterator[Input]:
    """One system's files are read together, since several may tell of one source."""
    system, unused = deliveries[0].system, Counter[str]()
    things, by_source = dict[str, Thing](), defaultdict[str, dict[str, Thing]](dict)
    paths = dict[str, Path]()
    for delivery in deliveries:
        unused.update(delivery.unused)
        things |= {thing.id: thing for thing in delivery.things}
        for source, thing in _placed(delivery):
            unused["id given twice for one document"] += (
                by_source[source].get(thing.id, thing) != thing
            )
            by_source[source][thing.id], paths[source] = thing, delivery.path
    sent = {text.name: text for each in deliveries for text in each.texts}
    named = sorted({source for each in deliveries for source in each.sources})
    found = {s: text for s in named if (text := sent.get(s) or texts.find(s, system))}
    for source, own in sorted(by_source.items()):
        told = list(own.values())
        if not any(thing.kind is Kind.EVENT for thing in told):
            unused["entity or relation in a document with no event"] += len(told)
            continue
        name, path = f"{source}@{system}", paths[source]
        if source in found:
            evidence = delivered_evidence(
                replace(found[source], name=name), source, told, things, path, unused
            )
        else:
            graph = delivered_graph(source, told, things, found.keys(), texts.types, unused)
            evidence = Evidence(document=Document(name=name, text=graph, media_type=MEDIA_TYPE))
        yield Input(path, evidence.document, evidence, overwrites=True)
    files = dict.fromkeys(each.path for each in deliveries)
    warn_of_unused(
        deliveries[0].path if len(files) == 1 else f"{len(files)} files of {system}", unused
    )


def _placed(delivery: Delivery) -> Iterator[tuple[str, Thing]]:
    """Each thing with each of its sources. With no mention, it is where its neighbours are."""
    own = {thing.id: {place.source for place in thing.places} for thing in delivery.things}
    near = defaultdict[str, set[str]](set)
    for thing in delivery.things:
        if thing.kind is Kind.RELATION and (ends := [own[each.filler] for each in thing.fillings]):
            near[thing.id].update(set.intersection(*ends) or sorted(ends[0])[:1])
        for each in thing.fillings:
            near[each.filler] |= own[thing.id]
    for thing in delivery.things:
        sources = own[thing.id] or (thing.kind is not Kind.EVENT and near[thing.id])
        yield from ((source, thing) for source in sorted(sources or [delivery.path.stem]))


@dataclass
class _Texts:
    """The documents that a source may mean: those given with it, and else those of the case."""

    draft: Draft
    case: CaseInputs

    def __post_init__(self) -> None:
        self.taken, self.types = set[str](), TypeIndex(self.draft)

    def find(self, source: str, system: str) -> Document | None:
        if given := _meant(source, self._given):
            self.taken.add(given)
            return self._documents[given]
        own = f"{source}@{system}"
        if name := _meant(source, self._stored_names) or (own if own in self._stored else None):
            return self.draft.read(
                Evidence, self._stored[name], thing_in(self._stored[name])
            ).document
        return None

    @cached_property
    def _documents(self) -> dict[str, Document]:
        documents = (each.document for each in self.case.inputs if not each.media)
        return {each.name: each for each in documents if each.media_type != MEDIA_TYPE}

    @cached_property
    def _given(self) -> dict[str, list[str]]:
        return _by_spelling(list(self._documents))

    @cached_property
    def _stored(self) -> dict[str, Iri]:
        entries = self.draft.entries(Content.EVIDENCE, case_iri(self.case.name))
        return {
            e.name: e.iri
            for e in entries
            if MEDIA_TYPE not in e.settings and WITHHELD not in e.settings and not is_media(e)
        }

    @cached_property
    def _stored_names(self) -> dict[str, list[str]]:
        return _by_spelling([name for name in self._stored if "@" not in name])


def _by_spelling(names: Sequence[str]) -> dict[str, list[str]]:
    """A document may be called by its name, with or without its folders and its ending."""
    spelt = defaultdict(list)
    for name in names:
        for spelling in {PurePosixPath(name).name, PurePosixPath(name).stem}:
            spelt[spelling].append(name)
    return spelt | {name: [name] for name in names}


def _meant(source: str, spelt: dict[str, list[str]]) -> str | None:
    first, *others = spelt.get(source) or [""]
    if others:
        raise InputError(first, f'and {others[0]} could both be the source "{source}"; rename one')
    return first or None
