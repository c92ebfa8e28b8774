"""The edges that stay put while the arm moves. They tell whether the camera is still where it was."""

from enum import Enum, auto

import cv2
import numpy as np

from bodyrep.schema.learner import Arrays

# In pixels of half the reduced frame.
SURROUND = 5
SEARCH = 16
FEWEST = 150

CONTRAST = 3  # levels of log brightness
FEWEST_FRAMES = 18
MEMORY = 150  # frames
STABLE = 0.75  # An edge is a landmark if it was there in this share of the frames.
SPAN = 0.12  # [image widths] Landmarks with a smaller standard deviation could be a limb that happened to rest.

# Shares of the landmarks that match.
SURELY_STEADY = 0.7
MATCHING = 0.28
BETTER = 0.25
BUSY = 0.5  # With fewer edges than this share of the usual, the view is blocked.


class Sight(Enum):
    STEADY = auto()
    SHIFTED = auto()
    """The landmarks are all somewhere else."""
    STRANGE = auto()
    """There are edges, but not the landmarks."""
    BLOCKED = auto()
    """There are few edges. It is dark, or something is in the way."""
    BLANK = auto()
    """There are no landmarks to go by."""


def edges_of(grey: np.ndarray) -> np.ndarray:
    """At half the size: 1 on the bright side of an edge, -1 on its dark side, else 0."""
    small = cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA).astype(np.float32)
    detail = small - cv2.blur(small, (SURROUND, SURROUND))
    return np.sign(detail) * (np.abs(detail) > CONTRAST)


class Landmarks:
    """Edges come as they look from the gaze of the posture `row`, and are NaN where that was out of sight."""

    def __init__(self, row: np.ndarray) -> None:
        self.row = row
        self._sums = np.zeros((3, 1, 1), np.float32)
        """For each pixel, fading sums of: frames, edges, and their sizes."""
        self.marks = np.zeros((1, 1), np.float32)

    def remember(self, edges: np.ndarray) -> None:
        seen = np.nan_to_num(edges)
        self._sums = self._sums * np.float32(1 - 1 / MEMORY) + np.array([np.isfinite(edges), seen, np.abs(seen)])
        self._mark()

    def _mark(self) -> None:
        frames, total, _ = self._sums
        self.marks = np.sign(total) * ((np.abs(total) > STABLE * frames) & (frames > FEWEST_FRAMES - 1))

    def judge(self, edges: np.ndarray, slack: int, strict: bool = False) -> Sight:
        """A shift of `slack` pixels is none. If `strict`, the landmarks are steady only where they match best."""
        marks, seen = self.marks * np.isfinite(edges), np.nan_to_num(edges)
        count = np.count_nonzero(marks)
        if count < FEWEST:
            return Sight.BLANK
        if np.vdot(marks, seen) / count > SURELY_STEADY:
            return Sight.STEADY
        if np.argwhere(marks).std(axis=0).max() < SPAN * marks.shape[1]:
            return Sight.BLANK
        padded = cv2.copyMakeBorder(seen, *[SEARCH] * 4, cv2.BORDER_CONSTANT)
        matches, middle = (
            cv2.matchTemplate(padded, marks, cv2.TM_CCORR) / count,
            slice(SEARCH - slack, SEARCH + slack + 1),
        )
        in_place = matches[middle, middle].max()
        if matches.max() > max(MATCHING, in_place + (0 if strict else BETTER)):
            return Sight.SHIFTED
        if in_place > MATCHING:
            return Sight.STEADY
        usual = (self._sums[2] / np.maximum(self._sums[0], 1))[np.isfinite(edges)].sum()
        return Sight.STRANGE if np.count_nonzero(seen) > BUSY * usual else Sight.BLOCKED

    def to_arrays(self) -> Arrays:
        return {"row": self.row, "sums": self._sums}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Landmarks":
        landmarks = cls(arrays["row"])
        landmarks._sums = arrays["sums"]
        landmarks._mark()
        return landmarks
