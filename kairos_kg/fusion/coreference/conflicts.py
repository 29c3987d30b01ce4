"""Plain reasons why two mentions cannot tell of one event, however alike their words are."""

import datetime
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from kairos_kg.fusion.coreference.features import Rows, cosines, numbered
from kairos_kg.fusion.sources import CaseMention
from kairos_kg.fusion.words import bags, name_stems
from kairos_kg.model.evidence import Form
from kairos_kg.model.parts import NO_TIME, Modality, TimeBounds, slot_of
from kairos_kg.model.stems import stems

Days = NDArray[np.float64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Particulars:
    """A row for each mention. Its event lies between the days `first` and `last`, where known.

    `category` is 0 where it is in doubt.
    """

    first: Days
    last: Days
    kind: Rows
    document: Rows
    sentence: Rows
    places: csr_array
    surroundings: csr_array
    count: Days
    counted: csr_array
    label: Rows
    foreign: Flags
    category: Rows
    word: Rows


def particulars(
    mentions: Sequence[CaseMention], background: Collection[CaseMention]
) -> Particulars:
    times = [_stated_time(mention) for mention in mentions]
    counts = [_count(mention) for mention in mentions]
    unreal = {Modality.NEGATED, Modality.GENERIC}
    return Particulars(
        first=np.array([_day(time.earliest_start, -np.inf) for time in times]),
        last=np.array([_day(_deadline(time), np.inf) for time in times]),
        kind=numbered((m in background, *sorted(unreal & {*m.event.modality})) for m in mentions),
        document=numbered(mention.source for mention in mentions),
        sentence=numbered((mention.source, mention.event.sentence) for mention in mentions),
        places=bags(map(_place_names, mentions)),
        count=np.array([number for number, _ in counts]),
        label=numbered(["", *(mention.event.label for mention in mentions)])[1:],
        foreign=np.array([mention.foreign for mention in mentions]),
        category=numbered(["", *map(_category, mentions)])[1:],
        word=numbered(mention.sense_word for mention in mentions),
        counted=bags(words for _, words in counts),
        surroundings=bags(name_stems(m.event.sentence.of(m.source.text)[:1000]) for m in mentions),
    )


def other_days(known: Particulars, pool: Rows) -> Flags:
    """Dated to different days. Reports from two time zones may differ by one, so allow for it."""
    gap = known.first[pool][:, None] - known.last[pool][None, :]
    together = known.document[pool][:, None] == known.document[pool][None, :]
    apart = gap > np.where(together, 0, 1)
    return np.asarray(apart | apart.T)


def other_kinds(known: Particulars, pool: Rows) -> Flags:
    """One is denied, generic or background, and the other is not."""
    return np.asarray(known.kind[pool][:, None] != known.kind[pool][None, :])


def other_places(known: Particulars, pool: Rows) -> Flags:
    """Each has a named place, and the other's sentence holds no name that its own does."""
    placed = np.diff(known.places.indptr)[pool] > 0
    together = known.sentence[pool][:, None] == known.sentence[pool][None, :]
    unlike = (cosines(known.surroundings, pool) == 0) | together
    return np.asarray(np.outer(placed, placed) & (cosines(known.places, pool) == 0) & unlike)


def other_counts(known: Particulars, pool: Rows) -> Flags:
    """One document has "14 soldiers" for the one and "nine policemen" for the other."""
    together = known.document[pool][:, None] == known.document[pool][None, :]
    differ = abs(known.count[pool][:, None] - known.count[pool][None, :]) > 0
    return np.asarray(together & differ & (cosines(known.counted, pool) == 0))


def other_labels(known: Particulars, pool: Rows) -> Flags:
    """One document's annotation gives them different types."""
    together = known.document[pool][:, None] == known.document[pool][None, :]
    label = known.label[pool]  # 0 for a mention that no annotation or lexicon has typed
    return np.asarray(together & (label[:, None] != label) & (np.outer(label, label) > 0))


def other_categories(known: Particulars, pool: Rows) -> Flags:
    """ "Killed" and "destroyed". In a translation, all their context is alike regardless."""
    kind, word, foreign = known.category[pool], known.word[pool], known.foreign[pool]
    differ = (kind[:, None] != kind) & (word[:, None] != word) & np.outer(kind > 0, kind > 0)
    return np.asarray(differ & (foreign[:, None] | foreign))


def _category(mention: CaseMention) -> str:
    return mention.event.category if mention.event.category_confidence > 0.5 else ""


def _count(mention: CaseMention) -> tuple[float, list[str]]:
    """How many it befell, and what they were."""
    for argument in mention.stated:
        entity = mention.source.filler(argument)
        if slot_of(argument.name) == "A1" and entity and entity.quantity:
            noun = stems(mention.source.words(entity.head))
            return entity.quantity.at_least or np.nan, noun
    return np.nan, []


def _stated_time(mention: CaseMention) -> TimeBounds:
    """Each day's report dates "the fire" to that day, so a time must be the mention's own."""
    time = mention.event.time
    own = "tmp" in mention.slots or (mention.has_participant and not mention.definite)
    return time if own or not time.earliest_start else NO_TIME


def _deadline(time: TimeBounds) -> datetime.datetime | None:
    """What was reported by Monday is not what happened on Friday. "Since Monday" may be."""
    return time.latest_end or (None if time.earliest_start else time.latest_start)


def _day(moment: datetime.datetime | None, unknown: float) -> float:
    return moment.toordinal() if moment else unknown


def _place_names(mention: CaseMention) -> list[str]:
    source = mention.source
    return [
        each
        for argument in mention.stated
        if slot_of(argument.name) == "loc"
        if (place := source.filler(argument)) and place.form is Form.NAME
        for each in name_stems(source.words(argument.span))
    ]
