"""Reads the figures of a sentence, each with what it counts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from kairos_kg.hypotheses.lexicon import Concept, Trait, lexicon
from kairos_kg.hypotheses.numerals import bare_figures, bounded, converted, value_of
from kairos_kg.hypotheses.parties import NUMBER, PERSON, Party
from kairos_kg.hypotheses.patterns import Patterns
from kairos_kg.hypotheses.reports import Figure, Report, Topic
from kairos_kg.hypotheses.settings import NOWHERE
from kairos_kg.hypotheses.tellings import Telling, Told
from kairos_kg.model.conflicts import Aspect
from kairos_kg.model.evidence import EntityMention, Quantity, Span
from kairos_kg.model.stems import stem

_SAID = Patterns("counts")
_DURATIONS = frozenset({"second", "minute", "hour", "day", "week", "month", "year", "decade"})
_ROLES = ("A0", "A1", "A2", "A3", "A4", "ext", "tmp")


def counts(told: Told) -> Iterator[Report]:
    """Figures of one kind in one sentence add up: "two soldiers and five civilians" are seven."""
    found = defaultdict(list)
    for mention in sorted(
        (*told.sentence.entities, *bare_figures(told.sentence)), key=lambda m: m.span
    ):
        if _is_whole(told, mention) and (report := _count(told, mention)):
            concept = report.topic.concept
            found[concept if concept.has(Trait.HARM) else mention].append(report)
    for own in found.values():
        # In "the toll rose to 16 after five died", the five are among the 16.
        reports = [r for r in own if isinstance(r.value, Figure) and r.value.revised] or own
        yield from reports
        if reports[1:] and (total := _total(reports)):
            yield total
    yield from _measures(told)


def other_figures(told: Told) -> Iterator[Report]:
    """Those that `counts` leaves, because the lexicon cannot say what they count."""
    for mention in (*told.sentence.entities, *bare_figures(told.sentence)):
        is_left = _is_whole(told, mention) and not _count(told, mention)
        if is_left and (report := _count(told, mention, loose=True)):
            yield report


def _is_whole(told: Told, mention: EntityMention) -> bool:
    sentence, amount = told.sentence, mention.quantity
    if not amount or not (amount.at_least or amount.at_most):
        return False
    if any(other.quantity and _outruns(mention, other) for other in sentence.entities):
        return False
    head = Span(mention.span.start, mention.head.end)
    if not amount.unit and any(time.span.holds(mention.head) for time in sentence.times):
        return False
    is_age = re.search(r"[a-z], $", sentence.before(head.start)) and sentence.words(head).isdigit()
    return not (
        (is_age and sentence.after(head.end, 1) in ",.")
        or _SAID["part"].search(sentence.before(head.start, 45))
        or (_SAID["added"].match(sentence.words(head)) and _is_added(told, head))
        or (_SAID["part_after"].match(sentence.after(head.end)) and not _is_object(told, head))
        or _SAID["more"].search(sentence.words(head))
        or (
            not amount.unit
            and _SAID["no_tally"].match(sentence.words(head) + sentence.after(head.end, 12))
        )
        or any(span.holds(mention.head) for span in (*told.denials, *told.questions))
    )


def _is_object(told: Told, span: Span) -> bool:
    """In "killing twelve of them" the figure is the whole toll."""
    counted = (each for each in told.tellings if each.concept.has(Trait.COUNTED))
    return any(each.mention.span.end + 1 == span.start for each in counted)


def _is_added(told: Told, span: Span) -> bool:
    """ "Another 17 were injured" follows a toll of deaths, and is no part of an earlier figure."""
    later = (concept for cue, concept in told.sentence.cues if cue.start >= span.end)
    return next(later, lexicon().named["do"]).key not in ("injure", "miss", "hospitalise")


def _outruns(mention: EntityMention, other: EntityMention) -> bool:
    """The clause "60 people marched" may be a mention too, and begins with the same number."""
    return other.span.start == mention.span.start and other.head.end < mention.head.end


def _count(told: Told, mention: EntityMention, loose: bool = False) -> Report | None:
    assert mention.quantity
    sentence, amount = told.sentence, converted(mention.quantity)
    owner = _owner(told, mention)
    is_core = owner and any(owner.roles.get(s, NOWHERE).holds(mention.head) for s in ("A0", "A1"))
    if owner and owner.denied and not is_core:
        owner = None  # "no gas was used against the 800 strikers"
    if owner and (owner.denied or not (owner.asserted or owner.concept.has(Trait.SPEECH))):
        return None
    span = Span(mention.span.start, mention.span.end if amount.unit else mention.head.end)
    head = sentence.words(mention.head).split()[-1]
    bare = None if amount.unit else NUMBER.fullmatch(head)
    if bare and (of := re.match(r" of (?:\w+ ){0,2}?(\w{3,}s|people)\b", sentence.after(span.end))):
        head, bare, span = of[1], None, Span(span.start, span.end + of.end())
    concept, cue = _concept(told, mention, owner, bool(bare))
    if amount.unit in _DURATIONS and not (concept and concept.key == "sentence"):
        is_length = sentence.lead or "last" in sentence.own or "went on" in sentence.own
        if is_length and _SAID["lasting"].search(sentence.before(span.start)):
            concept = lexicon().named["last"]
        elif not loose or _SAID["relative"].match(sentence.after(span.end)):
            concept = None
    if loose and not concept and amount.unit not in _DURATIONS:
        concept = lexicon().named["do"]
    if not concept:
        return None
    teller = next(iter(told.within(cue)), None) if cue else None
    teller = teller or (owner if owner and not owner.concept.has(Trait.SPEECH) else None)
    is_noun = not bare and not amount.unit and not (cue and cue.holds(mention.head))
    unit = amount.unit
    noun = _number_of(told, span) if bare else lexicon().noun(head) if is_noun else "people"
    if noun == "people" and not (is_noun or unit or concept.has(Trait.PEOPLE)):
        if bare and not loose:
            return None
        noun = lexicon().noun(head)  # "three fires" are no people
    is_person = noun in lexicon().persons or any(
        each.qnode == PERSON for each in mention.typings[:1]
    )
    subject = Party(
        nouns=frozenset({unit or noun}),
        sort=PERSON if is_person and not amount.unit else None,
        several=True,
        words=mention.quantity.unit or (head if is_noun else ""),
    )
    topic = replace(
        teller.topic if teller else told.topic(concept),
        concept=concept,
        subject=subject,
        unit=unit,
        nearby=frozenset(c.tally for _, c in sentence.cues if c.has(Trait.COUNTED)),
        planned=bool(owner and owner.planned),
        clause=_SAID["numerals"].sub("", _clause(told, span, owner)),
    )
    figure = _figure(told, bounded(sentence, span, amount), concept, span)
    return told.report(Aspect.COUNT, topic, figure, sentence.words(span), span, teller)


def _owner(told: Told, mention: EntityMention) -> Telling | None:
    """The event in whose shortest role the figure is. What is said is no role of this kind."""
    holders = [
        (span.end - span.start, not telling.concept.has(Trait.COUNTED), position)
        for position, telling in enumerate(told.tellings)
        for slot, span in telling.roles.items()
        if slot in _ROLES and span.holds(mention.head)
        if not any(each.mention.span.end <= mention.span.start for each in told.within(span))
        if not (slot == "A0" and telling.concept.has(Trait.DEED) and telling.agent)
    ]
    return told.tellings[min(holders)[2]] if holders else None


def _concept(
    told: Told, mention: EntityMention, owner: Telling | None, bare: bool
) -> tuple[Concept | None, Span | None]:
    """What is counted, and the words that say so if they are not the owner's trigger."""
    sentence = told.sentence
    # What gunmen or officers did is no count of them: "two officers shot him dead".
    doers = (t.roles.get("A0") for t in told.tellings if t.concept.has(Trait.DEED) and t.agent)
    is_doer = any(span and span.holds(mention.head) for span in doers)
    cues = [
        (s, c)
        for s, c in sentence.cues
        if c.has(Trait.COUNTED) and not (is_doer and "casualty" in c.families)
    ]
    breaks = [found.start() for found in sentence.matches(_SAID["clause_break"])]
    end = min((at for at in breaks if at >= mention.head.end), default=sentence.span.end)
    start = max((at for at in breaks if at < mention.span.start), default=sentence.span.start)
    own = Span(mention.span.start, mention.head.end)
    counted = owner and owner.concept.has(Trait.COUNTED)
    # "24 injured men" and "12 deaths" say it themselves, but "45 protesters" may be arrested.
    inside = [
        c for c in cues if own.holds(c[0]) and not (counted and c[1].key in ("gather", "kidnap"))
    ]
    if inside:
        return inside[0][1], inside[0][0]
    if _SAID["lives"].search(sentence.words(own) + sentence.after(own.end, 12)):
        return lexicon().named["die"], None
    if owner and not counted and (lost := _lost(owner, mention, bare)):
        return lost, None
    if owner and counted:
        return owner.concept, None
    if owner and owner.concept.has(Trait.SPEECH) and owner.roles.get("A0", NOWHERE).holds(own):
        return None, None
    later = [c for c in cues if own.end <= c[0].start < end]
    later = [c for c in later if len(sentence.text[own.end : c[0].start].split()) <= 5]
    earlier = [
        c
        for c in cues
        if (0 if bare and _SAID["toll"].search(sentence.own) else start) <= c[0].start < own.start
    ]
    named = _SAID["toll"].search(sentence.own)
    if bare and named:
        noun = sentence.span.start + named.end()
        earlier.sort(key=lambda cue: -min(abs(edge - noun) for edge in cue[0]))
    is_open = not owner or bare or owner.concept.has(Trait.SPEECH, Trait.LIGHT)
    choices = earlier[-1:] + later[:1] if bare and named else later[:1] + earlier[-1:] * is_open
    if choices:
        return choices[0][1], choices[0][0]
    if bare and not named:
        return None, None
    is_told = owner and not owner.concept.has(Trait.SPEECH)
    return (owner.concept if owner and is_told else lexicon().named["do"]), None


