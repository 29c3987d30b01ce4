"""Model-labelled news in other languages: triggers, arguments, entities and dependency trees.

The markup gives only phrases and their heads. The other labels follow from those and from each
language's function words, by the conventions of the English corpora.
"""

import tomllib
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from kairos_kg.model.errors import InputError
from training.corpora.annotated import Annotated, Entity, Event, Role, from_words
from training.corpora.bracketed import KINDS, ROLES, Phrase, Word, parse_sentence

FOLDER = Path(__file__).parent.parent / "news"

_HELD_OUT_EVERY = 10
_SUBJECTS = frozenset("0S")
# For each class of function word: its part of speech and its relation to the head of its phrase.
_FUNCTIONS = {
    "adposition": ("ADP", "case"), "adverb": ("ADV", "advmod"), "auxiliary": ("AUX", "aux"),
    "coordinator": ("CCONJ", "cc"), "determiner": ("DET", "det"), "modal": ("AUX", "aux"),
    "negation": ("PART", "advmod"), "number": ("NUM", "nummod"),
    "possessive": ("PRON", "nmod:poss"), "pronoun": ("PRON", "obj"),
    "punctuation": ("PUNCT", "punct"), "reflexive": ("PRON", "expl"),
    "subordinator": ("SCONJ", "mark"),
}  # fmt: skip
_OPENERS = frozenset({"adposition", "coordinator", "punctuation", "subordinator"})
_ADJUNCTS = {"modal": "ARGM-MOD", "negation": "ARGM-NEG"}
# Factuality is on the scale of Universal Decompositional Semantics.
_STATUSES = {
    "": (1.05, {"polarity": "pos", "certainty": "certain", "future": "non_future"}),
    "!": (-1.05, {"polarity": "neg", "certainty": "certain"}),
    ">": (-0.3, {"polarity": "pos", "future": "future"}),
    "?": (0.3, {"polarity": "pos", "certainty": "possible"}),
}


@dataclass(frozen=True)
class Grammar:
    """The class of each function word, and whether a noun comes before its adjectives."""

    classes: Mapping[str, str]
    noun_first: bool

    def class_of(self, word: Word) -> str:
        if word.mark or word.text == "%":
            return ""
        if not word.text[0].isalpha():
            return "number" if word.text[0].isdigit() else "punctuation"
        return self.classes.get(word.text, "")

    def head(self, phrase: Phrase) -> Word:
        """The marked word, or else the noun, the name, or what stands in for one."""
        content = [word for word in phrase.words if not self.class_of(word)]
        common = [word for word in content if not word.text[0].isupper()]
        choices = (
            [word for word in phrase.words if word.mark]
            or (common if self.noun_first else common[::-1])
            or content
            or [word for word in phrase.words[::-1] if self.class_of(word) not in _OPENERS]
            or [word for word in phrase.words if phrase.function == "R"]
        )
        if not choices:
            raise ValueError("a phrase has no word of its own to be its head")
        return choices[0]

    def extent(self, words: Sequence[Word]) -> range:
        """Without the preposition or comma that leads in."""
        first = next((word for word in words if self.class_of(word) not in _OPENERS), words[0])
        last = next(word for word in words[::-1] if word.text not in {",", ".", ":"})
        return range(first.number, last.number + 1)


def read_news(path: Path, *, held_out: bool) -> list[Annotated]:
    """Each paragraph of LANGUAGE.txt as a document: every tenth line, or all the others."""
    settings = tomllib.loads(path.with_suffix(".toml").read_text(encoding="utf-8"))
    classes = {word: name for name, words in settings["words"].items() for word in words.split()}
    grammar = Grammar(classes, settings["noun_first"])
    text = unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig"))
    if not text.strip():
        raise InputError(path, "it holds no sentence. Write some, or remove the file.")
    paragraphs: list[list[tuple[int, str]]] = [[]]
    count = 0
    for number, line in enumerate(text.splitlines(), start=1):
        if not line.strip():
            paragraphs.append([])
            continue
        count += 1
        if (count % _HELD_OUT_EVERY == 0) == held_out:
            paragraphs[-1] += [(number, sentence) for sentence in line.split("|")]
    return [_document(path, lines, grammar) for lines in paragraphs if lines]


