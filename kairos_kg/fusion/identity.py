"""Joins tied chains into entities, except where the result would contradict itself.

Ties are taken strongest first. So the one that is refused is the weakest link of the merge that it
would have completed.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from kairos_kg.fusion.chains import Bond, Chain, Chains, Tie
from kairos_kg.fusion.sources import Source, is_person
from kairos_kg.model.evidence import Span
from kairos_kg.model.parts import Modality, slot_of

_BONDS = {
    Bond.NAME: "They have one name",
    Bond.SPELLING: "Their names are spelt alike",
    Bond.SHORT_NAME: "One name is short for the other",
    Bond.ROLE: "They have one role in one event",
    Bond.LOOKS: "They look alike",
}


class Refusal(NamedTuple):
    one: Chain
    other: Chain
    reason: str


@dataclass(eq=False)
class _Group:
    """`distinct` are chains that none of its own can be, each with the words that say so."""

    chains: list[Chain]
    nature: str
    distinct: dict[Chain, str] = field(default_factory=dict)


def identify(chains: Chains, ties: Iterable[Tie]) -> tuple[list[list[Chain]], list[Refusal]]:
    """The groups and their chains, in the order of `chains`, and each merge that was undone."""
    group = {chain: _Group([chain], chain.nature) for chain in chains.values()}
    for one, other, words in _told_apart(chains):
        group[one].distinct[other] = group[other].distinct[one] = words
    refusals = []
    for bond, one, other in sorted(ties, key=lambda tie: tie.bond):
        small, large = sorted((group[one], group[other]), key=lambda each: len(each.chains))
        if small is large:
            continue
        told = (words for chain, words in small.distinct.items() if group[chain] is large)
        if "" != small.nature != large.nature != "":
            cause = f"one is {group[one].nature} and the other {group[other].nature}"
        elif not (cause := next(told, "")):
            group |= dict.fromkeys(small.chains, large)
            large.chains += small.chains
            large.nature = large.nature or small.nature
            large.distinct |= small.distinct
            continue
        refusals.append(Refusal(one, other, f"{_BONDS[bond]}, but {cause}."))
    members = defaultdict(list)
    for chain in chains.values():
        members[group[chain]].append(chain)
    once = {frozenset((group[r.one], group[r.other])): r for r in reversed(refusals)}
    return list(members.values()), list(once.values())


def _told_apart(chains: Chains) -> Iterator[tuple[Chain, Chain, str]]:
    """Nobody is their own kin or container, and a person who acts is not the one acted upon."""
    for source in dict.fromkeys(source for source, _ in chains):
        for first, second, what in (*_related(source), *_opposed(source)):
            ends = (source.entity_at.get(span) for span in (first, second))
            one, other = (end and chains.get((source, end.chain)) for end in ends)
            if one and other and one is not other:
                yield one, other, f"{source.name} {what}"


def _related(source: Source) -> Iterator[tuple[Span, Span, str]]:
    for each in source.evidence.relations:
        if Modality.NEGATED not in each.modality:
            yield each.subject, each.object, "relates one to the other"


def _opposed(source: Source) -> Iterator[tuple[Span, Span, str]]:
    for mention in source.mentions:
        people = defaultdict(list)
        for argument in mention.stated:
            if (entity := source.filler(argument)) and is_person(entity):
                people[slot_of(argument.name)].append(entity.span)
        for agent, patient in product(people["A0"], people["A1"]):
            yield agent, patient, f'has one act on the other ("{mention.trigger}")'
