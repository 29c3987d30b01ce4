"""Each reader, and what a user goes on to do with a file that it has accepted."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from kairos_extractors.text.lexicon import read_lexicon
from kairos_kg import KairosError, KnowledgeBase
from kairos_kg.formats.aif.reading import read_aif
from kairos_kg.formats.brat import read_brat
from kairos_kg.formats.documents import read_documents
from kairos_kg.formats.files import json_text, read_bytes
from kairos_kg.formats.media.subtitles import read_subtitles
from kairos_kg.formats.mention_lines import read_mention_lines
from kairos_kg.formats.needs import read_need
from kairos_kg.formats.profiles import read_profile
from kairos_kg.formats.sdf.folders import SchemaFiles
from kairos_kg.formats.sdf.versions import Version
from kairos_kg.formats.sdf.writer import schema_json
from kairos_kg.intake.graph_files import graph_documents
from kairos_kg.pipeline.exporting import FORMATS

SEEDS = Path(__file__).with_name("seeds")


@dataclass(frozen=True)
class Target:
    """`seeds` is a pattern of files. `use` gets a file that `read` took, and a store."""

    seeds: str
    read: Callable[[Path], object]
    use: Callable[[Path, KnowledgeBase], object] | None = None


def _text(path: Path) -> str:
    return json_text(read_bytes(path), path)


def _read_and_write_schemas(path: Path) -> None:
    files = SchemaFiles("library")
    for schema in files.as_written(path):
        for version in Version:
            schema_json(schema, version)
    files.expanded(path)


def _run(inputs: Path, schemas: Path, base: KnowledgeBase) -> None:
    """Each mutant is a case of its own, named for its folder."""
    case = max(inputs, schemas, key=lambda path: path.parent != SEEDS).parent.name
    base.load(inputs, case=case)
    report = base.match(case, use=schemas)
    report.text(), report.json(), base.predict(case), base.draw(case), base.explain(case).text()
    for form in FORMATS:
        with suppress(KairosError):  # brat needs a text, for one
            base.export(case, format=form, private=True, output=base.store.folder.with_name(form))


def _use_schema(path: Path, base: KnowledgeBase) -> None:
    base.validate(path)
    _run(SEEDS / "graph-2.3.json", path, base)


def _use_case(path: Path, base: KnowledgeBase) -> None:
    _run(path, SEEDS / "schema-3.0.json", base)


def _use_graph(path: Path, base: KnowledgeBase) -> None:
    base.validate(path)
    _use_case(path, base)


TARGETS = {
    "schema": Target("schema-*.json", _read_and_write_schemas, _use_schema),
    "graph": Target("graph-*.json", lambda p: graph_documents(_text(p), p, p.name), _use_graph),
    "profile": Target(
        "profile.txt", lambda p: read_profile(_text(p), p), lambda p, base: base.schemas.import_(p)
    ),
    "brat": Target("*.ann", read_brat, _use_case),
    "ltf": Target("*.ltf.xml", read_documents),
    "need": Target("*.need", read_need),
    "aif": Target("*.ttl", read_aif, _use_case),
    "mentions": Target("*.jsonl", read_mention_lines, _use_case),
    "subtitles": Target("cues.*", read_subtitles),
    "lexicon": Target("*.lexicon", read_lexicon),
}
