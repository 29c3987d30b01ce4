"""The English words that tie two entities together, and those that qualify a tie."""

from collections.abc import Mapping
from typing import NamedTuple

from kairos_kg.model import relations as kinds
from kairos_kg.model.identities import Nature
from kairos_kg.model.vocabulary import Iri

PERSON, GROUP, PLACE = (
    frozenset({Nature.PERSON}),
    frozenset({Nature.ORGANISATION}),
    frozenset({Nature.PLACE}),
)
# The tagger often takes a country or a town that acts for an organisation.
BODY = GROUP | PLACE


class Tie(NamedTuple):
    """What may hold it and own it. Its subject is the holder unless it is `inverse`."""

    kind: Iri
    holder: frozenset[Nature]
    owner: frozenset[Nature]
    inverse: bool = False


def _by_word(table: Mapping[str, Tie]) -> dict[str, Tie]:
    return {word.replace("_", " "): tie for words, tie in table.items() for word in words.split()}


_LEADS = Tie(kinds.LEADER, PERSON, BODY, inverse=True)
_MEMBER = Tie(kinds.MEMBER_OF, PERSON | BODY, GROUP)
WORKS = Tie(kinds.EMPLOYER, PERSON, GROUP)
_PART = Tie(kinds.PART_OF, BODY, BODY)
LIES = Tie(kinds.LOCATED_IN, PLACE, PLACE)
_SEATED = Tie(kinds.HEADQUARTERS, GROUP, PLACE)
_MARRIED = Tie(kinds.SPOUSE, PERSON, PERSON)
NOUNS = _by_word(
    {
        "leader head chief chairman chairwoman chairperson chair director ceo commander boss "
        "chief_executive executive_officer secretary_general general_secretary captain": _LEADS,
        "president king queen emperor sultan emir monarch": _LEADS._replace(
            kind=kinds.HEAD_OF_STATE
        ),
        "prime_minister premier chancellor mayor governor": _LEADS._replace(
            kind=kinds.HEAD_OF_GOVERNMENT
        ),
        "member": _MEMBER,
        "spokesman spokeswoman spokesperson employee official officer engineer analyst professor "
        "researcher scientist correspondent reporter journalist economist manager editor": WORKS,
        "part branch division unit subsidiary wing arm affiliate": _PART,
        "capital suburb": LIES,
        "wife husband spouse": _MARRIED,
        "son daughter child": Tie(kinds.CHILD, PERSON, PERSON, inverse=True),
        "father mother parent": Tie(kinds.CHILD, PERSON, PERSON),
        "brother sister sibling": Tie(kinds.SIBLING, PERSON, PERSON),
        "cousin uncle aunt nephew niece grandson granddaughter grandfather grandmother "
        "relative widow": Tie(kinds.RELATIVE, PERSON, PERSON),
    }
)
# A verb, and the preposition of the tie's owner if that is not its object.
VERBS = _by_word(
    {
        "lead head chair command run govern rule": _LEADS,
        "join belong_to": _MEMBER,
        "work_for work_at": WORKS,
        "employ": Tie(kinds.EMPLOYER, GROUP, PERSON, inverse=True),
        "marry marry_to married_to wed": _MARRIED,
        "lie_in locate_in located_in situate_in": LIES,
        "base_in headquarter_in": _SEATED,
        "bear_in born_in": Tie(kinds.BIRTHPLACE, PERSON, PLACE),
    }
)
LEAVING = _by_word({"leave quit resign_from expel_from": _MEMBER, "divorce": _MARRIED})


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FORMER = _set("former formerly ex once late previously longer oust ousted depose deposed")
LESSER = _set("vice deputy assistant acting elect future next law step")
DOUBT = _set("allege alleged allegedly suspect suspected reportedly may might possibly")
UNREAL = _set("will would could should if whether")
DENIAL = _set("not n't never no neither nor")
BEING = _set("be become remain elect appoint name serve")
SETTLEMENTS = _set("city town village province state region district county island")
COMPASS = _set("north south east west northeast northwest southeast southwest")
NATIONAL = ("n", "an", "ian", "ese", "i", "ish")  # endings of adjectives of nationality
