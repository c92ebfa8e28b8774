"""How the joints that turn the camera move the whole picture, fitted to the flow of its edges.

Each such joint has a generator G, and the picture at a posture is warped by the product of exp(angle * G). That holds
exactly for a camera that turns about its centre, and nearly so for one on a neck above a table.
"""

import functools
import math
from dataclasses import dataclass, replace

import numpy as np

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
class Flow:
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

    def of_joints(self, columns: np.ndarray) -> "Flow":
        return replace(self, before=self.before[:, columns], after=self.after[:, columns])


def find_turning(flow: Flow, names: tuple[str, ...]) -> Turning | None:
    """None if no joint turns the camera. `names` are the joints of the flow's postures."""
    design, weights = flow.design(_RIGID), np.zeros(len(names) * len(_RIGID))
    for scale in ROUGH_SCALES:
        weights += _robust_step(design, flow.shifts - design @ weights, weights, scale)
    generators = np.tensordot(weights.reshape(len(names), -1), _RIGID, 1)
    turning = Turning(names, flow.after.mean(axis=0), generators)
    for least in (LEAST_TURN / 2, LEAST_TURN):
        chosen = np.flatnonzero(np.linalg.norm(turning.generators[:, :2, 2], axis=1) > least)
        if not len(chosen):
            return None
        # Which joint carries which is not known either.
        tries = [_refined(turning, flow, order) for order in (chosen, chosen[::-1])]
        turning, flow, misses = min(tries, key=lambda tried: np.minimum(np.abs(tried[2]), EXPLAINED).sum())
    return turning if all(map(_is_a_turn, turning.generators)) and _fills_the_picture(flow, misses) else None


def _robust_step(design: np.ndarray, misses: np.ndarray, weights: np.ndarray, scale: float) -> np.ndarray:
    """The arm's own edges follow no warp of the whole picture, so they fall away as the scale shrinks."""
    weighted = design.T / (scale**2 * np.square(1 + np.square(misses / scale)))
    return np.linalg.solve(weighted @ design + PRIOR * np.eye(len(weights)), weighted @ misses - PRIOR * weights)


def _refined(turning: Turning, flow: Flow, order: np.ndarray) -> tuple[Turning, Flow, np.ndarray]:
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


def _fills_the_picture(flow: Flow, misses: np.ndarray) -> bool:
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
