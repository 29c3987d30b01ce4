"""A document as the templates read it: its sentences, and phrases fit to stand in a question."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from kairos_kg.model.evidence import EntityMention, EventMention, Evidence, Form, Span
from kairos_kg.model.questions import Support
from kairos_kg.model.vocabulary import Iri
from kairos_kg.questions import words
from kairos_kg.questions.words import WORD, words_of

_LONGEST_PHRASE = 10
_SENTENCES_BACK = 2
_MENTIONS_BACK = 12
_ASIDE = re.compile(
    r"[,;:](?=\s|$)|\s[(\[–—-]|(?<!\d)[–—]|\s(?:who|whom|whose|which|that|where|when)\s"
)
_UNFIT = re.compile(
    r'["“”()\[\]?!]|(?:^|\s)[\'‘]|\bI\b|\b(?:[Ww]e|us|[Oo]ur|[Mm]y|me|[Yy]our?|[Tt]his|[Tt]hese)\b'
)
_DANGLING = words.SMALL - words.PRONOUNS
_NATIONAL = re.compile(r"ian$|can$|ese$|ish$|[^aeiou]i$|^(?:french|dutch|german|greek|west|east)")
_RESUMED = re.compile(r"\s\([^)]*\)\s+\w")
_TITLED = re.compile(r"[A-Z]\w+ [A-Z]")
_ANIMATE = frozenset({"person", "organization", "country"})


@dataclass(frozen=True, eq=False)
class Text:
    """One document of the case."""

    iri: Iri
    evidence: Evidence

    @property
    def text(self) -> str:
        return self.evidence.document.text

    def words(self, span: Span) -> str:
        return " ".join(span.of(self.text).split())

    @cached_property
    def sentences(self) -> list[Span]:
        return sorted({*self.evidence.sentences, *(e.sentence for e in self.evidence.events)})

    @cached_property
    def events_by_sentence(self) -> dict[Span, list[EventMention]]:
        found = defaultdict(list)
        for event in self.evidence.events:
            found[event.sentence].append(event)
        return found

    @cached_property
    def circumstances(self) -> set[tuple[str, int]]:
        """The sentences that name a place or a time, by number, each after "Where" or "When"."""
        places = (each for each in self.evidence.entities if "location" in kinds(each))
        return {
            *(("Where", self.number_of(each.span)) for each in places),
            *(("When", self.number_of(each.span)) for each in self.evidence.times),
        }

    def number_of(self, span: Span) -> int:
        """Which sentence a span begins in."""
        return max(bisect_right(self.sentences, span.start, key=lambda each: each.start) - 1, 0)

    def support(self, span: Span) -> Support:
        sentence = self.sentences[self.number_of(span)]
        return Support(self.evidence.document.name, *sentence, sentence.of(self.text))

    def is_prose(self, span: Span) -> bool:
        """Whether it is in a whole English sentence. A headline drops articles and tense."""
        sentence = self.sentences[self.number_of(span)]
        written = self.words(sentence)
        ends = written.rstrip("\"”'’)").endswith((".", "!", "?"))
        return ends and self.evidence.english(sentence) == written

    @cached_property
    def _entities(self) -> dict[Span, EntityMention]:
        mentions = self.evidence.entities
        return {each.head: each for each in mentions} | {each.span: each for each in mentions}

    def entity(self, span: Span | None) -> EntityMention | None:
        """The mention with this span or this head, as "the fire" has an event's trigger."""
        return self._entities.get(span) if span else None

    @cached_property
    def _chains(self) -> dict[int, list[EntityMention]]:
        chains = defaultdict(list)
        for mention in sorted(self.evidence.entities, key=lambda each: each.span):
            chains[mention.chain].append(mention)
        return chains

    def earlier(self, mention: EntityMention) -> list[EntityMention]:
        """The last few mentions of its chain that are no pronouns, nearest first."""
        chain = self._chains[mention.chain]
        end = bisect_left(chain, mention.span, key=lambda each: each.span)
        before = reversed(chain[max(0, end - _MENTIONS_BACK) : end])
        return [each for each in before if each.form is not Form.PRONOUN]

    def antecedent(self, mention: EntityMention) -> EntityMention | None:
        """What a pronoun stands for, if that is near and agrees with it. Others are their own."""
        if mention.form is not Form.PRONOUN:
            return mention
        pronoun, found = self.words(mention.span).lower(), next(iter(self.earlier(mention)), None)
        if not found or pronoun not in words.PRONOUNS:
            return None
        sentence = self.number_of(found.span)
        beside = (e for e in self.earlier(mention) if self.number_of(e.span) == sentence)
        found = next((each for each in beside if each.form is Form.NAME), found)
        near = self.number_of(mention.span) - sentence <= _SENTENCES_BACK
        number = self.is_plural(found) == (pronoun not in words.SINGULAR_PRONOUNS)
        kind = pronoun in ("they", "them") or (pronoun == "it") != ("person" in kinds(found))
        return found if near and number and kind else None

    def fullest(self, mention: EntityMention) -> EntityMention:
        """ "Usman Khan" for "Khan", if its chain has that."""
        own = set(words_of(self.words(mention.head)))
        longer = (e for e in self.earlier(mention) if own < set(words_of(self.words(e.head))))
        return next((each for each in longer if self.name(each)), mention)

    def noun(self, mention: EntityMention) -> str:
        return "".join(words_of(self.words(mention.head))[-1:])

    def is_plural(self, mention: EntityMention) -> bool:
        noun = self.noun(mention)
        counted = noun in words.NUMBERS - {"one"} or noun.replace(",", "").isdigit()
        return mention.form is not Form.NAME and (counted or words.is_plural(noun))

    def phrase(self, span: Span, head: Span | None = None) -> str:
        """The words without their asides, as they would stand inside a sentence. Empty if unfit."""
        kept = head.end if head and span.holds(head) else span.start + 1
        aside = _ASIDE.search(self.text, kept, span.end)
        end = aside.start() if aside else span.end
        phrase = re.sub("['’]s?$", "", self.words(Span(span.start, end)))
        own = words_of(phrase)
        if not 0 < len(own) <= _LONGEST_PHRASE or own[-1] in _DANGLING or _UNFIT.search(phrase):
            return ""
        # A clause is no clause once it is cut, and a bracket may stand in the middle of a phrase.
        if aside and (own[0] == "that" or _RESUMED.match(self.text, end, span.end)):
            return ""
        if ", " in phrase or ("both" in own and "and" not in own):
            return ""
        is_opening = not WORD.search(self.text, self.support(span).start, span.start)
        lower = own[0] in words.SMALL or (is_opening and not self._is_proper(span.start, own[0]))
        is_acronym = re.match(r"[A-Z]\.?[A-Z]", phrase)
        return phrase[0].lower() + phrase[1:] if lower and not is_acronym else phrase

    def name(self, mention: EntityMention | None) -> str:
        """An entity mention as a phrase."""
        return self.phrase(mention.span, mention.head) if mention else ""

    def _is_proper(self, start: int, word: str) -> bool:
        if word in words.NUMBERS:
            return False
        if _TITLED.match(self.text, start):
            return True
        unsure = not words.is_known(word) or word in self._capitalised or _NATIONAL.search(word)
        return start in self._name_starts or bool(unsure and word not in self._lower_case)

    @cached_property
    def _name_starts(self) -> set[int]:
        names = (each for each in self.evidence.entities if each.form is Form.NAME)
        return {each.head.start for each in names}

    @cached_property
    def _capitalised(self) -> set[str]:
        return {each.lower() for each in re.findall(r"(?<=[a-z,] )[A-Z]\w*", self.text)}

    @cached_property
    def _lower_case(self) -> set[str]:
        return set(re.findall(r"\b[a-z]\w*", self.text))


def kinds(mention: EntityMention | None) -> list[str]:
    """The names of its types, from coarse to fine."""
    return [typing.name for typing in mention.typings] if mention else []


def is_animate(mention: EntityMention | None) -> bool:
    """Whether one asks for it with "who"."""
    return not _ANIMATE.isdisjoint(kinds(mention))


def definite(phrase: str) -> str:
    """
    >>> definite("a wildfire"), definite("the fire"), definite("strong winds")
    ('the wildfire', 'the fire', 'the strong winds')
    """
    first, _, rest = phrase.partition(" ")
    if first in ("a", "an"):
        return f"the {rest}"
    determined = first in words.DETERMINERS | {"at", "about"} or re.search("['’]s? ", phrase)
    return phrase if determined or not phrase else f"the {phrase}"
