"""Relations in model-written, model-labelled sentences.

A line is a sentence and then, after each |, a relation: `Subject > kind > Object > marks`. Each end
is a word of a mention's head, or of that of any mention that the extractor takes to corefer.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.extraction.scoring import Tally
from kairos_extractors.text import extractor_for
from kairos_kg.model.evidence import Document, Evidence, Span
from kairos_kg.model.relations import RELATION_NAMES, SYMMETRIC

Fact = tuple[str, ...]
_MUTUAL = {RELATION_NAMES[kind] for kind in SYMMETRIC}


def relations(train: bool) -> Iterator[str]:
    """Right means the same ends, property, modality and "former"."""
    tallies: dict[str, Tally] = defaultdict(Tally)
    file = Path(__file__).with_name("relations-train.txt" if train else "relations-test.txt")
    for line in file.read_text("utf-8").splitlines():
        if line.startswith("#"):
            continue
        language, sentence, *written = map(str.strip, line.split("|"))
        gold = {_fact(*map(str.strip, each.split(">"))) for each in written}
        document = Document(name="sentence", text=sentence, language=language)
        found = set(_found(extractor_for(language).extract(document), gold))
        tallies[language].add(found, gold)
        if found != gold:
            yield f" {sentence}\n   wrong: {sorted(found - gold)} missed: {sorted(gold - found)}"
    yield from (f"{language}: {tally}" for language, tally in tallies.items())


def _fact(subject: str, kind: str, target: str, marks: str = "") -> Fact:
    ends = sorted((subject, target)) if kind in _MUTUAL else (subject, target)
    return ends[0], kind, ends[1], marks


def _found(evidence: Evidence, gold: set[Fact]) -> Iterator[Fact]:
    text, wanted = evidence.document.text, sorted({fact[end] for fact in gold for end in (0, 2)})
    mentions = {each.span: each for each in evidence.entities}

    def name(span: Span) -> str:
        own = mentions[span]
        chain = [own, *(each for each in evidence.entities if each.chain == own.chain)]
        heads = [each.head.of(text) for each in chain]
        named = (word for head in heads for word in reversed(head.split()) if word in wanted)
        return next(named, heads[0])

    for each in evidence.relations:
        marks = " ".join([*each.modality, *["former"] * each.former])
        if name(each.subject) != name(each.object):
            yield _fact(name(each.subject), RELATION_NAMES[each.kind], name(each.object), marks)
