"""Finds who says what in one document: reporting verbs, "according to", and quotations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kairos_kg.claims.text import Text
from kairos_kg.claims.words import ACTS, PHRASES, WITH_CARE, Act, verb_meant
from kairos_kg.model.evidence import ArgumentMention, EntityMention, EventMention, Form, Span
from kairos_kg.model.parts import Modality

_PASSIVE = re.compile(r"(?i)\b(is|was|were|are|been|be|being|se) (\w+ )?$")
_PASSIVE_ONLY = re.compile(r"(?i)\b(was|were|been) $")
_UNSAID = re.compile(r"(?i)\b(declin|refus)\w+ to $|\b(unable|yet) to $")
_GOVERNED = re.compile(r"\b(of|for|by|with|to|from|and|de|del) (\w+ )?$|\b[a-z]+ing $")
_ASIDE = re.compile(r"\s*(,|\(|[—–]|$)")
_LEAST_WORDS = 2
_LEAST_QUOTED_WORDS = 4
_BREAK = 6  # the most characters between two paragraphs
_NEAR = 60  # characters within which a quotation with no verb goes on with the last speaker


@dataclass(frozen=True, kw_only=True)
class Attribution:
    """`cue` is the reporting word, and `parts` are what is reported, in text order.

    `phrase` names the source, and `source` is its mention. A `subject` is what the parts are about,
    where they lack one: "accused THEM of looting". With `silent`, the source takes no side.
    """

    cue: Span
    act: Act = Act.ASSERTS
    event: EventMention | None = None
    phrase: Span | None = None
    source: EntityMention | None = None
    parts: tuple[Span, ...]
    subject: Span | None = None
    silent: bool = False


def find_attributions(text: Text) -> list[Attribution]:
    """In the order of their cues."""
    found = [*filter(None, (_by_verb(text, each) for each in text.events)), *_by_phrase(text)]
    found.sort(key=lambda each: each.cue)
    for place, each in enumerate(found[1:], 1):
        last = found[place - 1]
        if not each.phrase and not _PASSIVE.search(_before(text, each.cue)):
            # "…, adding that", and languages that leave the subject out.
            found[place] = replace(each, phrase=last.phrase, source=last.source)
    return _with_quotations(text, found)


def _before(text: Text, cue: Span) -> str:
    return text.text[max(cue.start - 30, 0) : cue.start]


def _is_passive(text: Text, cue: Span) -> bool:
    return bool(_PASSIVE_ONLY.search(_before(text, cue))) and not cue.of(text.text).endswith("ing")


def _by_verb(text: Text, event: EventMention) -> Attribution | None:
    meant = verb_meant(event.span.of(text.text)) if text.evidence.glosses else None
    lemma = meant or event.lemma.split(" ")[0].split("_")[0]
    if not (act := ACTS.get(lemma)) or event.sentence.of(text.text).endswith("?"):
        return None
    silent = Modality.NEGATED in event.modality or bool(_UNSAID.search(_before(text, event.span)))
    if Modality.IRREALIS in event.modality and not silent:
        return None
    stated = {a.name: a for a in reversed(event.arguments) if not a.inferred}
    agent, subject = stated.get("ARG0"), None
    if agent and agent.span < event.span and _is_passive(text, event.span):
        return None  # "they were denied visas"
    phrase = agent.span if agent else None
    if act is Act.ACCUSES:
        if not ("ARG1" in stated and "ARG2" in stated):
            return None
        subject, deed = sorted((stated["ARG1"].span, stated["ARG2"].span))
        parts = [deed]
    elif act is Act.JUDGES:
        parts = sorted(stated[name].span for name in ("ARG1", "ARG2") if name in stated)
        is_naming = lemma in ("call", "describe")
        if not agent or not parts or (is_naming and not text.quotations_at(parts[-1])):
            return None
        parts = [Span(event.span.start, max(parts[-1].end, event.span.end))]
        subject = phrase
    else:
        parts = _reported(text, event, phrase)
        if not parts or not _is_statement(text, parts, lemma in WITH_CARE, event.span, act):
            return None
    if PHRASES["negation"].match(parts[0].of(text.text)):
        silent = False  # "no injuries were reported"
    if not agent and not _stands_alone(text, event, parts[0]):
        return None
    if act is Act.DENIES and "ARG2" in stated:
        return None  # "denied them visas"
    return Attribution(
        cue=event.span,
        act=act,
        event=event,
        phrase=phrase,
        source=_source(text, agent) if agent else None,
        parts=_joined(parts),
        subject=subject,
        silent=silent
        or bool(
            PHRASES["question"].match(parts[0].of(text.text)) and not text.quotations_at(parts[0])
        ),
    )


def _stands_alone(text: Text, event: EventMention, first: Span) -> bool:
    """With no source: "it was reported that", and not "the report of a fire" or "was told to"."""
    if any(each.head == event.span for each in text.entities_in(event.sentence)):
        return False
    if not _PASSIVE.search(_before(text, event.span)):
        return True
    return bool(PHRASES["opening"].match(first.of(text.text))) or event.lemma in (
        "report",
        "say",
        "believe",
        "confirm",
    )


def _reported(text: Text, event: EventMention, phrase: Span | None) -> list[Span]:
    """A trailing "…, police said" covers all that went before, whatever the tagger took."""
    role = "ARG2" if event.lemma in ("inform", "assure", "promise") else "ARG1"
    names = (role, f"C-{role}")
    parts = sorted(a.span for a in event.arguments if a.name in names and not a.inferred)
    sentence, tag = (
        event.sentence,
        min(event.span.start, phrase.start if phrase else len(text.text)),
    )
    lead = text.text[sentence.start : tag].rstrip()
    is_trailing = lead.endswith((*',"”»—–', ",'", ",’")) and (
        parts[0].start < tag if parts else event.lemma not in WITH_CARE or lead[-1] != ","
    )
    if is_trailing and not text.quotations_at(event.span):
        return [Span(sentence.start, tag), *(each for each in parts if each.start > tag)]
    if not parts and (colon := text.text.find(":", event.span.end, sentence.end)) > 0:
        quoted = text.quotations_at(Span(colon, sentence.end + _BREAK))
        return [quoted[0] if quoted else Span(colon + 1, sentence.end)]
    return parts


def _is_statement(text: Text, parts: list[Span], with_care: bool, cue: Span, act: Act) -> bool:
    """Not so in "told a story" or "claimed twelve lives"."""
    words = " ".join(each.of(text.text) for each in parts)
    if len(words.split()) < _LEAST_WORDS and act is not Act.DENIES:
        return False
    quoted = any(not q.holds(cue) for each in parts for q in text.quotations_at(each))
    if quoted or PHRASES["opening"].match(words) or PHRASES["hearsay"].match(words):
        return True
    events = [event for each in parts for event in text.events_in(each)]
    whole = text.entity_at.get(parts[0])
    if words.startswith("to ") and act is Act.ASSERTS and "told" in cue.of(text.text).lower():
        return False  # an order
    if with_care:
        subjects = (a for e in events for a in e.arguments if a.span.start == parts[0].start)
        return not whole and any(not each.inferred for each in subjects)
    return bool(events) or not whole


def _source(text: Text, agent: ArgumentMention) -> EntityMention | None:
    """In "head of the council Ann Lee" it is the name, and in "Ann Lee of the council" too."""
    for each in text.entities_in(agent.span):
        is_person = each.form is Form.NAME and any(t.name == "person" for t in each.typings)
        is_governed = _GOVERNED.search(text.text[agent.span.start : each.span.start])
        if is_person and each.span.end == agent.span.end and not is_governed:
            return each
    return text.entity_at.get(agent.filler) or _main_mention(text, agent.span)


def _main_mention(text: Text, phrase: Span) -> EntityMention | None:
    inside = text.entities_in(phrase)
    return min(inside, key=lambda each: (each.span.start, -each.span.end), default=None)


def _by_phrase(text: Text) -> Iterator[Attribution]:
    for found in PHRASES["according"].finditer(text.text):
        cue = Span(*found.span())
        for sentence in text.sentences_at(cue)[:1]:
            source = _main_mention(text, Span(cue.end, sentence.end))
            lead = text.text[sentence.start : cue.start]
            if not source or len(text.text[cue.end : source.span.start].split()) > 1:
                continue
            # "All went according to plan" has no comma, and names nobody.
            if lead.strip() and not _ASIDE.match(lead.rstrip('"”» ')[-1:]) and not _speaks(source):
                continue
            end = source.span.end
            for other in text.entities_in(Span(end, sentence.end)):
                if other.chain == source.chain and text.text[end : other.span.start].strip() in ",":
                    end = max(end, other.span.end)
            before, after = Span(sentence.start, cue.start), Span(end, sentence.end)
            parts = [before] if len(lead.split()) > 3 else [before, after]
            parts = [each for each in parts if text.trimmed(*each).of(text.text)]
            if parts:
                phrase = Span(source.span.start, end)
                yield Attribution(cue=cue, phrase=phrase, source=source, parts=tuple(parts))


def _speaks(mention: EntityMention) -> bool:
    kinds = {typing.name for typing in mention.typings}
    return mention.form is Form.NAME or bool(kinds & {"person", "organization"})


def _with_quotations(text: Text, found: list[Attribution]) -> list[Attribution]:
    """A quotation belongs whole to its speaker, and one with no verb to whoever spoke last."""
    taken: dict[Span, int] = {}
    outer = [n for n, each in enumerate(found) if not text.quotations_at(each.cue)]
    for place in outer:
        for part in found[place].parts:
            for quotation in text.quotations_at(part):
                taken.setdefault(quotation, place)
    ends = {
        n: text.sentences_at(found[n].cue)[-1].end for n in outer if text.sentences_at(found[n].cue)
    }
    waiting, speaker, reach = iter(ends.items()), None, 0
    coming = next(waiting, None)
    for quotation in text.quotations:
        while coming and found[coming[0]].cue.start < quotation.start:
            (speaker, reach), coming = coming, next(waiting, None)
        is_near = quotation.start - reach < _NEAR and not re.search(
            r"\w", text.text[reach : quotation.start]
        )
        if (
            quotation not in taken
            and speaker is not None
            and is_near
            and _is_speech(text, quotation)
        ):
            taken[quotation] = speaker
        if taken.get(quotation) == speaker:
            reach = max(reach, quotation.end)
    for quotation, place in taken.items():
        found[place] = replace(found[place], parts=_joined([*found[place].parts, quotation]))
    return found


def _is_speech(text: Text, quotation: Span) -> bool:
    """It is whole sentences, or follows ", he said,". A title or a scare quote is neither."""
    lead = text.text[max(quotation.start - 4, 0) : quotation.start].rstrip(" \xa0")
    long = len(quotation.of(text.text).split()) >= _LEAST_QUOTED_WORDS
    return long and lead.endswith((*'.,:!?\n"”»',))


def _joined(spans: list[Span]) -> tuple[Span, ...]:
    joined: list[Span] = []
    for span in sorted(spans):
        if joined and span.start < joined[-1].end:
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, span.end))
        else:
            joined.append(span)
    return tuple(joined)
