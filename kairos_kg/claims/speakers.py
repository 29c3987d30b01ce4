"""From the words that name a source, such as "he", to who that is and whom they speak for."""

import re
from collections import defaultdict
from collections.abc import Sequence

from kairos_kg.claims.attribution import Attribution
from kairos_kg.claims.text import Text
from kairos_kg.model import relations
from kairos_kg.model.evidence import EntityMention, Form

FIRST_PERSON = frozenset(["i", "we", "yo", "nosotros", "я", "мы", "ми"])
NOT_A_SOURCE = FIRST_PERSON | {"you", "one", "nobody", "no one"}
_RELATIVE = frozenset(("who", "which", "that"))
_SERVES = (relations.EMPLOYER, relations.MEMBER_OF, relations.PART_OF)
_LED_BY = (relations.LEADER, relations.HEAD_OF_STATE, relations.HEAD_OF_GOVERNMENT)


def best_mention(text: Text, mention: EntityMention) -> EntityMention:
    """The fullest name in its chain. A pronoun with no name takes the last description.

    "The mayor" is never taken for a minister, whatever the chain says.
    """
    chain = text.chains[mention.chain]
    names = [each for each in chain if each.form is Form.NAME and _agree(text, each, mention)]
    if names:
        return max(names, key=lambda each: len(each.head.of(text.text).split()))
    if mention.form is not Form.PRONOUN:
        return mention
    described = [each for each in chain if each.form is Form.NOMINAL]
    earlier = [each for each in described if each.span < mention.span]
    return (earlier[-1:] or described or [mention])[0]


def _agree(text: Text, name: EntityMention, mention: EntityMention) -> bool:
    if mention.form is Form.NAME:
        own, other = (set(each.head.of(text.text).lower().split()) for each in (mention, name))
        return own <= other and "and" not in other - own
    if mention.form is Form.NOMINAL and re.match(r"(?i)(an?|one) ", mention.span.of(text.text)):
        return min(
            abs(name.span.end - mention.span.start), abs(name.span.start - mention.span.end)
        ) <= len(", ")
    kinds = zip(name.typings, mention.typings, strict=False)
    return mention.form is Form.PRONOUN or all(a.qnode == b.qnode for a, b in kinds)


def speakers(text: Text, found: Sequence[Attribution]) -> list[EntityMention | None]:
    """Who speaks in each. A pronoun that coreference leaves open is whoever spoke last."""
    named: list[EntityMention | None] = []
    last = None
    for each in found:
        speaker = best_mention(text, each.source) if each.source else None
        if speaker and speaker.form is Form.PRONOUN and last:
            is_other = speaker.span.of(text.text).lower() not in NOT_A_SOURCE | _RELATIVE
            speaker = last if is_other and _same_kind(speaker, last) else speaker
        named.append(speaker)
        if speaker and not text.quotations_at(each.cue):
            last = speaker
    return named


def _same_kind(one: EntityMention, other: EntityMention) -> bool:
    return [t.qnode for t in one.typings[:1]] == [t.qnode for t in other.typings[:1]]


def affiliations(text: Text) -> dict[int, list[EntityMention]]:
    """By a chain's number, what it now works for, belongs to or leads."""
    found: dict[int, dict[int, EntityMention]] = defaultdict(dict)
    for each in text.evidence.relations:
        if each.former or each.modality or each.kind not in (*_SERVES, *_LED_BY):
            continue
        ends = (each.subject, each.object) if each.kind in _SERVES else (each.object, each.subject)
        member, body = map(text.entity_at.get, ends)
        if member and body:
            found[member.chain].setdefault(body.chain, body)
    return {chain: list(bodies.values()) for chain, bodies in found.items()}
