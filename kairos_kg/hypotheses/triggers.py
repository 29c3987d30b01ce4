"""What kind of event each trigger of a sentence stands for, and the events that have no trigger."""

import re
from collections.abc import Iterator

from kairos_kg.hypotheses.lexicon import Concept, Trait, lexicon
from kairos_kg.hypotheses.reading import Sentence, overlap
from kairos_kg.model.evidence import ArgumentMention, EventMention, Span
from kairos_kg.model.parts import Modality, slot_of
from kairos_kg.model.stems import stem

_PREDICATE = re.compile(
    r"(?i)\b(?:was|were|is|are|been|remains?|held|left|(?P<no>not|never|no))"
    r"(?: (?:\w+ly|still|an?|in|into|taken|of))* $"
)
_NOBODY = re.compile(r"(?i)(?:no|none|nobody|neither)\b")
_BLAZE = re.compile(r"(?i)\b(?:the|a) (?:\w+ )?fire$")
_NOUN_PHRASE = re.compile(r"(?:[\w'’-]+ ){0,2}")
_QUOTED_WORDS = 5


def concept_of(sentence: Sentence, mention: EventMention) -> Concept:
    """A phrase such as "gave way" says most. "Held talks" is what its noun is."""
    known, trigger = lexicon(), sentence.words(mention.span)
    cues = [cue for cue in sentence.cues if overlap(cue[0], mention.span)]
    if phrases := [concept for span, concept in cues if " " in sentence.words(span)]:
        return phrases[0]
    if mention.lemma == "fire" and _BLAZE.search(sentence.before(mention.span.end)):
        return known.named["burn"]
    concept = known.concept(mention.lemma or trigger, mention.roleset)
    if concept.key == "seize" and mention.category.startswith("Justice.Arrest"):
        return known.named["arrest"]
    roles = {slot_of(each.name): each.span for each in mention.arguments if not each.inferred}
    is_act = concept.has(Trait.SPEECH) and stem(mention.lemma) in known.lists["acts"]
    if is_act and not _has_content(sentence, roles.get("A1")):
        return Concept(stem(mention.lemma), mention.lemma)
    if concept.traits and not concept.has(Trait.LIGHT):
        return concept
    if _introduces(sentence, mention.span, roles):
        return known.named["say"]
    if " " in trigger and (own := [c for _, c in cues if not c.has(Trait.LIGHT, Trait.SPEECH)]):
        return own[0]
    role = roles.get("A1") or roles.get("A0")
    if role and concept.has(Trait.LIGHT) and concept.key != "cause":
        for span, noun in sentence.cues:
            opens = role.holds(span) and _NOUN_PHRASE.fullmatch(
                sentence.text, role.start, span.start
            )
            is_told = any(overlap(span, each.span) for each in sentence.events if each != mention)
            if opens and noun.has(Trait.ONCE) and not (is_told or noun.has(Trait.LIGHT)):
                return noun
    return concept


def _has_content(sentence: Sentence, said: Span | None) -> bool:
    """ "Counted 40 bodies" gives a source, and "the votes were counted" tells of an event."""
    figures = (each.head for each in sentence.entities if each.quantity)
    return said is not None and (
        any(map(said.holds, figures)) or len(sentence.words(said).split()) > _QUOTED_WORDS
    )


def _introduces(sentence: Sentence, trigger: Span, roles: dict[str, Span]) -> bool:
    """Whatever the verb, "…, his lawyer stressed" only gives a source."""
    said, speaker = roles.get("A1"), roles.get("A0")
    if not (said and speaker and said.end <= speaker.start < trigger.start):
        return False
    return (
        "," in sentence.text[said.end - 2 : speaker.start]
        and len(sentence.words(said).split()) >= _QUOTED_WORDS
    )


def states(sentence: Sentence) -> Iterator[tuple[EventMention, Concept]]:
    """Words that are no trigger and yet tell of an event: "was on board", "is not dead"."""
    for span, concept in sentence.cues:
        told = _PREDICATE.search(before := sentence.before(span.start, 40))
        is_own = not any(overlap(span, each.span) for each in sentence.events)
        if told and is_own and not concept.has(Trait.SPEECH, Trait.LIGHT):
            verb = span.start - len(before) + told.start()
            subject = None if told[0].lower().startswith("no ") else sentence.phrase_before(verb)
            denied = bool(told["no"] or (subject and _NOBODY.match(sentence.words(subject))))
            mention = EventMention(
                span=span,
                sentence=sentence.span,
                lemma=sentence.words(span).lower(),
                modality=(Modality.NEGATED,) * denied,
                arguments=(ArgumentMention(name="ARG1", span=subject),) if subject else (),
            )
            yield mention, concept
