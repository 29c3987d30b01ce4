"""The JSON API: thin callers of `KnowledgeBase`. No parameter of it is ever used as a path."""

import datetime
import json
import logging
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response, UploadFile
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from kairos_kg.formats.needs import parse_need
from kairos_kg.formats.topics import parse_topics
from kairos_kg.intake.schemas import BUILTIN, builtin_folder
from kairos_kg.intake.uploads import staged, without_folder
from kairos_kg.knowledge_base import KnowledgeBase
from kairos_kg.model.errors import KairosError, NotFoundError
from kairos_kg.model.names import slug
from kairos_kg.model.progress import intercepting
from kairos_kg.model.questions import DEFAULT_QUESTIONS
from kairos_kg.pipeline.exporting import FORMATS
from kairos_kg.server.bodies import (
    ClaimOptions,
    Failure,
    HypothesisOptions,
    RunOptions,
    TrustOptions,
    Uploaded,
)
from kairos_kg.server.sparql import respond
from kairos_kg.store.analyst import Question
from kairos_kg.store.named_queries import NamedQuery, named_queries
from kairos_kg.views.listings import Holdings

router = APIRouter(prefix="/api")
# Models use every core, so a second call that runs them would gain nothing by not waiting.
MODELS = threading.Lock()
Json = dict[str, Any]


def _base(request: Request) -> KnowledgeBase:
    base: KnowledgeBase = request.app.state.base
    return base


def _filled(base: Annotated[KnowledgeBase, Depends(_base)]) -> KnowledgeBase:
    if not base.store.exists():
        raise HTTPException(404, "the store is empty; upload a case first")
    return base


Base = Annotated[KnowledgeBase, Depends(_base)]
Filled = Annotated[KnowledgeBase, Depends(_filled)]


@router.get("/cases")
def cases(base: Base) -> Holdings:
    """The cases, schemas and type files in the store."""
    return base.list() if base.store.exists() else Holdings((), (), ())


@router.post("/cases/{case:path}/documents")
def upload(
    base: Base,
    case: str,
    files: list[UploadFile],
    overwrite: Annotated[bool, Query(description="Replace documents of the same names.")] = False,
    date: Annotated[datetime.date | None, Query(description="For undated documents.")] = None,
) -> Uploaded:
    """Add articles or graphs G to a case, which is made if it is new.

    Sending a file again changes nothing. Another text under a name that is taken is kept beside
    the first, unless `overwrite` is set. A case that has been run is run again.
    """
    with MODELS, _warnings() as warnings:
        results = base.upload(case, _named(files), overwrite=overwrite, date=date)
    return Uploaded(
        case=case,
        documents=sorted(base.documents(case)),
        events=len(results[0].graph.reported),
        failures=[Failure(file=f.file, line=f.line, cause=f.cause) for f in results.failures],
        warnings=[record.getMessage() for record in warnings],
    )


@router.post("/cases/{case:path}/run")
def run(base: Filled, case: str, options: RunOptions | None = None) -> Json:
    """Match a case and predict. The answer is what `kairos run --format json` prints."""
    options = options or RunOptions()
    with MODELS:
        base.match(case, use=None if options.use is None else _schema(base, options.use))
        return base.predict(case, top=options.top).json()


@router.get("/cases/{case:path}/conflicts")
def conflicts(base: Filled, case: str) -> Json:
    """Where the sources disagree. The answer is what `kairos conflicts --format json` prints."""
    return base.conflicts(case).json()


@router.get("/cases/{case:path}/trust")
def trust(base: Filled, case: str) -> Json:
    """The trust in each document, and which are copies."""
    return base.trust(case).json()


@router.post("/cases/{case:path}/trust")
def set_trust(base: Filled, case: str, options: TrustOptions) -> Json:
    """Set the trust in some documents, and bring belief, matches and predictions up to date."""
    with MODELS:
        return base.trust(case, options.pattern, options.trust).json()


@router.post("/cases/{case:path}/hypotheses")
def hypotheses(base: Filled, case: str, options: HypothesisOptions | None = None) -> Json:
    """Rank competing accounts. The answer is what `kairos hypotheses --format json` prints."""
    options = options or HypothesisOptions()
    need = None if options.need is None else parse_need(options.need, "need")
    return base.hypotheses(case, need=need, top=options.top, size=options.size).json()


@router.get("/cases/{case:path}/questions")
def questions(
    base: Filled, case: str, top: Annotated[int, Query(ge=1)] = DEFAULT_QUESTIONS
) -> Json:
    """What `kairos questions --format json` prints."""
    return base.questions(case, top=top).json()


