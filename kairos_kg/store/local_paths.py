"""Paths on this machine stay on it. A shared server is given a digest of each."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from kairos_kg.model.fingerprints import fingerprint

_MASK = "another machine's file "


@dataclass(frozen=True)
class LocalPaths:
    """Each path is a symbolic link named by its digest, which is made whole or not at all."""

    folder: Path

    def masked(self, origin: str) -> str:
        if not Path(origin).is_absolute():
            return origin
        link = self.folder / fingerprint(origin)
        self.folder.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            link.symlink_to(origin)
        return _MASK + link.name

    def unmasked(self, origin: str) -> str:
        link = self.folder / origin.removeprefix(_MASK)
        known = origin.startswith(_MASK) and link.parent == self.folder and link.is_symlink()
        return str(link.readlink()) if known else origin