def _lost(owner: Telling, mention: EntityMention, bare: bool) -> Concept | None:
    """An army that "lost 12 men" has 12 dead, and homes that "were lost" are destroyed."""
    if owner.mention.lemma != "lose" or (mention.quantity and mention.quantity.unit):
        return None
    if not (bare or any(each.qnode == PERSON for each in mention.typings[:1])):
        return lexicon().named["destroy"]
    return lexicon().named["die"] if mention.span.start > owner.mention.span.start else None


def _number_of(told: Told, span: Span) -> str:
    """What a bare number counts: the noun in "the number of homes", or else people."""
    found = re.search(
        r"(?i)number of (?:\w+ed )?(\w{3,}s)\b", told.sentence.before(span.start, 120)
    )
    return (
        lexicon().noun(found[1]) if found and not lexicon().concepts.within(found[1]) else "people"
    )


def _clause(told: Told, span: Span, owner: Telling | None) -> str:
    if not owner or owner.concept.has(Trait.SPEECH, Trait.LIGHT):
        return told.sentence.words(told.sentence.span)
    whole = Span(min(span.start, owner.extent.start), max(span.end, owner.extent.end))
    return told.sentence.words(whole)


def _figure(told: Told, amount: Quantity, concept: Concept, span: Span) -> Figure:
    sentence, date = told.sentence, told.sentence.reading.written.document.date
    return Figure(
        at_least=amount.at_least,
        at_most=amount.at_most,
        approximate=amount.approximate,
        measured=bool(amount.unit),
        reported_day=date.toordinal() if date else None,
        grows=concept.has(Trait.GROWS)
        or (not concept.has(Trait.COUNTED) and bool(_SAID["running"].search(sentence.own))),
        drifts=concept.has(Trait.DRIFTS),
        revised=bool(_SAID["revised"].search(sentence.before(span.start, 120))),
        disputing=bool(_SAID["disputing"].search(sentence.own)),
    )


