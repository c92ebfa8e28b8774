"""Cuts a stream of sound into utterances, at the pauses. The noise may have any level, so long as it is steady."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

# In frames.
FRAMES_A_SECOND = 50
PAUSE = 25
MARGIN = 12
SHORTEST = 5
LONGEST = 500
QUIET_KEPT = 100
IN_THE_LAST_WORD = 10

QUIETEST = 0.1  # The share of frames that are taken for noise alone.
ABOVE_NOISE = 2.0  # in power
FAINTEST = 10 ** (-60 / 10)  # of full scale


@dataclass(frozen=True)
class Clip:
    sound: np.ndarray
    stamp: float
    """A moment in its last word."""


class PauseFinder:
    def __init__(self, rate: int) -> None:
        self.rate = rate
        self._frame = rate // FRAMES_A_SECOND
        self._sound = np.empty(0, np.float32)
        self._stamps = np.empty(0)

    def feed(self, sound: np.ndarray, start: float, end: float) -> Iterator[Clip]:
        """`start` and `end` are the times of the sound's two ends."""
        stamps, step = np.linspace(start, end, len(sound)), PAUSE * self._frame // 2
        for first in range(0, len(sound), step):
            self._sound = np.append(self._sound, sound[first : first + step])
            self._stamps = np.append(self._stamps, stamps[first : first + step])
            yield from self._cut(PAUSE)

    def flush(self) -> Iterator[Clip]:
        """The stream has stopped."""
        yield from self._cut(0)
        self._drop(len(self._sound))

    def _cut(self, pause: int) -> Iterator[Clip]:
        count = len(self._sound) // self._frame
        if count < SHORTEST:
            return
        powers = uniform_filter1d(self._sound[: count * self._frame].reshape(count, -1).var(axis=1), 3)
        voiced = np.flatnonzero(powers > max(ABOVE_NOISE * np.quantile(powers, QUIETEST), FAINTEST))
        if not len(voiced):
            self._drop(max(count - QUIET_KEPT, 0) * self._frame)
        elif count - 1 - voiced[-1] >= pause or count > LONGEST:
            if len(voiced) >= SHORTEST:
                first, last = max(voiced[0] - MARGIN, 0), voiced[-1] + MARGIN
                stamp = self._stamps[max(voiced[-1] - IN_THE_LAST_WORD, voiced[0]) * self._frame]
                yield Clip(self._sound[first * self._frame : last * self._frame], float(stamp))
            self._drop((voiced[-1] + 1) * self._frame)

    def _drop(self, samples: int) -> None:
        self._sound, self._stamps = self._sound[samples:], self._stamps[samples:]
