"""Reads a reference graph: Wikidata or GeoNames as RDF, or any RDF that labels things.

The file is streamed, and only what linking uses is kept: names, classes, containers and ties.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from pyoxigraph import Literal, NamedNode, Quad

from kairos_kg.formats.files import read_bytes
from kairos_kg.formats.owl import OWL_SUFFIXES, owl_quads
from kairos_kg.formats.rdf import SYNTAXES, read_quads
from kairos_kg.model.errors import InputError
from kairos_kg.model.identities import Nature
from kairos_kg.model.names import mint
from kairos_kg.model.references import ReferenceEntry, geonames_iri, nature_of
from kairos_kg.model.vocabulary import PREFIXES, Iri

MAX_ENTRIES = 300_000
_SAMPLE = 50_000
_LONGEST_NAME = 200
_LANGUAGES = ("en", "mul", "", "es", "uk", "ru")
_GEONAMES = re.compile(r"https?://(?:sws|www)\.geonames\.org/(\d+)(?:/.*)?")
_WIKIDATA = re.compile(r"https?://www\.wikidata\.org/(?:entity|wiki)/(Q\d+)")
# Properties are known by their last word, since teams' own vocabularies borrow these.
_MEANINGS = {
    word: meaning
    for meaning, words in {
        "name": "prefLabel label name",
        "other name": "altLabel hiddenLabel alternateName officialName shortName P1448 P1813",
        "class": "type P31",
        "feature": "featureCode featureClass",
        "container": "P131 P17 P30 parentFeature parentCountry parentADM1 parentADM2 locatedIn "
        "containedInPlace within sfWithin country",
        "same": "sameAs exactMatch P1566",
        "population": "population P1082",
        "links": "sitelinks",
        "latitude": "lat latitude",
        "longitude": "long longitude",
        "point": "P625 asWKT",
        "vocabulary": "subClassOf subPropertyOf domain range",
        "unused": "about isDefinedBy seeAlso inScheme P279 P21 P106 P1412 P1343 P910 P421",
    }.items()
    for word in words.split()
}
_VOCABULARY = re.compile(r"(?:Class|Property|Ontology|Datatype|Shape|ConceptScheme|Article)$")
_FEATURES = {"A.PCL": "country", "A.ADM1": "province", "P": "town", "L.CONT": "continent"}
_MOST_RELATED = 50


@dataclass(slots=True)
class _Subject:
    names: set[tuple[bool, int, str]] = field(default_factory=set)
    facts: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    @property
    def is_vocabulary(self) -> bool:
        classes = self.facts.get("class", ())
        return "vocabulary" in self.facts or any(map(_VOCABULARY.search, classes))

    def number(self, meaning: str) -> float | None:
        """The greatest, since Wikidata lists a population for each census."""
        written = self.facts.get(meaning, ())
        numbers = (float(each) for each in written if re.fullmatch(r"[+-]?\d{1,12}(\.\d+)?", each))
        return max(numbers, default=None)


@dataclass(frozen=True)
class Sample:
    """What the start of an RDF file describes."""

    things: int
    classes: int
    is_whole: bool


def sample_of(path: Path) -> Sample:
    quads = list(islice(_quads(path), _SAMPLE))
    subjects = _subjects(iter(quads), path)
    classes = sum(
        "wikidata.org/" not in iri
        and any(kind.endswith("#Class") for kind in each.facts.get("class", ()))
        for iri, each in subjects.items()
    )
    return Sample(len(_things(subjects)), classes, len(quads) < _SAMPLE)


def read_reference(path: Path, base: Iri) -> list[ReferenceEntry]:
    """The named things of a file, as entries whose own IRIs are below `base`."""
    subjects = _subjects(_quads(path), path)
    things = _things(subjects)
    return [_entry(base, iri, subjects, things) for iri in sorted(things)]


def _quads(path: Path) -> Iterator[Quad]:
    suffix = path.suffix.lower()
    if suffix in OWL_SUFFIXES and suffix not in SYNTAXES:
        return iter(owl_quads(read_bytes(path), path))
    return read_quads(path)


def _usual(iri: str) -> Iri:
    """GeoNames and Wikidata are each written with http and with https."""
    if found := _GEONAMES.fullmatch(iri):
        return geonames_iri(found[1])
    return Iri(PREFIXES["wd"] + found[1] if (found := _WIKIDATA.fullmatch(iri)) else iri)


def _subjects(quads: Iterator[Quad], path: Path) -> dict[Iri, _Subject]:
    subjects: dict[Iri, _Subject] = defaultdict(_Subject)
    named = 0
    for subject, predicate, value, _ in quads:
        # Wikidata's statement nodes repeat its direct claims, and add deprecated ones.
        if not isinstance(subject, NamedNode) or _is_reified(predicate.value):
            continue
        meaning = _MEANINGS.get(re.split("[#/:]", predicate.value)[-1], "related")
        if isinstance(value, NamedNode) and meaning != "unused":
            subjects[_usual(subject.value)].facts[meaning].append(_usual(value.value))
        elif not isinstance(value, Literal) or meaning in ("related", "unused"):
            continue
        elif meaning not in ("name", "other name"):
            subjects[_usual(subject.value)].facts[meaning].append(value.value.strip())
        elif name := _name(value, meaning):
            names = subjects[_usual(subject.value)].names
            named += not names
            names.add(name)
            if named > MAX_ENTRIES:
                cause = f"names more than the limit of {MAX_ENTRIES:,} things"
                raise InputError(path, f"{cause}; keep the part that you need, or split it")
    return subjects


def _is_reified(predicate: str) -> bool:
    return "wikidata.org/prop/" in predicate and "/prop/direct/" not in predicate


def _name(value: Literal, meaning: str) -> tuple[bool, int, str] | None:
    """Sorted, the best name comes first. Of a label in another language, only ours are read."""
    language, text = (value.language or "").partition("-")[0], " ".join(value.value.split())
    if language not in _LANGUAGES or not 0 < len(text) <= _LONGEST_NAME:
        return None
    return meaning != "name", _LANGUAGES.index(language), text


def _things(subjects: dict[Iri, _Subject]) -> set[Iri]:
    classes = {kind for each in subjects.values() for kind in each.facts.get("class", ())}
    return {
        iri for iri, each in subjects.items() if each.names and not each.is_vocabulary
    } - classes


def _entry(base: Iri, iri: Iri, subjects: dict[Iri, _Subject], things: set[Iri]) -> ReferenceEntry:
    own = subjects[iri]
    name, *others = dict.fromkeys(text for *_, text in sorted(own.names))
    nature = _nature(own, subjects)
    if nature is Nature.PERSON and len(words := name.split()) > 2:
        others = list({*others, f"{words[0]} {words[-1]}"})  # news leaves out middle names
    containers, related = (
        {Iri(each) for each in own.facts[meaning] if each in things or _GEONAMES.fullmatch(each)}
        - {iri}
        for meaning in ("container", "related")
    )
    same = (geonames_iri(each) if each.isdecimal() else Iri(each) for each in own.facts["same"])
    latitude, longitude = _position(own)
    return ReferenceEntry(
        iri=mint(base, iri),
        referent=iri,
        name=name,
        other_names=tuple(sorted(others)),
        nature=nature,
        same_as=tuple(sorted({each for each in same if _is_address(each)} - {iri})),
        # A company has a country too, and is not a place in it.
        containers=tuple(sorted(containers)) if nature.is_place else (),
        related=tuple(sorted(related if nature.is_place else related | containers))[:_MOST_RELATED],
        latitude=latitude,
        longitude=longitude,
        prominence=_prominence(own),
    )


def _is_address(text: str) -> bool:
    return re.fullmatch(r"(?:https?://[a-zA-Z0-9.-]+/|urn:)[\w.~/:(),-]*", text) is not None


def _nature(own: _Subject, subjects: dict[Iri, _Subject]) -> Nature:
    classes = own.facts["class"]
    above = [
        each
        for kind in map(Iri, classes)
        if kind in subjects
        for each in (*subjects[kind].facts["vocabulary"], *(n for *_, n in subjects[kind].names))
    ]
    codes = [code.rpartition("#")[2] for code in own.facts["feature"]]
    features = [word for start, word in _FEATURES.items() for c in codes if c.startswith(start)]
    nature = nature_of([*features, *classes, *above])
    is_mapped = own.facts["point"] or own.facts["latitude"] or own.facts["population"]
    is_placed = own.facts["container"] and not classes
    return Nature.PLACE if nature is Nature.OTHER and (is_mapped or is_placed) else nature


def _position(own: _Subject) -> tuple[float | None, float | None]:
    for point in sorted(own.facts["point"]):
        if found := re.fullmatch(
            r"(?i)point ?\((-?\d{1,3}(?:\.\d+)?) (-?\d\d?(?:\.\d+)?)\)", point
        ):
            return float(found[2]), float(found[1])
    return own.number("latitude"), own.number("longitude")


def _prominence(own: _Subject) -> float:
    """By inhabitants, on the gazetteer's scale, or by the Wikipedias that have an article."""
    people, links = (max(own.number(each) or 0, 1) for each in ("population", "links"))
    return round(max(1.5 * (math.log10(people) - 4), 2 * math.log10(links), 0), 2)
