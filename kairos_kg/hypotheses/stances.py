"""Reads whether a sentence affirms or denies each event, where and when, and in what order."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from kairos_kg.hypotheses.lexicon import Concept, Trait, content_of, lexicon
from kairos_kg.hypotheses.parties import party_at
from kairos_kg.hypotheses.patterns import Patterns
from kairos_kg.hypotheses.reports import Report, Stance, Succession, Topic
from kairos_kg.hypotheses.tellings import Telling, Told
from kairos_kg.hypotheses.ties import SEATS
from kairos_kg.model.conflicts import Aspect
from kairos_kg.model.evidence import Span

_SAID = Patterns("stances")


def denials(told: Told) -> Iterator[Report]:
    denied = [each for each in told.tellings if each.denied and each.asserted]
    for telling in denied:
        if not re.search(r"\buntil\b", told.sentence.after(telling.mention.span.end)) and not _SAID[
            "partly"
        ].search(_around(told, telling)):
            yield _told(telling)
    for span, concept, subject in _denying_words(told):
        if all(each.concept != concept for each in denied):
            party = party_at(told.sentence, subject) if subject else None
            topic = replace(
                told.topic(concept),
                subject=party,
                verb=concept.label,
                clause=told.sentence.words(span),
            )
            yield stance(told, topic, True, span, None)


def affirmations(told: Iterable[Told], reports: Iterable[Report]) -> list[Report]:
    """Only of the kinds of event, and of the things, that some report denies anything of."""
    denied = [r.topic for r in reports if isinstance(r.value, Stance) and r.value.denies]
    kinds = {kind for each in denied for kind in (each.concept.key, *each.concept.families)}
    subjects = (each.subject for each in denied if each.subject and not each.subject.is_anyone)
    things = {key for each in subjects for key in each.nouns | each.names}
    words = {word for each in denied for word in each.words}

    def is_wanted(telling: Telling) -> bool:
        if not kinds.isdisjoint((telling.concept.key, *telling.concept.families)):
            return True
        if (
            len(words.intersection(content_of(telling.passage.sentence.words(telling.extent))))
            > telling.passage.sentence.deep
        ):
            return True
        subject = telling.subject if things else None
        return subject is not None and not things.isdisjoint(subject.nouns | subject.names)

    tellings = (each for own in told for each in own.tellings) if denied else ()
    return affirmed(tellings, is_wanted)


def affirmed(
    tellings: Iterable[Telling], is_wanted: Callable[[Telling], bool] = bool
) -> list[Report]:
    stated = (t for t in tellings if t.actual or (t.asserted and t.planned and not t.denied))
    return [_told(each) for each in stated if is_wanted(each) and not _holds_denial(each)]


def _holds_denial(telling: Telling) -> bool:
    """The clause "she had no quarrels and left" has a denial's words, and does not affirm them."""
    return any(each.denied for each in telling.passage.within(telling.extent))


def _told(telling: Telling) -> Report:
    clause = _SAID["negation"].sub("", telling.topic.clause)
    topic = replace(telling.topic, planned=_is_future(telling), clause=clause)
    return stance(telling.passage, topic, telling.denied, telling.extent, telling)


def _is_future(telling: Telling) -> bool:
    """The tagger takes much that is denied for unreal, so a denied plan must say "will"."""
    before = telling.passage.sentence.before(telling.mention.span.start, 30)
    will = re.search(r"\b(?:will|would|won['’]t|plans?|intend\w*|going to)\b", before)
    return bool(will) if telling.denied else telling.planned


def _around(told: Told, telling: Telling) -> str:
    start, end = telling.mention.span
    return told.sentence.before(start, 28) + " ".join(told.sentence.after(end).split(" ")[:2])


