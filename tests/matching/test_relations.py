"""Two people that words and roles cannot tell apart, and one relation that can."""

import pytest

from tests.builders import sdf_graph, sdf_schema, write_json

STEPS = {"bomb": "A militant group bombs a market.", "arrest": "Police arrest a man."}
EVENTS = [("bombing", "Militants bombed the market"), ("arrest", "Police arrested a man")]


@pytest.fixture
def bound(base, tmp_path):
    """Who is bound to the suspect, given the schema's relation to the group and the case's."""

    def run(expected, stated, fillers=("group", "first", "second")):
        schema, graph = sdf_schema("Attack", STEPS), sdf_graph(EVENTS)
        schema["entities"] = [{"@id": name, "name": name} for name in ("group", "suspect")]
        schema["events"][1]["participants"] = [{"roleName": "A0_bomber", "entity": "group"}]
        schema["events"][2]["participants"] = [{"roleName": "A1_man", "entity": "suspect"}]
        schema["relations"] = [
            {"@id": "r", "wd_node": kind, "relationSubject": "suspect", "relationObject": "group"}
            for kind in expected
        ]
        case = graph["instances"][0]
        names = dict(zip(("group", "first", "second"), fillers, strict=True))
        case["entities"] = [
            {"@id": own, "name": {"first": "suspect", "second": "suspect"}.get(name, name)}
            for own, name in names.items()
        ]
        roles = [{"A0_bomber": "group"}], [{"A1_man": "first"}, {"A1__man": "second"}]
        for event, own in zip(case["events"], roles, strict=True):
            event["participants"] = [
                {"roleName": role, "values": {"ta2entity": filler}}
                for pair in own
                for role, filler in pair.items()
            ]
        case["relations"] = [
            {"@id": f"r{n}", "wd_node": kind, "relationSubject": one, "relationObject": other}
            | {"modality": modality}
            for n, (one, kind, other, *modality) in enumerate(stated)
        ]
        use = write_json(tmp_path / "lib" / "attack.json", schema)
        (report,) = base.run(write_json(tmp_path / "g.json", graph), use=use)
        bindings = (each for match in report.instantiation.matches for each in match.bindings)
        return [report.things[b.filler].id for b in bindings if b.variable.endswith("/suspect")]

    return run


def test_relation_that_the_schema_states_decides_the_binding(bound):
    member = [("second", "wd:P463", "group")]
    assert bound([], member) == ["first"]
    assert bound(["wd:P463"], []) == ["first"]
    assert bound(["wd:P463"], member) == ["second"]


def test_leader_belongs_to_what_is_led_but_a_spouse_does_not(bound):
    assert bound(["wd:P1416"], [("group", "wd:P488", "second")]) == ["second"]
    assert bound(["wd:P1416"], [("second", "wd:P26", "group")]) == ["first"]


def test_denied_relation_counts_against_a_filler(bound):
    assert bound(["wd:P463"], [("first", "wd:P463", "group", "negated")]) == ["second"]


def test_what_contains_a_place_counts_though_no_source_says_it(bound):
    assert bound(["wd:P17"], [], ("Peru", "Oslo", "Lima")) == ["second"]
    assert bound(["wd:P17"], [], ("Norway", "Oslo", "Lima")) == ["first"]
