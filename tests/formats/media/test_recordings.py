import datetime
import random

import numpy as np
import pytest

from kairos_kg.formats.media import recordings
from kairos_kg.formats.media.recordings import frames_of, picture_at, read_recording, sound_of
from kairos_kg.formats.media.shots import LOOK_SECONDS, SAMPLE_SECONDS, SAVED_SECONDS, keyframes
from kairos_kg.formats.media.subtitles import Cue
from kairos_kg.model.errors import InputError
from tests.media_files import RATE, captioned, cut, patches, tone, write_recording

ENDINGS = [".wav", ".mp3", ".flac", ".ogg", ".m4a", ".mp4", ".mov", ".webm", ".mkv"]


def recorded(folder, ending, **options):
    shots = [(patches(n), 2) for n in range(2)] if ending in ENDINGS[5:] else ()
    return write_recording(folder / f"a{ending}", tone(4, start=1.5), shots, **options)


def onset(path):
    samples = np.concatenate(list(sound_of(read_recording(path))))
    return np.argmax(np.abs(samples) > 0.1) / RATE, len(samples) / RATE


def keys(path):
    found = keyframes(frames_of(path, SAMPLE_SECONDS), read_recording(path).seconds)
    return sorted((key.start, key.end, key.text_only) for key in found)


@pytest.mark.parametrize("ending", ENDINGS)
def test_sound_keeps_its_seconds_in_every_container(tmp_path, ending):
    assert onset(recorded(tmp_path, ending)) == pytest.approx((1.5, 4), abs=0.12)


def test_sound_track_that_starts_late_is_not_heard_early(tmp_path):
    assert onset(recorded(tmp_path, ".mkv", delay=2)) == pytest.approx((3.5, 6), abs=0.12)


def test_wrong_ending_and_unstated_length_do_no_harm(tmp_path):
    assert read_recording(recorded(tmp_path, ".webm").rename(tmp_path / "b.mp3")).video == 0
    data = (piped := recorded(tmp_path, ".wav")).read_bytes()
    at = data.index(b"data") + 4
    piped.write_bytes(data[:at] + b"\x00\xf0\xff\x7f" + data[at + 4 :])
    assert onset(piped) == pytest.approx((1.5, 4), abs=0.01)


def test_mp3_with_no_header_and_junk_at_its_ends_is_read(tmp_path):
    data = recorded(tmp_path, ".mp3", write_xing="0", id3v2_version="0").read_bytes()
    (path := tmp_path / "b.mp3").write_bytes(data[50:] + b"APETAGEX" + bytes(range(200)))
    assert onset(path) == pytest.approx((1.5, 4), abs=0.2)


@pytest.mark.parametrize(
    ("ending", "options"),
    [(".webm", {"live": "1"}), (".mp4", {"movflags": "frag_keyframe+empty_moov"})],
)
def test_recording_that_was_streamed_is_whole(tmp_path, ending, options):
    assert onset(recorded(tmp_path, ending, **options)) == pytest.approx((1.5, 4), abs=0.2)


@pytest.mark.parametrize("share", [0.01, 0.5, 0.85])
@pytest.mark.parametrize("ending", [*ENDINGS, "faststart"])
def test_cut_off_recording_is_refused_before_it_is_decoded(tmp_path, ending, share):
    options = {"movflags": ending} if ending == "faststart" else {}
    path = cut(recorded(tmp_path, ".mp4" if options else ending, **options), share)
    with pytest.raises(InputError, match="damaged"):
        read_recording(path)


@pytest.mark.parametrize("ending", ENDINGS)
def test_damage_anywhere_is_an_input_error_or_harmless(tmp_path, ending):
    whole, chance, refused = recorded(tmp_path, ending).read_bytes(), random.Random(ending), 0
    for reach in (16, 60, 200, 1000, len(whole)) * 2:
        data = bytearray(whole)
        for _ in range(12):
            data[chance.randrange(reach)] = chance.randrange(256)
        (path := tmp_path / f"b{ending}").write_bytes(data)
        try:
            found = read_recording(path)
            assert found.sound is None or all(np.isfinite(b).all() for b in sound_of(found))
            assert all(frame.second >= 0 for frame in frames_of(path))
        except InputError:
            refused += 1
    assert refused or ending == ".mp3"  # each of its frames stands alone


