"""Which words a denial, a hedge, a condition or a future applies to.

The tagger learnt its syntax on English, so here word order decides. The rules read the words'
English, and hold for all three languages.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from kairos_extractors.text.foreign.word import FINITE, MODIFIERS, NOMINAL, VERBAL, Kind, Word


def _lemmas(words: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in words.split())


_NOT = _lemmas("not never nor without")
_NO = _lemmas("no nobody nothing none")
_HEDGES = _lemmas(
    "allegedly apparently maybe perhaps possibly presumably probably reportedly supposedly"
)
_DOUBTFUL = _lemmas("alleged apparent possible presumed probable supposed suspected")
_JOINERS = _lemmas("and or nor")
# What is denied of these is denied of their subject: "the attack did not happen".
_HAPPENING = _lemmas("happen occur take_place follow")
# And of these, of their object: "it caused no deaths", "there were no deaths".
_YIELDING = _HAPPENING | _lemmas(
    "be have exist there_be there_is cause leave produce provoke result lead inflict bring suffer "
    "sustain receive get give make commit carry_out conduct hold report inform record register "
    "find detect discover identify reveal observe confirm come arrive know regret"
)
_ATTESTING = _lemmas("data evidence indication information news record report message sign trace")
# These hand what is said of them on to the next verb: "did not manage to escape".
_HANDING_ON = _lemmas(
    "be have can must will manage succeed achieve get become begin start arrive reach result "
    "turn_out prove remain stay return allow let go come"
)
_LONGEST_CLAUSE = 40


def find_cues(words: Sequence[Word], sentences: Sequence[range]) -> dict[int, frozenset[str]]:
    """By word: those of "not", "will", "would", "can", "must", "if" and "reportedly" that apply."""
    cues = defaultdict(set)
    for sentence in sentences:
        told = [place for place in sentence if words[place].kind is not Kind.ABSORBED]
        own = _Sentence([words[place] for place in told])
        for cue, marked in own.cues():
            for position in marked:
                cues[told[position]].add(cue)
    return {place: frozenset(found) for place, found in cues.items()}


class _Sentence:
    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words

    def cues(self) -> Iterator[tuple[str, Sequence[int]]]:
        for place, word in enumerate(self.words):
            english, form = word.english, word.analysis.form if word.pos in VERBAL else ""
            if word.kind is Kind.SMALL and english in _NOT | _NO:
                yield "not", self._denied(place)
            elif english in _HEDGES:
                yield "reportedly", self._hedged(place)
            elif english in _DOUBTFUL and word.pos == "ADJ":
                yield "reportedly", self._beside(place)
            elif word.kind is Kind.SMALL and english in {"if", "unless"}:
                yield "if", self._carried(self._verb_after(place))
            elif word.kind is Kind.SMALL and english == "would":
                verb = self._verb_before(place)
                yield "would", self._carried(self._verb_after(place) if verb is None else verb)
            elif word.pos == "AUX" and english in {"can", "must", "will"}:
                chain = self._chain(place)
                # "Мог погибнуть" and "podría haber muerto" wonder about the past.
                past = form == "past" or any(self.words[w].english == "have" for w in chain)
                if english == "can" and past and self._denier(place) is None:
                    yield "reportedly", chain
                elif english != "can" or form != "past":
                    yield english, chain
            if form == "future":
                yield "will", self._carried(place)
            elif form == "conditional" and english not in {"can", "must"}:
                # In Spanish news, "habría muerto" means that it is said to be so.
                perfect = english == "have" and len(self._chain(place)) > 1
                yield "reportedly" if perfect else "would", self._carried(place)

    def _clause(self, place: int, step: int) -> Iterator[int]:
        """The words from this one to the edge of its clause, forwards or backwards."""
        stop = min(len(self.words), place + _LONGEST_CLAUSE)
        stop = stop if step > 0 else max(-1, place - _LONGEST_CLAUSE)
        return takewhile(self._stays_in_clause, range(place + step, stop, step))

    def _stays_in_clause(self, place: int) -> bool:
        word = self.words[place]
        if word.pos == "PUNCT":
            return word.english in {"«", "»", '"', "“", "”"}
        return word.pos != "SCONJ" and word.english not in {"but", "which", "who"}

    def _is_predicate(self, place: int) -> bool:
        word = self.words[place]
        return word.pos in VERBAL and word.analysis.form in {*FINITE, "passive", "infinitive"}

    def _verb_after(self, place: int) -> int | None:
        return next(filter(self._is_predicate, self._clause(place, 1)), None)

    def _verb_before(self, place: int) -> int | None:
        return next(filter(self._is_predicate, self._clause(place, -1)), None)

    def _denier(self, verb: int) -> int | None:
        before = next((w for w in self._clause(verb, -1) if not self._is_passed_over(w)), None)
        return before if before is not None and self.words[before].english in _NOT else None

    def _is_passed_over(self, place: int) -> bool:
        word = self.words[place]
        small = word.pos in {"PRON", "ADV"} or (word.pos == "PART" and word.english not in _NOT)
        return small and word.english not in _NOT

    def _chain(self, place: int) -> list[int]:
        """A verb and those that it hands on to: "ha podido ser rescatado"."""
        chain = [place]
        for later in self._clause(place, 1):
            word = self.words[later]
            if self.words[chain[-1]].english not in _HANDING_ON:
                break
            follows = word.pos in VERBAL and word.analysis.form not in FINITE
            predicative = word.pos == "ADJ" and not self._modifies(later)
            if follows or predicative:
                chain.append(later)
            elif not (self._is_passed_over(later) or (word.pos, word.english) == ("ADP", "to")):
                break
        return chain

    def _modifies(self, place: int) -> bool:
        return place + 1 < len(self.words) and self.words[place + 1].pos in NOMINAL | {"ADJ"}

    def _carried(self, verb: int | None) -> list[int]:
        """A verb's chain, and the noun that is said to happen, if that is all that it says."""
        if verb is None:
            return []
        chain = self._chain(verb)
        happens = self.words[chain[-1]].english in _HAPPENING
        return chain + (self._yielded(chain) if happens else [])

    def _denied(self, place: int) -> list[int]:
        word = self.words[place]
        if (word.pos, word.english) == ("PART", "none"):  # "жертв нет"
            return self._yielded([place])
        if word.english in _NO:
            nouns = self._noun_phrase(place) if word.pos == "DET" else []
            before = self._verb_before(place)
            done = before is not None and self._denier(before) is not None
            verb = None if done else self._verb_after(place)
            return nouns + ([] if verb is None else self._chain(verb))
        target = next((w for w in self._clause(place, 1) if not self._is_passed_over(w)), None)
        if target is None:
            return []
        if self.words[target].pos not in VERBAL:
            return self._noun_phrase(place) or [target]
        chain = self._chain(target)
        yields = self.words[chain[-1]].english in _YIELDING
        return chain + (self._yielded(chain) if yields else [])

    def _yielded(self, chain: Sequence[int]) -> list[int]:
        """The nouns that a verb of being, causing or reporting speaks of."""
        verb, last = self.words[chain[-1]], chain[-1]
        following = next(self._clause(last, 1), None)
        if following is not None and self.words[following].english in {"about", "of", "to"}:
            last = following if verb.english not in {"be", "come", "arrive", "go"} else last
        if after := self._noun_phrase(last):
            return after
        before = sorted(self._clause(chain[0], -1))
        bare = [w for w in before if self.words[w].pos in NOMINAL and self._is_bare(w, before)]
        if not bare:
            return []
        # In "в результате взрыва жертв нет", only its place tells the second noun from a possessor.
        opens = not any(self.words[w].pos in NOMINAL for w in before if w < bare[0])
        noun = bare[0] if opens else bare[-1]
        oblique = bool(self.words[noun].cases & {"gen", "loc"})
        passive = verb.analysis.form in {"passive", "participle"}
        return (
            self._noun_phrase(noun - 1) if oblique or passive or verb.english in _HAPPENING else []
        )

    def _is_bare(self, noun: int, clause: Sequence[int]) -> bool:
        """Whether no preposition governs a noun, but for the "about" of "no word about deaths"."""
        lead = [w for w in clause if w < noun and self.words[w].pos not in MODIFIERS][-1:]
        return not any(
            (self.words[w].pos == "ADP" and self.words[w].english != "about")
            or self.words[w].english in _JOINERS
            for w in lead
        )

    def _noun_phrase(self, before: int) -> list[int]:
        """The noun after a word, those listed with it, and what it is evidence of."""
        found: list[int] = []
        wanted = True
        for place in self._clause(before, 1):
            word = self.words[place]
            stands_alone = word.pos == "ADJ" or word.analysis.form in {"participle", "gerund"}
            if wanted and (word.pos in NOMINAL or (stands_alone and not self._modifies(place))):
                found.append(place)
                wanted = False
            elif found and word.english in _JOINERS:
                wanted = True
            elif found and word.english in {"of", "about"}:
                if not (wanted := self.words[found[-1]].english in _ATTESTING):
                    break
            elif not (word.pos in MODIFIERS or stands_alone or self._is_passed_over(place)):
                break
        # In "no hubo heridos y la policía llegó", the last noun opens a clause of its own.
        for earlier, noun in pairwise(found):
            verb = self._verb_after(noun)
            joined = any(self.words[w].english == "and" for w in range(earlier, noun))
            if joined and verb is not None and self._verb_before(earlier) is not None:
                return found[: found.index(noun)]
        return found

    def _hedged(self, place: int) -> list[int]:
        """The verb that a word such as "якобы" stands by, even if commas set it off."""
        following = next(self._clause(place, 1), None)
        if following is not None and self.words[following].pos in VERBAL:
            return self._carried(following)
        if (verb := self._verb_before(place)) is not None:
            return self._carried(verb)
        ahead = range(place + 1, min(len(self.words), place + _LONGEST_CLAUSE))
        return self._carried(next(filter(self._is_predicate, ahead), None))

    def _beside(self, place: int) -> list[int]:
        """The noun of an adjective: after it or else, as in Spanish, before it."""
        sides = (side for side in (place + 1, place - 1) if 0 <= side < len(self.words))
        return [side for side in sides if self.words[side].pos == "NOUN"][:1]
