"""Learn where a hand is with the library alone, from an arm that this file draws: python examples/library.py"""

import cv2
import numpy as np

import bodyrep

BASE, LENGTHS, WIDTHS = (40, 220), (120, 100), (18, 10)  # pixels


def points(shoulder: float, elbow: float) -> np.ndarray:
    turns = np.cumsum([shoulder, elbow])
    return np.cumsum([BASE, *(np.array([np.cos(turns), np.sin(turns)]) * LENGTHS).T], axis=0)


def photograph(angles: np.ndarray) -> np.ndarray:
    rgb, joints = np.full((240, 320, 3), (200, 180, 150), np.uint8), points(*angles).round().astype(int).tolist()
    for start, end, width in zip(joints, joints[1:], WIDTHS, strict=False):
        cv2.line(rgb, start, end, (70, 90, 140), width, cv2.LINE_AA)
    return rgb


model, rng = bodyrep.BodyModel(), np.random.default_rng(0)
stamp, here = 0.0, np.array([-1.0, 1.0])
for _ in range(20):  # Reach for something, and touch it.
    goal = rng.uniform((-1.4, 0.5), (-0.8, 1.4))
    for step, angles in enumerate(np.linspace(here, goal, 10), 1):
        stamp += 0.1
        model.observe(stamp, photograph(angles), {"shoulder": angles[0], "elbow": angles[1]}, ["hand"] * (step == 10))
    here = goal

if field := model.field({"shoulder": -1.1, "elbow": 0.9}):
    print(f"The hand is expected at {np.round(field.peak)}, within {field.radius:.0f} pixels.")
    print(f"It is {np.linalg.norm(field.peak - points(-1.1, 0.9)[-1]):.0f} pixels from there.")
    print("A posture that reaches (200, 110):", model.recall((200, 110)))
