"""The reporting verbs and phrases of `rules/claims/words.toml`."""

import re
import tomllib
from enum import StrEnum

from kairos_kg.model.fingerprints import package_folder

_WORDS = tomllib.loads((package_folder("kairos_rules") / "claims/words.toml").read_text("utf-8"))


class Act(StrEnum):
    """What a reporting verb does."""

    ASSERTS = "asserts"
    SUPPOSES = "supposes"
    DENIES = "denies"
    DOUBTS = "doubts"
    ACCUSES = "accuses"
    JUDGES = "judges"


def _whole(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


ACTS = {lemma: Act(act) for act, lemmas in _WORDS["verbs"].items() for lemma in lemmas.split()}
WITH_CARE = frozenset(_WORDS["verbs_with_care"]["lemmas"].split())
PHRASES = {name: _whole(each) for name, each in (_WORDS["phrases"] | _WORDS["sentiment"]).items()}
_FORMS = {lemma: _whole(pattern) for lemma, pattern in _WORDS["forms"].items()}


def verb_meant(written: str) -> str | None:
    """The English reporting verb for a word of another language.

    >>> verb_meant("negó"), verb_meant("повідомила"), verb_meant("huyó")
    ('deny', 'report', None)
    """
    return next((lemma for lemma, form in _FORMS.items() if form.fullmatch(written)), None)
