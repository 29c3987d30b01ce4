"""Linking against GUM's Wikipedia links, from raw text, with each document as a case.

What is counted is a gold entity that has a proper name, judged at its first such mention. It is
linked rightly if the entity of ours that holds that word has the expected referent.
"""

import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import quote, unquote

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from benchmarks.extraction.scoring import Tally, as_document, share
from kairos_extractors.text import TextExtractor
from kairos_kg.fusion.entities import fuse_entities
from kairos_kg.fusion.relations import entity_relations
from kairos_kg.fusion.sources import Source
from kairos_kg.intake.references import load_references
from kairos_kg.linking.atlas import Atlas, open_atlas
from kairos_kg.linking.linker import link
from kairos_kg.model.evidence import Evidence
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.graph import GraphG
from kairos_kg.model.identities import Nature
from kairos_kg.model.names import case_iri, document_iri
from kairos_kg.model.spelling import plain
from kairos_kg.model.vocabulary import RDF, RDFS, SKOS, Iri
from kairos_kg.pipeline.transactions import drafting
from kairos_kg.store.embedded import EmbeddedStore
from training.corpora.annotated import Annotated, Split, corpus_folder
from training.corpora.gum import read_gum

_GENRES = ("GUM_news", "GUM_voyage", "GUM_bio", "GUM_interview", "GUM_speech")
_TITLE = re.compile(r"\((\d+)-(?:[^-()|\s]*-){6}([^()|\s]+)")
_QUALIFIED = re.compile(r"(.+?)(?:, (.+)| \((.+)\))?")
_WIKIPEDIA = "https://en.wikipedia.org/wiki/"
_SCHEMA = "http://schema.org/"


@dataclass(frozen=True)
class _Gold:
    """`title` is empty for an entity with no article. `at` is an offset in its first name."""

    title: str
    kind: str
    at: int
    written: str


def whole_graph(case: str, evidence: Mapping[Iri, Evidence]) -> GraphG:
    """With every entity, and not only those that take part in an event."""
    sources = [Source(iri, own) for iri, own in evidence.items()]
    of_chain = fuse_entities(case_iri(case), sources, []).of_chain
    entities = {each.iri: each for each in of_chain.values()}
    _, relations = entity_relations(case_iri(case), sources, of_chain, entities)
    return GraphG(iri=case_iri(case), entities=tuple(entities.values()), relations=relations)


def articles(splits: Sequence[Split]) -> list[Annotated]:
    return [each for split in splits for each in read_gum(split) if each.name.startswith(_GENRES)]


@cache
def extracted(train: bool) -> list[tuple[Annotated, Evidence]]:
    extractor, documents = TextExtractor(), articles(["train"] if train else ["tune", "test"])
    return [(each, extractor.extract(as_document(each))) for each in documents]


def _gold(document: Annotated) -> list[_Gold]:
    text = (corpus_folder("gum") / "dep" / f"{document.name}.conllu").read_text("utf-8")
    titles = {number: unquote(title).replace("_", " ") for number, title in _TITLE.findall(text)}
    first: dict[str, _Gold] = {}
    for each in document.entities:
        if document.tags["pos"][each.head] == "PROPN" and each.kind != "time":
            title, at = titles.get(each.instance, ""), document.offsets[each.head][0]
            written = " ".join(document.words[word] for word in each.words)
            first.setdefault(title or each.instance, _Gold(title, each.kind, at, written))
    return list(first.values())


def _linked(
    document: Annotated, evidence: Evidence, atlas: Atlas
) -> dict[_Gold, tuple[Iri | None, str]]:
    """For each gold entity, our referent and our name."""
    iri = document_iri("gum", document.name)
    graph = whole_graph("gum", {iri: evidence})
    identities = link(graph, {iri: evidence}, atlas)
    entity_of = {source: each for each in graph.entities for source in each.sources}

    def referent(gold: _Gold) -> tuple[Iri | None, str]:
        holders = [each for each in evidence.entities if each.head.start <= gold.at < each.head.end]
        mention = min(holders, key=lambda each: each.head.end - each.head.start, default=None)
        entity = entity_of.get(mention.iri_in(iri)) if mention else None
        identity = identities.of(entity.iri) if entity else None
        found = identity.referent if identity and identity.reference else None
        return found, entity.name if entity else ""

    return {gold: referent(gold) for gold in _gold(document)}


def _most_prominent(name: str, atlas: Atlas, fits: Callable[[Iri], bool]) -> Iri | None:
    exact = (
        atlas.known(iri) for iri, alike in atlas.named(name).items() if alike == 1 and fits(iri)
    )
    best = max(
        filter(None, exact),
        key=lambda each: (plain(name) in plain(each.entry.name), each.entry.prominence),
        default=None,
    )
    return best.entry.referent if best else None


