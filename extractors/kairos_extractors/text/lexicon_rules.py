"""Applies a team's lexicon: finds its triggers, and fills their roles by its patterns."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from kairos_extractors.text.entity_types import entity_class
from kairos_extractors.text.foreign.morphology import possible_lemmas
from kairos_extractors.text.language import fold
from kairos_extractors.text.lexicon import CASES, Entry, Frame, Pattern
from kairos_extractors.text.reading import Reading
from kairos_extractors.text.triggers import Trigger, make_triggers
from kairos_kg.model.evidence import ArgumentMention, EntityMention, EventMention

_PROPBANK = {"subject": "ARG0", "object": "ARG1"}
_PHRASES = ("obl", "nmod", "iobj", "obj")


class Lexicon:
    """The entries of one language."""

    def __init__(self, entries: Iterable[Entry], language: str) -> None:
        self.entries = tuple(entry for entry in entries if entry.language == language)
        self._by_first_word = defaultdict(list)
        for entry in sorted(self.entries, key=lambda entry: -len(entry.words)):
            self._by_first_word[entry.words[0]].append(entry)

    def triggers(self, reading: Reading) -> dict[Trigger, Frame]:
        """Each place where an entry's words stand in a row, in any inflection. Longer ones win."""
        found = {}
        sure = np.ones(len(reading.words), np.float32)
        for sentence in reading.segments.sentences if self.entries else ():
            forms = [_forms(reading, word) for word in sentence]
            free = sentence.start
            for offset, word in enumerate(sentence):
                listed = (
                    e for form in sorted(forms[offset]) for e in self._by_first_word.get(form, ())
                )
                for entry in sorted(listed, key=lambda entry: -len(entry.words)):
                    words = range(word, word + len(entry.words))
                    own = forms[offset : offset + len(words)]
                    if word < free or len(own) < len(words):
                        continue
                    if all(map(set.__contains__, own, entry.words)):
                        (trigger,) = make_triggers(reading, [words], sure)
                        if entry.pos in {"", reading.pos[trigger.head]}:
                            found[trigger], free = entry.frame, words.stop
        return found


def _forms(reading: Reading, word: int) -> set[str]:
    written = fold(reading.words[word])
    if not reading.foreign:
        return {written, reading.lemmas[word]}
    chosen = reading.foreign[word].analysis.lemma
    return {written, chosen, *possible_lemmas(written, reading.language)}


def with_triggers(found: Sequence[Trigger], listed: Collection[Trigger]) -> list[Trigger]:
    """The lexicon's triggers take the place of any of the tagger's that share a word with them."""
    taken = {word for trigger in listed for word in trigger.words}
    others = (trigger for trigger in found if taken.isdisjoint(trigger.words))
    return sorted([*others, *listed], key=lambda trigger: trigger.head)


def framed(
    reading: Reading,
    trigger: Trigger,
    frame: Frame,
    event: EventMention,
    entities: Mapping[int, EntityMention],
) -> EventMention:
    """The mention with the lexicon's type and roles. Arguments that no pattern takes are kept."""
    near = [word for word in reading.sentence(trigger.head) if word in entities]
    heads = {entities[word].span: word for word in near}
    stated = [(a.name, heads[a.filler]) for a in event.arguments if a.filler in heads]
    roles: dict[int, str] = {}

    def fill(role: str, pattern: Pattern, words: Iterable[int]) -> None:
        fitting = [
            word
            for word in words
            if word in entities
            and word not in roles
            and word not in trigger.words
            and (not pattern.classes or entity_class(reading, word)[0] in pattern.classes)
        ]
        if role not in roles.values():
            roles.update(dict.fromkeys(fitting, role))

    for role, pattern in frame.roles:
        labelled = (word for name, word in stated if name == pattern.relation)
        fill(
            role,
            pattern,
            [*labelled, *_with_conjuncts(reading, _placed(reading, trigger, pattern))],
        )
    # The parse shows no subject in "tried to shell the town", but the tagger's roles do.
    for role, pattern in frame.roles:
        label = _PROPBANK.get(pattern.relation)
        fill(role, pattern, (word for name, word in stated if name == label))
    own = [
        ArgumentMention(name=role, span=entities[word].span, filler=entities[word].span)
        for word, role in sorted(roles.items())
    ]
    taken = {argument.filler for argument in own}
    replaced = {
        _PROPBANK.get(p.relation, p.relation) for r, p in frame.roles if r in roles.values()
    }
    rest = (a for a in event.arguments if a.filler not in taken and a.name not in replaced)
    return replace(event, label=frame.label, salience=1.0, arguments=(*own, *rest))


def _with_conjuncts(reading: Reading, words: Iterable[int]) -> Iterator[int]:
    for word in words:
        yield from (word, *reading.dependents(word, "conj"))


def _placed(reading: Reading, trigger: Trigger, pattern: Pattern) -> list[int]:
    """The words that stand where a pattern says. A passive is read as its active would be."""

    def below(*relations: str) -> list[int]:
        return [child for word in trigger.words for child in reading.dependents(word, *relations)]

    def behind(preposition: str) -> list[int]:
        return [word for word in below(*_PHRASES) if preposition in _prepositions(reading, word)]

    def in_case(case: str) -> list[int]:
        # Only a genitive hangs on a noun, but the parse of an unknown verb may say otherwise.
        nouns = below("obj") if case != "gen" else ()
        strays = (word for noun in nouns for word in reading.dependents(noun, *_PHRASES))
        bare = (w for w in (*below(*_PHRASES), *strays) if not _prepositions(reading, w))
        return [word for word in bare if reading.cases[word] == case]

    if pattern.preposition:
        return behind(pattern.preposition)
    nominal = reading.pos[trigger.head] in {"NOUN", "PROPN"}
    passive = nominal or _is_passive(reading, trigger.head)
    possessors = [*below("nmod:poss"), *behind("of"), *in_case("gen")]
    places = {
        "subject": [*behind("by"), *in_case("ins")] if passive else below("nsubj"),
        "object": possessors if nominal else below("nsubj", "obj") if passive else below("obj"),
        "possessor": possessors,
        **{name: in_case(case) for name, case in CASES.items()},
    }
    return places.get(pattern.relation, [])


def _prepositions(reading: Reading, word: int) -> set[str]:
    """Each as it is written, and in English."""
    found = set()
    for case in reading.dependents(word, "case"):
        whole = (
            reading.phrase(case) if reading.foreign else (case, *reading.dependents(case, "fixed"))
        )
        found |= {" ".join(fold(reading.words[each]) for each in whole), reading.lemmas[case]}
        found.add(reading.english[case].removesuffix(" the"))
    return found


def _is_passive(reading: Reading, verb: int) -> bool:
    helpers = {reading.lemmas[word] for word in reading.dependents(verb, "aux")}
    if not reading.foreign:
        return bool(helpers & {"be", "get"}) and not reading.words[verb].endswith("ing")
    form = reading.foreign[verb].analysis.form
    return form == "passive" or (form == "participle" and helpers != {"have"})
