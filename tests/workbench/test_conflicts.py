from playwright.sync_api import expect

from kairos_kg import KnowledgeBase
from tests.hypotheses.conftest import RIVAL, WIRE, write_case


def test_conflicts_tab_shows_each_side_and_leads_to_its_sentence(tab, server, tmp_path):
    base = KnowledgeBase(server.library.parent / "store")
    base.extract(write_case(tmp_path / "disputed", wire=WIRE, rival=RIVAL))
    try:
        tab.go("/case?name=disputed")
        tab.tab("Conflicts")
        expect(tab.page.get_by_role("heading", name="How many:")).to_be_visible()
        expect(tab.page.get_by_role("heading", name="Hypothesis 2.")).to_be_attached()
        tab.page.get_by_role("button", name="A doctor said that 31 people").first.click()
        tab.ready("document=rival.txt")
    finally:
        base.remove("disputed")
