"""The optional parts of an installation, as its own metadata lists them."""

import re
from importlib.metadata import distributions, requires

_REQUIREMENT = re.compile(r"""([\w.-]+).*; *extra == ["'](\w+)["']""")


def extras() -> dict[str, list[str]]:
    """The packages of each extra but the developers'."""
    found: dict[str, list[str]] = {}
    for requirement in filter(None, map(_REQUIREMENT.fullmatch, requires("kairos-kg") or ())):
        if requirement[2] != "dev":
            found.setdefault(requirement[2], []).append(requirement[1])
    return found


def lacking(extra: str) -> list[str]:
    return [name for name in extras()[extra] if not any(distributions(name=name))]
