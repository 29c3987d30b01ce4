"""Try each limit under a cap on memory and time. The status is 1 if one does not hold.

python -m benchmarks.limits [WORDS OF A LIMIT'S NAME ...]
"""

import logging
import re
import resource
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.forks import apart
from benchmarks.limits import files
from kairos_extractors.text.lexicon import read_lexicon
from kairos_kg import KairosError, KnowledgeBase
from kairos_kg.formats.needs import read_need
from kairos_kg.formats.profiles import read_profile
from kairos_kg.intake.inputs import InputReader
from kairos_kg.model.progress import log

MB = 2**20
_FOR_SIZE = re.compile("limit|past|at most|more than|larger than|has over")
MEMORY, SECONDS = 4096 * MB, 120


class Limit(NamedTuple):
    name: str
    size: int
    make: Callable[[Path, int], Path]
    use: Callable[[Path], object]


def _base(path: Path) -> KnowledgeBase:
    return KnowledgeBase(path.with_name("store"))


def load(path: Path) -> object:
    return _base(path).load(path)


def read(path: Path) -> object:
    return InputReader().cases([path], None, each=False)


def match(events: int, schema: Path) -> object:
    return _base(schema).run(files.graph(schema.parent, events), use=schema)


def match_graph(graph: Path) -> object:
    return _base(graph).run(graph, use=files.tree(graph.parent, 5000))


def query(path: Path) -> object:
    load(files.tree(path.parent, 2))
    return _base(path).query(path)


LIMITS = (
    Limit("SDF, bytes", 128 * MB, files.padded, load),
    Limit("SDF, commas and brackets", 10_000_000, files.empty_objects, load),
    Limit("SDF, nesting", 100, files.nested, load),
    Limit("SDF, steps", 50_000, files.tree, load),
    Limit("SDF, events", 50_000, files.graph, load),
    Limit("SDF, levels of steps", 100, files.chain, partial(match, 3)),
    Limit("SDF, subschema references", 20, files.references, load),
    Limit("matching, steps", 5_000, files.tree, partial(match, 3)),
    Limit("matching, events on 5,000 steps", 2_000, files.graph, match_graph),
    Limit("profile, steps", 50_000, files.profile, lambda p: read_profile(p.read_text(), p)),
    Limit("document, characters", 5_000_000, files.article, read),
    Limit("articles, bytes", 128 * MB, files.records, read),
    Limit("mention lines, bytes", 128 * MB, files.mention_lines, read),
    Limit("table, records", 500_000, files.short_rows, read),
    Limit("table, lines", 5_000_000, files.blank_lines, read),
    Limit("brat, lines", 500_000, files.annotation, read),
    Limit("LTF, tags", 3_000_000, files.ltf, read),
    Limit("web page, bytes", 16 * MB, files.page_of_bytes, read),
    Limit("web page, elements", 50_000, files.page_of_elements, read),
    Limit("web page, levels", 256, files.page_of_levels, read),
    Limit("PDF, pages", 2_000, files.pdf, read),
    Limit("Word file, MB unpacked", 32, files.word, read),
    Limit("folders, levels", 64, files.folders, read),
    Limit("information need, characters", 100_000, files.need, read_need),
    Limit("lexicon, lines", 100_000, files.lexicon, read_lexicon),
    Limit("query, bytes", MB, files.long_query, query),
    Limit("query, levels", 64, files.deep_query, query),
    Limit("query, operators", 4_000, files.wide_query, query),
)


def tried(limit: Limit, size: int) -> tuple[str, str]:
    """What became of a file of this size, and at what cost."""
    with tempfile.TemporaryDirectory() as folder:
        path = apart(partial(limit.make, Path(folder), size))
        try:
            return apart(partial(_capped, limit.use, path))
        except EOFError:
            return "killed", ""
        except ChildProcessError as error:
            return str(error).splitlines()[-1], ""


def _capped(use: Callable[[Path], object], path: Path) -> tuple[str, str]:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    outcome = "taken"
    try:
        use(path)
    except KairosError as error:
        outcome = "refused" if _FOR_SIZE.search(str(error)) else str(error)
    used = resource.getrusage(resource.RUSAGE_SELF)
    return outcome, f"{used.ru_utime + used.ru_stime:6.1f} s{used.ru_maxrss / 1024:6.0f} MB"


def main() -> None:
    log.setLevel(logging.ERROR)
    failed = False
    for limit in LIMITS:
        if any(words in limit.name for words in sys.argv[1:] or [""]):
            within, past = tried(limit, limit.size), tried(limit, limit.size + 1)
            print(f"{limit.name:32}{limit.size:12,} ", *within, "| one more:", *past, flush=True)
            failed |= (within[0], past[0]) != ("taken", "refused")
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
