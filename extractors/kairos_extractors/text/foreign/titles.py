"""Names that the tagger loses in the phrase around them: "мэр Харькова Игорь Терехов"."""

from kairos_extractors.text.entity_types import classes_named, entity_class
from kairos_extractors.text.foreign.word import Kind
from kairos_extractors.text.reading import Reading

_FURTHEST_TITLE = 5
_OF = ("of", "of the")


def title_of(reading: Reading, name: range) -> int | None:
    """The noun before a person's name that says who that is, past its own modifiers."""
    words, own = reading.foreign, reading.foreign[name.start]
    first = max(reading.sentence(name.start).start, name.start - _FURTHEST_TITLE)
    if own.named not in {"", "person"} or words[name.start - 1].pos == "ADP":
        return None
    for place in reversed(range(first, name.start)):
        word = words[place]
        if word.pos == "NOUN" and word.kind is not Kind.ABSORBED:
            if _agrees(reading, place, name) and _is_title(reading, place, name):
                return place
            if word.analysis.case != "gen" and words[place - 1].english not in _OF:
                return None
        elif word.english == ",":
            # It may part a title from its name, but not one clause's noun from the next's subject.
            if place + 1 < name.start or not _is_set_off(reading, name):
                return None
        elif not (word.famous or word.pos == "ADJ" or word.english in {"", *_OF}):
            return None
    return None


def _is_set_off(reading: Reading, name: range) -> bool:
    return name.stop < len(reading.words) and reading.words[name.stop] in {",", "."}


def _is_title(reading: Reading, noun: int, name: range) -> bool:
    if reading.foreign[noun].analysis.plural:
        return False
    if listed := classes_named(reading.lemmas[noun]):
        return "person" in listed and "organization" not in listed
    personal = any(reading.foreign[word].named == "person" for word in name)
    return entity_class(reading, noun)[0] == "person" or (personal and noun + 1 == name.start)


def _agrees(reading: Reading, noun: int, name: range) -> bool:
    """ "Адвоката Навального" may be Navalny's lawyer, so a bare surname needs a nominative."""
    title, own = reading.foreign[noun], reading.foreign[name.start]
    if not (case := title.analysis.case):
        return True
    same = not own.analysis.known or bool(title.cases & own.cases)
    return same and (len(name) > 1 or case == "nom")
