"""Sorts a corpus into cases before any is run, holding its documents on disk and not in memory."""

import pickle
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial

from kairos_kg.corpus.gists import Gist, opening_of
from kairos_kg.corpus.grouping import CHUNK, Newcomer, admit, assign_cases, case_name
from kairos_kg.corpus.index import Index, index_file, open_index
from kairos_kg.encoders.sentences import SentenceEncoder, Vectors
from kairos_kg.intake.graph_files import MEDIA_TYPE
from kairos_kg.intake.inputs import CaseInputs, Input
from kairos_kg.intake.outcomes import Task
from kairos_kg.model.english import in_english
from kairos_kg.model.errors import InputError, StoreError
from kairos_kg.model.evidence import Document, Evidence
from kairos_kg.model.fingerprints import code_fingerprint, fingerprint
from kairos_kg.model.lazy import Lazily
from kairos_kg.model.names import last_name
from kairos_kg.model.progress import progress
from kairos_kg.model.vocabulary import Iri
from kairos_kg.pipeline.running import Run
from kairos_kg.pipeline.transactions import consult
from kairos_kg.store.cases import document_versions
from kairos_kg.store.catalogue import WITHHELD, NamedGraph, thing_in
from kairos_kg.store.draft import Draft
from kairos_kg.store.originals import digest_in

SORTING = ""  # the owner of the outcomes that were needed to sort their documents
_TABLE = """
CREATE TABLE inputs (origin, record, content, case_name, data, UNIQUE (origin, record));
CREATE INDEX contents ON inputs (content);
CREATE INDEX cases ON inputs (case_name);
"""