def _in_gazetteer(gold: _Gold, atlas: Atlas) -> Iri | None:
    """The place that a title names: of those that its qualifier allows, the most prominent."""
    if not gold.title or gold.kind not in ("place", "organization"):
        return None
    name, after, bracketed = _QUALIFIED.fullmatch(gold.title).groups()  # type: ignore[union-attr]
    qualifier = (after or bracketed or "").rpartition(", ")[2]
    around = atlas.named(qualifier) if qualifier else {}
    kinds = {"state": Nature.REGION, "province": Nature.REGION, "country": Nature.COUNTRY}
    nature = kinds.get(qualifier.rpartition(" ")[2].lower())
    if bracketed and not (around or nature or bracketed == "city"):
        return None

    def fits(iri: Iri) -> bool:
        known, above = atlas.known(iri), set(atlas.containers(iri))
        placed = [{outer, *atlas.containers(outer)} for outer in around]
        # A town whose province is not known fits any province of its country.
        is_inside = not around or not above.isdisjoint(around) or any(above <= p for p in placed)
        return bool(known and nature in (None, known.entry.nature)) and is_inside

    return _most_prominent(name, atlas, fits)


def _scores(train: bool, atlas: Atlas, expect: Callable[[_Gold], Iri | None]) -> Iterator[str]:
    ours, baseline, outcomes = Tally(), Tally(), []

    def label(iri: Iri | None) -> str:
        known = (atlas.known(each) for each in ((iri, *atlas.containers(iri)[:1]) if iri else ()))
        return ", ".join(each.entry.name for each in known if each) or "NIL"

    for document, evidence in extracted(train):
        for gold, (found, name) in _linked(document, evidence, atlas).items():
            wanted = expect(gold)
            guess = _most_prominent(name, atlas, lambda _: True)
            for tally, own in ((ours, found), (baseline, guess)):
                tally.add({own} - {None}, {wanted} - {None})
            outcomes.append((gold, wanted, found))
            if found != wanted:
                yield f" {gold.written[:40]} [{gold.title}] as {name}:"
                yield f"   {label(found)}, not {label(wanted)}"
    titled = [(gold, wanted) for gold, wanted, _ in outcomes if gold.title]
    yield f"{len(extracted(train))} documents, {len(outcomes)} named entities"
    yield f"gold links within reach: {share(bool(wanted) for _, wanted in titled)}"
    yield f"those of places: {share(bool(w) for gold, w in titled if gold.kind == 'place')}"
    yield f"links: {ours}"
    yield f"baseline, the most prominent entry of exactly our entity's name: {baseline}"
    yield f"right, NIL included: {share(wanted == found for _, wanted, found in outcomes)}"
    yield f"rightly NIL: {share(not found for _, wanted, found in outcomes if not wanted)}"


def places(train: bool) -> Iterator[str]:
    """With the built-in gazetteer alone."""
    with (
        tempfile.TemporaryDirectory() as folder,
        drafting(EmbeddedStore(Path(folder, "store"))) as draft,
        open_atlas(draft) as atlas,
    ):
        yield from _scores(train, atlas, lambda gold: _in_gazetteer(gold, atlas))


def reference(train: bool) -> Iterator[str]:
    """With a graph of the titles of all of GUM, less a fifth, beside the gazetteer."""
    splits: list[Split] = ["train", "tune", "test"]
    golds = [gold for split in splits for each in read_gum(split) for gold in _gold(each)]
    kinds: dict[str, Counter[str]] = {}
    for gold in golds:
        if gold.title and int(fingerprint(gold.title), 16) % 5:
            kinds.setdefault(gold.title, Counter())[gold.kind] += 1
    with (
        tempfile.TemporaryDirectory() as folder,
        drafting(EmbeddedStore(Path(folder, "store"))) as draft,
    ):
        triples = (t for title, own in kinds.items() for t in _described(title, own))
        serialize(triples, path := Path(folder, "gum.nt"), RdfFormat.N_TRIPLES)
        load_references(draft, [path])
        with open_atlas(draft) as atlas:

            def expect(gold: _Gold) -> Iri | None:
                return _article(gold.title) if gold.title in kinds else _in_gazetteer(gold, atlas)

            yield f"{len(kinds)} entries"
            yield from _scores(train, atlas, expect)


def _article(title: str) -> Iri:
    return Iri(_WIKIPEDIA + quote(title.replace(" ", "_")))


def _described(title: str, kinds: Counter[str]) -> Iterator[Triple]:
    """Only what a title itself tells, and a kind: no alias comes from the mentions."""
    node = NamedNode(_article(title))
    name, after, _ = _QUALIFIED.fullmatch(title).groups()  # type: ignore[union-attr]
    kind = "place" if "place" in kinds else kinds.most_common(1)[0][0]
    yield Triple(node, RDFS.label, Literal(name if kind == "place" or not after else title))
    yield Triple(node, SKOS.altLabel, Literal(title))
    yield Triple(node, RDF.type, NamedNode(_SCHEMA + kind.title()))
    if after and kind == "place":
        yield Triple(node, NamedNode(f"{_SCHEMA}containedInPlace"), NamedNode(_article(after)))
