"""How late a camera's stamps are: the lag at which motion in the image agrees best with that of the joints."""

from collections import deque

import cv2
import numpy as np

from bodyrep.posture.joints import MOVED
from bodyrep.posture.track import MAX_GAP, Track

LONGEST = 1.0  # [s] either way
LAGS = np.linspace(-LONGEST, LONGEST, 201)
SPACING = 0.06  # [s] between the frames that are compared
MEMORY = 400  # pairs of frames
FEWEST = 15
EAGER, RELAXED = 0.5, 3.0  # [s] between two estimates, before and after the delay is known
UNPLUGGED = 2.0  # [s] A driver that starts again may have another delay.
NOISE, FULL_CHANGE = 8, 40  # grey levels

INDEPENDENT = 0.5  # The share of the samples that count as independent.
NEIGHBOURS = 0.2  # [s] Lags that are farther apart are rivals.
DECISIVE = 6.0  # A log likelihood ratio.
LEAST_CORRELATION = 0.3
SLIGHT = 0.02  # [s]


class CameraDelay:
    def __init__(self, given: float, finding: bool) -> None:
        self.value = given
        self.known = not finding
        self._finding = finding
        self._last: tuple[float, np.ndarray] | None = None
        self._waiting: deque[tuple[float, float, float]] = deque(maxlen=MEMORY)
        """Two frames' stamps, and how much changed between them."""
        self._seen: deque[float] = deque(maxlen=MEMORY)
        self._felt: deque[np.ndarray] = deque(maxlen=MEMORY)
        """For each entry of `_seen`, how far the joints moved, at each lag."""
        self._estimated = -np.inf

    def watch(self, stamp: float, reduced: np.ndarray, track: Track) -> None:
        if not self._finding or (self._last and 0 <= stamp - self._last[0] < SPACING):
            return
        grey = cv2.resize(cv2.cvtColor(reduced, cv2.COLOR_RGB2GRAY), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        if self._last:
            before, old = self._last
            if not 0 < stamp - before < UNPLUGGED or old.shape != grey.shape:
                self._start_again()
            elif stamp - before <= MAX_GAP:
                self._waiting.append((before, stamp, _change(old, grey)))
        self._last = stamp, grey
        if abs(stamp - self._estimated) >= (RELAXED if self.known else EAGER) and self._compare_with(track):
            self._estimated = stamp
            self._estimate()

    def _start_again(self) -> None:
        self.known = False
        for queue in (self._waiting, self._seen, self._felt):
            queue.clear()

    def _compare_with(self, track: Track) -> bool:
        """Whether there were frames whose joints are now known at every lag."""
        ready = []
        while self._waiting and track.has_reached(self._waiting[0][1] + LONGEST):
            ready.append(self._waiting.popleft())
        if not ready:
            return False
        stamps, positions = track.since(ready[0][0] - LONGEST)
        moments = np.array(ready)[:, :2, None] - LAGS
        places = np.array([np.interp(moments, stamps, joint) for joint in positions.T])
        steps = np.linalg.norm(places[:, :, 1] - places[:, :, 0], axis=0)
        for (before, _, change), felt in zip(ready, steps, strict=True):
            if before - LONGEST >= stamps[0] and felt.max() > MOVED / 10:  # A long rest must not push out the rest.
                self._seen.append(change)
                self._felt.append(felt)
        return True

    def _estimate(self) -> None:
        if len(self._seen) < FEWEST:
            return
        correlations = _correlations(np.sqrt(self._seen), np.sqrt(self._felt))
        evidence = -INDEPENDENT * len(self._seen) / 2 * np.log(1.001 - np.square(np.maximum(correlations, 0)))
        best = int(evidence.argmax())
        rival = evidence[np.abs(LAGS - LAGS[best]) > NEIGHBOURS].max()
        lead = evidence[best] - np.interp(self.value, LAGS, evidence)
        agrees = lead < DECISIVE or abs(LAGS[best] - self.value) <= SLIGHT
        if correlations[best] > LEAST_CORRELATION and evidence[best] - rival > DECISIVE:
            self.known, self.value = True, self.value if agrees else round(float(LAGS[best]), 2)


def _change(old: np.ndarray, new: np.ndarray) -> float:
    """A change of exposure is none."""
    evened = cv2.convertScaleAbs(old, alpha=(cv2.mean(new)[0] + 1) / (cv2.mean(old)[0] + 1))
    return float(np.clip(cv2.absdiff(evened, new), NOISE, FULL_CHANGE).mean() - NOISE)


def _correlations(seen: np.ndarray, felt: np.ndarray) -> np.ndarray:
    """Of changes over two samples, since slow trends, such as a passer-by, agree with any lag."""
    seen, felt = (values[2:] - values[:-2] for values in (seen, felt))
    seen, felt = seen - seen.mean(), felt - felt.mean(axis=0)
    return seen @ felt / (np.linalg.norm(seen) * np.linalg.norm(felt, axis=0) + 1e-12)