def _document(path: Path, lines: Sequence[tuple[int, str]], grammar: Grammar) -> Annotated:
    trees: list[Phrase] = []
    sentences: list[list[str]] = []
    for number, markup in lines:
        try:
            trees.append(parse_sentence(markup, sum(map(len, sentences))))
            _check_heads(trees[-1], grammar)
        except ValueError as error:
            raise InputError(path, f"{error}. Correct the markup.", line=number) from error
        words = [word.text for word in trees[-1].all_words]
        # The markup keeps capitals for names, so that they are known at the start of a sentence.
        first = next((n for n, word in enumerate(words) if word[0].isalnum()), 0)
        words[first] = words[first][0].upper() + words[first][1:]
        sentences.append(words)
    document = from_words(f"{path.stem}-{lines[0][0]}", sentences)
    for tree in trees:
        _label(document, grammar, [tree])
    document.entities.sort(key=lambda entity: entity.head)
    return document


def _check_heads(phrase: Phrase, grammar: Grammar) -> None:
    grammar.head(phrase)
    for part in phrase.parts:
        _check_heads(part, grammar)


def _label(document: Annotated, grammar: Grammar, path: Sequence[Phrase]) -> None:
    """Label the last phrase of a path down from the sentence, and all that is inside it."""
    phrase = path[-1]
    head = grammar.head(phrase)
    above = grammar.head(path[-2]) if len(path) > 1 else head
    kind = _kind(phrase, head, grammar)
    document.parents[head.number] = above.number
    document.tags["relation"][head.number] = _relation(path, grammar)
    if pos := _head_pos(phrase, head, grammar):
        document.tags["pos"][head.number] = pos
    _label_dependents(document, grammar, phrase, head)
    if kind:
        conjuncts = [part for part in phrase.parts if part.function == "&"]
        others = {word for part in conjuncts for word in part.all_words}
        words = grammar.extent([word for word in phrase.all_words if word not in others])
        document.entities.append(Entity(words, head.number, kind, ""))
    if head.is_trigger:
        document.events.append(Event((head.number,)))
        document.predicates.append(Event((head.number,), "", _roles(path, grammar)))
        factuality, tags = _STATUSES[head.status]
        document.values["factuality"][head.number] = factuality
        for task, tag in tags.items():
            document.tags[task][head.number] = tag
    for word in phrase.words:
        # PropBank has senses for some auxiliaries, adjectives and verbs of state.
        if word.is_trigger or document.tags["pos"].get(word.number, "AUX") not in {"AUX", "ADJ"}:
            document.tags["predicate"][word.number] = "yes" if word.is_trigger else "no"
    for part in phrase.parts:
        _label(document, grammar, [*path, part])


def _kind(phrase: Phrase, head: Word, grammar: Grammar) -> str:
    if phrase.kind:
        return KINDS[phrase.kind]
    if head.is_trigger:
        return "event" if head.mark == "#" else ""
    if phrase.function == "T":
        return "time"
    return "place" if phrase.function == "L" and grammar.class_of(head) != "adverb" else ""


def _is_nominal(phrase: Phrase, grammar: Grammar) -> bool:
    head = grammar.head(phrase)
    has_preposition = any(grammar.class_of(word) == "adposition" for word in phrase.words)
    return bool(_kind(phrase, head, grammar)) or (has_preposition and head.mark != "*")


def _head_pos(phrase: Phrase, head: Word, grammar: Grammar) -> str:
    if head.mark == "*":
        return "VERB"
    if head.text == "%":
        return "SYM"
    if phrase.function == "R":
        return "ADV" if grammar.class_of(head) == "adverb" else "PRON"
    if own := grammar.class_of(head):
        return "PRON" if own in {"determiner", "subordinator"} else _FUNCTIONS[own][0]
    if not _kind(phrase, head, grammar):
        return ""
    return "NOUN" if head.text.islower() else "PROPN"


