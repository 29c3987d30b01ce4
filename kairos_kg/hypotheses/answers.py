"""Reads the opening of a report broadly, for whatever may answer a question.

Most of what is read here is no rival of anything. `contrasts` sorts that out.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from kairos_kg.hypotheses.counts import other_figures
from kairos_kg.hypotheses.culprits import culprit_of
from kairos_kg.hypotheses.lexicon import Concept, Trait, content_of, lexicon
from kairos_kg.hypotheses.parties import LOCATION, ORGANISATION, PERSON, Party, name_keys, party_at
from kairos_kg.hypotheses.patterns import Patterns
from kairos_kg.hypotheses.reading import head_entity, overlap
from kairos_kg.hypotheses.reports import Culprit, Naming, Report, Stance, Tie, Topic
from kairos_kg.hypotheses.stances import affirmed, stance
from kairos_kg.hypotheses.tellings import Telling, Told
from kairos_kg.hypotheses.ties import relation_concept
from kairos_kg.model.conflicts import Aspect
from kairos_kg.model.evidence import Form, Span
from kairos_kg.model.names import type_iri

_SAID = Patterns("answers")
_SORTS = {"person": PERSON, "kin": PERSON, "place": LOCATION, "organisation": ORGANISATION}
_REACH = 40  # characters between a word such as "wife" and the name that goes with it


@dataclass(frozen=True, eq=False)
class Answer:
    """`known` is true if the lexicon's readers found it. It meets only those of its `question`."""

    report: Report
    told: Told
    known: bool
    question: str = ""
    culprit: Culprit | None = None


def answers(told: Told, known: Iterable[Report]) -> Iterator[Answer]:
    """`known` are the reports that have been read from this sentence already."""
    blamed = []
    for report in known:
        value = report.value
        if isinstance(value, Culprit):
            blamed.append(report.citation.span)
            if not value.cleared:
                yield _named(told, report, value, True)
        elif report.aspect not in (Aspect.RELATION, Aspect.TYPE):
            yield Answer(report, told, True, report.topic.unit)
    for report, culprit in _doers(told):
        if not any(s and report.citation.span and overlap(s, report.citation.span) for s in blamed):
            yield _named(told, report, culprit, False)
    yield from (Answer(each, told, False, each.topic.unit) for each in other_figures(told))
    yield from (Answer(each, told, False) for each in _stands(told))
    yield from (Answer(each, told, False, each.topic.concept.key) for each in _poles(told))
    yield from (Answer(each, told, False, each.topic.concept.key) for each in _holders(told))


def _named(told: Told, report: Report, culprit: Culprit, known: bool) -> Answer:
    keys = {*content_of(culprit.phrase), *culprit.proper_name, *culprit.group, *culprit.nation}
    keys.add(lexicon().noun(culprit.phrase.split()[-1]))
    value = Naming(tuple(sorted(keys - lexicon().lists["plainCauses"] - {"people"})))
    return Answer(replace(report, value=value), told, known, culprit=culprit)


def _doers(told: Told) -> Iterator[tuple[Report, Culprit]]:
    """The agent of any predicate at all, and a thing that opens a clause: "a wheel shattered"."""
    sentence, doubted = told.sentence, (*told.denials, *told.questions)
    found: list[tuple[Party | None, Topic, Telling | None]] = [
        (each.agent, each.topic, each)
        for each in told.tellings
        if not (each.concept.has(Trait.SPEECH) or each.denied or each.planned)
    ]
    for clause in _statements(told):
        party, words = party_at(sentence, clause), sentence.words(clause)
        is_thing = party and party.sort and party.sort != PERSON
        is_active = not (_SAID["passive"].search(words) or _SAID["negated"].search(words))
        roles = (each.roles.get("A0") for each in told.within(clause))
        if is_thing and is_active and not any(roles):
            opener = head_entity(sentence, clause)
            topic = replace(told.topic(lexicon().named["do"]), clause=words)
            assert opener
            own = Span(opener.span.start, opener.head.end)
            found += [(party_at(sentence, own), topic, None)] * (own.start <= clause.start + 6)
    for party, topic, telling in found:
        if party and party.span and not any(each.holds(party.span) for each in doubted):
            culprit = culprit_of(party)
            report = told.report(Aspect.AGENT, topic, culprit, party.words, party.span, telling)
            yield report, culprit


