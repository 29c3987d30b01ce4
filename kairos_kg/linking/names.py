"""What a case gives linking to go on: its names, of what kind each is, and in which documents."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from kairos_kg.model.evidence import Evidence, Form
from kairos_kg.model.graph import Entity, GraphG
from kairos_kg.model.identities import Nature
from kairos_kg.model.names import document_of, type_iri
from kairos_kg.model.parts import Typing
from kairos_kg.model.references import nature_of
from kairos_kg.model.spelling import plain, same_name
from kairos_kg.model.vocabulary import Iri

_SMALL_WORD = re.compile("of|the|and|for|on|upon|in|del?|l[ae]|d[ao]|[ae]l|bin|v[ao]n")
_CAPITALISED = re.compile(r"\b(?:(?:North|South|Sri|Costa|New|Puerto|Sierra) )?[A-Z][a-z]{3,}")
_PROVINCE = re.compile(r"(?:[A-Z][\w'’-]+ ){1,3}(?:region|province|oblast|state)")
_TIME = type_iri("Q11471")
_MOST_SPELLINGS = 8


@dataclass(frozen=True, eq=False)
class Named:
    """An entity of graph G, or with no `entity`, a name that only helps to place the others.

    `nature` is None if nothing tells it. `stated` is the Wikidata item that a graph file gives.
    """

    entity: Iri | None
    spellings: tuple[str, ...]
    nature: Nature | None
    documents: tuple[Iri, ...]
    stated: Iri | None = None


def names_in(graph: GraphG, evidence: Mapping[Iri, Evidence]) -> list[Named]:
    """`evidence` is that of the documents that were fused, by their IRIs."""
    mentions = {
        mention.iri_in(document): (document, mention)
        for document, own in evidence.items()
        for mention in own.entities
        if mention.form is Form.NAME
    }
    found = []
    for entity in graph.entities:
        if any(typing.qnode == _TIME for typing in entity.typings[:1]):
            continue  # "Tuesday" has a capital, and would join any two cases
        documents = tuple(sorted(set(map(document_of, entity.sources))))
        if _PROVINCE.fullmatch(entity.name):  # a name, though its head is a common noun
            found.append(Named(entity.iri, (entity.name,), Nature.PLACE, documents))
        elif any(source in mentions for source in entity.sources):
            spellings = _spellings(entity)
            found.append(Named(entity.iri, spellings, _coarse(entity.typings), documents))
        elif evidence.keys().isdisjoint(documents) and (own := _from_file(entity, documents)):
            found.append(own)
    used = {source for entity in graph.entities for source in entity.sources}
    others: dict[tuple[str, Nature], dict[Iri, None]] = defaultdict(dict)
    for iri, (document, mention) in mentions.items():
        if iri not in used and (nature := _coarse(mention.typings)):
            others[evidence[document].english(mention.head), nature][document] = None
    return found + [Named(None, (name,), kind, tuple(d)) for (name, kind), d in others.items()]


def capitalised_words(graph: GraphG, evidence: Mapping[Iri, Evidence]) -> dict[Iri, list[str]]:
    """For each document, the words that may be demonyms, in the singular."""
    texts = {
        iri: [own.document.text, *(gloss.english.title() for gloss in own.glosses)]
        for iri, own in evidence.items()
    }
    told = [(event.sources, event.description) for event in graph.events]
    for sources, text in (*told, *((entity.sources, entity.name) for entity in graph.entities)):
        for document in set(map(document_of, sources)) - evidence.keys():
            texts.setdefault(document, []).append(text)
    return {iri: sorted(set(_singulars("\n".join(own)))) for iri, own in texts.items()}


def _singulars(text: str) -> Iterator[str]:
    for word in _CAPITALISED.findall(text):
        yield word if word.endswith("ss") else word.removesuffix("s")


def _spellings(entity: Entity) -> tuple[str, ...]:
    """Coreference puts wrong names among the aliases, so only forms of the name itself count."""
    name = plain(entity.name)

    def is_form(alias: str) -> bool:
        words = plain(alias).split()
        initials = "".join(word[0] for word in words if not _SMALL_WORD.fullmatch(word))
        return {*name.split()} <= {*words} or initials == name or same_name(alias, entity.name)

    forms = (entity.name, entity.orig_name, *filter(is_form, entity.aliases))
    written = dict.fromkeys(filter(plain, forms))
    return tuple(written)[:_MOST_SPELLINGS]


def _coarse(typings: tuple[Typing, ...]) -> Nature | None:
    """The extractor's typings go from coarse to fine, and it is sure only of the first."""
    return nature_of([typings[0].qnode or typings[0].name]) if typings else None


def _from_file(entity: Entity, documents: tuple[Iri, ...]) -> Named | None:
    """A graph file marks no names, and gives a named thing its own Wikidata item as a type."""
    words = re.findall(r"[^\W\d_][\w'’.]*", entity.name)
    if not words or not all(word[0].isupper() or _SMALL_WORD.fullmatch(word) for word in words):
        return None
    spellings = _spellings(entity)
    labels = {typing: typing.name.replace("_", " ") for typing in entity.typings}
    for typing, label in labels.items():
        if f"{plain(label)} ".startswith(f"{plain(entity.name)} "):
            if label[0].isupper():
                return Named(entity.iri, (*spellings, label), None, documents, typing.qnode)
            if plain(label) == plain(entity.name):
                return None  # a common noun
    classes = [word for t in labels for word in (t.qnode, t.name, t.written.partition(".")[0])]
    nature = nature_of(filter(None, classes))
    is_unknown = nature is Nature.OTHER and not any(labels.values())
    return Named(entity.iri, spellings, None if is_unknown else nature, documents)
