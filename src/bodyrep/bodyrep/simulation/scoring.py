"""The project's one measure of error, against simulator truth."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass

import numpy as np

from bodyrep.posture.joints import Joints
from bodyrep.schema.field import Field
from bodyrep.simulation.scene import Camera, Effector

POSTURES = 200


@dataclass(frozen=True)
class Score:
    """Medians over the postures, in percent of the image's width. An unanswered posture counts as 100."""

    error_percent: float
    spread_percent: float
    answered_percent: float
    within_radius_percent: float
    """Of the answered postures."""

    @classmethod
    def of_many(cls, scores: Sequence["Score"]) -> "Score":
        """Medians of the errors and spreads, and the shares over all postures."""
        errors, spreads, answered, within = np.array([astuple(score) for score in scores]).T
        within_all = within @ answered / max(answered.sum(), 1e-9)
        return cls(*map(float, (np.median(errors), np.median(spreads), answered.mean(), within_all)))


@dataclass(frozen=True)
class Exam:
    """Fresh touching postures, and the true pixel of the working end at each."""

    postures: list[dict[str, float]]
    pixels: np.ndarray
    width: int

    @classmethod
    def draw(cls, effector: Effector, camera: Camera, size: tuple[int, int], seed: int) -> "Exam":
        reached = effector.touching_postures(POSTURES, np.random.default_rng([seed, 2]))
        return cls(
            [dict(zip(effector.chain.names, angles.tolist(), strict=True)) for angles in reached],
            camera.project(np.array([effector.chain.tip(angles) for angles in reached]), size),
            size[0],
        )

    def score(self, field_at: Callable[[Joints], Field | None]) -> Score:
        errors, spreads, radii = np.full((3, len(self.postures)), float(self.width))
        answered = np.zeros(len(self.postures), bool)
        for index, (joints, pixel) in enumerate(zip(self.postures, self.pixels, strict=True)):
            if (field := field_at(joints)) is not None:
                answered[index] = True
                errors[index] = np.linalg.norm(pixel - field.peak)
                spreads[index], radii[index] = field.spread, field.radius
        return Score(
            float(100 * np.median(errors) / self.width),
            float(100 * np.median(spreads) / self.width),
            float(100 * answered.mean()),
            float(100 * (answered & (errors <= radii)).sum() / max(answered.sum(), 1)),
        )
