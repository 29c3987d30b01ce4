"""Support for LDC's categories of events, from how news uses a trigger and from the extractor.

Both were learnt from reports of bombings, where a fire is arson and whatever "hit" was a missile.
So they may suggest an attack or a court's act only where the text speaks of one in other words.
"""

import json
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from kairos_kg.fusion.sources import CaseMention, Source
from kairos_kg.model.stems import stems

USAGE_FILE = Path(__file__).with_name("usage.json")

# On the scale of a type's score.
_USAGE = 1.1
_EXTRACTOR = 0.9
_EXTRACTOR_ALONE = 0.7
_OUT_OF_PLACE = -0.4
# A trigger seen this often, or a probability this high, has half of its weight.
_HALF_SEEN = 2
_HALF_SURE = 0.08
_ONCE = 0.5  # taken off each count, since one sighting may be a quirk

_VIOLENCE = (
    r"bomb|terror|attack|assault|gun|shoot|weapon|missile|rocket|mortar|grenade|explosive|IEDs?\b"
    r"|militant|insurgen|rebel|troops|soldier|airstrike|murder|assassin|arson|stabb|riot|robb|wars?\b"
)
_LAW = r"police|arrest|suspects?\b|prosecut|court|judge|jail|prison|crim|charged|convict|custody"
_CUES = {
    "Conflict.Attack": re.compile(rf"\b(?:{_VIOLENCE})", re.IGNORECASE),
    "Justice": re.compile(rf"\b(?:{_LAW}|{_VIOLENCE})", re.IGNORECASE),
}


def penalties(source: Source, categories: Iterable[str]) -> dict[str, float]:
    """For the categories that nothing in a document speaks of."""
    absent = tuple(start for start, cue in _CUES.items() if not cue.search(source.text))
    return {category: _OUT_OF_PLACE for category in categories if category.startswith(absent)}


def category_support(mention: CaseMention, unlikely: dict[str, float]) -> dict[str, float]:
    """`unlikely` is the document's `penalties`. An annotation's own type needs no support."""
    if mention.event.label:
        return {}
    seen = _usage().get(" ".join(stems(mention.trigger)), {})
    total = sum(seen.values()) + _HALF_SEEN
    support = {category: _USAGE * (count - _ONCE) / total for category, count in seen.items()}
    category, sure = mention.event.category, mention.event.category_confidence
    own = _EXTRACTOR * sure / (sure + _HALF_SURE) if category in seen else _EXTRACTOR_ALONE * sure
    support[category] = support.get(category, 0) + own
    return support | unlikely


@cache
def _usage() -> dict[str, dict[str, int]]:
    return dict(json.loads(USAGE_FILE.read_text("utf-8")))
