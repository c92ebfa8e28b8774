"""Pairs frames with postures and contacts by their stamps. Live, recorded and simulated data all pass here."""

import bisect
import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from bodyrep.errors import BodyrepError
from bodyrep.posture.joints import Joints
from bodyrep.posture.posture_map import Posture
from bodyrep.touch.contact import Contact
from bodyrep.vision.percept import Percept

MAX_POSTURES = 4000
MAX_WAITING = 300
MAX_PARTS = 64
MAX_POSTURE_GAP = 0.5  # [s] The arm could have been anywhere during a longer silence.
CLOCK_JUMP = 1.0  # [s] A stamp that is older by more than this starts a new timeline.
SAME_MOMENT = 1e-6


@dataclass(frozen=True)
class Observation:
    percept: Percept
    joints: Joints
    touching: frozenset[str]
    onsets: frozenset[str]
    """The parts whose touch this frame is the first to show."""


class Pairer:
    """Touch is sparse, so a frame cannot wait for it to arrive. It waits `touch_wait` seconds of stamps instead."""

    def __init__(self, camera_delay: float = 0.0, touch_wait: float = 0.0, disorder: float = CLOCK_JUMP) -> None:
        """A posture that is up to `disorder` seconds older than the last is late, and no new timeline."""
        self._disorder = disorder
        self._delay, self._touch_wait = camera_delay, touch_wait
        self._postures: deque[Posture] = deque(maxlen=MAX_POSTURES)
        self._unposed: deque[Percept] = deque()
        self._posed: deque[tuple[Percept, Joints]] = deque()
        self._contacts: deque[Contact] = deque(maxlen=MAX_POSTURES)
        self._pressed: set[str] = set()
        self.unpaired = 0
        """Frames dropped because no posture was near them in time."""
        self.skews: dict[str, float] = {}
        """For frames and touches, how far the latest's stamp was ahead of the postures', in seconds."""

    def add_posture(self, posture: Posture) -> None:
        if self._postures and posture.stamp < self._postures[-1].stamp:
            if self._postures[-1].stamp - posture.stamp < self._disorder:
                return
            self._start_again()
        self._postures.append(posture)

    def add_contact(self, contact: Contact) -> None:
        if len({*self._pressed, contact.patch}) > MAX_PARTS:
            raise BodyrepError(f"More than {MAX_PARTS} parts are touched at once.")
        while self._contacts and self._contacts[-1].stamp - contact.stamp > CLOCK_JUMP:
            self._contacts.pop()  # One from the future would hold up all others.
        self._contacts.append(contact)
        if self._postures and contact.pressed:
            self.skews["Touches"] = contact.stamp - self._postures[-1].stamp

    def add_percept(self, percept: Percept) -> None:
        if self._unposed and self._unposed[-1].stamp - percept.stamp > CLOCK_JUMP:
            self.unpaired += len(self._unposed)
            self._unposed.clear()
        if len(self._unposed) == MAX_WAITING:
            self._unposed.popleft()
            self.unpaired += 1
        self._unposed.append(percept)
        if self._postures:
            self.skews["Frames"] = self._moment(percept) - self._postures[-1].stamp

    def posed(self) -> list[tuple[Percept, Joints]]:
        """The frames whose posture has become known since the last call."""
        fresh = []
        while self._unposed and self._has_reached(self._moment(self._unposed[0])):
            percept = self._unposed.popleft()
            joints = self._joints_at(self._moment(percept))
            if joints is None:
                self.unpaired += 1
            else:
                fresh.append((percept, joints))
        self._posed += fresh
        return fresh

    def settled(self) -> Iterator[Observation]:
        """Each frame that `posed` gave, once its contacts have had time to arrive."""
        while self._posed and self._has_reached(self._moment(self._posed[0][0]) + self._touch_wait):
            percept, joints = self._posed.popleft()
            onsets = set()
            while self._contacts and self._contacts[0].stamp <= self._moment(percept) + SAME_MOMENT:
                contact = self._contacts.popleft()
                if not contact.pressed:
                    self._pressed.discard(contact.patch)
                elif contact.patch not in self._pressed:
                    self._pressed.add(contact.patch)
                    # A tap between two frames goes to the next, unless the camera was away.
                    if self._moment(percept) - contact.stamp < MAX_POSTURE_GAP:
                        onsets.add(contact.patch)
            yield Observation(percept, joints, frozenset(self._pressed | onsets), frozenset(onsets))

    def _moment(self, percept: Percept) -> float:
        return percept.stamp - self._delay

    def _has_reached(self, moment: float) -> bool:
        return bool(self._postures) and self._postures[-1].stamp >= moment - SAME_MOMENT

    def _joints_at(self, moment: float) -> Joints | None:
        if math.isclose(self._postures[-1].stamp, moment, rel_tol=0, abs_tol=SAME_MOMENT):
            return self._postures[-1].joints
        index = bisect.bisect_left(self._postures, moment - SAME_MOMENT, key=lambda posture: posture.stamp)
        after = self._postures[index]
        if after.stamp <= moment + SAME_MOMENT:
            return after.joints
        if index == 0 or after.stamp - (before := self._postures[index - 1]).stamp > MAX_POSTURE_GAP:
            return None
        share = (after.stamp - moment) / (after.stamp - before.stamp)
        return {name: end + share * (before.joints.get(name, end) - end) for name, end in after.joints.items()}

    def _start_again(self) -> None:
        for queue in (self._postures, self._unposed, self._posed, self._contacts, self._pressed):
            queue.clear()