@router.get("/cases/{case:path}/claims", response_model=Json)
def claims(
    base: Filled,
    case: str,
    form: Annotated[str, Query(alias="format", pattern="^(json|aif)$")] = "json",
) -> Json | Response:
    """What `kairos claims --format json` or `--format aif` prints."""
    with MODELS:
        found = base.claims(case)
    return found.json() if form == "json" else Response(found.aif(), media_type="text/turtle")


@router.post("/cases/{case:path}/claims")
def set_topics(base: Filled, case: str, options: ClaimOptions) -> Json:
    """Give a case its own topics, and answer with its claims under them."""
    topics = parse_topics(options.topics, "topics") if options.topics else ()
    with MODELS:
        return base.claims(case, topics=topics).json()


@router.get("/cases/{case:path}")
def show(base: Filled, case: str) -> Json:
    """A case's schema, matches and predictions."""
    return base.show(case).json()


@router.post("/validate")
def validate(files: list[UploadFile]) -> Json:
    """Check SDF files as one library. The answer is what `kairos validate --format json` prints.

    A subschema is sent under its relative name, such as `parts/trial.json`. Nothing is stored.
    """
    from kairos_kg.views.findings import findings_json

    with staged(_named(files)) as folder:
        report = json.dumps(findings_json(KnowledgeBase.validate(folder)), ensure_ascii=False)
    return dict(json.loads(without_folder(report, folder)))


@router.get("/export", response_class=FileResponse)
def export(
    base: Filled,
    form: Annotated[str, Query(alias="format", description=", ".join(FORMATS))],
    case: str | None = None,
    library: str | None = None,
    private: Annotated[bool, Query(description="With texts, privateData and notes.")] = False,
    min_confidence: Annotated[float, Query(ge=0, le=1)] = 0,
    observed: Annotated[bool, Query(description="Only observed facts.")] = False,
    include: Annotated[tuple[str, ...], Query(description="ontology, shapes, description")] = (),
) -> Response:
    """Export a case, a library, or else the whole store. A format of several files is zipped."""
    # Written whole before any of it is sent, so that a failure is a status and not half a file.
    with ExitStack() as held:
        path = Path(held.enter_context(tempfile.TemporaryDirectory(prefix="kairos-")), "export")
        base.export(
            case,
            format=form,
            output=path,
            library=library,
            private=private,
            min_confidence=min_confidence,
            observed=observed,
            include=include,
        )
        suffix, media_type = FORMATS[form].suffix, FORMATS[form].media_type
        if FORMATS[form].folder:
            path = Path(shutil.make_archive(str(path), "zip", path))
            suffix, media_type = ".zip", "application/zip"
        return FileResponse(
            path,
            media_type=media_type,
            filename=(slug(case or library or "") or "kairos") + suffix,
            background=BackgroundTask(held.pop_all().close),
        )


@router.get("/queries")
def queries() -> list[NamedQuery]:
    """The named queries, with their parameters and their SPARQL."""
    return list(named_queries().values())


@router.get("/queries/{name}", response_class=Response)
async def query(request: Request, name: str) -> Response:
    """Run a named query. Its parameters are those of the address, as in `?case=demo`.

    The answer is a SPARQL result in the format that `Accept` asks for, and by default JSON.
    """
    if name not in named_queries():
        raise NotFoundError("named query", name, named_queries())
    if len(given := dict(request.query_params)) < len(request.query_params.multi_items()):
        raise KairosError("a parameter is given twice")
    return await respond(request, Question(named_queries()[name].text, given))


def _named(files: list[UploadFile]) -> dict[str, bytes]:
    named = {file.filename or "": file.file.read() for file in files}
    if len(named) < len(files):
        raise KairosError("two files have one name; rename one, or send them apart")
    return named


def _schema(base: KnowledgeBase, name: str) -> str:
    """The full name of a known schema. `use` would take anything else for a file on the server."""
    builtin = (f"{BUILTIN}/{path.stem}" for path in builtin_folder().glob("*.json"))
    known = sorted({*base.list().schemas, *builtin})
    if not (found := [each for each in known if name in (each, each.rpartition("/")[2])]):
        raise NotFoundError("schema", name, known)
    if found[1:]:
        raise KairosError(f'the schema name "{name}" is ambiguous; say {" or ".join(found)}')
    return found[0]


@contextmanager
def _warnings() -> Iterator[list[logging.LogRecord]]:
    """What this thread warns of meanwhile, which a client has no terminal to see."""
    said, thread = list[logging.LogRecord](), threading.get_ident()

    def listen(record: logging.LogRecord) -> bool:
        if record.thread == thread and record.levelno >= logging.WARNING:
            said.append(record)
        return True

    with intercepting(listen):
        yield said
