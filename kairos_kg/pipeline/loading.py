"""The course of `load` and `upload`: the files are read first, and then stored in one commit."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from kairos_kg.intake.evidence import Extraction
from kairos_kg.intake.export_files import read_export
from kairos_kg.intake.frames import load_frames
from kairos_kg.intake.inputs import InputReader
from kairos_kg.intake.references import load_references
from kairos_kg.intake.schemas import load_schemas
from kairos_kg.intake.sorting import Sorted
from kairos_kg.intake.types import load_types
from kairos_kg.intake.uploads import as_uploads, staged, unstaged
from kairos_kg.model.inference import DEFAULT_TOP
from kairos_kg.pipeline.originals import keep_uploads
from kairos_kg.pipeline.scope import load_scope
from kairos_kg.pipeline.transactions import transact
from kairos_kg.store.draft import Draft
from kairos_kg.store.protocol import Store
from kairos_kg.views.report import Results

if TYPE_CHECKING:
    from kairos_kg.pipeline.stages import Stages


def load(
    store: Store,
    stages_of: Callable[[Draft], "Stages"],
    extraction: Extraction,
    paths: Sequence[Path],
    library: str | None,
    case: str | None,
) -> Results:
    found, reader = Sorted(), InputReader(annotated=True)
    for path in paths:
        found.add(path)
    found.check_library(library)
    cases = reader.cases(found.cases, case, each=case is None) if found.cases else []
    exports = [read_export(path, case) for path in found.exports]

    def work(draft: Draft) -> Results:
        stages = stages_of(draft)
        load_types(draft, found.types)
        load_references(draft, found.references)
        load_frames(draft, found.frames)
        for path in found.schemas:
            load_schemas(draft, path, library)
        received = [report for each in exports for report in stages.receive(each)]
        results = stages.take_in(extraction, cases, reader.failures)
        return replace(results, reports=(*received, *results))

    return transact(store, work)


def upload(
    store: Store,
    stages_of: Callable[[Draft], "Stages"],
    extraction: Extraction,
    files: Mapping[str, bytes],
    case: str,
    overwrite: bool,
    date: datetime.date | None,
    run: bool,
) -> Results:
    reader = InputReader(date, annotated=True)

    def work(draft: Draft) -> Results:
        scope, top = (load_scope(draft, (), None), DEFAULT_TOP) if run else (None, None)
        return stages_of(draft).take_in(extraction, cases, reader.failures, scope, top)

    with staged(files) as folder:
        cases = as_uploads(reader.cases([folder], case, each=False), overwrite)
        results = transact(store, work)
        keep_uploads(store, cases)
    return replace(results, failures=tuple(unstaged(f, folder) for f in results.failures))
