"""Turns a stream of frames into sightings. It holds the few dozen recent frames that this takes."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np

from bodyrep.posture.joints import distances
from bodyrep.schema.extremity.seeing.ends import find_ends
from bodyrep.schema.extremity.seeing.gaze import Gaze
from bodyrep.schema.extremity.seeing.motion import body_motion, no_motion
from bodyrep.schema.extremity.seeing.outline import outline_of
from bodyrep.schema.extremity.seeing.sightings import Sightings
from bodyrep.schema.extremity.seeing.silhouette import Look, compare, rough_body, silhouette

# Distances between the arm's postures, in radians.
FINE_STEP = 0.025
STEP = 0.08
TRACKABLE = 0.15

EAGER_FRAMES = 120  # After this many, fine steps and motion add nothing that is worth their time.
REFERENCES = 40
COMPARED = 8
FEWEST_COMPARED = 6
LATER_REFERENCES = 4  # A frame waits for these: they show what lay behind the hand, and what it put down.
MAX_WAITING = 60
PER_FRAME = 2


@dataclass(eq=False)
class _Frame:
    number: int
    row: np.ndarray
    arm: np.ndarray
    """The row without the joints that only turn the camera."""
    look: Look
    salience: np.ndarray
    touching: bool
    approach: np.ndarray
    previous: "_Frame | None"
    """Let go once this frame is sighted."""
    rough_body: np.ndarray | None = None
    comparisons: dict[int, np.ndarray] = field(default_factory=dict)


class Spotter:
    def __init__(self, gaze: Gaze) -> None:
        self._gaze = gaze
        self._references: deque[_Frame] = deque(maxlen=REFERENCES)
        self._waiting: deque[_Frame] = deque()
        self._latest: _Frame | None = None
        self._arms = self._gaps = np.empty((0, 0))

    def take(
        self, look: Look, salience: np.ndarray, row: np.ndarray, touching: bool, onset: bool
    ) -> Iterator[Sightings]:
        """Yields single sightings, which trail the frames by about half a touch."""
        number, arm = self._latest.number + 1 if self._latest else 0, self._gaze.without(row)
        step = FINE_STEP if number < EAGER_FRAMES else STEP
        if onset or self._latest is None or distances(self._latest.arm, arm) > step:
            approach = self._approach(row, arm) if onset else row
            self._keep(_Frame(number, row, arm, look, salience, touching, approach, self._latest))
        for _ in range(PER_FRAME):
            if not (self._waiting and self._has_later_references(self._waiting[0])):
                return
            others = self._others(self._waiting[0])
            if len(others) >= FEWEST_COMPARED:
                yield self._sight(self._waiting[0], others)
            elif len(self._references) < REFERENCES:
                return
            self._waiting.popleft().previous = None

    def _keep(self, frame: _Frame) -> None:
        self._latest = frame
        self._waiting.append(frame)
        if len(self._waiting) > MAX_WAITING:
            self._waiting.popleft().previous = None
        if not self._references or distances(self._references[-1].arm, frame.arm) > STEP:
            self._references.append(frame)
            self._arms = np.array([reference.arm for reference in self._references])
            kept, self._gaps = (self._gaps[1 - REFERENCES :, 1 - REFERENCES :], np.empty((len(self._arms),) * 2))
            self._gaps[:-1, :-1] = kept
            self._gaps[-1] = self._gaps[:, -1] = distances(self._arms, frame.arm)

    def _approach(self, row: np.ndarray, arm: np.ndarray) -> np.ndarray:
        """The arm's posture a moment ago, with the gaze as it is now."""
        before = next((frame.arm for frame in reversed(self._references) if distances(frame.arm, arm) > STEP), arm)
        return np.where(np.isnan(before), row, before)

    def _has_later_references(self, frame: _Frame) -> bool:
        return len(self._references) > LATER_REFERENCES and self._references[-LATER_REFERENCES].number > frame.number

    def _others(self, frame: _Frame) -> list[_Frame]:
        """References near in time, so that the scene is the same, but each with the arm somewhere else."""
        free = distances(self._arms, frame.arm) > STEP
        others: list[_Frame] = []
        for index in np.argsort([abs(other.number - frame.number) for other in self._references], kind="stable"):
            if free[index] and len(others) < COMPARED:
                others.append(self._references[index])
                free &= self._gaps[index] > STEP
        return others

    def _sight(self, frame: _Frame, others: list[_Frame]) -> Sightings:
        previous = frame.previous or frame
        comparisons = [self._compare(frame, other) for other in others]
        body = silhouette(
            comparisons, [self._covered(frame, other) for other in others], self._compare(frame, previous)
        )
        trackable = frame.number < EAGER_FRAMES and distances(previous.row, frame.row) < TRACKABLE
        motion = body_motion(frame.look.grey, previous.look.grey, body) if trackable else no_motion()
        seen = find_ends(body, frame.salience), outline_of(body), motion
        values = frame.row, previous.row, frame.approach, *seen, frame.touching
        return Sightings(*(np.asarray(value)[None] for value in values))

    def _compare(self, frame: _Frame, other: _Frame) -> np.ndarray:
        if other.number not in frame.comparisons:
            if (warp := self._gaze.warp(other.row, frame.row, frame.look.grey.shape)) is None:
                frame.comparisons[other.number], other.comparisons[frame.number] = compare(frame.look, other.look)
            else:
                frame.comparisons[other.number], _ = compare(frame.look, other.look.warped(warp, onto=frame.look))
        return frame.comparisons[other.number]

    def _covered(self, frame: _Frame, other: _Frame) -> np.ndarray:
        """Where `other` does not show the scene of `frame`: its arm was in the way, or its gaze elsewhere."""
        if other.rough_body is None:
            other.rough_body = rough_body([self._compare(other, third) for third in self._others(other) or [other]])
        shape = other.rough_body.shape
        if (warp := self._gaze.warp(other.row, frame.row, shape)) is None:
            return other.rough_body
        return cv2.warpPerspective(other.rough_body, warp, shape[::-1], flags=cv2.INTER_NEAREST, borderValue=1)
