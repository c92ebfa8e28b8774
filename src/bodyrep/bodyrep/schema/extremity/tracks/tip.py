"""From a track along the body's end to the very tip, found again in each stored outline.

Lengths are in image widths. No one way of looking suits every hand, so the ways compete on how well they predict.
"""

from dataclasses import dataclass

import numpy as np

from bodyrep.schema.extremity.seeing.ends import HEADING, POINT
from bodyrep.schema.extremity.seeing.outline import fronts, nearest
from bodyrep.schema.extremity.tracks.following import MIDDLE, Equations
from bodyrep.schema.extremity.tracks.regression import held_out, left_out, solve

NEAR_POINTS = 100
SCALES = (0.03, 0.015, 0.01)
FIRST_NOISE = 0.014
NOISE_SHARE = 1.2  # of the typical miss
NOISE_LIMITS = (0.005, 0.04)
ALIGNED = 0.6  # The cosine between heading and approach from which a hand counts as led by its fingers.
PREFERENCE = 6  # A way's share falls with this power of its scatter.


@dataclass(frozen=True)
class _Way:
    radius: float
    angle: float
    rounds: int = 1


FINGERS = _Way(0.065, 45)
OPEN_HAND = _Way(0.14, 45)
LEADING_EDGE = _Way(0.07, 10, rounds=3)
"""It climbs from the corner of a wide hand to the short fingers that stand out of it."""


@dataclass(frozen=True)
class Tip:
    weights: np.ndarray
    covariance: np.ndarray
    scatter: float
    """The typical miss on sightings that were held out."""
    doubt: float = 0.0
    """How far from it the most distant way of looking ended."""


def find_tip(outlines: np.ndarray, equations: Equations, track: np.ndarray, approach: np.ndarray) -> Tip:
    """`track` is each sighting's point and heading; `approach` is the mean direction in which it enters touches."""
    points = track[:, POINT]
    headings = track[:, HEADING] / (np.linalg.norm(track[:, HEADING], axis=1, keepdims=True) + 1e-9)
    outlines = nearest(outlines, points, NEAR_POINTS)
    ways = {FINGERS: headings, OPEN_HAND: headings}
    if np.median(headings @ approach) > ALIGNED:
        ways[LEADING_EDGE] = np.broadcast_to(approach / np.linalg.norm(approach), headings.shape)
    tips = [_look(way, facing, outlines, equations, points) for way, facing in ways.items()]
    scatters = np.array([tip.scatter for tip in tips])
    shares = (scatters.min() / scatters) ** PREFERENCE
    shares /= shares.sum()
    weights = np.tensordot(shares, [tip.weights for tip in tips], 1)
    features = equations.features[: len(track)]
    doubt = max(np.median(np.linalg.norm(features @ (tip.weights - weights), axis=1)) for tip in tips)
    return Tip(weights, tips[shares.argmax()].covariance, float(shares @ scatters), float(doubt))


def _look(way: _Way, headings: np.ndarray, outlines: np.ndarray, equations: Equations, expected: np.ndarray) -> Tip:
    count = len(outlines)
    targets, precisions = equations.targets[:, POINT].copy(), equations.precisions.copy()
    rows = equations.features, targets, precisions

    def weigh(misses: np.ndarray, scale: float, noise: float) -> None:
        trust = found / np.square(1 + np.square(misses).sum(axis=1) / (2 * scale**2))
        targets[:count], precisions[:count] = points - MIDDLE[POINT], trust * equations.importance / noise**2

    points = expected
    for _ in range(way.rounds):
        points, found = fronts(outlines, points, headings, way.radius, way.angle)
    weigh(points - expected - np.median(points - expected, axis=0), SCALES[0], FIRST_NOISE)
    for scale in SCALES[1:]:
        expected = MIDDLE[POINT] + left_out(*rows)[:count]
        if scale == SCALES[1]:
            points, found = fronts(outlines, expected, headings, way.radius, way.angle)
        typical = np.median(np.linalg.norm(points - expected, axis=1))
        weigh(points - expected, scale, np.clip(NOISE_SHARE * typical, *NOISE_LIMITS))
    misses = np.linalg.norm((held_out(*rows, equations.samples) - targets)[:count], axis=1)
    # A front that is seldom found fits those few sightings too well.
    scatter = np.median(misses[found]) / found.mean() if found.any() else way.radius
    return Tip(*solve(*rows), float(scatter) + 1e-6)
