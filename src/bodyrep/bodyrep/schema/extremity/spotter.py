"""Turns a stream of frames into sightings. It holds the few dozen recent frames that this takes."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from bodyrep.posture.joints import distances
from bodyrep.schema.extremity.ends import find_ends
from bodyrep.schema.extremity.motion import body_motion, no_motion
from bodyrep.schema.extremity.sightings import Sightings
from bodyrep.schema.extremity.silhouette import Look, difference, rough_body, silhouette
from bodyrep.vision.percept import Percept

# Distances between postures, in radians.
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
    look: Look
    salience: np.ndarray
    touching: bool
    approach: np.ndarray
    previous_row: np.ndarray
    previous_look: Look
    rough_body: np.ndarray | None = None
    differences: dict[int, np.ndarray] = field(default_factory=dict)

    def difference(self, other: "_Frame") -> np.ndarray:
        older, newer = (self, other) if self.number < other.number else (other, self)
        if newer.number not in older.differences:
            older.differences[newer.number] = difference(older.look, newer.look)
        return older.differences[newer.number]


class Spotter:
    def __init__(self) -> None:
        self._references: deque[_Frame] = deque(maxlen=REFERENCES)
        self._waiting: deque[_Frame] = deque(maxlen=MAX_WAITING)
        self._latest: _Frame | None = None
        self._rows = self._gaps = np.empty((0, 0))

    def take(self, percept: Percept, row: np.ndarray, touching: bool, onset: bool) -> Iterator[Sightings]:
        """Yields single sightings, which trail the frames by about half a touch."""
        number = self._latest.number + 1 if self._latest else 0
        step = FINE_STEP if number < EAGER_FRAMES else STEP
        if onset or self._latest is None or distances(self._latest.row, row) > step:
            look = Look(percept.reduced)
            previous = (self._latest.row, self._latest.look) if self._latest else (row, look)
            approach = self._approach(row) if onset else row
            self._keep(_Frame(number, row, look, percept.salience, touching, approach, *previous))
        for _ in range(PER_FRAME):
            if not (self._waiting and self._has_later_references(self._waiting[0])):
                return
            others = self._others(self._waiting[0])
            if len(others) >= FEWEST_COMPARED:
                yield self._sight(self._waiting.popleft(), others)
            elif len(self._references) == REFERENCES:
                self._waiting.popleft()

    def _keep(self, frame: _Frame) -> None:
        self._latest = frame
        self._waiting.append(frame)
        if not self._references or distances(self._references[-1].row, frame.row) > STEP:
            self._references.append(frame)
            self._rows = np.array([reference.row for reference in self._references])
            kept, self._gaps = (self._gaps[1 - REFERENCES :, 1 - REFERENCES :], np.empty((len(self._rows),) * 2))
            self._gaps[:-1, :-1] = kept
            self._gaps[-1] = self._gaps[:, -1] = distances(self._rows, frame.row)

    def _approach(self, row: np.ndarray) -> np.ndarray:
        return next((frame.row for frame in reversed(self._references) if distances(frame.row, row) > STEP), row)

    def _has_later_references(self, frame: _Frame) -> bool:
        return len(self._references) > LATER_REFERENCES and self._references[-LATER_REFERENCES].number > frame.number

    def _others(self, frame: _Frame) -> list[_Frame]:
        """References near in time, so that the scene is the same, but each with the arm somewhere else."""
        free = distances(self._rows, frame.row) > STEP
        others: list[_Frame] = []
        for index in np.argsort([abs(other.number - frame.number) for other in self._references], kind="stable"):
            if free[index] and len(others) < COMPARED:
                others.append(self._references[index])
                free &= self._gaps[index] > STEP
        return others

    def _sight(self, frame: _Frame, others: list[_Frame]) -> Sightings:
        differs = [frame.difference(other) for other in others]
        moved = difference(frame.look, frame.previous_look)
        body = silhouette(differs, [self._rough_body(other) for other in others], moved)
        trackable = frame.number < EAGER_FRAMES and distances(frame.previous_row, frame.row) < TRACKABLE
        motion = body_motion(frame.look.grey, frame.previous_look.grey, body) if trackable else no_motion()
        seen = (frame.row, frame.previous_row, frame.approach, find_ends(body, frame.salience), motion, frame.touching)
        return Sightings(*(np.asarray(value)[None] for value in seen))

    def _rough_body(self, frame: _Frame) -> np.ndarray:
        if frame.rough_body is None:
            others = self._others(frame) or [frame]
            frame.rough_body = rough_body([frame.difference(other) for other in others])
        return frame.rough_body
