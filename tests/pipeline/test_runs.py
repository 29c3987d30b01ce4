import json
import logging
import shutil
from collections import Counter

import pyoxigraph
import pytest

from kairos_kg import KairosError, KnowledgeBase
from kairos_kg.store.protocol import case_cache
from tests.builders import ELECTION, FLOOD, FLOOD_EVENTS, sdf_graph, sdf_schema, write_json

RESCUE = ("rescue", "Crews rescued twelve stranded people by boat")


def matches(report):
    return {
        each["event"].rpartition("/")[2]: each["step_name"] for each in report.json()["matches"]
    }


def test_run_chooses_matches_and_predicts(base, library, valley):
    (report,) = base.run(valley, schemas=library)
    assert report.json()["schema"]["source"] == "flood.json"
    assert matches(report) == {
        "rain": "heavy rain",
        "flooding": "river overflows",
        "evacuation": "evacuate",
    }
    assert [event.name for event in report.unexplained] == ["concert"]
    leaves = {each["name"]: each for each in report.json()["predictions"] if each["leaf"]}
    assert set(leaves) == {"rescue", "drown", "rebuild"}
    assert leaves["rescue"]["arguments"][0]["name"] == "residents"
    assert base.show("valley") == report


def test_nothing_fits_is_an_answer(base, library, valley):
    (report,) = base.run(valley, schemas=library / "election.json")
    assert (report.json()["schema"], report.json()["predictions"]) == (None, [])
    assert "no schema fits" in report.text()


def test_stages_one_by_one_give_what_run_gives(base, library, valley, tmp_path):
    base.load([library, valley])
    assert not base.show("valley").matched
    assert not base.match("valley", schemas=library).inference.predictions
    assert (
        base.predict("valley") == KnowledgeBase(tmp_path / "other").run(valley, schemas=library)[0]
    )


@pytest.mark.parametrize("form", ["nquads", "trig", "turtle", "sdf"])
def test_export_is_the_same_whatever_was_run_before(base, library, valley, tmp_path, form):
    base.run(valley, schemas=library)
    other = KnowledgeBase(tmp_path / "other")
    other.run(write_json(tmp_path / "b.json", sdf_graph([RESCUE])), schemas=library)
    other.run(valley, use=library / "election.json", top=1)
    other.run(valley, schemas=library)
    exported = base.export("valley", format=form)
    assert other.export("valley", format=form) == exported
    assert b"burst its banks" in exported
    assert str(tmp_path).encode() not in exported


def test_rerun_writes_nothing(base, library, valley):
    base.run(valley, schemas=library)
    pointer = (base.store.folder / "CURRENT").read_text()
    base.run(valley, schemas=library)
    assert (base.store.folder / "CURRENT").read_text() == pointer


def test_each_triple_lives_in_one_graph(base, library, valley, tmp_path):
    base.run([valley, shutil.copy(valley, tmp_path / "twin.json")], each=True, schemas=library)
    base.correct("twin", step="rescue")
    base.demo()
    with base.store.snapshot() as snapshot:
        counts = Counter(quad.triple for quad in snapshot.store)
    assert counts.most_common(1)[0][1] == 1
    assert not any(isinstance(term, pyoxigraph.BlankNode) for triple in counts for term in triple)


def test_plain_count_sees_only_what_happened(base, library, tmp_path):
    events = [*FLOOD_EVENTS, ("drowning", "Nobody drowned in the flood water", "negated")]
    (report,) = base.run(write_json(tmp_path / "g.json", sdf_graph(events)), schemas=library)
    assert base.query("SELECT (COUNT(*) AS ?n) { ?e a kairos:Event }")[0]["n"] == 4
    assert matches(report)["drowning"] == "drown"
    assert "✕ drown" in report.text()


def test_case_keeps_its_schema_until_it_is_run_again(base, library, valley):
    before = base.run(valley, schemas=library)[0]
    write_json(library / "flood.json", sdf_schema("Flood", FLOOD | {"aid": "Aid is sent."}))
    (library / "election.json").unlink()
    base.load(library)
    assert base.list().schemas == ("civic/flood",)
    assert base.list().cases[0].outdated
    assert base.predict("valley") == before
    assert "aid" in base.run(valley, schemas=library)[0].text()
    assert not base.list().cases[0].outdated


def test_one_file_joins_its_library_and_removes_nothing(base, library, valley):
    base.load(library)
    base.run(valley, use=write_json(library / "poll.json", sdf_schema("Poll", ELECTION)))
    assert base.list().schemas == ("civic/election", "civic/flood", "civic/poll")


def test_two_folders_cannot_replace_each_other_in_one_library(base, library, tmp_path):
    other = write_json(tmp_path / "more" / "poll.json", sdf_schema("Poll", ELECTION))
    with pytest.raises(KairosError, match="--library takes one folder"):
        base.load([library, other.parent], library="all")
    base.load([library / "flood.json", other], library="all")
    assert base.list().schemas == ("all/flood", "all/poll")


def test_files_that_load_leaves_out_of_a_folder_are_named(base, tmp_path, caplog):
    write_json(tmp_path / "mixed" / "g.json", sdf_graph(FLOOD_EVENTS))
    (tmp_path / "mixed" / "story.txt").write_text("The river flooded the town.")
    assert [report.case for report in base.load(tmp_path / "mixed")] == ["g"]
    assert "1 more such as story.txt" in caplog.text


def test_edited_subschema_is_read_again(base, library, valley):
    whole = sdf_schema("Flood", FLOOD)
    whole["events"][-1]["privateData"] = {"subschema": "parts/repair.json"}
    write_json(library / "flood.json", whole)
    for step in ("mend roads", "mend bridges"):
        write_json(library / "parts" / "repair.json", sdf_schema("Repair", {step: step}))
        assert step in base.run(valley, schemas=library)[0].text()


