"""Every relative link leads somewhere, and every setting and page is listed."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
MANUAL = sorted(ROOT.glob("docs/*.md"))
PAGES = [
    *ROOT.glob("*.md"),
    *MANUAL,
    *ROOT.glob("benchmarks/**/*.md"),
    *ROOT.glob("training/**/*.md"),
]
SETTING = re.compile(r"KAIROS_[A-Z_]*[A-Z]\b")


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def anchors(page):
    """The headings, as GitHub spells them in an address."""
    headings = re.findall(r"(?m)^#+ (.*)$", prose(page))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def links(page):
    """Each relative link's file, and its anchor or nothing."""
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def broken_links(page):
    return [
        (page.name, target.name, anchor)
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]


def test_a_missing_file_or_heading_is_a_broken_link(tmp_path):
    page = tmp_path / "a.md"
    page.write_text("# A `b`'s c\n[1](#a-bs-c) [2](a.md#d) [3](e.md)\n```\n# d\n```\n")
    assert broken_links(page) == [("a.md", "a.md", "d"), ("a.md", "e.md", "")]


def test_every_relative_link_leads_to_a_file_and_a_heading():
    assert [link for page in PAGES for link in broken_links(page)] == []


def test_the_readme_links_to_every_page():
    linked = {target for target, _ in links(ROOT / "README.md")}
    assert [page.name for page in MANUAL if page.resolve() not in linked] == []


def test_the_settings_page_has_the_settings_of_the_code_and_no_others():
    folders = ("kairos_kg", "extractors", "training", "benchmarks")
    code = "\n".join(p.read_text("utf-8") for each in folders for p in (ROOT / each).rglob("*.py"))
    assert set(SETTING.findall(prose(ROOT / "docs" / "settings.md"))) == set(SETTING.findall(code))
