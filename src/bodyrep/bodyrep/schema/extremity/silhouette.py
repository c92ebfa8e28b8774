"""Which pixels of a frame are the body: those that look otherwise whenever the arm is elsewhere.

There is no background model, which would keep ghosts of a resting arm and of things that were moved.
"""

import functools
import math
import statistics
from collections.abc import Sequence

import cv2
import numpy as np

# Differences are in levels of log brightness, so that they do not depend on the light.
LEVELS = 60  # for each e-fold
BLACK = 20  # Added before the logarithm, which would otherwise magnify the noise in the dark.
HUE_CHANGE = 5
DETAIL_CHANGE = 8
DEEPEST_SHADOW = 40
ABOVE_NOISE = 3.0
EDGE_UNREST = 0.1  # In real video a still edge flickers by this share of its contrast.

# In pixels of the reduced frame.
DETAIL_SIZE = 9
DENSE = 7  # in a 5x5 patch; fewer are speckle
FILL = 11
MARGIN = 5

MAJORITY = 0.55
MOSTLY = 0.7
LIMB_SHARE = 0.25  # of the largest region's area; smaller regions are things lying about

_LOG = np.round(LEVELS * np.log1p(np.arange(256) / BLACK)).astype(np.uint8)
_OPPONENTS = np.array([[1 / 3, 1 / 3, 1 / 3, 0], [1, -1, 0, 128], [-0.5, -0.5, 1, 128]], np.float32)


class Look:
    """A frame as four planes: brightness, two hues, and fine detail."""

    def __init__(self, rgb: np.ndarray) -> None:
        light, red, blue = cv2.split(cv2.transform(cv2.LUT(rgb, _LOG), _OPPONENTS))
        detail = cv2.addWeighted(light, 1, cv2.blur(light, (DETAIL_SIZE, DETAIL_SIZE)), -1, 128)
        self.planes = np.stack([light, red, blue, detail])
        self.unrest = cv2.convertScaleAbs(cv2.dilate(cv2.absdiff(detail, 128), None), alpha=EDGE_UNREST)
        self.grey = self.planes[0]
        self.sample = self.planes[:, 3::8, 3::8].reshape(4, -1).astype(np.int32)


def difference(one: Look, other: Look) -> np.ndarray:
    """1 where two frames differ by more than a shadow or a change of exposure would explain."""
    sample = np.sort(one.sample - other.sample)
    shifts = sample[:, sample.shape[1] // 2]
    noise = ABOVE_NOISE * np.minimum(np.abs(sample - shifts[:, None]), 5).mean(axis=1)
    light, red, blue, detail = (
        cv2.absdiff(ours, cv2.add(theirs, shift) if shift else theirs)
        for ours, theirs, shift in zip(one.planes, other.planes, shifts.tolist(), strict=True)
    )
    unrest = cv2.min(one.unrest, other.unrest)
    # A shadow tints a little too, in proportion to its depth. A soft one has no fine detail.
    differs = cv2.max(red, blue) > light // 8 + unrest + int(max(HUE_CHANGE, noise[1]))
    differs |= light > DEEPEST_SHADOW
    differs |= cv2.min(light, detail) > unrest + int(max(DETAIL_CHANGE, noise[3]))
    return differs.view(np.uint8)


def _votes(differs: Sequence[np.ndarray]) -> tuple[np.ndarray, int]:
    """Leaves out frames in which the arm looks much the same, as after a turn of the wrist alone."""
    areas = [cv2.countNonZero(mask) for mask in differs]
    least = statistics.median_high(areas) / 2
    voters = [mask for mask, area in zip(differs, areas, strict=True) if area >= least]
    return functools.reduce(cv2.add, voters), len(voters)


def without_speckle(mask: np.ndarray, least: int = DENSE) -> np.ndarray:
    return mask & (cv2.boxFilter(mask, -1, (5, 5), normalize=False) >= least)


def closed(mask: np.ndarray, size: int) -> np.ndarray:
    return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((size, size), np.uint8))


def rough_body(differs: Sequence[np.ndarray]) -> np.ndarray:
    """A generous outline of the large regions that differ from nearly all other frames."""
    votes, voters = _votes(differs)
    unique = without_speckle((votes >= voters - 1).view(np.uint8))
    body = closed(closed(unique, FILL) & (votes >= math.ceil(MAJORITY * voters)), 7)
    contours = cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    areas = [cv2.contourArea(contour) for contour in contours]
    large = [contour for contour, area in zip(contours, areas, strict=True) if area > LIMB_SHARE * max(areas)]
    return cv2.dilate(
        cv2.drawContours(np.zeros_like(body), large, -1, 1, cv2.FILLED), np.ones((MARGIN, MARGIN), np.uint8)
    )


def silhouette(differs: Sequence[np.ndarray], rough_bodies: Sequence[np.ndarray], moved: np.ndarray) -> np.ndarray:
    """One match is enough to make a pixel background, unless the arm covered it in that frame too.

    `moved` is the frame's difference from the one just before it.
    """
    votes, voters = _votes(differs)
    body = (votes >= math.ceil(MAJORITY * voters)).view(np.uint8)
    for differing, covered in zip(differs, rough_bodies, strict=True):
        body &= differing | covered
    # Where the arm covered the scene in most other frames, the bare scene differs from them too. There, ask for motion.
    seen_bare = functools.reduce(cv2.add, rough_bodies) < math.ceil(MOSTLY * len(rough_bodies))
    return body & (seen_bare | closed(moved, MARGIN))
