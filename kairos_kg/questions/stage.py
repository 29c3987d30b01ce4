"""Generates a case's questions, keeps those that one sentence cannot answer, and ranks them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace

from kairos_kg.model.evidence import Evidence
from kairos_kg.model.graph import GraphG
from kairos_kg.model.inference import Inference
from kairos_kg.model.instantiation import Instantiation
from kairos_kg.model.names import mint
from kairos_kg.model.questions import Basis, Question, Questions
from kairos_kg.model.vocabulary import Iri
from kairos_kg.questions.coreference import coreference_questions
from kairos_kg.questions.gaps import role_questions, step_questions
from kairos_kg.questions.links import link_questions
from kairos_kg.questions.order import order_questions
from kairos_kg.questions.tellings import Story
from kairos_kg.questions.words import content

_ANSWERED = (coreference_questions, link_questions, order_questions)
_LONGEST_QUESTION = 22
# A sentence that has the answer and this share of the question's words answers it alone.
_ENOUGH = 2 / 3
_SAME_EVENT = 0.6
_SAME_ANSWER = 0.7
_TEMPLATE_WORDS = content("happen lead event person take place")


def ask(
    graph: GraphG, documents: Mapping[Iri, Evidence], found: Instantiation, inference: Inference
) -> Questions:
    story = Story(graph, documents)
    sentences = _Sentences(story)
    candidates = _distinct([q for made in _ANSWERED for q in made(story)])
    answered = (each for each in candidates if _is_fit(each) and not sentences.answer(each))
    gaps = _distinct([*step_questions(story, found, inference), *role_questions(story, found)])
    questions = (*_ranked(answered), *_ranked(gaps))
    return Questions(iri=mint(graph.iri, "questions"), case=graph.iri, questions=questions)


def _is_fit(question: Question) -> bool:
    """It is short, rests on two different sentences, and does not give its answer away."""
    asked, answer = content(question.name), content(question.answer)
    # What happened next is told of someone whom the question names, so only its verb need be new.
    needed = 1 if question.basis is Basis.ORDER else max(1, len(answer) / 2)
    is_told = len(answer - asked) < needed
    sentences = {" ".join(each.text.split()) for each in question.evidence}
    is_sized = len(asked) > 1 and len(question.name.split()) <= _LONGEST_QUESTION
    return len(sentences) > 1 and is_sized and not is_told


class _Sentences:
    """The words of every sentence of the case, and the sentences of every word."""

    def __init__(self, story: Story) -> None:
        self._with: dict[str, set[frozenset[str]]] = defaultdict(set)
        for text in story.texts:
            for own in (content(text.words(sentence)) for sentence in text.sentences):
                for word in own:
                    self._with[word].add(own)

    def answer(self, question: Question) -> bool:
        """Whether any one of them is enough."""
        asked, answer = content(question.name), content(question.answer)
        asked, answer = asked - _TEMPLATE_WORDS, answer - asked
        holders = min((self._with[word] for word in answer), key=len)
        return any(answer <= own and len(asked & own) >= _ENOUGH * len(asked) for own in holders)


def _best_first(question: Question) -> tuple[float, str, str, object]:
    return -question.score, question.name, question.answer, question.evidence


def _distinct(questions: Iterable[Question]) -> list[Question]:
    """Of those with the same words, the best."""
    kept: dict[Hashable, Question] = {}
    for each in sorted(questions, key=_best_first):
        kept.setdefault((each.name.partition(" ")[0], content(each.name)), each)
    return list(kept.values())


def _ranked(questions: Iterable[Question]) -> list[Question]:
    """A question counts for less with each better one about its event or with its answer."""
    events, answers, lowered = Counter[Iri](), Counter[frozenset[str]](), []
    for each in questions:
        event, answer = each.about[0], content(each.answer)
        score = each.score * _SAME_EVENT ** events[event] * _SAME_ANSWER ** answers[answer]
        events[event] += 1
        answers[answer] += bool(answer)
        about, evidence = tuple(dict.fromkeys(each.about)), tuple(sorted(set(each.evidence)))
        lowered.append(replace(each, score=round(score, 3), about=about, evidence=evidence))
    return [replace(q, rank=n) for n, q in enumerate(sorted(lowered, key=_best_first), 1)]
