"""The published model's 10x10 attention grid."""

import cv2
import numpy as np

GRID = 10
CELL_CENTRES = np.indices((GRID, GRID)).reshape(2, -1).T[:, ::-1] + 0.5
"""(column, row) of each unit, in cells."""


def attend(salience: np.ndarray, rng: np.random.Generator) -> int:
    """Pick a unit at random among those whose salience passes a threshold drawn uniformly from [0, 1)."""
    units = cv2.resize(salience, (GRID, GRID), interpolation=cv2.INTER_AREA).ravel()
    passing = np.flatnonzero(units >= rng.random() * units.max())
    return int(passing[rng.integers(len(passing))])
