"""Extractors and readers that installed packages offer. docs/extractors.md is their contract."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from kairos_kg.formats.files import read_bytes
from kairos_kg.formats.media.files import MediaFile
from kairos_kg.model.errors import InputError, KairosError, ModelError
from kairos_kg.model.evidence import Document, Evidence
from kairos_kg.model.fingerprints import fingerprint

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINTS = "kairos_kg.extractors"
_OUR_OWN = "kairos_extractors"


class Extractor(Protocol):
    """Registered as a media type, with "." for "/", or as `text.LANGUAGE`."""

    @property
    def fingerprint(self) -> str:
        """Changes whenever the output for some document would."""

    def extract(self, document: Document) -> Evidence: ...


class Reader(Protocol):
    """Registered as `file.ENDING`. Raises ValueError, with the cause, for a file that is bad."""

    def read(self, data: bytes, name: str) -> Document: ...


class MediaExtractor(Protocol):
    """Registered as `media`. `readers` gives what reads a language, if anything does."""

    def fingerprint_for(self, media_type: str) -> str: ...

    def try_again(self) -> None:
        """A new command has begun, so a model that could not be had is to be sought again."""

    def extract_file(
        self,
        file: MediaFile,
        document: Document,
        names: Sequence[str],
        readers: Callable[[str], Callable[[Document], Evidence] | None],
    ) -> tuple[Evidence, tuple[str, ...], tuple[str, ...]]:
        """The evidence, the models that could not be had, and remarks on what else was missed."""


class Plugins:
    """Each class is made once, with no arguments, when it is first needed."""

    def __init__(self) -> None:
        self._made: dict[str, Any] = {}

    @property
    def loaded(self) -> Collection[str]:
        return self._made.keys()

    def extractor(self, document: Document, path: Path) -> Extractor:
        for key in (document.media_type.replace("/", "."), f"text.{document.language or 'en'}"):
            if key in self._registered:
                extractor: Extractor = self._load(key, "fingerprint", "extract")
                return extractor
        handled = ", ".join(self._languages)
        raise InputError(
            path, f'is in the language "{document.language}"; text is read in: {handled}'
        )

    def media(self) -> MediaExtractor:
        if "media" not in self._registered:
            raise KairosError("no plug-in takes media files; install kairos-kg again")
        extractor: MediaExtractor = self._load(
            "media", "fingerprint_for", "try_again", "extract_file"
        )
        return extractor

    def media_fingerprint(self, media_type: str) -> str:
        """A file's languages are not known until it has been read, so all of them count."""

        def of(language: str) -> str:
            try:
                return str(self._load(f"text.{language}", "fingerprint", "extract").fingerprint)
            except ModelError:  # it is reported for the files that turn out to need it
                return ""

        return fingerprint(self.media().fingerprint_for(media_type), *map(of, self._languages))

    def reader(self, language: str) -> Callable[[Document], Evidence] | None:
        """What finds the mentions in a media file's words. None if that language is not read."""
        if language not in self._languages:
            return None
        extractor = self._load(f"text.{language}", "fingerprint", "extract")
        return lambda document: extracted(extractor, document, Path(document.name))

    @property
    def _languages(self) -> list[str]:
        return sorted(key[5:] for key in self._registered if key[:-2] == "text.")

    def read(self, path: Path, name: str) -> Document | None:
        """None if no plug-in takes files with this ending."""
        if (key := f"file{path.suffix.lower()}") not in self._registered:
            return None
        reader: Reader = self._load(key, "read")
        try:
            return replace(reader.read(read_bytes(path), name), name=name)
        except ValueError as error:
            raise InputError(path, str(error)) from error

    def _load(self, key: str, *members: str) -> Any:
        if key not in self._made:
            point, *rivals = self._registered[key]
            if rivals:
                both = f"{point.value} and {rivals[0].value}"
                raise KairosError(f'the plug-ins {both} both take "{key}"; uninstall one')
            try:
                cls = point.load()
            except (AttributeError, ImportError) as error:
                raise KairosError(f"the plug-in {point.value} cannot be loaded: {error}") from error
            made = cls()
            for member in (member for member in members if member not in dir(made)):
                raise KairosError(
                    f'the plug-in {point.value} takes "{key}", so it needs `{member}`'
                )
            self._made[key] = made
        return self._made[key]

    @cached_property
    def _registered(self) -> "dict[str, list[EntryPoint]]":
        """Another package's plug-in takes the place of ours."""
        from importlib.metadata import entry_points

        points = sorted(entry_points(group=ENTRY_POINTS), key=lambda point: point.value)
        ours = {p.name: [p] for p in points if p.module.partition(".")[0] == _OUR_OWN}
        others = [point for point in points if point not in ours.get(point.name, ())]
        return ours | {p.name: [each for each in others if each.name == p.name] for p in others}


def extracted(extractor: Extractor, document: Document, path: Path) -> Evidence:
    return checked(extractor.extract(document), extractor, document, path)


def checked(evidence: Evidence, extractor: object, document: Document, path: Path) -> Evidence:
    """An extractor's evidence, once it is seen to keep the contract that fusion relies on."""
    if flaw := _flaw(evidence, len(document.text)):
        raise InputError(path, f"the extractor {type(extractor).__name__} gave {flaw}")
    return evidence


def _flaw(evidence: object, length: int) -> str:
    if not isinstance(evidence, Evidence):
        return f"a {type(evidence).__name__} in place of an Evidence"
    mentions = (*evidence.events, *evidence.entities, *evidence.times)
    arguments = (each for event in evidence.events for each in event.arguments)
    spans = [*(each.span for each in mentions), *(each.span for each in arguments)]
    spans += (event.sentence for event in evidence.events)
    for span in (span for span in spans if not 0 <= span.start < span.end <= length):
        return f"the span {span}, which is empty or outside the text's {length:,} characters"
    for (kind, span), count in Counter((type(m).__name__, m.span) for m in mentions).items():
        if count > 1:
            return f"more than one {kind} at {span}"
    triggers = {event.span for event in evidence.events}
    for link in (link for link in evidence.links if not {link.source, link.target} <= triggers):
        return f"a link from {link.source} to {link.target}, which are not both event mentions"
    return ""
