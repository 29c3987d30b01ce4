from dataclasses import replace

from kairos_kg.matching.weights import shipped_weights
from tests.builders import FLOOD, FLOOD_EVENTS, sdf_graph, sdf_schema, write_json


def test_type_hierarchy_raises_a_match_that_words_leave_open(base, tmp_path):
    schema, graph = (
        sdf_schema("Raid", {"phase A": "", "phase B": ""}),
        sdf_graph([("x", "It began")]),
    )
    schema["events"][2]["wd_node"] = "acme:Strike"
    graph["instances"][0]["events"][0]["ta2wd_node"] = "acme:DroneStrike"
    paths = write_json(tmp_path / "g.json", graph), write_json(tmp_path / "lib" / "s.json", schema)

    def support():
        return base.run(paths[0], use=paths[1])[0].instantiation.steps[2].support

    before, parents = support(), [{"wd_node": "acme:Strike"}]
    types = {"acme:DroneStrike": {"overlay_parents": parents, "similar_nodes": parents}}
    base.load(write_json(tmp_path / "types.json", {"events": types}))
    assert support() > before


def test_padding_a_wrong_schema_with_steps_does_not_make_it_win(base, library, valley):
    common = [
        "Police arrive",
        "People are moved",
        "Weather changes",
        "Water is supplied",
        "Homes are hit",
    ]
    steps = {f"{text} {number}": f"{text}." for text in common for number in range(12)}
    write_json(library / "festival.json", sdf_schema("Music festival", steps))
    assert base.run(valley, schemas=library)[0].schema.name == "Flood"


def test_close_rival_is_offered(base, library, valley):
    write_json(library / "deluge.json", sdf_schema("River flood", FLOOD))
    (report,) = base.run(valley, schemas=library)
    assert {report.schema.name, report.runner_up.name} == {"Flood", "River flood"}
    assert "Could also be" in report.text()


def test_arguments_are_bound_by_meaning_and_not_by_number_alone(base, tmp_path):
    schema, graph = sdf_schema("Flood", FLOOD), sdf_graph(FLOOD_EVENTS)
    schema["entities"] = [{"@id": name, "name": name} for name in ("police", "resident")]
    roles = {"A1_rescuer": "police", "A0_evacuee": "resident"}
    schema["events"][3]["participants"] = [{"roleName": r, "entity": e} for r, e in roles.items()]
    graph["instances"][0]["events"][2]["participants"][0]["roleName"] = "A1_evacuee"
    use = write_json(tmp_path / "lib" / "flood.json", schema)
    found = base.run(write_json(tmp_path / "g.json", graph), use=use)[0].instantiation
    (binding,) = [each for match in found.matches for each in match.bindings if each.variable]
    assert binding.variable.endswith("/resident")


def test_subschema_is_instantiated_where_only_it_fits(base, tmp_path):
    trial = {
        "charge": "Prosecutors charge the defendant.",
        "plead": "The defendant pleads guilty or not guilty.",
        "testify": "Witnesses testify in court.",
        "convict": "The jury finds the defendant guilty.",
        "sentence": "The judge passes sentence.",
        "appeal": "The defendant appeals.",
    }
    brewing = {
        f"{word} the malt": f"Brewers {word} the malt." for word in ("dry", "mill", "mash", "boil")
    }
    schema = sdf_schema("Brewing beer", trial | brewing)
    root = schema["events"][0]
    part = {
        "@id": "t:part",
        "name": "Court case",
        "children": root["children"][:6],
        "children_gate": "or",
    }
    root["children"][:6] = [part["@id"]]
    schema["events"].append(part)
    events = [
        ("charge", "Prosecutors charged a cyclist with fraud"),
        ("plea", "He pleaded not guilty"),
        ("conviction", "A jury found him guilty on Monday"),
        ("sentence", "The judge sentenced him to two years"),
    ]
    graph, library = write_json(tmp_path / "g.json", sdf_graph(events)), tmp_path / "lib"
    write_json(library / "beer.json", schema)
    assert base.run(graph, schemas=library)[0].instantiation.part is None
    part["isSchema"] = True
    write_json(library / "beer.json", schema)
    (report,) = base.run(graph, schemas=library)
    assert (report.instantiation.name, len(report.instantiation.matches)) == ("Court case", 4)
    assert {each.name for each in report.inference.predictions} == {
        "Court case",
        "testify",
        "appeal",
    }


def test_unrelated_brief_gets_no_schema(base, tmp_path):
    brief = tmp_path / "record.txt"
    brief.write_text("Forward breaks scoring record\n\nHe scored 20 points and his team won.\n")
    assert base.run(brief)[0].schema is None


def test_poor_fits_do_not_add_up_to_a_good_one(base, library, valley, monkeypatch):
    doubtful = replace(shipped_weights(), selection={"base": -0.2})
    monkeypatch.setattr("kairos_kg.pipeline.stages.stored_weights", lambda _: doubtful)
    (report,) = base.run(valley, schemas=library)
    assert sum(each.confidence for each in report.instantiation.candidates) > 0.5
    assert report.schema is None
