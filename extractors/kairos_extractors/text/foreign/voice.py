"""Who does what to whom, where Russian and Ukrainian say it by case and English by word order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kairos_extractors.text.entity_types import entity_class
from kairos_extractors.text.foreign.word import FINITE, MODIFIERS, NOMINAL, Kind
from kairos_extractors.text.frames import Phrase
from kairos_extractors.text.language import knowledge_of
from kairos_extractors.text.reading import Reading
from kairos_extractors.text.triggers import Trigger

_NOUN_PHRASE = NOMINAL | MODIFIERS | {"PRON"}
_NO_PASSIVE = frozenset({"be", "become", "come", "go", "have", "happen", "last", "remain"})
_ANIMATE = frozenset({"organization", "person"})
_REFLEXIVE = ("ся", "сь")
_SWAPPED = {"ARG0": "ARG1", "ARG1": "ARG0"}
_LONGEST_OBJECT = 8
_TO = frozenset({"belong", "come", "explain", "go", "respond", "return", "say", "speak", "state"})


def fronted_object(reading: Reading, verb: int) -> range:
    """The words that open a clause and can only be its object: "Мэра задержала полиция"."""
    words, word = reading.foreign, reading.foreign[verb]
    active = (word.kind, word.pos) == (Kind.COMMON, "VERB") and word.analysis.form in FINITE
    if not active or word.analysis.lemma.endswith(_REFLEXIVE) or word.english in _NO_PASSIVE:
        return range(0)
    first, stop = max(reading.sentence(verb).start, verb - _LONGEST_OBJECT), verb
    while stop > first and words[stop - 1].pos in {"ADV", "PART"}:
        stop -= 1
    start = stop
    while start > first and words[start - 1].pos in _NOUN_PHRASE:
        start -= 1
    opens = start == reading.sentence(verb).start or words[start - 1].pos in {"PUNCT", "SCONJ"}
    phrase = range(start, stop)
    common = (words[place] for place in phrase if words[place].kind is not Kind.NAME)
    if not (phrase and opens) or any(word.analysis.case == "nom" for word in common):
        return range(0)
    head = next((place for place in phrase if words[place].pos not in MODIFIERS), start)
    timely = words[head].pos == "NOUN" and entity_class(reading, head)[0] == "time"
    # A name that the analyser only guessed at may well be a nominative.
    sure = "acc" in words[start].cases and "nom" not in words[start].cases
    known = words[start].analysis.known and words[start].pos != "DET"
    # A verb with a counted object after it has no second one, whatever the analyser says.
    after = verb + 1 in reading.sentence(verb) and words[verb + 1].pos == "NUM"
    counted = after and not word.analysis.plural
    return phrase if sure and known and not timely and not counted else range(0)


def is_marked_object(reading: Reading, verb: int, noun: int) -> bool:
    """Whether "a" before a noun marks it as the verb's object: "detuvo a dos hombres"."""
    if not knowledge_of(reading.language).marks_people or reading.pos[verb] != "VERB":
        return False
    animate = reading.pos[noun] in NOMINAL and entity_class(reading, noun)[0] in _ANIMATE
    return reading.relations[noun] == "obj" or (
        animate and reading.foreign[verb].english not in _TO
    )


def with_roles_by_case(reading: Reading, trigger: Trigger, found: Sequence[Phrase]) -> list[Phrase]:
    """The tagger learnt on English that what comes first is the agent."""
    phrases = list(_without_trigger(reading, trigger, found))
    fronted = fronted_object(reading, trigger.head)
    passive = reading.foreign[trigger.head].analysis.form in {"passive", "participle"}
    for phrase in phrases:
        top = reading.top(phrase.words)
        bare = not reading.dependents(top, "case")
        if (phrase.label == "ARG0" and top in fronted) or (
            phrase.label == "ARG1" and passive and bare and reading.cases[top] == "ins"
        ):
            return [replace(each, label=_SWAPPED.get(each.label, each.label)) for each in phrases]
    if any(phrase.label == "ARG1" for phrase in phrases):
        return phrases
    return [
        replace(phrase, label="ARG1")
        if phrase.label == "ARG2"
        and reading.foreign[phrase.words[0]].english in {"to", "to the"}
        and is_marked_object(reading, trigger.head, reading.top(phrase.words))
        else phrase
        for phrase in phrases
    ]


def _without_trigger(
    reading: Reading, trigger: Trigger, phrases: Sequence[Phrase]
) -> Iterator[Phrase]:
    """The "fuego" of "abrieron fuego contra la multitud" is no part of the target."""
    for phrase in phrases:
        words = phrase.words
        while (
            words and words[0] in trigger.words and reading.foreign[words[0]].kind is Kind.ABSORBED
        ):
            words = words[1:]
        if words:
            yield replace(phrase, words=words)
