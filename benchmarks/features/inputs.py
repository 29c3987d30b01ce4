"""The files and the store that the features work on. Sizes share no text."""

import json
import os
import re
import shutil
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from skimage import data as photographs

from benchmarks import media, voices
from benchmarks.corpus.briefs import write_briefs
from benchmarks.run_speed import KAIROS, used
from tests.extractors.speech.sounds import RATE, spoken
from tests.media_files import captioned, write_recording
from training.corpora.annotated import corpus_folder
from training.corpora.ecb import read_ecb

_SCHEMAS = "riot", "transport_accident", "cyber_attack"
_GRAPH = "wn2019-143"
_ARTICLE_WORDS = 250


def prepare(folder: Path, scale: int, first: int) -> None:
    """`first` skips that many usual sizes of text. Each input is a file or a folder."""
    folder.mkdir()
    data = Path(os.environ["KAIROS_DATA"])
    _texts(folder, scale, first)
    _media(folder, scale, first)
    _schemas(folder, data, scale)
    graphs = sorted((data / "cases/graphs").glob("[stw]*.json"))
    _write(folder / "graph.json", _repeated(data / f"cases/graphs/{_GRAPH}.json", scale))
    for number in range(2 * scale):
        _write(folder / f"cases/{number}.json", graphs[number % len(graphs)].read_text("utf-8"))
    labels = {str(number): {"schemas": ["riot0"]} for number in range(2 * scale)}
    _write(folder / "labels.json", json.dumps(labels))
    store = "--store", folder / "store"
    used(*KAIROS, "run", folder / "articles", "--case", "news", "--use", "terrorist_attack", *store)
    cases = sorted((folder / "cases").iterdir())
    used(*KAIROS, "run", *cases, "--each", "--schemas", folder / "library", *store)
    used(*KAIROS, "backup", folder / "backup.zip", *store)


def _texts(folder: Path, scale: int, first: int) -> None:
    """Articles of ECB+'s test topics, which no model was trained on, cut to one length."""
    texts = [each.text.split(" ") for each in read_ecb("test")]
    articles = [" ".join(each[:_ARTICLE_WORDS]) for each in texts if len(each) > _ARTICLE_WORDS / 2]
    added, *own = articles[5 * first :][: 1 + 4 * scale]
    for number, text in enumerate(own):
        _write(folder / f"articles/{number}.txt", text)
    _write(folder / "added/new.txt", added)
    russian = sorted(corpus_folder("nerel").glob("dev/*.txt"))[first:][:scale]
    for path in russian:
        _write(folder / "russian" / path.name, path.read_text("utf-8"))
    write_briefs(folder / "corpus", 10 * scale, skip=10 * first)


def _media(folder: Path, scale: int, first: int) -> None:
    for name in ("speech", "video", "pictures"):
        (folder / name).mkdir()
    sound = spoken(" ".join(voices.news(3 * first, 3 * scale)))
    write_recording(folder / "speech/report.wav", np.resize(sound, 12 * scale * RATE))
    media.make(folder / "video/report.mp4", 5 * scale, 360, 5)
    for number in range(scale):
        name = media.PHOTOGRAPHS[(number + first) % len(media.PHOTOGRAPHS)]
        photograph = Image.fromarray(getattr(photographs, name)()).convert("RGB")
        picture = ImageOps.fit(photograph, (960 + number, 540))
        captioned(picture, media.CAPTIONS[number % 3]).save(folder / f"pictures/{number}.jpg")


def _schemas(folder: Path, data: Path, scale: int) -> None:
    for name in _SCHEMAS:
        text = (data / f"sdf/schemas/resin/{name}.json").read_text("utf-8")
        for number in range(scale):
            _write(folder / f"library/{name}{number}.json", text)
            _write(folder / f"edited/{name}{number}.json", text.replace(" the ", " a ", 5))
    shutil.copytree(folder / "library", folder / "other")
    steps = "".join(
        f"Step {n} Stage{n}: Someone does thing {n}.\nExpected event types: Communication\n"
        f"Ordering: Should precede Step {n + 1}\n"
        for n in range(1, 10 * scale)
    )
    last = f"Step {10 * scale} End: It ends."
    _write(folder / "profile.txt", f"ID: CE1\nTitle: Chores\nDescription: Chores.\n\n{steps}{last}")
    used(*KAIROS, "schemas", "pack", folder / "library", "-o", folder / "packed.json")


def _repeated(path: Path, times: int) -> str:
    """A graph G with each event and entity so many times, under other ids."""
    whole = json.loads(path.read_text("utf-8"))
    text = json.dumps(instance := whole["instances"][0])
    copies = [json.loads(re.sub(r"/(\d{5})/", rf"/{n}\1/", text)) for n in range(times)]
    instance |= {key: [each for c in copies for each in c[key]] for key in ("events", "entities")}
    return json.dumps(whole)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, "utf-8")
