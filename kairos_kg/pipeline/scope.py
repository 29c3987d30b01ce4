"""Which schemas a case may be matched with. It is stored, so that an update keeps to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from kairos_kg.intake.schemas import find_schema, load_builtin_schemas, load_schemas, names_a_file
from kairos_kg.model.corrections import Corrections, Matter, Verdict
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.schema import Schema
from kairos_kg.model.vocabulary import Iri
from kairos_kg.store.catalogue import TYPES, Content, NamedGraph, graph_of, thing_in
from kairos_kg.store.draft import Draft
from kairos_kg.views.lookup import find_step


@dataclass(frozen=True)
class Scope:
    """`among` are libraries and schema graphs; none means all. `part` is a step of a forced one."""

    among: tuple[Iri, ...] = ()
    forced: bool = False
    part: Iri | None = None

    def settings(self) -> tuple[str, ...]:
        words = [f"among={iri}" for iri in self.among] + ["forced="] * self.forced
        return (*words, *[f"part={self.part}"] * bool(self.part))

    @classmethod
    def of(cls, entry: NamedGraph) -> "Scope":
        parts = entry.setting("part")
        among = tuple(map(Iri, entry.setting("among")))
        return cls(among, bool(entry.setting("forced")), Iri(parts[0]) if parts else None)

    def schemas(self, draft: Draft) -> list[NamedGraph]:
        if not self.among:
            return draft.entries(Content.SCHEMA)
        found: dict[Iri, NamedGraph] = {}
        for iri in self.among:
            single = draft.entry(iri)
            found |= {
                e.iri: e for e in ([single] if single else draft.entries(Content.SCHEMA, iri))
            }
        return [found[iri] for iri in sorted(found)]

    def corrected(
        self, draft: Draft, corrections: Corrections
    ) -> tuple[list[NamedGraph], bool, Iri | None]:
        """The schemas, whether they are forced, and the part.

        An explicit `--use` overrules the corrections, and they overrule selection.
        """
        if self.forced:
            return self.schemas(draft), True, self.part
        pins = corrections.targets(Verdict.PIN, Matter.SCHEMA)
        if pinned := [entry for iri in pins if (entry := draft.entry(graph_of(iri)))]:
            return pinned[-1:], True, None
        rejected = corrections.targets(Verdict.REJECT, Matter.SCHEMA)
        return [e for e in self.schemas(draft) if thing_in(e.iri) not in rejected], False, None


def knowledge(draft: Draft, schemas: Sequence[NamedGraph]) -> str:
    """A fingerprint of the schemas, types, references and weights that a case is matched with."""
    learned = [entry.fingerprint for entry in draft.entries(Content.WEIGHTS)]
    learned += [entry.fingerprint for entry in draft.entries(Content.REFERENCE)]
    return fingerprint(
        draft.fingerprint(TYPES), learned, *((e.name, e.fingerprint) for e in schemas)
    )


def load_scope(draft: Draft, schemas: Sequence[Path], use: str | PathLike[str] | None) -> Scope:
    """Load the schemas that the options name. `use` may end in `#STEP`, to use only that part."""
    loaded = {path: load_schemas(draft, path) for path in schemas}
    among = [entry for entries in loaded.values() for entry in entries]
    if use is None:
        if not schemas:
            load_builtin_schemas(draft)
        whole = [entries[0].owner for path, entries in loaded.items() if path.is_dir()]
        single = [e.iri for path, entries in loaded.items() if not path.is_dir() for e in entries]
        return Scope(tuple(sorted({*filter(None, whole), *single})))
    name, _, step = (str(use), "", "") if Path(use).is_file() else str(use).partition("#")
    if names_a_file(name):
        chosen = load_schemas(draft, Path(name))
    else:
        if not among:
            load_builtin_schemas(draft)
        chosen = [find_schema(draft, name, among)]
    part = None
    if step:
        schema = draft.read(Schema, chosen[0].iri, thing_in(chosen[0].iri))
        part = find_step(schema.steps, step).iri
    return Scope(tuple(entry.iri for entry in chosen[: 1 if step else None]), True, part)


@dataclass(frozen=True)
class Terms:
    """How far a case is taken: with a `scope` it is matched, and with a `top` predicted.

    In a `corpus`, a case that cannot be run is set aside, and the others go on.
    """

    scope: Scope | None = None
    top: int | None = None
    corpus: bool = False
