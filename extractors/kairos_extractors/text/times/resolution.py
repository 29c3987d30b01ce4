"""From the fields of a date or clock phrase to a period. Nothing here depends on the language."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import Enum

from kairos_extractors.text.grammar import Fields
from kairos_extractors.text.times.periods import (
    DAY,
    Period,
    containing,
    length_of,
    narrowed,
    part_of_day,
    season,
    shifted,
)

_WHOLE_DAY = frozenset({"ZONE", "HOURS_24"})  # signs of a clock that counts 24 hours


class Tense(Enum):
    PAST = -1
    UNKNOWN = 0
    FUTURE = 1


@dataclass(frozen=True)
class Context:
    """`today` is the document's date, and `then` the time that the text last spoke of."""

    today: datetime | None
    then: Period | None = None
    tense: Tense = Tense.UNKNOWN

    def now(self) -> datetime:
        if self.today is None:
            raise ValueError("the document has no date")
        return self.today

    def earlier_time(self, unit: str) -> datetime:
        """A moment in `then`, which must be precise enough to count this unit from."""
        if self.then is None or self.then.length > 1.1 * length_of(unit):
            raise ValueError("no earlier time to count from")
        return self.then.start


def period_of(fields: Fields, context: Context) -> Period | None:
    """None if the phrase names no real date, is ambiguous, or needs a date that is not known."""
    try:
        period = _counted(fields, context) if _is_offset(fields) else _named(fields, context)
        if "EVE" in fields:  # the night that leads to a day starts on the day before
            period = containing(period.start - DAY, "day")
        if day_part := fields.get("DAY_PART", "NI" if "NIGHTS_AWAY" in fields else ""):
            period = part_of_day(period, day_part)
        return narrowed(period, fields["PART"], context.today) if "PART" in fields else period
    except (ValueError, OverflowError):
        return None


def count_of(fields: Fields) -> tuple[float, float]:
    """The least and the greatest number of units that a phrase may mean."""
    if "VAGUE" in fields or "UNITS" in fields:
        low, high = map(float, fields.get("VAGUE", "2 12").split())
        return low, high
    count = float(fields.get("NUMBER", 1)) + float(fields.get("AND_HALF", 0))
    return count, max(count, float(fields.get("UPPER", count)))


def unit_of(fields: Fields) -> str:
    return fields.get("UNIT") or fields["UNITS"]


def clock_of(fields: Fields, day_part: str) -> timedelta | None:
    """The time since midnight; None for "3:15" with nothing to tell morning from afternoon."""
    written = fields.get("CLOCK") or f"{fields['HOUR']}:{fields.get('MINUTE', '00')}"
    found = re.fullmatch(r"(\d\d?)[:.]?(\d\d)(?::\d\d)?", written)
    if not found or (hour := int(found[1])) > 24:
        return None
    if "MERIDIEM" in fields and hour <= 12:
        first = int(fields["MERIDIEM"])  # of the twelve hours that are meant
        hour = (first + (hour - first) % 12) % 24
    elif day_part and 0 < hour < 12:
        hour += 0 if day_part == "MO" or (day_part == "NI" and hour < 6) else 12
    elif hour < 12 and not written.startswith("0") and not fields.keys() & _WHOLE_DAY:
        return None
    # Two in the morning on "Tuesday night" is on Wednesday.
    return timedelta(hours=hour + 24 * (day_part == "NI" and hour < 6), minutes=int(found[2]))


def at_clock(day: Period, clock: timedelta, *, approximate: bool) -> Period | None:
    with suppress(OverflowError):
        exact = containing(containing(day.start, "day").start + clock, "minute")
        slack = timedelta(minutes=30 * approximate)
        return replace(exact, start=exact.start - slack, stop=exact.stop + slack)
    return None


def _is_offset(fields: Fields) -> bool:
    return bool(fields.keys() & {"FROM_NOW", "FROM_THEN", "AHEAD"})


