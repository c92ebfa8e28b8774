"""Touch from a force sensor or from the joints' efforts: a sudden load that the arm's own motion does not explain."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bodyrep.errors import SkinError
from bodyrep.posture.track import MAX_GAP, Posture, Track
from bodyrep.settings import TouchSettings
from bodyrep.touch.baseline import EFFORT, WRENCH, Baseline
from bodyrep.touch.contact import Contact

TICK = 0.02  # [s] Faster readings are averaged.
LASTING = 0.05  # [s] A shorter load is a spike.
DOUBTED = 0.1  # [s] A reading is learned from so much later. The jolt of a touch hides its load at first.
EBBING = 0.15  # [s] After a release, what is left of the load may take so long to go.
JOINTS_DUE = 0.3  # [s] A reading waits so long for its posture.
RELEASED = 0.6  # of the threshold
LEFT_OVER = 0.25  # of a touch's greatest load, which a sensor may keep as an offset
CARRIED = 0.3  # [rad] A load that stays over such a way is something held.
SWIFT = 0.6  # [rad/s] This speed doubles the threshold. The baseline errs more, and a collision is harder.
LARGEST = 1e9


class _Tick(NamedTuple):
    stamp: float
    reading: np.ndarray
    position: np.ndarray

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.position), len(self.reading)


class LoadSensor:
    def __init__(self, settings: TouchSettings) -> None:
        self.pressed = False
        self._settings = settings
        self._nature, self._least = (WRENCH, settings.min_force) if settings.source == "wrench" else (EFFORT, 0.0)
        self._track = Track()
        self._batch: list[np.ndarray] = []
        self._opened = 0.0
        self._unposed: deque[tuple[float, np.ndarray]] = deque()
        self._ticks: deque[_Tick] = deque(maxlen=3)
        self._baseline: Baseline | None = None
        self._doubted: deque[tuple[float, np.ndarray, np.ndarray, float, float]] = deque()
        self._onset: _Tick | None = None
        self._greatest = self._quiet = self._ebbing = self._haste = 0.0

    def move(self, posture: Posture) -> None:
        self._track.add(posture)

    def read(self, stamp: float, values: np.ndarray) -> list[Contact]:
        if not (np.abs(values) < LARGEST).all():
            raise SkinError(f"A load must be finite, not {values.tolist()}.")
        if not (self._batch and self._batch[0].shape == values.shape and 0 <= stamp - self._opened < MAX_GAP):
            self._batch, self._opened = [], stamp
            self._unposed.clear()
        self._batch.append(values)
        if (span := stamp - self._opened) < 0.999 * TICK:
            return []
        # The first in the batch was the last of the one before.
        count = len(self._batch) - 1
        self._unposed.append((stamp - span * (count - 1) / count / 2, np.mean(self._batch[1:], axis=0)))
        self._batch, self._opened = [values], stamp
        return list(self._contacts(stamp))

    def zero(self) -> list[Contact]:
        """Take the present load for none."""
        if self._baseline:
            self._baseline.forget_offset()
        self._doubted.clear()
        pressed, self.pressed, self._onset = self.pressed, False, None
        return [Contact(self._ticks[-1].stamp, self._settings.patch)] if pressed else []

    def _contacts(self, now: float) -> Iterator[Contact]:
        track = self._track
        while self._unposed and (track.has_reached(self._unposed[0][0]) or now - self._unposed[0][0] > JOINTS_DUE):
            stamp, reading = self._unposed.popleft()
            joints = track.at(stamp) or (track.postures[-1].joints if track.postures else {})
            tick = _Tick(stamp, reading, np.array([joints[name] for name in sorted(joints)]))
            alike = bool(self._ticks) and tick.shape == self._ticks[-1].shape
            if not (alike and 0 < stamp - self._ticks[-1].stamp < MAX_GAP):
                yield from self.zero()
                self._ticks.clear()
                self._baseline = self._baseline if alike else Baseline(self._nature, *tick.shape)
            self._ticks.append(tick)
            if len(self._ticks) == 3:
                yield from self._judge(*self._ticks)

    def _judge(self, before: _Tick, tick: _Tick, after: _Tick) -> Iterator[Contact]:
        assert self._baseline
        seconds, threshold = (after.stamp - before.stamp) / 2, self._settings.threshold
        coming = (tick.position - before.position) / (tick.stamp - before.stamp)
        going = (after.position - tick.position) / (after.stamp - tick.stamp)
        features = self._baseline.features(tick.stamp, tick.position, (coming + going) / 2, (going - coming) / seconds)
        self._haste += min(seconds / LASTING, 1) * (
            (np.linalg.norm(going) - np.linalg.norm(coming)) / seconds - self._haste
        )
        swiftness = float(np.square(going).sum()) / SWIFT**2
        threshold *= 1 if self.pressed else 1 + max(self._haste, 0) / self._nature.brisk + swiftness
        if self._ebbing > 0:
            self._ebbing -= seconds
            return
        load, usual = self._baseline.surprise(features, tick.reading)
        size, sureness = float(np.linalg.norm(load)), float(np.linalg.norm(load / usual))
        share = RELEASED if self._onset else 1
        # A touch goes on while most of its load does, however unsure the baseline has become meanwhile.
        sure = sureness > share * threshold or (self.pressed and size > 2 * LEFT_OVER * self._greatest)
        if sure and size > max(share * self._least, LEFT_OVER * self._greatest):
            self._onset, self._greatest, self._quiet = self._onset or tick, max(self._greatest, size), 0.0
            if np.linalg.norm(tick.position - self._onset.position) > CARRIED:
                self._greatest = 0.0
                yield from self.zero()
            elif not self.pressed and after.stamp - self._onset.stamp >= LASTING:
                self.pressed = True
                self._doubted.clear()
                yield Contact.of_switch(self._onset.stamp, self._settings.patch, True)
            return
        self._quiet += seconds
        if self.pressed and self._quiet < LASTING:
            return
        if self.pressed:
            self._baseline.forget_offset()
            self._ebbing = EBBING - self._quiet
            yield Contact(tick.stamp + seconds - self._quiet, self._settings.patch)
        self.pressed, self._onset, self._greatest = False, None, 0.0
        self._doubted.append((tick.stamp, features, tick.reading, seconds, float(np.linalg.norm(coming)) * seconds))
        while self._doubted and tick.stamp - self._doubted[0][0] >= DOUBTED - 1e-3:
            self._baseline.learn(*self._doubted.popleft()[1:])
