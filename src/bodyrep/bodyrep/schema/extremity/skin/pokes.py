"""Where in the image the skin was touched: at an end of whatever came up to the still arm, and went again.

Nothing is assumed of that thing's colour or shape.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from bodyrep.posture.joints import distances
from bodyrep.schema.extremity.seeing.ends import HEADING, POINT, STRENGTH, find_ends
from bodyrep.schema.extremity.seeing.silhouette import Look, compare, standing_out, without_speckle
from bodyrep.schema.extremity.skin.limbs import Limbs, median, middles

CANDIDATES = 6
PLACE, WEIGHT = slice(0, 2), 2
"""A candidate's columns. Places are in image widths from the top left corner; the weight is 0 in an unused row."""

STILL = 0.025  # [rad]

# In seconds.
FRAME_GAP = 0.08
AFTERWARDS = 1.0
LONGEST_WAIT = 10.0

UNTOUCHED, FEWEST_UNTOUCHED = 40, 3  # frames

# In pixels of the reduced frame.
BEHIND_THE_END = 3
SMALL = (6, 80)  # in area. Such a thing has no ends; it is one.

# Of a candidate's weight.
OFF_THE_BODY = 0.01
MAYBE_SHADOW = 0.8


@dataclass(frozen=True)
class Poke:
    patch: str
    row: np.ndarray
    candidates: np.ndarray
    """(CANDIDATES, 3)"""


@dataclass(eq=False)
class _Touch:
    patch: str
    onset: float
    latest: float
    look: Look


class PokeSpotter:
    def __init__(self, limbs: Limbs) -> None:
        self.hurried = 0
        """How many touches in a row came while the arm was moving."""
        self._limbs = limbs
        self._row: np.ndarray | None = None
        self._kept = -np.inf
        self._untouched: deque[Look] = deque(maxlen=UNTOUCHED)
        self._touches: list[_Touch] = []

    def take(
        self, stamp: float, look: Look, row: np.ndarray, touching: frozenset[str], onsets: frozenset[str]
    ) -> Iterator[Poke]:
        """A poke trails its touch, until the arm moves or the view has cleared."""
        moved = self._row is None or distances(self._row, row) > STILL
        for touch in self._touches:
            touch.latest = stamp if touch.patch in touching else touch.latest
        waiting = [each for each in self._touches if 0 <= stamp - each.latest < AFTERWARDS]
        waiting = [] if moved else [each for each in waiting if stamp - each.onset < LONGEST_WAIT]
        ripe, self._touches = [touch for touch in self._touches if touch not in waiting], waiting
        if ripe:
            yield from self._pokes(ripe)
        if moved:
            self._row = row
            self._untouched.clear()
            self._limbs.watch(look, row)
        self._touches += [_Touch(patch, stamp, stamp, look) for patch in sorted(onsets) if not look.is_black]
        if not touching and abs(stamp - self._kept) >= FRAME_GAP:
            self._untouched.append(look)
            self._kept = stamp

    def _pokes(self, touches: Sequence[_Touch]) -> Iterator[Poke]:
        if self._row is None or len(self._untouched) < FEWEST_UNTOUCHED:
            self.hurried += len(touches)
            return
        self.hurried, alone = 0, median(list(self._untouched))
        depth = self._limbs.depth(alone, self._row)
        for touch in touches:
            yield Poke(touch.patch, self._row, _candidates(touch.look, alone, depth))


def _tips(visitor: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Points in image widths, and their weights."""
    width, ends = visitor.shape[1], find_ends(visitor, np.ones((1, 1)))
    ends = ends[ends[:, STRENGTH] > 0]
    _, _, stats, centres = cv2.connectedComponentsWithStats(without_speckle(visitor))
    areas = stats[1:, cv2.CC_STAT_AREA]
    small = (areas >= SMALL[0]) & (areas <= SMALL[1])
    points = np.vstack([ends[:, POINT] - BEHIND_THE_END / width * ends[:, HEADING], (centres[1:][small] + 0.5) / width])
    return points, np.append(ends[:, STRENGTH], 0.5 * areas[small] / max(areas.sum(), 1))


def _candidates(look: Look, alone: Look, depth: np.ndarray | None) -> np.ndarray:
    plain = standing_out(look, alone)
    masks = {1.0: plain}
    if depth is not None:  # A finger of about the table's colour passes for a shadow until it is over the body.
        beside = (compare(look, alone)[0] > 0) & (depth == 0)
        masks[MAYBE_SHADOW] = plain | beside
    tips = {share: _tips(mask) for share, mask in masks.items()}
    points = np.vstack([each for each, _ in tips.values()])
    weights = np.concatenate([share * each for share, (_, each) in tips.items()])
    if depth is not None:
        # A finger is seen at a limb's edge as often as on it. The limb's middle is the same from every side.
        points, at_body = middles(np.broadcast_to(depth, (len(points), *depth.shape)), points)
        weights *= np.where(at_body, 1, OFF_THE_BODY)
    best = np.argsort(-weights)[:CANDIDATES]
    found = np.column_stack([points[best], weights[best]])
    return np.pad(found, ((0, CANDIDATES - len(found)), (0, 0)))