def _denying_words(told: Told) -> Iterator[tuple[Span, Concept, Span | None]]:
    """ "No casualties", and words such as "unharmed", with whom they are said of."""
    sentence, known = told.sentence, lexicon()
    for found in sentence.matches(_SAID["none"]):
        hits = known.concepts.find(sentence.text, Span(*found.span(1)))
        for span, concept in hits:
            opens = span.start == found.start(1) or " or " in found[1]
            if opens and concept.has(Trait.COUNTED) and concept.key != "blackout":
                yield Span(found.start(), span.end), concept, None
    for span, concept in known.denials.find(sentence.text, sentence.span):
        if _SAID["bygone"].search(sentence.before(span.start, 25)) or "until" in sentence.after(
            span.end, 12
        ):
            continue
        roles = (t.roles.get("A1") or t.roles.get("A0") for t in told.within(span))
        nearest = sentence.phrase_before(span.start)
        if (subject := next(filter(None, roles), nearest)) and subject.start < span.start:
            yield Span(subject.start, span.end), concept, subject


def stance(told: Told, topic: Topic, denies: bool, span: Span, telling: Telling | None) -> Report:
    firm = any(each.start <= span.end and span.start <= each.end for each in told.denials)
    firm &= "report" not in told.sentence.own or "no " not in told.sentence.own.lower()
    value = Stance(
        denies=denies,
        provisional=denies and not firm and bool(_SAID["provisional"].search(told.sentence.own)),
        passing=denies and not firm and topic.concept.has(Trait.STATE) and not telling,
        reported_day=topic.reported.toordinal() if topic.reported else None,
        last_day=topic.moment.last_day if topic.moment and not denies else None,
    )
    words = ("no: " if denies else "yes: ") + told.sentence.words(span)
    return told.report(Aspect.DENIAL, topic, value, words, span, telling)


def circumstances(told: Told) -> Iterator[Report]:
    for aspect, stated in ((Aspect.PLACE, told.sites), (Aspect.DATE, told.moments)):
        for telling in told.tellings:
            if (value := stated.get(telling)) and telling.actual:
                if aspect is Aspect.PLACE and telling.concept.key in SEATS:
                    continue  # it is a relation
                words = told.sentence.words(value.span)
                yield told.report(aspect, telling.topic, value, words, value.span, telling)


def successions(told: Told) -> Iterator[Report]:
    """Only an order in so many words. The extractor's links are only guesses."""
    sentence = told.sentence
    for cue in sentence.matches(_SAID["sequence"]):
        rest = Span(cue.end(), sentence.span.end)
        pause = re.search(r"[,;]", rest.of(sentence.text))
        clause = Span(rest.start, rest.start + pause.start() if pause else rest.end)
        if not (second := told.first_in(clause)):
            continue
        for first in _hosts(told, Span(*cue.span()), clause):
            # "Did not fire until" tells that they did, afterwards.
            stated = first.denied if cue[0] == "until" else first.actual
            if (
                stated
                and second.asserted
                and not (second.denied or (second.planned and cue["later"]))
            ):
                earlier, later = (second, first) if cue["later"] else (first, second)
                topic = replace(earlier.topic, then=later.topic)
                words = f"{earlier.topic.clause}, and then {later.topic.clause}"
                span = Span(min(first.extent.start, cue.start()), max(first.extent.end, clause.end))
                yield told.report(Aspect.ORDER, topic, Succession(forward=True), words, span, first)


def _hosts(told: Told, cue: Span, clause: Span) -> list[Telling]:
    """The events that a clause such as "after the police fired" is said of."""
    outside = [
        each
        for each in told.tellings
        if not clause.holds(each.mention.span) and not cue.holds(each.mention.span)
        if not each.concept.has(Trait.SPEECH)
    ]
    hosts = [
        each
        for each in outside
        if any(a.name.endswith("TMP") and a.span.holds(cue) for a in each.mention.arguments)
    ]
    earlier = [each for each in outside if each.mention.span.start < cue.start]
    hosts = hosts or earlier[-1:] or outside[:1]
    # In "the riot began after…" it is the riot that matters.
    begun = (h.roles.get("A1") for h in hosts if h.concept.has(Trait.LIGHT))
    return hosts + [each for span in begun if span for each in told.within(span)[:1]]
