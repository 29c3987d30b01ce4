"""Reads each time phrase in its sentence: the tense, the words around it, and other times."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kairos_extractors.text.grammar import Fields, Phrase, Tokens, grammar_of
from kairos_extractors.text.times.periods import DAY, Period, duration_value, shifted
from kairos_extractors.text.times.resolution import (
    Context,
    Tense,
    at_clock,
    clock_of,
    count_of,
    period_of,
    unit_of,
)
from kairos_kg.model.evidence import Span, TimeMention
from kairos_kg.model.parts import NO_TIME, TimeBounds

_SENTENCE_REACH = 40  # tokens searched for a tense, or for the day of a clock time
_MEMORY = 80  # tokens for which "the next day" can lean on an earlier time
_CALENDAR = frozenset({"date", "lone_month", "lone_year", "offset"})
_FIXED = frozenset({"YEAR", "YEARS_AWAY", "SHIFT", "DAYS_AWAY", "NIGHTS_AWAY", "WEEKS_AWAY"})


@dataclass(frozen=True)
class _Time:
    """A phrase with its meaning: a period of the calendar, or else a value and bounds."""

    phrase: Phrase
    period: Period | None = None
    value: str = ""
    bounds: TimeBounds = NO_TIME


def find_times(
    text: str, date: datetime.date | None, language: str = "en"
) -> tuple[TimeMention, ...]:
    """The time expressions of a text, in order and without overlap.

    A span leaves out its preposition, but the bounds apply it: in "until Friday", the span is
    "Friday" and the event ends then. Both ends of a range carry the bounds of the whole range.
    """
    tokens = Tokens(text, grammar_of(language))
    today = datetime.datetime.combine(date, datetime.time()) if date else None
    phrases = [phrase for phrase in tokens.phrases("times") if _is_time(tokens, phrase)]
    times = _with_clocks(tokens, list(_read(tokens, phrases, today)))
    return tuple(
        TimeMention(
            span=Span(
                tokens.matches[time.phrase.start].start(),
                tokens.matches[time.phrase.stop - 1].end(),
            ),
            value=time.period.value if time.period else time.value,
            time=time.bounds,
        )
        for time in _with_bounds(tokens, times, today)
    )


def _is_time(tokens: Tokens, phrase: Phrase) -> bool:
    if phrase.kind == "lone_year":
        return tokens.is_year(phrase.start)
    if phrase.kind == "lone_month":
        return tokens.at(phrase.start - 1, "TIME_CUE") and not _name_follows(tokens, phrase)
    if phrase.kind == "recurrence" or phrase.fields.keys() == {"SEASON"}:
        return not _name_follows(tokens, phrase)
    return phrase.kind != "none"


def _name_follows(tokens: Tokens, phrase: Phrase) -> bool:
    """As in "April Jones" and "Winter Olympics"."""
    last, *following = tokens.matches[phrase.stop - 1 : phrase.stop + 1]
    return any(
        last[0].istitle() and word[0].istitle() and word.string[last.end() : word.start()] == " "
        for word in following
    )


def _read(
    tokens: Tokens, phrases: Sequence[Phrase], today: datetime.datetime | None
) -> Iterator[_Time]:
    last = None
    for phrase in phrases:
        then = last.period if last and phrase.start - last.phrase.stop < _MEMORY else None
        context = Context(today, then, _tense(tokens, phrase))
        if phrase.kind in _CALENDAR:
            time = _Time(phrase, period_of(phrase.fields, context))
            last = time if time.period else last
        elif phrase.kind == "clock":
            time = _Time(phrase)
        else:
            time = _off_the_calendar(tokens, phrase, context)
        yield time


def _tense(tokens: Tokens, phrase: Phrase) -> Tense:
    """The tense of the nearest verb before a phrase in its sentence, or else after it."""
    if "YEAR" in phrase.fields or phrase.kind == "reference":
        return Tense.UNKNOWN
    before = range(phrase.start - 1, max(phrase.start - _SENTENCE_REACH, -1), -1)
    for positions in before, range(phrase.stop, phrase.stop + _SENTENCE_REACH):
        for position in positions:
            opens_clause = position < phrase.start and tokens.at(position, "CLAUSE")
            if opens_clause or _ends_sentence(tokens, position):
                break
            if tokens.at(position, "FUTURE"):
                return Tense.FUTURE
            if tokens.at(position, "PAST"):  # unless it is a participle: "will be held"
                return Tense.FUTURE if tokens.at(position - 1, "FUTURE") else Tense.PAST
    return Tense.UNKNOWN


def _ends_sentence(tokens: Tokens, position: int) -> bool:
    if not tokens.at(position, "STOP"):
        return False
    previous = tokens.words[position - 1]
    initial = len(previous) == 1 and previous.isalpha()
    abbreviated = initial or tokens.at(position - 1, "ABBREVIATION")
    return tokens.words[position] != "." or not abbreviated


def _same_sentence(tokens: Tokens, first: Phrase, second: Phrase) -> bool:
    between = range(min(first.stop, second.stop), max(first.start, second.start))
    return len(between) < _SENTENCE_REACH and not any(_ends_sentence(tokens, p) for p in between)


def _off_the_calendar(tokens: Tokens, phrase: Phrase, context: Context) -> _Time:
    """Durations, recurrences, "the past week" and "now"."""
    fields, today = phrase.fields, context.today
    if phrase.kind == "reference":
        value = fields["REFERENCE"]
        return _Time(phrase, None, value, _around(today, value) if today else NO_TIME)
    if "UNIT" not in fields and "UNITS" not in fields:
        return _Time(phrase, None, _recurring(fields))
    unit, (low, high) = unit_of(fields), count_of(fields)
    value = duration_value(low if low == high else None, unit)
    ahead = context.tense is Tense.FUTURE and tokens.at(phrase.start - 1, "IN")
    if today and (phrase.kind == "window" or (phrase.kind == "duration" and ahead)):
        sign = int(fields.get("WINDOW", 1))
        try:
            ends = today, shifted(today + DAY * (sign > 0), sign * high, unit)
            return _Time(phrase, Period(min(ends), max(*ends, today + DAY), value))
        except (ValueError, OverflowError):  # beyond the calendar
            return _Time(phrase, None, value)
    lasts = "DASH" in fields or tokens.at(phrase.start - 1, "LASTING")
    exact = low == high and fields.get("BOUND", "about") in {"about", "nearly"}
    if phrase.kind == "duration" and lasts and exact:
        bounds = TimeBounds(duration=duration_value(low, unit, weeks=False))
        return _Time(phrase, None, value, bounds)
    return _Time(phrase, None, value)


def _around(today: datetime.datetime, reference: str) -> TimeBounds:
    if reference == "FUTURE_REF":
        return TimeBounds(earliest_start=today, earliest_end=today)
    ongoing = reference == "PRESENT_REF"
    return TimeBounds(latest_start=_end_of(today), earliest_end=today if ongoing else None)


def _end_of(day: datetime.datetime) -> datetime.datetime:
    return day.replace(hour=23, minute=59, second=59)


def _recurring(fields: Fields) -> str:
    if "WEEKDAY" in fields:
        return f"XXXX-WXX-{int(fields['WEEKDAY']) + 1}"
    if "DAY_PART" in fields:
        return f"XXXX-XX-XXT{fields['DAY_PART']}"
    return f"XXXX-{fields.get('SEASON') or fields['MONTH'].zfill(2)}"


def _with_clocks(tokens: Tokens, times: Sequence[_Time]) -> list[_Time]:
    """Put each clock time on the day that its sentence names. Neighbours become one phrase."""
    placed: list[_Time] = []
    for number, time in enumerate(times):
        if time.phrase.kind == "clock":
            near = [*times[max(number - 3, 0) : number], *times[number + 1 : number + 4]]
            time = _clock(tokens, time.phrase, near)
            if _converts(tokens, placed[-1:], time):
                time = replace(placed[-1], phrase=time.phrase)
        kinds = {other.phrase.kind for other in (*placed[-1:], time)}
        if kinds == {"clock", "date"} and _joined(tokens, placed[-1].phrase, time.phrase):
            first = placed.pop()
            clock, day = (first, time) if first.phrase.kind == "clock" else (time, first)
            whole = Phrase(first.phrase.start, time.phrase.stop, "moment", {})
            time = _Time(whole, clock.period or day.period, clock.value)
        placed.append(time)
    return placed


def _converts(tokens: Tokens, previous: Sequence[_Time], time: _Time) -> bool:
    """Whether this is the same moment in another zone, as in "9 p.m. (0200 GMT)"."""
    return tokens.at(time.phrase.start - 1, "OPENING") and any(
        other.phrase.kind in {"clock", "moment"} and other.phrase.stop == time.phrase.start - 1
        for other in previous
    )


def _joined(tokens: Tokens, first: Phrase, second: Phrase) -> bool:
    return first.stop == second.start or tokens.fills(first.stop, second.start, "JOINER")


def _clock(tokens: Tokens, phrase: Phrase, near: Sequence[_Time]) -> _Time:
    days = [
        time
        for time in near
        if time.period and time.period.length <= DAY and _same_sentence(tokens, phrase, time.phrase)
    ]

    def distance(time: _Time) -> int:
        return max(time.phrase.start - phrase.stop, phrase.start - time.phrase.stop)

    day = min(days, key=distance, default=_Time(phrase))
    night = "NI" if "NIGHTS_AWAY" in day.phrase.fields else ""
    clock = clock_of(phrase.fields, day.phrase.fields.get("DAY_PART", night))
    if clock is None:
        return _Time(phrase, day.period)
    period = day.period and at_clock(day.period, clock, approximate="BOUND" in phrase.fields)
    return _Time(phrase, period, f"T{clock.seconds // 3600:02}:{clock.seconds // 60 % 60:02}")


def _with_bounds(
    tokens: Tokens, times: Sequence[_Time], today: datetime.datetime | None
) -> Iterator[_Time]:
    number = 0
    while number < len(times):
        if ends := _range(tokens, times[number : number + 2]):
            yield from ends
            number += 2
            continue
        time = times[number]
        number += 1
        # In "after Tuesday's attack", Tuesday is the time of the attack itself.
        owned = tokens.at(time.phrase.stop, "POSSESSIVE")
        signal = None if owned else tokens.before(time.phrase.start, "SIGNAL")
        yield replace(time, bounds=_bounds(time.period, signal, today)) if time.period else time


def _bounds(period: Period, signal: str | None, today: datetime.datetime | None) -> TimeBounds:
    start, last = period.start, period.last
    match signal:
        case "since":
            # "The worst since 2005" did not start in 2005, so the start stays open until today.
            tonight = _end_of(today) if today and start <= today else None
            return TimeBounds(start, tonight and max(tonight, last), start, None)
        case "until":
            return TimeBounds(None, last, start, last)
        case "by":
            return TimeBounds(None, last, None, last)
        case "before":
            eve = start - min(datetime.timedelta(seconds=1), start - datetime.datetime.min)
            return TimeBounds(None, eve, None, eve)
        case "after":
            return TimeBounds(period.stop, None, period.stop, None)
    return TimeBounds(start, last, start, last)


def _range(tokens: Tokens, pair: Sequence[_Time]) -> tuple[_Time, _Time] | None:
    """Two times joined as in "from March to May 2019" or "between 2 a.m. and 4 a.m."."""
    if len(pair) < 2 or pair[1].phrase.start - pair[0].phrase.stop != 1:
        return None
    first, second = pair
    between = tokens.before(first.phrase.start, "SIGNAL") == "between"
    if not tokens.at(first.phrase.stop, "AND" if between else "THROUGH"):
        return None
    looks_back = "YEAR" in second.phrase.fields or _tense(tokens, first.phrase) is not Tense.FUTURE
    if second.period and _floats(first) and looks_back:
        context = Context(second.period.start, None, Tense.PAST)
        first = replace(first, period=period_of(first.phrase.fields, context))
    elif first.period and _floats(second):
        context = Context(first.period.start, None, Tense.FUTURE)
        second = replace(second, period=period_of(second.phrase.fields, context))
    if not first.period or not second.period or first.period.start > second.period.start:
        return None
    start, last = first.period.start, max(first.period.last, second.period.last)
    bounds = TimeBounds(start, first.period.last, second.period.start, last)
    if between:
        bounds = TimeBounds(start, last, start, last)
    return replace(first, bounds=bounds), replace(second, bounds=bounds)


def _floats(time: _Time) -> bool:
    """Whether it is a day or month that could be in any week or year."""
    fields = time.phrase.fields.keys()
    return (
        bool(fields & {"MONTH", "WEEKDAY"})
        and time.phrase.kind in _CALENDAR
        and not fields & _FIXED
    )
