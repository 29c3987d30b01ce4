import pickle
import shutil
from pathlib import Path

import pytest
from PIL import Image

from kairos_extractors.media import MediaExtractor
from kairos_kg import KairosError, KnowledgeBase
from kairos_kg.formats.media import files
from kairos_kg.intake.inputs import InputReader
from kairos_kg.intake.outcomes import Task, perform
from kairos_kg.intake.plugins import Plugins
from kairos_kg.model.media import Channel
from tests.extractors.speech.sounds import RATE, silence, sounding, spoken
from tests.media_files import cut, patches, tone, write_recording

ARTICLE = "Police evacuated the town after the dam burst."
SUBTITLES = "1\n00:00:01,000 --> 00:00:03,000\nPolice evacuated the town.\n"


@pytest.fixture
def extractions(monkeypatch):
    """The name of each media file that is extracted, with the names that it is prompted with."""
    calls, real = [], MediaExtractor.extract_file

    def counted(self, file, document, names, readers):
        calls.append((document.name, tuple(names)))
        return real(self, file, document, names, readers)

    monkeypatch.setattr(MediaExtractor, "extract_file", counted)
    return calls


def test_spoken_report_selects_its_schema_and_its_events_have_their_seconds(shown, sentences):
    assert shown.show("fire").schema.name == "Wildfire"
    evidence = shown.evidence("fire", "fire.mp3")
    heard = {each.span.of(evidence.document.text): each.locator for each in evidence.events}
    starts, clock = {}, 0
    for text, samples in sentences.items():
        for word in (word for word in ("spread", "destroyed", "closed") if word in text):
            starts[word] = clock + 1 + sounding(spoken(text.partition(word)[0]))[1]
        clock += len(samples) / RATE
    assert {word: heard[word].start for word in starts} == pytest.approx(starts, abs=1)
    assert all(0 < heard[word].end - heard[word].start < 1.5 for word in starts)


def test_photograph_caption_narration_and_article_tell_one_event(shown):
    (launch,) = (e for e in shown.show("launch").graph.reported if "launch" in e.name)
    sources = shown.explain("launch", event=launch.id).sources
    places = {each.locator.channel: each.locator for each in sources if each.document == "clip.mp4"}
    assert places.keys() == {Channel.SPEECH, Channel.PRINT, Channel.SIGHT}
    assert "news.txt" in {each.document for each in sources}
    x, y, width, height = places[Channel.PRINT].box  # the caption's second word
    assert 100 < x < x + width < 290
    assert 370 < y < y + height <= 426
    assert places[Channel.SPEECH].start == pytest.approx(1.7, abs=0.5)


def test_bad_files_are_named_and_the_rest_of_the_case_is_kept(base, tmp_path, caplog):
    (folder := tmp_path / "case").mkdir()
    (folder / "news.txt").write_text(ARTICLE)
    (folder / "corrupt.mp4").write_bytes(bytes(range(256)))
    (folder / "empty.png").touch()
    cut(write_recording(folder / "cut.flac", tone(4)))
    write_recording(folder / "silent.wav", silence(2))
    Image.new("1", (9000, 9000)).save(folder / "bomb.png")
    Image.new("RGB", (64, 64), "white").save(folder / "blank.jpg")
    with (folder / "huge.mov").open("wb") as sparse:
        sparse.truncate(files.MAX_RECORDING_BYTES + 1)
    results = base.extract(folder)
    causes = {Path(each.file).name: each.cause for each in results.failures}
    expected = {
        "corrupt.mp4": "damaged",
        "empty.png": "is empty",
        "cut.flac": "cut off",
        "silent.wav": "is silent",
        "bomb.png": "80 million pixels",
        "huge.mov": "limit of 4,096 MB",
    }
    assert causes.keys() == expected.keys()
    assert all(words in causes[name] for name, words in expected.items()), causes
    assert "blank.jpg: nothing was heard or seen" in caplog.text
    assert base.documents("case") == ["blank.jpg", "news.txt"]
    assert "evacuated" in {event.name for event in results[0].graph.reported}


