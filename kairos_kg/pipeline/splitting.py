"""Sorts a corpus into cases before any is run."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from kairos_kg.corpus.gists import Gist, opening_of
from kairos_kg.corpus.grouping import CHUNK, Newcomer, admit, assign_cases, case_name
from kairos_kg.corpus.index import Index, index_file, open_index
from kairos_kg.encoders.sentences import SentenceEncoder, Vectors
from kairos_kg.intake.graph_files import MEDIA_TYPE
from kairos_kg.intake.inputs import Input
from kairos_kg.intake.outcomes import Task
from kairos_kg.model.english import in_english
from kairos_kg.model.errors import InputError
from kairos_kg.model.evidence import Document, Evidence
from kairos_kg.model.fingerprints import code_fingerprint, fingerprint
from kairos_kg.model.names import last_name
from kairos_kg.model.progress import progress
from kairos_kg.model.vocabulary import Iri
from kairos_kg.pipeline.held_corpus import Corpus
from kairos_kg.pipeline.running import Run
from kairos_kg.pipeline.transactions import consult
from kairos_kg.store.cases import document_versions
from kairos_kg.store.catalogue import WITHHELD, NamedGraph, thing_in
from kairos_kg.store.draft import Draft
from kairos_kg.store.originals import digest_in

SORTING = ""  # the owner of the outcomes that were needed to sort their documents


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
