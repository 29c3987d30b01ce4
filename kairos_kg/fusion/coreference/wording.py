"""One word for one kind of event, across languages.

Whether a gloss says "injured" or "wounded" is our choice and not the writer's, so it must not
tell two mentions apart.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from kairos_kg.fusion.event_types import OCCURRENCE
from kairos_kg.fusion.sources import CaseMention
from kairos_kg.model.typed_mentions import TypedMention
from kairos_kg.model.vocabulary import Iri

_SURE_TYPE = 0.8


def common_wording(
    mentions: Sequence[CaseMention], typed: Mapping[Iri, TypedMention]
) -> dict[CaseMention, CaseMention]:
    """For a glossed mention whose word no English source uses, one of its type to stand for it."""
    of_type = defaultdict(list)
    for mention in mentions:
        own = typed[mention.iri]
        if own.qnode != OCCURRENCE and own.confidence >= _SURE_TYPE:
            of_type[own.qnode].append(mention)
    found = {}
    for alike in of_type.values():
        english = [mention for mention in alike if not mention.foreign]
        counts = Counter(mention.lemma for mention in english or alike)
        usual = max(english or alike, key=lambda mention: counts[mention.lemma])
        kept = {mention.lemma for mention in (usual, *english)}
        found |= {mention: usual for mention in alike if mention.lemma not in kept}
    return found
