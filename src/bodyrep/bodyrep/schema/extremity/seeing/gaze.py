"""Which joints turn the camera. Nobody says which: it is read from the frames."""

from collections import deque

import cv2
import numpy as np

from bodyrep.posture.joints import JointSpace, distances
from bodyrep.schema.extremity.seeing.turning import Flow, Turning, find_turning
from bodyrep.schema.learner import Arrays

STEP = 0.05  # [rad] between the frames of a pair
PAIRS = 60
FIRST_FIT = 30  # pairs. By then a fixed camera has its landmarks, and no more are taken.
LONGEST_PAUSE = 600

# In pixels of the reduced frame.
CELL = 10
FAINTEST = 3.0  # levels for each pixel
WINDOW = 11
STILL = 0.15


class Gaze:
    def __init__(self, space: JointSpace) -> None:
        self.turning = Turning((), np.empty(0), np.empty((0, 3, 3)))
        self._space = space
        self._pairs: deque[tuple[np.ndarray, np.ndarray, np.ndarray]] = deque(maxlen=PAIRS)
        self._latest: tuple[np.ndarray, np.ndarray] | None = None
        self._count, self._next_fit = 0, FIRST_FIT

    def start_again(self) -> None:
        """What is known stays in use until the new frames say better."""
        self._pairs.clear()
        self._latest, self._count, self._next_fit = None, 0, FIRST_FIT

    def without(self, row: np.ndarray) -> np.ndarray:
        """The posture of the arm alone."""
        arm = row.copy()
        arm[[self._space.names.index(name) for name in self.turning.names]] = np.nan
        return arm

    def warp(self, before: np.ndarray, after: np.ndarray, shape: tuple[int, ...]) -> np.ndarray | None:
        """The homography in pixels of a picture of this shape, from one posture's gaze to another's. None if alike."""
        if not self.turning.names:
            return None
        height, width = shape
        angles = self._space.select(np.array([before, after]), self.turning.names)
        if np.abs(angles[1] - angles[0]).sum() * width < STILL:
            return None
        to_pixels = np.array([[width, 0, (width - 1) / 2], [0, width, (height - 1) / 2], [0, 0, 1]])
        return to_pixels @ self.turning.between(*angles) @ np.linalg.inv(to_pixels)

    def watch(self, grey: np.ndarray, row: np.ndarray, steady: bool) -> bool:
        """`steady` says that the picture is known not to have moved. Returns whether new gaze joints were found."""
        if self._latest is not None and distances(self._latest[1], row) < STEP:
            return False
        latest, self._latest = self._latest, (grey, row)
        if latest is None or (steady and not self.turning.names):
            return False
        self._count += 1
        if self._count > self._next_fit - PAIRS:
            self._pairs.append((_edge_flow(latest[0], grey), latest[1], row))
        if self._count < self._next_fit:
            return False
        self._next_fit += min(self._next_fit, LONGEST_PAUSE)
        known, found = self.turning.names, self._fit()
        # A joint that rested meanwhile turns the camera none the less.
        if found is not None and set(found.names) >= set(known):
            self.turning = found
        return len(self.turning.names) > len(known)

    def _fit(self) -> Turning | None:
        edges, before, after = zip(*self._pairs, strict=True)
        names, table = self._space.moving, np.vstack(edges)
        if len(table) < 10 * len(edges) or not names:
            return None
        flow = Flow(
            np.repeat(np.arange(len(edges)), [len(pair) for pair in edges]),
            np.column_stack([table[:, :2], np.ones(len(table))]),
            table[:, 2:4],
            table[:, 4],
            *(self._space.select(np.array(rows), names) for rows in (before, after)),
        )
        return find_turning(flow, names)

    def to_arrays(self) -> Arrays:
        return {**vars(self.turning), "names": np.array(self.turning.names, str)}

    def restore(self, arrays: Arrays) -> None:
        self.turning = Turning(tuple(arrays["names"].tolist()), arrays["origin"], arrays["generators"])


def _edge_flow(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Rows of (point, normal, shift along the normal), for the strongest edge in each cell."""
    height, width = before.shape
    slopes = np.dstack(cv2.spatialGradient(cv2.blur(before, (3, 3)))) / np.float32(8)
    strength = np.hypot(slopes[..., 0], slopes[..., 1])
    rows, columns = height // CELL, width // CELL
    cells = strength[: rows * CELL, : columns * CELL].reshape(rows, CELL, columns, CELL).swapaxes(1, 2)
    down, right = np.divmod(cells.reshape(rows, columns, -1).argmax(axis=2), CELL)
    y, x = (down + CELL * np.arange(rows)[:, None]).ravel(), (right + CELL * np.arange(columns)).ravel()
    strong = strength[y, x] > FAINTEST
    if not strong.any():
        return np.empty((0, 5))
    y, x = y[strong], x[strong]
    points, normals = np.column_stack([x, y]).astype(np.float32), slopes[y, x] / strength[y, x, None]
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        before, after, points, None, winSize=(WINDOW, WINDOW), maxLevel=3, minEigThreshold=1e-7
    )
    centred = (points - ((width - 1) / 2, (height - 1) / 2)) / width
    return np.column_stack([centred, normals, ((moved - points) * normals).sum(axis=1) / width])[found.ravel() > 0]
