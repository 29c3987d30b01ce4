"""Reads AIF claim frames."""

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, TypeVar

from kairos_kg.formats.aif import aif_term
from kairos_kg.formats.aif.claim_terms import ANY_TYPE, BEARINGS, NIL, term_of
from kairos_kg.model.claims import UNNAMED, ClaimComponent, DeliveredClaim, Epistemic, Sentiment
from kairos_kg.model.deliveries import Thing
from kairos_kg.model.errors import InputError
from kairos_kg.model.types import Kind
from kairos_kg.model.vocabulary import Iri

if TYPE_CHECKING:
    from kairos_kg.formats.aif.reading import Reader

_VERBS = "claim(?:s|ed)|says|said|denie[sd]|doubt(?:s|ed)|left open"
V = TypeVar("V", Epistemic, Sentiment)


def read_frames(
    reader: "Reader", things: Mapping[str, Thing], system: str
) -> Iterator[DeliveredClaim]:
    """A frame's IRI is the file's own, until a case takes it in."""
    ids = set()
    for node in sorted(reader.instances["Claim"]):
        claim = _frame(reader, node, things, system)
        if claim.id in ids:
            raise InputError(reader.path, f'two claims have the id "{claim.id}"')
        ids.add(claim.id)
        yield claim


def _frame(reader: "Reader", node: str, things: Mapping[str, Thing], system: str) -> DeliveredClaim:
    def required(key: str) -> str:
        if not (value := reader.one(node, key).strip()):
            raise InputError(reader.path, f"the claim <{node}> has no aida:{key}")
        return value

    def components(key: str) -> tuple[ClaimComponent, ...]:
        return tuple(_component(reader, each) for each in reader.all([node], key))

    document, description = required("sourceDocument"), required("naturalLanguageDescription")
    claimer = next(iter(components("claimer")), ClaimComponent(UNNAMED))
    lead = re.match(
        rf"(?i){re.escape(claimer.name)} ({_VERBS})(:| that) (?=\S)",
        description,
    )
    prototypes = reader.all(reader.all([node], "claimSemantics"), "prototype")
    told = [things[reader.head[each]] for each in prototypes if each in reader.head]
    events = [each for each in told if each.kind is Kind.EVENT]
    spans = [p.span for p in reader.places([node]) if p.source == document and not p.fragment]
    return DeliveredClaim(
        iri=Iri(node),
        id=reader.one(node, "claimId") or node,
        document=document,
        span=spans[0] if spans else None,
        statement=description[lead.end() :] if lead else description,
        denied=bool(lead and lead[1].lower().startswith(("denie", "doubt"))),
        claimer=claimer,
        affiliations=components("claimerAffiliation"),
        topic=reader.one(node, "topic"),
        subtopic=reader.one(node, "subtopic"),
        template=reader.one(node, "claimTemplate"),
        x=components("xVariable"),
        epistemic=_value(reader, node, Epistemic.UNKNOWN),
        sentiment=_value(reader, node, Sentiment.NEUTRAL_UNKNOWN),
        time=reader.time([node], "claimDateTime"),
        place=next(iter(components("claimLocation")), None),
        medium=next(iter(components("claimMedium")), None),
        system=system,
        semantics=tuple(sorted({k for e in events for k in (e.id, *map(str, e.places))})),
        bearings=tuple(
            f"{bearing} {other}"
            for bearing, key in BEARINGS.items()
            for other in reader.all([node], key)
        ),
    )


def _component(reader: "Reader", node: str) -> ClaimComponent:
    identity = reader.one(node, "componentIdentity")
    return ClaimComponent(
        name=reader.one(node, "componentName") or UNNAMED,
        words=reader.one(node, "componentProvenance"),
        identity="" if identity.startswith((NIL, "EMPTY_")) else identity,
        types=tuple(each for each in reader.all([node], "componentType") if each != ANY_TYPE),
    )


def _value(reader: "Reader", node: str, default: V) -> V:
    key, known = type(default).__name__.lower(), {term_of(each): each for each in type(default)}
    if not (written := reader.one(node, key)):
        return default
    if aif_term(written) not in known:
        cause = f"the claim <{node}> has the aida:{key} {aif_term(written) or written}"
        raise InputError(reader.path, f"{cause}, which is none of {', '.join(known)}")
    return known[aif_term(written)]
