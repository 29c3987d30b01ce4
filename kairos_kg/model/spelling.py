"""Names across scripts, transliterations and inflections.

`name_key` is coarse, and gathers the names that are worth comparing. `similarity` then decides.

>>> {name_key(name) for name in ("Kyiv", "Kiev", "Київ", "Киеве")}
{'kv'}
>>> same_name("Járkov", "Kharkiv"), same_name("Iran", "Iraq")
(True, False)
"""

import re
import unicodedata
from functools import lru_cache

SAME = 0.85  # the similarity from which two spellings are taken for one name
_LONGEST = 40  # letters of a word that are compared, which bounds the cost of a pair

_CYRILLIC = (
    "аa бb вv гg ґg дd еe ёyo єye жzh зz иi іi їi йy кk лl мm нn оo пp рr сs тt уu ўu фf хkh "
    "цts чch шsh щshch ъ ыy ь эe юyu яya ђdj јj љlj њnj ћc џdzh"
)
_GREEK = "αa βv γg δd εe ζz ηi θth ιi κk λl μm νn ξx οo πp ρr σs ςs τt υy φf χkh ψps ωo"
_UNACCENTED = "łl øo đd ðd þth æae œoe ıi ħh əa"
_LETTERS = {ord(each[0]): each[1:] for each in f"{_CYRILLIC} {_GREEK} {_UNACCENTED}".split()}
_UNSPOKEN = re.compile(r"['’]s\b|['’ʼʻʿʾ`´]|(?<=\b\w)\.(?=\w\b)")
_ARTICLES = frozenset(("the", "al", "el", "аль", "эль", "ель"))
_IS_CYRILLIC = re.compile("[а-яёіїєґ]")
# The case endings of Russian and Ukrainian nouns and adjectives.
_ENDING = re.compile(
    "(?:ь?ого|его|ь?ому|ему|ами|ями|[ыиі]ми|[иі]?[еоє][йюї]|(?<=н)ові|[оеєыиі]м|[аяыи]х"
    "|[аеиоуыэюяіїєйь]{1,3})$"
)
# Capitals stand for sounds: C as in "church", S as in "ship", Z as in "measure", J as in "jam".
_SOUNDS = [
    (re.compile(written), sound)
    for written, sound in (
        ("shch|t?sch", "S"),
        ("dzh|dj", "J"),
        ("t?ch", "C"),
        ("sh", "S"),
        ("zh", "Z"),
        ("kh", "h"),
        ("ph", "f"),
        ("(?<=[tdgrw])h|(?<=[aiou])h(?![aeiouy])", ""),
        ("c(?=[eiy])", "s"),
        ("qu(?=[ei])|c|q", "k"),
        ("gu(?=[ei])", "g"),
        ("x", "ks"),
        ("t[sz](?!k)", "s"),
        ("y|ee|(?<=[aeiou])j$", "i"),
        ("oo|ou", "u"),
        ("w", "v"),
        ("(?<=..)(?:[eio]v|off)$", "ov"),
        ("^ie", "e"),
        (r"(.)\1+", r"\1"),
    )
]
_VOWELS = "aeiou"
_NEAR = {
    frozenset(pair): cost
    for cost, pairs in (
        (0.15, "jh jJ jZ JZ ji"),
        (0.2, "ou"),
        (0.3, "gh gJ gZ sz CS Ch Ck ei"),
        (0.55, "ae ao au"),
        (0.8, "ai eo eu io iu"),
    )
    for pair in pairs.split()
}
_SKELETON = str.maketrans("zCS", "sss", _VOWELS + "ghjJZ")


def _words(name: str) -> list[str]:
    text = _UNSPOKEN.sub("", unicodedata.normalize("NFKC", name).casefold())
    words = re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f\u00ad]", "", text))
    return [word for word in words if word not in _ARTICLES] or words


def _latin(word: str) -> str:
    if word.isascii():
        return word
    letters = unicodedata.normalize("NFD", word.translate(_LETTERS))
    return "".join(each for each in letters if not unicodedata.combining(each)).translate(_LETTERS)


def plain(name: str) -> str:
    """In small Latin letters, without accents, punctuation or articles. Other scripts are kept.

    >>> plain("The U.S.'s"), plain("São Tomé"), plain("Одеса")
    ('us', 'sao tome', 'odesa')
    """
    return " ".join(filter(None, map(_latin, _words(name))))


