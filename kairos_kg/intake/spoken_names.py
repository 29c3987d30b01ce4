"""The names that a case's texts give, with which its recordings are transcribed."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from kairos_kg.model.evidence import Evidence
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.media import Channel
from kairos_kg.model.names import case_iri
from kairos_kg.store.catalogue import Content, NamedGraph, thing_in
from kairos_kg.store.draft import Draft
from kairos_kg.store.originals import is_media

MOST_NAMES = 1000
_LONGEST_NAME = 4
_SHORTEST_WORD = 4
# How alike, in percent, what was heard must be to a name, with and without a capital.
_LIKE_A_NAME, _LIKE_A_WORD = 70, 82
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


def prompt_setting(names: Iterable[str]) -> str:
    """Hashed, so that removing a document leaves none of its words behind."""
    return "prompted=" + " ".join(sorted(set(map(_hashed, names))))


def _hashed(name: str) -> str:
    return fingerprint(name)[:5]


def would_hear_better(draft: Draft, entry: NamedGraph, names: Sequence[str]) -> bool:
    """Whether a name that is new since the transcript was made is in it, but spelt otherwise."""
    prompted = set("".join(entry.setting("prompted")).split())
    if not (new := [name for name in names if _hashed(name) not in prompted]):
        return False
    from rapidfuzz import fuzz, process

    evidence = draft.read(Evidence, entry.iri, thing_in(entry.iri))
    spoken = (each.span for each in evidence.passages if each.locator.channel is Channel.SPEECH)
    words = [word for span in spoken for word in _WORD.findall(span.of(evidence.document.text))]
    # A name that is not known is often heard as two words.
    runs = {run for first, then in pairwise([*words, ""]) for run in (first, first + then)}
    rivals = {
        _LIKE_A_NAME: [run.lower() for run in runs if run[0].isupper()],
        _LIKE_A_WORD: [run for run in runs if run[0].islower()],
    }
    sought = {word for name in new for word in name.lower().split() if len(word) >= _SHORTEST_WORD}
    return any(
        process.extractOne(word, heard, scorer=fuzz.ratio, score_cutoff=likeness)
        for word in sought - {word.lower() for word in words}
        for likeness, heard in rivals.items()
    )
