"""A quick seeded round of `python -m benchmarks.fuzzing`, and each crash that a long one found."""

from dataclasses import replace

import pytest

from benchmarks.fuzzing import trials
from benchmarks.fuzzing.targets import TARGETS
from kairos_kg.formats import files
from kairos_kg.formats.documents import read_documents
from kairos_kg.intake.inputs import InputReader
from kairos_kg.model.errors import InputError
from tests.builders import write_json
from tests.schema_files import document, step


@pytest.mark.parametrize("reader", TARGETS)
def test_damaged_file_is_taken_or_refused_and_never_crashes(reader, tmp_path):
    used = 2 if reader in ("schema", "graph") else 0
    found = trials.fuzz(reader, mutants=200, used=used, seed=0, folder=tmp_path)
    assert not found.crashes
    assert min(found.outcomes["accepted"], found.outcomes["refused"]) >= 10


def test_fuzzer_finds_a_crash_and_a_hang(tmp_path, monkeypatch):
    def fragile(path):
        while b"event" not in (data := path.read_bytes()):
            pass
        data.decode("utf-8").index("relation: any")

    monkeypatch.setitem(TARGETS, "need", replace(TARGETS["need"], read=fragile))
    monkeypatch.setattr(trials, "_READING_SECONDS", 0.01)
    kinds = {kind.split()[0] for kind in trials.fuzz("need", 100, 0, 0, tmp_path).crashes}
    assert kinds >= {"HangError", "ValueError"}


def test_subschema_with_a_name_too_long_for_a_file_is_refused(base, tmp_path):
    schema = document(step(1, "all", privateData={"subschema": "x" * 300}))
    with pytest.raises(InputError, match="which does not exist"):
        base.load(write_json(tmp_path / "a.json", schema))


@pytest.mark.parametrize(
    ("name", "start", "filler", "limit"),
    [
        ("a.csv", "text\n", "\r", "lines than the limit of 5,000,000"),
        ("a.jsonl", "[0", ",0", "records than the limit of 500,000"),
        ("a.jsonl", '{"events": [], "system": ""}', "\n", "lines than the limit of 500,000"),
        ("a.ann", "", "\n", "lines than the limit of 500,000"),
        ("a.ltf.xml", "", "<", "tags than the limit of 3,000,000"),
    ],
)
def test_file_of_very_many_small_parts_is_refused(tmp_path, name, start, filler, limit):
    (tmp_path / "a.txt").write_text("It rained in the town.")
    count = int(limit.split()[-1].replace(",", "")) + 1
    (path := tmp_path / name).write_text(start + filler * count + "]" * (start == "[0"))
    with pytest.raises(InputError, match=limit):
        InputReader().cases([path], None, each=False)


def test_ltf_offset_may_have_leading_zeros(tmp_path):
    segment = f'<SEG start_char="{3:020}"><ORIGINAL_TEXT>It is in the town</ORIGINAL_TEXT></SEG>'
    (path := tmp_path / "a.ltf.xml").write_text(segment)
    assert read_documents(path).documents[0].text.index("It") == 3


def test_json_of_too_many_values_is_refused_unparsed(monkeypatch):
    monkeypatch.setattr(files, "MAX_VALUES", 6)
    assert files.parse_json("[{},{},{}]", "a.json") == [[{}, {}, {}]]
    with pytest.raises(InputError, match="more commas and opening brackets than the limit of 6"):
        files.parse_json("[{},{},{},", "a.json")
