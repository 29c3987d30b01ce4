import re
from dataclasses import replace
from itertools import pairwise

from kairos_extractors.media.composing import compose
from kairos_extractors.media.hearing import sound_evidence, sounds_near
from kairos_extractors.media.lines import Line, subtitle_lines
from kairos_extractors.media.seeing import View, lasting_print
from kairos_extractors.speech import SoundEvent
from kairos_extractors.text.segmentation import segment
from kairos_kg.formats.media.subtitles import Cue
from kairos_kg.model.evidence import (
    Document,
    EntityMention,
    EventMention,
    Evidence,
    Form,
    Link,
    LinkKind,
    Span,
)
from kairos_kg.model.mapping import from_rdf, to_rdf
from kairos_kg.model.media import Box, Channel, Locator

BLANK = Document(name="a.mp4", text="", media_type="video/mp4")
BANG, CROWD = (
    SoundEvent("explosion", "Q179057", 4, 5, 0.9),
    SoundEvent("crowd", "Q13430821", 9, 12, 0.6),
)


def read(document):
    """Capitals are an entity, and a word in -ed or -ó is an event that comes before the next."""
    if document.language == "fr":
        return None
    segments = segment(document.text)
    sentences = [Span(*segments.span(each)) for each in segments.sentences]
    things, triggers = (
        [Span(*found.span()) for found in re.finditer(pattern, document.text)]
        for pattern in (r"[A-Z]{2,}(?:\s[A-Z]{2,})*", r"\w+(?:ed|ó)\b")
    )
    return Evidence(
        document=document,
        sentences=tuple(sentences),
        entities=tuple(EntityMention(span=s, head=s, form=Form.NAME, chain=0) for s in things),
        events=tuple(
            EventMention(span=s, sentence=next(each for each in sentences if each.holds(s)))
            for s in triggers
        ),
        links=tuple(Link(LinkKind.BEFORE, a, b) for a, b in pairwise(triggers)),
    )


def printed(text, start=0.0):
    words = tuple(
        (Span(*w.span()), Locator(Channel.PRINT, box=Box(10 * w.start(), 50, 10 * len(w[0]), 9)))
        for w in re.finditer(r"\S+", text)
    )
    return Line(text, Locator(Channel.PRINT, start, 9, Box(0, 50, 300, 9)), "en", words)


def test_each_language_is_read_by_itself_and_every_mention_keeps_its_words_and_place():
    lines = [
        Line("POLICE arrived and searched", Locator(Channel.SPEECH, 0, 2), "en"),
        Line("La presa se rompió en PERU", Locator(Channel.SPEECH, 2, 4), "es"),
        Line("Un homme blessed", Locator(Channel.SPEECH, 4, 5), "fr"),
        printed("the RED CROSS helped"),
    ]
    found = compose(BLANK, lines, map(sound_evidence, (BANG, CROWD)), read)
    text = found.document.text
    assert [each.span.of(text) for each in found.passages] == text.splitlines()
    assert {e.span.of(text): e.locator.start for e in found.events} == {
        "arrived": 0, "searched": 0, "rompió": 2, "helped": 0, "explosion": 4,
    }  # fmt: skip
    things = {each.span.of(text): each for each in found.entities}
    assert things["RED CROSS"].locator == Locator(Channel.PRINT, 0, 9, Box(40, 50, 90, 9))
    assert len({things[name].chain for name in ("POLICE", "PERU", "crowd")}) == 3
    assert [(link.source.of(text), link.target.of(text)) for link in found.links] == [
        ("arrived", "searched")
    ]
    assert from_rdf(Evidence, "urn:x", to_rdf(found, "urn:x")) == found


def test_sentence_runs_on_through_subtitles_but_not_over_a_pause():
    cues = [Cue(1, 2, "They called the RED"), Cue(2, 3, "CROSS at once"), Cue(9, 10, "it helped")]
    found = compose(BLANK, list(subtitle_lines(cues)), (), read)
    assert [span.of(found.document.text) for span in found.sentences] == [
        "They called the RED\nCROSS at once",
        "it helped",
    ]
    assert found.entities[0].locator == Locator(Channel.SUBTITLE, 1, 3)


def test_file_in_which_nothing_was_found_is_an_empty_document():
    assert compose(BLANK, [], (), read) == Evidence(document=replace(BLANK, language="en"))


def test_caption_is_one_line_while_it_stays_but_a_new_figure_is_another():
    shown = {
        0: "12 dead as the dam bursts",
        3: "12 dead as the dam burats",
        6: "13 dead as the dam bursts",
    }
    views = [View((printed(t, at),), Evidence(document=BLANK), at, 9) for at, t in shown.items()]
    lines = [(line.text, line.locator.start, line.locator.end) for line in lasting_print(views)]
    assert lines == [(shown[0], 0, 6), (shown[6], 6, 9)]


def test_only_sounds_in_or_beside_a_shot_go_with_it():
    assert sounds_near([BANG, CROWD], 0, 3) == {"explosion": 0.9}
