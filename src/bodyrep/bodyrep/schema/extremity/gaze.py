"""Which joints turn the camera, and how they move the whole picture. Nobody says which: it is read from the frames.

Each such joint has a generator G, and the picture at a posture is warped by the product of exp(angle * G). That holds
exactly for a camera that turns about its centre, and nearly so for one on a neck above a table.
"""

import functools
import math
from collections import deque
from dataclasses import dataclass, replace

import cv2
import numpy as np

from bodyrep.posture.joints import JointSpace, distances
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

# In image widths.
ROUGH_SCALES = np.geomspace(0.04, 0.005, 8)
FINE_SCALES = np.geomspace(0.01, 0.0015, 8)
EXPLAINED = 0.003
SPREAD = 0.07
LEAST_TURN = 0.25  # for each radian of a gaze joint

LEAST_GAIN = 0.2  # The share of the edges that a moving camera must explain, beyond those that a fixed one does.
MOST_STRETCH, MOST_ROLL = 0.35, 0.93  # for each radian
PRIOR = 1.0
SERIES = 10

_ELEMENTS = np.eye(9)[[2, 5, 1, 3, 0, 4, 6, 7]].reshape(8, 3, 3)
_RIGID = np.array([_ELEMENTS[0], _ELEMENTS[1], _ELEMENTS[3] - _ELEMENTS[2]])


@dataclass(frozen=True)
class Turning:
    names: tuple[str, ...]
    origin: np.ndarray
    generators: np.ndarray
    """They act on points in image widths from the picture's middle."""

    def between(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        """The homographies (..., 3, 3) from one gaze to another."""
        return self._from_origin(after) @ np.linalg.inv(self._from_origin(before))

    def _from_origin(self, angles: np.ndarray) -> np.ndarray:
        steps, turns = (angles - self.origin)[..., None, None] * self.generators, np.eye(3)
        for term in range(SERIES, 0, -1):  # SciPy's expm takes the matrices one at a time.
            turns = np.eye(3) + steps @ turns / term
        return functools.reduce(np.matmul, np.moveaxis(turns, -3, 0))


@dataclass(frozen=True)
class _Flow:
    """Edge points of many pairs of frames, and how far each moved across its edge."""

    pairs: np.ndarray
    points: np.ndarray
    normals: np.ndarray
    shifts: np.ndarray
    before: np.ndarray
    after: np.ndarray

    def design(self, elements: np.ndarray) -> np.ndarray:
        moved = np.einsum("eab,pb->pea", elements, self.points)
        across = np.einsum("pea,pa->pe", moved[..., :2] - moved[..., 2:] * self.points[:, None, :2], self.normals)
        return ((self.after - self.before)[self.pairs, :, None] * across[:, None]).reshape(len(across), -1)

    def misses(self, turning: Turning) -> np.ndarray:
        moved = np.einsum("pab,pb->pa", turning.between(self.before, self.after)[self.pairs], self.points)
        return self.shifts - ((moved[:, :2] / moved[:, 2:] - self.points[:, :2]) * self.normals).sum(axis=1)

    def of_joints(self, columns: np.ndarray) -> "_Flow":
        return replace(self, before=self.before[:, columns], after=self.after[:, columns])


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
        names, table = np.array(self._space.moving, str), np.vstack(edges)
        if len(table) < 10 * len(edges) or not len(names):
            return None
        flow = _Flow(
            np.repeat(np.arange(len(edges)), [len(pair) for pair in edges]),
            np.column_stack([table[:, :2], np.ones(len(table))]),
            table[:, 2:4],
            table[:, 4],
            *(self._space.select(np.array(rows), names.tolist()) for rows in (before, after)),
        )
        design, weights = flow.design(_RIGID), np.zeros(len(names) * len(_RIGID))
        for scale in ROUGH_SCALES:
            weights += _robust_step(design, flow.shifts - design @ weights, weights, scale)
        generators = np.tensordot(weights.reshape(len(names), -1), _RIGID, 1)
        turning = Turning(tuple(names.tolist()), flow.after.mean(axis=0), generators)
        for least in (LEAST_TURN / 2, LEAST_TURN):
            chosen = np.flatnonzero(np.linalg.norm(turning.generators[:, :2, 2], axis=1) > least)
            if not len(chosen):
                return None
            # Which joint carries which is not known either.
            tries = [_refined(turning, flow, order) for order in (chosen, chosen[::-1])]
            turning, flow, misses = min(tries, key=lambda tried: np.minimum(np.abs(tried[2]), EXPLAINED).sum())
        return turning if all(map(_is_a_turn, turning.generators)) and _fills_the_picture(flow, misses) else None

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


def _robust_step(design: np.ndarray, misses: np.ndarray, weights: np.ndarray, scale: float) -> np.ndarray:
    """The arm's own edges follow no warp of the whole picture, so they fall away as the scale shrinks."""
    weighted = design.T / (scale**2 * np.square(1 + np.square(misses / scale)))
    return np.linalg.solve(weighted @ design + PRIOR * np.eye(len(weights)), weighted @ misses - PRIOR * weights)


def _refined(turning: Turning, flow: _Flow, order: np.ndarray) -> tuple[Turning, _Flow, np.ndarray]:
    flow = flow.of_joints(order)
    turning = Turning(tuple(turning.names[index] for index in order), turning.origin[order], turning.generators[order])
    design = flow.design(_ELEMENTS)
    for scale in FINE_SCALES:
        weights = np.tensordot(turning.generators, _ELEMENTS, ([1, 2], [1, 2]))
        step = _robust_step(design, flow.misses(turning), weights.ravel(), scale).reshape(weights.shape)
        turning = replace(turning, generators=np.tensordot(weights + step, _ELEMENTS, 1))
    return turning, flow, flow.misses(turning)


def _is_a_turn(generator: np.ndarray) -> bool:
    """A turning camera hardly stretches the picture. A limb that swings across it rolls it by the whole angle."""
    block = generator[:2, :2]
    stretch, roll = np.abs(block + block.T).max() / 2, abs(block[1, 0] - block[0, 1]) / 2
    return bool(stretch < MOST_STRETCH and roll < MOST_ROLL)


def _fills_the_picture(flow: _Flow, misses: np.ndarray) -> bool:
    """One link of the arm also follows a warp."""
    turned = np.abs(flow.shifts - misses) > 2 * EXPLAINED
    explained = turned & (np.abs(misses) < EXPLAINED)
    gain = explained.sum() - (turned & (np.abs(flow.shifts) < EXPLAINED)).sum()
    pairs = np.unique(flow.pairs[explained])
    wide = sum(_is_spread(flow.points[explained & (flow.pairs == pair), :2]) for pair in pairs)
    return bool(gain > LEAST_GAIN * turned.sum()) and wide >= max(math.ceil(len(pairs) / 2), 4)


def _is_spread(points: np.ndarray) -> bool:
    """Over an area, and not along a line."""
    return len(points) > 3 and bool(np.linalg.eigvalsh(np.cov(points.T))[0] > SPREAD**2)
