"""Content hashes. They tell whether something changed, and never identify it."""

import hashlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path


def fingerprint(*parts: object) -> str:
    """A hash of bytes, and of values whose `repr` is the same in every process."""
    digest = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else repr(part).encode()
        digest.update(len(data).to_bytes(8) + data)
    return digest.hexdigest()[:32]


def package_folder(package: str) -> Path:
    """Where an installed package's files are. The package itself is not imported."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(package)
    return Path(spec.origin).parent


@cache
def code_fingerprint(*packages: str) -> str:
    """A hash of the code and data of packages, so that an upgrade redoes what they derived."""
    return fingerprint(
        *(
            path.read_bytes()
            for package in packages
            for path in sorted(package_folder(package).rglob("*.*"))
            if path.parent.name != "__pycache__"
        )
    )
