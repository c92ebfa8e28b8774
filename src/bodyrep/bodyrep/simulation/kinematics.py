"""Forward and inverse kinematics of one chain in a URDF."""

import xml.etree.ElementTree as ET
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from bodyrep.arm.urdf import attribute
from bodyrep.errors import BodyrepError

IK_STEPS = 60
IK_TOLERANCE = 1e-4  # [m]
IK_DAMPING = 1e-4
IK_MAX_STEP = 0.3  # [rad]


def _turn(axis: np.ndarray, angle: float) -> np.ndarray:
    return cv2.Rodrigues(axis * angle)[0]


def pose(xyz: ArrayLike, roll_pitch_yaw: ArrayLike) -> np.ndarray:
    """The 4x4 transform of a URDF or SDF origin."""
    roll, pitch, yaw = (_turn(axis, angle) for axis, angle in zip(np.eye(3), np.asarray(roll_pitch_yaw), strict=True))
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = yaw @ pitch @ roll, xyz
    return matrix


@dataclass(frozen=True)
class _Hinge:
    name: str
    origin: np.ndarray
    axis: np.ndarray
    limits: tuple[float, float]


@dataclass(frozen=True)
class Chain:
    """The revolute joints from a robot's root to one of its frames, the tip."""

    hinges: tuple[_Hinge, ...]
    tip_offset: np.ndarray

    @classmethod
    def from_urdf(cls, urdf: str, tip: str) -> "Chain":
        robot = ET.fromstring(urdf)
        if tip not in [link.get("name") for link in robot.findall("link")]:
            raise BodyrepError(f"The URDF has no link {tip!r}.")
        above = {attribute(joint, "child", "link"): joint for joint in robot.findall("joint")}
        path = []
        while tip in above:
            path.append(above.pop(tip))
            tip = attribute(path[-1], "parent", "link")
        hinges, offset = [], np.eye(4)
        for joint in reversed(path):
            offset = offset @ pose(_numbers(joint, "origin", "xyz"), _numbers(joint, "origin", "rpy"))
            if joint.get("type") in ("revolute", "continuous"):
                lower = float(attribute(joint, "limit", "lower", "-inf"))
                upper = float(attribute(joint, "limit", "upper", "inf"))
                axis = _numbers(joint, "axis", "xyz", "1 0 0")
                hinges.append(_Hinge(joint.attrib["name"], offset, axis / np.linalg.norm(axis), (lower, upper)))
                offset = np.eye(4)
        return cls(tuple(hinges), offset)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(hinge.name for hinge in self.hinges)

    def allows(self, angles: np.ndarray) -> bool:
        return all(
            hinge.limits[0] <= angle <= hinge.limits[1] for hinge, angle in zip(self.hinges, angles, strict=True)
        )

    def extended(self, offset: np.ndarray) -> "Chain":
        return Chain(self.hinges, self.tip_offset @ offset)

    def frames(self, angles: np.ndarray) -> np.ndarray:
        """Each joint's transform and then the tip's, in the root's frame: (joints + 1, 4, 4)."""
        frames, frame = [], np.eye(4)
        for hinge, angle in zip(self.hinges, angles, strict=True):
            frame = frame @ hinge.origin
            frame[:3, :3] = frame[:3, :3] @ _turn(hinge.axis, angle)
            frames.append(frame)
        return np.array([*frames, frame @ self.tip_offset])

    def tip(self, angles: np.ndarray) -> np.ndarray:
        return self.frames(angles)[-1, :3, 3]

    def reach(self, point: np.ndarray, start: np.ndarray) -> np.ndarray | None:
        """Angles near `start`, within the limits, that put the tip at `point`. None if there are none."""
        lower, upper = np.array([hinge.limits for hinge in self.hinges]).T
        axes = np.array([hinge.axis for hinge in self.hinges])
        angles = np.clip(start, lower, upper)
        for _ in range(IK_STEPS):
            frames = self.frames(angles)
            tip = frames[-1, :3, 3]
            if np.linalg.norm(point - tip) < IK_TOLERANCE:
                return angles
            jacobian = np.cross(np.einsum("jab,jb->ja", frames[:-1, :3, :3], axes), tip - frames[:-1, :3, 3]).T
            step = jacobian.T @ np.linalg.solve(jacobian @ jacobian.T + IK_DAMPING * np.eye(3), point - tip)
            angles = np.clip(angles + step / max(np.abs(step).max() / IK_MAX_STEP, 1), lower, upper)
        return None


def _numbers(joint: ET.Element, tag: str, name: str, default: str = "0 0 0") -> np.ndarray:
    return np.array(attribute(joint, tag, name, default).split(), float)
