"""The small box of postures in which an arm may be probed, and slow moves within it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bodyrep.arm.urdf import Limits
from bodyrep.errors import JointError
from bodyrep.settings import ProbingSettings

# In radians; `slide_scale` turns them into metres.
MARGIN = 0.02  # kept from a limit
SLACK = 0.06  # A hobby servo sags by about this much.

STEP = 0.04  # [s] Dense, since not every controller interpolates.
LEAD = 0.1  # [s] At zero, a controller jumps to the first point.
SHORTEST = 0.6  # [s]
PEAK = 1.5  # A cubic's highest speed, over its mean.
TURNING = 2.4  # The same for one that starts at the cap, the wrong way.
HEADROOM = 1.02


@dataclass(frozen=True)
class Move:
    """It starts and ends at rest."""

    times: np.ndarray
    positions: np.ndarray
    velocities: np.ndarray

    @property
    def duration(self) -> float:
        return float(self.times[-1])


class Window:
    """Postures here are continuous: `placed` takes a measured one in, and `move` gives commands beside it."""

    def __init__(self, settings: ProbingSettings, limits: Mapping[str, Limits], centre: np.ndarray) -> None:
        for name, position in zip(settings.joints, centre, strict=True):
            if name not in limits:
                raise JointError(f"The URDF has no joint {name} that moves. It has {', '.join(limits) or 'none'}.")
            if limits[name].leader:
                raise JointError(f"{name} mimics {limits[name].leader}, so it cannot be commanded.")
            if not limits[name].lower <= position <= limits[name].upper:
                span = f"{limits[name].lower:g} to {limits[name].upper:g}"
                raise JointError(f"{name} is at {position:g}, outside the URDF's {span}. Check its calibration.")
        chosen = [limits[name] for name in settings.joints]
        self.centre = centre
        self.scales = np.array([settings.slide_scale if each.kind == "prismatic" else 1 for each in chosen])
        self._wraps = np.array([each.kind == "continuous" for each in chosen])
        self._speeds = np.minimum([each.speed for each in chosen], settings.max_speed * self.scales)
        reach, margin = settings.window * self.scales, MARGIN * self.scales
        self._low = np.minimum(np.maximum(centre - reach, [each.lower for each in chosen] + margin), centre)
        self._high = np.maximum(np.minimum(centre + reach, [each.upper for each in chosen] - margin), centre)

    def placed(self, measured: np.ndarray) -> np.ndarray:
        return measured - math.tau * self._wraps * np.round((measured - self.centre) / math.tau)

    def outside(self, measured: np.ndarray) -> np.ndarray:
        """Which joints have left it."""
        posture = self.placed(measured)
        return np.abs(posture - posture.clip(self._low, self._high)) > SLACK * self.scales

    def apart(self, measured: np.ndarray, posture: np.ndarray) -> float:
        return float(np.abs((self.placed(measured) - posture) / self.scales).max())

    def random_posture(self, rng: np.random.Generator) -> np.ndarray:
        return rng.uniform(self._low, self._high)

    def move(self, measured: np.ndarray, goal: np.ndarray | None, age: float, commanded: np.ndarray | None) -> Move:
        """From a posture measured `age` seconds ago to `goal`; without one, a stop there.

        The first point leaves time to come back from as far as the arm may have got since, and from `commanded`.
        """
        here = self.placed(measured)
        start = here.clip(self._low, self._high)
        way = np.zeros_like(start) if goal is None else goal.clip(self._low, self._high) - start
        astray = np.abs(start - here) + (0 if commanded is None else np.abs(here - commanded))
        lead = LEAD + TURNING * (age + (astray / self._speeds).max())
        seconds = max(PEAK * HEADROOM * np.abs(way / self._speeds).max(), SHORTEST) if way.any() else 0
        steps = min(math.ceil(seconds / STEP), 1000)
        share = np.linspace(0, 1, steps + 1)[:, None]
        positions = (start + way * share**2 * (3 - 2 * share)).clip(self._low, self._high) + (measured - here)
        return Move(lead + seconds * share[:, 0], positions, way * 6 * share * (1 - share) / (seconds or 1))