def _stands(told: Told) -> Iterator[Report]:
    """All that it affirms, and a clause with no event of its own: "he is not a member"."""
    yield from affirmed(each for each in told.tellings if each.roles)
    sentence = told.sentence
    taken = [t.mention.span for t in told.tellings if t.actual or (t.denied and t.asserted)]
    for span in _statements(told):
        if not any(overlap(span, each) for each in taken):
            clause, negations = _SAID["negated"].subn("", sentence.words(span))
            denies = bool(negations) != any(overlap(span, each) for each in told.denials)
            topic = replace(told.topic(lexicon().named["do"]), clause=clause)
            yield stance(told, topic, denies, span, None)


def _statements(told: Told) -> Iterator[Span]:
    """The clauses that have a verb, are not asked, and do not only say who speaks."""
    for found in told.sentence.matches(_SAID["clause"]):
        clause = Span(*found.span())
        has_verb = any(t.roles for t in told.within(clause)) or _SAID["copula"].search(found[0])
        is_asked = any(overlap(clause, each) for each in told.questions)
        if has_verb and not (is_asked or _SAID["saying"].search(found[0])):
            yield clause


def _poles(told: Told) -> Iterator[Report]:
    """Words that have an opposite: "the gates were locked" denies that they were open."""
    sentence = told.sentence
    for span, (key, is_negative) in lexicon().poles.find(sentence.text, sentence.span):
        if any(each.holds(span) for each in told.questions):
            continue
        clause = next(
            (Span(*m.span()) for m in sentence.matches(_SAID["clause"]) if m.end() >= span.end),
            span,
        )
        before = sentence.text[clause.start : span.start]
        negated = bool(_SAID["negated"].search(before)) or any(d.holds(span) for d in told.denials)
        telling = next(iter(told.within(span)), None)
        topic = replace(
            telling.topic if telling else told.topic(lexicon().named["do"]),
            concept=Concept(key, key, traits=frozenset({Trait.STATE})),
            clause=sentence.words(clause),
        )
        report = stance(told, topic, is_negative != negated, clause, telling)
        assert isinstance(report.value, Stance)
        yield replace(report, value=replace(report.value, passing=report.value.denies))


def _holders(told: Told) -> Iterator[Report]:
    """The name nearest to a word such as "wife" or "based"."""
    sentence = told.sentence
    for cue, (relation, sort) in lexicon().posts.find(sentence.text, sentence.span):
        may_precede = _SORTS[sort] == PERSON or sentence.before(cue.start, 1) == "-"
        names = (
            (max(m.span.start - cue.end, 2 * (cue.start - m.head.end), 0), m.span, party)
            for m in sentence.entities
            if m.form is not Form.PRONOUN and m.typings and m.typings[0].qnode == _SORTS[sort]
            if may_precede or m.head.start >= cue.end
            if (party := party_at(sentence, m.span)) and party.names
            if _SORTS[sort] != PERSON or " " in party.words
        )
        distance, span, party = min(names, key=lambda each: each[:2], default=(_REACH, cue, None))
        is_former = _SAID["former"].search(sentence.before(cue.start, 20))
        if party and distance < _REACH and not is_former:
            # Kin share a surname.
            keys = name_keys(party.words.split()[-2]) if sort == "kin" else party.names
            kind = type_iri(relation)
            value = Tie(property=kind, proper_name=tuple(sorted(keys)), phrase=party.words)
            topic = replace(
                told.topic(relation_concept(kind)),
                subject=_owner(told, cue, party),
                clause=sentence.words(Span(min(cue.start, span.start), max(cue.end, span.end))),
            )
            yield told.report(Aspect.RELATION, topic, value, party.words, span)


def _owner(told: Told, cue: Span, holder: Party) -> Party | None:
    """Whose post it is: the nearest other phrase before the word, or else after it."""
    sentence = told.sentence
    others = (
        m for m in sentence.entities if not overlap(m.head, cue) and m.form is not Form.PRONOUN
    )
    for mention in sorted(others, key=lambda m: (m.head > cue, abs(m.head.end - cue.start))):
        party = party_at(sentence, Span(mention.span.start, mention.head.end))
        is_near = min(abs(mention.head.end - cue.start), abs(mention.span.start - cue.end)) < _REACH
        if party and is_near and not (party.names and party.names <= holder.names):
            return party
    return None
