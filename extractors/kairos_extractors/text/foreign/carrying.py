"""Makes a reading of another language one that the rules written for English can use."""

from collections.abc import Set
from dataclasses import replace

from kairos_extractors.text.foreign.lookup import Lookup, is_shouted
from kairos_extractors.text.foreign.repairs import repair
from kairos_extractors.text.foreign.scope import find_cues
from kairos_extractors.text.foreign.senses import Senses
from kairos_extractors.text.foreign.word import VERBAL, Kind, Word
from kairos_extractors.text.language import knowledge_of
from kairos_extractors.text.reading import Reading, read
from kairos_extractors.text.segmentation import Segments
from kairos_extractors.text.triggers import LIGHT_VERBS
from kairos_kg.encoders.tagger import Tagger

# The tagger has only seen English quotation marks.
_FAMILIAR = str.maketrans("«»„ʼ`", '"""\'\'')
_NO_PREDICATES = frozenset({"back", "down", "off", "on", "out", "over", "part", "place", "up"})


def read_foreign(tagger: Tagger, segments: Segments, language: str, senses: Senses) -> Reading:
    """Its lemmas are English, and the dictionary has corrected its parts of speech."""
    reading = replace(read(tagger, _familiar(segments)), segments=segments, language=language)
    words = Lookup(reading, knowledge_of(language), senses).words
    reading = replace(
        reading,
        foreign=words,
        lemmas=[_lemma(word, tagger.spec.senses.keys()) for word in words],
        pos=[word.pos for word in words],
        cues=find_cues(words, segments.sentences),
    )
    repair(reading)
    return reading


def _familiar(segments: Segments) -> Segments:
    words: list[str] = []
    for sentence in segments.sentences:
        own = [word.translate(_FAMILIAR) for word in segments.words[sentence.start : sentence.stop]]
        words += [own[0].capitalize(), *map(str.lower, own[1:])] if is_shouted(own) else own
    return replace(segments, words=tuple(words))


def _lemma(word: Word, predicates: Set[str]) -> str:
    """Of several English words, the one that the others depend on: "carry" of "carry out"."""
    parts = word.english.lower().split() or [""]
    if len(parts) > 2 and parts[-1] in {"to", "on"}:  # "set fire to"
        parts.pop()
    if word.kind is Kind.SMALL:
        return parts[0] if word.pos == "ADP" else " ".join(parts)
    if word.pos not in VERBAL:
        return parts[parts.index("of") - 1] if "of" in parts[1:] else parts[-1]
    light = (
        parts[0] in LIGHT_VERBS | {"catch", "go", "open", "set"} and parts[-1] not in _NO_PREDICATES
    )
    return parts[-1] if light and parts[-1] in predicates else parts[0]
