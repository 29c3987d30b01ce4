"""The one pass of the encoder over a document, and what it says of each word."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kairos_extractors.text.foreign.word import Word
from kairos_extractors.text.lemmas import choose_lemma
from kairos_extractors.text.pair_features import Places, stems
from kairos_extractors.text.segmentation import Segments
from kairos_kg.encoders.tagger import PairHead, Tagger
from kairos_kg.encoders.tagger_input import Floats, Integers
from kairos_kg.model.evidence import Span

_CHOSEN = ("pos", "relation", "lemma")
_PAIRS_A_CALL = 4096


def softmax(scores: Floats) -> Floats:
    """Scores to probabilities, along the last axis."""
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return np.asarray(weights / weights.sum(-1, keepdims=True))


@dataclass(frozen=True)
class Reading:
    """Everything is indexed by word number. `windows` holds the sentences of each encoder call.

    `extents[w]` are the words of the mention that `w` would head. `lemmas` are English in every
    language. For another language, `foreign` says more of each word, and `cues` holds the English
    words, such as "not" and "will", that apply to it.
    """

    tagger: Tagger
    segments: Segments
    windows: list[tuple[range, ...]]
    states: NDArray[np.float16]
    outputs: dict[str, Floats]
    pos: list[str]
    relations: list[str]
    lemmas: list[str]
    parents: list[int]
    extents: list[range]
    language: str = "en"
    foreign: Sequence[Word] = ()
    cues: Mapping[int, frozenset[str]] = field(default_factory=dict)

    @property
    def words(self) -> tuple[str, ...]:
        return self.segments.words

    @cached_property
    def english(self) -> Sequence[str]:
        """Each word in English, and in another language without its inflection."""
        if not self.foreign:
            return self.words
        return [own.english or word for own, word in zip(self.foreign, self.words, strict=True)]

    @cached_property
    def cases(self) -> Sequence[str]:
        """Each word's grammatical case, such as "gen"; empty where it has none."""
        return [word.analysis.case for word in self.foreign] or [""] * len(self.words)

    def phrase(self, word: int) -> range:
        """The words that have one meaning together with this one, as "llevó a cabo" has."""
        return self.foreign[word].phrase if self.foreign else range(word, word + 1)

    @cached_property
    def places(self) -> Places:
        sentences = self.segments.sentences
        sentence = np.repeat(np.arange(len(sentences)), [len(s) for s in sentences])
        sizes = [window[-1].stop - window[0].start for window in self.windows]
        return Places(sentence, np.repeat(np.arange(len(sizes)), sizes), stems(self.english))

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.parents]
        for word, parent in enumerate(self.parents):
            if parent != word:
                children[parent].append(word)
        return children

    def dependents(self, word: int, *relations: str) -> list[int]:
        return [child for child in self.children[word] if self.relations[child] in relations]

    def chances(self, task: str, *labels: str) -> Floats:
        """For every word, the probability that it has one of these labels."""
        known = self.tagger.spec.words.labels[task]
        return np.asarray(self.outputs[task][:, [known.index(label) for label in labels]].sum(1))

    def distribution(self, task: str, word: int) -> dict[str, float]:
        labels = self.tagger.spec.words.labels[task]
        return dict(zip(labels, self.outputs[task][word].tolist(), strict=True))

    def value(self, task: str, word: int) -> float:
        return float(self.outputs[task][word, 0])

    def vectors(self, words: Sequence[int] | Integers) -> Floats:
        return np.asarray(self.states[np.asarray(words)], np.float32)

    def sentence(self, word: int) -> range:
        return self.segments.sentences[int(self.places.sentence[word])]

    def span(self, words: Sequence[int]) -> Span:
        """From the first of these words to the last."""
        return Span(*self.segments.span(words))

    def top(self, words: Sequence[int]) -> int:
        """The word of a phrase that the others depend on."""
        tops = [w for w in words if self.parents[w] not in words or self.parents[w] == w]
        marks = {"punct", "case", "mark", "det", "cc", "aux", "cop"}
        return next((w for w in tops if self.relations[w] not in marks), (tops or words)[-1])

    def relate(self, head: PairHead, pairs: Iterable[tuple[int, int]]) -> dict[str, Floats]:
        """For each task of a head, a row of probabilities for each pair of words."""
        spec = self.tagger.spec
        tasks = spec.links if head == "links" else spec.attachments
        ends = np.array(list(pairs), np.int64).reshape(-1, 2)
        scores = np.empty((len(ends), tasks.width), np.float32)
        for start in range(0, len(ends), _PAIRS_A_CALL):
            block = ends[start : start + _PAIRS_A_CALL]
            words, rows = np.unique(block, return_inverse=True)
            features = self.places.features(block[:, 0], block[:, 1])
            scores[start : start + len(block)] = self.tagger.pairs(
                head, self.vectors(words), rows[:, 0].copy(), rows[:, 1].copy(), features
            )
        return {task: softmax(scores[:, columns]) for task, columns in tasks.columns.items()}


def read(tagger: Tagger, segments: Segments) -> Reading:
    """Encode one or more sentences, a window at a time."""
    tasks = tagger.spec.words
    windows = []
    states = np.empty((len(segments.words), tagger.width), np.float16)
    chosen: dict[str, list[str]] = {task: [] for task in _CHOSEN}
    parents: list[int] = []
    extents: list[range] = []
    outputs = {
        task: np.empty((len(states), len(labels)), np.float32)
        for task, labels in tasks.labels.items()
        if task not in _CHOSEN
    }
    for window in tagger.windower.windows(segments.words, segments.sentences):
        first = len(parents)
        own_states, scores, (to_parent, to_start, to_end) = tagger.read(window)
        windows.append(window.sentences)
        rows = slice(first, first + len(scores))
        states[rows] = own_states
        for task, output in outputs.items():
            own = scores[:, tasks.columns[task]]
            output[rows] = softmax(own) if own.shape[1] > 1 else own
        for task in ("pos", "relation"):
            best = scores[:, tasks.columns[task]].argmax(1)
            chosen[task] += [tasks.labels[task][label] for label in best]
        for word, ranking in enumerate(np.argsort(-scores[:, tasks.columns["lemma"]]), first):
            rules = (tasks.labels["lemma"][rule] for rule in ranking)
            chosen["lemma"].append(choose_lemma(segments.words[word], chosen["pos"][word], rules))
        parents += (to_parent.argmax(1) + first).tolist()
        later = np.triu(np.ones_like(to_start, bool), 1)
        starts = np.where(later, -np.inf, to_start).argmax(1) + first
        ends = np.where(later.T, -np.inf, to_end).argmax(1) + first
        extents += map(range, starts.tolist(), (ends + 1).tolist())
    pos, relations, lemmas = chosen.values()
    return Reading(
        tagger, segments, windows, states, outputs, pos, relations, lemmas, parents, extents
    )
