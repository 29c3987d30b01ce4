"""Decodes a picture or a recording, and hands each part to the models that take it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from kairos_extractors.media.hearing import sound_evidence, sounds_near, speech_line
from kairos_extractors.media.lines import Contents, Line, subtitle_lines
from kairos_extractors.media.seeing import lasting_print, view_of
from kairos_extractors.speech import Listener, SoundEvent
from kairos_extractors.vision import Vision
from kairos_kg.formats.media.files import MediaFile, is_recording
from kairos_kg.formats.media.metadata import Metadata
from kairos_kg.formats.media.pictures import Picture
from kairos_kg.formats.media.recordings import (
    RATE,
    Recording,
    Samples,
    frames_of,
    picture_at,
    read_recording,
    sound_of,
)
from kairos_kg.formats.media.shots import SAMPLE_SECONDS, keyframes
from kairos_kg.formats.media.stills import read_still
from kairos_kg.model.errors import InputError
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.media import Channel, Locator
from kairos_kg.model.progress import announce, stage

_LONG_SECONDS = 120


class Senses:
    """No model is loaded until a file needs it."""

    @cached_property
    def listener(self) -> Listener:
        return Listener()

    @cached_property
    def vision(self) -> Vision:
        return Vision()

    def fingerprint_for(self, media_type: str) -> str:
        hearing = is_recording(media_type) and self.listener.fingerprint
        return fingerprint(hearing, media_type.startswith("audio/") or self.vision.fingerprint)

    def contents(self, file: MediaFile, names: Sequence[str]) -> Contents:
        if still := read_still(file.path, file.media_type):
            return self._picture(*still)
        recording = read_recording(file.path)
        if recording.seconds > _LONG_SECONDS:
            announce(f"{file.path}: reading {recording.seconds / 60:.0f} minutes of recording.")
        whole = Locator(Channel.PRINT, 0.0, recording.seconds)
        found = Contents(recording.about, [Line(each, whole) for each in recording.about.captions])
        sounds = () if recording.sound is None else self._listen(recording, names, found)
        found.lines += (line for track in recording.subtitles for line in subtitle_lines(track))
        if recording.video is not None:
            self._watch(recording, sounds, found)
        elif file.media_type.startswith("video/"):
            found.media_type = file.media_type.replace("video/", "audio/")
        return found

    def _picture(self, picture: Picture, about: Metadata) -> Contents:
        view = view_of(sight := self.vision.look(np.asarray(picture.image)), picture)
        captions = (
            Line(each, Locator(Channel.PRINT, box=picture.whole)) for each in about.captions
        )
        return Contents(
            about, [*captions, *view.printed], [view.seen], list(sight.problems), picture.whole
        )

    def _listen(
        self, recording: Recording, names: Sequence[str], found: Contents
    ) -> Sequence[SoundEvent]:
        heard = self.listener.listen(_told(recording, sound_of(recording)), names)
        if heard.silent and recording.video is None and not any(recording.subtitles):
            raise InputError(recording.path, "is silent; check that it was recorded with sound")
        found.lines += map(speech_line, heard.utterances)
        found.perceived += map(sound_evidence, heard.sounds)
        found.lacks += heard.lacks
        if heard.unclear:
            found.remarks.append(f"{heard.unclear:.0f} seconds of its speech gave no words")
        return heard.sounds

    def _watch(self, recording: Recording, sounds: Sequence[SoundEvent], found: Contents) -> None:
        views, first = [], picture_at(recording.path, 0)
        found.extent = first.whole if first else None
        for key in keyframes(frames_of(recording.path, SAMPLE_SECONDS), recording.seconds):
            _tell("Watching", recording, key.start)
            pixels = np.asarray(key.picture.image)
            if key.text_only:
                sight = self.vision.read(pixels)
            else:
                sight = self.vision.look(pixels, sounds_near(sounds, key.start, key.end))
            views.append(view_of(sight, key.picture, key.start, key.end))
            found.lacks += sight.problems
        views.sort(key=lambda view: view.start or 0)
        found.lines += lasting_print(views)
        found.perceived += (view.seen for view in views)


def _tell(doing: str, recording: Recording, second: float) -> None:
    """This is also where a user who has cancelled stops the work."""
    stage(f"{doing} {recording.path.name}: {second / recording.seconds:.0%}")


def _told(recording: Recording, blocks: Iterable[Samples]) -> Iterator[Samples]:
    given = 0
    for block in blocks:
        _tell("Listening to", recording, given / RATE)
        given += len(block)
        yield block
