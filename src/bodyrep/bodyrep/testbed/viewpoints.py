"""Where the test bed's camera may stand, and how it may move."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from bodyrep.simulation.kinematics import pose
from bodyrep.simulation.scene import Camera

GAZE_LIMITS = {"head_pan": 0.25, "head_tilt": 0.18}  # [rad]
NECK = (-0.04, 0, -0.03)  # [m] The pivot, from the lens.
BUMP_TURN, BUMP_SHIFT = (0.035, 0.14), (0.005, 0.025)  # [rad], [m]


def random_camera(view: str, workspace: np.ndarray, head: np.ndarray | None, rng: np.random.Generator) -> Camera:
    """A camera that looks towards `workspace`. An arm without a `head` has its own camera beside its base."""
    aim = workspace + rng.uniform(-0.02, 0.02, 3)
    if view == "own" and head is not None:
        eye = head + rng.uniform([0, -0.03, -0.08], [0.04, 0.03, 0])
    elif view == "own":
        eye = rng.uniform([-0.05, 0.18, 0.3], [0.18, 0.38, 0.58]) * [1, rng.choice([-1, 1]), 1]
    else:
        distances, towards_arm = ((0.65, 0.85), (-0.1, 0, 0.08)) if view == "bystander" else ((0.4, 0.5), (0, 0, 0.03))
        aim += towards_arm
        eye = aim + rng.uniform(*distances) * pose(aim, [0, -rng.uniform(0.25, 0.8), rng.uniform(-1.9, 1.9)])[:3, 0]
    x, y, z = aim - eye
    angles = [rng.uniform(-0.08, 0.08), np.arctan2(-z, np.hypot(x, y)), np.arctan2(y, x)]
    return Camera(pose(eye, angles), rng.uniform(1.0, 1.2))


def turned(camera: Camera, pan: float, tilt: float) -> Camera:
    """The neck pans about the vertical, and carries the tilt."""
    pivot = camera.pose @ pose(NECK, [0, 0, 0])
    pivot[:3, :3] = pose([0, 0, 0], [0, 0, pan])[:3, :3] @ pivot[:3, :3]
    return replace(camera, pose=pivot @ pose([0, 0, 0], [0, tilt, 0]) @ pose(np.negative(NECK), [0, 0, 0]))


def bumped(camera: Camera, rng: np.random.Generator) -> Camera:
    turn, shift = rng.normal(size=(2, 3))
    turn[0] *= 0.3  # A mount gives way more in pan and tilt than in roll.
    knock = pose(rng.uniform(*BUMP_SHIFT) * shift / np.linalg.norm(shift), [0, 0, 0])
    knock[:3, :3] = Rotation.from_rotvec(rng.uniform(*BUMP_TURN) * turn / np.linalg.norm(turn)).as_matrix()
    return replace(camera, pose=camera.pose @ knock)
