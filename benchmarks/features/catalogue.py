"""What each feature is, said to each interface that offers it. Paths are in the inputs' folder."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from kairos_kg import KnowledgeBase
from kairos_kg.pipeline.exporting import FORMATS


@dataclass(frozen=True)
class Feature:
    """`http` is requests and `page` a visit. In both, `<PATH` sends those files."""

    name: str
    command: str
    python: Callable[[KnowledgeBase], object]
    http: tuple[str, ...] = ()
    page: str = ""


def _run(name: str, path: str) -> Feature:
    requests = f"POST /api/cases/new/documents <{path}", "POST /api/cases/new/run"
    return Feature(
        f"run: {name}",
        f"run {path} --case new",
        lambda base: base.run(path, case="new")[0].text(),
        requests,
        f"/ <{path}",
    )


def _look(command: str, python: Callable[[KnowledgeBase], object], verb: str = "GET") -> Feature:
    tab = "conflicts" if command in ("hypotheses", "trust") else command
    request, page = f"{verb} /api/cases/news/{command}", f"/case?name=news&tab={tab}"
    return Feature(command, f"{command} news", python, (request,), page)


def _export(form: str) -> Feature:
    return Feature(
        f"export: {form}",
        f"export news --format {form} -o out",
        lambda base: base.export("news", format=form, output="out"),
        (f"GET /api/export?case=news&format={form}",),
    )


def _query(name: str, page: str = "", **parameters: str) -> Feature:
    given = [f"{key}={value}" for key, value in parameters.items()]
    return Feature(
        f"query: {name}",
        " -p ".join([f"query {name}", *given]),
        lambda base: list(base.query(name, **parameters)),
        (f"GET /api/queries/{name}?{'&'.join(given)}",),
        page,
    )


_CASE = "/case?name=news"
FEATURES = (
    _run("articles", "articles"),
    _run("graph G", "graph.json"),
    _run("Russian", "russian"),
    _run("speech", "speech"),
    _run("pictures", "pictures"),
    _run("video", "video"),
    Feature("run --split", "run corpus --split", lambda base: base.run("corpus", split=True)),
    Feature(
        "run: unchanged",
        "run articles --case news --use terrorist_attack",
        lambda base: base.run("articles", case="news", use="terrorist_attack"),
    ),
    Feature(
        "extract: one more",
        "extract added --case news",
        lambda base: base.extract("added", case="news"),
        ("POST /api/cases/news/documents <added",),
    ),
    Feature("load: schemas", "load other", lambda base: base.load("other")),
    Feature(
        "draw: schema",
        "draw riot0",
        lambda base: base.draw("riot0"),
        (),
        "/schema?name=library/riot0",
    ),
    Feature("match", "match news", lambda base: base.match("news"), ("POST /api/cases/news/run",)),
    Feature("predict", "predict news --top 10", lambda base: base.predict("news", top=10)),
    Feature("list", "list", KnowledgeBase.list, ("GET /api/cases",), "/"),
    Feature(
        "show", "show news", lambda base: base.show("news").text(), ("GET /api/cases/news",), _CASE
    ),
    Feature("changes", "changes news", lambda base: base.changes("news")),
    Feature(
        "explain", "explain news", lambda base: base.explain("news"), (), f"{_CASE}&tab=sources"
    ),
    Feature(
        "correct", "correct news --schema riot0", lambda base: base.correct("news", schema="riot0")
    ),
    _look("conflicts", lambda base: base.conflicts("news")),
    _look("hypotheses", lambda base: base.hypotheses("news"), "POST"),
    _look("claims", lambda base: base.claims("news")),
    _look("questions", lambda base: base.questions("news")),
    Feature(
        "trust",
        "trust news 1.txt 0.3",
        lambda base: base.trust("news", "1.txt", 0.3),
        ('POST /api/cases/news/trust {"pattern":"1.txt","trust":0.3}',),
    ),
    Feature("evaluate", "evaluate --labels labels.json", lambda base: base.evaluate("labels.json")),
    Feature("learn", "learn --labels labels.json", lambda base: base.learn("labels.json")),
    Feature("remove", "remove news", lambda base: base.remove("news")),
    _query("timeline", f"{_CASE}&tab=timeline", case="news"),
    _query("identities", f"{_CASE}&tab=entities", case="news"),
    _query("who-did-what", "/query?name=who-did-what&case=news", case="news"),
    _query("search", words="police"),
    _query("similar-events", to="arrest"),
    *map(_export, FORMATS),
    Feature(
        "draw: graph G",
        "draw news --graph",
        lambda b: b.draw("news", graph=True),
        (),
        f"{_CASE}&tab=graph",
    ),
    Feature("types", "types explosion", lambda base: base.types("explosion")),
    Feature(
        "validate",
        "validate library",
        lambda base: base.validate("library"),
        ("POST /api/validate <library",),
        "/library",
    ),
    Feature(
        "schemas new",
        "schemas new flood",
        lambda base: base.schemas.new("flood", output="out.json"),
    ),
    Feature(
        "schemas diff", "schemas diff library edited", lambda b: b.schemas.diff("library", "edited")
    ),
    Feature("schemas pack", "schemas pack library", lambda base: base.schemas.pack("library")),
    Feature(
        "schemas convert",
        "schemas convert packed.json --to turtle",
        lambda base: base.schemas.convert("packed.json", to="turtle"),
    ),
    Feature(
        "schemas fix",
        "schemas fix packed.json -o out",
        lambda b: b.schemas.fix("packed.json", output="out"),
    ),
    Feature("schemas tag", "schemas tag library", lambda base: base.schemas.tag("library")),
    Feature(
        "schemas import", "schemas import profile.txt", lambda b: b.schemas.import_("profile.txt")
    ),
    Feature(
        "schemas induce",
        "schemas induce cases --min-cases 1",
        lambda base: base.schemas.induce("cases", min_cases=1),
    ),
    Feature(
        "schemas evidence", "schemas evidence news", lambda base: base.schemas.evidence("news")
    ),
    Feature("backup", "backup out", lambda base: base.backup("out")),
    Feature(
        "restore",
        "restore backup.zip --store out",
        lambda _: KnowledgeBase(Path("out").absolute()).restore("backup.zip"),
    ),
    Feature("doctor", "doctor", KnowledgeBase.doctor),
)
