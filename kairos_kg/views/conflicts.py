"""A case's conflicts, updates and sources as users get them back: as objects, JSON or text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from kairos_kg.model.conflicts import Account, Assessment, Citation, Conflict, Revision, Trusts
from kairos_kg.model.graph import GraphG
from kairos_kg.model.names import last_name
from kairos_kg.model.vocabulary import Iri
from kairos_kg.views.text import counted, lines_of, table

Json = dict[str, Any]
_QUOTED = 3


@dataclass(frozen=True)
class Disagreements:
    graph: GraphG
    assessment: Assessment

    @property
    def conflicts(self) -> tuple[Conflict, ...]:
        return self.assessment.conflicts

    @property
    def updates(self) -> tuple[Revision, ...]:
        return self.assessment.revisions

    def json(self) -> Json:
        ids = {each.iri: each.id for each in (*self.graph.events, *self.graph.entities)}

        def account(own: Account) -> Json:
            return account_json(own) | {"events": [ids[each] for each in own.events]}

        def question(own: Conflict | Revision) -> Json:
            return {"id": last_name(own.iri), "kind": own.aspect, "question": own.name}

        return {
            "case": self.graph.name,
            "conflicts": [
                question(each) | {"rule": each.rule, "sides": list(map(account, each.sides))}
                for each in self.conflicts
            ],
            "updates": [
                question(each) | {"stages": list(map(account, each.stages))}
                for each in self.updates
            ],
            "separations": [
                {
                    "entities": [ids.get(i, last_name(i)) for i in each.entities],
                    "because": each.description,
                }
                for each in self.graph.separations
            ],
            "copies": {last_name(copy): last_name(first) for copy, first in self._copies.items()},
        }

    def text(self) -> str:
        found = counted(len(self.conflicts), "conflict") if self.conflicts else "no conflicts"
        documents = len(self.assessment.witnesses)
        stories = f" ({documents - len(self._copies):,} independent)" * bool(self._copies)
        sections = [
            [f"{self.graph.name}: {found} among {counted(documents, 'document')}{stories}"],
            *(list(self._conflict(n, each)) for n, each in enumerate(self.conflicts, 1)),
            _listed("Updates, which are no conflicts", list(map(update_line, self.updates))),
            _listed("Alike, but kept apart", [each.description for each in self.graph.separations]),
        ]
        return "\n\n".join(filter(None, map(lines_of, sections)))

    @property
    def _copies(self) -> dict[Iri, Iri]:
        return {each.document: each.copy_of for each in self.assessment.witnesses if each.copy_of}

    def _conflict(self, number: int, conflict: Conflict) -> Iterator[str]:
        yield f"{number}. {conflict.name}"
        for side in conflict.sides:
            yield f"  {side.belief:>4.0%}  {side.name} ({sources_of(side)})"
            quoted = best_citations(side)
            yield from (f"          {citation_line(each)}" for each in quoted[:_QUOTED])
            if quoted[_QUOTED:]:
                yield f"          and {counted(len(quoted) - _QUOTED, 'more document')}"


@dataclass(frozen=True)
class SourceTrust:
    """The trust in each of a case's documents, and the settings that it comes from."""

    case: str
    assessment: Assessment
    trusts: Trusts

    def json(self) -> Json:
        return {
            "case": self.case,
            "settings": [
                {"pattern": each.pattern, "trust": each.trust} for each in self.trusts.settings
            ],
            "documents": [
                {
                    "document": last_name(each.document),
                    "trust": each.trust,
                    "copy_of": last_name(each.copy_of) if each.copy_of else None,
                }
                for each in self.assessment.witnesses
            ],
        }

    def text(self) -> str:
        rows = [
            (last_name(each.document), f"{each.trust:g}", last_name(each.copy_of or ""))
            for each in self.assessment.witnesses
        ]
        settings = [f"{each.pattern}  {each.trust:g}" for each in self.trusts.settings]
        parts = (
            table(("document", "trust", "copy of"), rows),
            lines_of(_listed("Settings", settings)),
        )
        return "\n\n".join(filter(None, parts))


def account_json(account: Account) -> Json:
    return {
        "answer": account.name,
        "belief": account.belief,
        "witnesses": account.witnesses,
        "sources": [
            {
                "document": last_name(each.document),
                "date": each.date.isoformat() if each.date else None,
                "start": each.span.start if each.span else None,
                "end": each.span.end if each.span else None,
                "speaker": each.speaker or None,
                "quotation": each.quotation,
            }
            for each in account.citations
        ],
    }


def best_citations(account: Account) -> list[Citation]:
    """One for each document: the longest, which is seldom the headline."""
    by_length = sorted(account.citations, key=lambda each: len(each.quotation))
    best = {each.document: each for each in by_length}
    return [best[document] for document in sorted(best)]


def sources_of(account: Account) -> str:
    copies = len(account.documents) - account.witnesses
    return counted(account.witnesses, "source") + f", {copies:,} more in copies" * bool(copies)


def citation_line(citation: Citation) -> str:
    speaker = f", citing {citation.speaker}" * bool(citation.speaker)
    return f"{citation.place}{speaker}: {' '.join(citation.quotation.split())}"


def conflict_line(conflict: Conflict) -> str:
    return f"{conflict.name}: {' / '.join(side.name for side in conflict.sides)}"


def update_line(revision: Revision) -> str:
    def stage(account: Account) -> str:
        first = account.citations[0]
        return f"{account.name} ({first.date or last_name(first.document)})"

    return f"{revision.name}: {' → '.join(map(stage, revision.stages))}"


def _listed(title: str, lines: Sequence[str]) -> list[str]:
    return [title, *(f"  {line}" for line in lines)] if lines else []
