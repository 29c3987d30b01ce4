"""One step's passages as windows, with their labels renumbered to rows of the word states."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from kairos_extractors.text.pair_features import Places, stems
from kairos_kg.encoders.tagger_input import Window, Windower
from training.corpora.annotated import Entity, Event, Role
from training.tagger.curriculum import Passage


@dataclass(frozen=True)
class Predicate:
    """A predicate in its sentence. Frame files skip adjuncts, so theirs are not `complete`."""

    event: Event
    sentence: range
    lemma: str
    complete: bool


@dataclass
class Batch:
    windows: list[Window] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    sentence_numbers: list[int] = field(default_factory=list)
    tags: dict[str, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    values: dict[str, dict[int, float]] = field(default_factory=lambda: defaultdict(dict))
    pairs: dict[str, dict[tuple[int, int], str]] = field(default_factory=lambda: defaultdict(dict))
    pointers: dict[str, dict[int, int]] = field(default_factory=lambda: defaultdict(dict))
    predicates: list[Predicate] = field(default_factory=list)
    entities: list[list[Entity]] = field(default_factory=list)
    instances: dict[int, str] = field(default_factory=dict)

    def places(self) -> Places:
        windows = np.repeat(np.arange(len(self.windows)), [len(w.first) for w in self.windows])
        return Places(np.array(self.sentence_numbers), windows, stems(self.words))


def make_batch(passages: Sequence[Passage], windower: Windower) -> Batch:
    batch = Batch()
    for passage in passages:
        _add(batch, passage, windower)
    return batch


def _add(batch: Batch, passage: Passage, windower: Windower) -> None:
    document = passage.document
    windows = list(windower.windows(document.words, passage.sentences))
    sentence_of = {word: s for window in windows for s in window.sentences for word in s}
    row = {word: number for number, word in enumerate(sentence_of, start=len(batch.words))}

    def rows(words: range) -> range:
        return range(row[words.start], row[words.start] + len(words))

    def beside(word: int, *others: int) -> bool:
        return word in row and all(other in sentence_of[word] for other in others)

    batch.windows += windows
    batch.words += [document.words[word] for word in row]
    batch.sentence_numbers += [document.sentence_of(word) for word in row]
    for task, tags in document.tags.items():
        batch.tags[task].update({row[w]: tags[w] for w in row if w in tags})
    for task, values in document.values.items():
        batch.values[task].update({row[w]: values[w] for w in row if w in values})
    for task, pairs in document.pairs.items():
        batch.pairs[task].update(
            {(row[a], row[b]): label for (a, b), label in pairs.items() if a in row and b in row}
        )
    batch.instances |= {
        row[w]: e.instance for e in document.events if e.instance and (w := e.words[0]) in row
    }
    for predicate in document.predicates:
        word = predicate.words[0]
        if beside(word, *(end for r in predicate.roles for end in (r.words[0], r.words[-1]))):
            roles = tuple(Role(role.label, rows(role.words)) for role in predicate.roles)
            event = Event((row[word],), predicate.kind, roles)
            lemma = document.lemmas.get(word) or predicate.kind.split(".")[0].split("_")[0]
            complete = bool(document.parents)
            batch.predicates.append(Predicate(event, rows(sentence_of[word]), lemma, complete))
    parents = document.parents
    batch.pointers["parent"].update(
        {row[w]: row[parents[w]] for w in row if w in parents and beside(w, parents[w])}
    )
    if "entity" in document.tags:
        entities = {
            row[e.head]: replace(e, head=row[e.head], words=rows(e.words))
            for e in document.entities
            if beside(e.head, e.words[0], e.words[-1])
        }
        batch.entities.append([entity for entity in entities.values() if entity.instance])
        batch.pointers["start"].update({head: e.words[0] for head, e in entities.items()})
        batch.pointers["end"].update({head: e.words[-1] for head, e in entities.items()})
