"""Moves a real arm about a small window, draws back from what it touches, and stops at the first doubt."""

import math
from collections.abc import Mapping

import numpy as np

from bodyrep.arm.urdf import Limits
from bodyrep.arm.window import SLACK, Move, Window
from bodyrep.errors import JointError, SettingError
from bodyrep.posture.joints import Joints, measured, vector
from bodyrep.settings import ProbingSettings

# In seconds.
RESTING = 1.0  # The arm must be still for so long before the first move.
PAUSE = 0.3
STRETCH, GRACE = 4.0, 2.0  # A pendant's speed slider makes a move so many times as long.
STUCK = 5.0

STILL = 0.005  # [rad]


class Halt(Exception):
    """The probing is over, for the reason given. Only a new `Probing` moves the arm again."""


class Probing:
    """Call `hear` with each joint message, and `step` often. Times are seconds on a steady clock."""

    def __init__(self, settings: ProbingSettings, former: Window | None = None) -> None:
        """While the arm is still within the `former` window, that stays: it is the space that was cleared."""
        if not settings.joints:
            raise SettingError("Probing needs the setting 'joints': all those of the controller.")
        self.waiting = "No joint state has come."
        """Why it has not begun, until it has."""
        self._settings, self._rng = settings, np.random.default_rng(settings.seed or None)
        self._former = former
        self._positions: dict[str, float] = {}
        self._heard = dict.fromkeys(settings.joints, -math.inf)
        self._zeros = -math.inf
        self._rested: tuple[float, np.ndarray] | None = None
        self.window: Window | None = None
        self._origin = self._goal = np.empty(0)
        self._ends, self._deadline = -math.inf, math.inf
        self._moving = self._was_touching = False
        self._retreating = True

    def hear(self, now: float, joints: Joints) -> None:
        ours = {name: position for name, position in measured(joints).items() if name in self._heard}
        if len(ours) >= min(len(self._heard), 2) and not any(ours.values()):
            self._zeros = now  # What a driver sends before it has read the arm, and a second publisher always.
        else:
            self._positions |= ours
            self._heard |= dict.fromkeys(ours, now)

    def step(self, now: float, limits: Mapping[str, Limits], touching: bool) -> Move | None:
        onset, self._was_touching = touching and not self._was_touching, touching
        if self.window is None:
            self._begin(now, limits, touching)
            return None
        if doubt := self._doubt(now):
            raise Halt(doubt)
        window, here = self.window, vector(self._positions, self._settings.joints)
        if (outside := window.outside(here)).any():
            raise Halt(f"{self._settings.joints[outside.argmax()]} has left the window. Something else moves the arm.")
        if onset and not self._retreating:  # Also when it seems to have arrived: a slowed arm may still be creeping.
            self._retreating = True
            return self._go(now, self._origin, None)
        if onset and self._moving:  # Touched on the way back too, it stays between the two things.
            return self._go(now, window.placed(here), None)
        if self._moving:
            if (
                self._has_rested(now, here, window, PAUSE)
                and now >= self._ends
                and window.apart(here, self._goal) < self._tolerance()
            ):
                self._moving, self._ends = False, now
            elif now > self._deadline:
                raise Halt("The arm did not arrive in time. Is it stopped at its pendant, or its controller inactive?")
        elif touching and now > self._ends + STUCK:
            raise Halt(f"The touch has not ended in {STUCK:g} s.")
        elif not touching:
            self._origin, self._retreating = window.placed(here), False
            return self._go(now, window.random_posture(self._rng), self._goal)
        return None

    def stop(self, now: float) -> Move | None:
        """What ends any move. None before the first. Trajectory controllers refuse an empty trajectory."""
        if self.window is None or not self._origin.size:
            return None
        here = vector(self._positions, self._settings.joints)
        return self.window.move(here, None, now - min(self._heard.values()), None)

    def _tolerance(self) -> float:
        """Less than the way, or an arm that never set off would count as arrived."""
        assert self.window
        return SLACK if self._retreating else min(SLACK, self.window.apart(self._origin, self._goal) / 2 + STILL)

    def _doubt(self, now: float) -> str:
        if now - self._zeros < RESTING:
            return "The joint states read exactly zero, as from a driver that has not started or a second publisher."
        if stale := [name for name, heard in self._heard.items() if now - heard > self._settings.stale_after]:
            return f"There is no fresh position for {', '.join(stale)}."
        return ""

    def _begin(self, now: float, limits: Mapping[str, Limits], touching: bool) -> None:
        if doubt := self._doubt(now) or ("Something is touching the arm." if touching else ""):
            self.waiting, self._rested = doubt, None
            return
        here = vector(self._positions, self._settings.joints)
        try:
            window = Window(self._settings, limits, here)
        except JointError as error:
            raise Halt(str(error)) from None
        if self._former and not self._former.outside(here).any():
            window = self._former
        self.waiting = "The arm must be still first."
        if self._has_rested(now, here, window, RESTING):
            self.waiting, self.window, self._goal, self._ends = "", window, window.placed(here), now

    def _has_rested(self, now: float, here: np.ndarray, window: Window, seconds: float) -> bool:
        if self._rested is None or window.apart(here, self._rested[1]) > STILL:
            self._rested = now, window.placed(here)
        return now - self._rested[0] >= seconds

    def _go(self, now: float, goal: np.ndarray, commanded: np.ndarray | None) -> Move:
        assert self.window
        here = vector(self._positions, self._settings.joints)
        move = self.window.move(here, goal, now - min(self._heard.values()), commanded)
        self._goal, self._moving = goal, True
        self._ends, self._deadline = now + move.duration, now + STRETCH * move.duration + GRACE
        return move
