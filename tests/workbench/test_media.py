from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from tests.media_files import launch_video

PLAYED = "video => video.played.length ? [video.played.start(0), video.played.end(0)] : null"


def test_click_on_evidence_shows_its_box_or_plays_its_clip(tab, server, tmp_path):
    page, video = tab.page, launch_video(tmp_path / "clip.webm").read_bytes()
    tab.go("/")
    page.locator("input[type=file]").set_input_files(tmp_path / "clip.webm")
    tab.dialog.get_by_label("Name of the case").fill("launch")
    tab.press("Start")
    tab.ready(r"/case\?")
    tab.tab("Sources")

    page.locator(".source mark", has_text="launches").click()
    expect(page.locator(".media svg")).to_have_attribute("viewBox", "0 0 640 426")
    box = page.locator(".media rect")
    assert 100 < int(box.get_attribute("x")) < 200
    assert int(box.get_attribute("y")) > 370

    tab.panel.locator(".quote", has_text="speech at").click()
    page.wait_for_function("document.querySelector('.media video')?.played.length")
    assert page.locator(".media video").evaluate(PLAYED)[0] == pytest.approx(1, abs=0.5)

    clip = "/clip?case=launch&document=clip.webm"
    part = page.request.get(clip, headers={"Range": "bytes=4-99"})
    assert (part.status, part.body()) == (206, video[4:100])
    for other in (
        "quake&document=monday.txt",
        "launch&document=../CURRENT",
        "x&document=clip.webm",
    ):
        assert page.request.get(f"/clip?case={other}").status == 404
    with pytest.raises(HTTPError, match="401"):
        urlopen(server.origin + clip)
    (kept,) = (server.library.parent / "store" / "media").iterdir()
    kept.unlink()
    kept.symlink_to(server.log)
    assert page.request.get(clip).status == 404
