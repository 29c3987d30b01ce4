import pytest

from kairos_kg import KairosError
from kairos_kg.intake.sorting import Sorted
from tests.exchange import FLOODING, write_aif

OWL = "<http://acme.example/Spill> a <http://www.w3.org/2002/07/owl#Class> ."
CASE = "<urn:kairos:data/case/a> a <urn:kairos:ontology#Case> ."


def test_turtle_is_routed_by_its_content(base, library, tmp_path):
    paths = {name: tmp_path / f"{name}.ttl" for name in ("types", "exports", "cases", "schemas")}
    paths["types"].write_text(OWL)
    paths["exports"].write_text(OWL + CASE, "utf-8-sig")
    write_aif(paths["cases"], FLOODING)
    base.schemas.convert(library / "flood.json", to="turtle", output=paths["schemas"])
    found = Sorted()
    for path in paths.values():
        found.add(path)
    filled = {name: held for name, held in vars(found).items() if held}
    assert filled == {name: [path] for name, path in paths.items()}


def test_schema_in_turtle_joins_a_library_as_its_json_would(base, library, tmp_path):
    base.schemas.convert(library / "flood.json", to="turtle", output=tmp_path / "flood.ttl")
    base.load(tmp_path / "flood.ttl", library="one")
    base.load(library / "flood.json", library="two")
    one, two = (base.export(library=name, format="graphml").decode() for name in ("one", "two"))
    assert one.replace("one/", "two/") == two


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [("a.trig", OWL, "neither an export"), ("a.nq", "<a> <b>", "broken N-Quads")],
)
def test_other_rdf_is_refused(base, tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(KairosError, match=message):
        base.load(tmp_path / name)


def test_run_says_that_an_export_is_for_load(base, tmp_path):
    (tmp_path / "a.ttl").write_text(CASE)
    with pytest.raises(
        KairosError, match="is an export of kairos-kg, not AIF; give it to `kairos load`"
    ):
        base.run(tmp_path / "a.ttl")
