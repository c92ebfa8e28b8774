"""Where the test bed's camera may stand."""

import numpy as np

from bodyrep.simulation.kinematics import pose
from bodyrep.simulation.scene import Camera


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