def _sound(word: str) -> str:
    letters = _latin(word[:_LONGEST])
    if letters.isalpha():
        for written, spoken in _SOUNDS:
            letters = written.sub(spoken, letters)
    return letters


@lru_cache(maxsize=1 << 16)
def _forms(word: str) -> tuple[str, str]:
    """How a word sounds, and how its stem does if it is of a language that declines names."""
    stem = word[:2] + _ENDING.sub("", word[2:]) if _IS_CYRILLIC.search(word) else ""
    return _sound(word), stem and _sound(stem)


def sound(name: str) -> str:
    """One spelling for the closest transliterations. Unlike a key, it can stand for the name.

    >>> {sound(name) for name in ("Volodymyr Zelenskyy", "Volodímir Zelenski")}
    {'volodimir zelenski'}
    """
    return " ".join(map(_sound, _words(name)))


def name_key(name: str) -> str:
    """The consonants that spellings of one name agree on. Many other names have the same key."""
    return " ".join(map(_word_key, _words(name)))


def _word_key(word: str) -> str:
    whole, stem = _forms(word)
    if not whole.isalpha():
        return whole
    # A last m may be a case ending or the name's own, as in Ибрагим, so no key has one.
    return re.sub(r"(.)\1+", r"\1", (stem or whole).translate(_SKELETON)).rstrip("m") or "-"


@lru_cache(maxsize=1 << 16)
def similarity(first: str, second: str) -> float:
    """From 0 to 1: that of the least alike pair of words, taken in order.

    "Zelensky" and "Volodymyr Zelensky" are different names, if perhaps of one man.
    """
    ones, others = _words(first), _words(second)
    if not ones or not others:
        return 0.0
    if len(ones) != len(others):
        return 0.95 * (_sound("".join(ones)) == _sound("".join(others)))
    return round(min(map(_word_similarity, ones, others)), 3)


def same_name(first: str, second: str) -> bool:
    return similarity(first, second) >= SAME


def _word_similarity(first: str, second: str) -> float:
    if _latin(first) == _latin(second):
        return 1.0
    (one, stem), (other, other_stem) = _forms(first), _forms(second)
    if not (one.isalpha() and other.isalpha()):
        return 0.0
    # Another script writes vowels as they are heard: Трамп, Байден.
    by_ear = bool(stem) != bool(other_stem)
    best = _likeness(one, other, by_ear)
    if stem or other_stem:
        bare = [each.rstrip(_VOWELS) for each in (stem or one, other_stem or other)]
        best = max(best, _likeness(bare[0], bare[1], by_ear) - 0.02)
    return 0.98 * best


def _likeness(one: str, other: str, by_ear: bool) -> float:
    """By an edit distance in which what transliterations differ in is cheap."""
    if not one or not other:
        return 0.0
    gaps, other_gaps = _gaps(one, by_ear), _gaps(other, by_ear)
    row = [0.0]
    for gap in other_gaps:
        row.append(row[-1] + gap)
    for i, (letter, gap) in enumerate(zip(one, gaps, strict=True), 1):
        above, row = row, [row[0] + gap]
        for j, (theirs, other_gap) in enumerate(zip(other, other_gaps, strict=True), 1):
            change = 0.0 if letter == theirs else _NEAR.get(frozenset((letter, theirs)), 1.5)
            if change and letter in _VOWELS and theirs in _VOWELS:
                last = i == len(one) and j == len(other)  # Maria is not Mario
                change = 1.3 if last else change * (0.6 if by_ear else 1)
            row.append(min(above[j - 1] + change, above[j] + gap, row[-1] + other_gap))
    return max(0.0, 1 - row[-1] / min(max(len(one) - 1, len(other) - 1, 2), 8))


def _gaps(word: str, by_ear: bool) -> list[float]:
    """What it costs to leave out each letter: least for a vowel beside another."""

    def gap(place: int) -> float:
        if word[place] not in _VOWELS or place == len(word) - 1:
            return 1.3
        glides = word[place + 1] in _VOWELS or (place > 0 and word[place - 1] in _VOWELS)
        return (0.4 if glides else 0.8) * (0.6 if by_ear else 1)

    return list(map(gap, range(len(word))))
