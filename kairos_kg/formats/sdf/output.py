"""Writes a case as SDF 2.3 TA2 output."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kairos_kg.formats.sdf.occurrences import Occurrence, arrange
from kairos_kg.formats.sdf.provenance import provenance_record
from kairos_kg.formats.sdf.record import Json
from kairos_kg.formats.sdf.times import BOUND_KEYS
from kairos_kg.model.citations import Citation, Citing, nearest
from kairos_kg.model.errors import KairosError
from kairos_kg.model.graph import Argument, Entity, Event, GraphG
from kairos_kg.model.inference import Inference
from kairos_kg.model.instantiation import Instantiation
from kairos_kg.model.names import document_of, last_name
from kairos_kg.model.parts import BEFORE, Modality, Relation, TimeBounds, Typed, Typing
from kairos_kg.model.vocabulary import PREFIXES, Iri

CONTEXT = [
    "https://kairos-sdf.s3.amazonaws.com/context/kairos-v2.3.jsonld",
    {"kg": "urn:kairos:sdf-output:"},
]
NULL = "kairos:NULL"
_WD = PREFIXES["wd"]
# SDF insists on a qnode. These are the roots of Wikidata's hierarchies, so they claim nothing.
_ANY_EVENT = Typing(Iri(_WD + "Q1190554"), "occurrence")
_ANY_ENTITY = Typing(Iri(_WD + "Q35120"), "entity")
_ANY_RELATION = Typing(Iri(_WD + "Q930933"), "relation")


def ta2_output(
    graph: GraphG,
    instantiation: Instantiation,
    inference: Inference,
    version: str,
    citing: Citing | None = None,
) -> Json:
    """Seen and predicted steps, and the events that no step explains.

    A case with documents is Task 1, and its provenance points into them. One that is made only of
    graph files is Task 2, and points into graph G.
    """
    chosen = instantiation.chosen
    sources = (source for event in graph.events for source in event.sources)
    citing = citing if any(source != document_of(source) for source in sources) else None
    writer = _Writer(graph, instantiation, arrange(graph, instantiation, inference), citing)
    instance = {
        "@id": writer.number("Instances"),
        "name": instantiation.name or graph.name,
        "ta1ref": _ta1ref("SC", instantiation.steps[0].id) if chosen else "none",
        "confidence": instantiation.confidence,
        "events": list(writer.events()),
        "entities": list(writer.entities()),
        "relations": list(writer.relations()),
    }
    return {
        "@context": CONTEXT,
        "@id": f"kg:Submissions/TA2/{_tail(graph.name)}",
        "sdfVersion": "2.3",
        "version": f"{chosen.full_name if chosen else 'no schema'} / kairos-kg {version}",
        "ta2": True,
        "task2": not citing,
        "ceID": graph.id or graph.name,
        "instances": [instance],
    } | ({"provenanceData": list(writer.cited.values())} if citing else {})


def _tail(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9.]+", "-", name).strip("-")[:60]


def _ta1ref(kind: str, identifier: str) -> str:
    """SDF reads only the first seven characters, so the whole original id can follow them."""
    number = re.search(r"/(\d{5})(?!\d)", identifier)
    return f"{kind}{number[1] if number else '00000'}/{identifier}"


def _types(thing: Typed, prefix: str, default: Typing | None) -> Json:
    typings = [each for each in thing.typings if each.qnode and each.qnode.startswith(_WD)]
    if not (typings := typings or ([default] if default else [])):
        return {}
    numbers = [str(each.qnode).removeprefix(_WD) for each in typings]
    columns = {
        "node": [f"{'wdt' if number[0] == 'P' else 'wd'}:{number}" for number in numbers],
        "label": [each.name or number for each, number in zip(typings, numbers, strict=True)],
        "description": [each.description for each in typings],
    }
    return {prefix + key: each[0] if len(each) == 1 else each for key, each in columns.items()}


def _temporal(time: TimeBounds) -> Json:
    bounds = {key: getattr(time, name) for name, key in BOUND_KEYS.items()}
    written = {key: bound.isoformat() for key, bound in bounds.items() if bound}
    return written | ({"duration": time.duration} if time.duration else {})


def _likeliest(occurrence: Occurrence) -> float | None:
    """A step that only holds others is as sure as the surest of them."""
    if occurrence.confidence is not None or occurrence.event:
        return occurrence.confidence
    below = (1.0 if (c := _likeliest(each)) is None else c for each in occurrence.children)
    return max(below, default=0.0)


def _original(thing: Event | Entity) -> Json:
    description = thing.orig_description if isinstance(thing, Event) else ""
    return _present({"origName": thing.orig_name or None, "origDescription": description or None})


def _numbered(kind: str, number: int, name: str) -> str:
    if number > 99_999:
        raise KairosError("the case is too large for SDF, whose ids have five digits")
    return f"kg:{kind}/{number:05}/{_tail(name)}"


def _present(record: Json) -> Json:
    return {key: value for key, value in record.items() if value not in (None, [], {})}


@dataclass
class _Writer:
    graph: GraphG
    instantiation: Instantiation
    occurrences: Sequence[Occurrence]
    citing: Citing | None
    _issued: int = 0

    def __post_init__(self) -> None:
        self.ids = {each: self.number("Events", each.name) for each in self.occurrences}
        self.variables = {
            v.iri: self.number("Entities", v.name) for v in self.instantiation.variables
        }
        self.variables |= {each.step.iri: self.ids[each] for each in self.occurrences if each.step}
        self.real = {e.iri: self.number("Entities", e.name) for e in self.graph.entities}
        self.real |= {each.event.iri: self.ids[each] for each in self.occurrences if each.event}
        self.things: dict[Iri, Event | Entity] = {
            t.iri: t for each in (self.graph.events, self.graph.entities) for t in each
        }
        self.cited: dict[Citation, Json] = {}
        self._citations: dict[Iri, list[Citation]] = {}

    def number(self, kind: str, name: str = "") -> str:
        self._issued += 1
        return _numbered(kind, self._issued, name)

    def events(self) -> Iterator[Json]:
        for each in self.occurrences:
            step, event, prediction = each.step, each.event, each.prediction
            record: Json = {
                "@id": self.ids[each],
                "ta1ref": _ta1ref("EV", step.id) if step else "none",
                "name": each.name,
                "description": (event and event.description)
                or (step and step.description)
                or each.name,
                "parent": self.ids[each.parent] if each.parent else NULL,
                "isTopLevel": True if step and each is self.occurrences[0] else None,
                "children_gate": each.gate,
                "subgroup_events": [self.ids[child] for child in each.children],
                "outlinks": [self.ids[after] for after in each.before],
                "repeatable": True if step and step.repeatable else None,
                "confidence": self._sure(_likeliest(each) if self.citing else each.confidence),
            }
            if step:
                record |= _types(step, "wd_", None if each.children else _ANY_EVENT)
            if event:
                record |= _types(event, "ta2wd_", _ANY_EVENT)
                record |= _original(event) | {
                    "provenance": self._provenance(event.iri),
                    "temporal": self._time(event.time, event.confidence),
                }
                record["modality"] = list(event.modality)
            elif prediction:
                grounds = [self.real[iri] for iri in prediction.grounds if iri in self.real]
                record["predictionProvenance"] = grounds or [self.ids[each.parent or each]]
                record |= {
                    "temporal": self._time(prediction.time, prediction.confidence),
                    "comment": list(prediction.because),
                }
                record["modality"] = list(step.modality) if step else []
            participants = list(self._participants(each))
            yield _present(record) | (
                {"participants": participants} if participants or not each.children else {}
            )

    def _sure(self, confidence: float | None) -> float | None:
        """Task 1 insists on a confidence, and what has none counts as certain."""
        return 1.0 if confidence is None and self.citing else confidence

    def _time(self, time: TimeBounds, confidence: float | None) -> Json:
        written = _temporal(time)
        return written | ({"confidence": self._sure(confidence)} if written and self.citing else {})

    def _provenance(self, iri: Iri, beside: Iri | None = None) -> str | list[str]:
        """All of a thing's mentions, or only the one that is `beside` another thing's."""
        if not self.citing:
            return self._pointer(iri)
        found = self._mentions(iri)
        if beside:
            found = nearest(self._mentions(beside), found)[-1:]
        for each in (each for each in found if each not in self.cited):
            identifier = _numbered("Provenance", len(self.cited) + 1, self.things[iri].id)
            self.cited[each] = provenance_record(each, identifier)
        identifiers: list[str] = [self.cited[each]["provenanceID"] for each in found]
        return identifiers[0] if len(identifiers) == 1 else identifiers

    def _mentions(self, iri: Iri) -> list[Citation]:
        """What a graph file tells of with no place is cited as that file."""
        if self.citing and iri not in self._citations:
            thing = self.things[iri]
            file = last_name(thing.sources[0]) if thing.sources else self.graph.name
            whole = Citation(file, media_type="application/ld+json", part=thing.id)
            self._citations[iri] = self.citing.of(thing) or [whole]
        return self._citations[iri]

    def _pointer(self, iri: Iri) -> str:
        thing = self.things.get(iri)
        return re.sub(r'[\s%\\"^\[\]{}|<>`]', "-", (thing and thing.id) or iri)

    def _participants(self, occurrence: Occurrence) -> Iterator[Json]:
        by_role, extra = occurrence.arguments()
        event = occurrence.event.iri if occurrence.event else None
        written = set()
        for role in occurrence.step.roles if occurrence.step else ():
            entity = self.variables.get(role.variable or Iri(""), NULL)
            arguments = by_role.get(role.iri, ())
            if (arguments or entity != NULL) and (role.name, entity) not in written:
                written.add((role.name, entity))
                yield self._participant(role.name, entity, arguments, event)
        for name, arguments in extra.items():
            yield self._participant(name, NULL, arguments, event)

    def _participant(
        self, role: str, entity: str, arguments: Sequence[Argument], event: Iri | None
    ) -> Json:
        head = {"@id": self.number("Participants"), "roleName": role or "unknown", "entity": entity}
        values = [
            _present(
                {
                    "@id": self.number("Values"),
                    "ta2entity": self.real[argument.filler],
                    "provenance": self._provenance(argument.filler, event or argument.filler),
                    "confidence": self._sure(argument.confidence),
                    "modality": [m for m in argument.modality if m is not Modality.IRREALIS],
                }
            )
            for argument in arguments
            if argument.filler in self.real
        ]
        return _present(head | {"values": values})

    def entities(self) -> Iterator[Json]:
        for variable in self.instantiation.variables:
            head = {"@id": self.variables[variable.iri], "name": variable.name or "entity"}
            yield head | _types(variable, "wd_", _ANY_ENTITY)
        for entity in self.graph.entities:
            head = {"@id": self.real[entity.iri], "name": entity.name or "entity"}
            yield _present(head | {"aka": list(entity.aliases)} | _original(entity)) | _types(
                entity, "ta2wd_", _ANY_ENTITY
            )

    def relations(self) -> Iterator[Json]:
        for relation in self.graph.relations:
            if relation.subject in self.real and BEFORE not in relation.qnodes:
                for other in filter(self.real.__contains__, relation.objects):
                    yield self._relation(relation, relation.subject, other)

    def _relation(self, relation: Relation, subject: Iri, other: Iri) -> Json:
        ends = self._provenance(subject, other), self._provenance(other, subject)
        stated = ends[0] if self.citing else self._pointer(Iri(relation.id) or relation.iri)
        record = {
            "@id": self.number("Relations"),
            "ta1ref": "none",
            "name": relation.name or None,
            "relationSubject": self.real[subject],
            "relationObject": self.real[other],
            "relationSubject_prov": ends[0],
            "relationObject_prov": ends[1],
            "relationProvenance": stated,
            "confidence": self._sure(relation.confidence),
            "modality": [m for m in relation.modality if m in (Modality.NEGATED, Modality.HEDGED)],
        }
        single = replace(relation, typings=relation.typings[:1])
        return _present(record) | _types(single, "wd_", _ANY_RELATION)
