"""Pairs frames with postures and contacts by their stamps. Live, recorded and simulated data all pass here."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from bodyrep.errors import BodyrepError
from bodyrep.posture.joints import Joints
from bodyrep.posture.stillness import Stillness
from bodyrep.posture.track import CLOCK_JUMP, MAX_GAP, MAX_POSTURES, SAME_MOMENT, Posture, Track
from bodyrep.schema.clocks import FRAMES, WORRYING_SKEW, Clocks
from bodyrep.schema.delay import LONGEST, CameraDelay
from bodyrep.touch.contact import Contact
from bodyrep.vision.percept import Percept

MAX_WAITING = 300
MAX_PARTS = 64

# In seconds.
TOUCH_WAIT = 0.3
HELD = 15.0  # Learning waits at most so long for the camera's delay to be found.
FORESEEN = 0.03  # An estimate does not wait for a posture that is so nearly due.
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
        self.unpaired = 0
        """Frames dropped because no posture was near them in time."""
        self._touch_wait = touch_wait
        self._track = Track(CLOCK_JUMP if touch_wait else 0)
        self._unposed: deque[Percept] = deque()
        self._posed: deque[Percept] = deque()
        self._contacts: deque[Contact] = deque(maxlen=MAX_POSTURES)
        self._pressed: dict[str, float] = {}
        self._clocks, self._stillness = Clocks(), Stillness()
        self._motion = (0.0, -1.0)
        """When the arm's latest spell of motion began, and when it last moved."""
        self._failures = 0

    def add_posture(self, posture: Posture) -> None:
        if self._track.add(posture):
            for queue in (self._unposed, self._posed, self._contacts, self._pressed):
                queue.clear()
            self._clocks.start_again()
            self._motion = 0.0, -1.0
        if self._stillness.note(posture):
            start, end = self._motion
            going_on = start <= end and posture.stamp - end < HELD
            self._motion = start if going_on else posture.stamp, posture.stamp

    def add_contact(self, contact: Contact) -> None:
        if len({*self._pressed, contact.patch}) > MAX_PARTS:
            raise BodyrepError(f"More than {MAX_PARTS} parts are touched at once.")
        if self._track.postures:
            contact = self._clocks.retimed(contact, self._track.end)
        while self._contacts and self._contacts[-1].stamp - contact.stamp > CLOCK_JUMP:
            self._contacts.pop()  # One from the future would hold up all others.
        self._contacts.append(contact)

    def add_percept(self, percept: Percept) -> None:
        if self._track.postures and self._clocks.note_frame(percept.stamp, self._track.end):
            self._posed.clear()
        if self._unposed and self._unposed[-1].stamp - percept.stamp > CLOCK_JUMP:
            self._drop(len(self._unposed))
            self._unposed.clear()
        if len(self._unposed) == MAX_WAITING:
            self._unposed.popleft()
            self._drop(1)
        self._unposed.append(percept)
        self.delay.watch(percept.stamp - self._clocks.camera, percept.reduced, self._track)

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
        if (skew := self._clocks.frame_skew) is not None:
            if self._failures > FRAMES or len(self._unposed) > MAX_WAITING // 3:
                return f"No frame finds its posture. They are stamped {skew:+.1f} s from the joints. {advice}"
            if not self.delay.known and abs(skew - self._clocks.camera) > WORRYING_SKEW:
                return f"Frames are stamped {skew:+.1f} s from the joints. {advice}"
        for patch, onset in self._pressed.items():
            if self._track.end - onset > ALWAYS_ON:
                return f"Touch on {patch} has been on for over {ALWAYS_ON:g} s. Let go, or check the sensor's sense."
        return ""

    def facts(self) -> dict[str, object]:
        return {
            "frames without a posture": self.unpaired,
            "camera delay": f"{self.delay.value:+.2f} s" + ("" if self.delay.known else ", not confirmed yet"),
            **self._clocks.facts(),
        }

    def _drop(self, frames: int) -> None:
        self.unpaired += frames
        self._failures += frames

    def _moment(self, percept: Percept) -> float:
        return percept.stamp - self._clocks.camera - self.delay.value

    def _is_ripe(self, moment: float) -> bool:
        """A frame of a moving arm is held until the delay is known, since with a wrong one it would mislead."""
        start, end = self._motion
        misleading = not self.delay.known and start <= end and moment < end + LONGEST
        held = misleading and self._track.end < start + HELD and len(self._posed) < 2 * MAX_WAITING
        return not held and self._track.has_reached(moment + self._touch_wait)
