"""What each name may stand for, with log odds against its being none of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kairos_kg.linking.atlas import Atlas, Known
from kairos_kg.linking.names import Named
from kairos_kg.model.identities import Nature
from kairos_kg.model.spelling import plain, similarity

_MOST = 24
_STATED = 12.0
_LOADED = 2.0  # someone chose to list it
_OTHER_NAME = 2.0  # the gazetteer gives a town its nicknames and its names of long ago
_LESSER_SPELLING = 1.0  # what an alias loses to the entity's own name
_FAMOUS = 3.0  # more prominence than this makes no misspelling likelier
_LATIN = re.compile("[A-Za-z]")
_REGION = re.compile(
    r"(?i)^(?:the )?(?:(?:state|province|region|provincia|región|estado) (?:of|de) (.+)"
    r"|(.+) (?:state|province|region|oblast|krai|governorate|prefecture|област[ьиі]|областью))$"
)
_TOWN = re.compile(r"(?i)^(?:the )?(?:(?:city|town|ciudad) (?:of|de) (.+)|(.+) city)$")
_DIRECTION = re.compile("(?i)(?:the )?(?:north|south)?(?:east|west)?")
_SAINT = re.compile(r"^St\.? ")


@dataclass(frozen=True, eq=False)
class Candidate:
    known: Known
    odds: float
    reason: str


def candidates_of(named: Named, atlas: Atlas) -> list[Candidate]:
    """The likeliest first."""
    if named.stated and (known := atlas.known(named.stated)):
        return [Candidate(known, _STATED, "its graph file says so")]
    best: dict[str, Candidate] = {}
    for position, spelling in enumerate(named.spellings):
        for form, only in _forms(spelling):
            for referent, alike in atlas.named(form, named.nature is not Nature.PERSON).items():
                known = atlas.known(referent)
                if not known or only not in (None, known.entry.nature):
                    continue
                if (fit := _fit(named.nature, known)) is None:
                    continue
                odds = known.entry.prominence + _LOADED * known.is_loaded + fit
                odds -= _doubt(form, alike, known) + _LESSER_SPELLING * bool(position)
                if referent not in best or odds > best[referent].odds:
                    how = "named" if alike == 1 else "named like"
                    best[referent] = Candidate(known, odds, f'{how} "{spelling}"')
    return sorted(best.values(), key=lambda c: (-c.odds, c.known.entry.referent))[:_MOST]


def places_named(name: str, atlas: Atlas) -> list[Known]:
    """The places that a name may mean with no context to go by, the likeliest first."""
    found = candidates_of(Named(None, (name,), Nature.PLACE, ()), atlas)
    return [each.known for each in found if each.known.entry.nature.is_place and each.odds > 0]


def _forms(spelling: str) -> Iterator[tuple[str, Nature | None]]:
    """Names to look up, each with the only kind of thing that it can then be."""
    if not _DIRECTION.fullmatch(spelling):
        yield spelling, None
    if _SAINT.match(spelling):
        yield _SAINT.sub("Saint ", spelling), None
    if found := _REGION.match(spelling):
        yield f"{found[1] or found[2]} region", None
        yield found[1] or found[2], Nature.REGION
    if found := _TOWN.match(spelling):
        yield found[1] or found[2], Nature.TOWN


def _fit(nature: Nature | None, known: Known) -> float | None:
    """None if a thing of one kind is never the other. A capital can stand for its government."""
    theirs = known.entry.nature
    if theirs is Nature.OTHER:
        return 0.0
    if nature is None:
        return -0.5
    if nature is theirs or (nature.is_place and theirs.is_place):
        return 0.5
    if Nature.PERSON in (nature, theirs):
        return None
    return -3.0 if theirs is Nature.TOWN else -1.5


def _doubt(form: str, alike: float, known: Known) -> float:
    """Within one script, a small difference is more often another place than another spelling."""
    entry, is_latin = known.entry, _LATIN.search(form) is not None
    if alike < 1 and (len(plain(form)) < 4 or form.isupper()):
        return _STATED
    misspelt = 20 * (1 - alike)
    if alike < 1 and is_latin:
        misspelt += 1 + max(entry.prominence - _FAMOUS, 0)
    is_lesser = entry.nature is Nature.TOWN and not known.is_loaded and is_latin
    is_lesser &= similarity(form, entry.name.removesuffix(" City")) < 0.9
    return misspelt + _OTHER_NAME * is_lesser
