"""Lists of what a store holds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from kairos_kg.model.updates import Update
from kairos_kg.store.named_queries import Parameter, named_queries
from kairos_kg.views.report import CaseReport, CaseSummary, SortedCase
from kairos_kg.views.text import lines_of, table


@dataclass(frozen=True)
class Holdings:
    cases: tuple[CaseSummary, ...]
    schemas: tuple[str, ...]
    types: tuple[str, ...]
    references: tuple[str, ...] = ()
    frames: tuple[str, ...] = ()


def holdings_text(held: Holdings) -> str:
    rows = [
        (
            case.name,
            case.documents,
            case.events,
            case.schema or ("nothing fits" if case.matched else "not matched"),
            f"{case.confidence:.0%}" if case.schema else "",
            "newer schemas, types or weights exist" * case.outdated,
        )
        for case in held.cases
    ]
    libraries = defaultdict(list)
    for name in held.schemas:
        library, _, stem = name.rpartition("/")
        libraries[library].append(stem)
    lines = [f"Library {name}: {', '.join(stems)}" for name, stems in libraries.items()]
    lines += [f"Reference graphs: {', '.join(held.references)}"] * bool(held.references)
    lines += [f"SemLink files: {', '.join(held.frames)}"] * bool(held.frames)
    cases = table(("case", "documents", "events", "schema", "confidence", ""), rows)
    return f"{cases if rows else 'No cases.'}\n\n" + lines_of(
        [*lines, f"Types: {', '.join(held.types)}"]
    )


def corpus_text(cases: Sequence[SortedCase]) -> str:
    rows = [
        (
            case.schema or ("nothing fits" if case.matched else "not matched"),
            f"{case.confidence:.0%}" if case.schema else "",
            case.name,
            case.documents,
            case.copies or "",
            case.events,
        )
        for case in cases
    ]
    return table(("schema", "confidence", "case", "documents", "copies", "events"), rows)


def update_text(update: Update) -> str:
    lines = []
    for news, changes in groupby(update.changes, key=lambda change: change.news):
        lines += [news.replace("-", " ").capitalize(), *(f"  {each.name}" for each in changes)]
    return lines_of(lines) or "Nothing has changed since the case was made."


def corrections_text(report: CaseReport) -> str:
    lost = report.orphaned
    rows = [
        (each.number, each.name, each.note, "has lost its event or step" * (each in lost))
        for each in report.corrections.corrections
    ]
    return table(("number", "correction", "note", ""), rows) if rows else "No corrections."


def queries_text() -> str:
    rows = (
        (query.name, " ".join(map(_usage, query.parameters)), query.question)
        for query in named_queries().values()
    )
    return (
        table(("name", "parameters", "question"), rows)
        + "\n\nRun one with `kairos query NAME --case CASE -p NAME=VALUE`; --show explains it."
    )


def _usage(parameter: Parameter) -> str:
    return parameter.name if parameter.required else f"[{parameter.name}]"
