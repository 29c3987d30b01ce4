"""Stores the graphs of an export, and rebuilds their catalogue entries from names and content.

What an earlier export brought is replaced. What this store made itself never is.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from kairos_kg.intake.export_files import Export, as_damage
from kairos_kg.intake.schemas import BUILTIN, load_builtin_schemas
from kairos_kg.intake.types import merge_types
from kairos_kg.model.corrections import Matter, Verdict
from kairos_kg.model.errors import InputError
from kairos_kg.model.excerpts import evidence_from, has_text
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.inference import DEFAULT_TOP
from kairos_kg.model.mapping import Description, Statement
from kairos_kg.model.names import ROOT, case_iri, last_name, library_iri
from kairos_kg.model.progress import announce, warn
from kairos_kg.model.schema import Schema
from kairos_kg.model.tree import in_order
from kairos_kg.model.vocabulary import Iri, K
from kairos_kg.store.cases import read_corrections, read_inference, read_instantiation
from kairos_kg.store.catalogue import (
    HABITS,
    ONTOLOGY,
    SHAPES,
    TYPES,
    WEIGHTS,
    WITHHELD,
    Content,
    NamedGraph,
    case_graph,
    graph_of,
    thing_in,
)
from kairos_kg.store.draft import Draft

RECEIVED = "an export"  # stands where a local path would
_HOLDS = {K.event, K.entity, K.relation, K.step, K.match, K.prediction}
_OF_CASES = (
    *(Content.TOPICS, Content.DELIVERED_CLAIMS),
    *(Content.TRUST, Content.ASSESSMENT),
    *(Content.TYPING, Content.GRAPH_G, Content.LINKING, Content.CORRECTIONS),
    *(Content.INSTANTIATION, Content.INFERRED, Content.QUESTIONS),
)


def receive(draft: Draft, export: Export) -> None:
    owned: dict[Iri, list[NamedGraph]] = defaultdict(list)
    with as_damage(export.path):
        for graph, statements in sorted(export.graphs.items()):
            if entry := _entry(graph, statements):
                owned[entry.owner or graph].append(entry)
            elif graph not in (ONTOLOGY, TYPES, SHAPES) and not graph.endswith(
                "/graph/description"
            ):
                where = f"<{graph}>" if graph else "the default graph"
                warn(f"{export.path}: could not use {len(statements):,} × statement in {where}")
        cases = {case_iri(name): name for name in export.cases}
        for owner in _loading_order(owned.keys() - cases.keys(), export):
            _store_shared(draft, export, owned[owner])
        merge_types(draft, {})
        for owner, name in cases.items():
            _store_case(draft, export, name, owned[owner])


def _entry(graph: Iri, statements: Sequence[Statement]) -> NamedGraph | None:
    def entry(content: Content, name: str = "", owner: Iri | None = None) -> NamedGraph:
        stamp = fingerprint(sorted(" ".join(map(str, each)) for each in statements))
        return NamedGraph(
            iri=graph, content=content, fingerprint=stamp, name=name, owner=owner, origin=RECEIVED
        )

    path, _, part = graph.removeprefix(ROOT).partition("#")
    match [*map(last_name, path.split("/")), part]:
        case ["", "case", case, "graph", content, ""] if content in _OF_CASES:
            return entry(Content(content), case, case_iri(case))
        case ["", "case", case, "document", name, "typing"]:
            return entry(Content.TYPING, name, case_iri(case))
        case ["", "case", case, "document", name, "graph"]:
            document = evidence_from(statements, thing_in(graph)).document
            text = fingerprint(document.text) if has_text(statements, thing_in(graph)) else WITHHELD
            return replace(
                entry(Content.EVIDENCE, name, case_iri(case)), settings=(text, document.media_type)
            )
        case ["", "library", library, "graph"]:
            return entry(Content.LIBRARY, library, library_iri(library))
        case ["", "library", library, _, "graph"]:
            schema = Description(statements).read(Schema, thing_in(graph))
            return replace(
                entry(Content.SCHEMA, schema.full_name, library_iri(library)), origin=schema.source
            )
        case ["", "reference", name, "graph"]:
            return entry(Content.REFERENCE, name)
        case ["", "frames", name, "graph"]:
            return entry(Content.FRAMES, name)
        case ["", "type-source", name, "graph"]:
            return entry(Content.TYPE_SOURCE, name)
    return entry(Content.WEIGHTS) if graph in (WEIGHTS, HABITS) else None


def _loading_order(owners: Iterable[Iri], export: Export) -> list[Iri]:
    """Of two type files that define one type, the one whose definition won was loaded later."""
    later: dict[Iri, set[Iri]] = {owner: set() for owner in sorted(owners)}
    winners = {s.value: o.value for s, p, o in export.graphs.get(TYPES, ()) if p == K.definedBy}
    for owner, after in later.items():
        defined = (o.value for _, p, o in export.graphs.get(owner, ()) if p == K.defines)
        won = filter(None, map(winners.get, defined))
        after.update(graph_of(Iri(definition.rpartition("/")[0])) for definition in won)
    return in_order(list(later), later)


def _store_shared(draft: Draft, export: Export, entries: Sequence[NamedGraph]) -> None:
    """A library, a type file or fitted weights. What is built in is always this release's own."""
    head = entries[0]
    if head.content in _OF_CASES or head.content in (Content.EVIDENCE, Content.SCHEMA):
        raise KeyError(f"{head.owner} has parts, and no graph of its own")
    known = draft.entry(head.iri)
    if head.name == BUILTIN:
        if head.content is Content.LIBRARY:
            load_builtin_schemas(draft)
    elif known and known.origin != RECEIVED:
        what = f'{head.content} "{head.name}"' if head.name else last_name(head.iri)
        warn(f"{export.path}: this store has its own {what}, and keeps it")
    else:
        for old in draft.entries(owner=head.owner) if head.owner else ():
            draft.drop(old.iri)
        latest = max((each.sequence for each in draft.entries(Content.TYPE_SOURCE)), default=0)
        sequence = (latest + 1) * (head.content is Content.TYPE_SOURCE)
        for entry in entries:
            draft.put(replace(entry, sequence=sequence), export.graphs[entry.iri])
        announce(
            f'Read the {head.content} "{head.name or last_name(head.iri)}" from {export.path.name}.'
        )


