import pytest

from kairos_kg import KnowledgeBase
from tests.extractors.speech.sounds import joined, silence, spoken
from tests.media_files import captioned, launch_video, patches, write_recording

REPORT = (
    "A wildfire broke out in the hills on Monday.",
    "Strong winds spread the fire, and it destroyed many houses.",
    "Police closed the roads.",
    "The weather is a pleasant secret.",
)


@pytest.fixture(scope="package", autouse=True)
def folder(tmp_path_factory, tesseract):
    return tmp_path_factory.mktemp("media")


@pytest.fixture(scope="package")
def sentences():
    return {text: joined(silence(1), spoken(text)) for text in REPORT}


@pytest.fixture(scope="package")
def shown(folder, sentences):
    """A store that no test changes: a spoken report, a video with an article, and a poster."""
    base = KnowledgeBase(folder / "store")
    base.run(write_recording(folder / "fire.mp3", joined(*sentences.values())))
    (launch := folder / "launch").mkdir()
    launch_video(launch / "clip.mp4")
    (launch / "news.txt").write_text("The company launched a rocket from Florida on Monday.")
    base.run(launch)
    captioned(patches(1, (640, 360)), "Engineers inspected the dam").save(folder / "poster.png")
    base.extract(folder / "poster.png")
    return base
