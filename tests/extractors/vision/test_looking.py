import numpy as np
import pytest
from PIL import Image, ImageFilter

from benchmarks.vision.drawings import CAPTIONS, captioned
from benchmarks.vision.photographs import photograph
from kairos_extractors.vision import Vision
from kairos_extractors.vision.boxes import area, shared
from kairos_extractors.vision.faces import face_signature, grouping_requested
from kairos_kg.encoders.pictures import PictureEncoder
from kairos_kg.model.errors import InputError
from kairos_kg.model.evidence import Form
from kairos_kg.model.media import Box

FACE = Box(174, 64, 100, 100)  # the astronaut's


def lines(sight):
    text = sight.seen.document.text
    return {each.span.of(text): each for each in sight.seen.passages}


def test_person_has_a_box_and_a_face_but_no_name_and_no_face_signature(vision):
    sight = vision.look(photograph("astronaut"))
    person, face = (lines(sight)[key] for key in ("A person.", "The face of that person."))
    assert shared(face.locator.box, FACE) > 0.7 * max(area(FACE), area(face.locator.box))
    assert shared(person.locator.box, FACE) == area(FACE) < area(person.locator.box) / 9
    assert face.signature == b""
    assert {(each.form, each.chain) for each in sight.seen.entities} == {(Form.NOMINAL, 0)}


def test_lights_and_haze_at_dusk_are_a_scene_with_no_fire_and_no_text(vision):
    sight = vision.look(photograph("rocket"), {"siren": 0.9})
    assert list(lines(sight)) == ["A photograph.", "The scene is a launch pad."]
    assert [each.confidence for each in sight.seen.events] == [0]
    assert sight.printed == sight.problems == ()


@pytest.mark.parametrize("number", [0, 2, 4, 6], ids=["en", "es", "ru", "uk"])
def test_caption_is_read_with_a_box_for_each_word(vision, number):
    (caption,) = vision.read(captioned(photograph("coffee"), CAPTIONS[number], number)).printed
    assert caption.text == CAPTIONS[number]
    assert [span.of(caption.text) for span, _ in caption.words] == caption.text.split()
    lefts = [box.x for _, box in caption.words]
    assert lefts == sorted(set(lefts))
    assert all(610 < box.y < box.y + box.height < 690 for _, box in caption.words)


@pytest.mark.parametrize(("name", "seed"), [("coins", 15), ("coffee", 11)])
def test_outlined_subtitle_is_read_once_over_a_light_picture(vision, name, seed):
    text = CAPTIONS[seed % len(CAPTIONS)]
    sight = vision.read(captioned(photograph(name), text, seed))
    assert [each.text for each in sight.printed] == [text]


@pytest.mark.parametrize("size", [(1, 1), (3, 4000), (300, 300)])
def test_blank_or_tiny_picture_shows_nothing(vision, size):
    sight = vision.look(np.full((*size, 3), 200, np.uint8))
    assert (sight.seen.passages, sight.printed, sight.problems) == ((), (), ())


def test_blurred_or_small_face_gets_no_signature():
    sharp, encoder = photograph("astronaut"), PictureEncoder()
    blurred = np.asarray(Image.fromarray(sharp).filter(ImageFilter.GaussianBlur(3)))
    assert face_signature(sharp, FACE, encoder)
    assert not face_signature(blurred, FACE, encoder)
    assert not face_signature(sharp[::3, ::3], Box(58, 21, 33, 33), encoder)


def test_unclear_request_to_group_faces_is_refused(monkeypatch):
    monkeypatch.setenv("KAIROS_GROUP_FACES", "maybe")
    with pytest.raises(InputError, match="1 or 0"):
        grouping_requested()


def test_each_missing_model_is_reported_for_every_picture_and_text_is_still_read(
    tmp_path, monkeypatch
):
    (tmp_path / "config.json").write_text('{"model_type": "clip"}')
    monkeypatch.setenv("KAIROS_PICTURE_MODEL", str(tmp_path))
    monkeypatch.setenv("KAIROS_OBJECT_MODEL", str(tmp_path))
    vision = Vision()
    first = vision.look(captioned(photograph("coffee"), CAPTIONS[1], 0))
    assert [each.text for each in first.printed] == [CAPTIONS[1]]
    scenes, objects = first.problems
    assert scenes.startswith("scenes and events were not")
    assert 'must be "siglip"' in scenes
    assert objects.startswith("objects and faces were not")
    assert vision.look(photograph("rocket")).problems == first.problems
