"""Which corpora are read, how much of each, and in what order."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from training.corpora.annotated import Annotated
from training.corpora.ecb import read_ecb, read_storyline
from training.corpora.ewt import read_ewt
from training.corpora.frames import Roleset
from training.corpora.gum import read_gum
from training.corpora.meantime import read_meantime
from training.corpora.news import read_news
from training.corpora.sw100 import read_sw100
from training.corpora.tdg import read_tdg
from training.corpora.wikievents import read_wikievents
from training.tagger import labels

STEP_WORDS = 480
_SHARED_RUN = 6
_NEWS_SHARE = 0.04


@dataclass(frozen=True)
class Passage:
    """Some sentences of one document."""

    document: Annotated
    sentences: Sequence[range]

    def __len__(self) -> int:
        return sum(map(len, self.sentences))


@dataclass(frozen=True)
class Course:
    """A corpus, and its share of the words read early and late in training.

    `together` passages of one topic go into the same step. A share of zero leaves it out.
    """

    documents: Sequence[Annotated]
    shares: tuple[float, float]
    passage_words: int
    together: int = 1


def labelled(documents: list[Annotated], label: Callable[[Annotated], None]) -> list[Annotated]:
    for document in documents:
        label(document)
    return documents


def read_courses(rolesets: Sequence[Roleset]) -> list[Course]:
    """The training splits of every corpus. Arguments are learnt slowest, so get more time late."""
    return [
        Course(labelled(read_ewt("train"), labels.label_treebank), (0.32, 0.44), 220),
        Course(labelled(read_gum("train"), labels.label_treebank), (0.18, 0.13), 560),
        Course(labelled(read_tdg("train"), labels.label_timeline), (0.13, 0.09), 450),
        Course(labelled(read_wikievents("train"), labels.label_typed_events), (0.12, 0.10), 220),
        Course(_unseen_examples(rolesets), (0.135, 0.135), 100, together=4),
        Course(
            labelled(read_ecb("train"), labels.label_news_events), (0.035, 0.03), 150, together=7
        ),
        Course(labelled(read_storyline("train"), labels.label_news_events), (0.03, 0.03), 300),
        Course(labelled(read_sw100(held_out=False), labels.label_triggers), (0.035, 0.033), 110),
        Course(labelled(read_meantime(), labels.label_news_events), (0.015, 0.012), 150),
    ]


def news_course(path: Path) -> Course:
    """News in another language. It is small, so it waits until English has shaped the heads."""
    documents = labelled(read_news(path, held_out=False), labels.label_marked_news)
    return Course(documents, (0.0, _NEWS_SHARE), 60)


def steps(courses: Sequence[Course], seed: int, count: int) -> Iterator[list[Passage]]:
    """So many steps, each topped up from the course that is furthest behind its share."""
    lessons = [_lessons(course, random.Random(f"{seed}/{n}")) for n, course in enumerate(courses)]
    read = [0.0] * len(courses)
    for number in range(count):
        late = 2 * number >= count
        taught = [n for n, course in enumerate(courses) if course.shares[late]]
        step: list[Passage] = []
        while sum(map(len, step)) < STEP_WORDS:
            behind = min(taught, key=read.__getitem__)
            lesson = next(lessons[behind])
            read[behind] += sum(map(len, lesson)) / courses[behind].shares[late]
            step += lesson
        # A course that waits keeps level, or it would crowd out the others when it starts.
        level = min(read[n] for n in taught)
        read = [own if n in taught else level for n, own in enumerate(read)]
        yield step


def _lessons(course: Course, chance: random.Random) -> Iterator[list[Passage]]:
    while True:
        passages = [p for d in course.documents for p in _cut(d, course.passage_words, chance)]
        chance.shuffle(passages)
        passages.sort(key=lambda passage: passage.document.topic)
        lessons = []
        for _, of_topic in groupby(passages, key=lambda passage: passage.document.topic):
            group = list(of_topic)
            lessons += [
                group[n : n + course.together] for n in range(0, len(group), course.together)
            ]
        chance.shuffle(lessons)
        yield from lessons


def _cut(document: Annotated, words: int, chance: random.Random) -> Iterator[Passage]:
    """Passages of about so many words, cut at other places in each epoch."""
    sentences: list[range] = []
    room = words * chance.uniform(0.6, 1.2)
    for sentence in document.labelled_sentences or document.sentences:
        if sentences and sum(map(len, sentences)) + len(sentence) > room:
            yield Passage(document, sentences)
            sentences, room = [], words
        sentences.append(sentence)
    yield Passage(document, sentences)


def _unseen_examples(rolesets: Sequence[Roleset]) -> list[Annotated]:
    """Some examples in the frame files were taken from the treebank's held-out sentences."""

    def runs(words: Sequence[str]) -> set[tuple[str, ...]]:
        lower = [word.lower() for word in words]
        last = max(0, len(lower) - _SHARED_RUN)
        return {tuple(lower[n : n + _SHARED_RUN]) for n in range(last + 1)}

    held_out = {
        run
        for document in (*read_ewt("tune"), *read_ewt("test"))
        for sentence in document.sentences
        for run in runs(document.words[sentence.start : sentence.stop])
    }
    return [e for roleset in rolesets for e in roleset.examples if not runs(e.words) & held_out]
