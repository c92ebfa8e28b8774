"""A flat drawn arm: the quickest source of frames whose truth is known."""

import cv2
import numpy as np

from bodyrep.simulation.scoring import Exam

NAMES = ("shoulder", "elbow", "wrist")
FRAMES_PER_REACH = 10


class DrawnArm:
    """Reaches straight for one target after another, and rests on each for two frames."""

    def __init__(self, seed=0, width=320, base=(0.1, 0.85), lengths=(0.42, 0.36, 0.1), bend=1, clutter=0):
        self.rng = rng = np.random.default_rng(seed)
        self.size = width, width * 3 // 4
        self.base, self.lengths, self.bend = np.array(base), np.array(lengths), bend
        self.tool = 0.0
        self.stamp = 0.0
        self.table = np.full((*self.size[::-1], 3), (200, 180, 150), np.uint8)
        for _ in range(clutter):
            corner = rng.uniform(0, width, 2)
            cv2.rectangle(
                self.table,
                corner.astype(int),
                (corner + 0.06 * width).astype(int),
                rng.integers(0, 256, 3).tolist(),
                -1,
            )
        self.noise = rng.integers(0, 5, (5, *self.table.shape), dtype=np.uint8)
        self.angles = self.touching_posture(rng)

    def points(self, angles):
        """Base, elbow, wrist, fingertips and the tool's tip, in pixels."""
        turns = np.cumsum([*angles, 0])
        steps = np.array([*self.lengths, self.tool])[:, None] * np.column_stack([np.cos(turns), np.sin(turns)])
        return np.cumsum([self.base, *steps], axis=0) * self.size[0]

    def touching_posture(self, rng):
        while True:
            angles = rng.uniform((-np.pi, 0.5, -0.5), (np.pi, 2.0, 0.5)) * (1, self.bend, 1)
            angles[0] += np.arctan2(*((0.5, 0.38) - self.base)[::-1])
            if (np.abs(self.points(angles)[3] / self.size - 0.5) < 0.24).all():
                return angles

    def draw(self, angles, target):
        picture, scale = self.table.copy(), self.size[0] / 320
        base, elbow, wrist, fingers, tip = self.points(angles)

        def line(start, end, colour, width):
            end = end - (end - start) / (np.linalg.norm(end - start) + 1e-9) * width * scale / 2
            ends = (np.round(point * 8).astype(int) for point in (start, end))
            cv2.line(picture, *ends, colour, round(width * scale), cv2.LINE_AA, 3)

        line(target, target, (25, 25, 25), 12)
        if self.tool:
            line(wrist, tip, (160, 50, 40), 5)
        line(wrist, fingers, (60, 60, 70), 9)
        line(base, elbow, (130, 140, 160), 22)
        line(elbow, wrist, (130, 140, 160), 16)
        for joint in (base, elbow, wrist):
            line(joint, joint, (240, 140, 30), 20)
        return cv2.add(picture, self.noise[self.rng.integers(len(self.noise))])

    def frames(self, touches):
        """The arguments of `BodyModel.observe`, frame by frame."""
        for _ in range(touches):
            goal = self.touching_posture(self.rng)
            path = [*np.linspace(self.angles, goal, FRAMES_PER_REACH + 1)[1:], goal]
            target, self.angles = self.points(goal)[-1], goal
            for index, angles in enumerate(path):
                self.stamp += 0.1
                touched = ["hand"] if index >= FRAMES_PER_REACH - 1 else []
                yield (self.stamp, self.draw(angles, target), dict(zip(NAMES, angles.tolist(), strict=True)), touched)

    def teach(self, model, touches):
        for frame in self.frames(touches):
            model.observe(*frame)
        return model

    def exam(self):
        rng = np.random.default_rng(99)
        postures = [self.touching_posture(rng) for _ in range(60)]
        pixels = np.array([self.points(angles)[-1] for angles in postures])
        return Exam([dict(zip(NAMES, angles.tolist(), strict=True)) for angles in postures], pixels, self.size[0])
