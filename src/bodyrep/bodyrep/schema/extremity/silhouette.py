"""Which pixels of a frame are the body: those that look otherwise whenever the arm is elsewhere."""

from collections import deque

import cv2
import numpy as np

from bodyrep.posture.joints import distances

REFERENCES = 10
FEWEST_REFERENCES = 4
SPACING = 0.12  # [rad] between the postures of references
LEVELS = 60  # for each e-fold of brightness
HUE_CHANGE = 5
BRIGHTER = 8
DEEPEST_SHADOW = 50

_LOG = np.round(LEVELS * np.log((np.arange(256) + 12) / 12)).astype(np.uint8)
_OPPONENTS = np.array([[1 / 3, 1 / 3, 1 / 3, 0], [1, -1, 0, 128], [-0.5, -0.5, 1, 128]], np.float32)


class Silhouettes:
    def __init__(self) -> None:
        self._references: deque[tuple[np.ndarray, tuple[np.ndarray, ...]]] = deque(maxlen=REFERENCES)

    def find(self, rgb: np.ndarray, row: np.ndarray) -> np.ndarray | None:
        planes = cv2.split(cv2.transform(cv2.LUT(rgb, _LOG), _OPPONENTS))
        others = [planes for posture, planes in self._references if distances(posture, row) > SPACING]
        if len(others) == len(self._references):
            self._references.append((row, planes))
        if len(others) < FEWEST_REFERENCES:
            return None
        votes = np.zeros(rgb.shape[:2], np.uint8)
        for light, red, blue in others:
            hue = cv2.max(cv2.absdiff(red, planes[1]), cv2.absdiff(blue, planes[2])) > HUE_CHANGE
            votes += (
                hue
                | (cv2.subtract(planes[0], light) > BRIGHTER)
                | (cv2.subtract(light, planes[0]) > DEEPEST_SHADOW)
            )
        body = (votes >= 0.75 * len(others)).view(np.uint8)
        return cv2.morphologyEx(body, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
