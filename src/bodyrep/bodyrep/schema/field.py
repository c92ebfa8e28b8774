"""A visual receptive field: where a part of the body is expected in the image."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from bodyrep.vision.resampling import cell_positions

COVERAGE = 0.9
RADIUS_IN_SIGMAS = math.sqrt(-2 * math.log(1 - COVERAGE))


@dataclass(frozen=True, eq=False)
class Field:
    peak: tuple[float, float]
    """(u, v) in pixels of the frames observed; (0, 0) is the middle of the top left pixel."""
    radius: float
    """In pixels around the peak; holds the true point 9 times in 10."""
    size: tuple[int, int]
    """The frames' (width, height)."""
    cells: np.ndarray | None = None
    """The field over a coarse grid, summing to 1. Without it the field is a round Gaussian."""

    @classmethod
    def of_cells(cls, cells: np.ndarray, size: tuple[int, int]) -> "Field":
        share = cells.ravel() / cells.sum()
        centres = _centres(cells, size)
        peak = centres[share.argmax()]
        away = np.linalg.norm(centres - peak, axis=1)
        order = away.argsort()
        reach = away[order[np.searchsorted(share[order].cumsum(), COVERAGE)]]
        half_cell = math.hypot(size[0] / cells.shape[1], size[1] / cells.shape[0]) / 2
        return cls((float(peak[0]), float(peak[1])), float(reach + half_cell), size, share.reshape(cells.shape))

    @cached_property
    def density(self) -> np.ndarray:
        """float32 (height, width), summing to 1."""
        if self.cells is not None:
            density = cv2.resize(self.cells.astype(np.float32), self.size, interpolation=cv2.INTER_LINEAR)
        else:
            sigma = self.radius / RADIUS_IN_SIGMAS
            across, down = (
                np.exp(-0.5 * ((np.arange(length) - centre) / sigma) ** 2).astype(np.float32)
                for length, centre in zip(self.size, self.peak, strict=True)
            )
            density = np.outer(down, across)
        return density / density.sum()

    @property
    def spread(self) -> float:
        """The root-mean-square distance of the field from its mean, in pixels."""
        if self.cells is None:
            return math.sqrt(2) * self.radius / RADIUS_IN_SIGMAS
        share, centres = self.cells.ravel(), _centres(self.cells, self.size)
        return math.sqrt(share @ np.square(centres - share @ centres).sum(axis=1))


def _centres(cells: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    across, down = np.meshgrid(cell_positions(cells.shape[1], size[0]), cell_positions(cells.shape[0], size[1]))
    return np.column_stack([across.ravel(), down.ravel()])
