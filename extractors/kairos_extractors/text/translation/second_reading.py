"""Reads a document again, in English, and adds what that finds to the native reading."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace

from kairos_extractors.text.language import LANGUAGES
from kairos_extractors.text.translation.merging import merged
from kairos_extractors.text.translation.parallel import translated
from kairos_extractors.text.translation.projection import projected
from kairos_extractors.text.translation.wording import translated_glosses
from kairos_kg.encoders.tagger import Tagger
from kairos_kg.model.errors import KairosError, ModelError
from kairos_kg.model.evidence import Document, Evidence
from kairos_kg.model.partly_read import PartlyReadError

_EVERY = frozenset({"1", "all", "on", "true", "yes"})
_NONE = frozenset({"0", "false", "no", "none", "off"})


def is_translated(language: str) -> bool:
    """$KAIROS_TRANSLATE is "all", or some languages, as in "ru,uk"."""
    setting = os.environ.get("KAIROS_TRANSLATE", "")
    asked = set(setting.lower().replace(",", " ").split())
    if not asked <= {*_EVERY, *_NONE, *LANGUAGES}:
        raise KairosError(
            f'$KAIROS_TRANSLATE is "{setting}"; give "all", "none" or some of: '
            + ", ".join(LANGUAGES[1:])
        )
    return language in asked or bool(asked & _EVERY)


@dataclass(frozen=True)
class SecondReading:
    """`translate` takes one sentence, `extract` reads English, and `tagger` is multilingual."""

    language: str
    translate: Callable[[str], str]
    extract: Callable[[Document], Evidence]
    tagger: Tagger

    def added_to(self, native: Evidence) -> Evidence:
        """If a model cannot be had, the error carries the native evidence."""
        try:
            parallel = translated(native, self.language, self.translate, self.tagger)
            english = self.extract(replace(native.document, text=parallel.text, language="en"))
        except ModelError as error:
            raise PartlyReadError(str(error), native) from error
        found = merged(native, projected(english, parallel, native))
        return replace(found, glosses=translated_glosses(parallel, native, found))
