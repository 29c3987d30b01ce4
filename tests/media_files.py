"""Pictures and recordings made to order."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any

import av
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tests.extractors.speech.sounds import RATE, Samples, joined, silence, spoken

_SOUND_CODECS = {
    ".wav": "pcm_s16le", ".mp3": "libmp3lame", ".flac": "flac", ".ogg": "libopus",
    ".webm": "libopus", ".mkv": "flac",
}  # fmt: skip
_VP8, _H264 = ("libvpx", {"deadline": "realtime"}), ("libx264", {"preset": "ultrafast"})


def tone(seconds: float, start: float = 0.0) -> Samples:
    """Silence until `start`, and then 440 Hz."""
    clock = np.arange(round(seconds * RATE)) / RATE
    return np.asarray(0.5 * np.sin(2 * np.pi * 440 * clock) * (clock >= start), np.float32)


def patches(seed: int, size: tuple[int, int] = (320, 180)) -> Image.Image:
    """A picture of coloured blocks, unlike that of any other seed."""
    blocks = np.random.default_rng(seed).integers(0, 256, (4, 6, 3), np.uint8)
    return Image.fromarray(blocks).resize(size, Image.Resampling.BICUBIC)


def captioned(image: Image.Image, text: str) -> Image.Image:
    image, size = image.copy(), image.height // 16
    draw, top = ImageDraw.Draw(image), image.height - 2 * size
    draw.rectangle((0, top, image.width, image.height), "black")
    draw.text((size, top + size // 3), text, "white", ImageFont.load_default(size))
    return image


def write_recording(
    path: Path,
    sound: Samples | None = None,
    shots: Iterable[tuple[Image.Image, float]] = (),
    cues: Sequence[tuple[float, float, str]] = (),
    tags: dict[str, str] | None = None,
    rate: int = 10,
    delay: int = 0,
    rotation: int = 0,
    **options: Any,
) -> Path:
    """`shots` are pairs of a picture and seconds. `cues` are a start, an end and a text."""
    first = next(rest := iter(shots), None)
    with av.open(str(path), "w", options=options) as file:
        file.metadata.update(tags or {})
        if first:
            codec, haste = _VP8 if path.suffix == ".webm" else _H264
            video: Any = file.add_stream(codec, rate)
            video.cctx.width, video.cctx.height = first[0].size
            video.cctx.thread_count = 1
            video.cctx.options = {**haste, "g": str(2 * rate)}
            if rotation:
                video.set_display_rotation(rotation)
        if sound is not None:
            audio: Any = file.add_stream(_SOUND_CODECS.get(path.suffix, "aac"), RATE, layout="mono")
            if audio.name == "aac":  # its default coder never finishes on some synthetic speech
                audio.cctx.options = {"aac_coder": "fast"}
        if cues:
            track = file.add_mux_stream("subrip")
            track.time_base = Fraction(1, 1000)
        if first:
            number = 0
            for image, seconds in chain([first], rest):
                frame = av.VideoFrame.from_image(image).reformat(format="yuv420p")
                for _ in range(round(seconds * rate)):
                    frame.pts, frame.time_base, number = number, Fraction(1, rate), number + 1
                    file.mux(video.encode(frame))
            file.mux(video.encode())
        if sound is not None:
            block = av.AudioFrame.from_ndarray(sound[None], "flt", "mono")
            block.sample_rate, block.pts, block.time_base = RATE, delay * RATE, Fraction(1, RATE)
            file.mux(audio.encode(block) + audio.encode())
        for start, end, text in cues:
            packet = av.Packet(text.encode())
            packet.stream, packet.time_base = track, Fraction(1, 1000)
            packet.pts = packet.dts = round(start * 1000)
            packet.duration = round((end - start) * 1000)
            file.mux(packet)
    return path


def cut(path: Path, share: float = 0.6) -> Path:
    path.write_bytes((data := path.read_bytes())[: int(len(data) * share)])
    return path


def launch_video(path: Path) -> Path:
    """NASA's photograph of a rocket, as scikit-image has it, with a caption and narration."""
    from skimage.data import rocket

    sound = joined(silence(1), spoken("The company launched a rocket on Monday."), silence(0.5))
    picture = Image.fromarray(rocket()).resize((640, 426))
    shot = captioned(picture, "Company launches a rocket from Florida"), len(sound) / RATE
    return write_recording(path, sound, [shot])