def _label_dependents(document: Annotated, grammar: Grammar, phrase: Phrase, head: Word) -> None:
    nominal = _is_nominal(phrase, grammar)
    name = None if head.text.islower() else head
    for word in phrase.words:
        if word == head:
            continue
        parent, own = head, grammar.class_of(word)
        if own:
            pos, relation = _FUNCTIONS[own]
            if own == "adposition" and head.mark == "*":
                pos, relation = "SCONJ", "mark"
            elif own == "auxiliary" and head.mark != "*":
                relation = "cop"
        elif word.text.islower() or word.number < head.number:
            pos, relation = ("ADJ", "amod") if nominal else ("ADV", "advmod")
        else:
            pos, relation = "PROPN", "flat" if name else "appos"
            parent, name = name or head, name or word
        document.parents[word.number] = parent.number
        document.tags["pos"][word.number] = pos
        document.tags["relation"][word.number] = relation


def _relation(path: Sequence[Phrase], grammar: Grammar) -> str:
    if len(path) == 1:
        return "root"
    outer, phrase = path[-2:]
    head, function = grammar.head(phrase), phrase.function
    classes = {grammar.class_of(word) for word in phrase.words if word != head}
    under_noun = _is_nominal(outer, grammar)
    if function == "&":
        return "conj"
    if head.mark == "*":
        if under_noun or not function:
            return "acl" if under_noun else "parataxis"
        if function in _SUBJECTS:
            return "csubj"
        return "advcl" if function.isalpha() else "xcomp" if head.shared else "ccomp"
    if grammar.class_of(head) == "adverb":
        return "advmod"
    if function == "R":
        has_subject = any(part.function in _SUBJECTS for part in outer.parts)
        return "obl" if "adposition" in classes else "obj" if has_subject else "nsubj"
    if function in _SUBJECTS and (not under_noun or function == "S"):
        return "nsubj"
    if under_noun:
        return "appos" if phrase.words[0].text == "," and "adposition" not in classes else "nmod"
    is_object = function == "1" and ("adposition" not in classes or phrase.kind == "p")
    return "obj" if is_object else "obl"


def _roles(path: Sequence[Phrase], grammar: Grammar) -> tuple[Role, ...]:
    phrase = path[-1]
    head = grammar.head(phrase)
    roles = [Role("V", range(head.number, head.number + 1))]
    for word in phrase.words:
        if label := _ADJUNCTS.get(grammar.class_of(word)):
            roles.append(Role(label, range(word.number, word.number + 1)))
    shared = f"ARG{head.shared}" if head.shared else "ARGM-LOC"
    for part in phrase.parts:
        if label := f"R-{shared}" if part.function == "R" else ROLES.get(part.function):
            words = [word.number for word in part.all_words if word.text not in {",", ":"}]
            roles.append(Role(label, range(words[0], words[-1] + 1)))
    if head.shared and (borrowed := _borrowed(path, grammar)):
        roles.append(Role(shared, borrowed))
    return tuple(roles)


def _borrowed(path: Sequence[Phrase], grammar: Grammar) -> range | None:
    """The noun that a clause describes, or else the nearest subject above it, if one is written."""
    for outer, inner in zip(path[-2::-1], path[:0:-1], strict=True):
        head = grammar.head(outer)
        if not inner.function and _is_nominal(outer, grammar):
            inside = inner.all_words
            leads = inside[0].number < head.number
            return grammar.extent(
                [
                    word
                    for word in outer.all_words
                    if word not in inside and (word.number > inside[0].number) == leads
                ]
            )
        for part in outer.parts:
            if part.function in _SUBJECTS and part is not inner:
                return grammar.extent(part.all_words)
    return None
