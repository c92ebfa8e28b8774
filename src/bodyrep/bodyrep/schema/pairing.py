"""Pairs frames with postures and contacts by their stamps. Live, recorded and simulated data all pass here."""

import dataclasses
import statistics
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from bodyrep.errors import BodyrepError
from bodyrep.posture.joints import MOVED, Joints
from bodyrep.posture.track import CLOCK_JUMP, MAX_GAP, MAX_POSTURES, SAME_MOMENT, Posture, Track
from bodyrep.schema.delay import LONGEST, CameraDelay
from bodyrep.touch.contact import Contact
from bodyrep.vision.percept import Percept

MAX_WAITING = 300
MAX_PARTS = 64

# In seconds.
TOUCH_WAIT = 0.3
HELD = 15.0  # Learning waits at most so long for the camera's delay to be found.
FORESEEN = 0.03  # An estimate does not wait for a posture that is so nearly due.
WORRYING_SKEW = 2.0  # Frames whose stamps stay so far ahead of the joints' are on another clock.
OTHER_CLOCK = 15.0  # As are frames so far behind, and any touch so far off. No backlog is that long.
STEADY_SKEW = 0.3
SKEWS, TOUCH_SKEWS = 8, 3  # frames, touches
ALWAYS_ON = 30.0


@dataclass(frozen=True)
class Observation:
    percept: Percept
    joints: Joints
    touching: frozenset[str]
    onsets: frozenset[str]
    """The parts whose touch this frame is the first to show."""


