"""The vision stage: all that later stages need of a frame."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from bodyrep.errors import ImageError
from bodyrep.settings import VisionSettings
from bodyrep.vision.attention import GRID, attend
from bodyrep.vision.encodings import decode_coarsely
from bodyrep.vision.frames import check_frame, check_size, halvings
from bodyrep.vision.saliency import Saliency

REDUCED_SIDE = 160


def reduced_size(size: tuple[int, int]) -> tuple[int, int]:
    scale = REDUCED_SIDE / max(size)
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


@dataclass(frozen=True)
class Percept:
    stamp: float
    size: tuple[int, int]
    """The frame's (width, height)."""
    salience: np.ndarray
    attended_cell: int
    reduced: np.ndarray
    """The frame as RGB, `REDUCED_SIDE` pixels along its longer side."""

    def __post_init__(self) -> None:
        check_size(*self.size)
        if self.reduced.shape != (*reduced_size(self.size)[::-1], 3):
            raise ImageError(f"A {self.size} frame does not reduce to the shape {self.reduced.shape}.")
        if not (self.salience.size and np.isfinite(self.salience).all() and 0 <= self.attended_cell < GRID**2):
            raise ImageError(f"A percept needs a finite salience map, and an attended cell below {GRID**2}.")


class Perceiver:
    def __init__(self, settings: VisionSettings) -> None:
        self.saliency = Saliency(settings.channels)
        self._rng = np.random.default_rng(settings.seed)

    def perceive(self, stamp: float, rgb: np.ndarray) -> Percept:
        check_frame(rgb)
        return self._perceive(stamp, rgb, (rgb.shape[1], rgb.shape[0]))

    def perceive_message(self, stamp: float, image: Any) -> Percept:
        """Of an `Image` or a `CompressedImage`."""
        return self._perceive(stamp, *decode_coarsely(image))

    def _perceive(self, stamp: float, rgb: np.ndarray, size: tuple[int, int]) -> Percept:
        # Exact halving has a fast path in OpenCV, several times quicker than one large step.
        for _ in range(halvings(rgb.shape[1], rgb.shape[0])):
            rgb = cv2.resize(rgb, (rgb.shape[1] // 2, rgb.shape[0] // 2), interpolation=cv2.INTER_AREA)
        salience = self.saliency.compute(rgb)
        reduced = cv2.resize(rgb, reduced_size(size), interpolation=cv2.INTER_AREA)
        return Percept(stamp, size, salience, attend(salience, self._rng), reduced)
