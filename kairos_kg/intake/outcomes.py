"""One input to its evidence, and the outcomes that wait for their case's commit."""

import pickle
import shutil
from dataclasses import dataclass, field, is_dataclass, replace
from enum import Enum
from pathlib import Path
from typing import Any

from kairos_kg.intake.inputs import Input
from kairos_kg.intake.plugins import Plugins, checked, extracted
from kairos_kg.model.errors import InputError, KairosError, StoreError, described
from kairos_kg.model.evidence import Evidence
from kairos_kg.model.partly_read import PartlyReadError


@dataclass(frozen=True)
class Task:
    """All that decides an input's evidence, but for the models. `names` may be spoken in it."""

    given: Input
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Outcome:
    """`lacks` tells of models that could not be had, and `remarks` of what else was missed."""

    evidence: Evidence
    lacks: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()


def perform(task: Task, plugins: Plugins) -> Outcome | InputError:
    """It needs no store, and what it takes and gives can be pickled."""
    try:
        return _performed(task, plugins)
    except InputError as error:
        return error
    except KairosError:
        raise
    except Exception as error:  # noqa: BLE001  One odd document must not stop a corpus for good.
        return InputError(task.given.label, f"made its extractor fail: {described(error)}")


def _performed(task: Task, plugins: Plugins) -> Outcome:
    document, path, file = task.given.document, task.given.path, task.given.media
    if file:
        extractor = plugins.media()
        evidence, *missing = extractor.extract_file(file, document, task.names, plugins.reader)
        return Outcome(checked(evidence, extractor, evidence.document, path), *missing)
    try:
        found = extracted(plugins.extractor(document, path), document, path)
    except PartlyReadError as error:
        return Outcome(replace(error.evidence, document=document), (error.cause,))
    return Outcome(replace(found, document=document))


@dataclass
class Spool:
    """Outcomes by key. In a `folder` they outlive the process, so a run that is stopped resumes.

    Failures, and outcomes that lacked a model, stay in memory: the next run should try again.
    """

    folder: Path | None = None
    held: dict[str, Outcome | InputError] = field(default_factory=dict)

    def get(self, key: str) -> Outcome | InputError | None:
        if key in self.held or not self.folder:
            return self.held.get(key)
        try:
            with (self.folder / key).open("rb") as file:
                outcome: Outcome = _ModelsOnly(file).load()
        except (FileNotFoundError, EOFError, pickle.UnpicklingError):
            return None
        return outcome

    def put(self, key: str, outcome: Outcome | InputError) -> None:
        if not self.folder or isinstance(outcome, InputError) or outcome.lacks:
            self.held[key] = outcome
            return
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            (self.folder / key).write_bytes(pickle.dumps(outcome))  # one cut short will not load
        except OSError as error:
            raise StoreError(f"{self.folder}: cannot be written: {error.strerror}") from error

    def discard(self, key: str) -> None:
        self.held.pop(key, None)
        if self.folder:
            (self.folder / key).unlink(missing_ok=True)

    def erase(self) -> None:
        if self.folder:
            shutil.rmtree(self.folder, ignore_errors=True)


class _ModelsOnly(pickle.Unpickler):
    """A store may come from someone else, so its files can name values but never functions."""

    def find_class(self, module: str, name: str) -> Any:
        if module in ("datetime", __name__) or module.startswith("kairos_kg.model."):
            found = super().find_class(module, name)
            if isinstance(found, type) and (
                module == "datetime" or is_dataclass(found) or issubclass(found, Enum | tuple)
            ):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is no part of an outcome")