class Pairer:
    """Touch is sparse, so a frame cannot wait for it to arrive. It waits `touch_wait` seconds of stamps instead."""

    def __init__(self, camera_delay: float = 0.0, touch_wait: float = 0.0, find_delay: bool = False) -> None:
        """Without a `touch_wait` the caller has paired the senses: no posture is late, and none is foreseen."""
        self.delay = CameraDelay(camera_delay, find_delay)
        self.camera_clock = 0.0
        """How far it is ahead of the joints' clock, where it is another."""
        self.touch_clock = 0.0
        self.unpaired = 0
        """Frames dropped because no posture was near them in time."""
        self._touch_wait = touch_wait
        self._track = Track(CLOCK_JUMP if touch_wait else 0)
        self._unposed: deque[Percept] = deque()
        self._posed: deque[Percept] = deque()
        self._contacts: deque[Contact] = deque(maxlen=MAX_POSTURES)
        self._pressed: dict[str, float] = {}
        self._skews: deque[tuple[float, float]] = deque(maxlen=SKEWS)
        self._touch_skews: deque[tuple[float, float]] = deque(maxlen=TOUCH_SKEWS)
        self._moved: Posture | None = None
        self._motion = (0.0, -1.0)
        """When the arm's latest spell of motion began, and when it last moved."""
        self._failures = 0

    def add_posture(self, posture: Posture) -> None:
        if self._track.add(posture):
            for queue in (self._unposed, self._posed, self._contacts, self._pressed, self._skews):
                queue.clear()
            self._moved, self._motion = None, (0.0, -1.0)
        before = (self._moved or posture).joints
        moved = any(abs(now - before.get(name, now)) > MOVED for name, now in posture.joints.items())
        if moved:
            start, end = self._motion
            self._motion = start if start <= end > posture.stamp - HELD else posture.stamp, posture.stamp
        if moved or self._moved is None:
            self._moved = posture

    def add_contact(self, contact: Contact) -> None:
        if len({*self._pressed, contact.patch}) > MAX_PARTS:
            raise BodyrepError(f"More than {MAX_PARTS} parts are touched at once.")
        if self._track.postures:
            contact = self._on_the_joints_clock(contact)
        while self._contacts and self._contacts[-1].stamp - contact.stamp > CLOCK_JUMP:
            self._contacts.pop()  # One from the future would hold up all others.
        self._contacts.append(contact)

    def add_percept(self, percept: Percept) -> None:
        self._compare_clocks(percept.stamp)
        if self._unposed and self._unposed[-1].stamp - percept.stamp > CLOCK_JUMP:
            self._drop(len(self._unposed))
            self._unposed.clear()
        if len(self._unposed) == MAX_WAITING:
            self._unposed.popleft()
            self._drop(1)
        self._unposed.append(percept)
        self.delay.watch(percept.stamp - self.camera_clock, percept.reduced, self._track)

    def posed(self) -> list[tuple[Percept, Joints]]:
        """The frames whose posture has become known since the last call."""
        fresh, track = [], self._track
        while self._unposed and track.has_reached(self._moment(self._unposed[0]) - FORESEEN * bool(self._touch_wait)):
            moment = self._moment(percept := self._unposed.popleft())
            if (joints := track.at(moment) if track.has_reached(moment) else track.ahead(moment)) is None:
                self._drop(1)
            else:
                fresh.append((percept, joints))
                self._posed.append(percept)
                self._failures = 0
        return fresh

    def settled(self, ending: bool = False) -> Iterator[Observation]:
        """Each frame that `posed` gave, once its contacts have had time to arrive. When `ending`, no more will."""
        while self._posed and (ending or self._is_ripe(self._moment(self._posed[0]))):
            moment = self._moment(percept := self._posed.popleft())
            onsets = set()
            while self._contacts and self._contacts[0].stamp <= moment + SAME_MOMENT:
                contact = self._contacts.popleft()
                if not contact.pressed:
                    self._pressed.pop(contact.patch, None)
                elif contact.patch not in self._pressed:
                    self._pressed[contact.patch] = contact.stamp
                    # A tap between two frames goes to the next, unless the camera was away.
                    if moment - contact.stamp < MAX_GAP:
                        onsets.add(contact.patch)
            if (joints := self._track.at(moment)) is None:
                self.unpaired += 1
            else:
                yield Observation(percept, joints, frozenset(self._pressed.keys() | onsets), frozenset(onsets))

    @property
    def concern(self) -> str:
        advice = "Put both on one clock, or set 'stamps' to arrival."
        if self._skews and (self._failures > SKEWS or len(self._unposed) > MAX_WAITING // 3):
            return f"No frame finds its posture. They are stamped {self._skews[-1][1]:+.1f} s from the joints. {advice}"
        if self._skews and not self.delay.known and abs(self._skews[-1][1] - self.camera_clock) > WORRYING_SKEW:
            return f"Frames are stamped {self._skews[-1][1]:+.1f} s from the joints. {advice}"
        for patch, onset in self._pressed.items():
            if self._track.end - onset > ALWAYS_ON:
                return f"Touch on {patch} has been on for over {ALWAYS_ON:g} s. Let go, or check the sensor's sense."
        return ""

    def facts(self) -> dict[str, object]:
        facts = {
            "frames without a posture": self.unpaired,
            "camera delay": f"{self.delay.value:+.2f} s" + ("" if self.delay.known else ", not confirmed yet"),
        }
        clocks = {"camera": self.camera_clock, "touch": self.touch_clock}
        return facts | {
            f"{name} clock": f"{skew:+.1f} s from the joints', so timed by arrival"
            for name, skew in clocks.items()
            if skew
        }

    def _drop(self, frames: int) -> None:
        self.unpaired += frames
        self._failures += frames

    def _on_the_joints_clock(self, contact: Contact) -> Contact:
        """A backlog would not put several touches equally far off."""
        skew, felt = contact.stamp - self._track.end, self._touch_skews
        if contact.pressed and (not felt or abs(self._track.end - felt[-1][0]) > STEADY_SKEW):
            felt.append((self._track.end, skew))
        steady = len(felt) == TOUCH_SKEWS and all(abs(each - skew) < STEADY_SKEW for _, each in felt)
        other = abs(skew) > (MAX_GAP + LONGEST if steady else OTHER_CLOCK)
        self.touch_clock = skew * other if contact.pressed else self.touch_clock
        return dataclasses.replace(contact, stamp=self._track.end) if other else contact

    def _compare_clocks(self, stamp: float) -> None:
        """A skew that holds while the joints go on is neither a backlog nor a silence of theirs."""
        if not self._track.postures or (self._skews and self._skews[-1][0] == self._track.end):
            return
        self._skews.append((self._track.end, stamp - self._track.end))
        skews = [skew for _, skew in self._skews]
        if len(skews) < SKEWS or max(skews) - min(skews) > STEADY_SKEW:
            return
        skew = statistics.median(skews)
        if abs((clock := 0.0 if -OTHER_CLOCK < skew < WORRYING_SKEW else skew) - self.camera_clock) > WORRYING_SKEW:
            self.camera_clock = clock
            self._posed.clear()

    def _moment(self, percept: Percept) -> float:
        return percept.stamp - self.camera_clock - self.delay.value

    def _is_ripe(self, moment: float) -> bool:
        """A frame of a moving arm is held until the delay is known, since with a wrong one it would mislead."""
        start, end = self._motion
        misleading = not self.delay.known and start <= end and moment < end + LONGEST
        held = misleading and self._track.end < start + HELD and len(self._posed) < 2 * MAX_WAITING
        return not held and self._track.has_reached(moment + self._touch_wait)