def _counted(fields: Fields, context: Context) -> Period:
    """Read "three days ago" or "two years later", which are round figures above a day."""
    if "AHEAD" in fields:  # "через день" is "a day later" in a story, and else "in a day"
        fields = {**fields, "FROM_THEN" if context.tense is Tense.PAST else "FROM_NOW": "1"}
    unit, (low, high) = unit_of(fields), count_of(fields)
    sign = int(fields.get("FROM_NOW") or fields["FROM_THEN"])
    if "FROM_THEN" in fields:
        origin = context.earlier_time(unit)
    elif length_of(unit) < DAY:  # the hour of writing is not known, so it may be a day out
        reach = shifted(context.now() + DAY * (sign > 0), sign * high, unit)
        start, stop = sorted((reach, context.now() + DAY * (sign < 0)))
        return Period(start, stop, "PAST_REF" if sign < 0 else "FUTURE_REF")
    else:
        origin = context.now()
    bound = fields.get("BOUND")
    slack = 0.5 * (length_of(unit) > DAY or bound is not None) + 0.1 * high * (bound is not None)
    near = 0 if bound in {"less", "at_most"} else max(low - slack, 0)
    far = high + slack + 0.5 * high * (bound in {"more", "at_least"})
    first, last = sorted(shifted(origin, sign * count, unit) for count in (near, far))
    grain = "day" if length_of(unit) >= DAY else "minute"
    stop = containing(last, grain).stop
    if "FROM_THEN" in fields and context.then:
        stop = max(stop, last + context.then.length)
    value_unit = "year" if length_of(unit) > length_of("year") else unit
    value = containing(shifted(origin, sign * low, unit), value_unit).value
    vague = "PAST_REF" if first < origin or "FROM_THEN" in fields else "FUTURE_REF"
    return Period(containing(first, grain).start, stop, value if low == high else vague)


def _named(fields: Fields, context: Context) -> Period:
    if "NUMERIC_DATE" in fields:
        return _numeric(fields["NUMERIC_DATE"], context, day_first="DAY_FIRST" in fields)
    if "CENTURY" in fields:
        return containing(datetime((int(fields["CENTURY"]) - 1) * 100, 1, 1), "century")
    if "DECADE" in fields:
        return containing(datetime(_full_year(fields["DECADE"], context), 1, 1), "decade")
    if fields.keys() & {"MONTH", "HOLIDAY", "SEASON", "YEAR", "YEARS_AWAY"}:
        return _in_some_year(fields, context)
    if "WEEKDAY" in fields:
        return _weekday(fields, context)
    if "DAY" in fields:
        return _chosen(_in_nearby_months(int(fields["DAY"]), context), fields, context)
    unit = fields.get("UNIT", "day")
    if "STEP" in fields:
        origin = context.earlier_time(unit)
        return containing(shifted(origin, int(fields["STEP"]), unit), unit)
    if length_of(unit) < DAY:
        raise ValueError("the hour of writing is not known")
    if unit == "weekend":
        weekends = (containing(context.now() + 7 * n * DAY, unit) for n in (-1, 0, 1))
        return _chosen(weekends, fields, context)
    away = fields.get("DAYS_AWAY") or fields.get("NIGHTS_AWAY") or fields.get("SHIFT", "0")
    return containing(shifted(context.now(), int(away), unit), unit)


def _numeric(written: str, context: Context, *, day_first: bool) -> Period:
    numbers = re.findall(r"\d+", written)
    if len(numbers[0]) == 4:
        moment = datetime.fromisoformat("-".join(number.zfill(2) for number in numbers[:3]))
        if len(numbers) < 5:
            return containing(moment, "day")
        return containing(moment.replace(hour=int(numbers[3]), minute=int(numbers[4])), "minute")
    month, day = sorted(map(int, numbers[:2]))
    if day_first and day <= 12:
        day, month = map(int, numbers[:2])
    elif month != day <= 12:
        raise ValueError("either number may be the month")
    return containing(datetime(_full_year(numbers[2], context), month, day), "day")


