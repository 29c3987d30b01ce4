"""One pass over a recording, of which no more than a minute of sound is held at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from kairos_extractors.speech.activity import Chunk, chunks, seconds
from kairos_extractors.speech.heard import Heard, SoundEvent
from kairos_extractors.speech.names import KnownNames
from kairos_extractors.speech.phrases import phrases, windows
from kairos_extractors.speech.sound_events import joined, loud_without_speech, sounds_in
from kairos_extractors.speech.transcription import Said, transcribed, wordless
from kairos_extractors.speech.utterances import utterances
from kairos_kg.encoders.sound_tagger import SoundTagger
from kairos_kg.encoders.spectra import Samples
from kairos_kg.encoders.whisper import Whisper
from kairos_kg.model.errors import ModelError
from kairos_kg.model.fingerprints import code_fingerprint, fingerprint
from kairos_kg.model.progress import stage

_NO_SPEECH, _NO_SOUNDS = "speech was not transcribed", "sounds were not recognised"


@dataclass
class _Notes:
    """What is found on the way, besides words. Lengths count samples."""

    length: int = 0
    unclear: int = 0
    silent: bool = True
    sounds: list[SoundEvent] = field(default_factory=list)
    lacks: dict[str, str] = field(default_factory=dict)


class Listener:
    """A model is loaded when a recording first needs it. One that fails is not tried again."""

    def __init__(self, speech_model: str | None = None, sound_model: str | None = None) -> None:
        self._whisper, self._tagger = Whisper(speech_model), SoundTagger(sound_model)
        self._failures: dict[Whisper | SoundTagger, str] = {}

    @cached_property
    def fingerprint(self) -> str:
        code = code_fingerprint("kairos_extractors.speech")
        return fingerprint(code, self._whisper.fingerprint, self._tagger.fingerprint)

    def listen(self, blocks: Iterable[Samples], names: Sequence[str] = ()) -> Heard:
        """`blocks` are 16 kHz mono samples from -1 to 1, and `names` those that may be spoken."""
        notes = _Notes()
        said = utterances(self._words(self._chunks(blocks, notes), KnownNames(names), notes))
        return Heard(
            utterances=said,
            sounds=joined(notes.sounds),
            seconds=seconds(notes.length),
            silent=notes.silent,
            lacks=tuple(f"{loss}: {cause}" for loss, cause in sorted(notes.lacks.items())),
            unclear=seconds(notes.unclear),
        )

    def _chunks(self, blocks: Iterable[Samples], notes: _Notes) -> Iterator[Chunk]:
        for chunk in chunks(blocks):
            stage("Listening")
            notes.length += len(chunk.samples)
            notes.silent &= chunk.silent
            if self._tagger.wanted and loud_without_speech(chunk):
                if failure := self._failure(self._tagger):
                    notes.lacks[_NO_SOUNDS] = failure
                else:
                    notes.sounds += sounds_in(chunk, self._tagger)
            yield chunk

    def _words(self, stream: Iterable[Chunk], names: KnownNames, notes: _Notes) -> Iterator[Said]:
        for window in windows(phrases(stream)):
            if failure := self._failure(self._whisper):
                notes.lacks[_NO_SPEECH] = failure
            else:
                words = list(transcribed(window, self._whisper, names))
                notes.unclear += wordless(window, words)
                yield from words

    def _failure(self, model: Whisper | SoundTagger) -> str:
        if model not in self._failures:
            try:
                model.load()
                self._failures[model] = ""
            except ModelError as error:
                self._failures[model] = str(error)
        return self._failures[model]
