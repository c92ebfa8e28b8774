"""A flat drawn arm: the quickest source of frames whose truth is known."""

import cv2
import numpy as np

from bodyrep.simulation.scoring import Exam

NAMES = ("shoulder", "elbow", "wrist")
LIMBS = ("upper_arm", "forearm")
GAZE = ("pan", "tilt")
FOCAL_LENGTH = 0.8  # [image widths]
FRAMES_PER_REACH = 10


class DrawnArm:
    """Reaches straight for one target after another, and rests on each for two frames."""

    def __init__(self, seed=0, width=320, base=(0.1, 0.85), lengths=(0.42, 0.36, 0.1), bend=1, clutter=0):
        self.rng = rng = np.random.default_rng(seed)
        self.size = width, width * 3 // 4
        self.base, self.lengths, self.bend = np.array(base), np.array(lengths), bend
        self.tool = 0.0
        self.stamp = 0.0
        self.knock = np.zeros(2)
        """How far a bump has moved the picture, in image widths."""
        self.gaze, self.gazing = np.zeros(2), False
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

    def points(self, angles, gaze=None):
        """Base, elbow, wrist, fingertips and the tool's tip, in pixels."""
        turns = np.cumsum([*angles, 0])
        steps = np.array([*self.lengths, self.tool])[:, None] * np.column_stack([np.cos(turns), np.sin(turns)])
        return np.cumsum([self.base, *steps], axis=0) * self.size[0] + self.slide(gaze)

    def slide(self, gaze):
        return (self.knock + FOCAL_LENGTH * np.array(self.gaze if gaze is None else gaze)) * self.size[0]

    def joints(self, angles, gaze=None):
        head = dict(zip(GAZE, (self.gaze if gaze is None else gaze).tolist(), strict=True)) if self.gazing else {}
        return dict(zip(NAMES, angles.tolist(), strict=True)) | head

    def touching_posture(self, rng):
        while True:
            angles = rng.uniform((-np.pi, 0.5, -0.5), (np.pi, 2.0, 0.5)) * (1, self.bend, 1)
            angles[0] += np.arctan2(*((0.5, 0.38) - self.base)[::-1])
            if (np.abs((self.points(angles)[3] - self.slide(None)) / self.size - 0.5) < 0.24).all():
                return angles

    def draw(self, angles, target):
        slid = np.column_stack([np.eye(2), self.slide(None)])
        picture, scale = cv2.warpAffine(self.table, slid, self.size, borderMode=cv2.BORDER_WRAP), self.size[0] / 320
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
            self.angles, look = goal, self.rng.uniform(-0.15, 0.15, 2) if self.gazing else self.gaze
            for index, (angles, gaze) in enumerate(zip(path, np.linspace(self.gaze, look, len(path)), strict=True)):
                self.gaze = gaze
                self.stamp += 0.1
                touched = ["hand"] if index >= FRAMES_PER_REACH - 1 else []
                yield (self.stamp, self.draw(angles, self.points(goal)[-1]), self.joints(angles), touched)

    def pokes(self, poses, colour, still=True, astray=False):
        """At each posture, a finger comes in from the frame's edge and presses each limb in turn."""
        for _ in range(poses):
            *moving, (_, _, joints, _) = self.frames(1)
            yield from ((stamp, rgb, angles, []) for stamp, rgb, angles, _ in moving)
            for limb, part in enumerate(LIMBS):
                start, end = self.points(self.angles)[limb : limb + 2]
                spot, turn = start + self.rng.uniform(0.3, 0.7) * (end - start), self.rng.uniform(-2.6, -0.5)
                spot = self.rng.uniform(0, self.size) if astray else spot
                away = np.array([np.cos(turn), np.sin(turn)])
                for gap in (400, 400, 90, 30, 0, 0, 30, 90, 400):
                    self.angles = self.angles + (0 if still else 0.03)
                    rgb, tip = self.draw(self.angles, np.array([-50, -50])), spot + gap * away
                    cv2.line(rgb, tip.astype(int), (tip + 400 * away).astype(int), colour, 9, cv2.LINE_AA)
                    self.stamp += 0.1
                    yield self.stamp, rgb, joints if still else self.joints(self.angles), [part] * (gap == 0)

    def on_limb(self, model, part):
        """The share of new postures at which the part's field peaks on its limb."""
        limb, hits = LIMBS.index(part), []
        for joints in self.exam().postures:
            start, end = self.points(list(joints.values()))[limb : limb + 2]
            field = model.field(joints, part)
            hits.append(
                bool(field) and np.linalg.norm(np.linspace(start, end) - field.peak, axis=1).min() < 11 - 3 * limb
            )
        return np.mean(hits)

    def teach(self, model, touches):
        for frame in self.frames(touches):
            model.observe(*frame)
        return model

    def notice(self, model, touches):
        """Teach, and return what the model noticed."""
        return [event for frame in self.frames(touches) for event in model.observe(*frame)]

    def error(self, model):
        return self.exam().score(model.field).error_percent

    def exam(self):
        rng = np.random.default_rng(99)
        postures = [self.touching_posture(rng) for _ in range(60)]
        looks = list(zip(postures, rng.uniform(-0.15, 0.15, (60, 2)) * self.gazing, strict=True))
        pixels = np.array([self.points(*look)[-1] for look in looks])
        return Exam([self.joints(*look) for look in looks], pixels, self.size[0])
