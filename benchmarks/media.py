"""Times `kairos run` on a news-like video, and scores the choice of its keyframes.

    python -m benchmarks.media [--seconds 120] [--height 720] [--shot 5]

The video is made here: photographs that drift under sensor noise, with captions and narration.
"""

import argparse
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from skimage import data

from benchmarks.run_speed import KAIROS, used
from kairos_kg import KnowledgeBase
from kairos_kg.formats.media.recordings import frames_of, read_recording
from kairos_kg.formats.media.shots import SAMPLE_SECONDS, keyframes
from tests.extractors.speech.sounds import RATE, joined, silence, spoken
from tests.media_files import captioned, write_recording

FRAMES_A_SECOND = 25
PHOTOGRAPHS = ("rocket", "astronaut", "coffee", "camera", "chelsea", "hubble_deep_field", "coins")
CAPTIONS = ("Rocket explodes after launch", "Police close the roads", "Twelve people are injured")
NARRATION = (
    "A rocket exploded soon after its launch on Monday. The blast injured twelve people. "
    "Police closed the roads, and doctors treated the victims. Officials began an investigation."
)


def frames(seconds: float, height: int, shot: float) -> Iterator[tuple[Image.Image, float]]:
    width, margin = height * 16 // 9 // 2 * 2, height // 8
    noise = np.random.default_rng(0).integers(-4, 5, (5, height, width, 1), np.int16)
    length, names, captions = round(shot * FRAMES_A_SECOND), cycle(PHOTOGRAPHS), cycle(CAPTIONS)
    for number in range(round(seconds * FRAMES_A_SECOND)):
        if number % length == 0:
            photograph = Image.fromarray(getattr(data, next(names))()).convert("RGB")
            scene, caption = ImageOps.fit(photograph, (width + margin, height)), next(captions)
        left = margin * (number % length) // length
        pixels = np.asarray(scene)[:, left : left + width] + noise[number % len(noise)]
        image = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
        yield captioned(image, caption), 1 / FRAMES_A_SECOND


def make(path: Path, seconds: float, height: int, shot: float) -> Path:
    sound = np.resize(joined(spoken(NARRATION), silence(1)), round(seconds * RATE))
    return write_recording(path, sound, frames(seconds, height, shot), rate=FRAMES_A_SECOND)


def score_keyframes(video: Path, shot: float) -> None:
    began, seconds = time.process_time(), read_recording(video).seconds
    found = [(k.start, k.text_only) for k in keyframes(frames_of(video, SAMPLE_SECONDS), seconds)]
    looks = [start for start, text_only in found if not text_only]
    shots = int(np.ceil(seconds / shot - 0.1))
    print(
        f"{len({int(start / shot) for start in looks})} of {shots} shots have a keyframe; "
        f"{len(looks)} keyframes, {len(found) - len(looks)} more frames read for text; "
        f"decoding and choosing took {time.process_time() - began:.1f} s of CPU"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--height", type=int, default=720)
    parser.add_argument("--shot", type=float, default=5, help="seconds between cuts")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        warm = make(folder / "warm.mp4", 3, 360, 3)
        used(*KAIROS, "run", warm, "--store", folder / "warm")  # exports the models
        video = make(folder / "news.mp4", given.seconds, given.height, given.shot)
        score_keyframes(video, given.shot)
        for name in ("first run", "unchanged"):
            clock, usage = used(*KAIROS, "run", video, "--store", folder / "store")
            spent = usage.ru_utime + usage.ru_stime
            print(
                f"{name}: {clock:.1f} s on the clock; {spent:.1f} s of CPU, which is "
                f"{spent / given.seconds:.2f} for each second of video; {usage.ru_maxrss >> 10} MB"
            )
        passages = KnowledgeBase(folder / "store").evidence("news", video.name).passages
        print(dict(Counter(str(each.locator.channel) for each in passages)))


if __name__ == "__main__":
    main()
