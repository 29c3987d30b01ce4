"""Which language a text is in."""

import re
import unicodedata
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

# Words that are frequent in English and rare in other languages.
_ENGLISH = frozenset(
    """the and that with from have has had been were said which this they their would after
    about who his she it are when there not its""".split()  # noqa: SIM905
)
# The same for Spanish, against its neighbours too.
_SPANISH = frozenset("el los las del y una fue fueron hubo muy según tras más dijo también".split())  # noqa: SIM905
# Letters that a language lacks, of those that the other Cyrillic alphabets have.
_NOT_RUSSIAN_OR_UKRAINIAN = "ўјљњћђџѓќѕәғқңөұүһҳҷӣӯ"
_LACKS = {
    "ru": f"іїєґ{_NOT_RUSSIAN_OR_UKRAINIAN}",
    "uk": f"ыэъё{_NOT_RUSSIAN_OR_UKRAINIAN}",
    "bg": f"ыэёіїєґ{_NOT_RUSSIAN_OR_UKRAINIAN}",
    "be": "ищъїє",
    "sr": "йщъыьэюяёіїєґ",
    "mk": "йщъыьэюяёіїєґ",
    "kk": "їєґў",
}
# A headline of a few words often looks a little more like a neighbour's. Few users have those.
_ODDS_OF_OURS = {"es": 30.0, "ru": 30.0, "uk": 30.0}
_QUOTATION = re.compile(r'«[^«»]{0,2000}»|[“„][^“”„]{0,2000}[”“]|"[^"\n]{0,2000}"|https?://\S+')
_WORD = re.compile(r"[^\W\d_]+")
_NAME = re.compile(r"(?<=\w )[A-Z]\w+ (?:del|y) [A-Z]\w+")
_SAMPLE = 1000
_SPANISH_ENOUGH = 1e-3
# The chance of English above which no other language is named. A few words may be just a name.
_DOUBT, _DOUBT_OF_SENTENCE = 1e-5, 1e-3
_SENTENCE = 8
_FRAME = 4  # the fewest words outside quotations that tell the language without them
_STRAY = 0.02  # the share of words that may be foreign names


def language_of(text: str) -> str:
    """An ISO 639 code, or "" for a text that is too short to tell. Quotations count last."""
    middle = len(text) // 2
    if len(text) > 3 * _SAMPLE:
        text = f"{text[:_SAMPLE]} {text[middle : middle + _SAMPLE]} {text[-_SAMPLE:]}"
    text = unicodedata.normalize("NFC", text)
    unquoted = _QUOTATION.sub(" ", text)
    return (len(_WORD.findall(unquoted)) >= _FRAME and _identified(unquoted)) or _identified(text)


def _identified(text: str) -> str:
    words = _WORD.findall(text.lower())
    letters = "".join(words)
    if sum(map(str.isascii, letters)) < len(letters) / 2:  # another script, however short
        return _of_other_script([word for word in words if not word.isascii()])
    english = [word for word in words if word in _ENGLISH]
    text = " ".join((text.lower() if text.isupper() else text).split())
    spanish = [word for word in _WORD.findall(_NAME.sub("", text)) if word in _SPANISH]
    # The identifier takes most of a second to load, which plain English need not wait for.
    if len(set(english)) > 1 and len(english) > max(len(letters) / 60, len(spanish)):
        return "en"
    chances = _chances(text)
    chances["en"] += chances.pop("pcm", 0)  # it takes headlines for Nigerian Pidgin
    best = _likeliest(chances)
    if best == "en":
        return best if chances[best] > 0.5 else ""
    if not english and chances["es"] > _SPANISH_ENOUGH and (spanish or re.search("[¿¡]", text)):
        return best if len(words) >= _SENTENCE else "es"
    if best == "es" and not english and _has_spanish_words(text):
        return best
    doubt = _DOUBT_OF_SENTENCE if len(words) >= _SENTENCE and not english else _DOUBT
    return best if chances["en"] < doubt else ""


def _has_spanish_words(text: str) -> bool:
    """Whether there is more to go by than names, which English headlines have too."""
    small = [word for word in _WORD.findall(text) if word.islower()]
    return not (
        {"en", "un", "por", "con", "se", "que"}.isdisjoint(small) and "".join(small).isascii()
    )


def _of_other_script(words: list[str]) -> str:
    chances = _chances(" ".join(words))
    del chances["en"]
    for code, lacking in _LACKS.items():
        strays = sum(not set(lacking).isdisjoint(word) for word in words)
        if strays > _STRAY * len(words):
            chances[code] *= _DOUBT
    return _likeliest(chances)


def _chances(text: str) -> dict[str, float]:
    return dict(_identifier().rank(text))


def _likeliest(chances: dict[str, float]) -> str:
    return max(chances, key=lambda code: (chances[code] * _ODDS_OF_OURS.get(code, 1), code))


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
