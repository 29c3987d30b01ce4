"""Puts together each event mention: sense, realis, salience, arguments and time."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import replace

from kairos_extractors.text import arguments, frames, properties, realis, timing
from kairos_extractors.text.foreign.voice import with_roles_by_case
from kairos_extractors.text.reading import Reading
from kairos_extractors.text.triggers import Trigger
from kairos_kg.model.evidence import EntityMention, EventMention, TimeMention
from kairos_kg.model.parts import NO_TIME

_FAINTEST_CATEGORY = 0.02
_CARRIERS = frozenset(
    {"begin", "break", "erupt", "happen", "hold", "last", "occur", "start", "take"}
)


def describe_events(
    reading: Reading,
    triggers: Sequence[Trigger],
    entities: Mapping[int, EntityMention],
    times: Sequence[TimeMention],
    date: datetime.date | None,
) -> dict[int, EventMention]:
    """Mentions by head word, in text order."""
    timed = {w: t for t in times for w in reading.segments.words_at(t.span.start, t.span.end)}
    fillers = arguments.Fillers(
        entities,
        # A pronoun says more as an entity, whose chain leads to what it means.
        {
            word: reading.span(t.main_piece)
            for t in triggers
            for word in t.words
            if reading.pos[t.head] != "PRON"
        },
        {word: time.span for word, time in timed.items()},
    )
    phrases = _phrases(reading, triggers)
    implied = arguments.implied_arguments(reading, triggers, entities)
    implied_times = timing.implied_times(reading, triggers, timed)
    heads = {entity.span: word for word, entity in entities.items()}
    events = {}
    for trigger in triggers:
        head, own = trigger.head, phrases[trigger]
        sentence = reading.span(reading.sentence(head))
        stated = arguments.stated_arguments(reading, trigger, own, fillers)
        stated = properties.with_proto_roles(reading, trigger.predicate, stated, heads)
        when = timing.stated_times(reading, trigger, own, timed)
        time = timing.tightest(
            [implied_times[head]] if head in implied_times and not when else when
        )
        ahead = timing.is_ahead(timing.tightest(when), date)
        modality = realis.modality(reading, trigger, own, dated_ahead=ahead)
        if not modality:
            # What has happened cannot lie ahead: the date was another event's.
            possible = NO_TIME if timing.is_ahead(time, date) else time
            time = timing.by_tense(reading, trigger, possible, date)
        roleset = frames.roleset(reading, trigger.predicate)
        category, category_confidence = _category(reading, trigger)
        events[head] = EventMention(
            span=reading.span(trigger.main_piece),
            sentence=sentence,
            parts=tuple(reading.span(piece) for piece in trigger.pieces if head not in piece),
            lemma=reading.lemmas[trigger.predicate],
            roleset=roleset,
            category=category,
            category_confidence=category_confidence,
            confidence=round(trigger.confidence, 3),
            modality=modality,
            factuality=round(realis.factuality(reading, trigger, modality), 3),
            salience=round(realis.salience(reading, trigger, roleset), 3),
            genericity=properties.genericity(reading, head),
            likely_duration=properties.likely_duration(reading, head),
            arguments=arguments.merged(stated, implied.get(head, ()), sentence),
            time=time,
            signature=reading.tagger.signature(reading.vectors([head])[0]),
        )
    return events


def _phrases(reading: Reading, triggers: Sequence[Trigger]) -> dict[Trigger, list[frames.Phrase]]:
    """Each trigger's own phrases. In "the raid took place in Gao", the verb's are the raid's."""
    carriers = {
        trigger: verb
        for trigger in triggers
        if reading.relations[trigger.head] == "nsubj"
        and reading.lemmas[verb := reading.parents[trigger.head]] in _CARRIERS
    }
    found = frames.phrases(reading, sorted({*(t.predicate for t in triggers), *carriers.values()}))
    phrases = {trigger: list(found[trigger.predicate]) for trigger in triggers}
    if reading.foreign:
        phrases = {t: with_roles_by_case(reading, t, own) for t, own in phrases.items()}
    for trigger, verb in carriers.items():
        for phrase in found[verb]:
            if (reading.lemmas[verb], phrase.label) == ("last", "ARG2"):
                phrases[trigger].append(replace(phrase, label="ARGM-TMP"))
            elif phrase.label in {"ARGM-LOC", "ARGM-TMP", "ARGM-MOD", "ARGM-NEG"}:
                phrases[trigger].append(phrase)
    return phrases


def _category(reading: Reading, trigger: Trigger) -> tuple[str, float]:
    chance, category = max(
        (chance, label)
        for word in trigger.words
        for label, chance in reading.distribution("kairos_event", word).items()
        if label != "no"
    )
    return (category, round(chance, 3)) if chance >= _FAINTEST_CATEGORY else ("", 0.0)
