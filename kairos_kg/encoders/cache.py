"""The user's cache folder. Anything in it can be deleted at any time."""

import fcntl
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from kairos_kg.model.errors import ModelError
from kairos_kg.model.fingerprints import fingerprint


def cache_folder() -> Path:
    return Path(os.environ.get("KAIROS_CACHE") or user_cache_path("kairos-kg"))


def model_fingerprint(model: str) -> str:
    """Tells one base model from another without loading it: by hub name, or by a folder's files."""
    if not Path(model).is_dir():
        return fingerprint(model)
    files = sorted(path for path in Path(model).rglob("*") if path.is_file())
    return fingerprint(*((f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in files))


def cached_model(name: str, key: str, build: Callable[[Path], None]) -> Path:
    """The folder that `build` fills, built only if absent, and seen whole or not at all.

    `name` is the base model, for messages; `key` must change whenever the result would.
    """
    folder = cache_folder() / "models" / key
    if folder.is_dir():
        return folder
    lock = cache_folder() / "locks" / key
    try:
        for each in (folder, lock):
            each.parent.mkdir(parents=True, exist_ok=True)
        with lock.open("a") as held:
            fcntl.flock(held, fcntl.LOCK_EX)  # an export takes gigabytes, so workers wait for one
            if not folder.is_dir():
                with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                    (built := Path(scratch, key)).mkdir()
                    build(built)
                    built.rename(folder)
    except OSError as error:
        cause = str(error).strip().splitlines()[0]
        raise ModelError(
            f'cannot prepare the model "{name}" in {folder.parent}: {cause}\n'
            "  A model is a Hugging Face name or a folder, and its first use needs the network."
        ) from error
    return folder
