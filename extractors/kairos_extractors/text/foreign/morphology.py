"""The ways to read a word: by pymorphy3 for Russian and Ukrainian, by simplemma for Spanish."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from kairos_extractors.text.foreign.word import Analysis
from kairos_extractors.text.language import Language, Pairs, fold, knowledge_of

_POS = {
    "NOUN": "NOUN", "ADJF": "ADJ", "ADJS": "ADJ", "COMP": "ADJ", "VERB": "VERB", "INFN": "VERB",
    "PRTF": "VERB", "PRTS": "VERB", "GRND": "VERB", "NUMR": "NUM", "ADVB": "ADV", "PRED": "ADV",
    "NPRO": "PRON", "PREP": "ADP", "CONJ": "SCONJ", "PRCL": "PART", "INTJ": "INTJ",
}  # fmt: skip
_CASES = {
    "nomn": "nom", "gent": "gen", "gen2": "gen", "datv": "dat", "accs": "acc", "ablt": "ins",
    "loct": "loc", "loc2": "loc", "voct": "voc",
}  # fmt: skip
_FORMS = (
    ("PRTS", "passive"), ("Impe", "passive"), ("pssv", "participle"), ("PRTF", "gerund"),
    ("GRND", "gerund"), ("INFN", "infinitive"), ("infn", "infinitive"), ("past", "past"),
    ("futr", "future"), ("pres", "present"),
)  # fmt: skip
_PROPER = {
    "Name": "person", "Surn": "person", "Patr": "person", "Geox": "place", "Orgn": "organization",
}  # fmt: skip
_RARE = frozenset({"voct", "impr"})
_LONGEST_WORD = 40
_SHORTEST_STEM = 2
_UNLIKELY = 0.05


@lru_cache(maxsize=100_000)
def analyses(word: str, code: str) -> tuple[Analysis, ...]:
    """One or more readings of a folded word, the likeliest first."""
    language = knowledge_of(code)
    if len(word) > _LONGEST_WORD or not any(map(str.isalpha, word)):
        return (Analysis(word, "X", known=False),)
    analyse = _by_pymorphy if language.analyser == "pymorphy3" else _by_simplemma
    return tuple(dict.fromkeys(analyse(word, language)))


def possible_lemmas(word: str, code: str) -> set[str]:
    """All that are at all likely, also for a verb that the analyser has never heard of."""
    language, readings = knowledge_of(code), analyses(word, code)
    lemmas = {a.lemma for a in readings if a.weight >= _UNLIKELY or not a.known}
    if not readings[0].known:
        for endings in language.verb_endings.values():
            lemmas.update(with_other_ending(word, endings))
        lemmas.update(word.removesuffix(plural) for plural in ("s", "es"))
    return lemmas | {lemma + language.reflexive for lemma in lemmas}


def with_other_ending(word: str, endings: Pairs) -> Iterator[str]:
    """The word under each change of ending that fits it, longest first. "-" is no ending.

    >>> list(with_other_ending("evacuar", (("ar", "ate -"), ("ir", "e"))))
    ['evacuate', 'evacu']
    """
    for old, news in sorted(endings, key=lambda pair: -len(pair[0])):
        if word.endswith(old) and len(word) >= len(old) + _SHORTEST_STEM:
            yield from (word.removesuffix(old) + new.strip("-") for new in news.split())


def unaccented(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


@cache
def _analyzer(code: str) -> Any:
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer(lang=code)


def _by_pymorphy(word: str, language: Language) -> Iterator[Analysis]:
    parses = _analyzer(language.code).parse(word)
    total = sum(parse.score for parse in parses) or 1
    for parse in parses:
        marks = parse.tag.grammemes
        pos = _POS.get(str(parse.tag.POS), "X")
        form = next((form for mark, form in _FORMS if mark in marks), "")
        plural = "plur" in marks or "Pltm" in marks
        # Ukrainian "затопить" is a future far more often than a clipped infinitive.
        rare = marks & _RARE or (form == "infinitive" and parse.word != parse.normal_form)
        declined = pos in {"NOUN", "ADJ"} and "plur" not in marks
        gender = marks & {"masc", "femn", "neut"}
        nominative = parse.inflect({"nomn", *gender}) if declined else None
        analysis = Analysis(
            fold(parse.normal_form),
            pos,
            next((case for mark, case in _CASES.items() if mark in marks), ""),
            plural,
            form if pos == "VERB" else "",
            next((kind for mark, kind in _PROPER.items() if mark in marks), ""),
            parse.is_known,
            parse.score / total * (0.05 if rare else 1.1 if "nomn" in marks else 1),
            nominative.word if nominative and nominative.tag.number != "plur" else "",
        )
        yield analysis
        if pos == "ADJ":
            participles = language.verb_endings.get("participle", ())
            for verb in with_other_ending(analysis.lemma, participles):
                if "pssv" in marks and _analyzer(language.code).word_is_known(verb):
                    yield replace(analysis, lemma=verb, pos="VERB", form="participle")
        elif "PRTF" in marks and (alone := parse.inflect({"nomn", "sing", "masc"})):
            # "Подозреваемых" is also a form of the noun "подозреваемый".
            yield replace(analysis, lemma=fold(alone.word), pos="ADJ", form="")


def _by_simplemma(word: str, language: Language) -> Iterator[Analysis]:
    """simplemma gives one lemma and no grammar, so the endings propose, and it confirms."""
    from simplemma import is_known, lemmatize

    lemma, known = lemmatize(word, language.code), is_known(word, language.code)
    plural = word.endswith("s")
    verbs = list(_verb_readings(word, lemma, language))
    for verb, form in verbs:
        number = plural if form == "participle" else word.endswith(("n", "mos"))
        yield Analysis(verb, "VERB", plural=number, form=form, weight=1 if verb == lemma else 0.5)
    is_verb = lemma != word and any(verb == lemma for verb, _ in verbs)
    singulars = [word[:-1], word[:-2]] if plural else []
    # "Víctimas" and "heridas" are listed under themselves, and the lemmatiser may go further.
    bases = [base for base in singulars if base and is_known(base, language.code)]
    bases.sort(key=lambda base: base != lemma)
    for rank, base in enumerate(dict.fromkeys([*bases, *([] if is_verb else [lemma]), word])):
        for pos in ("NOUN", "ADJ", "ADV"):
            weight = 0.7**rank * (0.5 if is_verb else 1)
            yield Analysis(base, pos, plural=plural and base != word, known=known, weight=weight)


def _verb_readings(word: str, lemma: str, language: Language) -> Iterator[tuple[str, str]]:
    from simplemma import is_known

    infinitives = tuple(ending for ending, _ in language.verb_endings["infinitive"])
    for form, listed in language.irregular.items():
        own = word.rstrip("s")[:-1] + "o" if form == "participle" and word[-1] in "aos" else word
        if verb := dict(listed).get(own):
            yield verb, form
            return
    lemma = lemma.removesuffix(language.reflexive) if lemma[:-2].endswith(infinitives) else lemma
    hosts = [word.removesuffix(each) for each in language.enclitics if word.endswith(each)]
    for host in map(unaccented, hosts):
        for form in ("infinitive", "gerund"):
            for verb in with_other_ending(host, language.verb_endings[form]):
                if is_known(verb, language.code):
                    yield (lemma if lemma.endswith(infinitives) else verb), form
                    return
    fitting = [
        (len(pair[0]), form, pair)
        for form, endings in language.verb_endings.items()
        for pair in endings
        if word.endswith(pair[0])
    ]
    _, form, pair = max(fitting, key=lambda each: each[0], default=(0, "present", ("?", "")))
    if lemma.endswith(infinitives):
        # "Quería" and "corría" end as conditionals do, but with no infinitive before the ending.
        root = word.removesuffix(pair[0]) + "r"
        if form == "conditional" and root == lemma[:-2]:
            form = "past"
        yield lemma, form
    else:
        verbs = with_other_ending(word, (pair,))
        yield from ((verb, form) for verb in verbs if is_known(verb, language.code))
