"""How the body lay in the image at many postures, touched or not. It tells where the middle of a limb is."""

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from bodyrep.posture.joints import MAX_JOINTS, distances
from bodyrep.schema.extremity.seeing.gaze import Gaze
from bodyrep.schema.extremity.seeing.silhouette import Look, closed, standing_out, without_speckle
from bodyrep.schema.learner import Arrays

POSTURES, FEWEST_POSTURES = 160, 5
ELSEWHERE = 0.25  # [rad]
LATELY = 21  # postures, from which the bare scene is worked out
MEDIAN_OF = 21
STALE = 6  # postures

# In pixels of the reduced frame.
GAPS = 5
THINNEST = 2  # Half a limb's width. What is thinner is the fringe of a shadow.
AT_THE_BODY = 8
LIMB = 14  # A point is moved at most so far towards a limb's middle,
RELUCTANCE = 0.5  # and only while that leads so steeply inwards.

_STEPS = np.argwhere(np.ones((LIMB + 1,) * 2)) * 2 - LIMB
_LENGTHS = np.hypot(*_STEPS.T)


class Limbs:
    """Keeps frames, and works on them only when asked: most robots have no skin."""

    def __init__(self, gaze: Gaze) -> None:
        self._gaze = gaze
        self._seen: deque[tuple[np.ndarray, Look | np.ndarray]] = deque(maxlen=POSTURES)
        self._lately: list[tuple[np.ndarray, Look]] = []
        self._scene: tuple[np.ndarray, Look] | None = None
        self._since = 0

    def watch(self, look: Look, row: np.ndarray) -> None:
        if not self._lately or distances(self._lately[-1][0], row) > ELSEWHERE:
            self._lately.append((row, look))
            self._seen.append((row, look))
            self._since += 1
            if len(self._lately) > LATELY:  # Where the arm mostly is, it would pass for the scene.
                rows = np.nan_to_num([row for row, _ in self._lately])[:, np.isfinite(row)]
                first, second = np.triu_indices(len(rows), 1)
                del self._lately[first[np.square(rows[first] - rows[second]).sum(axis=1).argmin()]]

    def depth(self, look: Look, row: np.ndarray) -> np.ndarray | None:
        """How far inside the body each pixel is. None until the arm has been in enough places."""
        if len(self._lately) < FEWEST_POSTURES:
            return None
        if self._scene is None or self._since >= min(STALE, len(self._lately) // 4):
            latest = self._lately[-1]
            self._scene, self._since = (latest[0], median([self._as_seen(each, *latest) for each in self._lately])), 0
        body = closed(without_speckle(standing_out(look, self._as_seen(self._scene, row, look))), GAPS)
        return cv2.distanceTransform(body, cv2.DIST_L2, 3).clip(0, 255).astype(np.uint8)

    def all_depths(self) -> tuple[np.ndarray, np.ndarray]:
        """The postures, and the depth at each."""
        for index, (row, seen) in enumerate(list(self._seen)):
            if isinstance(seen, Look) and (depth := self.depth(seen, row)) is not None:
                self._seen[index] = row, depth
        arrays = self.to_arrays()
        return arrays["rows"], arrays["depths"]

    def to_arrays(self) -> Arrays:
        """Only what has been worked out: frames are never stored."""
        known = [(row, depth) for row, depth in self._seen if not isinstance(depth, Look)]
        rows = np.reshape([row for row, _ in known], (-1, MAX_JOINTS))
        return {"rows": rows, "depths": np.array([depth for _, depth in known], np.uint8)}

    def restore(self, arrays: Arrays) -> None:
        self._seen.extend(zip(arrays["rows"], arrays["depths"], strict=True))

    def _as_seen(self, other: tuple[np.ndarray, Look], row: np.ndarray, look: Look) -> Look:
        warp = self._gaze.warp(other[0], row, look.grey.shape)
        return other[1] if warp is None else other[1].warped(warp, onto=look)


def median(looks: Sequence[Look]) -> Look:
    chosen = np.unique(np.linspace(0, len(looks) - 1, MEDIAN_OF).round().astype(int))
    return Look(np.sort([looks[index].planes for index in chosen], axis=0)[len(chosen) // 2])


def middles(depths: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each point, in image widths, the middle of the limb that it is at in its map, and whether it is at one."""
    height, width = depths.shape[1:]
    tried = np.floor(points[:, None] * width).astype(int) + _STEPS
    within = ((tried >= 0) & (tried < (width, height))).all(axis=2)
    across, down = np.clip(tried, 0, (width - 1, height - 1)).transpose(2, 0, 1)
    each = np.arange(len(points))
    found = depths[each[:, None], down, across] * within
    best = np.where(found > 0, found - RELUCTANCE * _LENGTHS, -np.inf).argmax(axis=1)
    at_body = (found[:, _LENGTHS < AT_THE_BODY] >= THINNEST).any(axis=1)
    return np.where(at_body[:, None], (tried[each, best] + 0.5) / width, points), at_body
