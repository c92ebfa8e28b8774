"""The prober's day: tap one target after another, fetch or put away the rake, and reach or pose when asked."""

from collections.abc import Iterator

import numpy as np

from bodyrep.errors import BodyrepError
from bodyrep.posture.joints import Joints, vector
from bodyrep.simulation.probing import HOVER, Trajectory, tap, through
from bodyrep.simulation.scene import Scene

Command = Trajectory | bool | None
"""A path to follow; True to grip the rake or False to let go of it; None to wait."""

TARGET_PATIENCE = 0.6  # [s] Tap the same place again if the target has not jumped by then.
SETTLING = 0.3  # [s]
POINTING = 1.5  # [s] The arm stays so long where it has reached.
CLEARANCE, OVER_THE_TARGET = 0.005, 0.03  # [m] above the table
AT_RACK = 0.01  # [rad]


class Routine:
    """Set the four attributes as news arrives, and call `step` with each posture."""

    def __init__(self, scene: Scene, seed: int, tapping: bool = True) -> None:
        self.target: np.ndarray | None = None
        self.wants_tool: bool | None = None
        self.holds_tool: bool | None = None
        self.unreachable = False
        self._scene, self._tapping = scene, tapping
        self._goal: np.ndarray | None = None
        self._pose: np.ndarray | None = None
        self._rng = np.random.default_rng([seed, 1])
        self._now, self._angles = 0.0, np.empty(0)
        self._commands = self._run()

    def step(self, stamp: float, angles: np.ndarray) -> Command:
        if stamp < self._now:  # The world was reset, so nothing that we believed holds.
            self.holds_tool = None
            self.interrupt()
        self._now, self._angles = stamp, angles
        return next(self._commands)

    def reach(self, joints: Joints) -> None:
        """Go to this posture once the present tap is over."""
        self._goal = self._checked(joints)

    def hold(self, joints: Joints | None) -> None:
        """Stay in this posture until told otherwise."""
        self._pose = None if joints is None else self._checked(joints)

    def _checked(self, joints: Joints) -> np.ndarray:
        chain = self._scene.effector(bool(self.holds_tool)).chain
        goal = vector(joints, chain.names)
        if not chain.allows(goal) or chain.tip(goal)[2] < self._scene.table_height + CLEARANCE:
            raise BodyrepError("That posture is beyond a joint's limit, or in the table.")
        return goal

    def interrupt(self) -> None:
        """Forget the movement in progress, and any that was asked for."""
        self._goal = None
        self._commands = self._run()

    def _run(self) -> Iterator[Command]:
        over_table = False
        while True:
            if self.wants_tool is None or self.target is None:
                yield None
            elif self.holds_tool != self.wants_tool:
                yield from self._visit_rack(self.wants_tool)
                over_table, self._goal = False, None
            elif not over_table:
                lift = [(self._scene.above_rack, 0.2)] if self._at_rack else []
                yield from self._follow(through(self._angles, *lift, (self._scene.above_table, 0.3)))
                over_table = True
            elif self._pose is not None:
                yield from self._hold(self._pose)
            elif self._goal is not None:
                goal, self._goal = self._goal, None
                yield from self._point(goal)
            elif self._tapping:
                yield from self._tap(self.target)
            else:
                yield from self._rest()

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

    def _point(self, goal: np.ndarray) -> Iterator[Command]:
        chain = self._scene.effector(bool(self.holds_tool)).chain
        raised = chain.reach(chain.tip(goal) + np.array([0, 0, HOVER[1]]), goal)
        above = self._scene.above_table if raised is None else raised
        yield from self._follow(through(self._angles, (above, 0.5), (goal, 0.4), (goal, POINTING), (above, 0.3)))

    def _hold(self, pose: np.ndarray) -> Iterator[Command]:
        yield from self._follow(self._arched(pose))
        while self._pose is pose and self.holds_tool == self.wants_tool:
            yield None
        if self._pose is None:
            yield from self._follow(through(self._angles, (self._scene.above_table, 0.4)))

    def _arched(self, pose: np.ndarray) -> Trajectory:
        """Straight there, unless the working end would dip towards the table."""
        chain, path = self._scene.effector(bool(self.holds_tool)).chain, through(self._angles, (pose, 0.4))
        if min(chain.tip(angles)[2] for angles in path.positions[2::3]) > self._scene.table_height + OVER_THE_TARGET:
            return path
        return through(self._angles, (self._scene.above_table, 0.3), (pose, 0.3))

    def _rest(self) -> Iterator[Command]:
        """Over the middle of the targets' region."""
        effector = self._scene.effector(bool(self.holds_tool))
        posture = effector.chain.reach(effector.region.mean(axis=0), effector.rest)
        assert posture is not None
        yield from self._follow(through(self._angles, (posture, 0.5)))
        while self._goal is None and self.holds_tool == self.wants_tool:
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
