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
    times: np.ndarray
    """Seconds from its start; the first is positive."""
    positions: np.ndarray

    @property
    def duration(self) -> float:
        return float(self.times[-1])


def through(start: np.ndarray, *stops: tuple[np.ndarray, float]) -> Trajectory:
    """Ease from `start` to each (posture, seconds) in turn, taking longer where the way is far."""
    legs = []
    for posture, seconds in stops:
        steps = round(max(seconds, np.abs(posture - start).max() / MEAN_SPEED_LIMIT) / STEP)
        share = (1 - np.cos(np.linspace(0, np.pi, steps + 1)[1:, None])) / 2
        legs.append(start + share * (posture - start))
        start = posture
    positions = np.vstack(legs)
    return Trajectory(STEP * np.arange(1, len(positions) + 1), positions)


def tap(
    effector: Effector, start: np.ndarray, target: np.ndarray, rng: np.random.Generator
) -> Trajectory | None:
    """None if the target is out of reach."""
    up = np.array([0, 0, 1])
    pressing = effector.touching_posture(target - PRESS * up, rng)
    if pressing is None:
        return None
    before, after = (
        effector.chain.reach(target + height * up, pressing) for height in rng.uniform(*HOVER, 2)
    )
    if before is None or after is None:
        return None
    return through(start, (before, TRAVEL), (pressing, DESCENT), (pressing, DWELL), (after, LIFT))
