"""Which mentions tell of an earlier incident, such as another year's outbreak.

An old date alone does not make background: the bombing that a trial is about may be years old.
The past is background unless a headline or first sentence is itself about that time.
"""

import re
from collections.abc import Iterator, Sequence
from statistics import median_high

from kairos_kg.fusion.sources import CaseMention, Source
from kairos_kg.model.evidence import Span
from kairos_kg.model.parts import Modality, TimeBounds
from kairos_kg.model.stems import stems

LONG_AGO_DAYS = 180
_COMPARISON = re.compile(
    r"\b(?:since|similar|previous(?:ly)?|last (?:major|such|time)|worst|deadliest|largest)\b",
    re.IGNORECASE,
)


def background_mentions(sources: Sequence[Source]) -> set[CaseMention]:
    present = {source: _present(source) for source in sources}
    told = {day for day in present.values() if day} | {
        day
        for source in sources
        for mention in source.told
        if mention.in_lead and mention.salient and not _compared(mention)
        if (day := _day(mention.event.time))
    }
    # By months, so that a thousand documents cost no more than a few.
    seasons = {day // 30 for day in told}

    def is_old(time: TimeBounds, source: Source) -> bool:
        day, now = _day(time), present[source]
        if not day or not now or now - day < LONG_AGO_DAYS:
            return False
        return all(abs(day - 30 * season) >= LONG_AGO_DAYS for season in seasons)

    found = set()
    for source in sources:
        old = {m for m in source.told if is_old(m.event.time, source)}
        old -= {m for m in old if Modality.IRREALIS in m.event.modality}
        found |= old | set(_told_with(old, source))
    return found - _recalled(found, sources)


def _day(time: TimeBounds) -> int | None:
    """About when it was. What went on "since 2014" is not over."""
    if not time.latest_end:
        return None
    first, last = (time.earliest_start or time.latest_end).toordinal(), time.latest_end.toordinal()
    return max((first + last) // 2, last - LONG_AGO_DAYS)


def _present(source: Source) -> int | None:
    """The document's date or, if it has none, the day that most of its events fall around."""
    days = [day for mention in source.told if (day := _day(mention.event.time))]
    return source.date.toordinal() if source.date else median_high(days) if days else None


def _compared(mention: CaseMention) -> bool:
    """As in "the worst since a 1998 flood"."""
    start = mention.event.span.start
    return bool(_COMPARISON.search(mention.source.text, max(start - 40, 0), start))


def _told_with(old: set[CaseMention], source: Source) -> Iterator[CaseMention]:
    """Undated events that follow an old one in its sentence: "A 2014 outbreak killed 30"."""
    opened: dict[Span, int] = {}
    for mention in source.told:
        event = mention.event
        if mention in old:
            opened[event.sentence] = event.span.start
        elif _day(event.time):
            opened.pop(event.sentence, None)
        elif event.sentence in opened and not event.modality and not mention.in_lead:
            # After "the ban, introduced in 2018," the sentence is back in the present.
            since = source.text[opened[event.sentence] : event.span.start]
            if "," not in since or mention.trigger.endswith("ing"):
                yield mention


def _recalled(old: set[CaseMention], sources: Sequence[Source]) -> set[CaseMention]:
    """Old events that a lead names without a date, as "the bombing" of a report from its trial.

    If the lead's own event is dated to the present, the old one is another of its kind.
    """
    recalled = set()
    for source in sources:
        leading = [m for m in source.told if m.in_lead and m.event.category.startswith("Justice")]
        if leading:
            named = {each for m in source.told if m.in_lead for each in stems(m.lemma)}
            own = [m for m in source.told if m in old and not _compared(m)]
            days = {_day(m.event.time) for m in own if named.intersection(stems(m.lemma))}
            sentences = {m.event.sentence for m in own if _day(m.event.time) in days - {None}}
            recalled |= {m for m in own if m.event.sentence in sentences}
    return recalled
