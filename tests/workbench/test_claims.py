from playwright.sync_api import expect

from kairos_kg import KnowledgeBase

REPORT = """A bus crashed near Leeds on Tuesday. Police said the driver caused the crash.
The driver denied causing the crash."""


def test_claims_tab_sets_a_denial_against_its_charge_and_leads_to_the_source(tab, server):
    base = KnowledgeBase(server.library.parent / "store")
    base.upload("claimed", {"crash.txt": REPORT.encode()})
    try:
        base.claims("claimed")  # a first use prepares the model, which outlasts the page's patience
        tab.go("/case?name=claimed")
        tab.tab("Claims")
        row = tab.page.get_by_role("row").filter(has_text="denied: ")
        expect(row).to_contain_text("refuted by 1")
        row.get_by_role("link", name="crash.txt").click()
        tab.ready("tab=sources")
        expect(tab.page.get_by_text("Leeds").first).to_be_visible()
    finally:
        base.remove("claimed")
