"""The prober's day: tap one target after another, and fetch or put away the rake when asked."""

from collections.abc import Iterator

import numpy as np

from bodyrep.simulation.probing import Trajectory, tap, through
from bodyrep.simulation.scene import Scene

Command = Trajectory | bool | None
"""A path to follow; True to grip the rake or False to let go of it; None to wait."""

TARGET_PATIENCE = 0.6  # [s] Tap the same place again if the target has not jumped by then.
SETTLING = 0.3  # [s]
AT_RACK = 0.01  # [rad]


class Routine:
    """Set the four attributes as news arrives, and call `step` with each posture."""

    def __init__(self, scene: Scene, seed: int) -> None:
        self.target: np.ndarray | None = None
        self.wants_tool: bool | None = None
        self.holds_tool: bool | None = None
        self.unreachable = False
        self._scene = scene
        self._rng = np.random.default_rng([seed, 1])
        self._now, self._angles = 0.0, np.empty(0)
        self._commands = self._run()

    def step(self, stamp: float, angles: np.ndarray) -> Command:
        if stamp < self._now:  # The world was reset, so nothing that we believed holds.
            self.holds_tool = None
            self.interrupt()
        self._now, self._angles = stamp, angles
        return next(self._commands)

    def interrupt(self) -> None:
        """Forget the movement in progress."""
        self._commands = self._run()

    def _run(self) -> Iterator[Command]:
        over_table = False
        while True:
            if self.wants_tool is None or self.target is None:
                yield None
            elif self.holds_tool != self.wants_tool:
                yield from self._visit_rack(self.wants_tool)
                over_table = False
            elif not over_table:
                lift = [(self._scene.above_rack, 0.2)] if self._at_rack else []
                yield from self._follow(through(self._angles, *lift, (self._scene.above_table, 0.3)))
                over_table = True
            else:
                yield from self._tap(self.target)

    @property
    def _at_rack(self) -> bool:
        return bool(np.abs(self._angles).max() < AT_RACK)

    def _tap(self, target: np.ndarray) -> Iterator[Command]:
        path = tap(self._scene.effector(bool(self.holds_tool)), self._angles, target, self._rng)
        self.unreachable = path is None
        if path is not None:
            yield from self._follow(path)
        deadline = self._now + TARGET_PATIENCE
        while self.target is target and self._now < deadline:
            yield None

    def _visit_rack(self, take: bool) -> Iterator[Command]:
        scene, rack = self._scene, np.zeros_like(self._angles)
        while not self._at_rack:
            way = (scene.above_table, 0.3), (scene.above_rack, 0.5), (rack, 0.3), (rack, SETTLING)
            yield from self._follow(through(self._angles, *way))
        # Gazebo reports only changes of the grip, so try both ways until it has reported one.
        attempt, steady_since = take, self._now
        while self.holds_tool != take or self._now < steady_since + SETTLING:
            if self.holds_tool != take:
                steady_since = self._now
            attempt = take if self.holds_tool is not None else not attempt
            yield attempt

    def _follow(self, path: Trajectory) -> Iterator[Command]:
        end = self._now + path.duration
        yield path
        while self._now < end:
            yield None