def _store_case(draft: Draft, export: Export, name: str, entries: Sequence[NamedGraph]) -> None:
    for old in draft.entries(owner=case_iri(name)):
        if old.content in (Content.EVIDENCE, Content.CORRECTIONS) and old.origin != RECEIVED:
            raise InputError(
                export.path,
                f'would replace the case "{name}", which has documents or corrections of this '
                f"store's own; give --case another name, or run `kairos remove {name}` first",
            )
        draft.drop(old.iri)
    for entry in entries:
        _check_whole(export.graphs[entry.iri])
        draft.put(entry, export.graphs[entry.iri])
    for entry in entries:
        draft.put(_completed(draft, name, entry, entries), export.graphs[entry.iri])


def _check_whole(statements: Sequence[Statement]) -> None:
    """The model would read a part that is listed and not described as one with no name."""
    described = {subject for subject, _, _ in statements}
    for _, predicate, part in statements:
        if predicate in _HOLDS and part not in described:
            raise KeyError(part.value)


def _completed(draft: Draft, case: str, entry: NamedGraph, own: Sequence[NamedGraph]) -> NamedGraph:
    """With the graphs that it was made from, and the settings that an update keeps to."""
    inputs, settings = list[Iri](), entry.settings
    if entry.content is Content.GRAPH_G:
        inputs = [each.iri for each in own if each.content is Content.EVIDENCE]
    elif entry.content is Content.TYPING and "#" in entry.iri:
        inputs = [graph_of(Iri(entry.iri.partition("#")[0])), TYPES]
    elif entry.content is Content.TYPING:
        inputs = [each.iri for each in own if each.iri.endswith("#typing")]
    elif entry.content is Content.LINKING:
        references = (each.iri for each in draft.entries(Content.REFERENCE))
        inputs = [case_graph(case, Content.GRAPH_G), *references]
    elif entry.content is Content.ASSESSMENT:
        read = (Content.GRAPH_G, Content.LINKING, Content.TRUST)
        inputs = [each.iri for each in own if each.content in read]
    elif entry.content is Content.INSTANTIATION:
        schemas, settings = _scope(draft, case)
        inputs = [case_graph(case, Content.GRAPH_G), TYPES, *schemas]
    elif entry.content is Content.INFERRED and (inference := read_inference(draft, case)):
        inputs = list(filter(draft.entry, (case_graph(case, Content.INSTANTIATION), HABITS)))
        settings = (f"top={max(sum(each.leaf for each in inference.predictions), DEFAULT_TOP)}",)
    return replace(entry, inputs=tuple(sorted(inputs)), settings=settings)


def _scope(draft: Draft, case: str) -> tuple[list[Iri], tuple[str, ...]]:
    """The candidates' graphs, and the settings under which the case is matched again."""
    found = read_instantiation(draft, case)
    assert found
    if any(each.full_name.startswith(f"{BUILTIN}/") for each in found.candidates):
        load_builtin_schemas(draft)
    schemas = [graph_of(each.schema) for each in found.candidates]
    if not found.chosen:
        return schemas, ()
    if not draft.entry(graph := graph_of(found.chosen.schema)):
        missing = f'the case "{case}" follows {found.chosen.full_name}, which this store lacks'
        warn(f"{missing}; load that library before the case is matched or corrected")
    is_corrected = read_corrections(draft, case).of(Verdict.PIN, Matter.SCHEMA)
    return schemas, (f"among={graph}", "forced=") if found.pinned and not is_corrected else ()
