"""A teacher's lesson: pose the arm, press each part that the robot can see, and say what it is called."""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bodyrep.simulation.probing import Trajectory, through
from bodyrep.simulation.scene import Scene, SkinSpot

SENTENCES = ("this is your {}", "{}", "here is the {}", "I am touching your {}", "that's called the {}", "your {}")
FINGER_JOINTS = ("x_joint", "y_joint", "z_joint", "yaw_joint")

# In metres.
HOVER, PRESS, ARCH = 0.03, 0.004, 0.03
RAISED = (0.02, 0.07)  # above the target
CLEARANCE = 0.035  # above the table

# In seconds.
ARRIVAL, TRAVEL, DESCENT, DWELL, LIFT, LEAVING = 0.26, 0.12, 0.12, 0.14, 0.1, 0.26
SETTLING = 0.1

SIDEWAYS = 1.3  # [rad] How far from straight ahead the teacher may stand.
POSED = 0.04  # [rad]
SIZE = (320, 240)
MARGIN = 8  # pixels


@dataclass(frozen=True)
class Pose:
    angles: np.ndarray | None
    """None lets the arm go on with its work."""


Cue = Pose | Trajectory | str | None
"""For the arm; for the teacher's finger; something to say; or nothing."""


def posture_for_a_lesson(scene: Scene, tool: bool, over_the_table: bool, rng: np.random.Generator) -> np.ndarray:
    """Either just above a posture of tapping, or held up in front of the eyes."""
    effector = scene.effector(tool)
    while True:
        if over_the_table:
            angles = effector.touching_posture(
                effector.random_target(rng) + np.array([0, 0, rng.uniform(*RAISED)]), rng
            )
        else:
            angles = rng.uniform(*scene.showing)
        if angles is not None and effector.chain.tip(angles)[2] > scene.table_height + CLEARANCE:
            return angles


class Lesson:
    """Call `step` with each posture. It ends when every part has had its touches."""

    def __init__(self, scene: Scene, touches: int, seed: int) -> None:
        self.given: Counter[str] = Counter(dict.fromkeys((spot.part for spot in scene.skin), 0))
        self.holds_tool = False
        self.over = False
        self._scene, self._touches, self._rng = scene, touches, np.random.default_rng([seed, 6])
        self._now, self._angles, self._finger = 0.0, np.empty(0), np.zeros(len(FINGER_JOINTS))
        self._cues = self._run()

    def step(self, stamp: float, angles: np.ndarray) -> Cue:
        if stamp < self._now:  # The world was reset.
            self._cues, self._finger = self._run(), np.zeros_like(self._finger)
        self._now, self._angles = stamp, angles
        return next(self._cues, None)

    def _run(self) -> Iterator[Cue]:
        over_the_table = itertools.cycle((False, True))
        while wanted := [part for part, count in self.given.items() if count < self._touches]:
            pose = posture_for_a_lesson(self._scene, self.holds_tool, next(over_the_table), self._rng)
            if not (spots := [self._rng.choice(seen) for part in wanted if (seen := self._in_view(part, pose))]):
                continue
            yield Pose(pose)
            turned = np.array([0, 0, 0, self._rng.uniform(-SIDEWAYS, SIDEWAYS)])
            yield from self._move((turned, LEAVING))
            while np.abs(self._angles - pose).max() > POSED:
                yield None
            yield from self._wait(SETTLING)
            for index, spot in enumerate(self._rng.permutation(spots)):
                yield from self._press(self._scene.skin[spot], first=index == 0)
            yield from self._move((self._finger * (0.3, 0.3, 0.3, 1), LEAVING))
        yield from self._move((np.zeros_like(self._finger), LEAVING))
        self.over = True
        yield Pose(None)

    def _in_view(self, part: str, pose: np.ndarray) -> list[int]:
        scene = self._scene
        pixels = scene.camera.project(np.array([scene.on_skin(spot, pose)[0] for spot in scene.skin]), SIZE)
        seen = np.minimum(pixels, SIZE - pixels).min(axis=1) > MARGIN
        return [index for index, spot in enumerate(scene.skin) if spot.part == part and seen[index]]

    def _press(self, spot: SkinSpot, first: bool) -> Iterator[Cue]:
        scene, (along, swing) = self._scene, self._rng.uniform(-1, 1, 2)
        point, normal = scene.on_skin(spot, self._angles, along * spot.length / 2, swing * spot.swing)
        hovering, pressing = (
            np.append(point + normal * (scene.fingertip_radius + gap) - scene.parked, self._finger[3])
            for gap in (HOVER, -PRESS)
        )
        arch = (self._finger + hovering) / 2
        arch[2] = max(self._finger[2], hovering[2]) + ARCH
        way = [(hovering, ARRIVAL)] if first else [(arch, TRAVEL), (hovering, TRAVEL)]
        yield from self._move(*way, (pressing, DESCENT), (pressing, DWELL), (hovering, LIFT), speaking=spot.part)
        self.given[spot.part] += 1

    def _move(self, *stops: tuple[np.ndarray, float], speaking: str = "") -> Iterator[Cue]:
        path, self._finger = through(self._finger, *stops), stops[-1][0]
        end = self._now + path.duration
        yield path
        if speaking:
            yield from self._wait(end - LIFT - DWELL / 2 - self._now)
            yield str(self._rng.choice(SENTENCES)).format(speaking)
        yield from self._wait(end - self._now)

    def _wait(self, seconds: float) -> Iterator[Cue]:
        end = self._now + seconds
        while self._now < end:
            yield None
