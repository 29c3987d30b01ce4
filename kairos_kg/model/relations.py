"""The Wikidata properties by which text relates two entities."""

from kairos_kg.model.vocabulary import PREFIXES, Iri


def _properties(written: str) -> list[Iri]:
    return [Iri(PREFIXES["wd"] + each) for each in written.split()]


LOCATED_IN, MEMBER_OF, EMPLOYER, PART_OF = _properties("P131 P463 P108 P361")
HEADQUARTERS, BIRTHPLACE = _properties("P159 P19")
# As in Wikidata, the subject is what is led, and a parent is the subject of `CHILD`.
LEADER, HEAD_OF_STATE, HEAD_OF_GOVERNMENT = _properties("P488 P35 P6")
SPOUSE, CHILD, SIBLING, RELATIVE = _properties("P26 P40 P3373 P1038")

RELATION_NAMES = {
    LOCATED_IN: "located in",
    HEADQUARTERS: "headquarters",
    BIRTHPLACE: "place of birth",
    MEMBER_OF: "member of",
    EMPLOYER: "employer",
    PART_OF: "part of",
    LEADER: "leader",
    HEAD_OF_STATE: "head of state",
    HEAD_OF_GOVERNMENT: "head of government",
    SPOUSE: "spouse",
    CHILD: "child",
    SIBLING: "sibling",
    RELATIVE: "relative",
}
SYMMETRIC = frozenset((SPOUSE, SIBLING, RELATIVE))
# Located in, location, country, continent.
PLACING = frozenset(_properties("P131 P276 P17 P30"))
