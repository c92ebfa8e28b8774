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
FEWEST, SURE = 15, 45  # pairs, to confirm the given delay and to settle on another
EAGER, RELAXED = 0.5, 3.0  # [s] between two estimates, before and after the delay is known
UNPLUGGED = 2.0  # [s] A driver that starts again may have another delay.
NOISE, FULL_CHANGE = 8, 40  # grey levels

INDEPENDENT = 0.5  # The share of the samples that count as independent.
NEIGHBOURS = 0.2  # [s] Lags that are farther apart are rivals.
DECISIVE = 6.0  # A log likelihood ratio.
LEAST_CORRELATION = 0.4
RIDGE = 20.0  # samples
MOST_JOINTS = 12
SLIGHT = 0.02  # [s]
BIAS = 0.7  # of the time between two frames. A given delay that is off by less stays.


class CameraDelay:
    def __init__(self, given: float, finding: bool) -> None:
        self.value = self._given = given
        self.known = not finding
        self._finding = finding
        self._last: tuple[float, np.ndarray] | None = None
        self._waiting: deque[tuple[float, float, float]] = deque(maxlen=MEMORY)
        """Two frames' stamps, and how much changed between them."""
        self._seen: deque[float] = deque(maxlen=MEMORY)
        self._felt: deque[np.ndarray] = deque(maxlen=MEMORY)
        """For each entry of `_seen`, the root of how far each joint moved, and all together, at each lag."""
        self._estimated, self._spacing = -np.inf, SPACING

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
        self._spacing = float(np.median([after - before for before, after, _ in ready]))
        stamps, positions = track.since(ready[0][0] - LONGEST)
        moments = np.array(ready)[:, :2, None] - LAGS
        places = np.array([np.interp(moments, stamps, joint) for joint in positions.T])
        steps = np.abs(places[:, :, 1] - places[:, :, 0]).transpose(1, 2, 0)
        steps = np.concatenate([np.linalg.norm(steps, axis=2, keepdims=True), steps], axis=2)
        if self._felt and self._felt[0].shape != steps.shape[1:]:
            self._start_again()
        for (before, _, change), felt in zip(ready, steps, strict=True):
            if before - LONGEST >= stamps[0] and felt.max() > MOVED / 10:  # A long rest must not push out the rest.
                self._seen.append(change)
                self._felt.append(np.sqrt(felt, dtype=np.float32))
        return True

    def _estimate(self) -> None:
        if len(self._seen) < FEWEST:
            return
        correlations = _correlations(np.sqrt(self._seen, dtype=np.float32), np.stack(list(self._felt), axis=1))
        evidence = -INDEPENDENT * len(self._seen) / 2 * np.log(1.001 - np.square(np.maximum(correlations, 0)))
        best = int(evidence.argmax())
        rival = evidence[np.abs(LAGS - LAGS[best]) > NEIGHBOURS].max()
        lead = evidence[best] - np.interp(self.value, LAGS, evidence)
        slight = BIAS * self._spacing if self.value == self._given else SLIGHT
        settling = not self.known and self.value != self._given
        agrees = not settling and (lead < DECISIVE or abs(LAGS[best] - self.value) <= slight)
        if correlations[best] > LEAST_CORRELATION and evidence[best] - rival > DECISIVE:
            self.value = self.value if agrees else round(float(LAGS[best]), 2)
            self.known = self.value == self._given or len(self._seen) >= SURE


def _change(old: np.ndarray, new: np.ndarray) -> float:
    """A change of exposure is none."""
    evened = cv2.convertScaleAbs(old, alpha=(cv2.mean(new)[0] + 1) / (cv2.mean(old)[0] + 1))
    return float(np.clip(cv2.absdiff(evened, new), NOISE, FULL_CHANGE).mean() - NOISE)


def _correlations(seen: np.ndarray, felt: np.ndarray) -> np.ndarray:
    """At each lag, with the best blend of the joints: one that turns the camera changes far more than a wrist does.

    They are of changes over two samples, since slow trends, such as a passer-by, agree with any lag.
    """
    busiest = np.argsort(-felt[len(felt) // 2].std(axis=0))[: 1 + MOST_JOINTS]
    seen, felt = seen[2:] - seen[:-2], felt[:, 2:, busiest] - felt[:, :-2, busiest]
    products, agreements = felt.transpose(0, 2, 1) @ felt, seen @ felt
    ridge = RIDGE / len(seen) * products.diagonal(axis1=1, axis2=2) + 1e-9
    weights = np.linalg.solve(products + ridge[..., None] * np.eye(len(busiest)), agreements[..., None])[..., 0]
    weights = np.maximum(weights, 0)  # No motion makes the image stiller.
    spread = np.einsum("la,lab,lb->l", weights, products, weights) * (seen @ seen)
    return (weights * agreements).sum(axis=1) / np.sqrt(spread + 1e-12)
