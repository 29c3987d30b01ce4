"""Corrects the tagger's parse and entity classes where the dictionary knows better."""

from collections.abc import Iterator
from itertools import takewhile

from kairos_extractors.text.entity_types import classes_named
from kairos_extractors.text.foreign.titles import title_of
from kairos_extractors.text.foreign.word import FINITE, VERBAL, Kind, Word
from kairos_extractors.text.reading import Reading
from kairos_kg.encoders.tagger_input import SENTENCE_WORDS, Floats

_NEVER_MENTIONS = frozenset({"ADP", "AUX", "CCONJ", "DET", "PART", "PUNCT", "SCONJ"})
_POSSESSIVES = frozenset({"her", "his", "my", "our", "their", "whose", "your"})
_NAME_PARTICLES = ((), ("de",), ("del",), ("de", "la"), ("de", "los"), ("de", "las"))
# The tagger calls a noun that it has never met almost anything, so what a word means outweighs it.
_TRUST_IN_WORDS = 20


def repair(reading: Reading) -> None:
    """Changes the reading's lists and scores in place, before anything else has read them."""
    for place, word in enumerate(reading.foreign):
        if word.kind is not Kind.ABSORBED and len(word.phrase) > 1:
            _join(reading, place, word.phrase)
    for sentence in reading.segments.sentences:
        for name in _full_names(reading, sentence):
            _join(reading, name.start, name)
    for place, word in enumerate(reading.foreign):
        if _is_no_mention(word):
            _clear(reading, place)
        elif word.pos in {"NOUN", "PROPN"}:
            known = {word.named} if word.named else classes_named(reading.lemmas[place])
            _favour(reading, place, known if word.named or word.pos == "NOUN" else set())
    for place, word in enumerate(reading.foreign):
        within = (
            reading.relations[place] == "flat" and reading.pos[reading.parents[place]] == "PROPN"
        )
        if (word.kind, word.pos) == (Kind.NAME, "PROPN") and not within:
            _keep_name(reading, place)


def _keep_name(reading: Reading, place: int) -> None:
    """A name after a title is a mention of its own, and so is a known one in any phrase."""
    word, parent = reading.foreign[place], reading.parents[place]
    rest = range(place + 1, reading.sentence(place).stop)
    parts = takewhile(lambda w: (reading.parents[w], reading.relations[w]) == (place, "flat"), rest)
    name = range(word.phrase.start, max(parts, default=place) + 1)
    if (title := title_of(reading, name)) is not None:
        if reading.parents[title] in name:
            reading.parents[title] = title if parent == place else parent
            reading.relations[title] = reading.relations[place]
        reading.parents[place], reading.relations[place] = title, "appos"
        if title not in (extent := reading.extents[title]) or extent == name:
            reading.extents[title] = range(title, name.stop)
        reading.extents[place] = name
        for each in (title, place):
            _make_mention(reading, each, "person")
    elif word.famous and _chance_of_none(reading, "entity")[place] > 0.5:
        reading.extents[place] = name
        _make_mention(reading, place, word.named)
    if word.famous and reading.relations[place] in {"appos", "flat"}:
        is_person = "person" in classes_named(reading.lemmas[parent])
        reading.relations[place] = "nmod" if is_person else reading.relations[place]


def _make_mention(reading: Reading, place: int, kind: str) -> None:
    row = reading.outputs["entity"][place]
    row[:] = 0
    row[reading.tagger.spec.words.labels["entity"].index(kind)] = 1


def _is_no_mention(word: Word) -> bool:
    if word.pos in VERBAL:
        return word.analysis.form in {*FINITE, "infinitive", "passive"}
    return not word.english or (word.pos in _NEVER_MENTIONS and word.english not in _POSSESSIVES)


def _full_names(reading: Reading, sentence: range) -> Iterator[range]:
    """Names side by side, in one case, are one name: "Джо Байденом", "Juan de la Cruz"."""
    places = [
        place
        for place in sentence
        if (word := reading.foreign[place]).kind is Kind.NAME
        and word.pos == "PROPN"
        and len(word.phrase) == 1
        and not word.famous
    ]
    runs: list[list[int]] = []
    for place in places:
        if runs and _continues(reading, runs[-1][-1], place):
            runs[-1].append(place)
        else:
            runs.append([place])
    return (range(run[0], run[-1] + 1) for run in runs if len(run) > 1)


def _continues(reading: Reading, earlier: int, later: int) -> bool:
    one, other = reading.foreign[earlier], reading.foreign[later]
    between = reading.words[earlier + 1 : min(later, earlier + 4)]
    declined = one.analysis.known and other.analysis.known and one.cases - {""}
    agree = not declined or bool(one.cases & other.cases)
    return between in _NAME_PARTICLES and agree and len({one.named, other.named} - {""}) < 2


def _join(reading: Reading, carrier: int, phrase: range) -> None:
    """Hang the words of a phrase on the one that carries its meaning."""
    word, top = reading.foreign[carrier], reading.top(phrase)
    above = reading.parents[top]
    reading.relations[carrier] = reading.relations[top]
    sentence = reading.sentence(carrier)
    # A parent is in the same window, and a window holds at most one part of an overlong sentence.
    near = range(max(sentence.start, carrier - SENTENCE_WORDS), carrier + SENTENCE_WORDS)
    for place in near[: sentence.stop - near.start]:
        if place in phrase or reading.parents[place] in phrase:
            reading.parents[place] = carrier
    reading.parents[carrier] = carrier if above in phrase else above
    if word.kind is not Kind.SMALL:
        for task in ("kairos_event",) if word.pos in VERBAL else ("kairos_event", "entity"):
            likeliest = phrase[int(_chance_of_none(reading, task)[phrase].argmin())]
            reading.outputs[task][carrier] = reading.outputs[task][likeliest]
        extent = reading.extents[top]
        start, stop = min(extent.start, phrase.start), max(extent.stop, phrase.stop)
        reading.extents[carrier] = range(start, stop)
    for place in (place for place in phrase if place != carrier):
        reading.relations[place] = "flat" if word.kind is Kind.NAME else "fixed"
        _clear(reading, place)


def _chance_of_none(reading: Reading, task: str) -> Floats:
    return reading.outputs[task][:, reading.tagger.spec.words.labels[task].index("no")]


def _clear(reading: Reading, place: int) -> None:
    reading.outputs["entity"][place] = 0
    _chance_of_none(reading, "entity")[place] = 1


def _favour(reading: Reading, place: int, classes: set[str]) -> None:
    """Make these classes likelier, and leave the chance that the word heads a mention as it is."""
    labels, row = reading.tagger.spec.words.labels["entity"], reading.outputs["entity"][place]
    columns = [column for column, label in enumerate(labels) if label != "no"]
    total = row[columns].sum()
    if classes and total:
        for column in (labels.index(label) for label in classes):
            row[column] = (row[column] + total / _TRUST_IN_WORDS / len(classes)) * _TRUST_IN_WORDS
        row[columns] *= total / row[columns].sum()
