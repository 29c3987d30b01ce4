"""Documents into a case's evidence graphs, through whichever extractor takes them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from kairos_kg.formats.media.files import is_recording
from kairos_kg.intake.inputs import Input
from kairos_kg.intake.plugins import Plugins, checked, extracted
from kairos_kg.intake.spoken_names import known_names, prompt_setting, would_hear_better
from kairos_kg.model.errors import InputError
from kairos_kg.model.evidence import Evidence
from kairos_kg.model.fingerprints import code_fingerprint, fingerprint
from kairos_kg.model.mapping import to_rdf
from kairos_kg.model.names import case_iri, document_iri
from kairos_kg.model.progress import announce, progress, warn
from kairos_kg.store.catalogue import WITHHELD, Content, NamedGraph, graph_of, thing_in
from kairos_kg.store.draft import Draft
from kairos_kg.store.originals import digest_in, is_media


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


def perform(task: Task, plugins: Plugins) -> Outcome:
    """One input to its evidence. It needs no store, and what it takes and gives can be pickled."""
    document, path, file = task.given.document, task.given.path, task.given.media
    if file:
        extractor = plugins.media()
        evidence, *missing = extractor.extract_file(file, document, task.names, plugins.reader)
        return Outcome(checked(evidence, extractor, evidence.document, path), *missing)
    found = task.given.evidence or extracted(plugins.extractor(document, path), document, path)
    return Outcome(replace(found, document=document))


@dataclass
class Extraction:
    """Results are kept, so that a commit that has to be tried again runs no model again."""

    plugins: Plugins = field(default_factory=Plugins)
    _done: dict[tuple[str, tuple[str, ...]], Outcome] = field(default_factory=dict)

    def renewed(self) -> "Extraction":
        """The same loaded extractors, with no results kept, and no memory of a missing model."""
        if "media" in self.plugins.loaded:
            self.plugins.media().try_again()
        return Extraction(self.plugins)

    def store(
        self, draft: Draft, case: str, inputs: Sequence[Input], failures: list[InputError]
    ) -> dict[str, Evidence]:
        """Add or update each document, and return by name the evidence that is new.

        Recordings come last, since they are transcribed with the names that the texts give.
        """
        fresh: dict[str, Evidence] = {}
        names: tuple[str, ...] | None = None
        for each in progress(sorted(inputs, key=_has_sound), "Extracting", "documents"):
            if names is None and _has_sound(each):
                names = known_names(draft, case)
            try:
                fresh |= dict(self._store(draft, case, Task(each, names or ())))
            except InputError as error:
                failures.append(error)
        return fresh

    def _store(self, draft: Draft, case: str, task: Task) -> Iterator[tuple[str, Evidence]]:
        given = task.given
        origin = given.origin or str(given.path.resolve())
        name = _free_name(draft, case, given, origin)
        task = replace(task, given=replace(given, document=replace(given.document, name=name)))
        stamp, iri = self._stamp(task.given), document_iri(case, name)
        if (known := draft.entry(graph_of(iri))) and _is_current(draft, known, stamp, task):
            _follow_move(draft, known, origin)
            return
        if (key := (stamp, task.names)) not in self._done:
            self._done[key] = perform(task, self.plugins)
            _report(self._done[key], given)
        outcome = self._done[key]
        entry = NamedGraph(
            iri=graph_of(iri),
            content=Content.EVIDENCE,
            fingerprint=fingerprint(stamp, task.names, outcome.lacks) if given.media else stamp,
            name=name,
            owner=case_iri(case),
            origin=origin,
            settings=_settings(task, stamp, outcome),
        )
        draft.put(entry, to_rdf(outcome.evidence, iri))
        yield name, outcome.evidence

    def _stamp(self, given: Input) -> str:
        """It changes when the input or its extractor does. No model is loaded."""
        method: object
        if given.media:
            method = given.media.digest, self.plugins.media_fingerprint(given.media.media_type)
        else:
            method = (
                given.evidence or self.plugins.extractor(given.document, given.path).fingerprint
            )
        return fingerprint(given.document, method, code_fingerprint("kairos_kg.model"))


def _has_sound(given: Input) -> bool:
    return bool(given.media and is_recording(given.media.media_type))


def _settings(task: Task, stamp: str, outcome: Outcome) -> tuple[str, ...]:
    """A media file that was read without one of its models is never taken to be up to date."""
    settings = [task.given.content, outcome.evidence.document.media_type]
    if task.given.media:
        settings += f"file={task.given.content}", prompt_setting(task.names)
        settings += [] if outcome.lacks else [f"whole={stamp}"]
    return tuple(settings)


def _is_current(draft: Draft, known: NamedGraph, stamp: str, task: Task) -> bool:
    if not task.given.media:
        return known.fingerprint == stamp
    return known.setting("whole") == [stamp] and not would_hear_better(draft, known, task.names)


def _follow_move(draft: Draft, known: NamedGraph, origin: str) -> None:
    """A media file is shown from where it lies, so its document must know if it has moved."""
    was = Path(known.origin)
    if digest_in(known) and origin != known.origin and was.is_absolute() and not was.exists():
        iri = thing_in(known.iri)
        draft.put(replace(known, origin=origin), to_rdf(draft.read(Evidence, known.iri, iri), iri))


def _report(outcome: Outcome, given: Input) -> None:
    for lack in outcome.lacks:
        warn(f"{given.path}: was read only in part, and will be read again next time: {lack}")
    for remark in outcome.remarks:
        warn(f"{given.path}: {remark}")


def _free_name(draft: Draft, case: str, given: Input, origin: str) -> str:
    """Another file under a name that is taken is kept too, with its folder in its name."""
    for name in _names(given.document.name, Path(origin)):
        known = draft.entry(graph_of(document_iri(case, name)))
        if not known or given.overwrites or known.origin == origin or _is_same(known, given):
            if not known and name != given.document.name:
                announce(f'The case has another "{given.document.name}", so this one is "{name}".')
            return name
    raise InputError(given.path, "has a name that the case has already; rename it")


def _is_same(known: NamedGraph, given: Input) -> bool:
    """A document from an export has no text, or no media file, to tell it by."""
    if given.media and is_media(known) and not digest_in(known):
        return True
    return not {given.content, WITHHELD}.isdisjoint(known.settings)


def _names(name: str, origin: Path) -> Iterable[str]:
    folders = origin.parts[1 : -len(Path(name).parts)]
    return ("/".join([*folders[len(folders) - kept :], name]) for kept in range(len(folders) + 1))
