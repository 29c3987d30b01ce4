"""An event mention as a clause that can be turned into a question.

Evidence has roles and no parse, so a clause is read only where the words around the verb leave no
doubt of its voice and tense. Anything else gives no question, which is better than a broken one.
"""

import re
from dataclasses import dataclass, replace

from kairos_kg.model.evidence import ArgumentMention, EntityMention, EventMention, Form, Span
from kairos_kg.model.parts import slot_of
from kairos_kg.questions import words
from kairos_kg.questions.passages import Text, kinds
from kairos_kg.questions.words import WORD, forms, joined, lemmas, listed, words_of

_ADVERBS = listed(
    "also then later already since still again now first both all soon just once so far"
)
_CIRCUMSTANCES = listed("loc dir gol tmp")
# With a patient for its subject and no "was", these are active, and no shortened passive.
_INTRANSITIVE = listed(
    "appear arrive begin break burn capsize climb collapse continue crash derail detonate die "
    "disappear drop drown ease emerge end erupt escalate explode fail fall flee grow ignite "
    "increase land leak move occur open perish plunge recover resume return rise sink slide "
    "spill spread start stop suffer survive travel worsen"
)
_EMPTY_VERBS = listed("be have do say tell add include become remain")
_PLACED = re.compile(r"\b(?:in|at|near|on) (?:the )?[A-Z]")
_POSSESSIVES = listed("his her its their")
_WHILE = listed("after before while whilst by")
_BOUNDARIES = words.PREPOSITIONS | words.JOINERS | listed("according last earlier yesterday today")


@dataclass(frozen=True)
class Part:
    """A phrase of a clause. `entity` is what it names, and for a pronoun `meant` its antecedent."""

    slot: str
    text: str
    confidence: float = 1.0
    entity: EntityMention | None = None
    meant: EntityMention | None = None

    @property
    def preposition(self) -> str:
        first = self.text.partition(" ")[0]
        return first if first in words.PREPOSITIONS and not _is_amount(self.text) else ""

    @property
    def bare(self) -> str:
        return self.text.removeprefix(self.preposition).strip()

    def points_back_to(self, earlier: "Part") -> bool:
        """As a name, a pronoun or "the …" may, and "police", "a man" or another number does not."""
        if not self.entity or not self.meant or not earlier.meant:
            return False
        is_known = self.entity.form is not Form.NOMINAL or self.bare.startswith("the ")
        return is_known and self.meant.quantity in (None, earlier.meant.quantity)

    @property
    def is_core(self) -> bool:
        return self.slot[:1] == "A"


def _is_amount(text: str) -> bool:
    return bool(re.match(r"at least|up to|(?:about|around|over) (?:\d|\w+ty\b)", text))


@dataclass(frozen=True)
class Clause:
    """With an `auxiliary`, `verb` is a participle; with none, it is in the simple past."""

    subject: Part
    auxiliary: str
    lemma: str
    verb: str
    parts: tuple[Part, ...]

    @property
    def is_passive(self) -> bool:
        return bool(self.auxiliary) and not self.verb.endswith("ing")

    def rest(self, without: Part | None = None) -> str:
        """What follows the verb. "Yesterday" would mean nothing in a question, so no time does."""
        return joined(*(p.text for p in self.parts if p is not without and p.slot != "tmp"))

    @property
    def names_a_place(self) -> bool:
        placed = (each for each in self.parts if each.slot != "tmp")
        return any(
            each.slot == "loc" or "location" in kinds(each.meant) or _PLACED.search(each.text)
            for each in placed
        )

    @property
    def predicate(self) -> str:
        return joined(self.auxiliary, self.verb, self.rest())

    @property
    def statement(self) -> str:
        return joined(self.subject.text, self.predicate)

    @property
    def perfect(self) -> str:
        """The statement as it follows "had"."""
        verb = f"been {self.verb}" if self.auxiliary else forms(self.lemma, "VBN")[0]
        return joined(self.subject.text, verb, self.rest())

    @property
    def gerund(self) -> str:
        """As in "after being injured" and "after spotting smoke"."""
        verb = f"being {self.verb}" if self.is_passive else forms(self.lemma, "VBG")[0]
        return joined(verb, self.rest())

    def asking(self, word: str, part: Part | None = None) -> str:
        """The question that opens with `word` and leaves out `part`."""
        if part is self.subject:
            auxiliary = {"were": "was", "are": "is"}.get(self.auxiliary, self.auxiliary)
            return joined(word, auxiliary, self.verb, self.rest()) + "?"
        verb = self.verb if self.auxiliary else self.lemma
        return joined(word, self.auxiliary or "did", self.subject.text, verb, self.rest(part)) + "?"

    def asking_agent(self, word: str, part: Part | None = None) -> str:
        """A passive turned round: "Who arrested the driver?"."""
        past = forms(self.lemma, "VBD")[0]
        return joined(word, past, self.subject.text, self.rest(part)) + "?"

    def about(self, subject: str) -> "Clause":
        return replace(self, subject=replace(self.subject, text=subject))


