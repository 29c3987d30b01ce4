"""What `kairos doctor` and `kairos fetch models` found."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from kairos_kg.views.text import counted, lines_of


class Health(StrEnum):
    """A note is about something optional, or something that mends itself."""

    OK = "ok"
    NOTE = "note"
    WRONG = "wrong"


@dataclass(frozen=True)
class Check:
    area: str
    subject: str
    status: Health
    found: str
    remedy: str = ""


@dataclass(frozen=True)
class Checkup:
    checks: tuple[Check, ...]

    @property
    def wrong(self) -> tuple[Check, ...]:
        return tuple(check for check in self.checks if check.status is Health.WRONG)

    def text(self) -> str:
        verdict = f"{counted(len(self.wrong), 'thing')} to mend." if self.wrong else "All is well."
        return lines_of([*self._lines(), verdict])

    def _lines(self) -> Iterator[str]:
        for area, checks in groupby(self.checks, key=lambda check: check.area):
            yield area.capitalize()
            for check in checks:
                yield f"  {check.status:6}{check.subject}: {check.found}"
                if check.remedy:
                    yield f"{'':8}→ {check.remedy}"
            yield ""