def test_without_the_extra_media_files_name_it_and_subtitles_are_read(base, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_EXTRA", ("av", "a_package_that_is_not_installed"))
    (folder := tmp_path / "case").mkdir()
    (folder / "news.srt").write_text(SUBTITLES)
    patches(1).save(folder / "photo.jpg")
    results = base.extract(folder)
    (failure,) = results.failures
    assert "photo.jpg" in failure.file
    assert "kairos-kg[media]" in failure.cause
    assert [tuple(row.values())[3:6] for row in base.query("media-evidence")] == [
        ("subtitle", 1, 3)
    ]


def test_file_is_read_again_only_if_it_changes_or_a_new_name_was_misheard(
    base, tmp_path, extractions
):
    (folder := tmp_path / "case").mkdir()
    write_recording(
        folder / "a.wav", spoken("The army entered the town of Belmora on Monday morning.")
    )
    (folder / "z.txt").write_text("Police evacuated Lisbon.")
    base.extract(folder)
    (folder / "y.txt").write_text("Rain fell on Oslo.")
    base.extract(folder)
    assert extractions == [("a.wav", ("Lisbon",))]
    assert "Belmora" not in base.evidence("case", "a.wav").document.text
    (folder / "x.txt").write_text("A storm hit Belmora.")
    base.extract(folder)
    base.extract(moved := folder.rename(tmp_path / "moved"), case="case")
    assert extractions[1:] == [("a.wav", ("Belmora", "Lisbon", "Oslo"))]
    assert "Belmora" in base.evidence("case", "a.wav").document.text
    assert base.original("case", "a.wav").path == moved / "a.wav"
    write_recording(moved / "a.wav", tone(1))
    assert base.original("case", "a.wav") is None
    base.extract(moved, case="case")
    assert len(extractions) == 3


def test_missing_model_is_reported_and_the_file_is_redone_once_it_is_there(
    shown, folder, tmp_path, monkeypatch, caplog, extractions
):
    (case := tmp_path / "case").mkdir()
    shutil.copy(folder / "fire.mp3", case)
    write_recording(case / "b.mkv", spoken("The dam burst."), cues=[(0, 1, "Police came.")])
    (tmp_path / "no model").mkdir()
    with monkeypatch.context() as patch:
        patch.setenv("KAIROS_SPEECH_MODEL", str(tmp_path / "no model"))
        results = (base := KnowledgeBase(tmp_path / "store")).extract(case)
        base.extract(case / "b.mkv", case="case")
    assert [Path(each.file).name for each in results.failures] == ["fire.mp3"]
    assert "no model" in results.failures[0].cause
    assert caplog.text.count("b.mkv: was read only in part") == 2
    assert base.evidence("case", "b.mkv").document.text == "Police came."
    base.extract(case / "b.mkv", case="case")
    passages = base.evidence("case", "b.mkv").passages
    assert [each.locator.channel for each in passages] == [Channel.SPEECH, Channel.SUBTITLE]


def test_upload_is_kept_for_showing_until_its_last_document_is_removed(base):
    def kept():
        return [path.read_text() for path in base.store.folder.glob("media/*")]

    other = SUBTITLES.replace("town", "school")
    base.upload("a", {"x.srt": SUBTITLES.encode(), "bad.srt": b"?", "n.txt": ARTICLE.encode()})
    base.upload("b", {"y.srt": SUBTITLES.encode()})
    assert kept() == [SUBTITLES]
    assert base.original("a", "n.txt") is None
    base.remove("a", document="x.srt")
    assert base.original("b", "y.srt").path.read_text() == SUBTITLES
    base.upload("b", {"y.srt": other.encode()}, overwrite=True)
    assert kept() == [other]
    base.remove("b")
    assert kept() == []
    with pytest.raises(KairosError, match="no document"):
        base.original("a", "../../CURRENT")


def test_task_and_its_outcome_can_be_sent_to_another_process(tmp_path):
    (tmp_path / "a.srt").write_text(SUBTITLES)
    (case,) = InputReader().cases([tmp_path / "a.srt"], None, each=False)
    outcome = perform(pickle.loads(pickle.dumps(Task(case.inputs[0]))), Plugins())
    assert pickle.loads(pickle.dumps(outcome)).evidence.events[0].lemma == "evacuate"
