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
HUE_CHANGE = 4
LIGHT_CHANGE = 7
DEEPEST_SHADOW = 40
ABOVE_NOISE = 3.0
NIGHT = 25
LIT_SHARE = 0.01
EDGE_UNREST = 0.1  # In real video a still edge flickers by this share of its contrast.
WARPED_UNREST = 0.5  # A warp blurs it, and is never quite right.

# In pixels of the reduced frame.
DETAIL_SIZE = 9
DENSE = 7  # in a 5x5 patch; fewer are speckle
FILL = 11
MARGIN = 5
SHADOW_WIDTH = 4  # What is narrower, and only a little darker than the scene, is a finger.
PENUMBRA = 4

MAJORITY = 0.55
MOSTLY = 0.7
LIMB_SHARE = 0.25  # of the largest region's area; smaller regions are things lying about

DIFFERS, NO_SHADOW = 1, 16
"""The bits of a comparison. Up to 15 comparisons add up to a count of each."""

_LOG = np.round(LEVELS * np.log1p(np.arange(256) / BLACK)).astype(np.uint8)
_OPPONENTS = np.array([[1 / 3, 1 / 3, 1 / 3, 0], [1, -1, 0, 128], [-0.5, -0.5, 1, 128]], np.float32)


class Look:
    """A frame as three planes: brightness, and two hues."""

    def __init__(self, planes: np.ndarray, unrest: float = EDGE_UNREST) -> None:
        self.planes, self.grey, self.unrest = planes, planes[0], unrest

    @classmethod
    def of(cls, rgb: np.ndarray) -> "Look":
        return cls(np.stack(cv2.split(cv2.transform(cv2.LUT(rgb, _LOG), _OPPONENTS))))

    def warped(self, homography: np.ndarray, onto: "Look") -> "Look":
        """What this frame does not show is taken from `onto`."""
        planes, size = onto.planes.copy(), self.grey.shape[::-1]
        for ours, theirs in zip(self.planes, planes, strict=True):
            cv2.warpPerspective(ours, homography, size, theirs, borderMode=cv2.BORDER_TRANSPARENT)
        return Look(planes, WARPED_UNREST)

    @property
    def is_black(self) -> bool:
        """But for a point of light, perhaps."""
        return np.count_nonzero(self.sample[0] > NIGHT) < LIT_SHARE * self.sample.shape[1]

    @functools.cached_property
    def detail(self) -> np.ndarray:
        return cv2.dilate(cv2.absdiff(self.grey, cv2.blur(self.grey, (DETAIL_SIZE, DETAIL_SIZE))), None)

    @functools.cached_property
    def sample(self) -> np.ndarray:
        return self.planes[:, 3::8, 3::8].reshape(3, -1).astype(np.int32)


def compare(one: Look, other: Look) -> tuple[np.ndarray, np.ndarray]:
    """For each of two frames, where it differs from the other, and where a shadow on it cannot be why."""
    sample = np.sort(one.sample - other.sample)
    exposure = sample[:, sample.shape[1] // 2]
    noise = ABOVE_NOISE * np.minimum(np.abs(sample - exposure[:, None]), 5).mean(axis=1)
    evened = [cv2.add(plane, by) if by else plane for plane, by in zip(other.planes, exposure.tolist(), strict=True)]
    light, red, blue = map(cv2.absdiff, one.planes, evened)
    unrest = cv2.convertScaleAbs(cv2.min(one.detail, other.detail), alpha=max(one.unrest, other.unrest))
    # A shadow tints a little too, in proportion to its depth.
    plain = cv2.max(red, blue) > light // 8 + unrest + int(max(HUE_CHANGE, noise[1]))
    plain |= light > DEEPEST_SHADOW
    differs = plain | (light > unrest + int(max(LIGHT_CHANGE, noise[0])))
    brighter = one.grey > evened[0]
    ours, theirs = ((plain | lit).view(np.uint8) * np.uint8(NO_SHADOW) for lit in (brighter, ~brighter))
    return (ours + DIFFERS) * differs.view(np.uint8), (theirs + DIFFERS) * differs.view(np.uint8)


def _votes(comparisons: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray, int]:
    """How often a pixel differs, how often as no shadow would, and out of how many frames.

    It leaves out frames in which the arm looks much the same, as after a turn of the wrist alone.
    """
    areas = [cv2.countNonZero(comparison) for comparison in comparisons]
    least = statistics.median_high(areas) / 2
    voters = [comparison for comparison, area in zip(comparisons, areas, strict=True) if area >= least]
    counts = functools.reduce(cv2.add, voters)
    return counts & (NO_SHADOW - 1), counts // NO_SHADOW, len(voters)


def _square(size: int) -> np.ndarray:
    return np.ones((size, size), np.uint8)


def without_speckle(mask: np.ndarray, least: int = DENSE) -> np.ndarray:
    return mask & (cv2.boxFilter(mask, -1, (5, 5), normalize=False) >= least)


def closed(mask: np.ndarray, size: int) -> np.ndarray:
    return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _square(size))


def _unshaded(votes: np.ndarray, plain_votes: np.ndarray, voters: int) -> np.ndarray:
    """What differs from most frames, less the wide regions that are only a little darker."""
    majority = math.ceil(MAJORITY * voters)
    differing = (votes >= majority).view(np.uint8)
    darker = differing & (plain_votes < majority)
    shadow = cv2.dilate(cv2.erode(darker, _square(SHADOW_WIDTH)), _square(SHADOW_WIDTH + PENUMBRA))
    return differing - (darker & shadow)


def standing_out(look: Look, scene: Look) -> np.ndarray:
    """Where a frame differs from the bare scene, less shadows."""
    return _unshaded(*_votes(compare(look, scene)[:1]))


def rough_body(comparisons: Sequence[np.ndarray]) -> np.ndarray:
    """A generous outline of the large regions that differ from nearly all other frames."""
    votes, plain_votes, voters = _votes(comparisons)
    differing = _unshaded(votes, plain_votes, voters)
    unique = without_speckle(differing & (votes >= voters - 1))
    body = closed(closed(unique, FILL) & differing, 7)
    contours = cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    areas = [cv2.contourArea(contour) for contour in contours]
    large = [contour for contour, area in zip(contours, areas, strict=True) if area > LIMB_SHARE * max(areas)]
    return cv2.dilate(cv2.drawContours(np.zeros_like(body), large, -1, 1, cv2.FILLED), _square(MARGIN))


def silhouette(comparisons: Sequence[np.ndarray], rough_bodies: Sequence[np.ndarray], moved: np.ndarray) -> np.ndarray:
    """One match is enough to make a pixel background, unless the arm covered it in that frame too.

    `moved` is the frame's comparison with the one just before it.
    """
    body = _unshaded(*_votes(comparisons))
    for comparison, covered in zip(comparisons, rough_bodies, strict=True):
        body &= comparison | covered
    # Where the arm covered the scene in most other frames, the bare scene differs from them too. There, ask for motion.
    seen_bare = functools.reduce(cv2.add, rough_bodies) < math.ceil(MOSTLY * len(rough_bodies))
    return body & (seen_bare | closed(moved & DIFFERS, MARGIN))
