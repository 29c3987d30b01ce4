"""Whether an event happened, and whether it matters to the story."""

from collections.abc import Sequence, Set

from kairos_extractors.text.frames import Phrase
from kairos_extractors.text.reading import Reading
from kairos_extractors.text.triggers import Trigger
from kairos_kg.model.parts import Modality


def _lemmas(words: str) -> frozenset[str]:
    return frozenset(words.split())


_DENIALS = _lemmas("not never no neither nor without")
_HEDGES = _lemmas(
    "allegedly apparently likely maybe perhaps possibly presumably probably purportedly reportedly "
    "supposedly allege alleged apparent possible probable purported suspect suspected unconfirmed"
)
_DOUBTING = _lemmas("allege appear believe claim deny fear presume rumor rumour seem think")
_SUSPECTING = _lemmas("accuse allegation suspect suspicion")
_MODALS = _lemmas("can could may might must")
_AHEAD = _lemmas("shall should will would")
# In other languages, word order tells what these apply to better than the parse does.
_SCOPED = _DENIALS | _MODALS | _AHEAD | {"if", "unless"}
_PREVENTING = _lemmas("avert avoid cancel fail foil prevent refuse thwart")
_INTENDING = _lemmas(
    "call consider demand due expect face hope intend need plan plot postpone promise propose risk "
    "schedule seek threat threaten urge vow want warn warning"
)
_ATTESTING = _lemmas("evidence indication report sign word")
_IMPLYING = _lemmas("achieve begin continue force manage start succeed")
_OCCURRING = _lemmas("happen involve occur")
_HABITUAL = _lemmas(
    "always commonly frequently generally normally often sometimes typically usually"
)
_FRAMING = _lemmas(
    "allow attempt event one force last manage mark "
    "aim belong claim concern contain exist own relate represent require surround view "
    "accord acknowledge add appear be become begin believe call cause come comment consider "
    "continue describe do expect explain feel follow get go happen have hear hope include indicate "
    "involve know let look make mean mention need note occur quote remain report result say see "
    "seem show speak start state statement suggest tell think try understand use want write"
)
_SPREADING = _lemmas("blaze epidemic fire flame leak outbreak spill spread wildfire")
_NEAR = 8
_ASPECTUAL = [["break", "out"], ["go", "on"], ["take", "place"], ["turn", "out"], ["point", "out"]]
_COMPLEMENTS = frozenset({"obj", "obl", "nmod", "xcomp", "ccomp", "advcl", "acl", "compound"})
_NOUNS = frozenset({"NOUN", "PROPN"})
_CEILINGS = {Modality.NEGATED: 0.0, Modality.HEDGED: 0.7}
_OF_PAST_TENSE = 0.7
_OF_NOUNS = {Modality.NEGATED: -0.9, Modality.IRREALIS: -0.4, Modality.HEDGED: 0.4}


def factuality(reading: Reading, trigger: Trigger, modality: Sequence[Modality]) -> float:
    """From -1 (did not happen) to 1. It was learnt on verbs, so a noun's follows its marks."""
    if _is_nominal(reading, trigger.head):
        return min((_OF_NOUNS.get(mark, 0.9) for mark in modality), default=0.9)
    ceiling = min((_CEILINGS.get(mark, 1.0) for mark in modality), default=1.0)
    return min(max(_learnt_factuality(reading, trigger.head), -1.0), ceiling)


def _learnt_factuality(reading: Reading, word: int) -> float:
    """In another language, a verb's ending is surer than the head, which learnt on English."""
    score = reading.value("factuality", word)
    if not reading.foreign:
        return score
    if cues := reading.cues.get(word):
        return min(
            score, _OF_NOUNS[Modality.NEGATED] if "not" in cues else _OF_NOUNS[Modality.HEDGED]
        )
    form, parent = reading.foreign[word].analysis.form, reading.parents[word]
    if form == "infinitive" and reading.lemmas[parent] in _IMPLYING and parent not in reading.cues:
        return max(score, reading.value("factuality", parent))
    done = form in {"past", "passive", "participle"}
    return max(score, _OF_PAST_TENSE) if done else score


def modality(
    reading: Reading, trigger: Trigger, phrases: Sequence[Phrase], *, dated_ahead: bool
) -> tuple[Modality, ...]:
    """The marks of an event that is not plainly reported as having happened."""
    head = trigger.head
    cues = _cues(reading, head)
    marked = (p.words[0] for p in phrases if p.label in {"ARGM-NEG", "ARGM-MOD"})
    cues |= set() if reading.foreign else {reading.lemmas[word] for word in marked}
    above = _governor(reading, head)
    governor = "" if above is None else reading.lemmas[above]
    nominal = _is_nominal(reading, head)
    score = _learnt_factuality(reading, head)
    future = reading.distribution("future", head)["future"]
    negated = (
        _is_denied(reading, trigger, cues)
        or (governor in _PREVENTING and (nominal or score < 0.5))
        or _is_unattested(reading, head)
    )
    hedged = (
        bool(cues & _HEDGES or (cues & _MODALS and "have" in cues))
        or governor in _SUSPECTING
        or (governor in _DOUBTING and not nominal)
    )
    if nominal:
        unreal = dated_ahead or future > 0.8 or (governor in _INTENDING and future > 0.2)
    else:
        unreal = score < (0.6 if cues & _MODALS or governor in _INTENDING or dated_ahead else 0)
    unreal = bool(cues & {"if", "unless", *_AHEAD}) or (unreal and not negated and not hedged)
    marks = {
        Modality.NEGATED: negated,
        Modality.IRREALIS: unreal,
        Modality.GENERIC: not (negated or unreal) and _is_generic(reading, head, cues),
        Modality.HEDGED: hedged,
    }
    return tuple(mark for mark, applies in marks.items() if applies)


