"""A case's claims as text, JSON and AIF."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from kairos_kg.model.citations import Citing
from kairos_kg.model.claims import Bearing, Claim, ClaimComponent, Claims, Sentiment
from kairos_kg.model.graph import GraphG
from kairos_kg.model.vocabulary import Iri
from kairos_kg.views.text import counted, lines_of, when

Json = dict[str, Any]
_BORNE = {
    Bearing.REFUTES: "refuted by",
    Bearing.SUPPORTS: "supported by",
    Bearing.IDENTICAL: "same as",
    Bearing.RELATED: "related to",
}


@dataclass(frozen=True)
class ClaimReport:
    graph: GraphG
    citing: Citing
    found: Claims

    @property
    def claims(self) -> tuple[Claim, ...]:
        return self.found.claims

    @cached_property
    def numbers(self) -> dict[Iri, int]:
        return {each.iri: number for number, each in enumerate(self.claims, 1)}

    @cached_property
    def _borne(self) -> dict[tuple[Iri, Bearing], list[int]]:
        borne = defaultdict(list)
        for link in self.found.links:
            for source, target in link.directions:
                borne[target, link.bearing].append(self.numbers[source])
        return borne

    def bearings(self, claim: Claim) -> list[str]:
        """What other claims do to this one, by their numbers: "refuted by 2, 5"."""
        found = ((words, self._borne.get((claim.iri, each))) for each, words in _BORNE.items())
        return [f"{words} {', '.join(map(str, sorted(own)))}" for words, own in found if own]

    def text(self) -> str:
        if not self.claims:
            return lines_of([f'Nothing in "{self.graph.name}" is attributed to a source.'])
        refuting = sum(each.bearing is Bearing.REFUTES for each in self.found.links)
        head = f"{counted(len(self.claims), 'claim')}, {counted(refuting, 'refuting pair')}"
        names = {each.iri: each.id for each in self.graph.events}
        lines = (line for each in self.claims for line in self._lines(each, names))
        return lines_of([f"{self.graph.name}: {head}", *lines])

    def _lines(self, claim: Claim, names: dict[Iri, str]) -> Iterator[str]:
        yield ""
        yield f"{self.numbers[claim.iri]}. {claimer_line(claim)} {claim.verb}: {claim.statement}"
        parts = {
            "topic": claim.subtopic or claim.topic,
            "frame": frame_line(claim),
            "made": circumstances(claim),
            "events": ", ".join(names[each] for each in claim.events),
            "links": "; ".join(self.bearings(claim)),
            "source": " ".join(filter(None, (source_line(claim), claim.quotation))),
        }
        yield from (f"   {label:<7}{value}" for label, value in parts.items() if value)

    def json(self) -> Json:
        events = {each.iri: each for each in self.graph.events}
        ids = {each.iri: each.id for each in self.claims}

        def frame(claim: Claim) -> Json:
            own = asdict(claim)
            start, end = own.pop("span") or (None, None)
            told = [events[each] for each in claim.events]
            return own | {
                "start": start,
                "end": end,
                "time": when(claim.time) or None,
                "affiliations": list(own["affiliations"]),
                "x": list(own["x"]),
                "events": [{"iri": e.iri, "id": e.id, "description": e.description} for e in told],
            }

        return {
            "case": self.graph.name,
            "claims": list(map(frame, self.claims)),
            "links": [
                asdict(each) | {"source": ids[each.source], "target": ids[each.target]}
                for each in self.found.links
            ],
        }

    def aif(self) -> bytes:
        """Graph G and the claim frames, as Turtle."""
        from kairos_kg.formats.aif.claim_writing import claims_aif

        return claims_aif(self.found, self.graph, self.citing)


def _names(components: tuple[ClaimComponent, ...]) -> str:
    return ", ".join(each.name for each in components)


def claimer_line(claim: Claim) -> str:
    bodies = f" ({_names(claim.affiliations)})" * bool(claim.affiliations)
    relay = f", as told by {claim.relayed_by.name}," if claim.relayed_by else ""
    return claim.claimer.name + bodies + relay


def frame_line(claim: Claim) -> str:
    felt = claim.sentiment * (claim.sentiment is not Sentiment.NEUTRAL_UNKNOWN)
    x = f"X = {_names(claim.x)}" * bool(claim.x)
    return "; ".join(filter(None, (claim.template, x, claim.epistemic, felt)))


def circumstances(claim: Claim) -> str:
    named = (each.name for each in (claim.place, claim.medium) if each)
    return ", ".join(filter(None, (when(claim.time), *named)))


def source_line(claim: Claim) -> str:
    return (
        claim.document
        + f":{claim.span}" * bool(claim.span)
        + f" (from {claim.system})" * bool(claim.system)
    )
