"""From a driver's joint messages, as they really come, to whole postures at a modest rate."""

import math
from collections import defaultdict, deque
from collections.abc import Sequence

from bodyrep.posture.joints import DEGREES, JointMerger, Joints, look_like_degrees
from bodyrep.posture.stillness import Stillness
from bodyrep.posture.track import CLOCK_JUMP, Posture

RATE = 50.0  # [Hz]
HISTORY = 128  # readings of each joint
AWAITED = 0.25  # [s] A moving joint that comes in another message is waited for so long.
SILENT = 3.0  # [s]
LEAP = 0.1  # [rad] No joint gets to exactly zero from so far within one message.
ZEROS_ALONE = 1.0  # [s] Zeros that nothing contradicts for so long are true.
STILL = 10.0  # [s]


class JointStream:
    def __init__(self, chosen: Sequence[str] = (), max_rate: float = RATE) -> None:
        self.false_zeros = 0
        self._merger, self._chosen, self._period = JointMerger(chosen), frozenset(chosen), 0.999 / max_rate
        self._readings: dict[str, deque[tuple[float, float]]] = defaultdict(lambda: deque(maxlen=HISTORY))
        self._posture = Posture(-math.inf, {})
        self._stillness = Stillness()
        self._latest = self._zeros = -math.inf
        self._fullest = 0

    def read(self, stamp: float, joints: Joints) -> Posture | None:
        """None while a joint is unheard of, and for the messages that are thinned out."""
        if self._are_false_zeros(stamp, joints):
            self.false_zeros, self._zeros = self.false_zeros + 1, stamp
            return None
        if not (fresh := self._merger.take(joints)):
            return None
        if abs(stamp - self._latest) > CLOCK_JUMP:
            if len(fresh) < self._fullest and abs(stamp - self._latest) > SILENT:
                self._fullest -= 1  # A gripper's driver may be on another clock. If it goes on alone, follow it.
                stamp = self._latest
            else:
                self._readings.clear()
        self._latest, self._fullest = stamp, max(self._fullest, len(fresh))
        for name, position in fresh.items():
            self._readings[name].append((stamp, position))
        if self._merger.unheard or abs(stamp - self._posture.stamp) < self._period:
            return None
        whole = len(fresh) == len(self._merger.positions)
        posture = Posture(stamp, self._merger.positions) if whole else self._pieced_together(stamp)
        if -CLOCK_JUMP < posture.stamp - self._posture.stamp < self._period and posture.stamp < stamp:
            return None
        self._stillness.note(posture)
        self._posture = posture
        return posture

    @property
    def concern(self) -> str:
        if self._merger.unheard:
            return self._merger.unheard
        if abs(self._latest - self._zeros) < SILENT:
            return "A second publisher sends zeros for these joints. They are ignored; stop its joint_state_publisher."
        silent = [name for name, readings in self._readings.items() if self._latest - readings[-1][0] > SILENT]
        if silent := sorted(self._chosen.intersection(silent)):
            return f"No position has come for {', '.join(silent)} lately. Check its driver."
        if look_like_degrees(self._posture.joints.values()):
            return DEGREES
        if self._latest - self._stillness.since > STILL:
            return "The arm is still. It must move about in the camera's view."
        return ""

    def _are_false_zeros(self, stamp: float, joints: Joints) -> bool:
        if len(joints) < 2 or any(joints.values()):
            return False
        latest = (self._readings[name][-1] for name in joints if name in self._readings)
        return any(abs(position) > LEAP and -CLOCK_JUMP < stamp - heard < ZEROS_ALONE for heard, position in latest)

    def _pieced_together(self, stamp: float) -> Posture:
        """At the last moment of which every moving joint has told."""
        moving = (each for each in self._readings.values() if len(each) < 2 or each[-1][1] != each[-2][1])
        moment = min((each[-1][0] for each in moving if 0 <= stamp - each[-1][0] < AWAITED), default=stamp)
        positions = {name: _position(readings, moment) for name, readings in self._readings.items()}
        return Posture(moment, self._merger.positions | positions)


def _position(readings: deque[tuple[float, float]], moment: float) -> float:
    later, position = readings[-1]
    for stamp, earlier in reversed(readings):
        if stamp <= moment:
            return earlier if later == stamp else earlier + (position - earlier) * (moment - stamp) / (later - stamp)
        later, position = stamp, earlier
    return position
