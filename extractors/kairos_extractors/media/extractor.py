"""From a media file to its evidence."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import TYPE_CHECKING

from kairos_extractors.media.composing import compose
from kairos_extractors.media.hearing import no_surer_than_heard
from kairos_extractors.media.lines import Contents, Line, subtitle_lines
from kairos_kg.formats.documents.language import language_of
from kairos_kg.formats.media.files import MediaFile, is_subtitles
from kairos_kg.formats.media.subtitles import read_subtitles
from kairos_kg.model.errors import InputError, ModelError
from kairos_kg.model.evidence import Document, Evidence
from kairos_kg.model.fingerprints import code_fingerprint, fingerprint
from kairos_kg.model.partly_read import PartlyReadError

if TYPE_CHECKING:
    from kairos_extractors.media.senses import Senses

_CODE = ("kairos_extractors", "kairos_kg.formats.media")
TextReader = Callable[[Document], Evidence]


class MediaExtractor:
    """Words go through the extractor for their language. Sounds and sights have their own."""

    def __init__(self) -> None:
        self._has_lacked = False

    def try_again(self) -> None:
        """The senses remember a missing model, so as not to wait for it at every file."""
        if self._has_lacked:
            vars(self).pop("_senses", None)
            self._has_lacked = False

    def fingerprint_for(self, media_type: str) -> str:
        """Changes whenever the evidence for such a file might, text extractors aside."""
        models = "" if is_subtitles(media_type) else self._senses.fingerprint_for(media_type)
        return fingerprint(models, code_fingerprint(*_CODE))

    def extract_file(
        self,
        file: MediaFile,
        document: Document,
        names: Sequence[str],
        readers: Callable[[str], TextReader | None],
    ) -> tuple[Evidence, tuple[str, ...], tuple[str, ...]]:
        """The evidence, the models that could not be had, and remarks on what else was missed.

        `document` has the file's name and a date to fall back on. `names` may be spoken in it.
        """
        if is_subtitles(file.media_type):
            found = Contents(lines=list(subtitle_lines(read_subtitles(file.path))))
        else:
            found = self._senses.contents(file, names)

        def read(text: Document) -> Evidence | None:
            if not (reader := readers(text.language)):
                found.remarks.append(
                    f'has words in the language "{text.language}", which is not read'
                )
                return None
            try:
                return reader(text)
            except PartlyReadError as error:
                found.lacks.append(error.cause)
                return error.evidence
            except ModelError as error:
                found.lacks.append(str(error))
                return None

        about = found.about
        document = replace(
            document,
            media_type=found.media_type or file.media_type,
            extent=found.extent,
            title=about.title,
            date=about.date or document.date or about.created,
        )
        lines = list(_with_languages(found.lines, lambda code: bool(readers(code))))
        evidence = no_surer_than_heard(compose(document, lines, found.perceived, read))
        self._has_lacked |= bool(found.lacks)
        if found.lacks and not evidence.passages:
            raise InputError(file.path, "; ".join(dict.fromkeys(found.lacks)))
        found.remarks += [] if evidence.passages else ["nothing was heard or seen in it"]
        return evidence, tuple(dict.fromkeys(found.lacks)), tuple(found.remarks)

    @cached_property
    def _senses(self) -> "Senses":
        from kairos_extractors.media.senses import Senses  # subtitles do not need the extra

        return Senses()


def _with_languages(lines: Sequence[Line], is_read: Callable[[str], bool]) -> Iterator[Line]:
    """A caption is short, so where it leaves a doubt, the file's other words settle it."""

    @cache
    def prevailing(latin: bool) -> str:
        return language_of(" ".join(each.text for each in lines if _is_latin(each.text) == latin))

    for line in lines:
        own = line.language or language_of(line.text)
        if not line.language and not (own and is_read(own)):
            own = prevailing(_is_latin(line.text)) or "en"
        yield replace(line, language=own)


def _is_latin(text: str) -> bool:
    letters = [each for each in text if each.isalpha()]
    return 2 * sum(map(str.isascii, letters)) >= len(letters)
