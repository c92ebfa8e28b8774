"""A visual receptive field: where a part of the body is expected in the image."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from bodyrep.vision.resampling import cell_positions

AT_GRIP = 0.4  # of the density at a tool's tip
VANISHING = 9  # standard deviations. Farther out, the density counts as 0.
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
    grip: tuple[float, float] | None = None
    """While a tool is in use, where the bare fingertips are. The field then runs from there to the peak."""

    @classmethod
    def of_cells(cls, cells: np.ndarray, size: tuple[int, int]) -> "Field":
        share = cells.ravel() / cells.sum()
        centres = cell_centres(cells.shape, size)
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
            return _as_shares(cv2.resize(self.cells.astype(np.float32), self.size, interpolation=cv2.INTER_LINEAR))
        ends, reach = np.array([self.peak, self.grip or self.peak]), VANISHING * self.sigma + 1
        corners = np.array([ends.min(axis=0) - reach, ends.max(axis=0) + reach])
        (left, top), (right, bottom) = corners.clip(0, self.size).astype(int).tolist()
        across, down = np.arange(left, right, dtype=np.float32), np.arange(top, bottom, dtype=np.float32)
        away, along = self.from_body(across, down[:, None])
        density = np.zeros(self.size[::-1], np.float32)
        bell = np.exp(-0.5 * np.square(away / self.sigma))
        density[top:bottom, left:right] = _as_shares(bell * (1 - (1 - AT_GRIP) * along))
        return density

    @property
    def sigma(self) -> float:
        return self.radius / RADIUS_IN_SIGMAS

    def from_body(self, u: np.ndarray, v: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How far pixels are from the hand or the tool, and how far along the tool from its tip, from 0 to 1."""
        right, down = u - self.peak[0], v - self.peak[1]
        x, y = np.subtract(self.grip or self.peak, self.peak).tolist()
        along = np.clip((right * x + down * y) / (x * x + y * y + 1e-9), 0, 1)
        return np.hypot(right - along * x, down - along * y), along

    @property
    def spread(self) -> float:
        """The root-mean-square distance of the field from its mean, in pixels. A tool's shaft is left out."""
        if self.cells is None:
            return math.sqrt(2) * self.sigma
        share, centres = self.cells.ravel(), cell_centres(self.cells.shape, self.size)
        return math.sqrt(share @ np.square(centres - share @ centres).sum(axis=1))


def _as_shares(values: np.ndarray) -> np.ndarray:
    return values / values.sum()


def cell_centres(shape: tuple[int, ...], size: tuple[int, int]) -> np.ndarray:
    """The pixel in the middle of each cell of a grid over the frame, row by row."""
    across, down = np.meshgrid(cell_positions(shape[1], size[0]), cell_positions(shape[0], size[1]))
    return np.column_stack([across.ravel(), down.ravel()])
