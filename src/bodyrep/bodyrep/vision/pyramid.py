"""The multi-scale half of Itti's model: the pyramid, centre-surround differences and normalisation."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from bodyrep.vision import resampling

CENTRES = (2, 3, 4)
SURROUND_STEPS = (3, 4)
TOP_LEVEL = 8
MAP_LEVEL = 4
MAX_BASE_WIDTH = 960  # Wider frames are halved first, so that a level sees the same share of the scene.
PEAK_BLOCKS = 5
EMPTY = 1e-3  # A map that stays below this is rounding noise, and must not be scaled up.


class _Resampler(NamedTuple):
    rows: np.ndarray
    columns: np.ndarray

    def __call__(self, planes: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        if self.rows.shape[0] < self.rows.shape[1]:  # Shrink first, enlarge last.
            return np.matmul(self.rows @ planes, self.columns, out=out)
        return np.matmul(self.rows, planes @ self.columns, out=out)


class Pyramid:
    """The buffers and resampling matrices for one frame size. Each level is one (planes, rows, columns) array."""

    def __init__(self, frame_shape: tuple[int, ...], planes: int) -> None:
        self.frame_shape = frame_shape
        self.base_level = max(0, int(np.ceil(np.log2(frame_shape[1] / MAX_BASE_WIDTH))))

        def length(pixels: int, level: int) -> int:
            return -(-pixels // 2 ** (self.base_level + level))

        def positions(pixels: int, level: int) -> np.ndarray:
            return resampling.level_positions(length(pixels, level), self.base_level + level)

        def both_axes(matrix: Callable[..., np.ndarray], *levels: int) -> _Resampler:
            return _Resampler(matrix(frame_shape[0], *levels), matrix(frame_shape[1], *levels).T.copy())

        def down(pixels: int, level: int) -> np.ndarray:
            return resampling.halving(length(pixels, level - 1))

        def up(pixels: int, centre: int, surround: int) -> np.ndarray:
            spacing = 2.0 ** (self.base_level + surround)
            return resampling.tent(positions(pixels, surround), positions(pixels, centre), spacing)

        def to_map(pixels: int, centre: int) -> np.ndarray:
            cells = resampling.cell_positions(length(pixels, MAP_LEVEL), pixels)
            return resampling.tent(positions(pixels, centre), cells, 2.0 ** (self.base_level + MAP_LEVEL))

        self.levels = {
            level: np.zeros((planes, *(length(pixels, level) for pixels in frame_shape[:2])), np.float32)
            for level in range(CENTRES[0], TOP_LEVEL + 1)
        }
        # Fresh buffers of this size cost more in page faults than the work that is done in them.
        self._colours = [
            np.zeros((3, *(length(pixels, level) for pixels in frame_shape[:2])), np.uint8)
            for level in range(-self.base_level, CENTRES[0] + 1)
        ]
        self._down = {level: both_axes(down, level) for level in range(CENTRES[1] + 1, TOP_LEVEL + 1)}
        self._up = {(c, c + step): both_axes(up, c, c + step) for c in CENTRES for step in SURROUND_STEPS}
        self._to_map = {centre: both_axes(to_map, centre) for centre in CENTRES[1:]}
        self._differences = {c: np.stack([self.levels[c]] * len(SURROUND_STEPS)) for c in CENTRES}

    def finest_colours(self, rgb: np.ndarray) -> np.ndarray:
        """Red, green and blue at the finest centre level. OpenCV 5 halves planes twice as fast as pixels."""
        cv2.split(rgb, list(self._colours[0]))
        for larger, smaller in itertools.pairwise(self._colours):
            _halve(larger, smaller)
        return self._colours[-1]

    def reduce_to(self, level: int) -> None:
        if level in self._down:
            self._down[level](self.levels[level - 1], out=self.levels[level])
        else:  # On the largest planes OpenCV beats the matrix product.
            _halve(self.levels[level - 1], self.levels[level])

    def contrast(self) -> np.ndarray:
        """Each plane's normalised centre-surround differences, summed over scales at the map's size."""
        finest, middle, coarsest = (self._contrast_at(centre) for centre in CENTRES)
        for source, target in zip(finest, middle, strict=True):
            target += cv2.pyrDown(source)
        return self._to_map[CENTRES[1]](middle) + self._to_map[CENTRES[2]](coarsest)

    def _contrast_at(self, centre: int) -> np.ndarray:
        planes, differences = self.levels[centre], self._differences[centre]
        for step, difference in zip(SURROUND_STEPS, differences, strict=True):
            self._up[centre, centre + step](self.levels[centre + step], out=difference)
            flat = difference.reshape(len(planes), -1)
            cv2.absdiff(flat, planes.reshape(flat.shape), flat)
        factors = uniqueness(differences.reshape(-1, *planes.shape[1:])).reshape(len(differences), -1)
        for near, far, (near_factor, far_factor) in zip(*differences, factors.T.tolist(), strict=True):
            cv2.addWeighted(near, near_factor, far, far_factor, 0, near)
        return differences[0]


def _halve(planes: np.ndarray, out: np.ndarray) -> None:
    for source, target in zip(planes, out, strict=True):
        cv2.pyrDown(source, target)


def uniqueness(maps: np.ndarray) -> np.ndarray:
    """Itti's N(.) as one factor for each of (count, rows, columns) maps: high for a lone peak, low for many."""
    count, rows, columns = maps.shape
    height, width = -(-rows // PEAK_BLOCKS), -(-columns // PEAK_BLOCKS)
    whole = rows // height * height
    bands = maps[:, :whole].reshape(count, -1, height, columns).max(axis=2)
    if whole < rows:
        bands = np.concatenate([bands, maps[:, whole:].max(axis=1, keepdims=True)], axis=1)
    peaks = np.maximum.reduceat(bands, np.arange(0, columns, width), axis=2).reshape(count, -1)
    highest = peaks.max(axis=1)
    others = (peaks.sum(axis=1) - highest) / max(peaks.shape[1] - 1, 1)
    factor = (highest > EMPTY) * (highest - others) ** 2 / np.maximum(highest, EMPTY) ** 3
    return factor[:, None, None]