def _full_year(written: str, context: Context) -> int:
    """Two digits mean the latest such year that is at most five years ahead."""
    if len(written) > 2:
        return int(written)
    limit = context.now().year + 5
    return limit - (limit - int(written)) % 100


def _in_some_year(fields: Fields, context: Context) -> Period:
    if "YEAR" in fields:
        return _in_year(fields, _full_year(fields["YEAR"], context))
    if "YEARS_AWAY" in fields:
        return _in_year(fields, context.now().year + int(fields["YEARS_AWAY"]))
    if "STEP" in fields:
        context = Context(context.earlier_time("year"))
        fields = {**fields, "SHIFT": fields["STEP"]}
    candidates = []
    for year in range(context.now().year - 1, context.now().year + 3):
        with suppress(ValueError):  # 29 February
            candidates.append(_in_year(fields, year))
    if "WEEKDAY" in fields:
        agreeing = [day for day in candidates if day.start.weekday() == int(fields["WEEKDAY"])]
        candidates = agreeing or candidates
    return _chosen(candidates, fields, context)


def _in_year(fields: Fields, year: int) -> Period:
    if "SEASON" in fields:
        return season(year, fields["SEASON"])
    if "QUARTER" in fields:
        return containing(datetime(year, 3 * int(fields["QUARTER"]), 1), "quarter")
    if half := fields.get("HALF_YEAR"):
        start = datetime(year, 6 * int(half) - 5, 1)
        return Period(start, shifted(start, 6, "month"), f"{year}-H{half}")
    if "HOLIDAY" in fields:
        month, day = map(int, fields["HOLIDAY"].split("-"))
        return containing(datetime(year, month, day), "day")
    first = datetime(year, int(fields.get("MONTH", 1)), int(fields.get("DAY", 1)))
    if "LAST_DAY" in fields:
        days = int(fields["LAST_DAY"]) - first.day + 1
        if days > 1:
            return Period(first, first.replace(day=int(fields["LAST_DAY"])) + DAY, f"P{days}D")
    if last := fields.get("LAST_YEAR"):
        if (years := int(last) - year % 10 ** len(last) + 1) > 1:
            return Period(first, shifted(first, years, "year"), f"P{years}Y")
        return containing(first.replace(month=int(last)), "month")  # "2019-03"
    return containing(first, "day" if "DAY" in fields else "month" if "MONTH" in fields else "year")


def _in_nearby_months(day: int, context: Context) -> Iterator[Period]:
    for months in range(-2, 3):
        with suppress(ValueError):  # that month is too short
            yield containing(shifted(context.now(), months, "month").replace(day=day), "day")


def _weekday(fields: Fields, context: Context) -> Period:
    day = containing(context.now(), "week").start + int(fields["WEEKDAY"]) * DAY
    if "WEEKS_AWAY" in fields:
        return containing(shifted(day, int(fields["WEEKS_AWAY"]), "week"), "day")
    return _chosen((containing(day + 7 * n * DAY, "day") for n in (-1, 0, 1)), fields, context)


def _chosen(candidates: Iterable[Period], fields: Fields, context: Context) -> Period:
    """The nearest to today, on the side that "last", "next" or the tense points to."""
    today, shift = context.now(), int(fields.get("SHIFT", 0))

    def side(period: Period) -> int:
        return -1 if period.stop <= today else 1 if period.start > today else 0

    def cost(period: Period) -> timedelta:
        distance = max(period.start - today, today + DAY - period.stop, timedelta())
        if context.tense is Tense.UNKNOWN:
            # News tells of the past, unless a date is far nearer ahead than behind.
            weekly = "WEEKDAY" in fields and "MONTH" not in fields and "SHIFT" not in fields
            return distance * (1 if side(period) < 0 else 10 if weekly else 2)
        return distance * (1 if side(period) == context.tense.value else 10)

    return min((period for period in candidates if not shift or side(period) == shift), key=cost)
