"""The places and times that a sentence states, as values that the rules can compare."""

import re
from dataclasses import dataclass, field
from datetime import timedelta

from kairos_kg.hypotheses.lexicon import lexicon
from kairos_kg.hypotheses.numerals import value_of
from kairos_kg.hypotheses.parties import LOCATION
from kairos_kg.hypotheses.patterns import Patterns
from kairos_kg.hypotheses.reading import Sentence
from kairos_kg.model.evidence import EntityMention, Form, Span, TimeMention
from kairos_kg.model.mapping import Resource
from kairos_kg.model.parts import NO_TIME, TimeBounds

NOWHERE = Span(0, 0)
_SAID = Patterns("settings")
_DAY_PARTS = {
    "dawn": (3, 8),
    "morning": (0, 12),
    "noon": (11, 13),
    "midday": (11, 13),
    "afternoon": (12, 18),
    "evening": (17, 24),
    "night": (18, 30),
    "midnight": (23, 25),
}


@dataclass(frozen=True)
class Site:
    """Where something was: names with the size of place that each stands for, and a venue's kind.

    A size is empty where the words do not tell it.
    """

    names: tuple[tuple[str, str], ...] = ()
    venue: str = ""
    span: Span = field(default=NOWHERE, compare=False)


@dataclass(frozen=True)
class Moment(Resource):
    """Days are ordinals. Hours run past 24 into the next morning."""

    first_day: int | None = None
    last_day: int | None = None
    first_hour: float | None = None
    last_hour: float | None = None
    weekday: str = ""
    time: TimeBounds = field(default=NO_TIME, compare=False)
    span: Span = field(default=NOWHERE, compare=False)


def sites_in(sentence: Sentence) -> list[Site]:
    """One for each run of places: "at a hotel in Lviv, Ukraine" is one."""
    found: list[Site] = []
    places = (m for m in sentence.entities if m.typings and m.typings[0].qnode == LOCATION)
    for mention in sorted(places, key=lambda each: each.head):
        span = _name_span(sentence, mention)
        words, named = sentence.words(span), mention.form is Form.NAME
        venue = "" if named else "".join(lexicon().venues.within(words)[-1:])
        if not (venue or (named and words[0].isupper())):
            continue
        names = ((words, _extent(sentence, span)),) if named else ()
        last = found[-1] if found else None
        if last and last.span.end > span.start:
            continue
        if last and _SAID["next_place"].fullmatch(sentence.text, last.span.end, span.start):
            whole = Span(last.span.start, span.end)
            found[-1] = Site(last.names + names, last.venue or venue, whole)
        elif _SAID["at"].search(sentence.before(span.start)):
            found.append(Site(names, venue, span if named else Span(mention.span.start, span.end)))
    return found


def _name_span(sentence: Sentence, mention: EntityMention) -> Span:
    """The tagger may give only the "Pine" of "Pine Hollow" as its head."""
    more = re.match(r"(?: [A-Z][\w-]+)*", sentence.text[mention.head.end : mention.span.end])
    return Span(mention.head.start, mention.head.end + (more.end() if more else 0))


def _extent(sentence: Sentence, span: Span) -> str:
    extents, before = lexicon().extents, sentence.before(span.start, 30)
    kind_of = re.search(r"(\w+) of (?:the )?$", before)
    following = re.match(r" [a-z]+(?: [a-z]+)?", sentence.after(span.end))
    after = re.split(r" (?:in|on|at|near|and|when|after)\b", following[0])[0] if following else ""
    for words in (sentence.words(span), kind_of[1] if kind_of else "", after):
        if told := extents.within(words):
            # "Porto airport" is named after the town that it is in.
            is_named_after = (
                words == after and told[-1] == "building" and " " not in sentence.words(span)
            )
            return "" if is_named_after else told[-1]
    return "wide" if _SAID["wide"].search(before) else ""


def moments_in(sentence: Sentence) -> list[Moment]:
    """One for each run of times: "at 6 a.m. on Monday" is one."""
    runs: list[list[TimeMention]] = []
    for mention in sentence.times:
        if runs and len(sentence.text[runs[-1][-1].span.end : mention.span.start].split()) <= 1:
            runs[-1].append(mention)
        elif not _SAID["open_ended"].search(sentence.before(mention.span.start, 15)):
            runs.append([mention])
    moments = (_moment(sentence, run) for run in runs)
    return [each for each in moments if each.first_day or each.first_hour is not None]


def _moment(sentence: Sentence, run: list[TimeMention]) -> Moment:
    span = Span(run[0].span.start, run[-1].span.end)
    words = sentence.words(span)
    dated = (each.time for each in run if _SAID["day"].search(sentence.words(each.span)))
    time = next((each for each in dated if each.earliest_start and each.latest_end), NO_TIME)
    first = last = None
    if time.earliest_start and time.latest_end:
        # "Late on Monday" and "early on Tuesday" may be one night.
        slack = timedelta(
            hours=6 * bool(_SAID["around_midnight"].search(sentence.before(span.end, 25)))
        )
        first, last = time.earliest_start.toordinal(), (time.latest_end + slack).toordinal()
        # The sentence tells of both days, and its events cannot be told apart surely enough.
        if gap := _SAID["days_after"].search(words + sentence.after(span.end, 20)):
            first -= 1 if gap[1].lower() in ("a", "an", "the") else int(value_of(gap[1]))
    weekday = _SAID["weekday"].search(words)
    hours = _hours(words) if not _SAID["zone"].search(words + sentence.after(span.end, 6)) else None
    start, end = hours or (None, None)
    return Moment(first, last, start, end, weekday[0].lower() if weekday else "", time, span)


def _hours(words: str) -> tuple[float, float] | None:
    if clock := _SAID["clock"].search(words):
        hour = int(clock[4]) if clock[4] else int(clock[1]) % 12 + 12 * (clock[3].lower() == "p")
        exact = hour + int(clock[2] or clock[5] or 0) / 60
        return exact, exact
    parts = (_DAY_PARTS.get(word) for word in re.findall(r"[a-z]+", words.lower()))
    return next(filter(None, parts), None)
