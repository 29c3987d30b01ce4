"""A recording's sound, frames and subtitles, each as a stream. Seconds are a player's."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition, Stream
from av.subtitles.subtitle import AssSubtitle
from numpy.typing import NDArray
from PIL import Image

from kairos_kg.formats.media.containers import MAX_FRAME_PIXELS, container, states_length
from kairos_kg.formats.media.files import damaged
from kairos_kg.formats.media.metadata import Metadata, metadata
from kairos_kg.formats.media.pictures import LONGEST_SIDE, Picture
from kairos_kg.formats.media.subtitles import Cue, tidied
from kairos_kg.model.errors import InputError

RATE = 16_000
MAX_HOURS = 6
MAX_ANIMATION_PIXELS = 2 * 10**9
# Headers round, and encoders pad. A file that is shorter than it says by more has been cut.
_SLACK_SECONDS = 0.25
# Tags and splices leave a few packets that are not sound or picture, and players pass over them.
_FLAWED_PACKETS, _FLAWED_SHARE = 3, 0.01
_GAP = RATE // 10
Samples = NDArray[np.float32]


@dataclass(frozen=True)
class Recording:
    """`sound` and `video` are the numbers of the streams that a player would choose."""

    path: Path
    seconds: float
    about: Metadata
    sound: int | None
    video: int | None
    subtitles: tuple[tuple[Cue, ...], ...]


@dataclass(frozen=True)
class Frame:
    """It is converted only on request, which costs more than decoding it."""

    second: float
    decoded: av.VideoFrame
    aspect: float

    def grey(self, width: int, height: int) -> NDArray[np.uint8]:
        small = self.decoded.reformat(width, height, "gray", interpolation="AREA", threads=1)
        return np.asarray(small.to_ndarray(), np.uint8)

    def colours(self, width: int, height: int) -> NDArray[np.uint8]:
        small = self.decoded.reformat(width, height, "rgb24", interpolation="AREA", threads=1)
        return np.asarray(small.to_ndarray(), np.uint8)

    def picture(self) -> Picture:
        """With square pixels, and upright if a phone was held on its side."""
        size = max(round(self.decoded.width * self.aspect), 1), self.decoded.height
        scale = min(LONGEST_SIDE / max(size), 1)
        image = Image.fromarray(self.colours(*(max(round(side * scale), 1) for side in size)))
        turns = round(self.decoded.rotation / 90)
        return Picture(image.rotate(90 * turns, expand=True), size[::-1] if turns % 2 else size)


def read_recording(path: Path) -> Recording:
    """Goes through the packets without decoding, to refuse a bad file before any model runs."""
    with container(path) as held:
        sound, video = _chosen(held.streams.audio), _chosen(held.streams.video)
        if not (played := [stream for stream in (sound, video) if stream]):
            raise InputError(path, "is damaged, or has no sound or picture in a known encoding")
        stated = (held.duration or 0) / av.time_base if states_length(path) else 0
        _check_length(path, stated)
        seconds, cues = _walk(held, path, played, _frame_pixels(video, path))
        if not seconds:
            raise damaged(path, "there is nothing in it to play")
        if seconds < stated - _SLACK_SECONDS:
            raise damaged(path, f"it holds {seconds:.1f} of its {stated:.1f} seconds")
        tags = {k.lower(): v for each in (played[0], held) for k, v in each.metadata.items()}
        about = metadata(
            [tags.get("title", "")],
            [tags.get("description") or tags.get("comment", "")],
            [tags.get(key, "") for key in ("com.apple.quicktime.creationdate", "date")],
            tags.get("creation_time", ""),
        )
        heard, seen = (stream.index if stream else None for stream in (sound, video))
        return Recording(path, round(seconds, 3), about, heard, seen, cues)


def _chosen(streams: tuple[Stream, ...]) -> Stream | None:
    """An album's cover is no video."""
    real = [s for s in streams if s.cctx and Disposition.attached_pic not in s.disposition]
    return min(real, key=lambda s: Disposition.default not in s.disposition, default=None)


def _frame_pixels(video: Stream | None, path: Path) -> int:
    if not isinstance(video, av.VideoStream):
        return 0
    if not 0 < (pixels := video.cctx.width * video.cctx.height) <= MAX_FRAME_PIXELS:
        limit = f"the limit of {MAX_FRAME_PIXELS // 10**6} million pixels a frame"
        raise InputError(path, f"is damaged, or would decompress past {limit}")
    return pixels


