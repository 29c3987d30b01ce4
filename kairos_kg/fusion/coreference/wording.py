"""One word for one kind of event, across languages.

Whether a gloss says "injured" or "wounded" is our choice and not the writer's, so it must not
tell two mentions apart.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from kairos_kg.encoders.sentences import Vectors
from kairos_kg.fusion.coreference.features import Rows, cosines, numbered
from kairos_kg.fusion.event_types import OCCURRENCE
from kairos_kg.fusion.sources import CaseMention
from kairos_kg.fusion.words import bags
from kairos_kg.model.stems import stems
from kairos_kg.model.typed_mentions import TypedMention
from kairos_kg.model.vocabulary import Iri

_SURE_TYPE = 0.8
_SAME_PARTICIPANTS = 0.5
_RETOLD = 0.9


@dataclass(frozen=True)
class Retellings:
    """A row for each mention. The pair scorer has only seen English, so this stands beside it."""

    kind: Rows
    trigger: Rows
    participants: csr_array
    document: Rows
    foreign: NDArray[np.bool_]

    def chances(self, pool: Rows) -> Vectors:
        """High where another language tells of the same kind of event with the same words in it."""
        kind, trigger, document = self.kind[pool], self.trigger[pool], self.document[pool]
        alike = ((kind[:, None] == kind) & (kind > 0)) | (trigger[:, None] == trigger)
        across = (document[:, None] != document) & (self.foreign[pool, None] | self.foreign[pool])
        same = cosines(self.participants, pool) >= _SAME_PARTICIPANTS
        return np.asarray(_RETOLD * (alike & across & same), np.float32)


def retellings(
    mentions: Sequence[CaseMention], typed: Mapping[Iri, TypedMention]
) -> Retellings | None:
    """None for a case that is all in English."""
    if not any(mention.foreign for mention in mentions):
        return None
    return Retellings(
        kind=numbered([OCCURRENCE, *(typed[mention.iri].qnode for mention in mentions)])[1:],
        trigger=numbered(mention.trigger for mention in mentions),
        participants=bags(map(_participants, mentions)),
        document=numbered(mention.source for mention in mentions),
        foreign=np.array([mention.foreign for mention in mentions]),
    )


def _participants(mention: CaseMention) -> list[str]:
    core = (each for each in mention.stated if not each.name.startswith("ARGM"))
    return [stem for each in core for stem in stems(mention.source.words(each.span))]


def common_wording(
    mentions: Sequence[CaseMention], typed: Mapping[Iri, TypedMention]
) -> dict[CaseMention, CaseMention]:
    """For a glossed mention whose word no English source uses, one of its type to stand for it."""
    of_type = defaultdict(list)
    for mention in mentions:
        own = typed[mention.iri]
        if own.qnode != OCCURRENCE and own.confidence >= _SURE_TYPE:
            of_type[own.qnode].append(mention)
    found: dict[CaseMention, CaseMention] = {}
    for alike in of_type.values():
        english = [mention for mention in alike if not mention.foreign]
        counts = Counter(mention.lemma for mention in english or alike)
        usual = max(english or alike, key=lambda mention: counts[mention.lemma])
        kept = {mention.lemma for mention in (usual, *english)}
        found |= {mention: usual for mention in alike if mention.lemma not in kept}
    return found
