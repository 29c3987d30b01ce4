"""Reads AIF, with Wikidata or LDC types. A cluster is one thing, with all its members' mentions."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pyoxigraph import BlankNode

from kairos_kg.formats.aif import aif_term
from kairos_kg.formats.aif.claim_reading import read_frames
from kairos_kg.formats.aif.justifications import MEDIA_JUSTIFICATIONS, media_citation
from kairos_kg.formats.rdf import read_quads
from kairos_kg.formats.sdf.times import moment
from kairos_kg.model.deliveries import Delivery, Filling, Place, Thing
from kairos_kg.model.errors import InputError
from kairos_kg.model.evidence import Span
from kairos_kg.model.names import qnode_iri
from kairos_kg.model.parts import Modality, TimeBounds, slot_of
from kairos_kg.model.types import Kind
from kairos_kg.model.vocabulary import PREFIXES, RDF

_KINDS = {"Event": Kind.EVENT, "Entity": Kind.ENTITY, "Relation": Kind.RELATION}
_READ = {
    *_KINDS,
    *("SameAsCluster", "ClusterMembership", "Statement", "TypeStatement", "ArgumentStatement"),
    *("TextJustification", "CompoundJustification", "Confidence", "System"),
    *("LDCTime", "LDCTimeComponent", "Claim"),
    *MEDIA_JUSTIFICATIONS,
}
_PARTS = {"BoundingBox", "Subgraph", "MutualExclusionAlternative", "ClaimComponent"}
_SIDES = {"AFTER": ("earliest",), "BEFORE": ("latest",), "ON": ("earliest", "latest")}
_LDC_NAME = re.compile(r".*Ontology(?:M\d+)?#(.+)")


def read_aif(path: Path) -> Delivery:
    reader = Reader(path)
    things = tuple(map(reader.thing, sorted(reader.members)))
    sources = tuple(sorted({place.source for thing in things for place in thing.places}))
    system = reader.system()
    claims = tuple(read_frames(reader, {thing.id: thing for thing in things}, system))
    return Delivery(path, system, things, sources, unused=+reader.unused, claims=claims)


def _short(iri: str) -> str:
    return aif_term(iri) or iri.removeprefix(PREFIXES["rdf"])


def _ldc_name(written: str) -> str:
    """A term of one of LDC's ontologies without its namespace. Anything else is left alone."""
    return found[1] if (found := _LDC_NAME.fullmatch(written)) else written


