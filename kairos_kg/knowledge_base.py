"""The façade. Every command is a method here, of the same name."""

import datetime
import os
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, TypeVar

from kairos_kg.formats.files import replacing
from kairos_kg.formats.media.files import MediaFile
from kairos_kg.formats.paths import PathLike, Paths, as_paths
from kairos_kg.intake.evidence import Extraction
from kairos_kg.intake.inputs import InputReader
from kairos_kg.intake.types import load_types
from kairos_kg.model.conflicts import DEFAULT_HYPOTHESES, DEFAULT_SIZE
from kairos_kg.model.corrections import Verdict
from kairos_kg.model.evidence import Evidence
from kairos_kg.model.fingerprints import package_folder
from kairos_kg.model.inference import DEFAULT_TOP
from kairos_kg.model.progress import warn
from kairos_kg.model.questions import DEFAULT_QUESTIONS
from kairos_kg.model.updates import Update
from kairos_kg.pipeline import correcting, originals, removing
from kairos_kg.pipeline.changes import read_update
from kairos_kg.pipeline.holdings import holdings
from kairos_kg.pipeline.labels import read_labels
from kairos_kg.pipeline.querying import answer
from kairos_kg.pipeline.questioning import questions_of
from kairos_kg.pipeline.running import Run
from kairos_kg.pipeline.scope import Scope, Terms, load_scope
from kairos_kg.pipeline.taking import Arrangement, take
from kairos_kg.pipeline.transactions import consult, drafting, require_store, transact
from kairos_kg.store.analyst import Question
from kairos_kg.store.cases import document_names, read_evidence
from kairos_kg.store.draft import Draft
from kairos_kg.store.named_queries import query_source
from kairos_kg.store.opening import open_store
from kairos_kg.store.parameters import Value
from kairos_kg.store.protocol import case_cache, spool_folder
from kairos_kg.views.answers import QueryResult
from kairos_kg.views.listings import Holdings
from kairos_kg.views.questions import QuestionList
from kairos_kg.views.report import CaseReport, Results
from kairos_kg.views.scores import Evaluation, Learning

if TYPE_CHECKING:
    from kairos_kg.curation.commands import SchemaCommands
    from kairos_kg.curation.type_search import TypeHit
    from kairos_kg.curation.validation import Report
    from kairos_kg.encoders.entailment import Entailment
    from kairos_kg.encoders.sentences import SentenceEncoder
    from kairos_kg.intake.wikidata import Fetched
    from kairos_kg.model.claims import Topic
    from kairos_kg.model.needs import Need
    from kairos_kg.pipeline.shelf import Shelf
    from kairos_kg.pipeline.stages import Stages
    from kairos_kg.server.settings import Limits
    from kairos_kg.store.backups import Contents
    from kairos_kg.views.checkup import Checkup
    from kairos_kg.views.claims import ClaimReport
    from kairos_kg.views.conflicts import Disagreements, SourceTrust
    from kairos_kg.views.explanation import Explanation
    from kairos_kg.views.hypotheses import Hypotheses

T = TypeVar("T")


