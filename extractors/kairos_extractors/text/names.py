"""Names as evidence for coreference: what a mention is called, and whom it cannot be."""

from collections import defaultdict
from collections.abc import Sequence

from kairos_extractors.text.entity_types import entity_class
from kairos_extractors.text.reading import Reading
from kairos_kg.model.spelling import plain

Name = tuple[str, ...]


def head_words(reading: Reading, head: int) -> range:
    """The head of a name is the whole name: "Fatah al-Islam", "Ministry of Health"."""
    extent = reading.extents[head]
    if reading.pos[head] != "PROPN":
        return range(head, head + 1)
    parts = [head]
    for part in parts:
        parts += [
            word
            for word in reading.children[part]
            if word in extent and word not in parts and _continues_name(reading, word)
        ]
    first, last = min(parts), max(parts)
    if not reading.foreign and entity_class(reading, head)[0] == "place":  # "San Antonio"
        while first - 1 in extent and reading.pos[first - 1] == "PROPN":
            first -= 1
        while last + 1 in extent and reading.pos[last + 1] == "PROPN":
            last += 1
    while (
        last + 2 in extent and reading.words[last + 1] == "-" and reading.pos[last + 2] == "PROPN"
    ):
        last += 2
    return range(first, last + 1)


def _continues_name(reading: Reading, word: int) -> bool:
    relation = reading.relations[word]
    joined_by_of = relation == "nmod" and reading.lemmas[word - 1] == "of"
    named = reading.pos[word] == "PROPN" or reading.words[word][0].isupper()
    return relation == "flat" or (named and (joined_by_of or relation in {"compound", "amod"}))


class Names:
    """Keeps the tagger from joining two places, or two people, whose names differ.

    It never learnt the inflections of other languages, so there an equal name outranks its guess.
    """

    def __init__(self, reading: Reading, heads: Sequence[int]) -> None:
        self._reading = reading
        self._names = [_name(reading, head) for head in heads]
        self._kinds = [entity_class(reading, head)[0] for head in heads]
        self._holders: dict[Name, int] = {}
        self._of_chain: dict[int, dict[Name, str]] = defaultdict(dict)

    def antecedent(self, mention: int, guess: int | None, chains: Sequence[int]) -> int | None:
        """Ask for each mention in turn. `chains` are those of the mentions before it."""
        if mention and self._names[mention - 1]:
            self._of_chain[chains[mention - 1]][self._names[mention - 1]] = self._kinds[mention - 1]
        if not (name := self._names[mention]):
            return guess
        reading, kind = self._reading, self._kinds[mention]
        bearer = self._holders.get(name)
        surnames = name[1:] if reading.foreign else ()
        self._holders |= dict.fromkeys([name, *((word,) for word in surnames)], mention)
        if reading.foreign and bearer is not None:
            return bearer
        if guess is None:
            return None
        borne = self._of_chain[chains[guess]]
        # A company or a law goes by many names, which in English the tagger has learnt.
        if not borne or not (reading.foreign or {"person", "place"} & {kind, *borne.values()}):
            return guess
        fits = any(_may_be_one(name, other, kind == "person") for other in borne)
        return guess if fits else bearer


def _name(reading: Reading, head: int) -> Name:
    """In another language, a title bears the name that follows it."""
    if reading.pos[head] != "PROPN":
        titled = reading.foreign and entity_class(reading, head)[0] == "person"
        apposed = reading.dependents(head, "appos") if titled else ()
        return next((_name(reading, w) for w in apposed if reading.pos[w] == "PROPN"), ())
    if reading.foreign:
        words = sorted({head, *reading.dependents(head, "flat")})
        return tuple(" ".join(reading.foreign[word].english for word in words).split())
    return tuple(w for word in head_words(reading, head) if (w := reading.words[word])[0].isupper())


def _may_be_one(one: Name, other: Name, is_person: bool) -> bool:
    """People go by titles and nicknames, so one word in common will do for them.

    >>> _may_be_one(("U.S.",), ("United", "States"), False)
    True
    >>> _may_be_one(("North", "Korea"), ("South", "Korea"), False)
    False
    """
    for short, long in ((one, other), (other, one)):
        initials = "".join(word[0] for word in long)
        if len(short) == 1 and len(long) > 1 and short[0].replace(".", "").startswith(initials):
            return True
    ours, theirs = (set(map(plain, name)) for name in (one, other))
    return bool(ours & theirs) if is_person else ours <= theirs or theirs <= ours