class Reader:
    def __init__(self, path: Path) -> None:
        self.path, self.unused = path, Counter[str]()
        self.held = _indexed(path)
        self.instances: dict[str, list[str]] = defaultdict(list)
        for node in self.held:
            for cls in self.all([node], "type"):
                self.instances[_short(cls)].append(node)
                if (term := aif_term(cls)) and term not in _READ and term not in _PARTS:
                    self.unused[term] += 1
        self.kinds = {node: kind for cls, kind in _KINDS.items() for node in self.instances[cls]}
        self.head = self._heads()
        self.members: dict[str, list[str]] = defaultdict(list)
        for node, head in sorted(self.head.items(), key=lambda pair: (pair[0] != pair[1], pair)):
            self.members[head].append(node)
        self.statements: dict[str, list[str]] = defaultdict(list)
        for node in (node for node, held in self.held.items() if "predicate" in held):
            if "dependsOnHypothesis" in self.held[node]:
                self.unused["statement that depends on a hypothesis"] += 1
            elif head := self.head.get(self.one(node, "subject"), ""):
                self.statements[head].append(node)
            else:
                self.unused["statement about no event, entity or relation"] += 1

    def all(self, nodes: Iterable[str], *keys: str) -> list[str]:
        """Node by node, and each node's in sorted order, since a file's own order means nothing."""
        held = [self.held.get(node, {}) for node in nodes]
        return list(dict.fromkeys(v for k in keys for own in held for v in sorted(own.get(k, ()))))

    def one(self, node: str, key: str) -> str:
        return next(iter(self.all([node], key)), "")

    def _heads(self) -> dict[str, str]:
        """Each thing's prototype. One that is in several clusters goes to the likeliest."""
        stated = {n for n in self.kinds if "dependsOnHypothesis" not in self.held[n]}
        self.unused["thing that depends on a hypothesis"] += len(self.kinds) - len(stated)
        clusters = self.instances["SameAsCluster"]
        heads = {node: node for node in self.all(clusters, "prototype") if node in stated}
        memberships = [
            (
                self.one(node, "clusterMember"),
                self.one(self.one(node, "cluster"), "prototype"),
                node,
            )
            for node in self.instances["ClusterMembership"]
        ]
        memberships.sort(key=lambda each: (-self._weight(each[2]), each[:2]))
        for member, prototype, _ in memberships:
            fits = {member, prototype} <= stated and self.kinds[member] is self.kinds[prototype]
            if not fits or heads.setdefault(member, prototype) != prototype:
                self.unused["cluster membership"] += 1
        return {node: heads.get(node, node) for node in stated}

    def system(self) -> str:
        """The one that most of the things name, as host and name. With none, the file's stem."""
        cited = Counter(s for node in sorted(self.held) for s in self.all([node], "system"))
        iri = min(cited, key=lambda system: (-cited[system], system), default=self.path.stem)
        if not (host := urlsplit(iri).hostname):
            return iri
        name = re.split("[#/]", iri.rstrip("#/"))[-1]
        return host if name.lower() == host else f"{host}:{name}"

    def thing(self, head: str) -> Thing:
        members, kind = self.members[head], self.kinds[head]
        claims = sorted(
            self.statements[head], key=lambda c: (-self._weight(c), self.one(c, "object"))
        )
        typings = [c for c in claims if self.one(c, "predicate") == RDF.type.value]
        handles = self.all(members, "handle")
        names = self.all(members, "hasName", "textValue", "numericValue")
        shared = set.intersection(*({*self._modality(m)} for m in members[1:] or members))
        modality = self._modality(head) or tuple(each for each in Modality if each in shared)
        self.unused["attribute of an entity"] += kind is Kind.ENTITY and bool(modality)
        sure = (self._confidence(node) for node in (*members, *typings))
        places = self.places(members) or self.places(typings)
        return Thing(
            id=head,
            kind=kind,
            names=tuple(names if kind is Kind.EVENT else dict.fromkeys(handles + names)),
            description=handles[0] if handles and kind is Kind.EVENT else "",
            types=tuple(dict.fromkeys(self._types(typings))),
            modality=modality,
            confidence=next((each for each in sure if each is not None), None),
            time=self.time(members, "ldcTime"),
            places=places,
            fillings=self._fillings(c for c in claims if c not in typings),
        )

    def _types(self, typings: Iterable[str]) -> Iterator[str]:
        for written in (self.one(each, "object").strip() for each in typings):
            if written and not written.startswith("EMPTY_"):  # LDC's word for "no type"
                yield qnode_iri(written) or _ldc_name(written)

    def _fillings(self, claims: Iterable[str]) -> tuple[Filling, ...]:
        found: dict[tuple[str, str], Filling] = {}
        for claim in claims:
            written, filler = self.one(claim, "predicate"), self.head.get(self.one(claim, "object"))
            role = name.rpartition("_")[2] if (name := _ldc_name(written)) != written else written
            if filler:
                filling = Filling(role, filler, self._confidence(claim), self._modality(claim))
                found.setdefault((role, filler), filling)
            else:
                self.unused["argument whose filler is not described"] += 1
        return tuple(found[key] for key in sorted(found, key=lambda key: (slot_of(key[0]), key)))

    def _modality(self, node: str) -> tuple[Modality, ...]:
        said = {aif_term(each).lower() for each in self.all([node], "attributes")}
        return tuple(modality for modality in Modality if modality in said)

    def _confidence(self, node: str) -> float | None:
        values = []
        for written in self.all(self.all([node], "confidence"), "confidenceValue"):
            try:
                values.append(float(written))
            except ValueError:
                values.append(math.nan)
            if not 0 <= values[-1] <= 1:
                raise InputError(
                    self.path, f"the confidence {written} of <{node}> is not from 0 to 1"
                )
        return max(values, default=None)

    def _weight(self, node: str) -> float:
        return 1.0 if (confidence := self._confidence(node)) is None else confidence

    def places(self, nodes: Iterable[str]) -> tuple[Place, ...]:
        direct, places = self.all(nodes, "justifiedBy", "informativeJustification"), set()
        for node in (*direct, *self.all(direct, "containedJustification")):
            kinds = set(map(aif_term, self.all([node], "type")))
            if media := kinds & MEDIA_JUSTIFICATIONS:
                try:
                    cited = media_citation(node, min(media), self.one)
                    places.add(Place(cited.document, Span(0, 0), cited.fragment))
                except ValueError:
                    self.unused["media justification with no source or a bad place"] += 1
            elif "TextJustification" in kinds:
                source = self.one(node, "source") or self.one(node, "sourceDocument")
                start, last = (
                    self.one(node, k).strip() for k in ("startOffset", "endOffsetInclusive")
                )
                if (
                    source
                    and re.fullmatch(r"[0-9]{1,9} [0-9]{1,9}", f"{start} {last}")
                    and int(start) <= int(last)
                ):
                    places.add(Place(source, Span(int(start), int(last) + 1)))
                else:
                    self.unused["text justification with no source or bad offsets"] += 1
        return tuple(sorted(places))

    def time(self, members: Iterable[str], link: str) -> TimeBounds:
        """Where several give one bound, the prototype's stands."""
        bounds: dict[str, Any] = {}
        for edge in ("start", "end"):
            for part in self.all(self.all(members, link), edge):
                for side in _SIDES.get(self.one(part, "timeType").upper(), ()):
                    if bound := self._moment(part, latest=side == "latest"):
                        bounds.setdefault(f"{side}_{edge}", bound)
        return TimeBounds(**bounds)

    def _moment(self, part: str, latest: bool) -> datetime | None:
        year, month, day = (self.one(part, key).strip("-") for key in ("year", "month", "day"))
        if not year.strip("0") or year == "9999" or year.lstrip("0") == "1":  # "unknown", to LDC
            return None
        try:
            return moment(f"{year}-{month or 'xx'}-{day or 'xx'}", latest)
        except ValueError:
            self.unused["unreadable date"] += 1
            return None


def _indexed(path: Path) -> dict[str, dict[str, list[str]]]:
    """By subject and term. A parser names blank nodes at random, so they are numbered instead."""
    held: dict[str, dict[str, list[str]]] = {}
    blanks: dict[BlankNode, str] = {}

    def value(term: Any) -> str:
        if isinstance(term, BlankNode):
            return blanks.setdefault(term, f"_:{path.stem}-{len(blanks):09}")
        return str(getattr(term, "value", term))

    for quad in read_quads(path):
        values = held.setdefault(value(quad.subject), {})
        values.setdefault(_short(quad.predicate.value), []).append(value(quad.object))
    return held
