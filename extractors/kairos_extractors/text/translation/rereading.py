"""Reads a document again, in English, and adds what that finds to the native reading."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from kairos_extractors.text.language import LANGUAGES
from kairos_extractors.text.translation.merging import merged
from kairos_extractors.text.translation.parallel import translated
from kairos_extractors.text.translation.projection import projected
from kairos_extractors.text.translation.wording import translated_glosses
from kairos_kg.encoders.tagger import Tagger
from kairos_kg.encoders.translation import Translator
from kairos_kg.model.errors import KairosError, ModelError
from kairos_kg.model.evidence import Document, Evidence
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.partly_read import PartlyReadError

if TYPE_CHECKING:
    from kairos_extractors.text.extractor import TextExtractor

_EVERY = frozenset({"1", "all", "on", "true", "yes"})
_NONE = frozenset({"0", "false", "no", "none", "off"})


@dataclass(frozen=True)
class SecondReading:
    """`translate` takes one sentence, and `extract` reads English. `fingerprint` covers both."""

    language: str
    translate: Callable[[str], str]
    extract: Callable[[Document], Evidence]
    fingerprint: str = ""

    def added_to(self, native: Evidence, tagger: Tagger) -> Evidence:
        """`tagger` is multilingual. If a model cannot be had, the error carries `native`."""
        try:
            parallel = translated(native, self.language, self.translate, tagger)
            english = self.extract(replace(native.document, text=parallel.text, language="en"))
        except ModelError as error:
            raise PartlyReadError(str(error), native) from error
        found = merged(native, projected(english, parallel, native))
        return replace(found, glosses=translated_glosses(parallel, native, found))


def second_reading(
    language: str, make_english: Callable[[], "TextExtractor"]
) -> SecondReading | None:
    """None unless $KAIROS_TRANSLATE is "all" or lists this language, as "ru,uk" does."""
    setting = os.environ.get("KAIROS_TRANSLATE", "")
    asked = set(setting.lower().replace(",", " ").split())
    if not asked <= {*_EVERY, *_NONE, *LANGUAGES}:
        known = ", ".join(LANGUAGES[1:])
        raise KairosError(f'$KAIROS_TRANSLATE is "{setting}"; give all, none, or some of: {known}')
    if asked.isdisjoint({language, *_EVERY}):
        return None
    translator, english = Translator(language), make_english()
    models = fingerprint(translator.fingerprint, english.fingerprint)
    return SecondReading(language, translator.translate, english.extract, models)
