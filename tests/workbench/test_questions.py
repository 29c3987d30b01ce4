from playwright.sync_api import expect

from kairos_kg import KnowledgeBase

STORY = (
    "Three firefighters were injured when the wind turned. "
    "An ambulance took them to the hospital, where doctors treated them for burns."
)


def test_questions_tab_shows_an_answer_and_leads_to_the_event(tab, server, tmp_path):
    (tmp_path / "asked.txt").write_text(STORY, encoding="utf-8")
    base = KnowledgeBase(server.library.parent / "store")
    base.extract(tmp_path / "asked.txt")
    try:
        tab.go("/case?name=asked")
        tab.tab("Questions")
        row = tab.page.get_by_role("row").filter(has_text="Who did doctors treat for burns?")
        expect(row).to_contain_text("three firefighters")
        expect(row).to_contain_text("when the wind turned")
        row.get_by_role("link").click()
        tab.ready("at=")
        expect(tab.panel).to_contain_text("Likely duration")
        expect(tab.panel).to_contain_text("volition")
    finally:
        base.remove("asked")
