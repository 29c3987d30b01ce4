import re
import subprocess
import sys
from pathlib import Path

import pytest

from kairos_kg import KairosError
from kairos_kg.intake.plugins import extracted
from kairos_kg.model.evidence import Document, EventMention, Evidence, Link, LinkKind, Span

DOCS = Path(__file__).parents[2] / "docs" / "extractors.md"
CAPTIONS = """1
00:00:01,000 --> 00:00:04,000
The river flooded the old town.

2
00:00:05,000 --> 00:00:08,000
Police evacuated the residents from their homes.
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The documented plug-in, installed by pip into a folder of its own."""
    source, target = tmp_path_factory.mktemp("plugin"), tmp_path_factory.mktemp("site")
    for language, name in (("toml", "pyproject.toml"), ("python", "captions.py")):
        (text,) = re.findall(rf"```{language}\n(.*?)```", DOCS.read_text(), re.DOTALL)
        (source / name).write_text(text)
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--quiet", "--target", target]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, source], check=True)
    return target


def test_installed_plugin_takes_a_new_file_type_to_the_matcher(
    site, base, library, tmp_path, monkeypatch
):
    (folder := tmp_path / "tv").mkdir()
    (folder / "news.srt").write_text(CAPTIONS)
    (folder / "noise.srt").write_bytes(b"\xff\xfe\xfa")
    monkeypatch.syspath_prepend(site)
    results = base.run(folder, use=library / "flood.json")
    assert [Path(failure.file).name for failure in results.failures] == ["noise.srt"]
    (report,) = results
    assert [event.provenance for event in report.graph.events] == [
        ("news.srt:10-17",),
        ("news.srt:39-48",),
    ]
    assert "evacuate" in {report.steps[match.step].name for match in report.instantiation.matches}


def test_file_that_no_plugin_takes_is_refused(base, tmp_path):
    (tmp_path / "news.sbv").write_text(CAPTIONS)
    with pytest.raises(KairosError, match="is not a document"):
        base.run(tmp_path / "news.sbv")


@pytest.mark.parametrize(
    ("spans", "links", "message"),
    [
        ([Span(5, 99)], (), "outside the text"),
        ([Span(0, 4)] * 2, (), "more than one EventMention at 0-4"),
        ([Span(0, 4)], (Link(LinkKind.BEFORE, Span(0, 4), Span(5, 9)),), "not both event mentions"),
    ],
)
def test_evidence_that_breaks_the_contract_is_refused(spans, links, message):
    class Careless:
        def extract(self, document):
            events = tuple(EventMention(span=span, sentence=Span(0, 9)) for span in spans)
            return Evidence(document=document, events=events, links=links)

    with pytest.raises(KairosError, match=f"a.txt: the extractor Careless gave .*{message}"):
        extracted(Careless(), Document(name="a.txt", text="Rain fell."), Path("a.txt"))
