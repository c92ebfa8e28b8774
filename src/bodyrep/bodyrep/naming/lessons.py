"""Pairs touches with words by time. People speak a little before or after, and a long touch is one vote."""

import math
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from bodyrep.naming.samples import MAX_HYPOTHESES
from bodyrep.naming.words import FUNCTION_WORDS, phrase_of
from bodyrep.posture.track import CLOCK_JUMP
from bodyrep.touch.contact import Contact

Hypotheses = dict[str, float]

BRUSHED = 0.25  # A taxel that was pressed for less than this share of the longest is no part of the touch.
AHEAD = 1.5  # A word before a touch counts as so much farther from it than one after.
IN_TRANSIT = 0.1  # [s] A word can overtake the contact that it belongs to.
LATE = 15.0  # [s] A recogniser may take so long.
STUCK = 60.0  # [s] A longer touch is a faulty patch, or its release was lost.
MAX_KEPT = 1000


@dataclass(frozen=True)
class Lesson:
    patch: str
    taxels: tuple[int, ...]
    said: Hypotheses


@dataclass(eq=False)
class Touch:
    patch: str
    onset: float
    release: float = math.inf
    pressed: Counter[int] = field(default_factory=Counter)
    words: set[str] = field(default_factory=set)
    unlearned: list[Hypotheses] = field(default_factory=list)
    learned: bool = False

    @property
    def taxels(self) -> tuple[int, ...]:
        least = BRUSHED * max(self.pressed.values())
        return tuple(sorted(taxel for taxel, count in self.pressed.items() if count >= least))

    def take(self, said: Hypotheses) -> None:
        words = set(phrase_of(max(said, key=said.__getitem__)))
        words = words - FUNCTION_WORDS or words
        if not (self.learned and words <= self.words):
            self.unlearned.append(said)
        self.words |= words

    def lesson(self) -> Lesson:
        said: Counter[str] = Counter()
        for each in self.unlearned:
            said.update({text: confidence / len(self.unlearned) for text, confidence in each.items()})
        self.unlearned, self.learned = [], True
        return Lesson(self.patch, self.taxels, dict(said.most_common(MAX_HYPOTHESES)))


class LessonMaker:
    def __init__(self, window: float) -> None:
        self.latest: Touch | None = None
        self.touches = self.unpaired = 0
        """The latter counts utterances that had no touch near them."""
        self._window = window
        self._pressed: dict[str, Touch] = {}
        self._touches: deque[Touch] = deque(maxlen=MAX_KEPT)
        self._waiting: deque[tuple[float, Hypotheses]] = deque(maxlen=MAX_KEPT)
        self._felt = -math.inf
        self._orphans: list[Touch] = []

    def feel(self, contact: Contact) -> Touch | None:
        """Returns the touch that `contact` begins, if it does."""
        if contact.stamp < self._felt - CLOCK_JUMP:  # A new timeline: no word can be meant for the old one.
            self._orphans += self._touches
            self._touches.clear()
            self._pressed.clear()
        self._felt, touch = contact.stamp, self._pressed.get(contact.patch)
        if not contact.pressed:
            if touch:
                self._pressed.pop(contact.patch).release = contact.stamp
            return None
        begun = None
        if touch is None:
            touch = begun = self.latest = self._pressed[contact.patch] = Touch(contact.patch, contact.stamp)
            self._touches.append(touch)
            self.touches += 1
        touch.pressed.update(contact.taxels)
        return begun

    def hear(self, stamp: float, said: Hypotheses) -> None:
        self._waiting.append((stamp, said))

    def lessons(self, now: float, hurry: bool = False) -> Iterator[Lesson]:
        """Those that are settled by `now`. In a `hurry`, every word counts at once, with the touches so far."""
        for _ in range(len(self._waiting)):
            stamp, said = self._waiting.popleft()
            costs = {touch: self._cost(touch, stamp) for touch in reversed(self._touches)}
            best = min(costs, key=costs.__getitem__, default=None)
            cost = costs[best] if best else math.inf
            settled = cost <= 0 or AHEAD * abs(now - stamp) >= cost or abs(now - stamp) > self._window
            settled &= self._felt > stamp or abs(now - stamp) > IN_TRANSIT
            if best and cost < math.inf and (settled or hurry):
                best.take(said)
            elif settled:
                self.unpaired += 1
            else:
                self._waiting.append((stamp, said))
        while (
            self._touches and min(self._touches[0].release, self._touches[0].onset + STUCK) < now - self._window - LATE
        ):
            self._orphans.append(self._touches.popleft())
        ended, self._orphans = self._orphans, []
        for touch in (*ended, *self._touches):
            over = touch in ended or touch.release < now - self._window
            if (touch.unlearned and (over or hurry or touch.release < math.inf)) or (over and not touch.learned):
                yield touch.lesson()

    def _cost(self, touch: Touch, stamp: float) -> float:
        """How unlikely the touch is to be meant. One that has had its word gives way to one that has not."""
        before, after = touch.onset - stamp, stamp - min(touch.release, touch.onset + STUCK)
        if max(before, after) > self._window:
            return math.inf
        if max(before, after) <= 0:
            return 0 if touch.words else -1
        return max(AHEAD * before, after) + self._window * bool(touch.words)
