"""How the body's texture moved between two near postures. Unlike an outline, that survives a held object."""

import cv2
import numpy as np

MAX_FEATURES = 32
PLACE, SHIFT, TRUSTED = slice(0, 2), slice(2, 4), 4
"""A feature's columns, in image widths. The shift leads from the previous frame to this one."""

# In pixels of the reduced frame.
WINDOW = 9
SPACING = 4
ROUND_TRIP = 0.4
STILL = 0.12  # A feature that moves less is on the background.


def no_motion() -> np.ndarray:
    return np.zeros((MAX_FEATURES, 5), np.float32)


def body_motion(grey: np.ndarray, previous: np.ndarray, silhouette: np.ndarray) -> np.ndarray:
    motion = no_motion()
    inside = cv2.erode(silhouette, np.ones((3, 3), np.uint8))
    here = cv2.goodFeaturesToTrack(grey, MAX_FEATURES, 0.02, SPACING, mask=inside)
    if here is None:
        return motion
    options = {"winSize": (WINDOW, WINDOW), "maxLevel": 2}
    before, found, _ = cv2.calcOpticalFlowPyrLK(grey, previous, here, None, **options)
    back, found_again, _ = cv2.calcOpticalFlowPyrLK(previous, grey, before, None, **options)
    here, before, back = (points.reshape(-1, 2) for points in (here, before, back))
    agreed = (found & found_again).ravel() & (np.linalg.norm(back - here, axis=1) < ROUND_TRIP)
    used = motion[: len(here)]
    used[:, PLACE], used[:, SHIFT] = (here + 0.5) / grey.shape[1], (here - before) / grey.shape[1]
    used[:, TRUSTED] = agreed & (np.linalg.norm(here - before, axis=1) > STILL)
    return motion
