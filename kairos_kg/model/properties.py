"""What kind of happening an event is, and what it asks of its participants, after UDS."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean


class Duration(StrEnum):
    """How long an event is likely to last, shortest first."""

    INSTANT = "instant"
    SECONDS = "seconds"
    MINUTES = "minutes"
    HOURS = "hours"
    DAYS = "days"
    WEEKS = "weeks"
    MONTHS = "months"
    YEARS = "years"
    DECADES = "decades"
    CENTURIES = "centuries"
    FOREVER = "forever"


@dataclass(frozen=True)
class ProtoRole:
    """How likely it is that a participant chose to take part, caused the event, or was changed."""

    volition: float
    instigation: float
    change_of_state: float


def mean_of(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(fmean(known), 2) if known else None


def middle_duration(durations: Iterable[Duration | None]) -> Duration | None:
    """The median; of two, the shorter.

    >>> str(middle_duration([Duration.YEARS, None, Duration.HOURS, Duration.DAYS]))
    'days'
    """
    known = sorted(filter(None, durations), key=list(Duration).index)
    return known[(len(known) - 1) // 2] if known else None


def mean_proto_role(roles: Iterable[ProtoRole | None]) -> ProtoRole | None:
    rows = [(each.volition, each.instigation, each.change_of_state) for each in roles if each]
    means = (round(fmean(column), 2) for column in zip(*rows, strict=True))
    return ProtoRole(*means) if rows else None
