"""Reads who or what a sentence holds responsible: the agent of a deed, or what is blamed."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kairos_kg.hypotheses.lexicon import Concept, Trait, lexicon
from kairos_kg.hypotheses.parties import LOCATION, ORGANISATION, PERSON, Party, nations_of, party_at
from kairos_kg.hypotheses.reports import Culprit, Report, Topic
from kairos_kg.hypotheses.tellings import Telling, Told
from kairos_kg.model.conflicts import Aspect
from kairos_kg.model.evidence import Span
from kairos_kg.model.parts import Modality
from kairos_kg.model.stems import stems

_PHRASE = r"[^,;:]{2,90}"
_SHORT = r"[^,;:]{2,60}?"
_CAUSED = (
    r"(?:caus|spark|trigger|start|ignit|provok|launch|stag|mount|perpetrat|committ?|orchestrat"
    r"|mastermind)(?:ed|es|s|e|ing)?|set off|carried out|carrying out|led to"
)
# `who` is the culprit, and `what` the event. Without `who` it is the subject of the verb `verb`,
# and without `what` whatever the sentence or else the document is about.
_BLAME = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b(?:blam|attribut|trac|link)(?:e|ed|es|ing)?\b(?P<what>[^,;:]{{0,60}}?) "
        rf"(?:on(?! \w+day)|to) (?P<who>{_PHRASE})",
        rf"\bblam(?:e|ed|es|ing) (?!for|on)(?P<who>{_SHORT})(?:,[^,]+,)?"
        rf"(?: for (?P<what>{_PHRASE})|[,.;]|$| and )",
        rf"\bheld (?P<who>{_SHORT}) responsible(?: for (?P<what>{_PHRASE}))?",
        rf"\b(?:{_CAUSED}|claimed|set|lit)(?: \w+ly)? (?:by|when) (?P<who>{_PHRASE})",
        rf"\b(?P<verb>{_CAUSED}) (?!by|when|in|on|at|to)(?P<what>{_PHRASE})",
        rf"\b(?P<verb>claim(?:ed|s|ing)?|took|admit(?:ted|s)?) (?:responsibility|credit)"
        rf"(?: for (?P<what>{_PHRASE}))?",
        r"\b(?P<verb>(?:was|were|is|are|been|be)(?: not)?) (?:\w+ly )?(?:behind|responsible"
        rf"|to blame|at fault|blamed(?! on))(?: for)?(?: (?P<what>{_PHRASE}))?",
        rf"\b(?:due to|because of|result(?:ed)? (?:of|from)|stemmed from|the work of|died (?:of|from)"
        rf"|point(?:ed|s|ing)? to|cause (?:of (?P<what>{_SHORT}) )?(?:was|is|as)) (?P<who>{_PHRASE})",
        rf"\b(?:cit(?:ed|es|ing)|identified|named) (?P<who>{_SHORT}) as the (?:\w+ )?"
        r"(?:cause|culprit|source|killer|attacker|perpetrator|gunman)",
    )
]
_NATURE = re.compile(
    r"(?i)\b(?:was|were|is|as|been|be|it|ruled|suspect(?:ed|s)?|rul(?:ed|es) out|(?:signs?|evidence) of)"
    r" (?:not )?(?:an? )?(?:\w+ )??(?:act of |case of )?(?P<who>accident(?:al(?:ly)?)?|arson|sabotage"
    r"|deliberate(?:ly)?|intentional(?:ly)?|suicide|murder|homicide|terrorism|foul play"
    r"|terror(?:ist)? attack|cyber-? ?attack)\b"
)
_CLEARS = re.compile(
    r"(?i)\b(?P<verb>den(?:y|ies|ied|ying)) (?:\w+ ){0,3}?(?:responsib\w+|involve\w+|role|being behind)"
)
_NOT = re.compile(r"(?i)(?:\bnot|n['’]t|\bnever|\bno)\b(?:\s+\w+){0,2}\s*$|\bnot\b(?=.{0,30}$)")
_INSTRUMENTAL = frozenset({"attack", "explode", "crash", "shoot", "destroy", "burn", "collapse"})


def culprits(told: Told) -> Iterator[Report]:
    taken: set[int] = set()
    for report in (*_blamed(told), *_cleared(told), *_agents(told)):
        if report.citation.span and report.citation.span.end not in taken:
            taken.add(report.citation.span.end)
            yield report


def culprit_of(party: Party, violent: bool = False) -> Culprit:
    known = lexicon()
    groups, causes = known.parties.within(party.description), known.causes.within(party.words)
    is_named_place = party.sort == LOCATION and bool(party.names)
    actor = party.sort in (PERSON, ORGANISATION) or is_named_place or bool(groups and not causes)
    # In "government troops" the narrower word decides, and "a former soldier" is none.
    narrowest = min((len(each.members) for each in groups), default=0)
    own = [each for each in groups if len(each.members) == narrowest] if actor else causes
    own = [] if "former" in party.description else own
    if any(each.hostile and not each.state for each in own):
        own = [each for each in own if each.hostile and not each.state]
    return Culprit(
        actor=actor,
        person=party.sort == PERSON and not party.several,
        proper_name=() if is_named_place else tuple(sorted(party.names)),
        acronym=party.words.replace(".", "").isupper(),
        group=tuple(sorted({member for each in own for member in each.members})),
        nation=tuple(sorted(nations_of(party))) if actor else (),
        word=tuple(sorted(set(stems(party.words)) - known.lists["plainCauses"])),
        hostile=any(each.hostile for each in own) or any(each.hostile for each in causes),
        official=any(each.state for each in own),
        violent=violent,
        phrase="" if actor else party.words.lower(),
    )


def _agents(told: Told) -> Iterator[Report]:
    """The agent of a deed; or the means, as in "a missile hit" and "the gas explosion"."""
    for telling in told.tellings:
        concept = telling.concept
        if not (concept.has(Trait.DEED) and telling.actual):
            continue
        party, topic = telling.agent, telling.topic
        if concept.key == "explode" and not party:
            party, topic = telling.subject, replace(topic, subject=None)
            if party and not lexicon().causes.within(party.words):
                continue
        if party and party.span:
            culprit = culprit_of(party, concept.has(Trait.HARM))
            if culprit.actor or (culprit.group and concept.key in _INSTRUMENTAL):
                yield told.report(Aspect.AGENT, topic, culprit, party.words, party.span, telling)


def _blamed(told: Told) -> Iterator[Report]:
    sentence = told.sentence
    for pattern in (*_BLAME, _NATURE):
        for found in sentence.matches(pattern):
            named, whole = found.groupdict(), Span(*found.span())
            who = Span(*found.span("who")) if named.get("who") else _subject(told, found)
            if not who or any(span.holds(who) for span in told.questions):
                continue
            what = Span(*found.span("what")) if (named.get("what") or "").strip() else None
            telling = _blamed_for(told, what, whole, who)
            party = _cause(told, who) if pattern is _NATURE else party_at(sentence, who)
            if not party or not party.span or not (topic := _topic(told, telling, what, found[0])):
                continue
            violent = "violence" in topic.concept.families or "claim" in found[0]
            cleared = any(span.holds(who) or span.start in range(*whole) for span in told.denials)
            cleared |= bool(_NOT.search(sentence.before(whole.start, 20) + found[0][:12]))
            if telling and telling.planned and Modality.HEDGED not in telling.mention.modality:
                continue
            culprit = replace(culprit_of(party, violent), cleared=cleared)
            words = "not " * cleared + party.words
            yield told.report(Aspect.AGENT, topic, culprit, words, party.span, telling)


def _cause(told: Told, span: Span) -> Party:
    words = told.sentence.words(span)
    return Party(words=words, description=words, span=span)


def _subject(told: Told, found: re.Match[str]) -> Span | None:
    """The subject of the verb, by its role or else as the phrase that opens its clause."""
    sentence, verb = told.sentence, Span(*found.span("verb"))
    for telling in told.tellings:
        if telling.mention.span.start == verb.start:
            return telling.roles.get("A0")
    before = (each.span for each in sentence.entities if each.span.end <= verb.start)
    return min(before, key=lambda span: (-span.end, span.start), default=None)


def _blamed_for(told: Told, what: Span | None, whole: Span, who: Span) -> Telling | None:
    """The harm in `what`, or else the nearest before the words of blame."""
    near = told.within(what) if what else told.within(Span(0, whole.start))[::-1]
    others = [
        each
        for each in near
        if not who.holds(each.mention.span) and not each.concept.has(Trait.SPEECH, Trait.LIGHT)
    ]
    harms = [each for each in others if each.concept.has(Trait.HARM)]
    return next(iter(harms or others), None)


def _topic(told: Told, telling: Telling | None, what: Span | None, words: str) -> Topic | None:
    """None where the words, as in "launched an inquiry", blame nobody."""
    named = lexicon().concepts.within(told.sentence.words(what)) if what else []
    harm: Concept | None = next((each for each in named if each.has(Trait.HARM)), None)
    if telling and telling.concept.has(Trait.HARM):
        return replace(telling.topic, blamed=True, agent=None)
    is_pronoun = what is not None and told.sentence.words(what).lower().startswith("it")
    if harm or is_pronoun or not (telling or what):
        return replace(told.topic(harm or lexicon().named["incident"]), blamed=True)
    if telling and re.search(r"(?i)blam|attribut|caus|due to|because|result", words):
        return replace(telling.topic, blamed=True, agent=None)
    return None


def _cleared(told: Told) -> Iterator[Report]:
    """ "The army denied any involvement"."""
    for found in told.sentence.matches(_CLEARS):
        who = _subject(told, found)
        if (party := party_at(told.sentence, who) if who else None) and party.span:
            topic = replace(told.topic(lexicon().named["incident"]), blamed=True)
            culprit = replace(culprit_of(party), cleared=True)
            yield told.report(Aspect.AGENT, topic, culprit, f"not {party.words}", party.span)
