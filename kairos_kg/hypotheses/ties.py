"""Reads what a document says of entities: their relations, their types and their other names."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice, pairwise

from kairos_kg.hypotheses.lexicon import Concept, lexicon
from kairos_kg.hypotheses.parties import PERSON, Party, name_keys, party_at
from kairos_kg.hypotheses.reports import Report, Sort, Tie, Topic
from kairos_kg.hypotheses.tellings import Told
from kairos_kg.model.conflicts import Aspect
from kairos_kg.model.evidence import Form, RelationMention, Span
from kairos_kg.model.names import last_name, type_iri
from kairos_kg.model.parts import Modality
from kairos_kg.model.relations import BIRTHPLACE, HEADQUARTERS, LEADER, RELATION_NAMES, SYMMETRIC
from kairos_kg.model.vocabulary import Iri

TYPE = Concept("type", "what it is")
_NAMES = RELATION_NAMES | {
    type_iri("P22"): "father",
    type_iri("P25"): "mother",
    type_iri("P169"): "chief executive",
    type_iri("P749"): "parent organisation",
}
_LEADING = ("head", "lead", "run", "chair", "command")
SEATS = {"base": HEADQUARTERS, "born": BIRTHPLACE}
# The tagger may know no more of a trawler than that it is an object.
_CRAFT = {"ship": ("Q42889", "Q11446"), "aircraft": ("Q42889", "Q11436")}
_TYING = re.compile(
    r"(?i)\s*[(,]\s*$|.{0,40}\b(?:known as|called|alias|or|affiliate|branch|wing|arm|offshoot|unit"
    r"|faction|member|leader|commander|part|suburb|district|near|outside|in|of)\b.{0,25}$|['’]s.{0,20}$"
)
_IS_A = re.compile(r"(?:,| is| was|, wh(?:ich|o) (?:is|was)| as| to be|, (?:\w+ ){1,2}as) (?=an? )")
_NAMED = re.compile(r" (?:named |called )?[A-Z]")


def relation_concept(kind: Iri) -> Concept:
    return Concept(kind, _NAMES.get(kind) or last_name(kind))


def tie_reports(report: Report, subject: Party, target: Party) -> Iterator[Report]:
    """A relation as its subject has it and as its object does, so that a circle can be seen.

    `report` is of the relation, with the value's names still to be filled in.
    """
    tie = report.value
    assert isinstance(tie, Tie)
    for own, other, is_inverse in ((subject, target, False), (target, subject, True)):
        inverse = is_inverse and tie.property not in SYMMETRIC
        value = replace(
            tie, proper_name=tuple(sorted(other.names)), inverse=inverse, phrase=other.words
        )
        fillers = (other.entity,) if other.entity else ()
        yield replace(
            report, topic=replace(report.topic, subject=own), value=value, fillers=fillers
        )
        if subject.entity and subject.entity == target.entity:
            voice = report.voice._replace(speaker=frozenset({"identity"}))
            yield replace(
                report,
                topic=replace(report.topic, subject=own),
                value=replace(value, reflexive=True),
                words=f"{subject.words} and {target.words} are one",
                voice=voice,
                relation=None,
            )
            return


def relations(told: Told, stated: Mapping[tuple[Iri | None, Iri, Iri], Iri]) -> Iterator[Report]:
    """`stated` has the relations of graph G by subject, property and object."""
    sentence = told.sentence
    for mention in (*sentence.relations, *_seats(told), *_leaderships(told)):
        subject, target = (_named(told, span) for span in (mention.subject, mention.object))
        if mention.former or not (subject and target) or subject.names & target.names:
            continue
        denies, concept = Modality.NEGATED in mention.modality, relation_concept(mention.kind)
        words = f"{subject.words}: {'not ' * denies}{concept.label} {target.words}"
        value = Tie(property=mention.kind, denies=denies)
        span = mention.object if sentence.span.holds(mention.object) else mention.span
        report = told.report(Aspect.RELATION, Topic(concept=concept), value, words, span)
        relation = stated.get((subject.entity, mention.kind, target.entity or Iri("")))
        target = replace(target, entity=target.entity if target.entity != subject.entity else None)
        yield from tie_reports(replace(report, relation=relation), subject, target)


def _seats(told: Told) -> Iterator[RelationMention]:
    """Where a body is based, or a person was born, as an event's place tells it."""
    stated = {each.kind for each in told.sentence.relations}
    for telling in (each for each in told.tellings if each.concept.key in SEATS and each.actual):
        site, subject, kind = (
            told.sites.get(telling),
            telling.roles.get("A1"),
            SEATS[telling.concept.key],
        )
        if site and subject and kind not in stated:
            yield RelationMention(
                span=telling.mention.span, kind=kind, subject=subject, object=site.span
            )


