"""The recent postures, and the posture at any moment between them."""

import bisect
from collections import deque
from dataclasses import dataclass

import numpy as np

from bodyrep.posture.joints import Joints

MAX_POSTURES = 4000
MAX_GAP = 0.5  # [s] The arm could have been anywhere during a longer silence.
SAME_MOMENT = 1e-6
CLOCK_JUMP = 1.0  # [s] A stamp that is older by more than this starts a new timeline.


@dataclass(frozen=True)
class Posture:
    stamp: float
    joints: Joints


class Track:
    def __init__(self, disorder: float = CLOCK_JUMP) -> None:
        """A posture that is up to `disorder` seconds older than the last is late, and no new timeline."""
        self.postures: deque[Posture] = deque(maxlen=MAX_POSTURES)
        self._disorder = disorder

    @property
    def end(self) -> float:
        return self.postures[-1].stamp if self.postures else -np.inf

    def add(self, posture: Posture) -> bool:
        """Whether time has jumped back, so that all before is forgotten."""
        jumped = posture.stamp < self.end and self.end - posture.stamp >= self._disorder
        if jumped:
            self.postures.clear()
        if posture.stamp >= self.end:
            self.postures.append(posture)
        return jumped

    def has_reached(self, moment: float) -> bool:
        return self.end >= moment - SAME_MOMENT

    def at(self, moment: float) -> Joints | None:
        """None outside the track, and in a gap of it."""
        if abs(self.end - moment) <= SAME_MOMENT:
            return self.postures[-1].joints
        if (index := self._index(moment - SAME_MOMENT)) == len(self.postures):
            return None
        after = self.postures[index]
        if after.stamp <= moment + SAME_MOMENT:
            return after.joints
        if index == 0 or after.stamp - (before := self.postures[index - 1]).stamp > MAX_GAP:
            return None
        return _between(before, after, moment)

    def ahead(self, moment: float) -> Joints:
        """Just past the track's end, if the arm goes on as it did."""
        last = self.postures[-1]
        steady = len(self.postures) > 1 and (moment - last.stamp) / 2 < last.stamp - self.postures[-2].stamp < MAX_GAP
        return _between(self.postures[-2], last, moment) if steady else last.joints

    def since(self, moment: float) -> tuple[np.ndarray, np.ndarray]:
        """Stamps and (postures, joints) positions, from just before `moment`."""
        chosen = [self.postures[index] for index in range(max(self._index(moment) - 1, 0), len(self.postures))]
        latest = chosen[-1].joints
        positions = [[posture.joints.get(name, last) for name, last in latest.items()] for posture in chosen]
        return np.array([posture.stamp for posture in chosen]), np.array(positions)

    def _index(self, moment: float) -> int:
        return bisect.bisect_left(self.postures, moment, key=lambda posture: posture.stamp)


def _between(before: Posture, after: Posture, moment: float) -> Joints:
    share = (after.stamp - moment) / (after.stamp - before.stamp)
    return {name: end + share * (before.joints.get(name, end) - end) for name, end in after.joints.items()}
