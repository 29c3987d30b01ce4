"""One pass over a recording, of which no more than a minute of sound is held at a time."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from kairos_extractors.speech.activity import Chunk, chunks, seconds
from kairos_extractors.speech.heard import Heard, SoundEvent
from kairos_extractors.speech.names import KnownNames
from kairos_extractors.speech.phrases import phrases, windows
from kairos_extractors.speech.sound_events import joined, loud_without_speech, sounds_in
from kairos_extractors.speech.transcription import Said, transcribed
from kairos_extractors.speech.utterances import utterances
from kairos_kg.encoders.sound_tagger import SoundTagger
from kairos_kg.encoders.spectra import Samples
from kairos_kg.encoders.whisper import Whisper
from kairos_kg.model.errors import ModelError
from kairos_kg.model.fingerprints import code_fingerprint, fingerprint
from kairos_kg.model.progress import stage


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
        sounds: list[SoundEvent] = []
        lacks: dict[Whisper | SoundTagger, str] = {}
        length, silent = 0, True

        def usable(model: Whisper | SoundTagger, loss: str) -> bool:
            if failure := self._failure(model):
                lacks[model] = f"{loss}: {failure}"
            return not failure

        def followed() -> Iterator[Chunk]:
            nonlocal length, silent
            for chunk in chunks(blocks):
                stage("Listening")
                length, silent = length + len(chunk.samples), silent and chunk.silent
                wanted = self._tagger.wanted and loud_without_speech(chunk)
                if wanted and usable(self._tagger, "sounds were not recognised"):
                    sounds.extend(sounds_in(chunk, self._tagger))
                yield chunk

        def words() -> Iterator[Said]:
            known = KnownNames(names)
            for window in windows(phrases(followed())):
                if usable(self._whisper, "speech was not transcribed"):
                    yield from transcribed(window, self._whisper, known)

        said = utterances(words())
        messages = tuple(lacks.values())
        return Heard(
            said, joined(sounds), seconds(length), silent, messages, self._whisper in lacks
        )

    def _failure(self, model: Whisper | SoundTagger) -> str:
        if model not in self._failures:
            try:
                model.load()
                self._failures[model] = ""
            except ModelError as error:
                self._failures[model] = str(error)
        return self._failures[model]
