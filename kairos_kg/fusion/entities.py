"""The entities of graph G: the documents' coreference chains, joined, named and typed."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kairos_kg.fusion.chains import Chain, chains_of, ties
from kairos_kg.fusion.identity import identify
from kairos_kg.fusion.seen_entities import SeenEntities
from kairos_kg.fusion.sources import Cluster, Source, readable_ids
from kairos_kg.model.evidence import EntityMention, Form, Span
from kairos_kg.model.graph import Entity, Separation
from kairos_kg.model.names import mint
from kairos_kg.model.parts import Typing
from kairos_kg.model.vocabulary import Iri

_ARTICLE = re.compile(r"^(?:the|an?)\s+(?!(?:few|number|total)\b)", re.IGNORECASE)
_COMPLEMENT = re.compile(r"\s+of(?:\s+[\w'’-]+){1,4}$")
_LONGEST_LABEL = 80


@dataclass(frozen=True)
class Entities:
    """`of_chain` is by document and chain number. A chain of pronouns alone has no entity."""

    of_chain: Mapping[tuple[Source, int], Entity]
    separations: tuple[Separation, ...]


def fuse_entities(
    case: Iri,
    sources: Sequence[Source],
    clusters: Sequence[Cluster],
    seen: SeenEntities | None = None,
) -> Entities:
    chains = chains_of(sources)
    looks = seen.ties(chains, clusters) if seen else ()
    groups, refusals = identify(chains, (*ties(chains, clusters), *looks))
    ids = readable_ids(
        (c.source.words(c.main.head), c.source, c.source.written_entity[c.mentions[0].span].span)
        for c, *_ in groups
    )
    entity_of: dict[Chain, Entity] = {}
    for own, group in zip(ids, groups, strict=True):
        entity_of |= dict.fromkeys(group, _entity(mint(case, "entity", own), own, group))
    separations = (
        Separation(entities=(entity_of[one].iri, entity_of[other].iri), description=reason)
        for one, other, reason in refusals
    )
    return Entities(
        {key: entity_of[chain] for key, chain in chains.items()},
        tuple(sorted(separations, key=lambda each: each.entities)),
    )


def _entity(iri: Iri, own_id: str, group: list[Chain]) -> Entity:
    labelled = [(chain, _label(chain.source, chain.main)) for chain in group]
    labels = Counter(label for _, label in labelled)

    def merit(pair: tuple[Chain, str]) -> tuple[int, ...]:
        """Someone's own English is better than a gloss, or than our name for what is seen."""
        chain, label = pair
        verbal = not chain.main.locator or chain.main.locator.channel.verbal
        words = min(len(label.split()), 2)
        return (
            verbal,
            bool(chain.main.quantity),
            chain.named,
            words,
            not chain.glossed,
            labels[label],
        )

    chosen, name = max(labelled, key=merit)
    mentions = [(chain.source, mention) for chain in group for mention in chain.mentions]
    names = [(source, mention.head) for source, mention in mentions if mention.form is Form.NAME]
    aliases = {words(head) for s, head in names for words in (s.words, s.own_words)}
    written = _label(chosen.source, chosen.main, True) if chosen.glossed else ""
    return Entity(
        iri=iri,
        id=own_id,
        name=name,
        orig_name=written,
        typings=_typings([mention for _, mention in mentions if mention.form is not Form.PRONOUN]),
        aliases=tuple(sorted(aliases - {name, written, ""})),
        sources=tuple(sorted(s.written_entity[m.span].iri_in(s.iri) for s, m in mentions)),
    )


def _label(source: Source, mention: EntityMention, as_written: bool = False) -> str:
    """A name alone, or a noun with what precedes it: "at least 12 people"."""
    words = source.own_words if as_written else source.words
    if mention.form is Form.NAME:
        return words(mention.head)
    rest = Span(mention.head.end, mention.span.end).of(source.text)
    end = mention.span.end if _COMPLEMENT.match(rest) else mention.head.end
    label = _ARTICLE.sub("", words(Span(mention.span.start, end)))
    return label if 0 < len(label) <= _LONGEST_LABEL else words(mention.head)


def _typings(mentions: list[EntityMention]) -> tuple[Typing, ...]:
    """Under the coarse type that most mentions have, the finest account."""
    typed = [mention.typings for mention in mentions if mention.typings]
    votes = Counter(typings[0].qnode for typings in typed)
    return max(typed, key=lambda own: (votes[own[0].qnode], len(own)), default=())
