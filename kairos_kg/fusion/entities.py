"""Joins the documents' coreference chains into the entities of graph G."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from scipy.cluster.hierarchy import DisjointSet

from kairos_kg.fusion.sources import Cluster, Source, readable_ids
from kairos_kg.fusion.words import stems
from kairos_kg.model.evidence import EntityMention, Form, Span
from kairos_kg.model.graph import Entity
from kairos_kg.model.names import mint, type_iri
from kairos_kg.model.parts import Typing, slot_of
from kairos_kg.model.vocabulary import Iri

_PERSONS = frozenset(map(type_iri, ("Q5", "Q215627")))
_SMALL_WORDS = frozenset({"the", "of", "and", "for", "s"})
_ARTICLE = re.compile(r"^(?:the|an?)\s+(?!(?:few|number|total)\b)", re.IGNORECASE)
_COMPLEMENT = re.compile(r"\s+of(?:\s+[\w'’-]+){1,4}$")
_LONGEST_LABEL = 80


@dataclass(frozen=True, eq=False)
class _Chain:
    """`main` is the mention that says best what it is: its usual name, or else its first noun."""

    source: Source
    mentions: list[EntityMention]
    main: EntityMention

    @property
    def named(self) -> bool:
        return self.main.form is Form.NAME


def fuse_entities(
    case: Iri, sources: Sequence[Source], clusters: Sequence[Cluster]
) -> dict[tuple[Source, int], Entity]:
    """The entity of each chain of each document. A chain of pronouns alone has none."""
    chains = {
        (source, number): _Chain(source, mentions, main)
        for source in sources
        for number, mentions in source.chains.items()
        if (main := _main_mention(source, mentions))
    }
    sets = DisjointSet(chains.values())
    first: dict[Hashable, _Chain] = {}
    for key, chain in (*_by_name(chains.values()), *_by_role(chains, clusters)):
        sets.merge(first.setdefault(key, chain), chain)
    groups = defaultdict(list)
    for chain in chains.values():
        groups[sets[chain]].append(chain)
    anchors = [group[0] for group in groups.values()]
    ids = readable_ids(
        (c.source.words(c.main.head), c.source, c.source.written_entity[c.mentions[0].span].span)
        for c in anchors
    )
    entities = {
        root: _entity(mint(case, "entity", own), own, group)
        for own, (root, group) in zip(ids, groups.items(), strict=True)
    }
    return {key: entities[sets[chain]] for key, chain in chains.items()}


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


def _name_words(name: str) -> tuple[str, ...]:
    words = re.findall(r"\w+", name.replace(".", "").casefold())
    return tuple(word for word in words if word not in _SMALL_WORDS)


def _by_name(chains: Iterable[_Chain]) -> Iterator[tuple[Hashable, _Chain]]:
    """Chains with one name. A surname or an acronym joins the only full name that it fits."""
    names = []
    fuller: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for chain in chains:
        if chain.named and (words := _name_words(chain.source.words(chain.main.head))):
            person = any(typing.qnode in _PERSONS for typing in chain.main.typings)
            names.append((words[-2:] if person else words, chain, person))
            if len(words) > 1:
                short = words[-1] if person else "".join(word[0] for word in words).upper()
                fuller[short].add(names[-1][0])
    for words, chain, person in names:
        written = chain.source.words(chain.main.head).replace(".", "")
        fits = fuller.get(words[0] if person else written, ()) if len(words) == 1 else ()
        yield next(iter(fits)) if len(fits) == 1 else words, chain


def _by_role(
    chains: dict[tuple[Source, int], _Chain], clusters: Sequence[Cluster]
) -> Iterator[tuple[Hashable, _Chain]]:
    """Unnamed chains with one noun, in one role of one event.

    "12 people" and a later "15 people" stay apart, so that each count keeps its source. Bare
    "people" joins the first.
    """
    first_count: dict[Hashable, float | None] = {}
    for number, cluster in enumerate(clusters):
        filled = []
        for mention in cluster:
            for argument in mention.stated:
                entity = mention.source.filler(argument)
                chain = chains.get((mention.source, entity.chain)) if entity else None
                if chain and not chain.named:
                    noun, amount = stems(chain.source.words(chain.main.head)), chain.main.quantity
                    place = number, slot_of(argument.name), *noun
                    if count := (amount.at_least or amount.at_most) if amount else None:
                        first_count.setdefault(place, count)
                    filled.append((place, count, chain))
        for place, count, chain in filled:
            yield (place, count or first_count.get(place)), chain


def _entity(iri: Iri, own_id: str, group: list[_Chain]) -> Entity:
    labels = Counter(_label(chain.source, chain.main) for chain in group)
    counted = {_label(chain.source, chain.main) for chain in group if chain.main.quantity}
    name = max(labels, key=lambda own: (own in counted, min(len(own.split()), 2), labels[own]))
    mentions = [(chain.source, mention) for chain in group for mention in chain.mentions]
    aliases = {source.words(m.head) for source, m in mentions if m.form is Form.NAME} - {name}
    return Entity(
        iri=iri,
        id=own_id,
        name=name,
        typings=_typings([mention for _, mention in mentions if mention.form is not Form.PRONOUN]),
        aliases=tuple(sorted(aliases)),
        sources=tuple(sorted(s.written_entity[m.span].iri_in(s.iri) for s, m in mentions)),
    )


def _label(source: Source, mention: EntityMention) -> str:
    """A name alone, or a noun with what precedes it: "at least 12 people"."""
    if mention.form is Form.NAME:
        return source.words(mention.head)
    rest = Span(mention.head.end, mention.span.end).of(source.text)
    end = mention.span.end if _COMPLEMENT.match(rest) else mention.head.end
    label = _ARTICLE.sub("", source.words(Span(mention.span.start, end)))
    return label if 0 < len(label) <= _LONGEST_LABEL else source.words(mention.head)


def _typings(mentions: list[EntityMention]) -> tuple[Typing, ...]:
    """Under the coarse type that most mentions have, the finest account."""
    typed = [mention.typings for mention in mentions if mention.typings]
    votes = Counter(typings[0].qnode for typings in typed)
    return max(typed, key=lambda own: (votes[own[0].qnode], len(own)), default=())