def _leaderships(told: Told) -> Iterator[RelationMention]:
    """ "Helix is headed by Ana Cole", where the extractor has not seen the relation."""
    if all(each.kind != LEADER for each in told.sentence.relations):
        for telling in (t for t in told.tellings if t.mention.lemma in _LEADING and t.actual):
            if telling.agent and telling.agent.sort == PERSON and "A1" in telling.roles:
                led, leader = telling.roles["A1"], telling.roles["A0"]
                yield RelationMention(
                    span=telling.mention.span, kind=LEADER, subject=led, object=leader
                )


def _named(told: Told, span: Span) -> Party | None:
    """A relation may hold of "the firm", whose name is elsewhere in its chain."""
    sentence = told.sentence
    if not sentence.span.holds(span) or not (party := party_at(sentence, span)):
        return None
    if party.names:
        return party
    own = next((each.chain for each in sentence.entities if each.span == span), -1)
    named = (m for m in sentence.reading.chains.get(own, ()) if m.form is Form.NAME)
    name = next((sentence.words(each.head) for each in named), "")
    return replace(party, names=name_keys(name), words=name) if name else None


def sorts(told: Told) -> Iterator[Report]:
    """ "The Aurora, a tanker", "the tanker Aurora". A bare name's type is too often wrong."""
    sentence = told.sentence
    nouns = [m for m in sentence.entities if m.form is Form.NOMINAL and m.typings]
    names = [m for m in sentence.entities if m.form is Form.NAME]
    described = [(noun.span, noun) for noun in nouns if _NAMED.match(sentence.after(noun.head.end))]
    for name in names:
        found = _IS_A.match(sentence.text, name.head.end, sentence.span.end)
        apposed = (m for m in nouns if found and m.span.start == found.end())
        titles = (m for m in nouns if m.head.end + 1 == name.span.start)
        described += [(name.head, noun) for noun in islice(chain(apposed, titles), 1)]
    for named, noun in described:
        if (party := party_at(sentence, named)) and party.names:
            craft = _CRAFT.get(lexicon().noun(sentence.words(noun.head)), ())
            value = Sort((*(t.qnode for t in noun.typings if t.qnode), *map(type_iri, craft)))
            span = Span(noun.span.start, noun.head.end)
            topic = Topic(concept=TYPE, subject=Party(names=_whole(party), words=party.words))
            report = told.report(Aspect.TYPE, topic, value, sentence.words(span), span)
            yield replace(report, fillers=(party.entity,) if party.entity else ())


def _whole(party: Party) -> frozenset[str]:
    """One key for all of a name: "Ford Motor" is not "Henry Ford"."""
    return frozenset({" ".join(re.findall(r"\b(?!The\b|An?\b)[A-Z][\w-]*", party.words)).lower()})


def tied_names(told: Told) -> Iterator[frozenset[str]]:
    """Pairs of words of names that a sentence ties together, as in "Orlo, a village near Karsk"."""
    sentence = told.sentence
    heads = sorted(each.head for each in sentence.entities if each.form is Form.NAME)
    for first, second in pairwise(heads):
        between = sentence.text[first.end : second.start]
        acts = any(Span(first.end, second.start).holds(each.span) for each in sentence.events)
        if _TYING.match(between) and (not acts or "known" in between):
            ones, others = (name_keys(sentence.words(each)) for each in (first, second))
            yield from (frozenset({one, other}) for one in ones for other in others)
