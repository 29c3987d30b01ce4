"""The reports of a case's graph files, which have events and roles where a text has sentences."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from kairos_kg.hypotheses.culprits import culprit_of
from kairos_kg.hypotheses.lexicon import Concept, Trait, lexicon
from kairos_kg.hypotheses.parties import LOCATION, ORGANISATION, PERSON, Party, name_keys
from kairos_kg.hypotheses.reports import (
    Figure,
    Report,
    Sort,
    Stance,
    Succession,
    Tie,
    Topic,
    Value,
    Voice,
)
from kairos_kg.hypotheses.settings import Moment, Site
from kairos_kg.hypotheses.tellings import core_slot
from kairos_kg.hypotheses.ties import TYPE, relation_concept, tie_reports
from kairos_kg.model.conflicts import Aspect, Citation
from kairos_kg.model.graph import Entity, Event, GraphG
from kairos_kg.model.names import type_iri
from kairos_kg.model.parts import Modality, Typed
from kairos_kg.model.vocabulary import Iri

Ancestry = Callable[[Iterable[Iri]], Mapping[Iri, Collection[Iri]]]
"""For each type, itself and all the types above it."""

_COUNT = re.compile(r"(?i)(at least |more than |over )?(about |around |some )?(\d[\d,]*) +\D")
_SORTS = {PERSON: PERSON, type_iri("Q5"): PERSON, ORGANISATION: ORGANISATION, LOCATION: LOCATION}
_SURE_TYPE = 0.5


@dataclass
class GraphFiles:
    """`files` are the documents that are graph files."""

    graph: GraphG
    files: Collection[Iri]
    ancestry: Ancestry

    def reports(self) -> Iterator[Report]:
        for event in self._events.values():
            for file in (each for each in event.sources if each in self.files):
                yield from self._of_event(event, file)
            yield from self._orders(event)
        yield from self._relations()
        yield from self._types()

    @cached_property
    def _events(self) -> dict[Iri, Event]:
        return {each.iri: each for each in self.graph.reported if self._file(each)}

    @cached_property
    def _entities(self) -> dict[Iri, Entity]:
        return {each.iri: each for each in self.graph.entities if self._file(each)}

    @cached_property
    def _above(self) -> Mapping[Iri, Collection[Iri]]:
        return self.ancestry(qnode for each in self._entities.values() for qnode in each.qnodes)

    def _file(self, thing: Event | Entity) -> Iri | None:
        return next((each for each in thing.sources if each in self.files), None)

    def _party(self, entity: Entity) -> Party:
        above = (each for qnode in entity.qnodes for each in self._above[qnode])
        name, known = entity.name or entity.id, lexicon()
        is_common = " " not in name and (known.nouns.within(name) or known.parties.within(name))
        is_name = name.rpartition(" ")[2][:1].isupper() and not is_common
        return Party(
            names=frozenset().union(*map(name_keys, (name, *entity.aliases) * is_name)),
            nouns=frozenset(map(known.noun, name.split()[-1:] * (not is_name))),
            sort=next((_SORTS[each] for each in above if each in _SORTS), None),
            several=not is_name and name.endswith(("s", "people")),
            words=name,
            description=name,
            entity=entity.iri,
        )

    def _fillers(self, event: Event, file: Iri, slot: str) -> list[Party]:
        """Where two files give one event, a participant is of the file that describes it."""
        return [
            self._party(entity)
            for argument in event.arguments
            if core_slot(argument.name) == slot and Modality.NEGATED not in argument.modality
            if (entity := self._entities.get(argument.filler)) and file in entity.sources
        ]

    def _topic(self, event: Event, file: Iri) -> Topic:
        labels = [each for each in (*(t.name for t in event.typings), event.name) if each]
        known = (each for label in labels for each in lexicon().concepts.within(label))
        kind = Concept(next(iter(event.qnodes), event.name.lower()), next(iter(labels), event.id))
        return Topic(
            concept=next((each for each in known if not each.has(Trait.LIGHT)), kind),
            event=event.iri,
            subject=next(iter(self._fillers(event, file, "A1")), None),
            agent=next(iter(self._fillers(event, file, "A0")), None),
            moment=_moment(event),
            planned=Modality.IRREALIS in event.modality,
            strict=True,
        )

    def _of_event(self, event: Event, file: Iri) -> Iterator[Report]:
        topic, denied = self._topic(event, file), Modality.NEGATED in event.modality

        def report(aspect: Aspect, value: Value, words: str, party: Party | None = None) -> Report:
            fillers = (party.entity,) if party and party.entity else ()
            return replace(_report(aspect, topic, value, words, event, file), fillers=fillers)

        if Modality.GENERIC in event.modality:
            return
        words = ("no: " if denied else "yes: ") + (event.description or event.name)
        yield report(Aspect.DENIAL, Stance(denies=denied), words)
        if denied or topic.planned:
            return
        if topic.moment:
            time = topic.moment.time
            days = (f"{each:%Y-%m-%d}" for each in (time.earliest_start, time.latest_start) if each)
            yield report(Aspect.DATE, topic.moment, " to ".join(dict.fromkeys(days)))
        for party in self._fillers(event, file, "A0") if topic.concept.has(Trait.DEED) else ():
            culprit = culprit_of(party, topic.concept.has(Trait.HARM))
            yield report(Aspect.AGENT, culprit, party.words, party)
        for party in (each for each in self._fillers(event, file, "loc") if each.names):
            own = report(Aspect.PLACE, Site(((party.words, "known"),)), party.words, party)
            # One file may list several places for an event that can have only one.
            speaker = party.names if topic.concept.has(Trait.ONCE) else None
            yield replace(own, voice=Voice(file, speaker))
        for party in self._fillers(event, file, "A1") if topic.concept.has(Trait.COUNTED) else ():
            if found := _COUNT.match(party.words):
                least = float(found[3].replace(",", ""))
                most = None if found[1] else least
                figure = Figure(at_least=least, at_most=most, approximate=bool(found[2]))
                own = report(Aspect.COUNT, figure, party.words, party)
                yield replace(own, topic=replace(topic, subject=party))

    def _orders(self, event: Event) -> Iterator[Report]:
        """Only those that something goes against: a file may hold thousands."""
        for later in filter(None, map(self._events.get, event.before)):
            start, end = event.time.earliest_start, later.time.latest_start or later.time.latest_end
            misdated = bool(start and end and end.date() < start.date())
            if later is event or not (misdated or event.iri in later.before):
                continue
            file, other = self._file(event), self._file(later)
            assert file
            assert other
            topic = replace(self._topic(event, file), then=self._topic(later, other))
            words = f"{event.name}, and then {later.name}"
            stated = _report(Aspect.ORDER, topic, Succession(forward=True), words, event, file)
            yield replace(stated, voice=Voice(file, frozenset({event.iri})))
            if start and end and misdated:
                words = f"{later.name} by {end:%Y-%m-%d}, and {event.name} from {start:%Y-%m-%d}"
                value = Succession(forward=False, dated=True)
                dated = _report(Aspect.ORDER, topic, value, words, later, other)
                yield replace(dated, voice=Voice(other, frozenset({"dates"})))

    def _relations(self) -> Iterator[Report]:
        for relation in self.graph.relations:
            subject = self._entities.get(relation.subject or Iri(""))
            targets = filter(None, map(self._entities.get, relation.objects))
            if not subject or not relation.qnodes or relation.former:
                continue
            file = next((each for each in self.files if relation.iri.startswith(f"{each}/")), None)
            concept, denies = (
                relation_concept(relation.qnodes[0]),
                Modality.NEGATED in relation.modality,
            )
            for target in targets if file else ():
                assert file
                label = relation.name or concept.label
                words = f"{subject.name}: {'not ' * denies}{label} {target.name}"
                value = Tie(property=relation.qnodes[0], denies=denies)
                report = Report(
                    aspect=Aspect.RELATION,
                    topic=Topic(concept=concept, strict=True),
                    value=value,
                    words=words,
                    citation=Citation(
                        document=file, quotation=words, confidence=relation.confidence or 1
                    ),
                    voice=Voice(file, frozenset({relation.iri, target.iri})),
                    relation=relation.iri,
                )
                yield from tie_reports(report, self._identified(subject), self._identified(target))

    def _identified(self, entity: Entity) -> Party:
        """An entity with no name is still itself."""
        party = self._party(entity)
        whole = "+".join(sorted(party.names)) or entity.iri
        return replace(party, names=frozenset({whole, entity.iri}))

    def _types(self) -> Iterator[Report]:
        for entity in self._entities.values():
            file, topic = (
                self._file(entity),
                Topic(concept=TYPE, subject=self._identified(entity), strict=True),
            )
            assert file
            for typing in entity.typings:
                if typing.qnode and (typing.confidence or 1) >= _SURE_TYPE:
                    words = typing.name or typing.qnode
                    value = Sort(tuple(sorted(self._above[typing.qnode])))
                    report = _report(Aspect.TYPE, topic, value, words, entity, file)
                    voice = Voice(file, frozenset({entity.iri, typing.qnode}))
                    yield replace(report, voice=voice, fillers=(entity.iri,))


def _moment(event: Event) -> Moment | None:
    first, last = event.time.earliest_start, event.time.latest_start or event.time.latest_end
    if not (first and last and first.date() <= last.date()):
        return None
    return Moment(first.toordinal(), last.toordinal(), time=event.time)


def _report(
    aspect: Aspect, topic: Topic, value: Value, words: str, told: Typed, file: Iri
) -> Report:
    quotation = (told.description if isinstance(told, Event) else "") or told.name or told.id
    sure = told.confidence if isinstance(told, Event) else None
    citation = Citation(
        document=file, quotation=quotation, confidence=1.0 if sure is None else sure
    )
    return Report(
        aspect=aspect, topic=topic, value=value, words=words, citation=citation, voice=Voice(file)
    )
