"""SemLink's files, in their real formats, joined to a case by queries."""

import json

import pytest

from kairos_kg import KnowledgeBase
from kairos_kg.formats.semlink import is_semlink, read_semlink
from kairos_kg.model.errors import InputError, NotFoundError
from training.corpora.annotated import corpus_folder

ROLESETS = {"destroy.01": {"44-1": {"ARG0": "agent", "ARG1": "patient"}}, "eat.01": {"39.1": {}}}
FRAMES = {"44-destroy": ["Destroying"], "44-wreck": ["Damaging"], "39.1-1-eat": ["Ingestion"]}
ROLES = """<?xml version="1.0"?>
<verbnetRoles-framenetFEs_RoleMappingData>
  <vncls class='44' fnframe='Destroying'><roles>
    <role fnrole='Destroyer' vnrole='Agent'/><role fnrole='Undergoer' vnrole='Patient'/>
  </roles></vncls>
</verbnetRoles-framenetFEs_RoleMappingData>
"""


@pytest.fixture
def files(tmp_path):
    texts = {"a.json": json.dumps(ROLESETS), "b.json": json.dumps(FRAMES), "c.txt": ROLES}
    for name, text in texts.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    return [tmp_path / name for name in texts]


def test_events_get_frames_while_the_files_are_loaded(base, files, tmp_path):
    (tmp_path / "raid.txt").write_text("Rebels destroyed the bridge.", encoding="utf-8")
    base.extract(tmp_path / "raid.txt")
    assert not list(base.query("frames"))
    base.load(files)
    assert [(row["roleset"], row["frame"]) for row in base.query("frames", case="raid")] == [
        ("destroy.01", "Destroying")
    ]
    elements = [(row["element"], row["filler"]) for row in base.query("frame-elements")]
    assert elements == [("Destroyer", "Rebels"), ("Undergoer", "the bridge")]
    base.remove(frames="b.json")
    assert not list(base.query("frames"))
    assert base.list().frames == ("a.json", "c.txt")
    with pytest.raises(NotFoundError, match="SemLink file"):
        base.remove(frames="b.json")


def test_an_export_of_the_store_carries_them(base, files, tmp_path):
    base.load(files)
    base.export(format="nquads", output=tmp_path / "all.nq")
    (other := KnowledgeBase(tmp_path / "other")).load(tmp_path / "all.nq")
    assert other.list().frames == ("a.json", "b.json", "c.txt")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(files, encoding):
    for path in files:
        clean, text = read_semlink(path), path.read_text(encoding="utf-8")
        path.write_text(text, encoding=encoding, newline="\r\n")
        assert is_semlink(path)
        assert read_semlink(path) == clean


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"eat.01": {"39.1": {}},\n"run.01": ', "bad.json:2: broken JSON"),
        ('{"eat.01": ["39.1"]}', '"eat.01" must map classes to roles'),
        ('{"eat.01": {"food": {}}}', '"food" is not a VerbNet class'),
        ('{"eat.01": {}, "39.1-eat": []}', '"39.1-eat" is not a roleset'),
        ('{"39.1-eat": "Ingestion"}', '"39.1-eat" must list frames'),
        ('{"39.1-eat": []}', "no links in it"),
        (ROLES.replace("fnrole='Destroyer'", ""), 'a role of the class 44 lacks "fnrole"'),
        (ROLES[:-20], "is broken XML"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(base, tmp_path, text, cause):
    (tmp_path / "bad.json").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        base.load(tmp_path / "bad.json")
    assert not base.store.exists()


def test_the_real_repository_loads_as_its_three_mappings(base, kairos_data):
    base.load(corpus_folder("semlink"))
    held = base.list()
    assert (held.frames, held.cases) == (("VN-FNRoleMapping.txt", "pb-vn2.json", "vn-fn2.json"), ())
