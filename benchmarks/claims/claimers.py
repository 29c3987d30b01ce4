"""Claimers against GUM's discourse annotation.

A gold item is a discourse unit that is the satellite of an attribution relation, holds a verb, and
has a marked source that is not "I", "we" or "you".
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from kairos_extractors.text.extractor import TextExtractor
from kairos_kg.claims.attribution import find_attributions
from kairos_kg.claims.speakers import NOT_A_SOURCE, speakers
from kairos_kg.claims.text import Text
from kairos_kg.model.evidence import Document, EntityMention, Span
from training.corpora.annotated import Annotated, Split, corpus_folder
from training.corpora.gum import read_gum

Answer = tuple[Span, EntityMention | None, EntityMention | None]  # cue, source, who that is
_SOURCE = re.compile(r"attribution-\w+:[^;]*?sem-atsrc-([\d,-]+)")
_BASELINE = re.compile(r"(?i)\b(said|says?|told|stated|reported|announced|claimed|according to)\b")


@dataclass(frozen=True)
class Gold:
    """`units` are all attributing units. Each item is one of them, and its source's words."""

    document: Annotated
    text: str
    offsets: list[Span]
    units: list[Span]
    items: list[tuple[Span, range]]


def read_gold(split: Split, genres: Sequence[str]) -> Iterator[Gold]:
    for document in read_gum(split):
        if document.name.split("_")[1] in genres:
            text, offsets, notes = _as_written(corpus_folder("gum") / f"dep/{document.name}.conllu")
            starts = [word for word, note in enumerate(notes) if "Discourse=" in note]
            units, items = [], []
            for first, end in zip(starts, [*starts[1:], len(notes)], strict=True):
                if "attribution-" not in notes[first]:
                    continue
                units.append(unit := Span(offsets[first].start, offsets[end - 1].end))
                has_verb = any(document.tags["pos"][w] == "VERB" for w in range(first, end))
                if has_verb and (marked := _SOURCE.search(notes[first])):
                    numbers = [int(each) for each in re.findall(r"\d+", marked[1])]
                    words = range(min(numbers) - 1, max(numbers))
                    if " ".join(document.words[w] for w in words).lower() not in NOT_A_SOURCE:
                        items.append((unit, words))
            yield Gold(document, text, offsets, units, items)


def _as_written(path: Path) -> tuple[str, list[Span], list[str]]:
    """The text with its own spacing and paragraphs, which quotations depend on."""
    text, gap, offsets, notes, joined, after = "", "", [], [], 0, ""
    for line in path.read_text("utf-8").split("\n"):
        row = line.split("\t")
        if line == "# newpar" and text:
            gap = "\n\n"
        elif re.fullmatch(r"\d+-\d+", row[0]):
            joined, after = int(row[0].split("-")[1]), row[9]
        elif row[0].isdigit():
            text += gap + row[1]
            offsets.append(Span(len(text) - len(row[1]), len(text)))
            notes.append(row[9])
            gap = "" if int(row[0]) < joined or "SpaceAfter=No" in row[9] + after else " "
            joined, after = (joined, after) if int(row[0]) < joined else (0, "")
    return text, offsets, notes


def ours(text: Text) -> list[Answer]:
    found = find_attributions(text)
    named = zip(found, speakers(text, found), strict=True)
    return [(each.cue, each.source, speaker) for each, speaker in named]


def baseline(text: Text) -> list[Answer]:
    """A common reporting verb, and the entity mention nearest to it in its sentence."""
    answers: list[Answer] = []
    for found in _BASELINE.finditer(text.text):
        cue = Span(*found.span())
        near = [
            (max(cue.start - each.span.end, each.span.start - cue.end), each.span.start, each.span)
            for sentence in text.sentences_at(cue)
            for each in text.entities_in(sentence)
        ]
        nearest = text.entity_at[min(near)[2]] if near else None
        answers.append((cue, nearest, nearest))
    return answers


def score(gold: Gold, text: Text, system: Callable[[Text], list[Answer]]) -> Counter[str]:
    answers = [
        answer
        for answer in system(text)
        if not answer[1] or answer[1].span.of(gold.text).lower() not in NOT_A_SOURCE
    ]
    counts = Counter(items=len(gold.items), answers=len(answers))
    counts["true"] = sum(any(unit.holds(cue) for unit in gold.units) for cue, _, _ in answers)
    for unit, words in gold.items:
        if own := [answer for answer in answers if unit.holds(answer[0])]:
            counts["found"] += 1
            counts["right"] += is_right(gold, words, own[-1][2])
    return counts


def is_right(gold: Gold, words: range, speaker: EntityMention | None) -> bool:
    """It is no pronoun, and the smallest gold mention around its head corefers with the source."""
    if not speaker or speaker.form == "pronoun":
        return False
    inside = [each for each in gold.document.entities if each.head in words]
    widest = max(inside, key=lambda each: len(each.words), default=None)
    if not widest:
        return speaker.head.holds(gold.offsets[words[-1]])
    spans = [
        (Span(gold.offsets[each.words[0]].start, gold.offsets[each.words[-1]].end), each.instance)
        for each in gold.document.entities
    ]
    around = [(span.end - span.start, chain) for span, chain in spans if span.holds(speaker.head)]
    return bool(around) and min(around)[1] == widest.instance


def main() -> None:
    extractor = TextExtractor()
    written = ("news", "interview", "bio", "speech", "court", "academic", "textbook", "voyage")
    print("GUM | system | gold | found | answers that are gold | claimer right, of those found")
    rows: list[tuple[Split, Sequence[str]]] = [
        ("test", written[:1]),
        ("tune", written[:1]),
        ("test", written[1:]),
    ]
    for split, genres in rows:
        golds = list(read_gold(split, genres))
        texts = [Text(extractor.extract(Document(name="a", text=each.text))) for each in golds]
        for system in (ours, baseline):
            n = sum(map(score, golds, texts, [system] * len(golds)), Counter[str]())
            print(
                f"{split}, {len(golds)} of {'news' if 'news' in genres else 'other genres'} | "
                f"{system.__name__} | {n['items']} | {n['found']} | "
                f"{n['true']}/{n['answers']} | {n['right']}/{n['found']}"
            )
