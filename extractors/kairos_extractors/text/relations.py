"""Relations between entity mentions, read off the dependency parse.

The rules look at English lemmas, which a reading has in every language. Most turn on a noun that
names a tie, such as "president" or "wife": it has a holder, and an owner that it is of.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from kairos_extractors.text import ties
from kairos_extractors.text.reading import Reading
from kairos_extractors.text.ties import Tie
from kairos_kg.model import relations as kinds
from kairos_kg.model.evidence import EntityMention, Form, RelationMention
from kairos_kg.model.identities import Nature
from kairos_kg.model.parts import Modality
from kairos_kg.model.references import nature_of


class _Found(NamedTuple):
    """All but the first are word numbers. The `cue` says how the tie is meant."""

    tie: Tie
    holder: int
    owner: int
    cue: int
    confidence: float
    is_over: bool = False


def find_relations(
    reading: Reading, entities: Mapping[int, EntityMention]
) -> tuple[RelationMention, ...]:
    """`entities` are the document's mentions, by head word."""
    parse, best = _Parse(reading, entities), dict[object, RelationMention]()
    for word in range(len(reading.words)):
        for found in (*parse.by_noun(word), *parse.by_verb(word), *parse.by_place(word)):
            if own := parse.mention(found):
                best.setdefault((own.kind, own.subject, own.object), own)
    return tuple(sorted(best.values(), key=lambda own: (own.span, own.kind, own.subject)))