def _total(parts: list[Report]) -> Report | None:
    figures = [each.value for each in parts if isinstance(each.value, Figure)]
    first, last = parts[0], parts[-1]
    sorts = (each.topic.subject and each.topic.subject.sort for each in parts)
    if set(sorts) != {PERSON} or any(each.voice != first.voice for each in parts):
        return None
    is_closed = all(each.at_most for each in figures)
    figure = replace(
        figures[0],
        at_least=sum(each.at_least or 0 for each in figures),
        at_most=sum(each.at_most or 0 for each in figures) if is_closed else None,
        approximate=any(each.approximate for each in figures),
    )
    assert first.topic.subject
    everyone = replace(first.topic.subject, nouns=frozenset({"people"}), words="")
    return replace(
        first,
        topic=replace(first.topic, subject=everyone),
        value=figure,
        words=" and ".join(each.words for each in parts),
        fillers=first.fillers + last.fillers,
    )


def _measures(told: Told) -> Iterator[Report]:
    """Figures that describe a noun, and so are no mention's amount."""
    for pattern, key in ((_SAID["magnitude"], "quake"), (_SAID["term"], "sentence")):
        for found in told.sentence.matches(pattern):
            number, unit = (found[1] or found[2], "magnitude") if key == "quake" else found.groups()
            if stem("aftershock") in map(stem, re.findall(r"\w+", told.sentence.own)):
                continue
            subject = Party(nouns=frozenset({unit}), words=unit)
            topic: Topic = replace(told.topic(lexicon().named[key]), subject=subject, unit=unit)
            # Agencies differ by a tenth or two on one earthquake.
            leeway = 0.1 * (key == "quake")
            figure = Figure(at_least=value_of(number) - leeway, at_most=value_of(number) + leeway)
            yield told.report(Aspect.COUNT, topic, figure, f"{unit} {number}", Span(*found.span()))
