"""Reads mention lines: JSON Lines with one document's mentions on each. docs/extractors.md."""

import datetime
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from kairos_kg.formats.documents.article import (
    MAX_CHARACTERS,
    MAX_LINES,
    MAX_RECORDS,
    check_lines,
    text_of,
    too_long,
)
from kairos_kg.formats.documents.dates import dateline, parse_date
from kairos_kg.formats.files import parse_json, read_bytes
from kairos_kg.formats.sdf.record import as_list
from kairos_kg.formats.sdf.times import moment
from kairos_kg.model.deliveries import LINK_TYPES, Delivery, Filling, Place, Thing
from kairos_kg.model.errors import InputError
from kairos_kg.model.evidence import Document, LinkKind, Span
from kairos_kg.model.parts import NO_TIME, Modality, TimeBounds
from kairos_kg.model.types import Kind

T = TypeVar("T")
_SIGNS = (r'"events"\s*:\s*[\[{]', r'"(?:system|start)"\s*:', r'\A(?!.*"(?:sdfVersion|@id)"\s*:)')
_KIND_NAMES: dict[type, str] = {str: "text", int: "a whole number", float: "a number"}
_LARGEST_OFFSET = 10**9


def is_mention_lines(path: Path) -> bool:
    """JSON Lines may hold articles or graphs G instead."""
    text = text_of(read_bytes(path), path, keep_bad_bytes=True)
    return all(re.search(sign, text, re.DOTALL) for sign in _SIGNS)


def read_mention_lines(path: Path, default_date: datetime.date | None = None) -> list[Delivery]:
    """One delivery for each line. A line that is wrong refuses the file, and is named."""
    deliveries, text = [], text_of(read_bytes(path), path)
    is_one_list = re.match(r"\s*\[\s*\n", text)
    check_lines(text, MAX_LINES if is_one_list else MAX_RECORDS, path)
    for number, line in enumerate([text] if is_one_list else re.split(r"\r\n?|\n", text), 1):
        if not line.strip() or line.lstrip().startswith("//"):
            continue
        try:
            for value in (each for parsed in parse_json(line, path) for each in as_list(parsed)):
                unused = Counter[str]()
                deliveries.append(_delivery(_Object(value, "a line", unused), path, default_date))
        except InputError as error:
            raise InputError(path, error.cause, number + (error.line or 1) - 1) from error
        except ValueError as error:
            raise InputError(path, str(error), number) from error
    return deliveries


@dataclass
class _Object:
    """A JSON object whose keys are taken one by one, so that those left over can be counted."""

    rest: Any
    what: str
    unused: Counter[str]

    def __post_init__(self) -> None:
        if not isinstance(self.rest, dict):
            raise ValueError(f"{self.what} must be an object in braces")

    def take(self, key: str, kind: type[T]) -> T | None:
        value = self.rest.pop(key, None)
        if isinstance(value, str) and kind is not str:
            value = (
                parse_json(value, "")[0] if re.fullmatch(r"\s*\d[\d.eE+-]*\s*", value) else value
            )
        if type(value) is int and kind is not int and abs(value) < 2**63:
            value = kind(value)  # type: ignore[call-arg]
        if type(value) is float and kind is int and value.is_integer():
            value = int(value)
        if value is not None and type(value) is not kind:
            raise ValueError(
                f'"{key}" of {self.what} must be {_KIND_NAMES[kind]}, not {value!r:.40}'
            )
        return value

    def need(self, key: str, kind: type[T]) -> T:
        if (value := self.take(key, kind)) is None or value == "":
            raise ValueError(f'{self.what} needs "{key}"')
        return value

    def objects(self, key: str, what: str) -> Iterator["_Object"]:
        for value in as_list(self.rest.pop(key, None)):
            yield (inner := _Object(value, what, self.unused))
            inner.close()

    def confidence(self) -> float | None:
        if (value := self.take("confidence", float)) is not None and not 0 <= value <= 1:
            raise ValueError(f"the confidence {value} of {self.what} is not from 0 to 1")
        return value

    def close(self) -> None:
        self.unused.update(f'key "{key}"' for key in self.rest)


