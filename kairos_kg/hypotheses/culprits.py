"""Reads who or what a sentence holds responsible: the agent of a deed, or what is blamed."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kairos_kg.hypotheses.lexicon import Concept, Trait, lexicon
from kairos_kg.hypotheses.parties import LOCATION, ORGANISATION, PERSON, Party, nations_of, party_at
from kairos_kg.hypotheses.patterns import Patterns
from kairos_kg.hypotheses.reading import overlap
from kairos_kg.hypotheses.reports import Culprit, Report, Topic
from kairos_kg.hypotheses.tellings import Telling, Told
from kairos_kg.model.conflicts import Aspect
from kairos_kg.model.evidence import Span
from kairos_kg.model.parts import Modality
from kairos_kg.model.stems import stem, stems

_SAID = Patterns("culprits")
_CRAFT = ("ship", "aircraft")
_INSTRUMENTAL = frozenset({"attack", "explode", "crash", "shoot", "destroy", "burn", "collapse"})


def culprits(told: Told) -> Iterator[Report]:
    taken: list[Span] = []
    for report in (*_blamed(told), *_cleared(told), *_agents(told), *_circumstantial(told)):
        if (span := report.citation.span) and not any(overlap(span, each) for each in taken):
            taken.append(span)
            yield report


def culprit_of(party: Party, violent: bool = False) -> Culprit:
    known = lexicon()
    groups, causes = known.parties.within(party.description), known.causes.within(party.words)
    is_named_place = party.sort == LOCATION and bool(party.names)
    is_group = bool(known.parties.within(" ".join(party.words.split()[-1:]))) and not causes
    actor = party.sort in (PERSON, ORGANISATION) or is_named_place or is_group
    is_wielded = any(each.hostile for each in causes) or not party.nouns.isdisjoint(_CRAFT)
    # In "government troops" the narrower word decides, and "a former soldier" is none.
    narrowest = min((len(each.members) for each in groups), default=0)
    own = [each for each in groups if len(each.members) == narrowest] if actor else causes
    own = [each for each in own if not (each.state and "former" in party.description)]
    if any(each.hostile and not each.state for each in own):
        own = [each for each in own if each.hostile and not each.state]
    return Culprit(
        actor=actor,
        person=party.sort == PERSON and not party.several,
        proper_name=() if is_named_place else tuple(sorted(party.names)),
        acronym=party.words.replace(".", "").isupper(),
        group=tuple(sorted({member for each in own for member in each.members})),
        nation=tuple(sorted(nations_of(party))) if actor or is_wielded else (),
        word=tuple(sorted(set(stems(party.words)) - known.lists["plainCauses"])),
        hostile=any(each.hostile for each in own) or any(each.hostile for each in causes),
        official=any(each.state for each in own),
        violent=violent,
        anyone=actor
        and (party.is_anyone or "attacker" in party.nouns)
        and not (own or party.names or re.search(r" [A-Z]", party.words)),
        country=is_named_place,
        phrase=party.words.lower(),
    )


def _agents(told: Told) -> Iterator[Report]:
    """The agent of a deed; or the means, as in "a missile hit" and "the gas explosion"."""
    for telling in told.tellings:
        concept = telling.concept
        if not (concept.has(Trait.DEED) and telling.actual):
            continue
        party, topic = telling.agent, telling.topic
        is_compound = party and party.span and party.span.end + 1 == telling.mention.span.start
        # In "the cartel arrest" and "the Kraft shooting" neither is the agent.
        is_noun = told.sentence.words(telling.mention.span).lower() in (
            telling.mention.lemma,
            "shooting",
            "bombing",
            "killing",
        )
        if (
            party
            and is_compound
            and is_noun
            and (party.names or not concept.has(Trait.HARM))
            and not nations_of(party)
        ):
            continue
        if concept.key == "explode" and not party:
            party, topic = telling.subject, replace(topic, subject=None)
            if party and not lexicon().causes.within(party.words):
                continue
        if party and party.span:
            culprit = culprit_of(party, concept.has(Trait.HARM))
            # "A suspended employee" and "a disgruntled woman" are just two descriptions.
            culprit = replace(
                culprit,
                anyone=culprit.anyone
                or (culprit.actor and not (culprit.group or party.names or culprit.nation)),
            )
            if culprit.actor or (
                (culprit.group or culprit.nation) and concept.key in _INSTRUMENTAL
            ):
                yield told.report(Aspect.AGENT, topic, culprit, party.words, party.span, telling)


def _blamed(told: Told) -> Iterator[Report]:
    sentence = told.sentence
    for pattern in (*_SAID.listed("blame"), _SAID["nature"]):
        for found in sentence.matches(pattern):
            named, whole = found.groupdict(), Span(*found.span())
            who = Span(*found.span("who")) if named.get("who") else _subject(told, found)
            if not who or any(span.holds(who) for span in told.questions):
                continue
            what = Span(*found.span("what")) if (named.get("what") or "").strip() else None
            if what and (tail := _SAID["oblique"].search(sentence.text, *what)):
                what = Span(what.start, tail.start())
            telling = _blamed_for(told, what, whole, who)
            party = _cause(told, who) if pattern is _SAID["nature"] else _blamed_party(told, who)
            if (
                not party
                or not party.span
                or not (topic := _topic(told, telling, what, found[0], party))
            ):
                continue
            violent = "violence" in topic.concept.families or bool(_SAID["doing"].search(found[0]))
            cleared = any(span.holds(who) or span.start in range(*whole) for span in told.denials)
            before = re.sub(r", not [^,]+, $", " ", sentence.before(whole.start, 30))
            cleared |= bool(_SAID["not"].search(before[-20:] + found[0][:12]))
            if telling and telling.planned and Modality.HEDGED not in telling.mention.modality:
                continue
            if found[0].startswith("because") and _is_explanation(told, who, party):
                continue
            # Blame falls on a group or on its leader alike, so a person is no level of its own.
            culprit = replace(culprit_of(party, violent), cleared=cleared, person=False)
            words = "not " * cleared + party.words
            yield told.report(Aspect.AGENT, topic, culprit, words, party.span, telling)


def _blamed_party(told: Told, span: Span) -> Party | None:
    """In "because it was overloaded" and "when the brakes failed" the known cause is the point."""
    party, causes = party_at(told.sentence, span), lexicon().causes
    if party and (causes.within(party.words) or culprit_of(party).group or party.names):
        return party
    known = next((own for own, _ in causes.find(told.sentence.text, span)), None)
    return _cause(told, Span(span.start, known.end)) if known else party


def _is_explanation(told: Told, clause: Span, party: Party) -> bool:
    """ "Because they were asleep" blames nobody, unless a known cause is in it."""
    return party.sort == PERSON and not lexicon().causes.within(told.sentence.words(clause))


def _circumstantial(told: Told) -> Iterator[Report]:
    """A known cause that is only put beside a harm: "it sank after the engine failed"."""
    sentence = told.sentence
    harms = [t for t in told.tellings if t.concept.has(Trait.HARM) and t.actual]
    for span, _ in lexicon().causes.find(sentence.text, sentence.span):
        before = sentence.before(span.start, 70)
        harm = next((t for t in harms if t.mention.span.end <= span.start), None)
        is_doubted = any(each.holds(span) for each in (*told.questions, *told.denials))
        is_fault = bool(
            _SAID["fault"].match(sentence.after(span.end)) or _SAID["faulty"].search(before)
        )
        is_fault = is_fault or (
            stem(sentence.words(span)) in lexicon().lists["telltale"] and not sentence.deep
        )
        is_cited = (harm and _SAID["onset"].search(before)) or _SAID["finding"].search(before)
        is_verb = any(
            e.span == span and e.arguments and sentence.words(span).endswith("ed")
            for e in sentence.events
        )
        if (
            is_doubted
            or not (is_fault or is_cited)
            or (is_verb and not is_fault and not _SAID["finding"].search(before))
        ):
            continue
        named = (each.span for each in sentence.entities if each.span.holds(span))
        whole = min((s for s in named if s.end - s.start < 40), key=lambda s: s.start, default=span)
        party = _cause(told, whole)
        topic = harm.topic if harm else told.topic(lexicon().named["incident"])
        culprit = replace(
            culprit_of(party), actor=False, cleared=bool(_SAID["not"].search(before[-25:]))
        )
        words = "not " * culprit.cleared + party.words
        yield told.report(
            Aspect.AGENT, replace(topic, blamed=True, agent=None), culprit, words, whole, harm
        )


def _cause(told: Told, span: Span) -> Party:
    words = told.sentence.words(span)
    return Party(words=words, description=words, span=span)


def _subject(told: Told, found: re.Match[str]) -> Span | None:
    """The subject of the verb, by its role or else as the phrase that opens its clause."""
    sentence, verb = told.sentence, Span(*found.span("verb"))
    if aside := re.search(r", (?:not|rather than) [^,]+, $", sentence.before(verb.start)):
        return sentence.phrase_before(verb.start - len(aside[0]))
    for telling in told.tellings:
        if telling.mention.span.start == verb.start:
            return telling.roles.get("A0") or sentence.phrase_before(verb.start)
    return sentence.phrase_before(verb.start)


def _blamed_for(told: Told, what: Span | None, whole: Span, who: Span) -> Telling | None:
    """The harm in `what`, or else the nearest before the words of blame."""
    near = told.within(what) if what else told.within(Span(0, whole.start))[::-1]
    others = [
        each
        for each in near
        if not who.holds(each.mention.span) and not each.concept.has(Trait.SPEECH, Trait.LIGHT)
    ]
    verb = told.within(Span(whole.start, who.start))[:1] * (not what)  # "died of"
    harms = [each for each in (*verb, *others) if each.concept.has(Trait.HARM)]
    return next(iter(harms or others), None)


def _topic(
    told: Told, telling: Telling | None, what: Span | None, words: str, party: Party
) -> Topic | None:
    """None where the words, as in "launched an inquiry", blame nobody."""
    named = lexicon().concepts.within(told.sentence.words(what)) if what else []
    harm: Concept | None = next((each for each in named if each.has(Trait.HARM)), None)
    if telling and telling.concept.has(Trait.HARM):
        return replace(telling.topic, blamed=True, agent=None)
    is_pronoun = what is not None and told.sentence.words(what).lower().startswith("it")
    is_known = not what and bool(lexicon().causes.within(party.words))
    is_blame = not what and bool(re.search(r"(?i)blam|responsib|cause|work of", words))
    is_inquiry = not (
        telling
        or what
        or told.sentence.deep
        or re.search("(?i)because|due to|owing|point|with", words)
    )
    if harm or is_pronoun or is_known or is_inquiry or (is_blame and "because" not in words):
        return replace(told.topic(harm or lexicon().named["incident"]), blamed=True)
    if (
        telling
        and re.search(r"(?i)blam|attribut|caus|due to|because|result", words)
        and not told.sentence.deep
    ):
        return replace(telling.topic, blamed=True, agent=None)
    return None


def _cleared(told: Told) -> Iterator[Report]:
    """ "The army denied any involvement"."""
    for found in told.sentence.matches(_SAID["clears"]):
        who = _subject(told, found)
        if (party := party_at(told.sentence, who) if who else None) and party.span:
            topic = replace(told.topic(lexicon().named["incident"]), blamed=True)
            culprit = replace(culprit_of(party), cleared=True)
            yield told.report(Aspect.AGENT, topic, culprit, f"not {party.words}", party.span)
