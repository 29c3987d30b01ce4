"""A document's coreference chains, and the reasons to take two of them for one entity."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from kairos_kg.fusion.sources import Cluster, Source, is_person
from kairos_kg.model.evidence import EntityMention, Form
from kairos_kg.model.names import type_iri
from kairos_kg.model.parts import slot_of
from kairos_kg.model.spelling import name_key, same_name
from kairos_kg.model.stems import stems

_SMALL_WORDS = frozenset({"the", "of", "and", "for", "s"})
_NO_CONTENT = _SMALL_WORDS | {"an", "at", "by", "in", "to"}
_NATURES = {type_iri("Q215627"): "a person", type_iri("Q17334923"): "a place"}
_THINGS = frozenset(map(type_iri, ("Q17334923", "Q223557", "Q378078")))
_SURE_NATURE = 0.9
_SPELLINGS = 30  # of one key, beyond which the rarest are not compared
Name = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Chain:
    """`main` is the mention that says best what it is: its usual name, or else its first noun."""

    source: Source
    mentions: list[EntityMention]
    main: EntityMention

    @property
    def named(self) -> bool:
        return self.main.form is Form.NAME

    @cached_property
    def glossed(self) -> bool:
        """Then the English spelling is ours, and may vary with the name's case ending."""
        return self.source.is_glossed(self.main.head)

    @cached_property
    def name(self) -> Name:
        """A person's titles and middle names come and go, so two words stand for one."""
        words = _name_words(self.source.words(self.main.head)) if self.named else ()
        return words[-2:] if is_person(self.main) else words

    @cached_property
    def nature(self) -> str:
        """Only a person and a place exclude each other: a country acts, and a school is built."""
        coarse = [m.typings[0] for m in self.mentions if m.typings and m.form is self.main.form]
        sure = {t.qnode for t in coarse if (t.confidence or 0) >= _SURE_NATURE}
        found = {_NATURES.get(qnode, "") for qnode in sure if qnode}
        return found.pop() if len(found) == 1 else ""


Chains = Mapping[tuple[Source, int], Chain]
_Filled = tuple[tuple[int | str, ...], float | None, Chain]


class Bond(IntEnum):
    """Why two chains may be one, strongest first."""

    NAME = 0
    SPELLING = 1
    SHORT_NAME = 2
    ROLE = 3
    LOOKS = 4


class Tie(NamedTuple):
    bond: Bond
    one: Chain
    other: Chain


def chains_of(sources: Sequence[Source]) -> Chains:
    """By document and number. A chain of pronouns alone is left out."""
    return {
        (source, number): Chain(source, mentions, main)
        for source in sources
        for number, mentions in source.chains.items()
        if (main := _main_mention(source, mentions))
    }


def ties(chains: Chains, clusters: Sequence[Cluster]) -> Iterator[Tie]:
    namesakes: dict[Name, list[Chain]] = defaultdict(list)
    for chain in chains.values():
        if chain.name:
            namesakes[chain.name].append(chain)
    named = [chain for group in namesakes.values() for chain in group]
    # Namesakes of one nature are tied first, so that those of another cannot come between them.
    yield from _alike(Bond.NAME, (((chain.name, chain.nature), chain) for chain in named))
    yield from _alike(Bond.NAME, ((chain.name, chain) for chain in named))
    spellings = list(_by_spelling(namesakes))
    yield from spellings
    yield from _by_short_name(namesakes, {tie.other.name for tie in spellings})
    yield from _alike(Bond.ROLE, _by_role(chains, clusters))


def _alike(bond: Bond, keyed: Iterable[tuple[Hashable, Chain]]) -> Iterator[Tie]:
    first: dict[Hashable, Chain] = {}
    for key, chain in keyed:
        if first.setdefault(key, chain) is not chain:
            yield Tie(bond, first[key], chain)


def _main_mention(source: Source, mentions: list[EntityMention]) -> EntityMention | None:
    if named := [mention for mention in mentions if mention.form is Form.NAME]:
        # "Lee" counts for "Ana Lee", so the full name wins.
        counts = Counter(w for m in named for w in _name_words(source.words(m.head))[-1:])

        def merit(mention: EntityMention) -> tuple[int, int]:
            words = _name_words(source.words(mention.head))
            return sum(counts[word] for word in words[-1:]), min(len(words), 3)

        return max(named, key=merit)
    nouns = [mention for mention in mentions if mention.form is Form.NOMINAL]
    return max(nouns, key=lambda mention: mention.quantity is not None, default=None)


def _name_words(name: str) -> Name:
    words = re.findall(r"\w+", name.replace(".", "").casefold())
    return tuple(word for word in words if word not in _SMALL_WORDS)


