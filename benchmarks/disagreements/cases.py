"""Reads the benchmark's cases, and scores what was found in one against what was planted."""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from kairos_kg.model.conflicts import Account, Aspect, Conflict

FOLDER = Path(__file__).parent
FIRST = 3


@dataclass(frozen=True)
class Planted:
    """Each account is a list of quotations, any one of which shows it."""

    kinds: frozenset[Aspect]
    accounts: tuple[tuple[str, ...], ...]

    def shown(self, conflict: Conflict, side: Account) -> set[int]:
        """The accounts whose words are in a sentence that the side cites, for the right reason."""
        cited = [_flat(each.quotation) for each in side.citations] * (conflict.aspect in self.kinds)
        quoted = (any(q in s for q in own for s in cited) for own in self.accounts)
        return {number for number, is_quoted in enumerate(quoted) if is_quoted}

    def is_raised_by(self, conflict: Conflict) -> bool:
        """Two of its accounts must be on two different sides."""
        sides = [self.shown(conflict, side) for side in conflict.sides]
        pairs = ((one, other) for n, one in enumerate(sides) for other in sides[:n])
        return any(one and other and len(one | other) > 1 for one, other in pairs)

    def is_held_by(self, taken: Iterable[tuple[Conflict, Account]]) -> bool:
        """Whether each account is a side, against another of them, that some hypothesis takes."""
        sides = {side.iri: self.shown(c, side) for c, side in taken if self.is_raised_by(c)}
        count = len(self.accounts)
        return len(set().union(*sides.values())) == count and len(sides) >= count


@dataclass(frozen=True)
class Case:
    name: str
    documents: dict[str, str]
    planted: tuple[Planted, ...]
    harmless: int

    def write(self, folder: Path) -> Path:
        (own := folder / self.name).mkdir()
        for name, text in self.documents.items():
            (own / f"{name}.txt").write_text(text, "utf-8")
        return own


def read_cases(folder: Path) -> Sequence[Case]:
    if not (paths := sorted(folder.glob("*.toml"))):
        raise SystemExit(f"{folder}: there are no cases (*.toml) here")
    return list(map(_case, paths))


def _case(path: Path) -> Case:
    written, documents = tomllib.loads(path.read_text("utf-8")), {}
    for each in written["documents"]:
        headline, _, body = each["text"].strip().partition("\n")
        documents[each["name"]] = f"{headline}\n{each.get('date', '')}\n\n{body.strip()}\n"
    planted = tuple(
        Planted(frozenset(map(Aspect, each["kinds"])), tuple(map(tuple, each["accounts"])))
        for each in written.get("disagreements", ())
    )
    harmless = [each["quotes"] for each in written.get("harmless", ())]
    texts = list(map(_flat, documents.values()))
    for quotes in (*(own for each in planted for own in each.accounts), *harmless):
        for quote in (each for each in quotes if not any(each in text for text in texts)):
            raise SystemExit(f'{path}: no document has the words "{quote}"')
    return Case(path.stem, documents, planted, len(harmless))


def _flat(text: str) -> str:
    return " ".join(text.split())
