"""Chooses which frames of a video are looked at: one for each shot, and more where text changes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from kairos_kg.formats.media.pictures import Picture
from kairos_kg.formats.media.recordings import Frame

SAMPLE_SECONDS = 0.25
# Looking is what takes the time, so it is rationed by the video's own clock. These are the seconds
# of video that pay for a whole look and for reading the text, and how many may be saved up.
LOOK_SECONDS, READ_SECONDS, SAVED_SECONDS = 4.0, 1.0, 16.0
# Differences are the mean over a thumbnail, in levels of 255.
_CUT, _CUT_OVER_MOTION, _SETTLED, _DRIFTED, _BLANK = 14, 2.5, 4, 30, 1.5
_LONGEST_WAIT = 0.7
_STROKE, _STILL, _LINE_ROWS, _NEW_STROKES = 64, 8, 12, 60


@dataclass(frozen=True)
class Keyframe:
    """The picture at `start`, of a shot that lasts until `end`.

    One that is `text_only` is a later frame of a shot, in which the text seems to have changed.
    """

    start: float
    end: float
    picture: Picture
    text_only: bool = False


@dataclass(frozen=True)
class _Sample:
    frame: Frame

    @cached_property
    def colours(self) -> NDArray[np.int16]:
        return self.frame.colours(48, 27).astype(np.int16)

    @cached_property
    def edges(self) -> NDArray[np.int16]:
        """The steps in brightness along each row. A line of text has many steep ones."""
        grey = self.frame.grey(480, 270).astype(np.int16)
        return np.asarray(grey[:, 2:] - grey[:, :-2], np.int16)

    @property
    def is_blank(self) -> bool:
        return bool(self.colours.std(axis=(0, 1)).max() < _BLANK)

    def apart(self, other: "_Sample") -> float:
        return float(np.abs(self.colours - other.colours).mean())


@dataclass
class _Shot:
    """`key` is the frame that is looked at, and `read` the last whose text was."""

    start: float
    key: _Sample | None = None
    read: list[_Sample] = field(default_factory=list)

    def later_text(self, end: float) -> Iterator[Keyframe]:
        for each in self.read:
            if each is not self.key:
                yield Keyframe(each.frame.second, end, each.frame.picture(), text_only=True)

    def ended(self, end: float) -> Iterator[Keyframe]:
        yield from self.later_text(end)
        if self.key:
            yield Keyframe(self.key.frame.second, end, self.key.frame.picture())


def keyframes(frames: Iterable[Frame], seconds: float) -> Iterator[Keyframe]:
    """Each comes once its end is known, so few frames are held, and not all come in order."""
    shot, saved, motion = _Shot(0), SAVED_SECONDS, 0.0
    for now, following in pairwise(chain(map(_Sample, frames), [None])):
        assert now
        second, until = now.frame.second, following.frame.second if following else seconds
        change = now.apart(following) if following else 0.0
        is_cut = change > max(_CUT, _CUT_OVER_MOTION * motion)
        # A pan or a dissolve has no cut, but ends somewhere else.
        if shot.key and saved >= LOOK_SECONDS and now.apart(shot.key) > _DRIFTED:
            is_due = change < _SETTLED or second - shot.key.frame.second >= LOOK_SECONDS
            if is_due:
                yield from shot.ended(second)
                shot = _Shot(second)
        if not shot.key:
            has_settled = change < _SETTLED or until - shot.start > _LONGEST_WAIT
            if has_settled and saved >= LOOK_SECONDS and not now.is_blank:
                shot.key, shot.read, saved = now, [now], saved - LOOK_SECONDS
        elif saved >= LOOK_SECONDS + READ_SECONDS and _has_new_text(now, following, shot.read[0]):
            yield from shot.later_text(second)
            shot.read, saved = [now], saved - READ_SECONDS
        saved = min(saved + until - second, SAVED_SECONDS)
        motion += (change - motion) / 2 if not is_cut else change / 5
        if is_cut:
            yield from shot.ended(until)
            shot = _Shot(until)
    yield from shot.ended(seconds)


def _has_new_text(now: _Sample, following: _Sample | None, read: _Sample) -> bool:
    """Whether some band of the picture has many strokes that are new, and that stay in place."""
    stays = np.abs(now.edges - (following or now).edges) < _STILL
    fresh = stays & (np.abs(now.edges) > _STROKE) & (np.abs(now.edges - read.edges) > _STROKE)
    return bool(np.convolve(fresh.sum(axis=1), np.ones(_LINE_ROWS)).max() > _NEW_STROKES)