def _is_nominal(reading: Reading, word: int) -> bool:
    """A noun that heads a clause, as in "it was a success", is judged as a verb is."""
    return reading.pos[word] in _NOUNS and not reading.dependents(
        word, "cop", "nsubj", "aux", "obj"
    )


def _cues(reading: Reading, word: int) -> set[str]:
    """The small words around a word. The second noun of "no A or B" shares the first one's."""
    found = reading.dependents(word, "advmod", "amod", "aux", "det", "mark", "case")
    if reading.relations[word] == "conj" and reading.pos[word] in _NOUNS:
        found += reading.dependents(reading.parents[word], "det", "case")
    cues = {reading.lemmas[cue] for cue in found}
    return cues - _SCOPED | reading.cues.get(word, set()) if reading.foreign else cues


def _governor(reading: Reading, word: int) -> int | None:
    """The word whose complement this is: "foiled" in "foiled a raid" and "the raid was foiled"."""
    if reading.relations[word] == "conj":
        word = reading.parents[word]
    parent, relation = reading.parents[word], reading.relations[word]
    passive = "be" in _cues(reading, parent) and not reading.words[parent].endswith("ing")
    cues = _cues(reading, word)
    circumstance = cues & {"after", "as", "because", "before", "during", "follow", "since", "when"}
    complement = relation in _COMPLEMENTS and not circumstance
    return parent if complement or (relation == "nsubj" and passive) else None


def _is_denied(reading: Reading, trigger: Trigger, cues: Set[str]) -> bool:
    """By its own words, or through an argument, as in "no one was hurt"."""
    if reading.foreign:
        return any("not" in reading.cues.get(word, ()) for word in trigger.words)
    if cues & _DENIALS:
        return not cues & {"only", "just"}
    return any(
        reading.lemmas[word] in {"nobody", "none", "nothing"}
        or any(reading.lemmas[d] in {"no", "neither"} for d in reading.dependents(word, "det"))
        for word in reading.dependents(trigger.head, "nsubj", "obj")
    )


def _is_unattested(reading: Reading, word: int) -> bool:
    """As "fire" is in "no sign of fire", and in "no indication that hostile fire was involved"."""
    parent = reading.parents[word]
    is_said_to_occur = reading.relations[word] == "nsubj" and reading.lemmas[parent] in _OCCURRING
    above = _governor(reading, parent if is_said_to_occur else word)
    return (
        above is not None and reading.lemmas[above] in _ATTESTING and "no" in _cues(reading, above)
    )


def _is_generic(reading: Reading, head: int, cues: Set[str]) -> bool:
    recurring = any(
        _cues(reading, word) & {"each", "every"} for word in reading.dependents(head, "obl")
    )
    past = reading.words[head].endswith("ed") and not cues & {"be"}
    if reading.foreign and reading.foreign[head].analysis.form in {"past", "passive"}:
        return False
    if (cues & _HABITUAL or recurring) and not past:
        return True
    return (
        reading.value("particular", head) < -0.25
        and reading.distribution("timeline_event", head)["yes"] < 0.5
    )


def _is_containment(reading: Reading, head: int) -> bool:
    """Crews contain a fire, but a tank only contains oil."""
    sentence = reading.sentence(head)
    near = reading.lemmas[max(sentence.start, head - _NEAR) : min(sentence.stop, head + _NEAR)]
    return reading.lemmas[head] == "contain" and not _SPREADING.isdisjoint(near)


def salience(reading: Reading, trigger: Trigger, roleset: str) -> float:
    """High for something that happens; low for speech, states and words that frame other events."""
    head = trigger.head
    classes = reading.distribution("class", head)
    happening = classes["occurrence"] + 0.5 * (classes["state"] + classes["generic"])
    newsworthy = 1 - reading.distribution("kairos_event", head)["no"]
    in_news = 1 - reading.distribution("news_event", head)["no"]
    score = max(happening * (0.3 + 0.7 * in_news), newsworthy**0.25)
    framing = trigger.predicate == head and reading.lemmas[head] in _FRAMING
    framing = framing and (len(trigger.words) == 1 or reading.lemmas[head] in {"be", "have"})
    framing = framing and not _is_containment(reading, head)
    # "A suspected gunman" and "a leading role" describe; they do not report.
    describing = reading.relations[head] == "amod" and newsworthy < 0.5
    aspectual = [reading.lemmas[word] for word in trigger.words] in _ASPECTUAL or (
        reading.english[head].split() in _ASPECTUAL
    )
    unknown = not roleset and newsworthy < 0.1
    naming = reading.pos[head] == "PRON" or (reading.pos[head] == "PROPN" and unknown)
    light = roleset.endswith(".LV")
    return float(0.25 * score if framing or describing or aspectual or naming or light else score)