def part_of(text: Text, argument: ArgumentMention) -> Part | None:
    """A pronoun is replaced by what it stands for. None if the phrase is unfit for a question."""
    entity = text.entity(argument.filler)
    entity = entity if entity and argument.span.holds(entity.head) else None
    phrase, meant = text.phrase(argument.span, entity.head if entity else None), entity
    if entity and entity.form is Form.PRONOUN:
        meant = text.antecedent(entity)
        before = text.words(Span(argument.span.start, max(argument.span.start, entity.span.start)))
        phrase = joined(before, name) if (name := text.name(meant)) else ""
    if not phrase or not words.PRONOUNS.isdisjoint(set(words_of(phrase)) - {"her"}):
        return None
    return Part(slot_of(argument.name), phrase, argument.confidence, entity, meant)


def clause_of(text: Text, mention: EventMention) -> Clause | None:
    first = WORD.match(text.text, mention.span.start)
    if not first or not first[0].islower() or text.entity(mention.span):
        return None
    known = lemmas(first[0], "VERB")
    lemma = mention.lemma if mention.lemma in known else "".join(known[:1])
    stated = {a.span: a for a in reversed(mention.arguments) if not a.inferred}
    arguments = [stated[span] for span in sorted(stated)]
    before = [a for a in arguments if a.span.end <= first.start() and _is_core(a)]
    if not lemma or lemma in _EMPTY_VERBS or len(before) != 1:
        return None
    subject, after = part_of(text, before[0]), [a for a in arguments if a.span.start >= first.end()]
    parts = _parts(text, mention, first.end(), after)
    if not subject or not subject.meant or subject.preposition or parts is None:
        return None
    if subject.text.partition(" ")[0] in _POSSESSIVES:
        return None
    between = text.words(Span(before[0].span.end, first.start()))
    is_plural = text.is_plural(subject.meant) or " and " in subject.text
    auxiliary = _auxiliary(between, first[0], lemma, subject.slot, is_plural)
    if auxiliary is None:
        return None
    verb = first[0] if auxiliary or first[0] in forms(lemma, "VBD") else forms(lemma, "VBD")[0]
    return Clause(subject, auxiliary, lemma, verb, parts)


def _is_core(argument: ArgumentMention) -> bool:
    return bool(re.fullmatch(r"A\d", slot_of(argument.name)))


def _auxiliary(between: str, verb: str, lemma: str, slot: str, is_plural: bool) -> str | None:
    """What stands before the verb in a statement: "were", or nothing. None if that is unclear."""
    tokens = re.findall(r"[\w'’]+|[^\w\s]", between.lower())
    tokens = [each for each in tokens if each not in _ADVERBS and not each.endswith("ly")]
    helpers: list[str] = []
    while tokens and tokens[-1] in words.BE | words.HAVE:
        helpers.insert(0, tokens.pop())
    if tokens and tokens[-1] not in {"and", "but", ",", "who", "which", "that", *_WHILE}:
        return None
    be = next((each for each in helpers if each in ("was", "were")), ("was", "were")[is_plural])
    has_be = not words.BE.isdisjoint(helpers)
    if verb in forms(lemma, "VBG"):
        if has_be:
            return helpers[0] if helpers[0] in ("is", "are") else be
        return "" if tokens and slot == "A0" else None
    if has_be:
        return be if verb in forms(lemma, "VBN") and slot != "A0" else None
    if verb not in forms(lemma, "VBN" if helpers else "VBD"):
        return None
    is_active = slot == "A0" or helpers or lemma in _INTRANSITIVE
    return "" if is_active or verb not in forms(lemma, "VBN") else None


def _parts(
    text: Text, mention: EventMention, start: int, arguments: list[ArgumentMention]
) -> tuple[Part, ...] | None:
    """The phrases that follow the verb with no gap. None if one that it needs is lost."""
    own = [Span(start, max(start, mention.span.end)), *mention.parts]
    loose = [
        Span(*word.span())
        for piece in own
        for word in WORD.finditer(text.text, *piece)
        if not any(each.span.start <= word.start() < each.span.end for each in arguments)
    ]
    pieces: dict[Span, ArgumentMention | None] = dict.fromkeys(loose)
    pieces |= {each.span: each for each in arguments}
    parts, done, broken = [], start, False
    for span, argument in sorted(pieces.items()):
        broken = broken or span.start < done or bool(Span(done, span.start).of(text.text).strip())
        part = part_of(text, argument) if argument else Part("", text.words(span))
        if not argument or _is_core(argument):
            if broken or not part:
                return None
        elif part and (part.slot not in _CIRCUMSTANCES or broken):
            part = None
        parts += [part] if part else []
        done = done if broken else span.end
    # A word straight after the last phrase means that the roles have missed something.
    following = re.compile(r"\s+(\w+)").match(text.text, done, mention.sentence.end)
    is_whole = not following or following[1] in _BOUNDARIES - ({"of"} if parts else {"to", "that"})
    return tuple(parts) if is_whole else None
