import pytest

from kairos_kg.formats.media.subtitles import Cue, read_subtitles
from kairos_kg.model.errors import InputError

SRT = (
    "1\n00:00:01,000 --> 00:00:02,500\nThe <i>dam</i>\nburst.\n\n"
    "2\n01:00:03,000 --> 01:00:04,000\n{\\an8}Police & troops came\n"
)
VTT = (
    "WEBVTT\n\nNOTE not said\n\nfirst\n00:01.000 --> 00:02.5 align:start\n<v Ann>The dam burst.\n\n"
    "NOTE nor this\n\n1:00:03.000 --> 1:00:04.000\nPolice &amp; <00:03.500>troops came\n"
)


@pytest.mark.parametrize(
    "data",
    [
        SRT.encode(),
        SRT.replace("\n", "\r\n").encode("utf-16"),
        SRT.replace("\n\n", "\n").encode("utf-8-sig"),
        VTT.encode(),
    ],
    ids=["srt", "windows", "no blank lines", "vtt"],
)
def test_cues_are_the_same_however_they_are_saved(tmp_path, data):
    (tmp_path / "a.srt").write_bytes(data)
    assert read_subtitles(tmp_path / "a.srt") == [
        Cue(1, 2.5, "The dam burst."),
        Cue(3603, 3604, "Police & troops came"),
    ]


def test_rolling_captions_say_each_line_once(tmp_path):
    (tmp_path / "a.vtt").write_text(
        "WEBVTT\n\n00:01.0 --> 00:02.0\nthe dam\n\n00:02.0 --> 00:03.0\nthe dam\nhas burst\n\n"
        "00:09.0 --> 00:10.0\nhas burst\n"
    )
    said = [cue.text for cue in read_subtitles(tmp_path / "a.vtt")]
    assert said == ["the dam", "has burst", "has burst"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SRT.replace("01:00:04", "00:00:02"), r"a\.srt:7: is not a start and a later end"),
        (SRT[:78], r"a\.srt:7: is not a start"),
        ("Just an article.", "has no subtitles"),
    ],
)
def test_bad_subtitles_are_refused_with_their_line(tmp_path, text, message):
    (tmp_path / "a.srt").write_text(text)
    with pytest.raises(InputError, match=message):
        read_subtitles(tmp_path / "a.srt")


def test_invisible_marks_do_not_split_a_word(tmp_path):
    text = "1\n00:00:01,000 --> 00:00:03,000\n\u200ePolice eva\u00adcuated\tthe town.\n"
    (path := tmp_path / "a.srt").write_text(text, "utf-8")
    assert [cue.text for cue in read_subtitles(path)] == ["Police evacuated the town."]
