"""The names that a case's texts give, with which its recordings are transcribed."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import pairwise

from kairos_kg.model.evidence import Evidence
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.media import Channel
from kairos_kg.model.names import case_iri
from kairos_kg.store.catalogue import Content, NamedGraph, thing_in
from kairos_kg.store.draft import Draft
from kairos_kg.store.originals import is_media

MOST_NAMES = 60
_LONGEST_NAME = 4
_SHORTEST_WORD = 4
_MISHEARD = 0.65
_WORD = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]{2,})*")


def known_names(draft: Draft, case: str) -> tuple[str, ...]:
    """The commonest first. Transcripts give none, so no recording depends on another."""
    counts = Counter[str]()
    for entry in draft.entries(Content.EVIDENCE, case_iri(case)):
        if not is_media(entry):
            counts.update(_name_in(row["name"]) for row in draft.select("names", entry.iri))
    del counts[""]
    return tuple(sorted(counts, key=lambda name: (-counts[name], name))[:MOST_NAMES])


def _name_in(phrase: str) -> str:
    """
    >>> _name_in("the mayor, Ana de Souza,"), _name_in("The Hague's")
    ('Ana de Souza', 'The Hague')
    """
    words = [word for word in _WORD.findall(phrase) if len(word) > 1]
    capitals = [number for number, word in enumerate(words) if word[0].isupper()]
    if not capitals or capitals[-1] - capitals[0] >= _LONGEST_NAME:
        return ""
    return " ".join(words[capitals[0] : capitals[-1] + 1])


def prompt_settings(names: Iterable[str]) -> list[str]:
    """Hashed, so that removing a document leaves none of its words behind."""
    return sorted({f"prompted={fingerprint(name)[:6]}" for name in names})


def would_hear_better(draft: Draft, entry: NamedGraph, names: Sequence[str]) -> bool:
    """Whether a name that is new since the transcript was made is in it, but spelt otherwise."""
    if not (new := [name for name in names if prompt_settings([name])[0] not in entry.settings]):
        return False
    evidence = draft.read(Evidence, entry.iri, thing_in(entry.iri))
    spoken = (each.span for each in evidence.passages if each.locator.channel is Channel.SPEECH)
    words = [word for span in spoken for word in _WORD.findall(span.of(evidence.document.text))]
    # A name that is not known is often heard as two words.
    heard = {
        spelling.lower()
        for word, following in pairwise([*words, ""])
        if word[0].isupper()
        for spelling in (word, word + following)
    }
    sought = {word for name in new for word in name.lower().split() if len(word) >= _SHORTEST_WORD}
    missing = sought - {word.lower() for word in words}
    return any(get_close_matches(word, heard, 1, _MISHEARD) for word in missing)
