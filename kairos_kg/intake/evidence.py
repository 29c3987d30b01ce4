"""Documents into a case's evidence graphs, through whichever extractor takes them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from kairos_kg.intake.inputs import Input
from kairos_kg.intake.outcomes import Outcome, Spool, Task, perform
from kairos_kg.intake.plugins import Plugins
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


@dataclass
class Extraction:
    """Outcomes are kept until `settle`, so work that has to be done again runs no model again."""

    plugins: Plugins = field(default_factory=Plugins)
    spool: Spool = field(default_factory=Spool)
    _used: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def renewed(self, folder: Path | None = None) -> "Extraction":
        """The same loaded extractors, with no memory of a missing model, spooling to `folder`."""
        if "media" in self.plugins.loaded:
            self.plugins.media().try_again()
        return Extraction(self.plugins, Spool(folder))

    def store(
        self, draft: Draft, case: str, inputs: Sequence[Input], failures: list[InputError]
    ) -> dict[str, Evidence]:
        """Add or update each document, and return by name the evidence that is new."""
        fresh: dict[str, Evidence] = {}
        for task in _tasks(draft, case, inputs, "Extracting"):
            try:
                fresh |= dict(self._store(draft, case, task))
            except InputError as error:
                failures.append(error)
        return fresh

    def stale(self, draft: Draft, case: str, inputs: Sequence[Input]) -> Iterator[Task]:
        """The inputs that `store` would not leave as they are."""
        for task in _tasks(draft, case, inputs):
            with suppress(InputError):  # `store` will report it
                named = _named(draft, case, task)
                known = draft.entry(graph_of(document_iri(case, named.given.document.name)))
                if known and _is_current(draft, known, self._stamp(named.given), named):
                    continue
            yield task

    def key(self, task: Task, case: str) -> str:
        """What the task's outcome is kept under, until `case` is settled."""
        self._used[case].add(key := fingerprint(self._stamp(task.given), task.names))
        return key

    def outcome(self, task: Task, case: str) -> Outcome:
        """Raises InputError if the document cannot be extracted."""
        if task.given.evidence:
            return Outcome(replace(task.given.evidence, document=task.given.document))
        if not (found := self.spool.get(key := self.key(task, case))):
            self.spool.put(key, found := perform(task, self.plugins))
        if isinstance(found, InputError):
            raise found
        return found

    def settle(self, case: str) -> None:
        for key in self._used.pop(case, ()):
            self.spool.discard(key)

    def _store(self, draft: Draft, case: str, task: Task) -> Iterator[tuple[str, Evidence]]:
        named = _named(draft, case, task)
        given, name = named.given, named.given.document.name
        stamp, iri = self._stamp(given), document_iri(case, name)
        if (known := draft.entry(graph_of(iri))) and _is_current(draft, known, stamp, named):
            _follow_move(draft, known, given.origin)
            return
        if not known and name != (taken := task.given.document.name):
            announce(f'The case has another "{taken}", so this one is "{name}".')
        _report(outcome := self.outcome(task, case), given)
        evidence = replace(outcome.evidence, document=replace(outcome.evidence.document, name=name))
        whole = not (given.media or outcome.lacks)
        entry = NamedGraph(
            iri=graph_of(iri),
            content=Content.EVIDENCE,
            fingerprint=stamp if whole else fingerprint(stamp, task.names, outcome.lacks),
            name=name,
            owner=case_iri(case),
            origin=given.origin,
            settings=_settings(task, stamp, outcome),
        )
        draft.put(entry, to_rdf(evidence, iri))
        yield name, evidence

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


def _tasks(draft: Draft, case: str, inputs: Sequence[Input], doing: str = "") -> Iterator[Task]:
    """Recordings come last, since they are transcribed with the names that the texts give."""
    names: tuple[str, ...] | None = None
    ordered = sorted(inputs, key=lambda each: each.has_sound)
    for each in progress(ordered, doing, "documents") if doing else ordered:
        if names is None and each.has_sound:
            names = known_names(draft, case)
        yield Task(each, names or ())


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


def _named(draft: Draft, case: str, task: Task) -> Task:
    """Another file under a name that is taken is kept too, with its folder in its name."""
    given = task.given.located()
    for name in _names(given.document.name, Path(given.origin)):
        known = draft.entry(graph_of(document_iri(case, name)))
        if not known or given.overwrites or known.origin == given.origin or _is_same(known, given):
            return replace(task, given=replace(given, document=replace(given.document, name=name)))
    raise InputError(given.path, "has a name that the case has already; rename it")


def _is_same(known: NamedGraph, given: Input) -> bool:
    """A document from an export has no text, or no media file, to tell it by."""
    if given.media and is_media(known) and not digest_in(known):
        return True
    return not {given.content, WITHHELD}.isdisjoint(known.settings)


def _names(name: str, origin: Path) -> Iterable[str]:
    folders = origin.parts[1 : -len(Path(name).parts)]
    return ("/".join([*folders[len(folders) - kept :], name]) for kept in range(len(folders) + 1))
