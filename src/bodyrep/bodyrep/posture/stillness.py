"""Whether the arm is moving, and since when it has not."""

import math

from bodyrep.posture.joints import MOVED
from bodyrep.posture.track import Posture


class Stillness:
    def __init__(self) -> None:
        self._rest = Posture(math.inf, {})

    @property
    def since(self) -> float:
        return self._rest.stamp

    def note(self, posture: Posture) -> bool:
        """Whether the arm has left the place where it rested. A slow drift does so too, in the end."""
        rest = self._rest
        comparable = posture.stamp >= rest.stamp and posture.joints.keys() == rest.joints.keys()
        moved = comparable and any(abs(now - rest.joints[name]) > MOVED for name, now in posture.joints.items())
        if moved or not comparable:
            self._rest = posture
        return moved
