"""Which files are media, and what is known of one before anything in it is decoded."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from io import BufferedReader
from pathlib import Path

from kairos_kg.formats.files import MAX_BYTES
from kairos_kg.model.errors import InputError

MAX_RECORDING_BYTES = 4 * 2**30
SVG, GIF = "image/svg+xml", "image/gif"
MEDIA_TYPES = {
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".png": "image/png",
    ".webp": "image/webp",
    ".gif": GIF,
    ".svg": SVG,
    ".wav": "audio/wav",
    ".mp3": "audio/mpeg",
    ".flac": "audio/flac",
    ".ogg": "audio/ogg",
    ".oga": "audio/ogg",
    ".opus": "audio/ogg",
    ".m4a": "audio/mp4",
    ".mp4": "video/mp4",
    ".m4v": "video/mp4",
    ".mov": "video/quicktime",
    ".webm": "video/webm",
    ".mkv": "video/x-matroska",
    ".srt": "application/x-subrip",
    ".vtt": "text/vtt",
}
_EXTRA = ("av", "PIL", "resvg_py", "silero_vad", "skimage")


@dataclass(frozen=True)
class MediaFile:
    """`digest` is a hash of its bytes."""

    path: Path
    media_type: str
    digest: str


def is_recording(media_type: str) -> bool:
    return media_type.startswith(("audio/", "video/"))


def is_subtitles(media_type: str) -> bool:
    return media_type in (MEDIA_TYPES[".srt"], MEDIA_TYPES[".vtt"])


def media_file(path: Path, name: str) -> MediaFile | None:
    """None if the file's ending is not that of a picture, a recording or subtitles."""
    if not (media_type := MEDIA_TYPES.get(path.suffix.lower())):
        return None
    check_name(path, name)
    if not is_subtitles(media_type):
        require_extra(path)
    limit = MAX_RECORDING_BYTES if is_recording(media_type) else MAX_BYTES
    with opened(path) as file:
        if not (size := os.fstat(file.fileno()).st_size):
            raise InputError(path, "is empty")
        if size > limit:
            raise InputError(path, f"is larger than the limit of {limit >> 20:,} MB; split it")
    return MediaFile(path, media_type, digest_of(path))


def check_name(path: Path, name: str) -> None:
    try:
        name.encode()
    except UnicodeEncodeError as error:
        raise InputError(path, "has a name that is not Unicode; rename it") from error


def require_extra(path: Path | str) -> None:
    if not all(map(find_spec, _EXTRA)):
        remedy = 'pip install "kairos-kg[media]"'
        raise InputError(path, f'is a media file, which needs the extra "media": {remedy}')


def digest_of(path: Path) -> str:
    with opened(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


@contextmanager
def opened(path: Path) -> Iterator[BufferedReader]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from error


def damaged(path: Path, cause: object) -> InputError:
    return InputError(path, f"is damaged or cut off ({cause}); get a whole copy")