class Corpus:
    """A run's documents, in a private temporary database."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.executescript(_TABLE)

    def add(self, inputs: Iterable[Input]) -> None:
        rows = (
            (each.origin, each.document.name.partition("#")[2], each.content, pickle.dumps(each))
            for each in map(Input.located, inputs)
        )
        self._database.executemany("INSERT OR IGNORE INTO inputs VALUES (?, ?, ?, NULL, ?)", rows)

    def __bool__(self) -> bool:
        return bool(self._database.execute("SELECT 1 FROM inputs").fetchone())

    def has(self, content: str) -> bool:
        query = "SELECT 1 FROM inputs WHERE content = ?"
        return bool(self._database.execute(query, (content,)).fetchone())

    def place(self, case_of: Callable[[str], str | None]) -> None:
        self._database.create_function("case_of", 1, case_of)
        self._database.execute("UPDATE inputs SET case_name = case_of(content)")

    def unplaced(self) -> list[int]:
        """The first document with each content that has no case."""
        query = "SELECT min(rowid) FROM inputs WHERE case_name IS NULL GROUP BY content ORDER BY 1"
        return [number for (number,) in self._database.execute(query)]

    def inputs(self, column: str, value: object) -> list[Input]:
        query = f"SELECT data FROM inputs WHERE {column} = ? ORDER BY rowid"
        return [pickle.loads(data) for (data,) in self._database.execute(query, (value,))]

    def cases(self) -> Sequence[CaseInputs]:
        query = (
            "SELECT case_name FROM inputs WHERE case_name NOTNULL GROUP BY 1 ORDER BY min(rowid)"
        )
        names = [name for (name,) in self._database.execute(query)]
        return Lazily(lambda name: CaseInputs(name, None, self.inputs("case_name", name)), names)


@contextmanager
def held_corpus(inputs: Iterable[Input]) -> Iterator[Corpus]:
    try:
        # With no name, SQLite uses an unlinked file, so nothing is left if we are killed.
        with closing(sqlite3.connect("")) as database:
            (corpus := Corpus(database)).add(inputs)
            yield corpus
    except sqlite3.Error as error:
        raise StoreError(f"cannot hold the corpus in $TMPDIR: {error}") from error


@dataclass
class Splitter:
    """`embed` and `prefetch` may work on a cluster. The second extracts ahead, into the spool."""

    run: Run
    encoder: SentenceEncoder
    embed: Callable[[Sequence[str]], Vectors]
    prefetch: Callable[[Sequence[Task], str], None] = lambda tasks, case: None

    def split(self, corpus: Corpus) -> None:
        with self._index() as index:
            if abandoned := [each for each in index.planned() if not corpus.has(each)]:
                for content in abandoned:
                    index.drop(content)
                self._catch_up(index)
            corpus.place(index.case_of)
            numbers = corpus.unplaced()
            for start in progress(range(0, len(numbers), CHUNK), "Sorting", "chunks"):
                chunk = [
                    each
                    for n in numbers[start : start + CHUNK]
                    for each in corpus.inputs("rowid", n)
                ]
                assign_cases(index, self._newcomers(corpus, chunk))
            corpus.place(index.case_of)

    def copies(self, documents: dict[str, int]) -> dict[str, int]:
        """How many of each case's documents repeat another, once all are stored."""
        with self._index() as index:
            return {case: max(n - index.originals(case), 0) for case, n in documents.items()}

    @contextmanager
    def _index(self) -> Iterator[Index]:
        with open_index(index_file(self.run.store.folder)) as index:
            index.require_method(
                fingerprint(code_fingerprint("kairos_kg.corpus"), self.encoder.fingerprint)
            )
            self._catch_up(index)
            yield index

    def _catch_up(self, index: Index) -> None:
        """Take in the documents that were stored since, by whatever command."""
        new = consult(self.run.store, lambda draft: index.reconcile(document_versions(draft)))
        for start in progress(range(0, len(new), CHUNK), "Indexing", "chunks"):
            found = consult(self.run.store, partial(_stored, index, new[start : start + CHUNK]))
            unknown = {content: (case, text) for _, content, case, text in found if text}
            gists = self._gists([text for _, text in unknown.values()])
            for (content, (case, _)), gist in zip(unknown.items(), gists, strict=True):
                admit(index, content, gist, case)
            for version, content, case, _ in found:
                index.record(version, content, case)
            index.checkpoint()

    def _newcomers(self, corpus: Corpus, inputs: Sequence[Input]) -> list[Newcomer]:
        """What is not English text is extracted first, for its English words."""
        tasks = {each.content: Task(each) for each in inputs if not _is_english_text(each)}
        self.prefetch(list(tasks.values()), SORTING)
        english = {}
        for each in progress(inputs, "Reading", "documents"):
            try:
                task = tasks.get(each.content)
                outcome = task and self.run.extraction.outcome(task, SORTING)
                english[each.content] = _english(outcome.evidence) if outcome else each.document
            except InputError as error:
                twins = corpus.inputs("content", each.content)[1:]
                self.run.failures += [error, *(InputError(t.label, error.cause) for t in twins)]
        gists = self._gists(list(english.values()))
        return [
            Newcomer(content, gist, case_name(document, content))
            for (content, document), gist in zip(english.items(), gists, strict=True)
        ]

    def _gists(self, documents: Sequence[Document]) -> list[Gist]:
        openings = self.embed(list(map(opening_of, documents))) if documents else ()
        return list(map(Gist.of, documents, openings))


def _stored(
    index: Index, versions: Sequence[str], draft: Draft
) -> list[tuple[str, str, str, Document | None]]:
    """Each version that is still there, with its content, its case and any English to index."""
    entries = {each: draft.entry(Iri(each.partition(" ")[0])) for each in versions}
    return [
        (version, content, last_name(entry.owner), english)
        for version, entry in entries.items()
        if entry and entry.owner
        for content, english in [_content(draft, index, entry)]
    ]


def _content(draft: Draft, index: Index, entry: NamedGraph) -> tuple[str, Document | None]:
    if known := next(filter(index.case_of, entry.settings), None):
        return known, None
    if not {MEDIA_TYPE, WITHHELD}.isdisjoint(entry.settings):
        return "", None
    evidence = draft.read(Evidence, entry.iri, thing_in(entry.iri))
    content = digest_in(entry) or fingerprint(evidence.document.text)
    return content, None if index.case_of(content) else _english(evidence)


def _is_english_text(given: Input) -> bool:
    return not given.media and given.document.language in ("en", "", None)


def _english(evidence: Evidence) -> Document:
    """Of a media file, only what is said or written in it: scenes of one kind all look alike."""
    rendered = in_english(evidence).evidence
    text = rendered.document.text
    if rendered.passages:
        text = "\n".join(p.span.of(text) for p in rendered.passages if p.locator.channel.verbal)
    return replace(rendered.document, text=text, title=evidence.english_title)
