"""Resampling along one axis as a matrix, so that a whole stack of planes takes one product."""

import cv2
import numpy as np


def halving(length: int) -> np.ndarray:
    """`cv2.pyrDown`, shape (ceil(length / 2), length)."""
    impulses = np.eye(length, dtype=np.float32)
    return np.hstack([cv2.pyrDown(impulse[:, None]) for impulse in impulses])


def level_positions(length: int, level: int) -> np.ndarray:
    """Where the samples of a pyramid level sit, in pixels of level 0.

    `pyrDown` keeps sample i on pixel i * 2**level. `cv2.resize` takes it for the middle of a block instead,
    and mixing the two shifts every peak.
    """
    return np.arange(length) * 2.0**level


def cell_positions(cells: int, pixels: int) -> np.ndarray:
    """The middles of equal cells that cover `pixels`."""
    return (np.arange(cells) + 0.5) * pixels / cells - 0.5


def tent(source: np.ndarray, target: np.ndarray, reach: float) -> np.ndarray:
    """Triangular weights that take samples at `source` to `target`, shape (len(target), len(source))."""
    inside = np.clip(target, source[0], source[-1])
    weights = np.maximum(reach - np.abs(inside[:, None] - source), 0)
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
