"""Whether the point that is marked for a part lies on that part's link, by simulator truth."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bodyrep.posture.joints import Joints
from bodyrep.schema.field import Field
from bodyrep.simulation.lesson import posture_for_a_lesson
from bodyrep.simulation.scene import Scene

POSTURES = 300
IN_VIEW = 1 / 3  # of the link's length


@dataclass(frozen=True)
class SkinScore:
    on_link_percent: float
    """Of the postures in which the link is in view. No answer counts as a miss."""
    answered_percent: float
    postures: int


class SkinExam:
    """Fresh postures: those of the lesson, in which the arm is held up or hovers, and those of tapping."""

    def __init__(self, scene: Scene, size: tuple[int, int], tool: bool, seed: int) -> None:
        self._scene, self._size, rng = scene, size, np.random.default_rng([seed, 8])
        self.postures = [posture_for_a_lesson(scene, tool, index % 2 > 0, rng) for index in range(2 * POSTURES // 3)]
        self.postures += scene.effector(tool).touching_postures(POSTURES // 3, rng)

    def in_view(self, link: str, angles: np.ndarray) -> bool:
        frame, (start, end, _) = self._scene.link_frame(link, angles), self._scene.limbs[link]
        pixels = self._scene.camera.project(
            frame[:3, 3] + np.linspace(start, end, 30)[:, None] * frame[:3, 0], self._size
        )
        return bool(((pixels >= 0) & (pixels < self._size)).all(axis=1).mean() >= IN_VIEW)

    def on_link(self, link: str, angles: np.ndarray, pixel: tuple[float, float]) -> bool:
        """Whether the pixel's line of sight passes through the link's cylinder."""
        frame, camera, (start, end, radius) = (
            self._scene.link_frame(link, angles),
            self._scene.camera,
            self._scene.limbs[link],
        )
        eye, far = (
            (point - frame[:3, 3]) @ frame[:3, :3]
            for point in (camera.pose[:3, 3], camera.point_at(pixel, 1, self._size))
        )
        ray = eye + np.linspace(0, 1, 2000)[:, None] * (far - eye)
        return bool(((ray[:, 0] >= start) & (ray[:, 0] <= end) & (np.hypot(ray[:, 1], ray[:, 2]) <= radius)).any())

    def score(self, link: str, field_at: Callable[[Joints], Field | None]) -> SkinScore:
        seen = [angles for angles in self.postures if self.in_view(link, angles)]
        fields = [field_at(dict(zip(self._scene.hand.chain.names, angles.tolist(), strict=True))) for angles in seen]
        hits = [self.on_link(link, angles, field.peak) for angles, field in zip(seen, fields, strict=True) if field]
        return SkinScore(100 * sum(hits) / len(seen), 100 * len(hits) / len(seen), len(seen))
