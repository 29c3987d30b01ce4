"""Opens a recording so that FFmpeg can reach nothing but that file, and sees that it is whole."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NoReturn

import av
from av.container import InputContainer

from kairos_kg.formats.media.files import damaged, opened
from kairos_kg.model.errors import InputError

MAX_FRAME_PIXELS = 36_000_000  # 8K
# Left to probe, FFmpeg would follow a playlist or a concat list, whatever the file is called.
_DEMUXERS = {
    "mov": rb"....(?:ftyp|moov|mdat|wide|free|skip)",
    "matroska": rb"\x1a\x45\xdf\xa3",
    "wav": rb"(?:RIFF|RF64)....WAVE",
    "flac": rb"fLaC",
    "ogg": rb"OggS",
    "gif": rb"GIF8",
    "aac": rb"\xff[\xf0\xf1\xf8\xf9]",
    "mp3": rb"\x00*\xff[\xe2-\xff]",
}
_OPTIONS = {"protocol_whitelist": "none", "enable_drefs": "0", "max_pixels": str(MAX_FRAME_PIXELS)}
_HEAD = 4096
_SEGMENT = re.compile(rb"\x18\x53\x80\x67([^\0].{7})", re.DOTALL)
_MOST_BOXES = 100_000
_LONGEST_OGG_PAGE = 65_307
# What is written to a pipe cannot know its length, and claims 2 GB or more.
_UNKNOWN_LENGTH = 0x7F00_0000


@contextmanager
def container(path: Path) -> Iterator[InputContainer]:
    def refuse(*_: object) -> NoReturn:
        raise InputError(path, "refers to another file or address, which is never opened")

    with opened(path) as file:
        demuxer = _demuxer(file, path)
        if not _ends_whole(file, demuxer):
            raise damaged(path, "it ends before its last part does")
        file.seek(0)
        try:
            with av.open(file, "r", format=demuxer, options=_OPTIONS, io_open=refuse) as held:
                yield held
        except (av.FFmpegError, OSError, ValueError) as error:
            raise damaged(path, getattr(error, "strerror", error)) from error


def _demuxer(file: BinaryIO, path: Path) -> str:
    """By its first bytes, since downloads often have the wrong ending."""
    head = file.read(_HEAD)
    if is_tagged := head.startswith(b"ID3"):
        file.seek(10 + sum(byte << 7 * place for place, byte in enumerate(reversed(head[6:10]))))
        head = file.read(_HEAD)
    for name, signature in _DEMUXERS.items():
        if re.match(signature, head, re.DOTALL):
            return name
    # A clip that was cut from a broadcast starts in the middle of a frame.
    if is_tagged or path.suffix.lower() == ".mp3":
        return "mp3"
    raise InputError(
        path, "is damaged, or is not an MP4, MOV, WebM, Matroska, WAV, MP3, FLAC or Ogg recording"
    )


def states_length(path: Path) -> bool:
    """Whether its header counts its samples. Without that, FFmpeg guesses from the first frames."""
    with opened(path) as file:
        demuxer = _demuxer(file, path)
        file.seek(max(file.tell() - _HEAD, 0))
        counted = demuxer == "mp3" and re.search(rb"Xing|Info|VBRI", file.read(_HEAD))
    return demuxer == "flac" or bool(counted)


def _ends_whole(file: BinaryIO, demuxer: str) -> bool:
    """FFmpeg plays what there is of a file, and does not say that the rest is missing."""
    size = os.fstat(file.fileno()).st_size
    file.seek(0)
    head = file.read(_HEAD)
    file.seek(max(size - _LONGEST_OGG_PAGE, 0))
    tail = file.read()
    if demuxer == "mov":
        return _end_of_boxes(file) <= size
    if demuxer == "matroska" and (found := _SEGMENT.search(head)):
        width = 9 - found[1][0].bit_length()
        unknown = (1 << 7 * width) - 1
        promised = int.from_bytes(found[1][:width]) & unknown
        return found.start(1) + width + promised <= size or promised == unknown
    if demuxer == "wav" and (at := head.find(b"data")) > 0:
        promised = int.from_bytes(head[at + 4 : at + 8], "little")
        return at + promised <= size or promised >= _UNKNOWN_LENGTH
    if demuxer == "ogg":
        page = tail[tail.rfind(b"OggS\0") :]
        return len(page) > 27 and len(page) >= 27 + page[26] + sum(page[27 : 27 + page[26]])
    return demuxer != "gif" or tail.rstrip(b"\0\r\n").endswith(b";")


def _end_of_boxes(file: BinaryIO) -> int:
    """Where an MP4's samples and their index should end. Phones put data of their own after it."""
    at = end = 0
    for _ in range(_MOST_BOXES):
        file.seek(at)
        box = file.read(16)
        length = int.from_bytes(box[8:] if box[:4] == b"\0\0\0\1" else box[:4])
        if not 8 <= length < 2**48:
            break
        at += length
        end = at if box[4:8] in (b"mdat", b"moov", b"moof") else end
    return end
