"""The tutorial's commands work, and the reference pages are current."""

import csv
import io
import re
import shlex
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pyoxigraph
import pytest
from click.testing import CliRunner

from docs import vocabulary
from kairos_kg.cli import kairos
from kairos_kg.store.named_queries import named_queries
from tests.server.conftest import serving

DOCS = Path(vocabulary.__file__).parent
BLOCK = re.compile(r"(?:Save this as `(\S+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)


def run_kairos(words):
    result = CliRunner().invoke(kairos, words, catch_exceptions=False)
    assert result.exit_code == 0, (words, result.stderr)
    if words[0] == "query":
        assert len(result.stdout.splitlines()) > 2, f"{words} finds nothing"
    return result.output


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_tutorial_works_as_written(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("KAIROS_STORE", raising=False)
    monkeypatch.setenv("no_proxy", "*")
    said, url = {}, ""
    with ExitStack() as running:
        for name, language, text in BLOCK.findall((DOCS / "tutorial.md").read_text()):
            if name:
                Path(name).parent.mkdir(exist_ok=True)
                Path(name).write_text(text)
            elif language == "python":
                exec(text, {})
            for line in text.splitlines() if language == "sh" else ():
                program, *words = shlex.split(line.replace("http://127.0.0.1:8765", url))
                if words[0] == "serve":  # on any free port
                    url = running.enter_context(serving("kairos.store")).url
                elif program == "curl":
                    said[line] = subprocess.check_output([program, "-s", *words], text=True)
                else:
                    said[line] = run_kairos(words)

    def output(words):
        return next(text for line, text in said.items() if words in line)

    assert "Did you mean kairos:Event" in output("kairos:Evnt")
    assert "rose to 31" in output("death-toll")
    assert "Red Cross" in output("shared-actors")
    assert "no: No one was killed" in output("conflicts quake")
    assert "[coreference]" in output("questions demo")
    assert {row["caseName"] for row in csv.DictReader(io.StringIO(output("--format csv")))} == {
        "demo"
    }
    assert '"boolean":true' in output("/sparql")
    assert "quake" in capsys.readouterr().out
    assert "<html" in Path("demo.html").read_text()


def test_vocabulary_page_is_current():
    assert vocabulary.PAGE.read_text("utf-8") == vocabulary.page(), "python -m docs.vocabulary"


def test_vocabulary_page_has_every_defined_term():
    quads = (q for path in DOCS.parent.glob("ontology/*.ttl") for q in pyoxigraph.parse(path=path))
    terms = {q.subject.value for q in quads if q.predicate.value.endswith("core#definition")}
    listed = re.findall(r"^\| `\w+:([^`]+)` \| (?:class|property|value)", vocabulary.page(), re.M)
    assert sorted(listed) == sorted(term.partition("#")[2] for term in terms if "#" in term)


def test_every_named_query_is_listed_with_its_question():
    rows = re.findall(
        r"^\| `([\w-]+)` \|.*\| (.*\?.*) \|$", (DOCS / "queries.md").read_text(), re.M
    )
    assert dict(rows) == {query.name: query.question for query in named_queries().values()}