def _by_spelling(namesakes: Mapping[Name, list[Chain]]) -> Iterator[Tie]:
    """Kiev and Kyiv. A writer who uses two spellings means two things, as with Sidon and Sudan."""
    alike = defaultdict(list)
    for name in sorted(namesakes, key=lambda name: -len(namesakes[name])):
        alike[name_key(" ".join(name))].append(name)
    for names in alike.values():
        for one, other in combinations(names[:_SPELLINGS], 2):
            if same_name(" ".join(one), " ".join(other)):
                writers = ({c.source for c in namesakes[n] if not c.glossed} for n in (one, other))
                if not set.intersection(*writers):
                    yield Tie(Bond.SPELLING, namesakes[one][0], namesakes[other][0])


def _by_short_name(namesakes: Mapping[Name, list[Chain]], respelt: set[Name]) -> Iterator[Tie]:
    """A surname or an acronym joins the only full name that it fits."""
    fuller: dict[str, list[Chain]] = defaultdict(list)
    for name, (chain, *_) in namesakes.items():
        if len(name) > 1 and name not in respelt:
            acronym = "".join(word[0] for word in name).upper()
            fuller[name_key(name[-1]) if is_person(chain.main) else acronym].append(chain)
    for name, group in namesakes.items():
        for chain in group if len(name) == 1 else ():
            if is_person(chain.main):
                fits = [c for c in fuller[name_key(name[0])] if same_name(c.name[-1], name[0])]
            else:
                fits = fuller[chain.source.words(chain.main.head).replace(".", "")]
                # "The US" is not the University of Sheffield.
                fits = [c for c in fits if not is_person(c.main) and chain.nature in {"", c.nature}]
            if len(fits) == 1:
                yield Tie(Bond.SHORT_NAME, fits[0], chain)


def _by_role(chains: Chains, clusters: Sequence[Cluster]) -> Iterator[tuple[Hashable, Chain]]:
    """Unnamed chains with one noun, in one role of one event.

    "12 people" and a later "15 people" stay apart, so that each count keeps its source. Bare
    "people" joins the first. A gloss may pick another noun ("stores", "shops"), so across languages
    it is enough that they have one count, or are the one thing that the event befell.
    """
    first_count: dict[Hashable, float | None] = {}
    for number, cluster in enumerate(clusters):
        filled: list[_Filled] = []
        fillers: list[Chain] = []
        for mention in cluster:
            for argument in mention.stated:
                entity = mention.source.filler(argument)
                chain = chains.get((mention.source, entity.chain)) if entity else None
                fillers += [chain] if chain else []
                if chain and not chain.named:
                    noun, amount = stems(chain.source.words(chain.main.head)), chain.main.quantity
                    place: tuple[int | str, ...] = (number, slot_of(argument.name), *noun)
                    if count := (amount.at_least or amount.at_most) if amount else None:
                        first_count.setdefault(place, count)
                    filled.append((place, count, chain))
        for place, count, chain in filled:
            yield (place, count or first_count.get(place)), chain
        if any(chain.glossed for chain in fillers):
            yield from _across_languages(filled)
            yield from _by_words(number, fillers)


def _by_words(event: int, fillers: Sequence[Chain]) -> Iterator[tuple[Hashable, Chain]]:
    """Two taggers may differ on a phrase's role, its head, or whether it is a name at all.

    Languages also have their own forms of a first name: Vladimir in one is Volodymyr in another.
    """
    keyed: dict[Name, dict[Chain, None]] = defaultdict(dict)
    for chain in fillers:
        if len(chain.name) > 1 and is_person(chain.main):
            words = {name_key(" ".join(chain.name))}
        else:
            span = chain.main.head if chain.named else chain.main.span
            words = set(stems(chain.source.words(span))) - _NO_CONTENT
        keyed[tuple(sorted(words))][chain] = None
    for key, group in keyed.items():
        # A document that has two such fillers says that they are two.
        if key and len({chain.source for chain in group}) == len(group):
            yield from (((event, key), chain) for chain in group)


def _across_languages(filled: Sequence[_Filled]) -> Iterator[tuple[Hashable, Chain]]:
    """A document that names two fillers says that they are two, and English nouns mean it too."""
    keyed = defaultdict(list)
    for (number, slot, *noun), count, chain in filled:
        if count or (slot == "A1" and _is_thing(chain.main)):
            keyed[number, slot, count].append((chain, tuple(noun)))
    for key, group in keyed.items():
        nouns = defaultdict(set)
        for chain, own in group:
            nouns[chain.source if chain.glossed else None].add(own)
        if key[-1] or all(len(each) == 1 for each in nouns.values()):
            yield from ((key, chain) for chain, _ in group)


def _is_thing(mention: EntityMention) -> bool:
    return bool(mention.typings) and mention.typings[0].qnode in _THINGS
