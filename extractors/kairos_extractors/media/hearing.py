"""What was heard in a sound track, as lines and as mentions of sounds."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace

from kairos_extractors.media.lines import Line
from kairos_extractors.speech import SoundEvent, Utterance, Word
from kairos_kg.model.evidence import (
    Document,
    EntityMention,
    EventMention,
    Evidence,
    Form,
    Passage,
    Span,
)
from kairos_kg.model.media import Channel, Locator
from kairos_kg.model.names import qnode_iri
from kairos_kg.model.parts import Typing

_NEAR_SECONDS = 2.0
_THINGS = frozenset({"crowd"})
_ARTICLES = {"explosion": "an ", "siren": "a ", "crowd": "a "}


def speech_line(utterance: Utterance) -> Line:
    words, start = [], 0
    for word in utterance.words:
        words.append((Span(start, start + len(word.text)), _seconds(Channel.SPEECH, word)))
        start += len(word.text) + 1
    return Line(
        utterance.text,
        _seconds(Channel.SPEECH, utterance),
        utterance.language,
        tuple(words),
        f"speaker {utterance.speaker}",
        round(utterance.confidence, 3),
    )


def no_surer_than_heard(evidence: Evidence) -> Evidence:
    """Garbled speech can read as a fluent sentence, of which the text extractor would be sure."""
    spoken = [each for each in evidence.passages if each.locator.channel is Channel.SPEECH]
    starts = [each.span.start for each in spoken]

    def capped(event: EventMention) -> EventMention:
        if not event.locator or event.locator.channel is not Channel.SPEECH:
            return event
        heard = spoken[bisect_right(starts, event.span.start) - 1].confidence
        return replace(event, confidence=min(event.confidence, heard))

    return replace(evidence, events=tuple(map(capped, evidence.events)))


def sound_evidence(sound: SoundEvent) -> Evidence:
    """One line of our own words, in which the sound's name is an event, or a thing that made it."""
    text = f"The sound of {_ARTICLES.get(sound.label, '')}{sound.label}."
    line, trigger = Span(0, len(text)), Span(len(text) - 1 - len(sound.label), len(text) - 1)
    locator, confidence = _seconds(Channel.SOUND, sound), round(sound.confidence, 3)
    heard = Evidence(
        document=Document(name="", text=text),
        sentences=(line,),
        passages=(Passage(span=line, locator=locator, confidence=confidence),),
    )
    if sound.label in _THINGS:
        thing = EntityMention(
            span=trigger,
            head=trigger,
            locator=locator,
            form=Form.NOMINAL,
            chain=0,
            typings=(Typing(qnode_iri(sound.qnode), sound.label, confidence=confidence),),
            confidence=confidence,
        )
        return replace(heard, entities=(thing,))
    event = EventMention(
        span=trigger,
        sentence=line,
        locator=locator,
        lemma=sound.label,
        label=sound.qnode,
        confidence=confidence,
        salience=confidence,
    )
    return replace(heard, events=(event,))


def sounds_near(sounds: Iterable[SoundEvent], start: float, end: float) -> dict[str, float]:
    """The greatest confidence of each kind of sound that is heard in a shot, or just beside it."""
    near = (s for s in sounds if s.start < end + _NEAR_SECONDS and start - _NEAR_SECONDS < s.end)
    return {each.label: each.confidence for each in sorted(near, key=lambda s: s.confidence)}


def _seconds(channel: Channel, timed: Word | Utterance | SoundEvent) -> Locator:
    return Locator(channel, round(float(timed.start), 2), round(float(timed.end), 2))
