"""Checks the store, the models, the extras and the disk. Only a store's server is ever called."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from kairos_kg.encoders.cache import cache_folder
from kairos_kg.model.errors import KairosError
from kairos_kg.pipeline.extras import extras, lacking
from kairos_kg.pipeline.models import models, readiness
from kairos_kg.pipeline.transactions import consult
from kairos_kg.store.catalogue import FORMAT_VERSION
from kairos_kg.store.protocol import Store
from kairos_kg.store.soundness import census
from kairos_kg.views.checkup import Check, Checkup, Health
from kairos_kg.views.text import counted

OK, NOTE, WRONG = Health
_MB = 2**20
_LEAST_ROOM = 50 * _MB  # a first commit writes about 10
_ROOM_FOR_A_MODEL = 1000 * _MB  # the largest, before it is quantised
_SECRETS = ("KAIROS_TOKEN", "KAIROS_STORE", "KAIROS_WIKIDATA_URL")  # a URL may hold a password
_HUB_SETTINGS = ("HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE", "OMP_NUM_THREADS")


def doctor(store: Store) -> Checkup:
    needed = list(_models())
    unprepared = any(check.remedy and check.subject != "cache" for check in needed)
    checks = (*_store(store), *needed, *_extras(), *_disk(store, unprepared), *_settings())
    return Checkup(checks)


def _store(store: Store) -> Iterator[Check]:
    check = partial(Check, "store")
    try:
        if not store.exists():
            yield check(store.address, NOTE, "there is no store yet", "the first write makes it")
            return
        held = consult(store, census)
    except (KairosError, OSError, RuntimeError) as error:  # RocksDB's, for a damaged file
        cause = str(error).removeprefix(f"{store.address}: ").removesuffix(". Nothing was changed.")
        usual = "start the server, or mend the URL" if store.remote else "restore a backup"
        found, _, remedy = cause.partition("; ")
        yield check(store.address, WRONG, found, remedy or usual)
        return
    sizes = map(counted, (held.cases, held.graphs, held.quads), ("case", "graph", "quad"))
    yield check(store.address, OK, f"format {FORMAT_VERSION}, {', '.join(sizes)}")
    if held.lost:
        found = f"lists {_some('graph', [entry.iri for entry in held.lost])} with nothing in it"
        remedy = "restore a backup, or `kairos remove` what it belongs to and add that again"
        yield check("catalogue", WRONG, found, remedy)
    if held.strays:
        found = f"does not list {_some('graph', held.strays)}, which queries see all the same"
        remedy = "`kairos backup` and `kairos restore` make a store of the listed graphs alone"
        yield check("catalogue", WRONG, found, remedy)
    if not (held.lost or held.strays):
        yield check("catalogue", OK, "agrees with the graphs")
    # The reading above has swept the snapshots, but for those that other commands hold.
    if left := sorted(store.folder.glob(".media-*")):
        found = f"{_some('folder', map(str, left))} of an interrupted upload"
        yield check("leftovers", NOTE, found, "delete it when no upload is running")
    if older := sorted(store.folder.glob("snapshots/*"))[1:]:
        found = f"{counted(len(older), 'more snapshot')} in use by other commands"
        yield check("leftovers", NOTE, found, "each goes when its command ends")


def _models() -> Iterator[Check]:
    try:
        known = list(models())
    except KairosError as error:
        yield Check("models", "settings", WRONG, str(error), "mend or unset the setting")
        return
    yield from map(readiness, known)
    if unused := sorted({*cache_folder().glob("models/*")} - {model.folder for model in known}):
        found = f"{_some('folder', map(str, unused))} unused, {sum(map(_size, unused)) // _MB:,} MB"
        remedy = "they are of other settings or releases, or were interrupted, and can be deleted"
        yield Check("models", "cache", NOTE, found, remedy)


def _extras() -> Iterator[Check]:
    for extra in extras():
        if missing := ", ".join(lacking(extra)):
            remedy = f'if you need it: pip install "kairos-kg[{extra}]"'
            yield Check("extras", extra, NOTE, f"lacks {missing}", remedy)
        else:
            yield Check("extras", extra, OK, "is installed")
    if not lacking("media"):
        yield _tesseract()


def _tesseract() -> Check:
    from kairos_extractors.vision.tesseract import LANGUAGES, Tesseract

    check, program = partial(Check, "extras", "Tesseract"), Tesseract()
    missing = [code for code in LANGUAGES if code not in program.installed]
    packages = " ".join(f"tesseract-ocr-{code}" for code in missing)
    if not program.installed:
        found = f'"{program.program}" does not run, so text in pictures is not read'
        if os.environ.get("KAIROS_TESSERACT"):
            return check(WRONG, found, "mend or unset $KAIROS_TESSERACT")
        return check(NOTE, found, f"on Debian: apt install tesseract-ocr {packages}")
    if missing:
        found = f"lacks {', '.join(missing)}, so text in pictures may be misread"
        return check(NOTE, found, f"on Debian: apt install {packages}")
    return check(OK, ", ".join(program.installed))


def _disk(store: Store, unprepared: bool) -> Iterator[Check]:
    yield _room(store.folder, "--store", _size(store.folder / "snapshots"), "`kairos remove`")
    yield _room(cache_folder(), "$KAIROS_CACHE", _ROOM_FOR_A_MODEL * unprepared, "a new model")


def _room(folder: Path, setting: str, wanted: int, job: str) -> Check:
    """`wanted` is the room that `job` takes."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if os.path.lexists(each))
    check = partial(Check, "disk", str(folder))
    if not os.access(nearest, os.W_OK | os.X_OK) or not nearest.is_dir():
        remedy = f"mend its permissions, or name another folder with {setting}"
        return check(WRONG, f"{nearest} is not a folder that you can write in", remedy)
    free, remedy = shutil.disk_usage(nearest).free, f"make room, or move it and set {setting}"
    if free < _LEAST_ROOM:
        return check(WRONG, f"only {free // _MB:,} MB free", remedy)
    if free < wanted:
        return check(NOTE, f"{free // _MB:,} MB free, and {job} takes {wanted // _MB:,}", remedy)
    return check(OK, f"{free // _MB:,} MB free")


def _settings() -> Iterator[Check]:
    for name, value in sorted(os.environ.items()):
        if name.startswith("KAIROS_") or name in _HUB_SETTINGS:
            yield Check("settings", f"${name}", OK, "is set" if name in _SECRETS else value)


def _some(noun: str, names: Iterable[str]) -> str:
    first, *others = names
    return f"the {noun} {first}" + f" and {len(others):,} more" * bool(others)


def _size(folder: Path) -> int:
    """A file that snapshots share counts once, and one that goes meanwhile not at all."""
    sizes = {}
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                status = Path(parent, name).lstat()
                sizes[status.st_ino] = status.st_size
    return sum(sizes.values())
