"""The media files that a store's evidence points into. No stage reads them; they are only shown.

A file that was run from the disk stays where it is. An upload has no other place, so a copy is
kept in `media/`, named by its hash, for as long as some document was read from it.
"""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from kairos_kg.model.progress import warn
from kairos_kg.store.catalogue import Content, NamedGraph
from kairos_kg.store.draft import Draft
from kairos_kg.store.protocol import Store

MEDIA = ("image/", "audio/", "video/", "text/vtt", "application/x-subrip")


def media_type_of(entry: NamedGraph) -> str:
    """Empty for a document that is not a picture, a recording or subtitles."""
    return next((each for each in entry.settings if each.startswith(MEDIA)), "")


def is_media(entry: NamedGraph) -> bool:
    return bool(media_type_of(entry))


def digest_in(entry: NamedGraph) -> str:
    """The hash of the media file that a document was read from. An export brings none."""
    return "".join(entry.setting("file"))


def kept_copy(store: Store, digest: str) -> Path:
    return store.folder / "media" / digest


def keep(store: Store, files: Mapping[str, Path]) -> None:
    """Call it after the commit, or another process's `sweep` could take these for leftovers."""
    for digest, path in files.items():
        try:
            (target := kept_copy(store, digest)).parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=store.folder, prefix=".media-") as scratch:
                Path(shutil.copyfile(path, Path(scratch, digest))).replace(target)
        except OSError as error:
            warn(f"{path}: was read, but cannot be kept for showing: {error.strerror}")
    sweep(store)


def sweep(store: Store) -> None:
    """Erase the copies that no document needs."""
    if copies := list((store.folder / "media").glob("*")):
        with store.snapshot() as snapshot:
            needed = set(map(digest_in, Draft(snapshot).entries(Content.EVIDENCE)))
        for path in copies:
            if path.name not in needed:
                path.unlink(missing_ok=True)
