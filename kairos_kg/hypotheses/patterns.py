"""Reads `rules/conflicts/patterns.toml`. A pattern is compiled when it is first used."""

import re
import tomllib
from functools import cache
from typing import Any

from kairos_kg.model.fingerprints import package_folder


class Patterns(dict[str, re.Pattern[str]]):
    """The patterns of one table of the file, by name."""

    def __init__(self, table: str) -> None:
        self._table = table

    def __missing__(self, name: str) -> re.Pattern[str]:
        return self.setdefault(name, _compiled(_written()[self._table][name]))

    def listed(self, name: str) -> list[re.Pattern[str]]:
        return list(map(_compiled, _written()[self._table][name]))


@cache
def _written() -> dict[str, Any]:
    path = package_folder("kairos_rules") / "conflicts" / "patterns.toml"
    return tomllib.loads(path.read_text("utf-8"))


@cache
def _compiled(text: str) -> re.Pattern[str]:
    whole = re.sub("@([A-Z_]+)@", lambda name: _joined(_written()["parts"][name[1]]), _joined(text))
    return re.compile(whole)


def _joined(text: str) -> str:
    return re.sub(r"(?m)^ {4}|\n", "", text)
