"""Reads `rules/conflicts/words.ttl`, and finds its entries in a text."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property, lru_cache
from typing import Generic, TypeVar

import pyoxigraph

from kairos_kg.model.evidence import Span
from kairos_kg.model.fingerprints import package_folder
from kairos_kg.model.stems import stem

T = TypeVar("T")
_TOKEN = re.compile(r"\w+")
_ROLESET = re.compile(r"\w+\.\d+")
# "Lost their lives" is the entry "lost live".
_SKIPPED = frozenset({"the", "a", "an", "their", "his", "her", "its"})
_LONGEST_ENTRY = 3
_REMEMBERED = 4096


class Trait(StrEnum):
    """`words.ttl` says what each means."""

    COUNTED = "counted"
    PEOPLE = "people"
    GROWS = "grows"
    DRIFTS = "drifts"
    ONCE = "once"
    DEED = "deed"
    HARM = "harm"
    STATE = "state"
    INTRANSITIVE = "intransitive"
    SPEECH = "speech"
    LIGHT = "light"
    GENERAL = "general"
    VAGUE = "vague"


@dataclass(frozen=True)
class Concept:
    """A kind of event. A word that the lexicon lacks is a concept of its own, with no traits."""

    key: str
    label: str
    families: frozenset[str] = frozenset()
    traits: frozenset[Trait] = frozenset()
    tally: str = ""

    def has(self, *traits: Trait) -> bool:
        return not self.traits.isdisjoint(traits)

    def is_kin(self, other: "Concept") -> bool:
        """Whether the two can be one occurrence. Deaths and injuries are only both casualties."""
        shared = self.families & other.families
        if shared == {"casualty"}:
            return Trait.GENERAL in self.traits | other.traits or self.key == other.key
        return self.key == other.key or bool(shared)


@dataclass(frozen=True)
class Group:
    """A kind of culprit, with the narrower ones that it may stand for."""

    members: frozenset[str]
    hostile: bool
    state: bool


def singular(word: str) -> str:
    """For nouns, whose stems would make "armed" of "army"."""
    return re.sub(r"(?<=..)(?:ies|y|e|es|(?<!s)s)$", "", word.lower())


def keys_of(text: str, key: Callable[[str], str] = stem) -> list[str]:
    """The stems by which entries are looked up."""
    return [key(word) for word in _TOKEN.findall(text) if word.lower() not in _SKIPPED]


@lru_cache(_REMEMBERED)
def content_of(text: str) -> frozenset[str]:
    """The stems that tell one clause from another."""
    return frozenset(each for each in keys_of(text) if each[2:]) - lexicon().lists["plainWords"]


@dataclass(frozen=True, eq=False)
class Phrases(Generic[T]):
    """`key` gives the one form by which a word is looked up."""

    entries: Mapping[tuple[str, ...], T]
    key: Callable[[str], str] = stem

    def opening(self, keys: Sequence[str]) -> tuple[int, T] | None:
        """The longest entry with which these stems begin, and its length."""
        for length in range(min(_LONGEST_ENTRY, len(keys)), 0, -1):
            if (entry := tuple(keys[:length])) in self.entries:
                return length, self.entries[entry]
        return None

    def find(self, text: str, span: Span | None = None) -> Iterator[tuple[Span, T]]:
        tokens = _TOKEN.finditer(text, *(span or (0, len(text))))
        words = [token for token in tokens if token[0].lower() not in _SKIPPED]
        keys, at = [self.key(word[0]) for word in words], 0
        while at < len(keys):
            if found := self.opening(keys[at : at + _LONGEST_ENTRY]):
                yield Span(words[at].start(), words[at + found[0] - 1].end()), found[1]
            at += found[0] if found else 1

    @cached_property
    def within(self) -> Callable[[str], Sequence[T]]:
        """The meanings of the entries in a text. The same few phrases come up again and again."""
        return lru_cache(_REMEMBERED)(lambda text: tuple(meaning for _, meaning in self.find(text)))


@dataclass(frozen=True)
class Lexicon:
    concepts: Phrases[Concept]
    denials: Phrases[Concept]
    named: Mapping[str, Concept]
    nouns: Phrases[str]
    parties: Phrases[Group]
    causes: Phrases[Group]
    extents: Phrases[str]
    venues: Phrases[str]
    nations: Phrases[str]
    poles: Phrases[tuple[str, bool]]
    posts: Phrases[tuple[str, str]]
    lists: Mapping[str, frozenset[str]]
    persons: frozenset[str]
    camps: frozenset[str]

    def noun(self, word: str) -> str:
        """One key for the nouns that name one kind of thing."""
        return next(iter(self.nouns.within(word)), None) or stem(word)

    def concept(self, lemma: str, roleset: str = "") -> Concept:
        """A phrase such as "open fire" says most, then the sense, and then the word."""
        own = keys_of(lemma.replace("_", " "))
        found = self.concepts.opening(own)
        if found and found[0] > 1:
            return found[1]
        sense = keys_of(roleset.partition(".")[0].replace("_", " "))
        known = self.concepts.entries.get((roleset,)) or (found and found[1])
        return (
            known
            or self.concepts.entries.get(tuple(sense))
            or Concept(" ".join(sense or own), lemma.replace("_", " "))
        )


@cache
def lexicon() -> Lexicon:
    said: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for quad in pyoxigraph.parse(path=package_folder("kairos_rules") / "conflicts" / "words.ttl"):
        name, key, value = (str(quad[n].value).rpartition("#")[2] for n in range(3))
        said[name][key] += filter(None, (" ".join(each.split()) for each in value.split(",")))

    def named(kind: str) -> dict[str, str]:
        return {name: name for name, own in said.items() if own["type"] == [kind]}

    def phrases(
        meanings: Mapping[str, T], field: str = "words", key: Callable[[str], str] = stem
    ) -> Phrases[T]:
        return Phrases(
            {
                (entry,) if _ROLESET.fullmatch(entry) else tuple(keys_of(entry, key)): meaning
                for name, meaning in meanings.items()
                for entry in said[name][field]
            },
            key,
        )

    def groups(kind: str) -> Phrases[Group]:
        own = {name: said[name] for name in named(kind)}
        return phrases(
            {
                name: Group(frozenset({name, *o["covers"]}), bool(o["hostile"]), bool(o["state"]))
                for name, o in own.items()
            },
            key=singular,
        )

    concepts = {
        name: Concept(
            name,
            "".join(said[name]["label"]) or name,
            frozenset(said[name]["family"]),
            frozenset(map(Trait, said[name]["traits"])),
            "".join(said[name]["tally"]) or name,
        )
        for name in named("Concept")
    }
    return Lexicon(
        concepts=phrases(concepts),
        denials=phrases(concepts, "denials"),
        named=concepts,
        nouns=phrases(named("Noun")),
        parties=groups("Party"),
        causes=groups("Cause"),
        extents=phrases(named("Extent")),
        venues=phrases(named("Venue")),
        nations=phrases(named("Nation")),
        poles=Phrases(
            {
                entry: (name, field == "denials")
                for field in ("words", "denials")
                for entry, name in phrases(named("Opposition"), field, str.lower).entries.items()
            },
            str.lower,
        ),
        posts=phrases(
            {name: (name, said[name]["holder"][0]) for name in named("Post")}, key=singular
        ),
        persons=frozenset(name for name in named("Noun") if said[name]["person"]),
        camps=frozenset(name for name in named("Noun") if said[name]["camp"]),
        lists={name: frozenset(map(stem, said[name]["words"])) for name in named("List")},
    )
