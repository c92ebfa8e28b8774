"""What a force sensor would read untouched: gravity, inertia and friction, learned from the joints as the arm moves."""

from collections import deque
from dataclasses import dataclass

import numpy as np

WAVES = 48
INERTIA_WAVES = 6  # Inertia depends on the posture too.
WAVE_NUMBER = 0.7  # [1/rad] Gravity's load is a sum of sines of the joints.
STICKING = (0.025, 0.007)  # [rad/s] Friction turns round within some such speed.

MEMORY = 1.0  # [s] A slower change is drift.
TAILS = 2.0  # The degrees of freedom of the misses' t distribution.
DRIFT = 3.0  # times the noise, in a second

SAMPLES = 300
FEWEST = 8
CAUTION = 2.7  # samples, for each channel whose noise could be underrated
RENEWAL = 10
MOVING = 0.005  # [rad] from the remembered posture
SLIPPING = 1.0  # times the noise
FINEST = 0.001  # of the load


@dataclass(frozen=True)
class Nature:
    """Of a kind of sensor. The first five are the priors' deviations: times the noise, for a radian and a second."""

    slope: float
    curve: float
    friction: float
    drag: float
    inertia: float
    wander: float
    """The share of the priors' variance that returns with each radian travelled."""
    reach: float
    """A change over a longer way, in radians, is drift."""
    misjudged: float
    """The share of a predicted change that may be wrong."""
    brisk: float
    """Setting off at so many rad/s² doubles the threshold: inertia is then likelier than a touch."""
    noise: tuple[float, float]
    """A quantile of the misses, and how many of that make a deviation. Missed touches raise a low one less."""


WRENCH = Nature(
    slope=15,
    curve=30,
    friction=0.2,
    drag=1.8,
    inertia=0.5,
    wander=5e-5,
    reach=0.18,
    misjudged=0.2,
    brisk=4,
    noise=(0.5, 1.5),
)
EFFORT = Nature(
    slope=60,
    curve=170,
    friction=10,
    drag=8,
    inertia=100,
    wander=5e-3,
    reach=0.2,
    misjudged=0.05,
    brisk=0.45,
    noise=(0.68, 1),
)


class Baseline:
    """Reading and posture are both taken against their own fading means, so an offset or a drift cancels."""

    def __init__(self, nature: Nature, joints: int, channels: int) -> None:
        self._nature, rng = nature, np.random.default_rng(0)
        self._numbers, self._phases = rng.normal(0, WAVE_NUMBER, (WAVES, joints)), rng.uniform(0, 2 * np.pi, WAVES)
        deviations = np.repeat(
            [nature.slope, nature.friction, nature.drag, nature.inertia, nature.curve / np.sqrt(WAVES), DRIFT],
            [joints, joints * len(STICKING), joints, joints * (1 + INERTIA_WAVES), WAVES, 1],
        )
        self._prior = np.diag(np.square(deviations))
        self._covariance, self._weights = self._prior.copy(), np.zeros((len(deviations), channels))
        self._usual: tuple[np.ndarray, np.ndarray] | None = None
        self._misses = [deque[np.ndarray](maxlen=SAMPLES) for _ in ("resting", "moving")]
        self._noise = np.full((2, channels), np.inf)
        self._joints, self._count, self._averaged = joints, 0, 1

    def features(self, stamp: float, position: np.ndarray, speed: np.ndarray, acceleration: np.ndarray) -> np.ndarray:
        waves = np.cos(self._numbers @ position + self._phases)
        inertia = np.outer([1, *waves[:INERTIA_WAVES]], acceleration).ravel()
        return np.concatenate([position, *(np.tanh(speed / each) for each in STICKING), speed, inertia, waves, [stamp]])

    def forget_offset(self) -> None:
        self._usual, self._averaged = None, 1

    def surprise(self, features: np.ndarray, reading: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """What the motion does not explain of a reading, and how large that usually is. Infinite until it knows."""
        self._usual = self._usual or (features, reading)
        change = features - self._usual[0]
        expected = change @ self._weights
        noise = self._noise[: 1 + self._is_moving(change)].max(axis=0) + FINEST * np.abs(reading).max() + 1e-9
        usual = noise * np.sqrt(1 + 1 / self._averaged + change @ self._covariance @ change)
        return reading - self._usual[1] - expected, np.hypot(usual, self._nature.misjudged * expected)

    def learn(self, features: np.ndarray, reading: np.ndarray, seconds: float, travel: float) -> None:
        """From a reading without a touch, `seconds` and `travel` radians after the last."""
        if self._usual is None:
            return
        change, load = features - self._usual[0], reading - self._usual[1]
        gain = self._covariance @ change
        variance, miss = 1 + change @ gain, load - change @ self._weights
        # A touch too faint to be noticed must not be learned as the arm's own load, or no later one would be noticed.
        doubted = variance + np.square(miss / (self._noise.max(axis=0) + 1e-9)).max() / TAILS
        self._weights += np.outer(gain / doubted, miss)
        self._covariance -= np.outer(gain, gain) / doubted
        self._covariance += min(self._nature.wander * travel, 1) * (self._prior - self._covariance)
        self._note(np.abs(miss) / np.sqrt(variance), self._is_moving(change))
        # The first readings are plainly averaged, so that the very first does not linger.
        share = max(1 - np.exp(-seconds / MEMORY - travel / self._nature.reach), 1 / self._averaged)
        self._averaged += 1
        self._usual = self._usual[0] + share * change, self._usual[1] + share * load

    def _is_moving(self, change: np.ndarray) -> bool:
        way, friction = np.abs(change[: 2 * self._joints]).reshape(2, -1).max(axis=1, initial=0)
        return bool(way > MOVING or friction * self._nature.friction > SLIPPING)

    def _note(self, miss: np.ndarray, moving: bool) -> None:
        self._count += 1
        (misses := self._misses[moving]).append(miss)
        if len(misses) >= FEWEST and (len(misses) < 4 * FEWEST or self._count % RENEWAL == 0):
            share, factor = self._nature.noise
            caution = 1 + CAUTION * len(miss) / len(misses)  # Few samples say less.
            self._noise[int(moving)] = np.quantile(misses, share, axis=0) * factor * caution
            if len(self._misses[False]) < FEWEST:
                self._noise[0] = self._noise[1]
