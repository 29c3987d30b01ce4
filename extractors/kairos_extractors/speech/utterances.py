"""Groups words into sentences, and gives each its speaker."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from kairos_extractors.speech.heard import Utterance
from kairos_extractors.speech.speakers import speakers, voice
from kairos_extractors.speech.transcription import Said

_STOP = re.compile(r"[.!?…][\"'»”)]*$")
_ABBREVIATION = re.compile(r"^\W*(?:[A-ZА-ЯІЇЄ]\w{0,2}|\w\.\w.*)\.$")
_BREATH, _BREAK = 0.35, 2.0
_LONG, _LONGEST = 40, 80  # words, where Whisper writes no full stops


def utterances(words: Iterable[Said]) -> tuple[Utterance, ...]:
    texts, voices = [], []
    for sentence in _sentences(words):
        if any(sign.isalnum() for said in sentence for sign in said.word.text):
            texts.append((tuple(said.word for said in sentence), sentence[0].language))
            voices.append(voice(np.concatenate([said.samples for said in sentence])))
    return tuple(Utterance(*text, n) for text, n in zip(texts, speakers(voices), strict=True))


def _sentences(words: Iterable[Said]) -> Iterator[list[Said]]:
    sentence: list[Said] = []
    for said in words:
        if sentence and _parted(sentence, said):
            yield sentence
            sentence = []
        sentence.append(said)
    if sentence:
        yield sentence


def _parted(sentence: list[Said], following: Said) -> bool:
    last, word = sentence[-1].word, following.word
    pause = word.start - last.end
    if following.language != sentence[-1].language or pause >= _BREAK or len(sentence) >= _LONGEST:
        return True
    if _STOP.search(last.text) and not word.text[0].islower():
        return pause >= _BREATH or not _ABBREVIATION.match(last.text)
    return len(sentence) >= _LONG and pause >= _BREATH