def test_recording_past_a_limit_is_refused(tmp_path, monkeypatch):
    path = recorded(tmp_path, ".mp4")
    monkeypatch.setattr(recordings, "MAX_FRAME_PIXELS", 320 * 180 - 1)
    with pytest.raises(InputError, match="pixels a frame"):
        read_recording(path)
    monkeypatch.undo()
    late = write_recording(tmp_path / "long.mkv", tone(1), [(patches(0), 1)], delay=7 * 3600)
    with pytest.raises(InputError, match="limit of 6 hours"):
        read_recording(late)


def test_tags_and_subtitle_track_are_read(tmp_path):
    tags = {"title": "Dam bursts", "date": "2024-03-02", "comment": "Made with Cutter 2"}
    found = read_recording(
        recorded(tmp_path, ".mkv", tags=tags, cues=[(1, 2.5, "The <i>dam</i>\nburst.")])
    )
    assert (found.about.captions, found.about.date) == (("Dam bursts",), datetime.date(2024, 3, 2))
    assert found.subtitles == ((Cue(1, 2.5, "The dam burst."),),)


def test_tag_that_is_not_utf_8_does_no_harm(tmp_path):
    path = recorded(tmp_path, ".wav", tags={"title": "Dam bursts in Cordoba"})
    path.write_bytes(path.read_bytes().replace(b"Cordoba", "Córdoba".encode("latin-1")))
    assert read_recording(path).about.title.encode().startswith(b"Dam bursts in C")


def test_each_shot_gives_one_keyframe_and_a_blank_one_none(tmp_path):
    black = patches(0).point(lambda _: 0)
    shots = [(patches(1), 3), (patches(2), 6), (black, 3), (patches(3), 3)]
    path = write_recording(tmp_path / "a.mp4", shots=shots)
    assert keys(path) == [(0, 3, False), (3, 9, False), (12, 15, False)]
    apart = np.asarray(picture_at(path, 3).image, float) - np.asarray(patches(2))
    assert np.abs(apart).mean() < 5


def test_caption_that_changes_within_a_shot_is_read_again(tmp_path):
    scene = patches(1, (640, 360))
    shots = [(captioned(scene, text), 3) for text in ("Dam bursts", "Police evacuate the town")]
    assert keys(write_recording(tmp_path / "a.mp4", shots=shots)) == [(0, 6, False), (3, 6, True)]


def test_slow_pan_gets_more_keyframes_and_fast_cutting_is_rationed(tmp_path):
    wide = patches(1, (960, 180))
    pan = [(wide.crop((5 * n, 0, 5 * n + 320, 180)), 0.1) for n in range(120)]
    assert 2 <= len(keys(write_recording(tmp_path / "pan.mp4", shots=pan))) <= 4
    flicker = keys(
        write_recording(tmp_path / "b.mp4", shots=[(patches(n), 0.6) for n in range(50)])
    )
    assert 8 <= len(flicker) <= (30 + SAVED_SECONDS) / LOOK_SECONDS
    assert flicker[-1][0] > 24


def test_video_from_a_phone_on_its_side_is_upright(tmp_path):
    shown = picture_at(
        write_recording(tmp_path / "a.mp4", shots=[(patches(1), 1)], rotation=-90), 0
    )
    assert shown.size == shown.image.size == (180, 320)
    upright = np.asarray(patches(1).rotate(-90, expand=True))
    assert np.abs(np.asarray(shown.image, float) - upright).mean() < 5


def test_animated_gif_is_a_video(tmp_path, monkeypatch):
    patches(1).save(path := tmp_path / "a.gif", append_images=[patches(2)], duration=2000)
    assert keys(path) == [(0, 2, False), (2, 4, False)]
    monkeypatch.setattr(recordings, "MAX_ANIMATION_PIXELS", 320 * 180)
    with pytest.raises(InputError, match="in all its frames"):
        read_recording(path)
    with pytest.raises(InputError, match="cut off"):
        read_recording(cut(path, 0.8))