class KnowledgeBase:
    """A store and all that can be done with it. A call that raises KairosError changes nothing,
    except that a run of many cases keeps those that it had finished.

    `store` is a folder or a SPARQL server's URL. It defaults to $KAIROS_STORE, and then to
    ./kairos.store. It is made by the first write.
    """

    def __init__(self, store: PathLike | None = None) -> None:
        self.store = open_store(store)

    def demo(self) -> CaseReport:
        """Run the bundled case, under the name "demo"."""
        return self.run(package_folder("kairos_ontology") / "demo", case="demo")[0]

    def run(
        self,
        inputs: Paths,
        *,
        case: str | None = None,
        each: bool = False,
        split: bool = False,
        workers: int | None = None,
        scheduler: str | None = None,
        schemas: Paths = (),
        use: PathLike | None = None,
        types: Paths = (),
        top: int = DEFAULT_TOP,
        date: datetime.date | None = None,
    ) -> Results:
        """Read or extract, fuse, match and predict. `date` is for documents that give none."""
        libraries, type_files = as_paths(schemas), as_paths(types)

        def prepare(draft: Draft) -> Scope:
            load_types(draft, type_files)
            return load_scope(draft, libraries, use)

        how = Arrangement(case, each, split, workers, scheduler)
        return self._take(inputs, date, how, prepare, top)

    def load(self, paths: Paths, *, library: str | None = None, case: str | None = None) -> Results:
        """Store types, schemas, references, graphs G, annotation or an export, by their content."""
        from kairos_kg.pipeline.loading import load

        extraction = self._extraction.renewed()
        return load(self.store, self._stages, extraction, as_paths(paths), library, case)

    def extract(
        self,
        inputs: Paths,
        *,
        case: str | None = None,
        each: bool = False,
        split: bool = False,
        workers: int | None = None,
        scheduler: str | None = None,
        types: Paths = (),
        date: datetime.date | None = None,
    ) -> Results:
        """Add documents to a case and fuse them into its graph G."""
        how, type_files = Arrangement(case, each, split, workers, scheduler), as_paths(types)
        return self._take(inputs, date, how, lambda draft: load_types(draft, type_files), None)

    def upload(
        self,
        case: str,
        files: Mapping[str, bytes],
        *,
        overwrite: bool = False,
        date: datetime.date | None = None,
        run: bool = False,
    ) -> Results:
        """`extract`, or `run`, for files with no paths. A case that was run is run again."""
        from kairos_kg.pipeline.loading import upload

        extraction = self._extraction.renewed()
        return upload(self.store, self._stages, extraction, files, case, overwrite, date, run)

    def match(self, case: str, *, schemas: Paths = (), use: PathLike | None = None) -> CaseReport:
        """Choose a schema for a stored case and match its events."""
        libraries = as_paths(schemas)
        return self._write(
            lambda stages: stages.stored(case).refresh(load_scope(stages.draft, libraries, use))
        )

    def predict(
        self,
        case: str,
        *,
        top: int | None = None,
        assume: Sequence[str] = (),
        deny: Sequence[str] = (),
    ) -> CaseReport:
        """Predict from the case's instantiation. With steps to assume or deny, store nothing."""
        if not (assume or deny):
            return self._write(lambda stages: stages.stored(case).predict_only(top))
        return self._read(lambda draft: self._stages(draft).stored(case).what_if(top, assume, deny))

    def show(self, case: str) -> CaseReport:
        return self._read(lambda draft: CaseReport.read(draft, case))

    def documents(self, case: str) -> Sequence[str]:
        return self._read(lambda draft: document_names(draft, case))

    def evidence(self, case: str, document: str) -> Evidence:
        """A document's text, and the mentions that were found in it."""
        return self._read(lambda draft: read_evidence(draft, case, document))

    def original(self, case: str, document: str) -> MediaFile | None:
        """The picture or recording that a document was read from, if it is still at hand."""
        return self._read(lambda draft: originals.original(self.store, draft, case, document))

    def draw(self, name: PathLike, *, graph: bool = False, output: PathLike | None = None) -> str:
        """A case's instantiation or `graph` G, a schema or a schema file, as SVG."""
        from kairos_kg.pipeline.drawing import draw

        with drafting(self.store) as draft:
            return draw(draft, os.fspath(name), graph, Path(output) if output else None)

    def list(self) -> Holdings:
        """The cases, schemas and type files in the store."""
        return self._read(holdings)

    def changes(self, case: str) -> Update:
        """What the last update of a case brought."""
        return self._read(lambda draft: read_update(draft, case))

    def explain(
        self, case: str, *, event: str | None = None, step: str | None = None
    ) -> "Explanation":
        """Why an event matches its step, why a step is predicted, or else why the schema."""
        from kairos_kg.views.explanation import explain

        return self._read(lambda draft: explain(draft, CaseReport.read(draft, case), event, step))

    def correct(
        self,
        case: str,
        *,
        schema: str | None = None,
        event: str | None = None,
        step: str | None = None,
        merge: tuple[str, str] | None = None,
        document: str | None = None,
        reject: bool = False,
        note: str = "",
        undo: int | None = None,
    ) -> CaseReport:
        """Pin or reject a schema, match, merge or prediction, or undo a correction by number."""
        named = correcting.Named(schema, event, step, merge, document)
        verdict = Verdict.REJECT if reject else Verdict.PIN
        if undo is not None:
            return self._write(lambda stages: correcting.undo(stages.stored(case), undo))
        return self._write(lambda s: correcting.correct(s.stored(case), verdict, named, note))

    def conflicts(self, case: str) -> "Disagreements":
        """Where a case's sources disagree, and what later reports only updated."""
        from kairos_kg.pipeline.disagreements import disagreements

        return self._read(lambda draft: disagreements(draft, case, lambda: self._encoder))

    def trust(
        self, case: str, pattern: str | None = None, value: float | None = None
    ) -> "SourceTrust":
        """The trust in each document. With `pattern`, set it to `value`, or with none reset it."""
        from kairos_kg.pipeline.disagreements import set_trust, source_trust

        if pattern is None:
            return self._read(lambda draft: source_trust(draft, case, lambda: self._encoder))
        return self._write(lambda stages: set_trust(stages, case, pattern, value))

    def hypotheses(
        self,
        case: str,
        *,
        need: "PathLike | Need | None" = None,
        top: int = DEFAULT_HYPOTHESES,
        size: int = DEFAULT_SIZE,
    ) -> "Hypotheses":
        """Rank competing accounts that answer an information need, or else the conflicts."""
        from kairos_kg.formats.needs import read_need
        from kairos_kg.pipeline.disagreements import hypotheses

        asked = read_need(Path(need)) if isinstance(need, str | os.PathLike) else need
        return self._read(lambda d: hypotheses(d, case, lambda: self._encoder, asked, top, size))

    def claims(
        self, case: str, *, topics: "PathLike | Sequence[Topic] | None" = None
    ) -> "ClaimReport":
        """Who claims what. `topics` stay with the case, and the claims until the case changes."""
        from kairos_kg.formats.topics import read_topics
        from kairos_kg.pipeline.claims import claims

        own = read_topics(Path(topics)) if isinstance(topics, str | os.PathLike) else topics
        return self._write(lambda stages: claims(stages, case, own, self._entailment))

    def questions(self, case: str, *, top: int = DEFAULT_QUESTIONS) -> QuestionList:
        """Questions across sentences, and open ones. All are stored until the case changes."""
        return transact(self.store, lambda d: QuestionList.of(case, questions_of(d, case), top))

    def evaluate(self, labels: PathLike | None = None) -> Evaluation:
        """Score selection and matching against a file of labels, or the corrected cases."""
        from kairos_kg.pipeline.learning import evaluate

        return self._read(lambda draft: evaluate(self._stages(draft), read_labels(draft, labels)))

    def learn(self, labels: PathLike | None = None, *, reset: bool = False) -> Learning | None:
        """Refit the matcher to the same labels, for this store only; or `reset` it."""
        from kairos_kg.pipeline.learning import forget, learn

        if reset:
            return transact(self.store, forget)
        return self._write(lambda stages: learn(stages, read_labels(stages.draft, labels)))

    def remove(
        self,
        case: str | None = None,
        *,
        document: str | None = None,
        schema: str | None = None,
        library: str | None = None,
        types: str | None = None,
        reference: str | None = None,
        frames: str | None = None,
    ) -> None:
        """Erase a case, one of its documents, a schema, a library, or a file that was loaded."""
        named = case, document, schema, library, types, reference, frames
        self._write(lambda stages: removing.remove(stages, *named))
        if case:
            removing.erase_caches(self.store, case)

    def query(self, query: PathLike, /, **parameters: Value) -> QueryResult:
        """Run a named query, a file or a text of SPARQL. Its hints are logged as warnings."""
        question = Question(query_source(query), parameters)
        result = self._read(lambda draft: answer(draft, question, lambda: self._encoder))
        for hint in result.hints:
            warn(hint)
        return result

    def serve(
        self,
        *,
        port: int | None = None,
        host: str | None = None,
        token: str | None = None,
        allow_hosts: Sequence[str] = (),
        limits: "Limits | None" = None,
        library: PathLike | None = None,
    ) -> None:
        """Answer HTTP until interrupted. Any host but loopback needs `token` or $KAIROS_TOKEN."""
        from kairos_kg.server.app import serve

        token = token or os.environ.get("KAIROS_TOKEN")
        serve(self, port, host, token, allow_hosts, limits, library)

    def export(
        self,
        case: str | None = None,
        *,
        format: str,
        output: PathLike | IO[bytes] | None = None,
        library: str | None = None,
        private: bool = False,
        min_confidence: float = 0.0,
        observed: bool = False,
        include: Sequence[str] = (),
    ) -> bytes:
        """Export a case, a library, or else the whole store. With no `output`, return the bytes."""
        from kairos_kg.pipeline.exporting import Selection, export_stored

        def select(draft: Draft) -> Selection:
            return Selection(draft, case, library, private, min_confidence, observed, include)

        return export_stored(self.store, self._stages, select, format, output)

    def backup(self, file: PathLike) -> "Contents":
        """Write the whole store, as it is at one moment, to a ZIP file."""
        from kairos_kg.store.backups import back_up

        with replacing(Path(file)) as target:
            return self._read(lambda draft: back_up(self.store, draft, target))

    def restore(self, file: PathLike) -> "Contents":
        """Fill this store, which must be new, from a backup."""
        from kairos_kg.store.backups import restore

        return restore(self.store, Path(file))

    def doctor(self) -> "Checkup":
        """Check the store, the models, the extras and the disk. Nothing is fetched."""
        from kairos_kg.pipeline.doctor import doctor

        return doctor(self.store)

    @staticmethod
    def validate(
        paths: Paths,
        *,
        types: Paths = (),
        shapes: Paths = (),
        baseline: PathLike | None = None,
        data_graph_file: PathLike | None = None,
    ) -> "Report":
        """Check SDF files and libraries against the shapes. No store is used."""
        from kairos_kg.curation.validation import validate

        return validate(
            as_paths(paths),
            types=as_paths(types),
            shapes=as_paths(shapes),
            baseline=Path(baseline) if baseline else None,
            data_graph_file=Path(data_graph_file) if data_graph_file else None,
        )

    @cached_property
    def schemas(self) -> "SchemaCommands":
        """The curation commands: `kb.schemas.pack(…)` is `kairos schemas pack …`."""
        from kairos_kg.curation.commands import SchemaCommands

        return SchemaCommands(lambda: drafting(self.store), lambda: self._encoder)

    def shelf(self, library: PathLike | None = None) -> "Shelf":
        """All schemas as the workbench has them. Those in the folder `library` can be edited."""
        from kairos_kg.pipeline.shelf import Shelf

        return Shelf(self.store, Path(library) if library else None)

    def types(
        self, words: str, *, kind: str | None = None, top: int = 5, similar: bool = False
    ) -> "Sequence[TypeHit]":
        """Find types by qnode, label or meaning. With no store, among the built-in ones."""
        from kairos_kg.curation.type_search import search_types

        with drafting(self.store) as draft:
            return search_types(draft, words, lambda: self._encoder, kind, top, similar)

    def fetch(
        self,
        what: str = "xpo",
        *,
        output: PathLike | None = None,
        url: str | None = None,
        contact: str | None = None,
        force: bool = False,
        uses: Sequence[str] = (),
    ) -> "Path | Fetched | Checkup":
        """Download "xpo" for `load`, store what "wikidata" knows, or prepare the "models"."""
        from kairos_kg.pipeline.fetching import fetch

        return fetch(self.store, what, Path(output) if output else None, url, contact, force, uses)

    @cached_property
    def _entailment(self) -> "Entailment":
        from kairos_kg.encoders.entailment import Entailment

        return Entailment()

    @cached_property
    def _encoder(self) -> "SentenceEncoder":
        from kairos_kg.encoders.sentences import SentenceEncoder

        return SentenceEncoder()

    @cached_property
    def _extraction(self) -> Extraction:
        return Extraction()

    def _stages(self, draft: Draft) -> "Stages":
        from kairos_kg.pipeline.stages import Stages  # reading a store needs no numeric library

        return Stages(draft, self._encoder, partial(case_cache, self.store))

    def _take(
        self,
        inputs: Paths,
        date: datetime.date | None,
        how: Arrangement,
        prepare: Callable[[Draft], Scope | None],
        top: int | None,
    ) -> Results:
        reader, extraction = InputReader(date), self._extraction.renewed(spool_folder(self.store))
        terms = Terms(top=top, corpus=how.split)
        run = Run(self.store, self._stages, extraction, reader.failures, prepare, terms)
        return take(run, reader, as_paths(inputs), how, self._encoder)

    def _write(self, work: Callable[["Stages"], T]) -> T:
        return transact(self.store, lambda draft: work(self._stages(draft)))

    def _read(self, work: Callable[[Draft], T]) -> T:
        require_store(self.store)
        return consult(self.store, work)
