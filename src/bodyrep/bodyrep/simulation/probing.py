"""How the simulated arm probes: it hovers over the target, taps it, and lifts."""

from dataclasses import dataclass

import numpy as np

from bodyrep.simulation.scene import Effector

STEP = 0.02  # [s] Gazebo's trajectory controller does not interpolate, so paths are dense.
HOVER = (0.03, 0.07)  # [m]
PRESS = 0.003  # [m]
TRAVEL, DESCENT, DWELL, LIFT = 0.44, 0.22, 0.14, 0.22  # [s]
MEAN_SPEED_LIMIT = 2.5  # [rad/s]


@dataclass(frozen=True)
class Trajectory:
    positions: np.ndarray
    """One posture for each `STEP`, the first a step after the start."""

    @property
    def times(self) -> np.ndarray:
        return STEP * np.arange(1, len(self.positions) + 1)

    @property
    def duration(self) -> float:
        return float(self.times[-1])


def _eased(steps: int) -> np.ndarray:
    return (1 - np.cos(np.linspace(0, np.pi, steps + 1)[1:, None])) / 2


def through(start: np.ndarray, *stops: tuple[np.ndarray, float]) -> Trajectory:
    """Ease from `start` to each (posture, seconds) in turn, taking longer where the way is far."""
    legs = []
    for posture, seconds in stops:
        steps = round(max(seconds, np.abs(posture - start).max() / MEAN_SPEED_LIMIT) / STEP)
        legs.append(start + _eased(steps) * (posture - start))
        start = posture
    return Trajectory(np.vstack(legs))


def tap(effector: Effector, start: np.ndarray, target: np.ndarray, rng: np.random.Generator) -> Trajectory | None:
    """None if the target is out of reach."""
    up = np.array([0, 0, 1])
    pressing = effector.touching_posture(target - PRESS * up, rng)
    if pressing is None:
        return None
    before, after = (effector.chain.reach(target + height * up, pressing) for height in rng.uniform(*HOVER, 2))
    if before is None or after is None:
        return None
    travel = through(start, (before, TRAVEL)).positions
    # A straight way between two postures is a curve for the tip, which could dip into the table. Arch it.
    ends = [effector.chain.tip(angles) for angles in (start, before)]
    middle = effector.chain.reach(np.mean(ends, axis=0), (start + before) / 2)
    if middle is None:
        return None
    share = _eased(len(travel))
    travel += 4 * share * (1 - share) * (middle - (start + before) / 2)
    return Trajectory(
        np.vstack([travel, through(before, (pressing, DESCENT), (pressing, DWELL), (after, LIFT)).positions])
    )
