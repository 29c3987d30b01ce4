from playwright.sync_api import expect

from kairos_kg import KnowledgeBase
from tests.builders import sdf_graph, write_json


def test_entities_tab_shows_identities_and_leads_to_the_entity(tab, server, tmp_path):
    graph = sdf_graph([("blast", "A blast shook the city")])
    graph["instances"][0]["entities"][0] |= {"name": "Kiev", "ta2wd_node": "wd:Q515"}
    base = KnowledgeBase(server.library.parent / "store")
    base.load(write_json(tmp_path / "linked.json", graph))
    try:
        tab.go("/case?name=linked")
        tab.tab("Entities")
        row = tab.page.get_by_role("row").filter(has_text="Kyiv")
        expect(row).to_contain_text("Ukraine")
        row.get_by_role("link", name="Kiev").click()
        tab.ready("at=")
        expect(tab.panel).to_contain_text("Kiev")
    finally:
        base.remove("linked")
