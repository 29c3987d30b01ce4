"""Who or what a phrase speaks of, reduced to what can tell it from another."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from kairos_kg.hypotheses.lexicon import lexicon
from kairos_kg.hypotheses.reading import Sentence, head_entity
from kairos_kg.model.evidence import EntityMention, Form, Quantity, Span
from kairos_kg.model.graph import Entity
from kairos_kg.model.names import type_iri
from kairos_kg.model.spelling import name_key, sound
from kairos_kg.model.stems import stem
from kairos_kg.model.vocabulary import Iri

PERSON, ORGANISATION, LOCATION = map(type_iri, ("Q215627", "Q43229", "Q17334923"))
NUMBER = re.compile(
    r"(?i)[\d.,]+|(?:\w+-)?(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|(?:dozen|score|hundred|thousand|[mb]illion)s?)"
)
_OPENING = re.compile(
    r"(?i)\W*(?:(?:by|on|to|at|in|into|through|from|of|for|with|that|either)\s+)*"
)
_CLOSING = re.compile(
    r"[,;:(.]\s|[,;:(.]$|\s(?:who|which|that|where|when|after|before|while|as|and|but|in|at|on"
    r"|near|for|with|from|during|to|outside|according|said|says|rather|not)\b"
)
_TITLED = re.compile(r"(?:\s+[A-Z][\w'’-]+)+(?=,|$)")
_DEMONYM = re.compile(r"\b[A-Z][a-z]{2,}(?:an|ish|ese|i)\b(?=[\s-]+[a-z])")
_APPOSITION = re.compile(r",\s+(?:an?|the)\s[^,.;]{3,60}")
_PLURAL = re.compile(r"(?i)(?:[^su'’]s|men|people|children|police|staff|crew)$")
_INDEFINITE = re.compile(r"(?i)(?:an?|one|another)\s")


@dataclass(frozen=True)
class Party:
    """`names` are keys of the words of its name, and `nouns` of the nouns that describe it.

    `description` is all that the sentence calls it, and `words` the short form for people to read.
    """

    names: frozenset[str] = frozenset()
    nouns: frozenset[str] = frozenset()
    sort: Iri | None = None
    several: bool = False
    quantity: Quantity | None = None
    indefinite: bool = False
    words: str = field(default="", compare=False)
    description: str = field(default="", compare=False)
    span: Span | None = field(default=None, compare=False)
    entity: Iri | None = field(default=None, compare=False)

    @property
    def is_anyone(self) -> bool:
        """As "people" and "no one" are, which fit any others."""
        return not self.names and self.nouns <= {"people"}


def name_keys(name: str) -> frozenset[str]:
    """The words that tell a name from others, and its initials, by which it may also go."""
    words = re.findall(r"\w+", name.replace(".", ""))
    telling = [w for w in words if stem(w) not in lexicon().lists["plainNames"]] or words
    initials = "".join(word[0] for word in words if word[0].isupper())
    keys = {word.lower() if word.isupper() else _word_key(word) for word in telling if word[1:]}
    return frozenset(keys | ({initials.lower()} if initials[1:] and words[1:] else set()))


def _word_key(word: str) -> str:
    """Its consonants, unless they are too few to tell "Lee" from "Ali"."""
    return key if len(key := name_key(word)) > 2 else sound(word)


def nations_of(party: Party) -> frozenset[str]:
    """ "Russia" and "Russian troops" give the same key."""
    known = lexicon().nations.within(party.words) if re.search("[A-Z]", party.words) else []
    named = [party.words] if party.sort == LOCATION and party.names else []
    adjectives = [word for word in _DEMONYM.findall(party.words) if not _is_common(word)]
    return frozenset(known or (word[:4].lower() for word in (*named, *adjectives)))


def party_at(sentence: Sentence, span: Span) -> Party | None:
    """None for a pronoun that stands for nothing known."""
    text, core = sentence.text, _core(sentence, span)
    mention = head_entity(sentence, core)
    if not (words := sentence.words(core)):
        return None
    if not mention:
        last = words.split()[-1]
        nouns = frozenset({lexicon().noun(last)})
        several = bool(_PLURAL.search(last))
        return Party(nouns=nouns, several=several, words=words, description=words, span=core)
    thing, told = sentence.reading.thing(mention), [mention]
    if mention.form is Form.PRONOUN and not mention.quantity:
        if not (told := sentence.reading.chains.get(mention.chain, [])[:2]):
            return None
        named = next((each for each in told if each.form is Form.NAME), told[0])
        words = sentence.words(Span(named.span.start, named.head.end))
    names = [name for each in told if (name := _name(sentence, each))]
    if names and isinstance(thing, Entity) and name_keys(thing.name) & name_keys(names[0]):
        names.append(thing.name)
    apposed = _APPOSITION.match(text, core.end, sentence.span.end) if names else None
    description = words + (apposed[0] if apposed else "")
    return Party(
        names=frozenset().union(*map(name_keys, names)),
        nouns=frozenset(_nouns(sentence, told, description if names else "")),
        sort=told[0].typings[0].qnode if told[0].typings else None,
        several=not names and _is_plural(sentence, told[0]),
        quantity=mention.quantity,
        indefinite=bool(_INDEFINITE.match(words)),
        words=names[0] if names and told[0].form is Form.NAME else words,
        description=description,
        span=core,
        entity=thing.iri if thing else None,
    )


def _core(sentence: Sentence, span: Span) -> Span:
    """A phrase without its preposition, or the clauses and phrases that follow its noun."""
    opening = _OPENING.match(sentence.text, *span)
    start = opening.end() if opening else span.start
    mention = head_entity(sentence, Span(start, span.end))
    least = mention.head.end if mention and mention.span.start <= start + 12 else start
    closing = _CLOSING.search(sentence.text, least, span.end)
    return Span(start, closing.start() if closing else span.end)


def _name(sentence: Sentence, mention: EntityMention) -> str:
    """The name in "Lee" or "union leader Ana Lee". The capital of "Rebels say…" makes none."""
    head = sentence.words(mention.head)
    if mention.form is not Form.NAME:
        titled = _TITLED.match(sentence.text, mention.head.end, mention.span.end)
        ending = _TITLED.search(sentence.words(Span(mention.span.start, mention.head.end)))
        named = titled or (None if _is_common(head) else ending)
        return " ".join(named[0].split()) if named else ""
    if _is_common(head):
        return ""
    is_person = any(typing.qnode == PERSON for typing in mention.typings)
    opens = mention.head.start <= sentence.span.start + 1 and " " not in head
    doubtful = opens and head.istitle() and head not in sentence.reading.capitalised
    return "" if doubtful and (head.endswith("s") or not is_person) else head


def _is_common(words: str) -> bool:
    known = lexicon()
    tables = (known.nouns, known.parties, known.causes)
    return " " not in words and not words.isupper() and any(t.within(words) for t in tables)


def _nouns(sentence: Sentence, told: Iterable[EntityMention], description: str) -> Iterable[str]:
    """The head nouns, or for a name the words that stand beside it."""
    for mention in told:
        if not _name(sentence, mention) or mention.form is not Form.NAME:
            head = sentence.words(mention.head).split()[-1]
            yield "people" if NUMBER.fullmatch(head) else lexicon().noun(head)
    yield from (lexicon().noun(word) for word in re.findall(r"\b[a-z]{4,}", description))


def _is_plural(sentence: Sentence, mention: EntityMention) -> bool:
    if amount := mention.quantity:
        return not amount.unit and (amount.at_least or amount.at_most or 0) > 1
    return bool(_PLURAL.search(sentence.words(mention.head)))
