"""The English rendering of a glossed document."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from kairos_kg.model.english import in_english
from kairos_kg.model.evidence import Document, EventMention, Evidence, Gloss, Span

WORDS = st.text("абвгд", min_size=1, max_size=6)
GLOSSES = st.none() | st.text("abc", max_size=9)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(WORDS, GLOSSES), min_size=1, max_size=8))
def test_each_mention_moves_to_its_gloss_and_leads_back_to_its_word(words):
    text = " ".join(word for word, _ in words)
    spans = [Span(*found.span()) for found in re.finditer(r"\S+", text)]
    whole = Span(0, len(text))
    evidence = Evidence(
        document=Document(name="a", text=text),
        events=tuple(EventMention(span=span, sentence=whole) for span in spans),
        glosses=tuple(Gloss(s, g) for s, (_, g) in zip(spans, words, strict=True) if g is not None),
    )
    rendering = in_english(evidence)
    english = rendering.evidence.document.text
    for moved, span, (word, gloss) in zip(rendering.evidence.events, spans, words, strict=True):
        assert moved.span.of(english).strip() == (word if gloss is None else gloss)
        assert rendering.written(moved.span) == span
        assert moved.sentence == Span(0, len(english))
    assert " ".join(english.split()) == evidence.english(whole)
