"""Itti's saliency model with five channels. docs/models.md gives the equations."""

from collections.abc import Sequence

import cv2
import numpy as np

from bodyrep.errors import SettingError
from bodyrep.settings import CHANNELS, VisionSettings
from bodyrep.threads import on_one_thread
from bodyrep.vision import features
from bodyrep.vision.frames import check_frame
from bodyrep.vision.pyramid import CENTRES, TOP_LEVEL, Pyramid, uniqueness


class Saliency:
    """How much each place in a frame stands out. Remembers the previous frame, for the motion channels."""

    def __init__(self, channels: Sequence[str] = CHANNELS) -> None:
        chosen = VisionSettings.declarations()["channels"].check("channels", channels)
        if not chosen:
            raise SettingError(f"Setting 'channels' needs at least one of {', '.join(CHANNELS)}.")
        self.channels = tuple(name for name in CHANNELS if name in chosen)
        ends = np.cumsum([features.PLANES[name] for name in self.channels])
        self._planes = {
            name: slice(end - features.PLANES[name], end) for name, end in zip(self.channels, ends, strict=True)
        }
        self._pyramid: Pyramid | None = None
        self._previous: np.ndarray | None = None
        self.conspicuity: dict[str, np.ndarray] = {}
        """Each channel's share of the latest salience map."""

    @on_one_thread
    def compute(self, rgb: np.ndarray) -> np.ndarray:
        """Take uint8 (height, width, 3) RGB; return a float32 map in [0, 1] whose equal cells cover the frame."""
        pyramid = self._pyramid_for(rgb)
        self._fill(pyramid, rgb)
        contrast = pyramid.contrast()
        if "orientation" in self._planes:
            oriented = contrast[self._planes["orientation"]]
            oriented *= uniqueness(oriented)
        maps = np.add.reduceat(contrast, [planes.start for planes in self._planes.values()])
        maps *= uniqueness(maps)
        salience = maps.sum(axis=0)
        highest = salience.max() or 1
        self.conspicuity = dict(zip(self.channels, maps / highest, strict=True))
        return salience / highest

    def remember(self, rgb: np.ndarray) -> None:
        """Take a frame only as the one before the next, which is far quicker than `compute`."""
        *_, self._previous = _colours(self._pyramid_for(rgb), rgb)

    def _pyramid_for(self, rgb: np.ndarray) -> Pyramid:
        check_frame(rgb)
        if self._pyramid is None or self._pyramid.frame_shape != rgb.shape:
            self._pyramid = Pyramid(rgb.shape, self._planes[self.channels[-1]].stop)
            self._previous = None
        return self._pyramid

    def _fill(self, pyramid: Pyramid, rgb: np.ndarray) -> None:
        red, green, blue, intensity = _colours(pyramid, rgb)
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


def _colours(pyramid: Pyramid, rgb: np.ndarray) -> tuple[np.ndarray, ...]:
    red, green, blue = np.multiply(pyramid.finest_colours(rgb), np.float32(1 / 255))
    return red, green, blue, (red + green + blue) * np.float32(1 / 3)
