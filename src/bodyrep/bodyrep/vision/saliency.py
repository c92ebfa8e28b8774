"""Itti's saliency model with five channels. docs/models.md gives the equations."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from bodyrep.errors import SettingError
from bodyrep.settings import CHANNELS, VisionSettings
from bodyrep.threads import on_one_thread
from bodyrep.vision import features, resampling
from bodyrep.vision.frames import check_frame

CENTRES = (2, 3, 4)
SURROUND_STEPS = (3, 4)
TOP_LEVEL = 8
MAP_LEVEL = 4
MAX_BASE_WIDTH = 960  # Wider frames are halved first, so that a level sees the same share of the scene.
PEAK_BLOCKS = 5
EMPTY = 1e-3  # A map that stays below this is rounding noise, and must not be scaled up.


class Saliency:
    """How much each place in a frame stands out. Remembers the previous frame, for the motion channels."""

    def __init__(self, channels: Sequence[str] = CHANNELS) -> None:
        chosen = VisionSettings.declarations()["channels"].check("channels", channels)
        if not chosen:
            raise SettingError(f"Setting 'channels' needs at least one of {', '.join(CHANNELS)}.")
        self.channels = tuple(name for name in CHANNELS if name in chosen)
        ends = np.cumsum([features.PLANES[name] for name in self.channels])
        self._planes = {
            name: slice(end - features.PLANES[name], end)
            for name, end in zip(self.channels, ends, strict=True)
        }
        self._pyramid: _Pyramid | None = None
        self._previous: np.ndarray | None = None
        self.conspicuity: dict[str, np.ndarray] = {}
        """Each channel's share of the latest salience map."""

    @on_one_thread
    def compute(self, rgb: np.ndarray) -> np.ndarray:
        """Take uint8 (height, width, 3) RGB; return a float32 map in [0, 1] whose equal cells cover the frame."""
        check_frame(rgb)
        if self._pyramid is None or self._pyramid.frame_shape != rgb.shape:
            self._pyramid = _Pyramid(rgb.shape, self._planes[self.channels[-1]].stop)
            self._previous = None
        self._fill(self._pyramid, rgb)
        contrast = self._pyramid.contrast()
        if "orientation" in self._planes:
            oriented = contrast[self._planes["orientation"]]
            oriented *= _uniqueness(oriented)
        maps = np.add.reduceat(contrast, [planes.start for planes in self._planes.values()])
        maps *= _uniqueness(maps)
        salience = maps.sum(axis=0)
        highest = salience.max() or 1
        self.conspicuity = dict(zip(self.channels, maps / highest, strict=True))
        return salience / highest

    def _fill(self, pyramid: "_Pyramid", rgb: np.ndarray) -> None:
        for _ in range(pyramid.base_level + CENTRES[0]):
            rgb = cv2.pyrDown(rgb)
        red, green, blue = (np.multiply(plane, np.float32(1 / 255)) for plane in cv2.split(rgb))
        intensity = (red + green + blue) * np.float32(1 / 3)
        change = intensity - (intensity if self._previous is None else self._previous)
        self._previous = intensity

        out = {name: pyramid.levels[CENTRES[0]][planes] for name, planes in self._planes.items()}
        if "intensity" in out:
            out["intensity"][0] = intensity
        if "colour" in out:
            features.colour_opponency(red, green, blue, out["colour"])
        if "flicker" in out:
            np.abs(change, out=out["flicker"][0])
        if "flow" in out:
            features.normal_flow(intensity, change, out["flow"])
        for level in range(CENTRES[0], TOP_LEVEL + 1):
            if level > CENTRES[0]:
                pyramid.reduce_to(level)
            if "orientation" in out and level in CENTRES:  # The surround levels blur the coarsest energy.
                features.gabor_energy(intensity, pyramid.levels[level][self._planes["orientation"]])
                intensity = cv2.pyrDown(intensity)


class _Resampler(NamedTuple):
    rows: np.ndarray
    columns: np.ndarray

    def __call__(self, planes: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        if self.rows.shape[0] < self.rows.shape[1]:  # Shrink first, enlarge last.
            return np.matmul(self.rows @ planes, self.columns, out=out)
        return np.matmul(self.rows, planes @ self.columns, out=out)


class _Pyramid:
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
        self._down = {level: both_axes(down, level) for level in range(CENTRES[1] + 1, TOP_LEVEL + 1)}
        self._up = {(c, c + step): both_axes(up, c, c + step) for c in CENTRES for step in SURROUND_STEPS}
        self._to_map = {centre: both_axes(to_map, centre) for centre in CENTRES}
        self._differences = {c: np.stack([self.levels[c]] * len(SURROUND_STEPS)) for c in CENTRES}

    def reduce_to(self, level: int) -> None:
        if level in self._down:
            self._down[level](self.levels[level - 1], out=self.levels[level])
        else:  # On the largest planes OpenCV beats the matrix product.
            for source, target in zip(self.levels[level - 1], self.levels[level], strict=True):
                cv2.pyrDown(source, target)

    def contrast(self) -> np.ndarray:
        """Each plane's normalised centre-surround differences, summed over scales at the map's size."""
        maps = []
        for centre, differences in self._differences.items():
            planes = self.levels[centre]
            for step, difference in zip(SURROUND_STEPS, differences, strict=True):
                self._up[centre, centre + step](self.levels[centre + step], out=difference)
                flat = difference.reshape(len(planes), -1)
                cv2.absdiff(flat, planes.reshape(flat.shape), flat)
            factors = _uniqueness(differences.reshape(-1, *planes.shape[1:])).reshape(len(differences), -1)
            for near, far, (near_factor, far_factor) in zip(*differences, factors.T.tolist(), strict=True):
                cv2.addWeighted(near, near_factor, far, far_factor, 0, near)
            maps.append(self._to_map[centre](differences[0]))
        return np.sum(maps, axis=0)


def _uniqueness(maps: np.ndarray) -> np.ndarray:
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
