"""Whether frames and touches are stamped by the joints' clock. What is not, is timed by its arrival."""

import dataclasses
import statistics
from collections import deque

from bodyrep.posture.track import MAX_GAP
from bodyrep.schema.delay import LONGEST
from bodyrep.touch.contact import Contact

FRAMES, TOUCHES = 8, 3  # It takes so many to see that a skew is steady.
# In seconds.
WORRYING_SKEW = 2.0  # Frames whose stamps stay so far ahead of the joints' are on another clock.
OTHER_CLOCK = 15.0  # As are frames so far behind, and any touch so far off. No backlog is that long.
STEADY_SKEW = 0.3


class Clocks:
    """`now` is always the stamp of the latest posture."""

    def __init__(self) -> None:
        self.camera = self.touch = 0.0
        """How far each is ahead of the joints' clock, where it is another."""
        self._frames: deque[tuple[float, float]] = deque(maxlen=FRAMES)
        self._touches: deque[tuple[float, float]] = deque(maxlen=TOUCHES)

    @property
    def frame_skew(self) -> float | None:
        """That of the latest frame, believed or not."""
        return self._frames[-1][1] if self._frames else None

    def start_again(self) -> None:
        self._frames.clear()

    def note_frame(self, stamp: float, now: float) -> bool:
        """Whether `camera` has changed. A skew that holds while the joints go on is no backlog, nor their silence."""
        if self._frames and self._frames[-1][0] == now:
            return False
        self._frames.append((now, stamp - now))
        skews = [skew for _, skew in self._frames]
        if len(skews) < FRAMES or max(skews) - min(skews) > STEADY_SKEW:
            return False
        skew = statistics.median(skews)
        clock = 0.0 if -OTHER_CLOCK < skew < WORRYING_SKEW else skew
        if changed := abs(clock - self.camera) > WORRYING_SKEW:
            self.camera = clock
        return changed

    def retimed(self, contact: Contact, now: float) -> Contact:
        """A backlog would not put several touches equally far off."""
        skew, felt = contact.stamp - now, self._touches
        if contact.pressed and (not felt or abs(now - felt[-1][0]) > STEADY_SKEW):
            felt.append((now, skew))
        steady = len(felt) == TOUCHES and all(abs(each - skew) < STEADY_SKEW for _, each in felt)
        other = abs(skew) > (MAX_GAP + LONGEST if steady else OTHER_CLOCK)
        if contact.pressed:
            self.touch = skew if other else 0.0
        return dataclasses.replace(contact, stamp=now) if other else contact

    def facts(self) -> dict[str, object]:
        skews = {"camera clock": self.camera, "touch clock": self.touch}
        return {name: f"{skew:+.1f} s from the joints', so timed by arrival" for name, skew in skews.items() if skew}