def _check_length(path: Path, seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise InputError(path, f"is longer than the limit of {MAX_HOURS} hours; split it")


def _walk(
    held: InputContainer, path: Path, played: list[Stream], pixels: int
) -> tuple[float, tuple[tuple[Cue, ...], ...]]:
    """How long it really is, and its subtitle tracks. One made of pictures gives nothing."""
    tracks, zero, seconds, packets = defaultdict[int, list[Cue]](list), _zero(held), 0.0, 0
    is_animation = held.format.name == "gif"
    for packet in held.demux():
        if not packet.size or packet.pts is None or not packet.time_base:
            continue
        start = float(packet.pts * packet.time_base) - zero
        end = start + float((packet.duration or 0) * packet.time_base)
        seconds, packets = max(seconds, end), packets + 1
        _check_length(path, seconds)
        if is_animation and packets * pixels > MAX_ANIMATION_PIXELS:
            limit = f"the limit of {MAX_ANIMATION_PIXELS // 10**9} billion pixels in all its frames"
            raise InputError(path, f"would decompress past {limit}; save it as MP4")
        # The last read of a WAV that does not state its length is short, and so marked too.
        if packet.is_corrupt and packet.stream in played and held.format.name != "wav":
            raise damaged(path, f"at {start:.1f} seconds")
        if (stream := packet.stream) and stream.type == "subtitle" and stream.cctx:
            shown = (each for each in packet.decode() if isinstance(each, AssSubtitle))
            text = b"\n".join(each.dialogue for each in shown).decode(errors="replace")
            tracks[stream.index].append(Cue(max(round(start, 3), 0), round(end, 3), text))
    return seconds, tuple(tuple(tidied(tracks[number])) for number in sorted(tracks))


def _zero(held: InputContainer) -> float:
    return max(held.start_time or 0, 0) / av.time_base


def _decoded(held: InputContainer, stream: Stream) -> Iterator[object]:
    flawed = 0
    for number, packet in enumerate(held.demux(stream)):
        try:
            yield from packet.decode()
        except av.InvalidDataError:
            if (flawed := flawed + 1) > _FLAWED_PACKETS + number * _FLAWED_SHARE:
                raise


def sound_of(recording: Recording) -> Iterator[Samples]:
    """Mono at 16 kHz from second 0, with silence where the track starts late or has a gap."""
    assert recording.sound is not None
    with container(recording.path) as held:
        given, zero, layout = 0, _zero(held), None
        resampler = av.AudioResampler()
        for frame in _decoded(held, held.streams[recording.sound]):
            assert isinstance(frame, av.AudioFrame)
            due = round((min(frame.time or 0, recording.seconds + zero) - zero) * RATE)
            while due - given > _GAP:
                yield (silence := np.zeros(min(due - given, RATE), np.float32))
                given += len(silence)
            # Clips that were joined end to end may differ in rate or channels.
            if layout != (layout := (frame.format.name, frame.layout.name, frame.sample_rate)):
                resampler = av.AudioResampler("flt", "mono", RATE)
            frame.pts = None
            for block in resampler.resample(frame):
                yield np.nan_to_num(block.to_ndarray()[0]).clip(-1, 1).astype(np.float32)
                given += block.samples
            _check_length(recording.path, given / RATE)


def frames_of(path: Path, every: float = 0.0, start: float = 0.0) -> Iterator[Frame]:
    """Frames at least `every` seconds apart, from the last one before `start` that stands alone."""
    with container(path) as held:
        if not isinstance(stream := _chosen(held.streams.video), av.VideoStream):
            return
        stream.cctx.options = {"max_pixels": str(MAX_FRAME_PIXELS)}
        stream.cctx.thread_type = "AUTO"
        zero, due = _zero(held), -np.inf
        aspect = min(max(float(stream.sample_aspect_ratio or 1), 0.25), 4)
        if start and held.format.name != "gif":
            held.seek(int((start + zero) * av.time_base))
        for frame in _decoded(held, stream):
            assert isinstance(frame, av.VideoFrame)
            if (second := max(round((frame.time or 0) - zero, 3), 0)) >= due:
                due = second + every - 0.002
                yield Frame(second, frame, aspect)


def picture_at(path: Path, second: float) -> Picture | None:
    """What a player shows at that second. None if the file has no video."""
    shown = None
    for frame in frames_of(path, start=second):
        if shown and frame.second > second:
            break
        shown = frame
    return shown.picture() if shown else None
