"""Trust and corroboration, from the documents to matches, predictions, queries and exports."""

import pytest

from kairos_kg import KairosError, KnowledgeBase


def toll(base):
    conflict = next(each for each in base.conflicts("dovrin").conflicts if each.aspect == "count")
    return {"31" in side.name: side for side in conflict.sides}


def test_copies_of_a_story_are_one_witness(dovrin):
    sides = toll(dovrin)
    assert (len(sides[False].documents), sides[False].witnesses) == (2, 1)
    assert sides[False].belief == pytest.approx(sides[True].belief, abs=0.05)
    assert dovrin.conflicts("dovrin").json()["copies"] == {"copy.txt": "a.txt"}


def test_independent_report_raises_belief_and_a_denial_lowers_it(dovrin):
    def row(words):
        return next(r for r in dovrin.query("belief", case="dovrin") if words in r["event"])

    flooded, evacuated, destroyed = map(row, ("river flooded", "evacuated", "was destroyed"))
    assert (flooded["witnesses"], evacuated["witnesses"], evacuated["weight"]) == (2, 1, 1)
    assert flooded["belief"] > evacuated["belief"] > destroyed["belief"]


def test_trust_reaches_sides_matches_and_predictions_and_can_be_taken_back(dovrin):
    def rescue(report):
        return next(m["confidence"] for m in report["matches"] if "rescued" in m["description"])

    def likeliest(report):
        return max(each["confidence"] for each in report["predictions"] if each["leaf"])

    before = dovrin.show("dovrin").json()
    try:
        dovrin.trust("dovrin", "rival.txt", 0.2)
        assert toll(dovrin)[False].belief > 10 * toll(dovrin)[True].belief
        assert rescue(dovrin.show("dovrin").json()) == pytest.approx(rescue(before) / 4, abs=0.01)
        listed = dovrin.trust("dovrin", "*", 0.1).json()["documents"]
        assert [each["trust"] for each in listed] == [0.1, 0.1, 0.2]
        assert likeliest(dovrin.show("dovrin").json()) < likeliest(before) / 2
    finally:
        for setting in dovrin.trust("dovrin").trusts.settings:
            dovrin.trust("dovrin", setting.pattern)
    assert dovrin.show("dovrin").json() == before


@pytest.mark.parametrize(
    ("pattern", "value", "message"),
    [
        ("rivl.txt", 0.5, "rival.txt"),
        ("rival.txt", 5, "from 0 to 1"),
        ("rival.txt", float("nan"), "from 0 to 1"),
        ("rival.txt", None, "trust setting"),
    ],
)
def test_bad_trust_is_refused(dovrin, pattern, value, message):
    with pytest.raises(KairosError, match=message):
        dovrin.trust("dovrin", pattern, value)


def test_named_queries_agree_with_the_commands(dovrin):
    conflicts = dovrin.conflicts("dovrin").conflicts
    rows = dovrin.query("conflicts", case="dovrin")
    assert {each["kind"] for each in rows} == {"count", "agent", "denial"}
    assert {(r["question"], r["answer"], r["belief"]) for r in rows} == {
        (conflict.name, side.name, side.belief) for conflict in conflicts for side in conflict.sides
    }
    assert {(r["rank"], r["answer"]) for r in dovrin.query("hypotheses", case="dovrin")} == {
        (each.hypothesis.rank, side.name)
        for each in dovrin.hypotheses("dovrin")
        for _, side in each.sides
    }


@pytest.mark.parametrize("form", ["nquads", "turtle"])
def test_conflicts_travel_in_an_export_without_their_quotations(dovrin, tmp_path, form):
    path = tmp_path / ("case.nq" if form == "nquads" else "case.ttl")
    dovrin.export("dovrin", format=form, output=path)
    assert "quotation" not in path.read_text()
    (other := KnowledgeBase(tmp_path / "store")).load(path)
    assert toll(other)[False].belief == toll(dovrin)[False].belief
    other.trust("dovrin", "rival.txt", 0)
    assert (toll(other)[True].belief, toll(other)[False].witnesses) == (0, 1)


def test_case_from_a_cut_down_export_is_assessed_when_asked(dovrin, tmp_path):
    dovrin.export("dovrin", format="nquads", output=tmp_path / "cut.nq", observed=True)
    (other := KnowledgeBase(tmp_path / "store")).load(tmp_path / "cut.nq")
    assert not other.query("conflicts")
    assert len(toll(other)) == 2
