"""A table, a camera, a target and an arm, as numbers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import yaml
from numpy.typing import ArrayLike

from bodyrep.posture.joints import Joints, vector
from bodyrep.simulation.kinematics import Chain, pose

POSTURE_TRIES = 12
LIGHT_GRID = (20, 15)
WRIST_CLEARANCE = 0.015  # [m] A lower wrist would hit the target from behind, and jam.


@dataclass(frozen=True)
class Camera:
    pose: np.ndarray
    """4x4, in Gazebo's convention: it looks along x, with z up."""
    horizontal_fov: float

    def project(self, points: np.ndarray, size: tuple[int, int]) -> np.ndarray:
        """The pixels (..., 2) of world points (..., 3); (0, 0) is the middle of the top left pixel."""
        seen = (points - self.pose[:3, 3]) @ self.pose[:3, :3]
        focal_length = size[0] / 2 / np.tan(self.horizontal_fov / 2)
        return (np.array(size) - 1) / 2 - focal_length * seen[..., 1:] / seen[..., :1]

    def point_at(self, pixel: ArrayLike, depth: float, size: tuple[int, int]) -> np.ndarray:
        """Undo `project`."""
        slopes = ((np.array(size) - 1) / 2 - pixel) * np.tan(self.horizontal_fov / 2) / (size[0] / 2)
        return self.pose[:3, 3] + self.pose[:3, :3] @ [1, *slopes] * depth


@dataclass(frozen=True)
class Effector:
    """The bare hand or a held tool, and how it reaches for targets."""

    chain: Chain
    region: np.ndarray
    """Where the top of a target may be: the lowest and the highest (x, y, z)."""
    rest: np.ndarray
    variety: np.ndarray

    def pixel(self, joints: Joints, camera: Camera, size: tuple[int, int]) -> list[float]:
        return camera.project(self.chain.tip(vector(joints, self.chain.names)), size).tolist()

    def random_target(self, rng: np.random.Generator) -> np.ndarray:
        return rng.uniform(*self.region)

    def touching_posture(self, target: np.ndarray, rng: np.random.Generator) -> np.ndarray | None:
        """One of the many postures that put the tip on `target`, coming from above."""
        for _ in range(POSTURE_TRIES):
            angles = self.chain.reach(target, self.rest + self.variety * rng.uniform(-1, 1, len(self.rest)))
            if angles is not None and self.chain.frames(angles)[-2, 2, 3] > target[2] + WRIST_CLEARANCE:
                return angles
        return None

    def touching_postures(self, count: int, rng: np.random.Generator) -> list[np.ndarray]:
        """For `count` random targets, less any that are out of reach."""
        attempts = (self.touching_posture(self.random_target(rng), rng) for _ in range(count))
        return [angles for angles in attempts if angles is not None]


@dataclass(frozen=True)
class SkinSpot:
    """One taxel, as the scene's file describes it."""

    patch: str
    link: str
    part: str
    at: list[float]
    radius: float
    length: float
    swing: float


@dataclass(frozen=True)
class Scene:
    camera: Camera
    hand: Effector
    tool: Effector
    rack: np.ndarray
    """The pose of the rake on its rack, where the zero posture grips it."""
    above_rack: np.ndarray
    above_table: np.ndarray
    target_radius: float
    target_height: float
    fixed_targets: np.ndarray
    """The tops of the two that case 5 adds."""
    target_colour: list[float]
    table: dict[str, Any]
    """As in the file."""
    light_height: float
    skin: list[SkinSpot]
    links: dict[str, Chain]
    """Those that have skin."""
    limbs: dict[str, list[float]]
    parked: np.ndarray
    fingertip_radius: float
    showing: np.ndarray

    @classmethod
    def parse(cls, scene_yaml: str, arm_urdf: str, rake_urdf: str) -> "Scene":
        numbers = yaml.safe_load(scene_yaml)
        camera, target, arm = numbers["camera"], numbers["target"], numbers["arm"]
        top = numbers["table"]["height"] + target["height"]

        def effector(chain: Chain, name: str) -> Effector:
            corners = np.array([*target[f"{name}_region"], [top, top]]).T
            return Effector(chain, corners, np.array(arm[f"{name}_rest"]), np.array(arm["variety"]))

        grip = Chain.from_urdf(arm_urdf, "grip")
        return cls(
            Camera(pose(camera["position"], camera["roll_pitch_yaw"]), camera["horizontal_fov"]),
            effector(Chain.from_urdf(arm_urdf, "fingertips"), "hand"),
            effector(grip.extended(Chain.from_urdf(rake_urdf, "rake_tip").tip_offset), "tool"),
            grip.frames(np.zeros(len(grip.names)))[-1],
            np.array(arm["above_rack"]),
            np.array(arm["above_table"]),
            target["radius"],
            target["height"],
            np.array([[*place, top] for place in target["fixed"]]),
            target["colour"],
            numbers["table"],
            numbers["light_point"]["height"],
            [SkinSpot(**spot) for spot in numbers["skin"]],
            {spot["link"]: Chain.from_urdf(arm_urdf, spot["link"]) for spot in numbers["skin"]},
            numbers["limbs"],
            np.array(numbers["teacher"]["parked"]),
            numbers["teacher"]["fingertip_radius"],
            np.array(numbers["teacher"]["showing"]),
        )

    def link_frame(self, link: str, angles: np.ndarray) -> np.ndarray:
        chain = self.links[link]
        return chain.frames(angles[: len(chain.names)])[-1]

    def on_skin(self, spot: SkinSpot, angles: np.ndarray, along: float = 0, swing: float = 0) -> tuple[np.ndarray, ...]:
        """A point on a taxel, and the normal there."""
        frame, normal = self.link_frame(spot.link, angles), np.array([0, np.sin(swing), np.cos(swing)])
        return frame[:3, 3] + frame[:3, :3] @ (spot.at + spot.radius * normal + (along, 0, 0)), frame[:3, :3] @ normal

    @property
    def table_height(self) -> float:
        return self.table["height"]

    def light_path(self) -> np.ndarray:
        """Points that cover the camera's view, to and fro, a small step apart."""
        columns, rows = LIGHT_GRID
        cells = [(column, row) for row in range(rows) for column in range(columns)[:: -1 if row % 2 else 1]]
        eye = self.camera.pose[:3, 3]
        rays = np.array([self.camera.point_at(cell, 1, LIGHT_GRID) for cell in cells]) - eye
        return eye + rays * (self.light_height - eye[2]) / rays[:, 2:]

    def effector(self, tool: bool) -> Effector:
        return self.tool if tool else self.hand
