"""Commands that write, and the export that a store must give after each of them.

RocksDB's threads do not survive a fork, so only children ever open a store.
"""

import json
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from kairos_kg import KnowledgeBase
from kairos_kg.model.fingerprints import fingerprint, package_folder
from kairos_kg.model.progress import log, watcher
from kairos_kg.store.opening import open_store

Command = Callable[[KnowledgeBase], object]
_STEPS = {
    "rain": "Heavy rain falls.",
    "flood": "A river floods the land.",
    "evacuate": "Residents are evacuated.",
    "rescue": "Stranded people are rescued.",
    "rebuild": "Houses are rebuilt.",
}
_EVENTS = (
    "Rain fell for three days",
    "The river flooded the old town",
    "Police evacuated 900 residents",
    "Boats rescued two families",
)


class _RehearsedError(Exception):
    """The command has reached its commit."""


@dataclass(frozen=True)
class Workload:
    """`folder` holds a schema of floods, and four reports of one event each."""

    folder: Path

    @classmethod
    def written(cls, folder: Path) -> "Workload":
        steps = [{"@id": f"t:{n}", "name": n, "description": d} for n, d in _STEPS.items()]
        root = {"@id": "t:root", "name": "Flood", "children_gate": "or"}
        events = [root | {"children": [step["@id"] for step in steps]}, *steps]
        (folder / "flood.json").write_text(json.dumps({"sdfVersion": "3.0", "events": events}))
        for number, words in enumerate(_EVENTS):
            event = {"@id": f"g:{number}", "name": words, "description": words, "provenance": "p"}
            graph = {"sdfVersion": "2.3", "instances": [{"events": [event]}]}
            (folder / f"{number}.json").write_text(json.dumps(graph))
        (workload := cls(folder)).rehearse(workload.report("a", 0, 1, 2, 3))
        return workload

    def report(self, case: str, *numbers: int) -> Command:
        files = [self.folder / f"{number}.json" for number in numbers]
        return lambda base: base.run(files, case=case, use=self.folder / "flood.json")

    def history(self) -> list[Command]:
        """A first commit, an update, a correction, a new case, an erasure and an article."""
        article = package_folder("kairos_ontology") / "demo" / "day-1.txt"
        return [
            self.report("a", 0, 1),
            self.report("a", 2),
            lambda base: base.correct("a", step="rescue", reject=True),
            self.report("b", 0, 1, 2, 3),
            lambda base: base.remove("a"),
            lambda base: base.extract(article, case="c"),
        ]

    def rehearse(self, command: Command) -> None:
        """Load the command's code and models, and stop short of its commit."""

        def stop(doing: str, *_: int) -> None:
            if doing == "Saving":
                raise _RehearsedError

        token = watcher.set(stop)
        with suppress(_RehearsedError):
            command(warm(self.folder / "rehearsal"))
        watcher.reset(token)


@cache
def _base() -> KnowledgeBase:
    log.setLevel(logging.ERROR)
    return KnowledgeBase()


def warm(store: Path) -> KnowledgeBase:
    """The one knowledge base, whose models stay loaded, turned to this store."""
    _base().store = open_store(store)
    return _base()


def state(store: Path, case: str | None = None) -> str:
    """A digest of the private export of a case or of the store. Empty if there is no store."""
    if not (base := warm(store)).store.exists():
        return ""
    return fingerprint(base.export(case, format="nquads", private=True))


def leftovers(store: Path) -> list[str]:
    """What an interrupted commit leaves: a snapshot beyond the current one, or a new pointer."""
    snapshots = sorted(path.name for path in store.glob("snapshots/*"))
    return snapshots[(store / "CURRENT").exists() :] + [p.name for p in store.glob("CURRENT.new")]
