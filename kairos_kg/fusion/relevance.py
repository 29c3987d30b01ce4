"""Finds the documents of a case that are plainly about something else.

Documents that tell one story are linked. The weightiest story is the case's, and so is any other
with half its weight. A document is set aside if it is in none of these and on none of their
subjects. If no two documents tell one story, nothing says which is the case, and all stay.
"""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from kairos_kg.encoders.sentences import SentenceEncoder, Vectors
from kairos_kg.encoders.vectors import VectorCache
from kairos_kg.fusion.coreference.features import Rows
from kairos_kg.fusion.sources import Source
from kairos_kg.fusion.words import bags, name_stems
from kairos_kg.model.stems import stems

# Of pairs of articles on one incident, 19 in 20 are more alike than the first of these. Of pairs
# drawn from the news at random, about 1 in 500 is more alike than the second.
SAME_STORY = 0.3
SAME_SUBJECT = 0.24
_YEARS_APART = -0.08
_FEWEST_WORDS = 30
_BODY = 5000
_BLOCK = 1000


def set_aside(
    sources: Sequence[Source],
    confirmed: Collection[str],
    encoder: SentenceEncoder,
    cache: VectorCache,
) -> list[Source]:
    """The documents to keep out of graph G. One that is `confirmed`, by name, never is."""
    sources = [source for source in sources if _says_enough(source)]
    if len(sources) < 3:
        return []
    one, other, alike = map(np.concatenate, zip(*_alike(sources, encoder, cache), strict=True))
    told = alike > SAME_STORY
    if not told.any():
        return []
    links = coo_array((alike[told], (one[told], other[told])), shape=(len(sources), len(sources)))
    story = connected_components(links, directed=False)[1]
    # Chance makes weak links, so two close reports outweigh three that are vaguely alike.
    closest = np.zeros(len(sources))
    np.maximum.at(closest, one[told], alike[told] - SAME_SUBJECT)
    weights = np.bincount(story, closest)
    central = 2 * weights[story] >= weights.max()
    kept = set(one[central[other]].tolist())
    return [s for number, s in enumerate(sources) if number not in kept and s.name not in confirmed]


def _says_enough(source: Source) -> bool:
    """A photograph or a short clip has too few words to show that it is about something else."""
    passages = source.evidence.passages
    said = (source.words(each.span) for each in passages if each.locator.channel.verbal)
    return not passages or len(" ".join(said).split()) >= _FEWEST_WORDS


def _alike(
    sources: Sequence[Source], encoder: SentenceEncoder, cache: VectorCache
) -> Iterator[tuple[Rows, Rows, Vectors]]:
    """Pairs on one subject, in blocks: by their opening's meaning, their words and their names."""
    openings = encoder.encode([source.opening for source in sources], cache)
    words, names = (bags(pick(s.text[:_BODY]) for s in sources) for pick in (stems, name_stems))
    days = np.array([source.date.toordinal() if source.date else np.nan for source in sources])
    for start in range(0, len(sources), _BLOCK):
        rows = slice(start, start + _BLOCK)
        shared = (words[rows] @ words.T + names[rows] @ names.T).toarray()
        block = (openings[rows] @ openings.T + shared) / 3
        block += _YEARS_APART * (abs(days[rows, None] - days) > 365)
        np.fill_diagonal(block[:, start:], 0)
        one, other = np.nonzero(block > SAME_SUBJECT)
        yield one + start, other, block[one, other]