def _delivery(line: _Object, path: Path, default_date: datetime.date | None) -> Delivery:
    system, source = line.take("system", str) or path.stem, line.need("document", str)
    text, title = line.take("text", str) or "", line.take("title", str) or ""
    if len(text) > MAX_CHARACTERS:
        raise too_long(path)
    try:
        date = parse_date(given) if (given := line.take("date", str)) else dateline(text)[0]
    except ValueError as error:
        raise ValueError(f'"date" {error}') from error
    things: dict[str, Thing] = {}
    for key, kind in (("entities", Kind.ENTITY), ("events", Kind.EVENT)):
        for mention in line.objects(key, f"an {kind}"):
            thing = _thing(mention, kind, source, text)
            things[thing.id] = _joined(things[thing.id], thing) if thing.id in things else thing
    links = [_link(each, source) for each in line.objects("links", "a link")]
    for filling in (each for thing in (*things.values(), *links) for each in thing.fillings):
        if filling.filler not in things:
            missing = filling.filler.removeprefix(f"{source}#")
            raise ValueError(f'no entity or event on this line has the id "{missing}"')
    line.close()
    document = Document(name=source, text=text, title=title, date=date or default_date)
    found = (*things.values(), *links)
    return Delivery(path, system, found, (source,), (document,) * bool(text), line.unused)


def _thing(mention: _Object, kind: Kind, source: str, text: str) -> Thing:
    span = Span(mention.need("start", int), mention.need("end", int))
    if not 0 <= span.start < span.end <= (len(text) or _LARGEST_OFFSET):
        raise ValueError(f"the offsets {span} of {mention.what} are empty or outside the text")
    if (words := mention.take("text", str)) and text and span.of(text) != words:
        raise ValueError(
            f'the text at {span} is "{span.of(text):.60}", not "{words:.60}". Offsets count '
            "characters from 0, and the end is one past the last"
        )
    thing = Thing(
        id=f"{source}#{mention.take('id', str) or f'{kind}-{span}'}",
        kind=kind,
        names=tuple(filter(None, [words or span.of(text)])),
        types=tuple(filter(None, [mention.take("type", str)])),
        confidence=mention.confidence(),
        places=(Place(source, span),),
    )
    if kind is Kind.ENTITY:
        return thing
    fillings = (
        Filling(each.need("role", str), f"{source}#{each.need('id', str)}", each.confidence())
        for each in mention.objects("arguments", "an argument")
    )
    return replace(
        thing, modality=_modality(mention), time=_time(mention), fillings=tuple(fillings)
    )


def _modality(event: _Object) -> tuple[Modality, ...]:
    said = {str(each).strip().lower() for each in as_list(event.rest.pop("modality", None))}
    for unknown in sorted(said - {*Modality, "actual", ""}):
        raise ValueError(f'"{unknown}" is not a modality; they are {", ".join(Modality)}')
    return tuple(modality for modality in Modality if modality in said)


def _time(event: _Object) -> TimeBounds:
    if not (written := event.take("time", str)):
        return NO_TIME
    try:
        first, last = moment(written, latest=False), moment(written, latest=True)
    except ValueError as error:
        raise ValueError(f'the time "{written}" is not like 2024, 2024-08 or 2024-08-12') from error
    return TimeBounds(first, last, first, last)


def _joined(first: Thing, other: Thing) -> Thing:
    if first.kind is not other.kind:
        raise ValueError(f'"{first.id.rpartition("#")[2]}" is the id of an entity and of an event')
    return replace(
        first,
        names=tuple(dict.fromkeys(first.names + other.names)),
        types=tuple(dict.fromkeys(first.types + other.types)),
        modality=first.modality or other.modality,
        time=other.time if first.time == NO_TIME else first.time,
        places=first.places + other.places,
        fillings=tuple(dict.fromkeys(first.fillings + other.fillings)),
    )


def _link(link: _Object, source: str) -> Thing:
    if (name := link.need("kind", str).strip().lower()) not in LINK_TYPES:
        raise ValueError(f'"{name}" is not a kind of link; they are {", ".join(LINK_TYPES)}')
    first, second = (f"{source}#{link.need(key, str)}" for key in ("source", "target"))
    return Thing(
        id=f"{first} {name} {second}",
        kind=Kind.RELATION,
        names=(name,),
        types=(LINK_TYPES[LinkKind(name)],),
        confidence=link.confidence(),
        fillings=(Filling("A0", first), Filling("A1", second)),
    )