def test_use_can_name_one_part_of_a_schema(base, valley):
    whole = base.run(valley, use="wildfire")[0].instantiation.steps
    inner = next(step for step in whole[1:] if step.children)
    (report,) = base.run(valley, use=f"wildfire#{inner.id}")
    assert report.instantiation.name == inner.name
    assert 1 < len(report.instantiation.steps) < len(whole)


def test_ambiguous_use_is_an_error(base, library, valley, tmp_path):
    base.load([library, shutil.copytree(library, tmp_path / "rival")])
    with pytest.raises(KairosError, match="say civic/flood or rival/flood"):
        base.run(valley, use="flood")
    assert base.run(valley, use="rival/flood")[0].schema.full_name == "rival/flood"


def test_default_names_never_merge_two_cases_or_libraries(base, library, valley, tmp_path):
    base.run(valley, schemas=library)
    namesake = write_json(tmp_path / "haiti" / "valley.json", sdf_graph([RESCUE]))
    with pytest.raises(KairosError, match='the case "valley" was made from'):
        base.run(namesake, schemas=library)
    with pytest.raises(KairosError, match='would be the case "valley"'):
        base.run([valley, namesake], each=True, schemas=library)
    with pytest.raises(KairosError, match='the library "civic" was loaded from'):
        base.load(shutil.copytree(library, tmp_path / "haiti" / "civic"))
    (report,) = base.run(namesake, case="valley", schemas=library)
    assert len(report.graph.events) == 5  # its first event's id is taken, and both are kept


def test_same_graph_under_another_name_is_not_counted_twice(base, valley, tmp_path):
    (report,) = base.load([valley, shutil.copy(valley, tmp_path / "copy.json")], case="valley")
    assert len(report.graph.events) == 4


def test_file_of_several_graphs_gives_a_case_for_each(base, tmp_path):
    path = tmp_path / "many.json"
    path.write_text("\n".join(json.dumps(sdf_graph(each)) for each in (FLOOD_EVENTS, [RESCUE])))
    assert [(r.case, len(r.graph.events)) for r in base.load(path)] == [
        ("many-1", 4),
        ("many-2", 1),
    ]


def test_flawed_schema_runs_with_one_warning(base, library, valley, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("kairos_kg"), "propagate", True)
    flawed = sdf_schema("Flood", FLOOD)
    flawed["events"][0]["children"].append("t:gone")
    flawed["events"][1]["outlinks"] = flawed["events"][1]["@id"]
    write_json(library / "flood.json", flawed)
    assert base.run(valley, schemas=library)[0].schema.name == "Flood"
    # pytest may catch one record twice, once the command line has given the logger a handler.
    (warning,) = [r.message for r in set(caplog.records) if r.levelname == "WARNING"]
    assert "1 dangling child, 1 order cycle" in warning


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"events": [', r"bad\.json:1: broken JSON"),
        ('{"name": "left-pad"}', r"bad\.json: is JSON but not SDF"),
        (json.dumps(sdf_schema("Flood", FLOOD)), r"bad\.json: is a schema, not a graph G"),
        (json.dumps(sdf_graph([])), r"bad\.json: is an empty graph"),
    ],
    ids=["broken", "not sdf", "schema", "empty"],
)
def test_bad_graph_is_named_and_nothing_is_stored(base, library, valley, tmp_path, text, cause):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(KairosError, match=cause):
        base.run([valley, tmp_path / "bad.json"], schemas=library)
    assert not base.store.folder.exists()


def test_missing_model_is_named_and_nothing_is_stored(library, valley, tmp_path, monkeypatch):
    (tmp_path / "no-model").mkdir()
    monkeypatch.setenv("KAIROS_SENTENCE_MODEL", str(tmp_path / "no-model"))
    with pytest.raises(KairosError, match=r"cannot prepare the model .*no-model"):
        KnowledgeBase(tmp_path / "store").run(valley, schemas=library)
    assert not (tmp_path / "store").exists()


def test_remove_erases_the_case_and_its_cache(base, library, valley):
    base.run(valley, schemas=library)
    assert case_cache(base.store, "valley").exists()
    base.remove("valley")
    assert base.list().cases == ()
    assert not case_cache(base.store, "valley").exists()
    assert b"pianist" not in base.export(format="nquads", private=True)
    base.remove(library="civic")
    assert base.list().schemas == ()


def test_later_type_file_wins_until_it_is_removed(base, tmp_path):
    def label():
        return base.query("SELECT ?label { wd:Q215627 rdfs:label ?label }")[0]["label"]

    entry = {"wd_node": "Q215627", "name": "individual", "overlay_parents": [{"wd_node": "Q7"}]}
    base.load(write_json(tmp_path / "ours.json", {"entities": {"Q215627": entry}}))
    assert label() == "individual"
    assert base.query("ASK { wd:Q215627 rdfs:subClassOf wd:Q7 }")[0]["answer"]
    base.remove(types="ours.json")
    assert label() == "person"


def test_real_graphs_choose_their_schemas_among_resins(base, kairos_data):
    reports = base.run(
        [
            kairos_data / "cases" / "graphs" / f"{n}.json"
            for n in ("ce2013", "ce2002abridged", "ce1001")
        ],
        each=True,
        schemas=kairos_data / "sdf" / "schemas" / "resin",
        types=kairos_data / "xpo" / "xpo-5.4.7-events.json.gz",
    )
    cholera, chipotle, drone = (report.schema.source for report in reports)
    assert cholera == chipotle == "disease_outbreak.json"
    assert drone in ("general_ied.json", "terrorist_attack.json")
