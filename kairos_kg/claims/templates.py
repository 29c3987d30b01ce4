"""A claim's topic, template and X where the user gives none: from its main event."""

import re
from collections.abc import Iterable
from dataclasses import replace

from kairos_kg.claims.words import PHRASES
from kairos_kg.model.claims import Claim, ClaimComponent
from kairos_kg.model.parts import role_words, slot_of
from kairos_kg.model.types import TypeDefinition

_NOBODY = re.compile(r"(?i)(no ?(body|one)|nothing|none)\b|no ")
_NOT = re.compile(r"(?<=can)not\b|(?<!ca)(?<!wo)n['’]t\b| (not|never)\b(?! only)")


def subtopic(topic: str, kind: TypeDefinition | None, roleset: str, argument: str) -> str:
    """The topic with X's role, where the type numbers its roles as the mention does."""
    roles = kind.roles if kind and roleset in kind.rolesets[:1] else ()
    named = (role_words(each.name) for each in roles if slot_of(each.name) == slot_of(argument))
    return ": ".join([topic, *list(named)[:1]])


def affirmed(x: ClaimComponent) -> tuple[ClaimComponent, ...]:
    """The X of "no children" is "children", and "nobody" gives none."""
    if not (nobody := _NOBODY.match(x.name)):
        return (x,)
    return () if nobody[1] else (replace(x, name=x.name[nobody.end() :]),)


def with_template(
    claim: Claim, negated: bool, candidates: Iterable[tuple[str, ClaimComponent]]
) -> tuple[Claim, str]:
    """X is the first candidate that the statement names, and its role is returned too.

    A template is affirmative: "nobody was hurt" holds "X was hurt" to be false, and has no X.
    """
    words, flips = claim.statement.removesuffix("."), 0
    denial = _NOT.search(words) if negated else None
    if denial and not PHRASES["clause"].search(words, 0, denial.start()):
        words, flips = _NOT.subn("", words, count=1)
    role, chosen = "", tuple[ClaimComponent, ...]()
    for own, x in candidates:
        words, found = re.subn(rf"(?i)(?<!\w){re.escape(x.name)}(?!\w)", "X", words, count=1)
        if found:
            role, chosen = own, affirmed(x)
            words, lacking = re.subn(r"\b[Nn]o X\b", "X", words)
            flips += lacking + (chosen != (x,))
            break
    epistemic = claim.epistemic.opposite if flips % 2 else claim.epistemic
    return replace(claim, template=words, x=chosen, epistemic=epistemic), role