class _Parse:
    def __init__(self, reading: Reading, entities: Mapping[int, EntityMention]) -> None:
        self._reading, self._entities = reading, entities
        self._lemmas = [lemma.lower() for lemma in reading.lemmas]
        named = [head for head, each in entities.items() if each.form is Form.NAME]
        self._names = {w: h for h in named for w in reading.segments.words_at(*entities[h].head)}
        self._countries = {
            self._lemmas[head].rstrip("aeoy"): head
            for head in reversed(named)
            if nature_of(each.name for each in entities[head].typings) is Nature.COUNTRY
            and len(reading.segments.words_at(*entities[head].head)) == 1
        }

    def _head(self, word: int) -> int | None:
        """The head of the mention that a word is, or whose name it is part of."""
        for _ in range(4):
            if word in self._entities:
                return word
            if self._reading.relations[word] not in ("flat", "compound"):
                break
            word = self._reading.parents[word]
        return next((w for w in self._below(word, "flat") if w in self._entities), None)

    def _below(self, word: int, *relations: str) -> list[int]:
        return self._reading.dependents(word, *relations)

    def _marker(self, word: int) -> str:
        return " ".join(self._lemmas[each] for each in self._below(word, "case"))

    def _nature(self, head: int) -> Nature:
        nature = nature_of(typing.qnode or "" for typing in self._entities[head].typings[:1])
        return Nature.PLACE if nature.is_place else nature

    def _with_conjuncts(self, word: int) -> list[int]:
        return [word, *(each for each in self._below(word, "conj") if not self._marker(each))]

    def _subjects(self, predicate: int) -> list[int]:
        """Also those that it takes from a noun that it describes, or from the verb before it."""
        reading, parent = self._reading, self._reading.parents[predicate]
        relation, own = reading.relations[predicate], self._below(predicate, "nsubj")
        is_relative = all(self._lemmas[each] in ("who", "which", "that") for each in own)
        if relation == "acl" and is_relative:
            return [parent]
        is_shared = relation == "conj" or (
            relation in ("xcomp", "obl") and self._lemmas[parent] in ties.BEING
        )
        if not own and is_shared:
            own = self._below(parent, "obj") * (relation != "conj") or self._below(parent, "nsubj")
        return [each for word in own for each in self._with_conjuncts(word)]

    def by_noun(self, word: int) -> Iterator[_Found]:
        lemmas, reading = self._lemmas, self._reading
        tie = ties.NOUNS.get(" ".join(lemmas[max(word - 1, 0) : word + 1])) or ties.NOUNS.get(
            lemmas[word]
        )
        if not tie or reading.pos[word] == "VERB":
            return
        if (
            reading.relations[word] in ("compound", "amod")
            and lemmas[reading.parents[word]] in ties.NOUNS
        ):
            return  # "chief economist"
        if ties.LESSER.intersection(self._beside(word)):
            tie = (
                ties.WORKS
                if tie.inverse and tie.owner == ties.BODY
                else tie._replace(holder=frozenset())
            )
        holders = self._holders(word)
        for owner in self._owners(word, tie):
            if holder := [each for each in holders if self._head(each) != self._head(owner)]:
                yield from (_Found(tie, each, owner, word, 0.85) for each in holder)

    def _beside(self, word: int) -> list[str]:
        """The words that qualify a noun, with those that a hyphen joins to it."""
        close = [w for w in (word - 1, word + 1) if 0 <= w < len(self._lemmas)]
        joined = [2 * w - word for w in close if self._lemmas[w] == "-"]
        words = (*self._below(word, "amod", "compound", "advmod"), *close[:1], *joined)
        return [self._lemmas[w].rstrip("-") for w in words if 0 <= w < len(self._lemmas)]

    def _holders(self, word: int) -> list[int]:
        """Who is said to be the president: beside it, before "is", or after it as a title."""
        reading, parent = self._reading, self._reading.parents[word]
        relation = reading.relations[word]
        is_predicate = self._below(word, "cop") or relation == "xcomp"
        if is_predicate or (relation == "obl" and self._marker(word) == "as"):
            return self._subjects(word)
        if titled := self._titled(word):
            return titled
        if named := self._below(word, "appos"):
            return [each for own in named for each in self._with_conjuncts(own)]
        if relation == "conj" and not self._below(word, "det", "nmod:poss"):
            is_second_title = self._lemmas[parent] in ties.NOUNS and parent < word
            return self._holders(parent) if is_second_title else [word]
        is_aside = relation == "nmod" and not self._marker(word) and reading.pos[parent] == "PROPN"
        if relation == "appos" or is_aside:
            return [parent]
        return self._subjects(word) if self._below(word, "nsubj") else [word]

    def _after(self, word: int) -> tuple[list[int], int]:
        """The named body right after a title, if any, and the word that follows them both."""
        stop, place = self._reading.sentence(word).stop, word + 1
        while place < stop and self._lemmas[place] in ("of", "the"):
            place += 1
        is_genitive = place > word + 1 or self._reading.language != "en"
        if is_genitive and (body := self._name_at(place)) and self._nature(body[0]) in ties.BODY:
            return [body[0]], body[1] + (body[1] < stop and self._lemmas[body[1]] == ",")
        return [], word + 1

    def _name_at(self, word: int) -> tuple[int, int] | None:
        """The head of the name that a word is in, and the word after that name."""
        if word < len(self._lemmas) and (head := self._names.get(word)) is not None:
            return head, self._reading.segments.words_at(*self._entities[head].head)[-1] + 1
        return None

    def _titled(self, word: int) -> list[int]:
        """By word order, which is surer than the parse: "the mayor of Kyiv, Vitali Klitschko"."""
        place = self._after(word)[1]
        if place not in self._reading.sentence(word) or self._reading.pos[place] != "PROPN":
            return []
        name = self._name_at(place)
        return (
            [name[0] if name else place] if not name or self._nature(name[0]) in ties.PERSON else []
        )

    def _owners(self, word: int, tie: Tie) -> Iterator[int]:
        reading = self._reading
        markers = ("of", "for", "at", "with") if tie is ties.WORKS else ("of",)
        for each in self._below(word, "nmod", "nmod:poss", "compound", "obl"):
            marker = self._marker(each)
            if reading.relations[each] in ("nmod:poss", "compound") or marker in (*markers, ""):
                yield from self._with_conjuncts(each)[: 1 + (marker == "of")]
        if Nature.PERSON in tie.owner:
            return
        yield from self._after(word)[0]
        # In "NATO chief Stoltenberg", the parser may hang both words on the name.
        before = word - 1 - (" ".join(self._lemmas[word - 1 : word + 1]) in ties.NOUNS)
        if before in reading.sentence(word) and self._titled(word):
            yield from [self._names[before]] if before in self._names else self._lands(before)

    def _lands(self, adjective: int) -> list[int]:
        """The country that "Ukrainian" is of, if the document names it anywhere."""
        word = self._lemmas[adjective]
        if self._reading.pos[adjective] != "ADJ":
            return []
        stems = (word.removesuffix(ending) for ending in ties.NATIONAL if word.endswith(ending))
        return [self._countries[stem] for stem in stems if stem in self._countries][:1]

    def by_verb(self, word: int) -> Iterator[_Found]:
        if self._reading.pos[word] not in ("VERB", "ADJ"):
            return
        for other in self._below(word, "obj", "obl", "nmod"):
            marker = self._marker(other)
            key = self._lemmas[word] if marker == "by" else f"{self._lemmas[word]} {marker}".strip()
            if not (tie := ties.VERBS.get(key) or ties.LEAVING.get(key)):
                continue
            if not marker and self._reading.relations[other] != "obj":
                continue
            for subject in self._subjects(word):
                for each in self._with_conjuncts(other):
                    holder, owner = (each, subject) if marker == "by" else (subject, each)
                    yield _Found(tie, holder, owner, word, 0.8, key in ties.LEAVING)

    def by_place(self, word: int) -> Iterator[_Found]:
        """`word` is the larger place: "Paris, Texas", "a market in Kabul", "Kabul is in Asia"."""
        if word not in self._entities or self._nature(word) is not Nature.PLACE:
            return
        reading, parent, marker = self._reading, self._reading.parents[word], self._marker(word)
        relation, is_name = reading.relations[word], reading.pos[word] == "PROPN"
        if marker == "in" and self._below(word, "cop"):
            yield from (_Found(ties.LIES, each, word, word, 0.85) for each in self._subjects(word))
            return
        start = reading.extents[word].start
        if is_name and self._ends_an_address(word, start) and (inner := self._head(start - 2)):
            yield _Found(ties.LIES, inner, word, word, 0.8)
        is_owner = relation == "nmod:poss" and self._lemmas[parent] in ties.SETTLEMENTS
        is_around = (
            relation == "nmod" and marker == "in" and self._lemmas[parent] not in ties.COMPASS
        )
        if is_name and (is_owner or is_around):
            named = self._below(parent, "appos") + [
                each for each in self._below(parent, "nmod") if self._is_called(parent, each)
            ]
            if reading.relations[parent] == "appos" or reading.relations[parent] == "root":
                named += self._holders(parent)
            yield from (_Found(ties.LIES, each, word, parent, 0.75) for each in named or [parent])

    def _is_called(self, noun: int, name: int) -> bool:
        """ "The town of Bucha"."""
        return self._lemmas[noun] in ties.SETTLEMENTS and self._marker(name) == "of"

    def _ends_an_address(self, word: int, start: int) -> bool:
        """After a name and a comma, and not in a list such as "France, Spain and Italy"."""
        reading, sentence = self._reading, self._reading.sentence(word)
        if start - 2 < sentence.start or reading.words[start - 1] != ",":
            return False
        after = self._lemmas[word + 1 : min(word + 3, sentence.stop)]
        is_list = reading.relations[word] == "conj" and (
            {"and", "or"}.intersection(after) or len(self._below(reading.parents[word], "conj")) > 1
        )
        is_phrase = reading.relations[word] in ("appos", "nmod", "conj", "flat", "list")
        is_phrase &= not self._below(word, "det") and self._marker(word) == ""
        return is_phrase and not is_list and reading.pos[start - 2] == "PROPN"

    def mention(self, found: _Found) -> RelationMention | None:
        """None unless both ends are mentions of the kinds that the tie joins."""
        tie, holder, owner = found.tie, self._head(found.holder), self._head(found.owner)
        if holder is None or owner is None or holder == owner:
            return None
        one, other = self._entities[holder], self._entities[owner]
        if self._nature(holder) not in tie.holder or self._nature(owner) not in tie.owner:
            return None
        kind = tie.kind
        if kind in (kinds.HEAD_OF_STATE, kinds.HEAD_OF_GOVERNMENT):
            kind = kind if self._nature(owner) is Nature.PLACE else kinds.LEADER
        if tie is ties.LIES and other.form is not Form.NAME:
            return None
        subject, target = (other, one) if tie.inverse else (one, other)
        said = self._qualifiers(found.cue)
        former = found.is_over or bool(ties.FORMER & said) or self._was(found)
        marks = {
            Modality.NEGATED: ties.DENIAL & said and "longer" not in said,
            Modality.IRREALIS: ties.UNREAL & said,
            Modality.HEDGED: ties.DOUBT & said,
        }
        if found.is_over and (marks[Modality.NEGATED] or marks[Modality.IRREALIS]):
            former, marks = False, {}  # who will not leave, or has yet to, is a member
        words = [w for w in (holder, owner, found.cue) if w in self._reading.sentence(found.cue)]
        return RelationMention(
            span=self._reading.span(range(min(words), max(words) + 1)),
            kind=kind,
            subject=subject.span,
            object=target.span,
            modality=tuple(sorted(mark for mark, present in marks.items() if present)),
            former=former,
            confidence=round(found.confidence * min(one.confidence, other.confidence), 2),
        )

    def _qualifiers(self, cue: int) -> set[str]:
        """What is said of a cue, and of a verb that only links it to its subject."""
        reading, parent = self._reading, self._reading.parents[cue]
        is_linked = (
            reading.relations[cue] in ("xcomp", "obl") and self._lemmas[parent] in ties.BEING
        )
        words = [cue, *[parent] * is_linked]
        for _ in range(2):
            words += [w for own in words for w in self._below(own, "advmod", "aux", "det", "mark")]
        said = {self._lemmas[word] for word in words} | {reading.words[w].lower() for w in words}
        said.update(*(reading.cues.get(word, ()) for word in words))
        if reading.pos[cue] == "VERB":
            return said
        return said | set(self._beside(cue))

    def _was(self, found: _Found) -> bool:
        """ "Was president until 2019". The past tense alone is how news tells everything."""
        below = self._below(found.cue, "obl", "nmod") + self._below(found.owner, "nmod")
        if self._reading.relations[found.cue] in ("xcomp", "obl"):
            below += self._below(self._reading.parents[found.cue], "obl")
        return any(self._marker(word) == "until" for word in below)
